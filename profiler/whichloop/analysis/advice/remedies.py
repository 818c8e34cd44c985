"""The changes that are tried on a call when it is recorded, by their names in `Loop.rates`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from whichloop.analysis.advice import wording
from whichloop.model.data import Loop


class Remedy(NamedTuple):
    wording: Callable[[Loop, bool], wording.Wording]
    least_gain: float = 1.5  # the speed-up that it must show


def _short(fix: str) -> Remedy:
    return Remedy(partial(wording.short, fix))


def _cast(fix: str, changes_bits: bool = True) -> Remedy:
    return Remedy(partial(wording.cast, fix, changes_bits))


def _values(which: str, fix: str = "") -> Remedy:
    fix = fix or "Put an ordinary value in their place where they arise, and keep a mask of them."
    return Remedy(partial(wording.values, which, fix), 2)


def _scalar(fix: str, least_gain: float = 1.5, exact: bool = False) -> Remedy:
    return Remedy(partial(wording.scalar, fix, exact=exact), least_gain)


def _narrower(dtype: str) -> Remedy:
    # Half the bytes make any loop up to twice as fast, which is no sign of a missing one.
    return _scalar(f"Keep the data in {dtype}, if that can hold it.", 2.6)


# In order of preference: a change on the spot before one to the data, and one that undoes the
# cause before one that only outruns it.
REMEDIES = {
    "as_float": Remedy(wording.as_float),
    "matmul": Remedy(wording.einsum),
    "optimize": Remedy(wording.einsum),
    "tensordot": Remedy(wording.stacked),
    "einsum": Remedy(wording.stacked),
    "fold": _short("Combine columns: functools.reduce(np.{f}, [{column} for i in range({n})])."),
    "ones": _short("Sum through BLAS: a @ np.ones({n}, a.dtype)."),
    "running": _short(
        "Run itertools.accumulate with np.{f} over the columns {column}; stack them."
    ),
    "compare_columns": _short(
        "Compare each column {column} with the best so far, and keep the index of the winner."
    ),
    "each_column": _short("Loop over the short axis in Python, with one call for each {column}."),
    "long_inside": _short(
        f"Store the array with its short axis outermost (order='F' for 2-D) {wording.UPSTREAM}"
    ),
    "count": _cast("Count with np.count_nonzero(a).", changes_bits=False),
    "python_scalar": _cast("Pass the scalar as value.item(), which keeps the array's dtype."),
    "keys": _cast("Search for a.dtype.type(key), or keys.astype(a.dtype), if the keys fit it."),
    "native": Remedy(wording.native, 1.4),
    "apart": Remedy(wording.apart),
    "axis_inside": Remedy(wording.axis_inside),
    "contiguous": Remedy(wording.contiguous),
    "filled": Remedy(wording.filled, 2),
    "multiply": Remedy(wording.multiply, 2),
    "no_tiny": _values(
        "Subnormal numbers, or values whose results are subnormal,",
        "Where they arise, rescale them, or zero those below np.finfo(a.dtype).tiny ** 0.5.",
    ),
    "no_huge": Remedy(wording.huge, 2),
    "no_nonfinite": _values("NaNs or infinities"),
    "no_zero": _values("Zeros"),
    "no_negative": _values("Negative values"),
    "no_invalid": _values("Values outside the function's domain"),
    "floor": _scalar("Use np.floor(a / b), which can differ where a quotient is nearly whole."),
    "subtract_quotient": _scalar("Use a - a // b * b: dividing by a scalar has one.", exact=True),
    "subtract_floor": _scalar("Use a - np.floor(a / b) * b, if a is not far larger than b."),
    "accelerate": _scalar("Run it in `with whichloop.accelerate():`, which is within 1 ULP."),
    **{dtype: _narrower(dtype) for dtype in ("float64", "complex128", "float32", "int32")},
}
