"""Time a call beside the rewrites that give its result. This runs in the worker."""

from __future__ import annotations

import warnings
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from whichloop.measure.code import MODULES, Names, bound, context_of, kept, result_of, set_up
from whichloop.measure.fused import fused_rates
from whichloop.measure.operands import operands_of
from whichloop.measure.timing import REFUSALS, Work, fastest
from whichloop.model.calls import Call
from whichloop.model.rates import CallRates, Rewrite, Trial
from whichloop.resolve.origins import Origin, ufunc_at


def time_call(call: Call, origin: Origin | None, rewrites: dict[str, Rewrite]) -> CallRates:
    """`origin` is that of another library's ufunc."""
    names = MODULES | ({call.function: ufunc_at(origin)} if origin else {})
    # Once glibc has freed so large a block, it keeps smaller ones for reuse. So results and
    # temporaries take no page faults, which are counted apart.
    np.empty(30 << 20, "u1")
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        operands = operands_of(call)
        if call.is_boxed:
            return _on_numbers(call, operands, names)
        replay_ns, trials = _trials(call, operands, names, rewrites)
        cached, libm = fused_rates(call, operands, names)
    return CallRates(call.code, replay_ns, 0.0, cached, libm, trials)


def _trials(
    call: Call, operands: Names, names: Names, rewrites: dict[str, Rewrite]
) -> tuple[float, dict[str, Trial]]:
    def fresh() -> Names:
        return operands_of(call) if call.overlap or call.about.scatters else operands

    wanted = result_of(call.code, fresh(), names)
    works: dict[str, dict[str, Work]] = {"": {"": bound(call.code, operands, names)}}  # by context
    checked = {}
    for name, rewrite in rewrites.items():
        with suppress(*REFUSALS), context_of(rewrite.within):
            setup = set_up(rewrite, fresh(), names)
            changed = setup()
            got = result_of(rewrite.code, changed, names)
            if keeps := kept(rewrite.keeps, wanted, got, operands, changed):
                checked[name] = replace(rewrite, keeps=keeps)
                works.setdefault(rewrite.within, {})[name] = bound(rewrite.code, changed, names)
                works[""] |= {f"{name} setup": setup} if rewrite.setup else {}
    times: dict[str, float] = {}
    for within, inside in works.items():
        with context_of(within):
            times |= {name: ns * call.scale for name, ns in fastest(inside).items()}
    return times[""], {
        name: Trial(rewrite, times[name], times.get(f"{name} setup"))
        for name, rewrite in checked.items()
    }


def _on_numbers(call: Call, operands: Names, names: Names) -> CallRates:
    """Objects were replaced by integers, which suit every function but a product."""
    if call.about.product:
        operands = {name: np.asarray(each, float) for name, each in operands.items()}
    work = bound(call.written(*call.names, dtype=...), operands, names)
    return CallRates(numeric_ns=fastest({"": work})[""] * call.scale)
