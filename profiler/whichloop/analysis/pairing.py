"""Find the rows of two profiles that stand for the same work."""

from __future__ import annotations

import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from whichloop.model.data import Loop
from whichloop.model.grouping import Group

Key = Callable[[Loop], Hashable]
Pair = tuple[Group | None, Group | None]

# What tells loops apart. `via` and the size path follow the values and lengths, and are left out.
_BUILT = ("op", "signature", "layout", "cast", "detail", "target", "symbol", "branch", "blas")
_built = attrgetter(*_BUILT)


def _file(loop: Loop) -> str:
    return os.path.basename(loop.file or "")  # the two may come from different checkouts


def _code(loop: Loop) -> Hashable:
    return _file(loop), loop.function, "".join((loop.site.source or str(loop.line)).split())


# For each way to compare: what makes a row, then the keys that pair rows, strictest first.
_WAYS: dict[str, tuple[Key, ...]] = {
    "op": (attrgetter("op"),),
    "loop": (
        attrgetter(*_BUILT, "ran"),
        _built,
        attrgetter("op", "signature", "layout"),
        lambda loop: (loop.op, _code(loop)),
        attrgetter("op"),
    ),
    "line": (_code, lambda loop: (_file(loop), loop.function, loop.op)),
    "function": (lambda loop: (_file(loop), loop.function),),
    "region": (attrgetter("region"),),
}


def pair(before: list[Loop], after: list[Loop], by: str) -> list[Pair]:
    """Every loop is in one pair. A side is None where the other has no counterpart."""
    if not isinstance(by, str) or by not in _WAYS:
        raise ValueError(f"cannot compare by {by!r}: use one of {', '.join(map(repr, _WAYS))}")
    old, new = _rows(before, _WAYS[by][0]), _rows(after, _WAYS[by][0])
    pairs: list[Pair] = []
    for key in _WAYS[by]:
        waiting: defaultdict[Hashable, deque[Group]] = defaultdict(deque)
        for row in new:
            waiting[key(row.loops[0])].append(row)
        unpaired = []
        for row in old:
            if candidates := waiting.get(key(row.loops[0])):
                pairs.append((row, candidates.popleft()))
            else:
                unpaired.append(row)
        old, new = unpaired, [row for rows in waiting.values() for row in rows]
    return [*pairs, *((row, None) for row in old), *((None, row) for row in new)]


def is_changed(before: Group | None, after: Group | None) -> bool:
    """Whether a pair of loops differs. A verdict that one side lacks is no difference."""
    if before is None or after is None:
        return True
    old, new = before.loops[0], after.loops[0]
    return _built(old) != _built(new) or (None not in (old.ran, new.ran) and old.ran != new.ran)


def differences(before: Loop, after: Loop) -> str:
    """The fields that differ, with both values."""
    values = ((name, getattr(before, name), getattr(after, name)) for name in (*_BUILT, "ran"))
    return ", ".join(f"{name} {old} => {new}" for name, old, new in values if old != new)


def _rows(loops: Iterable[Loop], key: Key) -> list[Group]:
    """In order of first call, which unlike the order of times is the same in every run."""
    members: defaultdict[Hashable, list[Loop]] = defaultdict(list)
    for loop in loops:
        members[key(loop)].append(loop)
    return [
        Group({}, each, sum(x.calls for x in each), sum(x.self_ms for x in each), percent=0.0)
        for each in members.values()
    ]
