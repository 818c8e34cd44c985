"""Find the rows of two profiles that stand for the same work."""

from __future__ import annotations

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

from whichloop.analysis.verdict_changes import have_changed, is_firm
from whichloop.model.data import Loop
from whichloop.model.grouping import Group
from whichloop.model.samples import Sample

Member = Loop | Sample
Key = Callable[[Any], Hashable]
_Sides = tuple[list[Loop], list[Loop]]
Pair = tuple[Group | None, Group | None]

# What tells loops apart. `via` and the size path follow the values and lengths, and are left out.
_BUILT = ("op", "signature", "layout", "cast", "detail", "target", "symbol", "branch", "blas")
_ANONYMOUS = re.compile(r"((^|\.)<(locals|lambda|genexpr|\w+comp)>)+$")
_built = attrgetter("op", "dtypes", "layouts", *_BUILT[3:])


def enclosing_function(member: Member) -> str:
    """A lambda or a comprehension is a part of the function that it stands in."""
    return _function(member)[1]


def _function(member: Member) -> tuple[str, str]:
    site = member.site
    return _function_at(site.file, site.function)


def _code(member: Member) -> tuple[str, str, str]:
    site = member.site
    return _code_at(site.file, site.function, site.source or str(site.line))


@lru_cache(maxsize=4096)
def _function_at(file: str | None, function: str | None) -> tuple[str, str]:
    name = function or ""
    name = (_ANONYMOUS.sub("", name) or "<module>") if name.endswith(">") else name
    return os.path.basename(file or ""), name  # the two may come from different checkouts


@lru_cache(maxsize=65536)
def _code_at(file: str | None, function: str | None, text: str) -> tuple[str, str, str]:
    return *_function_at(file, function), "".join(text.split())


def _first_work(member: Member) -> tuple[Hashable, ...]:
    return *_function(member), member.op if isinstance(member, Loop) else member.call


def _in_any_file(key: Callable[[Any], tuple[Hashable, ...]]) -> Key:
    """For code that moved, or whose script was renamed."""
    return lambda member: key(member)[1:]


# For each way to compare: what makes a row, then the keys that pair rows, strictest first.
_WAYS: dict[str, tuple[Key, ...]] = {
    "op": (attrgetter("op"),),
    "loop": (
        _built,
        attrgetter("op", "dtypes", "layouts"),
        lambda loop: (loop.op, _code(loop)),
        attrgetter("op"),
    ),
    "line": (_code, _first_work, _in_any_file(_code), _in_any_file(_first_work)),
    "function": (_function, _in_any_file(_function)),
    "call": (attrgetter("call"),),
    "region": (attrgetter("region"),),
}


def pair(before: Sequence[Member], after: Sequence[Member], by: str) -> list[Pair]:
    """Every member is in one pair. A side is None where the other has no counterpart. Samples can
    be paired only by place."""
    if not isinstance(by, str) or by not in _WAYS:
        raise ValueError(f"cannot compare by {by!r}: use one of {', '.join(map(repr, _WAYS))}")
    changed = _with_changed_verdicts(before, after) if by == "loop" else set()
    old, new = (_rows(side, _WAYS[by][0], changed) for side in (before, after))
    pairs: list[Pair] = []
    for key in _WAYS[by]:
        waiting: defaultdict[Hashable, deque[Group]] = defaultdict(deque)
        for row in new:
            waiting[key(row.first), bool(row.key)].append(row)
        unpaired = []
        for row in old:
            if candidates := waiting.get((key(row.first), bool(row.key))):
                pairs.append((row, candidates.popleft()))
            else:
                unpaired.append(row)
        old, new = unpaired, [row for rows in waiting.values() for row in rows]
    return [*pairs, *((row, None) for row in old), *((None, row) for row in new)]


def _with_changed_verdicts(before: Sequence[Any], after: Sequence[Any]) -> set[int]:
    """The id() of each row that is built as on the other side, but ran as something else."""
    verdicts: defaultdict[Hashable, set[str]] = defaultdict(set)
    for loop in chain(before, after):
        if loop.ran:
            verdicts[_built(loop)].add(loop.ran)
    unsure = {built for built, its in verdicts.items() if len(its) > 1}
    places: defaultdict[tuple[Hashable, ...], _Sides] = defaultdict(lambda: ([], []))
    for side, loops in enumerate((before, after) if unsure else ()):
        for loop in (each for each in loops if _built(each) in unsure):
            inside = loop.library_site.function, loop.library_site.expression
            places[_built(loop), loop.size_path, _code(loop), inside][side].append(loop)
    for (built, size, *_), (old, new) in list(places.items()):
        if not (old and new):  # The lines that were edited stand for each other.
            places[built, size][0].extend(old)
            places[built, size][1].extend(new)
    changed = (old + new for old, new in places.values() if have_changed(old, new))
    return {id(loop) for loops in changed for loop in loops if is_firm(loop)}


def is_changed(before: Group | None, after: Group | None) -> bool:
    """Whether a pair of loops differs. A verdict that is missing or unsure is no difference."""
    if before is None or after is None:
        return True
    return _built(before.loops[0]) != _built(after.loops[0]) or before.key != after.key


def differences(before: Loop, after: Loop) -> str:
    """The fields that differ, with both values."""
    values = ((name, getattr(before, name), getattr(after, name)) for name in (*_BUILT, "ran"))
    return ", ".join(f"{name} {old} => {new}" for name, old, new in values if old != new)


def _rows(loops: Iterable[Member], key: Key, changed: set[int]) -> list[Group]:
    """In order of first call, which unlike the order of times is the same in every run. Loops
    whose verdict changed make rows of their own, with that verdict as their key."""
    rows: dict[Hashable, Group] = {}
    for loop in loops:
        ran = loop.ran if id(loop) in changed else None
        if (identity := (key(loop), ran)) not in rows:
            rows[identity] = Group({"ran": ran} if ran else {})
        rows[identity].add(loop)
    return list(rows.values())
