"""Join the profiles of several processes or runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import Machine, Recorded
from whichloop.model.rates import join_rates
from whichloop.model.samples import Sample

MAX_EVENTS = 1 << 20

_Join = Callable[[list[Recorded]], Any]


def merge(parts: Iterable[Recorded], max_events: int = MAX_EVENTS) -> Recorded:
    """The rows of all. Counts and times are summed, the wall time too."""
    parts = sorted(parts, key=attrgetter("started_ns"))
    events = _join_events(parts, max_events)
    joins: dict[str, _Join] = _JOINS | {"events": lambda _: events}
    # A field that has no way of joining is an error here, and not silently the first part's.
    merged = Recorded(**{each.name: joins[each.name](parts) for each in fields(Recorded)})
    merged.dropped_events += sum(len(part.events) for part in parts) - len(events)
    return merged


def _summed(name: str) -> _Join:
    return lambda parts: sum(map(attrgetter(name), parts))


def _join_sources(parts: list[Recorded]) -> dict[str, dict[int, str]]:
    sources: dict[str, dict[int, str]] = {}
    for part in reversed(parts):
        for file, lines in part.sources.items():
            sources.setdefault(file, {}).update(lines)
    return sources


def _join_samples(parts: list[Recorded]) -> list[Sample]:
    samples: list[Sample] = []
    first = 0
    for part in parts:
        samples += (
            each if each.loop is None else replace(each, loop=each.loop + first)
            for each in part.samples
        )
        first += len(part.loops)
    return samples


def _join_cpu(parts: list[Recorded]) -> float | None:
    known = [part.cpu_ms for part in parts if part.cpu_ms is not None]
    return sum(known) if len(known) == len(parts) else None


def _join_unsampled(parts: list[Recorded]) -> float | None:
    sampled = any(part.unsampled_ms is not None for part in parts)
    return sum(part.unattributed_ms for part in parts) if sampled else None


def _join_spans(parts: list[Recorded]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end in sorted(span for part in parts for span in part.spans):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return spans


def _join_events(parts: list[Recorded], most: int) -> NDArray[np.void]:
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
    kept = max(most, *(len(part.events) for part in parts))
    return events[np.argsort(events["start_ns"], kind="stable")[-kept:]]


def _join_machines(parts: list[Recorded]) -> Machine:
    """The first, with what only the others had loaded or measured."""
    first = parts[0].machine
    alike = [part.machine for part in parts if _kind(part.machine) == _kind(first)]
    return replace(
        first,
        blas=list({str(each): each for machine in alike for each in machine.blas}.values()),
        rates=join_rates([machine.rates for machine in alike]),
    )


def _join_notes(parts: list[Recorded]) -> list[str]:
    notes = [note for part in parts for note in part.notes]
    kinds = dict.fromkeys(_kind(part.machine) for part in parts)
    if len(kinds) > 1:
        notes.append(f"merged from unlike machines: {'; '.join(kinds)}")
    return list(dict.fromkeys(notes))


def _kind(machine: Machine) -> str:
    return f"NumPy {machine.numpy} on {machine.cpu} {machine.target}"


_SUMS = ("wall_ms", "busy_ms", "tracer_ms", "dropped_events", "traces", "left_out_ms")
_JOINS: dict[str, _Join] = {
    **{name: _summed(name) for name in _SUMS},
    "machine": _join_machines,
    "loops": lambda parts: [loop for part in parts for loop in part.loops],
    "started_ns": lambda parts: parts[0].started_ns,
    "running": lambda parts: any(part.running for part in parts),
    "notes": _join_notes,
    "sources": _join_sources,
    "spans_ns": _join_spans,
    "samples": _join_samples,
    "contexts": lambda parts: list(dict.fromkeys(c for part in parts for c in part.contexts)),
    "cpu_ms": _join_cpu,
    "unsampled_ms": _join_unsampled,
    "program": lambda parts: next((part.program for part in parts if part.program), None),
    "roles": lambda parts: {name: role for part in parts for name, role in part.roles.items()},
}
