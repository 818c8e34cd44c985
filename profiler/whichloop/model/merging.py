"""Join the profiles of several processes or runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import Machine, Recorded
from whichloop.model.validation import data_of
from whichloop.profile import Profile
from whichloop.record.pause import paused

MAX_EVENTS = 1 << 20
_SUMMED = ("wall_ms", "busy_ms", "tracer_ms", "dropped_events", "traces", "left_out_ms")


def merge(profiles: Iterable[Profile]) -> Profile:
    """One profile with the rows of all. Counts and times, the wall time too, are summed."""
    if isinstance(profiles, Profile | str):
        raise TypeError("merge() takes a list of profiles: merge([a, b])")
    parts = sorted(map(data_of, profiles), key=attrgetter("started_ns"))
    if not parts:
        raise ValueError("merge() needs at least one profile")
    sources: dict[str, dict[int, str]] = {}
    for part in reversed(parts):
        for file, lines in part.sources.items():
            sources.setdefault(file, {}).update(lines)
    events = _join_events(parts)
    merged = replace(
        parts[0],
        machine=_join_machines([part.machine for part in parts]),
        loops=[loop for part in parts for loop in part.loops],
        events=events,
        running=any(part.running for part in parts),
        notes=_join_notes(parts),
        sources=sources,
        **{name: sum(getattr(part, name) for part in parts) for name in _SUMMED},
    )
    merged.dropped_events += sum(len(part.events) for part in parts) - len(events)
    return Profile(merged)


@paused()
def _join_events(parts: list[Recorded]) -> NDArray[np.void]:
    events = np.concatenate([part.events for part in parts])
    first_event = first_loop = last_block = 0
    for part in parts:
        own = events[first_event : first_event + len(part.events)]
        own["loop"] += first_loop
        own["start_ns"] += part.started_ns - parts[0].started_ns
        # Each part's memory blocks get numbers of their own, so that no data flows between parts.
        used = np.column_stack([own["writes"], own["reads"]])
        blocks = np.union1d(used, [0])
        renumbered = np.where(used, np.searchsorted(blocks, used) + last_block, 0)
        own["writes"], own["reads"] = renumbered[:, 0], renumbered[:, 1:]
        first_event += len(own)
        first_loop += len(part.loops)
        last_block += len(blocks) - 1
    kept = max(MAX_EVENTS, *(len(part.events) for part in parts))
    return events[np.argsort(events["start_ns"], kind="stable")[-kept:]]


def _join_machines(machines: list[Machine]) -> Machine:
    """The first, with what only the others had loaded or measured."""
    first = machines[0]
    alike = [each for each in machines if _kind(each) == _kind(first)]
    return replace(
        first,
        blas=list({str(each): each for machine in alike for each in machine.blas}.values()),
        rates={name: rate for machine in reversed(alike) for name, rate in machine.rates.items()},
    )


def _join_notes(parts: list[Recorded]) -> list[str]:
    notes = [note for part in parts for note in part.notes]
    kinds = dict.fromkeys(_kind(part.machine) for part in parts)
    if len(kinds) > 1:
        notes.append(f"merged from unlike machines: {'; '.join(kinds)}")
    return list(dict.fromkeys(notes))


def _kind(machine: Machine) -> str:
    return f"NumPy {machine.numpy} on {machine.cpu} {machine.target}"
