"""Many calls, each on so few elements that the fixed cost of a call is most of its time."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.rewriting import rounds
from whichloop.analysis.advice.run import Run, is_direct, own_ms
from whichloop.analysis.advice.words import duration
from whichloop.model.data import Loop
from whichloop.model.grouping import joined
from whichloop.model.limits import SMALL_CALL
from whichloop.model.rates import MachineRates
from whichloop.model.shapes import outputs_of, size_of

MANY_CALLS = 100  # from one place
_MOST_DISPATCHES = 60  # A call that takes longer than so many of the simplest is not a small one.


def overhead_ms(loop: Loop, rates: MachineRates) -> float:
    """The fixed cost of a row's calls, if they are small and it is most of their time."""
    ms = own_ms(loop)
    if loop.kind == "overflow" or loop.elements > SMALL_CALL * loop.calls:
        return 0.0
    if not 0 < ms * 1e6 < _MOST_DISPATCHES * rates.dispatch_ns * loop.calls:
        return 0.0
    work_ms = loop.loop_ms or 0.0
    if loop.loop_ms is None:
        size = max([loop.elements, *(size_of(each) * loop.calls for each in outputs_of(loop))])
        work_ms = (size + loop.flops / 8) * rates.scalar_ns_per_element / 1e6
    return ms - work_ms if work_ms < 0.4 * ms else 0.0


def _small_calls(run: Run) -> Iterator[Finding]:
    by_site: dict[object, list[Loop]] = {}
    for loop in run.rows:
        if is_direct(loop) and overhead_ms(loop, run.rates):
            by_site.setdefault((loop.site, loop.op), []).append(loop)
    for loops in by_site.values():
        whole = joined(loops).merged()
        if whole.calls < MANY_CALLS:
            continue
        savings = [(each, overhead_ms(each, run.rates)) for each in loops]
        share = sum(ms for _, ms in savings) / whole.self_ms
        yield Finding(
            "batch",
            loops[0],
            savings,
            f"{whole.calls:,} calls of size {max(whole.elements // whole.calls, 1):,} take "
            f"{duration(whole.self_ms * 1e6 / whole.calls)} each, and {share:.0%} of that is the "
            f"fixed cost of a call: parsing, choosing a loop and allocating.",
            "Stack the operands along a new axis, and make one call in place of the Python loop. "
            "Where each step needs the last, use the math module or compile the loop.",
            changes_bits=rounds(whole) or whole.about.draws,
            replaces=True,
        )


CAUSE = Cause("small-calls", [_small_calls])
