"""What the HTML shows, as plain values for the templates."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from whichloop.analysis.comparison import Difference
from whichloop.model.data import Recorded
from whichloop.model.grouping import Group, group
from whichloop.model.text import describe_loop, milliseconds, place, printable
from whichloop.render.comparison import FIGURES, cells
from whichloop.render.lanes import lanes

MAX_ROWS = 1000  # of a table, and of annotated lines
_LOOP_DETAILS = ("signature", "ran", "via", "blas", "target", "layout", "cast", "evidence")


@dataclass(slots=True)
class Figure:
    """A number as it is shown and as it sorts. `share` draws a bar behind it."""

    text: str
    value: float
    share: float | None = None


Cell = str | Figure


@dataclass(slots=True)
class Table:
    headers: list[str]
    rows: list[list[Cell]]
    more: str = ""  # what was left off
    marked: set[int] = field(default_factory=set)  # rows that stand out


def totals(data: Recorded, by: str, top: int = MAX_ROWS) -> Table:
    """By "op", "loop", "region", "thread" or "process"."""
    groups = group(data.loops, by)
    remarks = {"op": ["main loop"], "loop": ["ns/element", *_LOOP_DETAILS, "main line"]}
    headers = ["op" if by == "loop" else by, "self ms", "ms/call", "calls", "%"]
    rows = [
        [
            getattr(each.main, headers[0]) or "(none)",
            Figure(milliseconds(each.self_ms), each.self_ms),
            Figure(f"{each.ms_per_call:.4f}", each.ms_per_call or 0),
            Figure(f"{each.calls:,}", each.calls),
            Figure(f"{each.percent:.1f}", each.percent, each.percent),
            *_remarks(each, by),
        ]
        for each in groups[:top]
    ]
    rest = groups[top:]
    more = f"{len(rest):,} more, with {milliseconds(sum(g.self_ms for g in rest))} ms"
    return Table([*headers, *remarks.get(by, ["main op"])], rows, more if rest else "")


def _remarks(each: Group, by: str) -> list[Cell]:
    if by == "op":
        return [describe_loop(group(each.loops, "loop")[0].merged())]
    if by != "loop":
        return [group(each.loops, "op")[0].key["op"]]
    loop = each.merged()
    cost = loop.ns_per_element
    return [
        Figure(f"{cost:,.2f}" if cost else "", cost or 0),
        *(getattr(loop, name) or "" for name in _LOOP_DETAILS),
        place(loop.file, loop.line),
    ]


def changes(comparison: Difference, by: str, top: int = MAX_ROWS) -> Table:
    every = comparison.changes(by)
    rows: list[list[Cell]] = []
    for each in every[:top]:
        label, *texts, loop = cells(each, by)
        values = (each.before_ms, each.after_ms, each.speedup or 0, each.after_calls)
        rows.append([label, *map(Figure, texts, values), loop])
    more = f"{len(every) - top:,} more" if len(every) > top else ""
    changed = {number for number, each in enumerate(every[:top]) if each.loop_changed}
    return Table(["op", *FIGURES, "loop"], rows, more, changed)


def budget(data: Recorded) -> list[tuple[str, Figure]]:
    parts = {
        "in ops": data.busy_ms,
        "tracing": data.tracer_ms,
        "unattributed": data.unattributed_ms,
    }
    whole = sum(parts.values()) or 1
    return [(name, Figure(milliseconds(ms), ms, 100 * ms / whole)) for name, ms in parts.items()]


@dataclass(slots=True)
class SourceLine:
    number: int
    text: str
    follows_gap: bool
    totals: Group | None

    @property
    def ops(self) -> str:
        loops = self.totals.loops if self.totals else []
        return ", ".join(each.key["op"] for each in group(loops, "op")[:4])


def sources(data: Recorded) -> tuple[dict[str, list[SourceLine]], int]:
    """The costliest lines with their surroundings, by file, and how many lines are left off.

    All text comes from the profile: the files may have changed, or be another machine's.
    """
    groups = group(data.loops, "line")
    files: defaultdict[str, dict[int, Group]] = defaultdict(dict)
    for each in groups[:MAX_ROWS]:
        if each.key["file"] and each.key["line"] is not None:
            files[each.key["file"]][each.key["line"]] = each
    listings = {file: _listing(data.sources.get(file, {}), hot) for file, hot in files.items()}
    return listings, max(len(groups) - MAX_ROWS, 0)


def _listing(around: dict[int, str], hot: dict[int, Group]) -> list[SourceLine]:
    near = {number + step for number in hot for step in range(-3, 4)}
    texts = {number: text for number, text in around.items() if number in near}
    texts |= {number: each.main.site.source or "(no source)" for number, each in hot.items()}
    return [
        SourceLine(number, texts[number].expandtabs(), number - 1 not in texts, hot.get(number))
        for number in sorted(texts)
    ]


def timeline(data: Recorded) -> dict[str, Any]:
    """For the page's script. Times are nanoseconds; each start counts from the one before."""
    all_lanes = lanes(data)
    several = len({lane.process for lane in all_lanes}) > 1
    shown = np.unique(data.events["loop"])
    loops = [data.loops[number] for number in shown.tolist()]
    return {
        "ops": [printable(each.key["op"]) for each in group(data.loops, "op")],
        "loops": [
            list(map(printable, [loop.op, describe_loop(loop), place(loop.file, loop.line)]))
            for loop in loops
        ],
        "lanes": [
            {
                "name": printable(f"{lane.process} {lane.thread}" if several else lane.thread),
                "regions": [[printable(name), *span] for name, *span in lane.regions],
                "loops": np.searchsorted(shown, lane.events["loop"]).tolist(),
                "steps": np.diff(lane.events["start_ns"], prepend=0).tolist(),
                "durations": lane.events["duration_ns"].tolist(),
                "depths": lane.events["depth"].tolist(),
            }
            for lane in all_lanes
        ],
    }
