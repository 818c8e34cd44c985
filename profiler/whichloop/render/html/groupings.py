"""All time as columns, which the page totals by any key under any filter."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, group, members_by
from whichloop.model.keys import KEYS, is_by_place
from whichloop.model.places import sites_of
from whichloop.model.samples import Sample
from whichloop.model.text import printable
from whichloop.render.html.colours import ms_of
from whichloop.render.html.names import NONE, Names

_LOOP_DETAILS = ("signature", "ran", "via", "blas", "target", "layout", "cast", "evidence")
Number = Callable[[Loop | Sample], int]


def columns(data: Recorded, names: Names, leaf: Number, context: Number) -> dict[str, Any]:
    """A column has an entry for each member. The loops come first, and only they have calls."""
    every = members_by(data, list(KEYS))
    loops = [each for each in every if isinstance(each, Loop)]
    samples = _joined((each for each in every if isinstance(each, Sample)), leaf, context)
    members: list[Loop | Sample] = [*loops, *samples]
    return {
        "ms": [round(ms_of(each), 6) for each in members],
        "helperMs": [
            round(each.ms, 6) if isinstance(each, Sample) and each.kind == "helper" else 0
            for each in members
        ],
        "calls": [each.calls for each in loops],
        "elements": [each.elements for each in loops],
        "leaf": list(map(leaf, members)),
        "context": list(map(context, members)),
        "line": [names.line(each.site) for each in members],
        "libraryLine": [names.line(each.library_site) for each in members],
        "groupings": {key: _grouping(key, names, members) for key in KEYS},
    }


def _joined(samples: Iterable[Sample], leaf: Number, context: Number) -> list[Sample]:
    """Samples that differ only in their stacks are one in every table."""
    alike: dict[object, Sample] = {}
    for each in samples:
        key = sites_of(each.stack), each.kind, each.call, leaf(each), context(each)
        if key not in alike:
            alike[key] = replace(each)
        else:
            total = alike[key]
            total.ms += each.ms
            total.gil_ms += each.gil_ms
            total.descheduled_ms += each.descheduled_ms
    return list(alike.values())


def _grouping(key: str, names: Names, members: list[Loop | Sample]) -> dict[str, Any]:
    groups = group((each for each in members if _counts(each, key)), key)
    cells = [_cells(each, key, names) for each in groups]
    row_of = {id(x): i for i, each in enumerate(groups) for x in (*each.loops, *each.samples)}
    return {
        "headers": list(cells[0]) if cells else [],
        "rows": [[printable(text or "") for text in each.values()] for each in cells],
        "rowOf": [row_of.get(id(each), -1) for each in members],
    }


def _counts(member: Loop | Sample, key: str) -> bool:
    if key == "native":
        return isinstance(member, Sample) and member.kind in ("native", "helper")
    return isinstance(member, Loop) or is_by_place([key])


def _cells(row: Group, key: str, names: Names) -> dict[str, str | None]:
    """Its texts by header. The first is its name."""
    first = row.first
    site = first.library_site if key == "library_line" else first.site
    place = names.place(site.file, site.line)
    match key:
        case "line" | "library_line":
            return {key.replace("_", " "): place, "source": (site.source or "").strip()}
        case "expression":
            return {key: " ".join((site.expression or "").split()) or place}
        case "function":
            return {key: site.function or NONE, "file": names.file(site.file)}
        case "loop":
            return {"op": row.main.op} | {name: getattr(row.main, name) for name in _LOOP_DETAILS}
        case "native":
            main = max(row.samples, key=lambda each: each.ms)
            return {"symbol": main.symbol or "(unnamed)", "library": main.library, "ran": main.ran}
        case "process":
            return {key: names.process(first.process)}
    return {key: NONE if row.key[key] is None else row.key[key]}
