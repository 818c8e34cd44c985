"""Each thread's calls in order, with the memory that they read and wrote."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whichloop.model.data import Recorded


class Step(NamedTuple):
    row: int
    writes: int
    reads: list[int]  # one for each array input, up to three; 0 for none
    part: int  # differs between calls on different parts of the same blocks


def threads_of(data: Recorded) -> Iterator[list[Step]]:
    """An op that another op called is a part of that one."""
    numbers: dict[object, int] = {}
    threads = [numbers.setdefault((each.process, each.thread), len(numbers)) for each in data.loops]
    events = data.events[data.events["depth"] == 0]
    owners = np.array(threads, int)[events["loop"]]
    events = events[np.argsort(owners, kind="stable")]
    columns = (events[name].tolist() for name in ("loop", "writes", "reads", "part"))
    steps = list(map(Step, *columns))
    for start, end in pairwise([0, *np.cumsum(np.bincount(owners)).tolist()]):
        yield steps[start:end]
