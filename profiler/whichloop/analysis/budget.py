"""Where a profile's time went: as a whole, and within one row of a table."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from operator import attrgetter
from typing import Literal, NamedTuple

from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, group, joined, members_of
from whichloop.model.limits import FEWEST_SAMPLES
from whichloop.model.samples import Sample
from whichloop.model.text import milliseconds

_BUSY_SHARE = 0.1
_LEAST_BUSY_MS = 10
_LEAST_OF_LIBRARY = 0.25  # of its time, for one function to stand for it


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
    """A row's largest part: the main loop of an op, or a sample of a library's compiled code, of
    the interpreter's time or of the waiting. A wait for a core says nothing of the code."""
    own = [each for each in row.samples if each.kind != "helper" or not row.total_ms]
    samples = _largest_part(own, "kind", "library")
    ops = group(row.loops, "op")
    if ops and ops[0].self_ms >= sum(map(_ms_with_core, samples)):
        return group(ops[0].loops, "loop")[0].merged()
    alike = _largest_part(samples, "symbol", "call")
    main = max(alike, key=_ms_with_core)
    is_spread = sum(map(_ms_with_core, alike)) < _LEAST_OF_LIBRARY * sum(
        map(_ms_with_core, samples)
    )
    return replace(main, symbol=None, ran=None) if is_spread else main


def _largest_part(samples: list[Sample], *fields: str) -> list[Sample]:
    parts: dict[object, list[Sample]] = defaultdict(list)
    for each in samples:
        parts[attrgetter(*fields)(each)].append(each)
    return max(parts.values(), key=lambda part: sum(map(_ms_with_core, part)), default=[])


def _ms_with_core(sample: Sample) -> float:
    return sample.ms - sample.descheduled_ms


def doubts(data: Recorded) -> list[str]:
    """Why the split of the time may not be trusted."""
    if data.unsampled_ms is None:
        return []
    if data.unsampled_ms and all(each.kind == "op" for each in data.samples):
        has_samples = sum(each.count for each in data.samples) >= FEWEST_SAMPLES
        if not has_samples:
            return ["the trace was too short to sample, so only its ops have lines"]
    lost = sum(each.descheduled_ms for each in members_of(data))
    whole = sum(part.ms for part in parts_of(data))
    if lost > max(_BUSY_SHARE * whole, _LEAST_BUSY_MS):
        return [
            f"the machine was too busy for these times to be trusted: threads waited "
            f"{milliseconds(lost)} ms ({lost / whole:.0%}) for a core"
        ]
    return []
