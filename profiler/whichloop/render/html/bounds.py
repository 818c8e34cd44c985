"""What bounds each costly loop on the recording machine: memory, arithmetic or calls."""

from __future__ import annotations

from dataclasses import dataclass

from whichloop.analysis.predictions.costs import Rates, cost_of
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import group

MOST_LOOPS = 20
_LEAST_PERCENT = 1  # of the time in ops


@dataclass(slots=True)
class Bound:
    """Times are in milliseconds, over all calls."""

    loop: Loop
    ms: float
    memory: float  # moving its bytes at the machine's rate, and its page faults
    buffering: float  # copying operands on their way to the inner loop
    calls: float  # dispatch, and entering its inner loops
    arithmetic: float  # with the operands in cache
    is_timed: bool  # if not, `arithmetic` is what the others leave
    # For a ufunc: one pass over its memory, a vector instruction an element, and bare calls.
    limit: float | None

    @property
    def needs(self) -> dict[str, float]:
        needs = {"memory": self.memory, "arithmetic": self.arithmetic, "calls": self.calls}
        return needs | ({"buffering": self.buffering} if self.buffering > self.ms / 100 else {})

    @property
    def by(self) -> str | None:
        """Nothing, if the rates leave most of its time unexplained."""
        if sum(self.needs.values()) < self.ms / 2:
            return None
        return max(self.needs, key=self.needs.__getitem__)


def bounds(data: Recorded) -> list[Bound]:
    """Costliest first. There are none without the machine's rates."""
    if not data.machine.rates:
        return []
    rates = Rates(data.machine.rates)
    groups = group((each for each in data.loops if each.kind != "overflow"), ["line", "loop"])
    costly = [each for each in groups[:MOST_LOOPS] if each.percent >= _LEAST_PERCENT]
    return [_total(each.merged(), [_bound(x, rates) for x in each.loops]) for each in costly]


def _bound(loop: Loop, rates: Rates) -> Bound:
    cost, machine, to_ms = cost_of(loop, rates), rates.machine, loop.calls / 1e6
    streaming = cost.traffic * rates.stream(cost.moved) * to_ms
    bare_calls = machine.dispatch_ns * to_ms * (loop.kind != "blas")
    calls = bare_calls if loop.dispatch_ms is None else loop.dispatch_ms
    buffering = loop.buffer_ms or 0.0
    memory = streaming + cost.faults * to_ms
    cached = loop.rates.cached_ns_per_element * loop.elements / 1e6
    arithmetic = (cached or loop.self_ms - memory) - calls - buffering
    arithmetic = min(max(arithmetic, 0.0), loop.self_ms if loop.loop_ms is None else loop.loop_ms)
    limit = None
    if loop.is_linear and loop.elements:
        itemsize = max((each.itemsize for each in loop.operands), default=8)
        vectors = machine.vector_ns_per_element * loop.elements * itemsize / 8e6
        limit = min(bare_calls + max(streaming, vectors), loop.self_ms)
    memory, calls = min(memory, loop.self_ms), min(calls, loop.self_ms)
    return Bound(loop, loop.self_ms, memory, buffering, calls, arithmetic, bool(cached), limit)


def _total(loop: Loop, parts: list[Bound]) -> Bound:
    """Rows are weighed one by one, since their arrays may differ in size."""
    return Bound(
        loop,
        loop.self_ms,
        sum(each.memory for each in parts),
        sum(each.buffering for each in parts),
        sum(each.calls for each in parts),
        sum(each.arithmetic for each in parts),
        max(parts, key=lambda each: each.ms).is_timed,
        sum(each.limit or 0.0 for each in parts) or None,
    )
