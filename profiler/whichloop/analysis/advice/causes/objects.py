"""Work on Python objects: in an object array, in a list, or by a Python function."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.run import Run, is_direct, own_ms
from whichloop.analysis.advice.words import duration
from whichloop.model.data import Loop
from whichloop.model.shapes import inputs_of

_LEAST_GAIN = 4


def _is_listed(loop: Loop) -> bool:
    if loop.about.converts:
        return not inputs_of(loop) and loop.calls > 1 and loop.about.may_view
    has_list = any(each.dtype in ("list", "tuple") for each in loop.operands)
    return has_list and loop.is_linear and loop.about.method not in ("at", "reduceat")


def _boxed(run: Run) -> Iterator[Finding]:
    for loop in run.rows:
        listed = _is_listed(loop)
        is_boxed = loop.ran == "object" or any(each.dtype == "object" for each in loop.operands)
        if not (listed or is_boxed) or not loop.elements or not is_direct(loop):
            continue
        numeric_ns = loop.rates.numeric_ns * loop.calls or (
            loop.elements * run.rates.scalar_ns_per_element + loop.calls * run.rates.dispatch_ns
        )
        if not numeric_ns or own_ms(loop) * 1e6 < _LEAST_GAIN * numeric_ns:
            continue
        why = "Its elements are Python objects, so each takes a call into the interpreter"
        how = "Use a numeric dtype for the inputs and the output, as a.astype(float) done once."
        if "vectorized" in loop.op:
            why = "np.vectorize and np.frompyfunc call a Python function for each element"
            how = (
                "Write the function with operations on whole arrays, and np.where for its branches."
            )
        elif listed:
            why = "Each call converts a Python sequence to an array, an object at a time"
            how = "Keep the data in an array, made once with np.asarray."
        elif loop.about.converts:
            why = "It converts between numbers and Python objects, one at a time"
        message = (
            f"{why}: {duration(loop.self_ms * 1e6 / loop.elements)} an element, against "
            f"{duration(numeric_ns / loop.elements)} for a numeric loop."
        )
        savings = [(loop, own_ms(loop) - numeric_ns / 1e6)]
        yield Finding(
            "numeric", loop, savings, message, how, changes_bits=not listed, replaces=True
        )


CAUSE = Cause("object", [_boxed])
