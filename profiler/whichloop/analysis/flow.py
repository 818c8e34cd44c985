"""Each thread's calls in order, with the memory that they read and wrote."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import Recorded

_COLUMNS = "loop", "writes", "reads", "part", "elements"


class Step(NamedTuple):
    row: int
    writes: int
    reads: list[int]  # one for each array input, up to three; 0 for none
    part: int  # differs between calls on different parts of the same blocks
    elements: int


def threads_of(data: Recorded) -> Iterator[list[Step]]:
    numbers: dict[object, int] = {}
    threads = [numbers.setdefault((each.process, each.thread), len(numbers)) for each in data.loops]
    owners = np.array(threads, int)[data.events["loop"]]
    events = data.events[np.argsort(owners, kind="stable")]
    for start, end in pairwise([0, *np.cumsum(np.bincount(owners)).tolist()]):
        own = _outermost(events[start:end])
        yield list(map(Step, *(own[name].tolist() for name in _COLUMNS)))


def _outermost(events: NDArray[np.void]) -> NDArray[np.void]:
    """An op that another op called is a part of that one. A ufunc that only hands a frame to its
    __array_ufunc__ adds to the depth, but has no event of its own."""
    keep = events["depth"] == 0
    ends = np.maximum.accumulate(events["start_ns"] + events["duration_ns"])
    keep[1:] |= events["start_ns"][1:] >= ends[:-1]
    keep[:1] = True
    return events[keep]
