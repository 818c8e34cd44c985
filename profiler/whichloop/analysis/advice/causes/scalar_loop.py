"""The loop works on one element at a time, whatever its operands' layout."""

from __future__ import annotations

from functools import partial

import numpy as np

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.words import how_it_ran
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite

# Half the bytes make any loop up to twice as fast, which is no sign of a missing one.
_LEAST_NARROWING_GAIN = 2.6
_NARROWER = {"float16": "float32", "float64": "float32", "int64": "int32"}
_NARROWER |= {np.dtype("g").name: "float64", np.dtype("G").name: "complex128"}
_LAYOUT_REMEDIES = ("contiguous", "apart", "filled", "long_inside")


def _no_vectors(loop: Loop) -> str | None:
    """Unless the dtype has a faster loop, which these operands missed."""
    times = [
        loop.rates.trials[name].call_ns for name in _LAYOUT_REMEDIES if name in loop.rates.trials
    ]
    if loop.ran != "scalar" or any(1.2 * each < loop.rates.replay_ns for each in times):
        return None
    dtype = "".join(loop.dtypes.inputs[:1])
    return f"It {how_it_ran(loop)}: its {dtype} loop has no vector branch on this CPU."


def _any_exponent(loop: Loop) -> str:
    return f"It {how_it_ran(loop)}, by the general method for any exponent."


def _divides(call: Call, wanted: str, kinds: str) -> bool:
    is_plain = call.is_elementwise and not (call.takes_out or call.options or call.loop.cast)
    return is_plain and call.about.division == wanted and call.result.kind in kinds


@remedy(_no_vectors, "Divide, and round down.")
def floor(call: Call) -> Rewrite | None:
    if not _divides(call, "quotient", "iuf") or call.loop.ran != "scalar":
        return None
    if call.result.kind == "f":
        return Rewrite(
            "np.floor(a / b)", assumes="no quotient is within rounding of a whole number"
        )
    code = f"np.floor(a / b).astype('{call.result}')"
    return Rewrite(code, assumes="b has no zeros, and all values are below 2**53")


@remedy(_no_vectors, "Subtract the quotient's multiple: dividing by a scalar has a vector loop.")
def subtract_quotient(call: Call) -> Rewrite | None:
    if not (_divides(call, "remainder", "iu") and call.scalar(1)):
        return None
    return Rewrite("a - a // b * b", "bits", assumes="b is never 0")


@remedy(_no_vectors, "Subtract the quotient's multiple.")
def subtract_floor(call: Call) -> Rewrite | None:
    if not _divides(call, "remainder", "f") or call.result.char == "e":
        return None
    return Rewrite("a - np.floor(a / b) * b", assumes="a is not far larger than b, which is finite")


@remedy(_no_vectors, "Run the program on whichloop's kernels, which are within 1 ULP.")
def accelerate(call: Call) -> Rewrite | None:
    is_maths = call.is_elementwise and call.about.libm and not call.about.instruction
    if not is_maths or call.loop.ran != "scalar" or call.result.char not in "fd":
        return None
    return Rewrite(call.code, within="whichloop.accelerate()")


def _narrower(dtype: str, call: Call) -> Rewrite | None:
    loop = call.loop
    if loop.ran != "scalar" or _NARROWER.get("".join(loop.dtypes.inputs[:1])) != dtype:
        return None
    if loop.cast or call.takes_out or call.about.scatters or call.about.indices is not None:
        return None
    if "dtype" in call.options or call.about.product:
        return None
    setup = "\n".join(
        f"{name} = {name}.astype({dtype!r})"
        for name, each in zip(call.names, call.inputs, strict=True)
        if each.dtype == loop.dtypes.inputs[0]
    )
    assumes = f"{dtype} can hold the data and the results"
    return Rewrite(call.code, "narrowed", setup, assumes=assumes) if setup else None


CAUSE = Cause(
    "scalar-loop",
    remedies=[
        Remedy("multiply", rewriting.multiply, _any_exponent, rewriting.MULTIPLY, 2),
        *(floor, subtract_quotient, subtract_floor, accelerate),
        *(
            Remedy(
                dtype,
                partial(_narrower, dtype),
                _no_vectors,
                f"Keep the data in {dtype}.",
                _LEAST_NARROWING_GAIN,
                on_the_spot=False,
            )
            for dtype in ("float64", "complex128", "float32", "int32")
        ),
    ],
)
