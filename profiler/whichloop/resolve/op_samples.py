"""What the samples that found a thread inside an op add to that op's row."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.model.data import Loop
from whichloop.model.places import Stack
from whichloop.model.samples import Sample
from whichloop.native.evidence import Verdict
from whichloop.record.raw import RawRow
from whichloop.record.samples import RawSample
from whichloop.resolve.compiled import sampled_verdict
from whichloop.resolve.stacks import Stacks

_FEWEST_FOR_VERDICT = 8
_SURE_COUNT = 64  # From this many samples on, even a near tie has a verdict.
_SHORTEST_CALL_MS = 0.02  # Where no loop was hooked, a shorter call is mostly its set-up.


def verdict_of(
    row: RawRow, loop: Loop, samples: list[RawSample], blas: bool
) -> tuple[Verdict, int]:
    """On the program's own values, where there are enough samples to tell vector from scalar."""
    if not row.loop and loop.self_ms < _SHORTEST_CALL_MS * loop.calls:
        return Verdict(), 0
    verdict, count = sampled_verdict(samples, _FEWEST_FOR_VERDICT, blas)
    lead = abs(2 * dict(verdict.mix).get("scalar", 0) - 1)
    return (verdict, count) if count >= _SURE_COUNT or lead**2 * count >= 4 else (Verdict(), 0)


def add_waiting(loop: Loop, samples: list[RawSample]) -> None:
    def ms(*activities: str) -> float:
        return sum(each.ns for each in samples if each.activity in activities) / 1e6

    whole = ms("blocked", "gil", "descheduled")
    scale = min(loop.self_ms / whole, 1) if whole else 0
    loop.waiting_ms = whole * scale
    loop.descheduled_ms, loop.gil_ms = ms("descheduled") * scale, ms("gil") * scale


def by_stack(
    number: int, row: RawRow, loop: Loop, samples: list[RawSample], stacks: Stacks
) -> Iterator[Sample]:
    """The row's exact time, shared among its stacks as its samples were."""
    found: dict[int, tuple[Stack, list[RawSample]]] = {}
    for each in samples:
        stack = stacks.at(each.stack)
        found.setdefault(id(stack), (stack, []))[1].append(each)
    whole = sum(each.ns for each in samples)
    for stack, its in found.values() if whole else [(stacks.at(row.stack), [])]:
        ms = loop.self_ms * (sum(each.ns for each in its) / whole if whole else 1)
        count = sum(each.count for each in its)
        where = {"region": loop.region, "thread": loop.thread, "process": loop.process}
        yield Sample(stack, "op", ms, count, number, **where)  # type: ignore[arg-type]
