"""Each expression of the user's, with all that ran beneath it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from whichloop.analysis.advice.items import Part
from whichloop.model.contexts import Context
from whichloop.model.data import Loop
from whichloop.model.places import Site, Stack
from whichloop.model.shapes import size_of

FEWEST_CALLS = 3
SCIENTIFIC = "scipy.", "pandas.", "xarray.", "sklearn.", "skimage."
_FIRST_OPS = 5


def own_ms(part: Part) -> float:
    """Its time, less what other processes took of it."""
    ms = part.self_ms if isinstance(part, Loop) else part.ms
    return max(ms - part.descheduled_ms, 0.0)


def is_direct(part: Part) -> bool:
    """Whether the user's line made it, by itself or through NumPy, and so can change it."""
    if part.library_site != part.site:
        return False
    # A library's compiled code has no frame of its own.
    if isinstance(part, Loop) and part.call and part.call.startswith(SCIENTIFIC):
        return f".{part.about.name}" in part.call
    return True


def largest(row: Loop) -> int:
    return max(map(size_of, row.operands), default=0)


class Share(NamedTuple):
    """The time that one part took under one stack."""

    part: Part
    ms: float
    stack: Stack


def ms_of(shares: Iterable[Share]) -> float:
    return sum(each.ms for each in shares)


class Place:
    def __init__(self, site: Site, context: Context) -> None:
        self.site, self.context = site, context
        self.shares: list[Share] = []  # those of its callbacks too
        self.below: list[Stack] = []  # for each share, the frames beneath this place
        self.ms = 0.0

    def add(self, share: Share, depth: int) -> None:
        self.shares.append(share)
        self.below.append(share.stack[depth + 1 :])
        self.ms += share.ms

    @cached_property
    def function(self) -> str:
        """The library function that it calls, as "pandas.DataFrame.apply". An op goes by its name
        in `numpy`, also if it is a method or an operator. Empty if it calls none."""
        times: dict[str, float] = {}
        for share, frames in zip(self.shares, self.below, strict=True):
            if name := _called(share, frames):
                times[name] = times.get(name, 0) + share.ms
        return max(times, key=times.__getitem__, default="")

    @property
    def name(self) -> str:
        """For the heading of advice."""
        return self.function.removeprefix("numpy.") or "Python"

    @property
    def text(self) -> str:
        """Its source, or else that of its line."""
        return " ".join((self.site.expression or self.site.source or "").split())

    @cached_property
    def rows(self) -> list[Loop]:
        """The ops beneath it, in order of first call."""
        found = {id(each.part): each.part for each in self.shares}
        return [each for each in found.values() if isinstance(each, Loop)]

    def row(self, *ops: str) -> Loop | None:
        """The costliest of its own rows, among those of these ops if any are given."""
        own = [r for r in self.rows if r.site == self.site and (not ops or r.op in ops)]
        return max(own, key=own_ms, default=None)

    @cached_property
    def calls(self) -> int:
        """How often it ran, going by the ops with which each call starts; 0 if it ran none."""
        return self._first_counts[(len(self._first_counts) - 1) // 2]

    @cached_property
    def _first_counts(self) -> list[int]:
        counts: Counter[object] = Counter()
        for row in self.rows:
            if row.site == self.site:
                counts[row.library_site, row.op] += row.calls
        return sorted(list(counts.values())[:_FIRST_OPS] or [0])

    @property
    def is_repeated(self) -> bool:
        """By a loop whose turns differ, as those of a benchmark do not, or by a solver."""
        if self.context.loops:
            return self.context.varies and not 0 < self.calls < FEWEST_CALLS
        return self.context.varies and self._first_counts[0] >= FEWEST_CALLS

    def keeps(self, *arguments: str) -> bool:
        """Whether it is repeated with the same value for this argument, by position or keyword."""
        return self.is_repeated and not {*arguments}.isdisjoint(self.context.steady_arguments)

    def inside(self, pattern: str) -> float:
        """The share of its time in or beneath functions or compiled symbols that match."""
        search, ms = re.compile(pattern).search, 0.0
        for share, frames in zip(self.shares, self.below, strict=True):
            symbol = "" if isinstance(share.part, Loop) else share.part.symbol or ""
            if search(symbol) or any(search(frame.name) for frame in frames):
                ms += share.ms
        return ms / self.ms if self.ms else 0.0

    @property
    def own_shares(self) -> list[Share]:
        """Without those of the user's functions beneath it."""
        pairs = zip(self.shares, self.below, strict=True)
        return [share for share, frames in pairs if all(f.owner != "user" for f in frames)]

    @property
    def calls_back(self) -> bool:
        return any(frame.owner == "user" for frames in self.below for frame in frames[1:])


def _called(share: Share, frames: Stack) -> str | None:
    part = share.part
    # A generator's methods are compiled, and call functions in Python themselves.
    is_drawn = (
        isinstance(part, Loop) and part.about.draws and all(f.owner == "numpy" for f in frames)
    )
    if not frames or is_drawn:
        if isinstance(part, Loop):
            return f"numpy.{part.op}"
        # A sample's call is the outermost, which is this one only if no library is further out.
        return part.call if all(each.owner == "user" for each in share.stack) else None
    for frame in frames:
        if frame.owner == "user":
            break
        if frame.is_import:
            return "import"
        if not frame.is_wrapper:
            return frame.name.removesuffix(".__init__").replace("numpy.ndarray.", "numpy.")
    return None if frames[0].owner == "user" else frames[0].name
