"""Run a rewrite's text on a call's operands, and hold its result against the call's own."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

import whichloop
from whichloop.model.rates import Keeps, Rewrite

Names = dict[str, Any]
MODULES: Names = {"np": np, "functools": functools, "whichloop": whichloop}

_ROUNDING = 256  # in units of the last place, of the largest result


def function_of(code: str, parameters: Collection[str], names: Names) -> Callable[..., Any]:
    """It returns the last line's value, or else the variable `result`."""
    module = ast.parse(f"def run({', '.join(parameters)}): return result")
    (function,), body = module.body, ast.parse(code).body
    assert isinstance(function, ast.FunctionDef)
    if isinstance(body[-1], ast.Expr):
        function.body = [ast.copy_location(ast.Return(body[-1].value), body.pop())]
    function.body[:0] = body
    scope = dict(names)
    exec(compile(module, "<rewrite>", "exec"), scope)
    return scope["run"]  # type: ignore[no-any-return]


def bound(code: str, operands: Names, names: Names) -> Callable[[], Any]:
    return functools.partial(function_of(code, operands, names), *operands.values())


def set_up(rewrite: Rewrite, operands: Names, names: Names) -> Callable[[], Names]:
    """Work that gives the operands as the rewrite's code wants them."""
    return bound(f"{rewrite.setup}\nlocals()", operands, names)


def context_of(within: str) -> AbstractContextManager[object]:
    return eval(within, dict(MODULES)) if within else nullcontext()  # type: ignore[no-any-return]


def result_of(code: str, operands: Names, names: Names) -> np.ndarray:
    """A ufunc's `at` returns nothing, and leaves its result in its first operand."""
    result = bound(code, operands, names)()
    return np.array(operands["a"] if result is None else result)


def kept(
    promise: Keeps, wanted: np.ndarray, got: np.ndarray, before: Names, after: Names
) -> Keeps | None:
    """What a rewrite kept: its promise, or the values alone where it promised the bits. None if it
    kept less. `before` and `after` are the operands around its setup."""
    if got.shape != wanted.shape or (got.dtype.name != wanted.dtype.name and promise != "narrowed"):
        return None
    if promise == "bits" and np.array_equal(wanted, got, equal_nan=True):
        return promise
    if promise == "ordinary":
        same = np.ones((), bool)
        for name in before.keys() - {"out"}:
            same = same & (np.asarray(before[name]) == after[name])
        if same.shape != wanted.shape:  # A reduction mixes all inputs.
            return promise
        wanted, got = wanted[same], got[same]
    if not _is_close(wanted, got):
        return None
    return "values" if promise == "bits" else promise


def _is_close(wanted: np.ndarray, got: np.ndarray) -> bool:
    steps = [np.finfo(each.dtype).eps for each in (wanted, got) if each.dtype.kind in "fc"]
    if not steps:
        return np.array_equal(wanted, got)
    is_finite = np.isfinite(wanted)
    # A sum's error follows its terms, which may cancel. So it is set against the largest result.
    scale = np.abs(wanted[is_finite]).astype("g").max(initial=0)
    error = np.abs(wanted[is_finite].astype("G") - got[is_finite]).max(initial=0)
    tolerance = min(_ROUNDING * max(float(max(steps)), 2.0**-46), 0.02)
    return np.array_equal(is_finite, np.isfinite(got)) and bool(error <= tolerance * scale)
