"""Total a profile's loops by the keys that users ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from whichloop.model.data import TOTALS, Loop
from whichloop.model.keys import columns_of

_PATHS = {
    "column": "site.column",
    "expression": "site.expression",
    "library_file": "library_site.file",
    "library_line": "library_site.line",
}


def getter(column: str) -> Callable[[Loop], Any]:
    return attrgetter(_PATHS.get(column, column))


@dataclass(slots=True)
class Group:
    """The loops that share a key."""

    key: dict[str, Any]
    loops: list[Loop]
    calls: int
    self_ms: float
    percent: float

    @property
    def ms_per_call(self) -> float:
        return self.self_ms / self.calls

    @property
    def main(self) -> Loop:
        """The loop that took the most time."""
        return max(self.loops, key=attrgetter("self_ms"))

    def merged(self) -> Loop:
        """The main loop, with the totals of all. A total that every loop lacks stays missing."""
        if len(self.loops) == 1:
            return self.loops[0]
        totals: dict[str, Any] = {}
        for name in TOTALS:
            values = [value for loop in self.loops if (value := getattr(loop, name)) is not None]
            totals[name] = sum(values) if values else None
        return replace(self.main, **totals)


def group(loops: Iterable[Loop], by: str | Sequence[str]) -> list[Group]:
    """Largest `self_ms` first."""
    columns = columns_of(by)
    key_of = attrgetter(*(_PATHS.get(column, column) for column in columns))
    members: dict[Any, list[Loop]] = {}
    for loop in loops:
        members.setdefault(key_of(loop), []).append(loop)
    groups = [
        Group(
            dict(zip(columns, key if len(columns) > 1 else [key], strict=True)),
            each,
            calls=sum(loop.calls for loop in each),
            self_ms=sum(loop.self_ms for loop in each),
            percent=0.0,
        )
        for key, each in members.items()
    ]
    op_ms = sum(each.self_ms for each in groups)
    for each in groups:
        each.percent = 100 * each.self_ms / op_ms if op_ms else 0.0
    return sorted(groups, key=attrgetter("self_ms"), reverse=True)
