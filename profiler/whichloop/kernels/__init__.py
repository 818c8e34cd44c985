"""SIMD math functions for float32 and float64, as real ufuncs."""

from contextlib import suppress

import numpy as np

from whichloop import _recorder

from . import _ufuncs
from ._settings import available_targets, current_target, use_target, use_threads


def _ufunc(name: str, doc: str) -> np.ufunc:
    ufunc = _ufuncs.make_ufunc(name, doc)
    _recorder.name_ufunc(ufunc, f"kernels.{name}")
    with suppress(AttributeError):  # from NumPy 2.2 on, this saves pickle a search
        ufunc.__module__ = __name__
    return ufunc


def _elementwise(name: str, meaning: str) -> np.ufunc:
    return _ufunc(name, f"{meaning}, element by element, within 1 ULP.")


exp = _elementwise("exp", "e**x")
exp2 = _elementwise("exp2", "2**x")
expm1 = _elementwise("expm1", "exp(x) - 1")
log = _elementwise("log", "Natural logarithm")
log2 = _elementwise("log2", "Base-2 logarithm")
log10 = _elementwise("log10", "Base-10 logarithm")
log1p = _elementwise("log1p", "log(1 + x)")
sin = _elementwise("sin", "Sine")
cos = _elementwise("cos", "Cosine")
tan = _elementwise("tan", "Tangent")
arcsin = _elementwise("arcsin", "Inverse sine")
arccos = _elementwise("arccos", "Inverse cosine")
arctan = _elementwise("arctan", "Inverse tangent")
arctan2 = _elementwise("arctan2", "The angle of the point (x2, x1)")
sinh = _elementwise("sinh", "Hyperbolic sine")
cosh = _elementwise("cosh", "Hyperbolic cosine")
tanh = _elementwise("tanh", "Hyperbolic tangent")
power = _elementwise("power", "x1**x2")
erf = _elementwise("erf", "The error function")
expit = _elementwise("expit", "The sigmoid, 1 / (1 + exp(-x))")
softmax = _ufunc("softmax", "exp(x) / sum(exp(x)) along `axis`, by default the last.")
log_softmax = _ufunc("log_softmax", "x - log(sum(exp(x))) along `axis`, by default the last.")

__all__ = ["available_targets", "current_target", "use_target", "use_threads"]
__all__ += _ufuncs.function_names()
