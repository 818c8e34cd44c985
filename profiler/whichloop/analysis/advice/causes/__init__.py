"""The causes of slowness. Each file holds one: how to recognise it, its remedies and its words."""

from importlib import import_module

from whichloop.analysis.advice.cause import Cause

# A cause stands before its symptoms, and one that undoes a cost before one that only outruns it.
_FILES = (
    "threads",
    "growing_array",
    "repeated_work",
    "algorithm",
    "promotion",
    "python_loop",
    "small_calls",
    "objects",
    "no_blas",
    "short_loop",
    "cast",
    "hidden_copy",
    "layout",
    "values",
    "scalar_loop",
    "page_faults",
    "fusion",
    "blas_kernel",
)
CAUSES: list[Cause] = [import_module(f"{__name__}.{name}").CAUSE for name in _FILES]
