"""The ring's calls by thread, for timelines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import Recorded

Key = TypeVar("Key")


@dataclass(slots=True)
class Lane:
    """One thread."""

    process: str
    thread: str
    events: NDArray[np.void]
    regions: list[tuple[str, int, int]]  # name, start_ns and duration_ns


def lanes(data: Recorded) -> list[Lane]:
    """In order of first call. A thread with no call left in the ring has no lane."""
    threads, lane_of = _numbered([(loop.process, loop.thread) for loop in data.loops])
    regions, region_of = _numbered([loop.region for loop in data.loops])
    numbers = lane_of[data.events["loop"]]
    order = np.argsort(numbers, kind="stable")
    parts = np.split(data.events[order], np.searchsorted(numbers[order], range(1, len(threads))))
    return [
        Lane(process or "(none)", thread or "(none)", events, _spans(events, regions, region_of))
        for (process, thread), events in zip(threads, parts, strict=False)
        if len(events)
    ]


def _numbered(keys: list[Key]) -> tuple[list[Key], NDArray[np.intp]]:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return list(numbers), np.array([numbers[key] for key in keys], np.intp)


def _spans(
    events: NDArray[np.void], names: list[str | None], region_of: NDArray[np.intp]
) -> list[tuple[str, int, int]]:
    """Regions label calls and are not timed, so one spans each unbroken run of its calls."""
    outer = events[events["depth"] == events["depth"].min()]
    numbers, starts = region_of[outer["loop"]], outer["start_ns"]
    firsts = np.flatnonzero(np.diff(numbers, prepend=-1))
    ends = np.maximum.reduceat(starts + outer["duration_ns"], firsts)
    runs = np.column_stack([numbers[firsts], starts[firsts], ends - starts[firsts]]).tolist()
    return [(name, at, ns) for number, at, ns in runs if (name := names[number]) is not None]
