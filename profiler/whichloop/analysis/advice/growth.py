"""Whether the operands of a place's calls grow or shrink from each call to the next."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whichloop.analysis.advice.places import Place, largest
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop

MANY_STEPS = 8
_STEADY_SHARE = 0.8  # of the steps go one way. The others start the next array.
_FEWEST_SIZES = 4
_MOST_ROWS = 100


class Growth(NamedTuple):
    grows: bool  # or else shrinks
    calls: int
    largest: int
    copies: float  # all elements that were moved, over the most in one call
    rows: list[Loop]


def growth_of(place: Place, run: Run) -> Growth | None:
    """Of the op beneath it that moves the most elements among those that change steadily."""
    by_op: dict[object, list[Loop]] = {}
    for row in place.rows:
        if row.site == place.site:
            by_op.setdefault((row.library_site, row.op), []).append(row)
    for rows in sorted(by_op.values(), key=lambda rows: -sum(row.elements for row in rows))[:6]:
        calls = sum(row.calls for row in rows)
        if calls >= MANY_STEPS and (grows := _direction(rows, run)) is not None:
            # A row's typical call is not its last.
            most = max(*map(largest, rows), int(run.links.sizes(rows).max(initial=0)))
            copies = sum(row.elements for row in rows) / max(most, 1)
            return Growth(grows, place.calls or calls, most, copies, rows)
    return None


def _direction(rows: list[Loop], run: Run) -> bool | None:
    sizes = run.links.sizes(rows)
    if len(sizes) < MANY_STEPS:  # They have left the ring, but each doubling started a row.
        means = [row.elements / row.calls for row in rows]
        is_steady = all(a < b for a, b in pairwise(means)) and rows[-2:][0].calls > rows[0].calls
        return True if len(rows) >= _FEWEST_SIZES and is_steady else None
    # A call may run the op several times, and one line may keep several arrays.
    for stride in (1, 2, 3, 4):
        steps = sizes[stride:] - sizes[:-stride]
        moving = steps[steps != 0]
        if 3 * len(moving) >= len(steps) and len(moving) >= MANY_STEPS - 1:
            rising = float(np.mean(moving > 0))
            if max(rising, 1 - rising) >= _STEADY_SHARE:
                return rising > 0.5
    own = set(map(id, rows))
    fed_back = sum(
        link.times for row in rows for link in run.links.writers(row) if id(link.writer) in own
    )
    return (rows[0].about.joins and 2 * fed_back > len(sizes) and bool(np.ptp(sizes))) or None


def is_fed_back(rows: list[Loop], run: Run) -> bool:
    """Whether their results lead to their later inputs, as far as the ring shows."""
    own, reached = set(map(id, rows)), list(rows)
    for row in reached:
        for link in run.links.readers(row):
            if id(link.reader) in own:
                return True
            if len(reached) < _MOST_ROWS and all(link.reader is not each for each in reached):
                reached.append(link.reader)
    return len(run.links.sizes(rows)) < MANY_STEPS
