"""Total a profile's loops and samples by the keys that users ask for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from whichloop.model.data import TOTALS, Loop, Recorded
from whichloop.model.keys import columns_of, is_by_place, keys_of
from whichloop.model.samples import Sample

_PATHS = {
    "column": "site.column",
    "expression": "site.expression",
    "library_file": "library_site.file",
    "library_line": "library_site.line",
}
_totals_of = attrgetter(*TOTALS)


def getter(column: str) -> Callable[[Loop | Sample], Any]:
    return attrgetter(_PATHS.get(column, column))


@dataclass(slots=True)
class Group:
    """The loops that share a key, and the samples outside ops that do."""

    key: dict[str, Any]
    loops: list[Loop] = field(default_factory=list)
    calls: int = 0
    self_ms: float = 0.0
    percent: float = 0.0
    samples: list[Sample] = field(default_factory=list)
    native_ms: float = 0.0
    python_ms: float = 0.0
    waiting_ms: float = 0.0
    helper_ms: float = 0.0  # of native threads, side by side with the rest

    def add(self, member: Loop | Sample) -> None:
        if isinstance(member, Loop):
            self.loops.append(member)
            self.calls += member.calls
            self.self_ms += member.self_ms
        else:
            self.samples.append(member)
            setattr(self, f"{member.kind}_ms", getattr(self, f"{member.kind}_ms") + member.ms)

    @property
    def total_ms(self) -> float:
        return self.self_ms + self.native_ms + self.python_ms + self.waiting_ms

    @property
    def ms_per_call(self) -> float | None:
        return self.self_ms / self.calls if self.calls else None

    @property
    def first(self) -> Loop | Sample:
        """A member, for the fields that all of them share."""
        return self.loops[0] if self.loops else self.samples[0]

    @property
    def main(self) -> Loop:
        """The loop that took the most time."""
        return max(self.loops, key=attrgetter("self_ms"))

    def merged(self) -> Loop:
        """The main loop, with the totals of all. A total that every loop lacks stays missing."""
        if len(self.loops) == 1:
            return self.loops[0]
        totals: dict[str, Any] = {}
        # Row by row, since a large profile's rows do not fit in the cache.
        for name, values in zip(
            TOTALS, zip(*map(_totals_of, self.loops), strict=True), strict=True
        ):
            totals[name] = sum(known) if (known := [v for v in values if v is not None]) else None
        return replace(self.main, **totals)


def group(members: Iterable[Loop | Sample], by: str | Sequence[str]) -> list[Group]:
    """Largest `total_ms` first."""
    columns = columns_of(by)
    key_of = attrgetter(*(_PATHS.get(column, column) for column in columns))
    groups: dict[Any, Group] = {}
    for member in members:
        if (key := key_of(member)) not in groups:
            groups[key] = Group(dict(zip(columns, key if columns[1:] else [key], strict=True)))
        groups[key].add(member)
    whole = sum(each.total_ms for each in groups.values())
    for each in groups.values():
        each.percent = 100 * each.total_ms / whole if whole else 0.0
    return sorted(groups.values(), key=attrgetter("total_ms"), reverse=True)


def members_of(data: Recorded) -> list[Loop | Sample]:
    """All of a profile's time, each millisecond once, and the work of helper threads."""
    return [*data.loops, *(each for each in data.samples if each.kind not in ("op", "spinning"))]


def totals(data: Recorded, by: str | Sequence[str]) -> list[Group]:
    """The rows of a table: all time if the keys are places, and else that of ops."""
    keys = keys_of(by)
    if "native" in keys:
        return group((each for each in data.samples if each.kind in ("native", "helper")), keys)
    return group(members_by(data, keys) if is_by_place(keys) else data.loops, keys)


def members_by(data: Recorded, keys: Sequence[str]) -> list[Loop | Sample]:
    """`members_of`, ready to be grouped by these places."""
    members = members_of(data)
    if "call" in keys:
        members[: len(data.loops)] = _split_by_call(data)
    return members


def _split_by_call(data: Recorded) -> Iterator[Loop]:
    """A callback's ops may have run beneath several calls. They are shared as the samples were."""
    times: dict[int | None, dict[str | None, float]] = defaultdict(lambda: defaultdict(float))
    for each in data.samples:
        times[each.loop][each.call] += each.ms
    for number, loop in enumerate(data.loops):
        for call, ms in times.get(number, {}).items():
            if call != loop.call and 0 < ms < loop.self_ms:
                part, loop = _split(loop, ms / loop.self_ms)
                yield replace(part, call=call)
        yield loop


def _split(loop: Loop, share: float) -> tuple[Loop, Loop]:
    """That share of each total, and the rest."""
    whole = {name: value for name in TOTALS if (value := getattr(loop, name)) is not None}
    part = {name: type(value)(value * share) for name, value in whole.items()}
    return replace(loop, **part), replace(loop, **{k: v - part[k] for k, v in whole.items()})


def joined(members: Iterable[Loop | Sample]) -> Group:
    whole = Group({}, percent=100.0)
    for member in members:
        whole.add(member)
    return whole


def rest_of(groups: Sequence[Group]) -> Group:
    """One row for those that a table leaves off."""
    members: list[Loop | Sample] = [loop for each in groups for loop in each.loops]
    rest = joined(members + [sample for each in groups for sample in each.samples])
    rest.percent = sum(each.percent for each in groups)
    return rest
