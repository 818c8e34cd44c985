"""The reasons for which `whichloop compare` fails a CI job."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from whichloop.analysis.pairing import Pair
from whichloop.frontends.compare import Comparison
from whichloop.model.grouping import Group, joined, members_of
from whichloop.model.text import milliseconds, place

_DEVIATIONS = 2  # on each side
_SAMPLE_MS = 4  # a common tick of the kernel


def changed_loops(comparison: Comparison) -> Iterator[str]:
    for change in comparison.changes("loop"):
        if change.loop_changed:
            yield f"a loop of {change.sample.op} changed: {change.describe()}"


def changed_counts(comparison: Comparison) -> Iterator[str]:
    for change in comparison.changes("op"):
        if change.calls_change:
            counts = f"{change.before_calls} to {change.after_calls}"
            yield f"the calls of {change.sample.op} went from {counts}"


def slowdowns(comparison: Comparison, ratio: float, least_ms: float) -> Iterator[str]:
    """An op that is new has no ratio, and counts through the total."""
    times = [("the total op time", comparison.before.op_ms, comparison.after.op_ms)]
    times += [
        (change.sample.op, change.before_ms, change.after_ms)
        for change in comparison.changes("op")
        if change.before_calls
    ]
    for name, before, after in times:
        if after > before * ratio and after - before > least_ms:
            yield f"{name} slowed from {milliseconds(before)} to {milliseconds(after)} ms"
    yield from _slower_lines(comparison, ratio, least_ms)


def _slower_lines(comparison: Comparison, ratio: float, least_ms: float) -> Iterator[str]:
    """Those that took longer outside ops, even if the samples erred as far as they may."""
    if not comparison.is_sampled:
        return
    places: list[tuple[str, Pair]] = [
        (place(change.sample.file, change.sample.line), change.groups)
        for change in comparison.changes("line")
        if all(change.groups)
    ]
    whole = joined(members_of(comparison.before)), joined(members_of(comparison.after))
    unsampled_ms = comparison.before.unsampled_ms or 0
    for name, groups in [("the total work", whole), *places]:
        before, after = (_work(each) for each in groups if each)
        most_ms, least_now = before.ms + before.error_ms + unsampled_ms, after.ms - after.error_ms
        has_grown = after.outside_ms - after.error_ms > before.outside_ms + before.error_ms
        if has_grown and least_now > most_ms * ratio and least_now - most_ms > least_ms:
            times = f"{milliseconds(before.ms)} to {milliseconds(after.ms)} ms"
            yield f"{name} slowed from {times}, going by its samples outside ops"


class _Work(NamedTuple):
    ms: float  # without waiting
    outside_ms: float  # of that, outside ops
    error_ms: float


def _work(row: Group) -> _Work:
    samples = [each for each in row.samples if each.kind in ("native", "python")]
    outside_ms, count = sum(each.ms for each in samples), sum(each.count for each in samples)
    # A count has the error of its root. A line with few samples, or none, may have missed several.
    error_ms = _DEVIATIONS * max(outside_ms / math.sqrt(max(count, 1)), _SAMPLE_MS)
    in_ops = row.self_ms - sum(each.descheduled_ms for each in row.loops)
    return _Work(in_ops + outside_ms, outside_ms, error_ms)
