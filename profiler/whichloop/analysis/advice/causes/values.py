"""Unusual values send a loop down a slow path. Each kind is replaced in turn, to find which."""

from __future__ import annotations

from functools import partial

import numpy as np

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite

_LEAST_GAIN = 2
_HUGE = 80  # exp() of no more than this is a normal float32
_MASK = "Put an ordinary value in their place, and keep a mask of them."


def _slow_path(which: str, loop: Loop) -> str:
    via = f", through {loop.via}" if loop.via and loop.via != loop.symbol else ""
    return f"{which} sent the loop down a slow path{via}."


def _replaced(call: Call, is_odd: str, ordinary: str = "0.5") -> Rewrite | None:
    """In both expressions, {0} stands for an input."""
    setup = []
    for name, values in zip(call.names, call.values, strict=True):
        if values is None or values.dtype.kind not in "fc" or name not in call.arrays:
            continue
        with np.errstate(all="ignore"):
            has_odd = eval(is_odd.format(name), {"np": np, name: values}).any()
        if has_odd:
            setup.append(f"{name} = np.where({is_odd}, {ordinary}, {name})".format(name))
    is_changed = (
        setup and (call.is_elementwise or call.about.method == "reduce") and not call.overlap
    )
    return Rewrite(call.code, "ordinary", "\n".join(setup)) if is_changed else None


def _no_tiny(call: Call) -> Rewrite | None:
    return _replaced(call, "(abs({0}) < np.finfo({0}.dtype).tiny ** 0.5) & ({0} != 0)", "0")


def _no_huge(call: Call) -> Rewrite | None:
    if call.about.instruction or call.result.kind == "c":
        return None
    moderate = "{0} % (2 * np.pi)" if call.about.periodic else f"np.sign({{0}}) * {_HUGE}"
    return _replaced(call, f"np.isfinite({{0}}) & (abs({{0}}) > {_HUGE})", moderate)


def _no_nonfinite(call: Call) -> Rewrite | None:
    return _replaced(call, "~np.isfinite({0})")


def _no_zero(call: Call) -> Rewrite | None:
    return None if call.about.instruction else _replaced(call, "{0} == 0")


def _no_negative(call: Call) -> Rewrite | None:
    return _replaced(call, "{0}.real < 0") if call.about.real_domain else None


def _no_invalid(call: Call) -> Rewrite | None:
    if call.about.real_domain or not (call.is_elementwise and call.is_numpys) or call.names != "a":
        return None
    return _replaced(call, f"np.isnan({call.function}({{0}})) & np.isfinite({{0}})")


def _negative_bases(loop: Loop) -> str | None:
    positive = loop.rates.trials.get("no_negative")
    is_to_blame = positive and positive.call_ns * _LEAST_GAIN < loop.rates.replay_ns
    return _slow_path("Negative bases", loop) if is_to_blame else None


_KINDS = {
    _no_tiny: (
        "Subnormal numbers, or values with subnormal results,",
        "Rescale them, or zero them.",
    ),
    _no_huge: ("Arguments of large magnitude", "Wrap or clip them into a moderate range."),
    _no_nonfinite: ("NaNs or infinities", _MASK),
    _no_zero: ("Zeros", _MASK),
    _no_negative: ("Negative values", _MASK),
    _no_invalid: ("Values outside the function's domain", _MASK),
}
CAUSE = Cause(
    "values",
    remedies=[
        Remedy("multiply", rewriting.multiply, _negative_bases, rewriting.MULTIPLY, _LEAST_GAIN),
        *(
            Remedy(each.__name__[1:], each, partial(_slow_path, which), how, _LEAST_GAIN)
            for each, (which, how) in _KINDS.items()
        ),
    ],
)
