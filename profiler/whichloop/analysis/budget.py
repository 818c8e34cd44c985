"""Where a profile's time went: as a whole, and within one row of a table."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal, NamedTuple

from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, group, joined, members_of
from whichloop.model.samples import Sample


class Part(NamedTuple):
    name: Literal[
        "ops", "other compiled code", "Python", "waiting", "not sampled", "tracing", "unattributed"
    ]
    ms: float


def parts_of(data: Recorded) -> list[Part]:
    """They add up to the wall time of the threads that were at work."""
    if data.unsampled_ms is None:
        return [
            Part("ops", data.busy_ms),
            Part("tracing", data.tracer_ms),
            Part("unattributed", data.unattributed_ms),
        ]
    whole = joined(members_of(data))
    return [
        Part("ops", whole.self_ms),
        Part("other compiled code", whole.native_ms),
        Part("Python", whole.python_ms),
        Part("waiting", whole.waiting_ms),
        Part("not sampled", data.unsampled_ms),
    ]


def mostly_in(row: Group) -> Loop | Sample:
    """A row's largest part: the main loop of an op, or the largest sample of a compiled function,
    of the interpreter's time or of the waiting."""
    parts: dict[object, list[Sample]] = defaultdict(list)
    for each in row.samples:
        if each.kind != "helper" or not row.total_ms:
            parts[each.kind, each.library, each.symbol].append(each)
    samples = max(parts.values(), key=lambda part: sum(each.ms for each in part), default=[])
    ops = group(row.loops, "op")
    if ops and ops[0].self_ms >= sum(each.ms for each in samples):
        return group(ops[0].loops, "loop")[0].merged()
    return max(samples, key=lambda each: each.ms)
