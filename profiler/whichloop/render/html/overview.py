"""The budget and the short tables that the page's first screen and the notebook views show."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import UTC, datetime

from whichloop.analysis.budget import mostly_in, parts_of
from whichloop.analysis.tree import leaves
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, totals
from whichloop.model.samples import Sample
from whichloop.render.html.colours import ms_of, split_of
from whichloop.render.html.names import leaf_of


@dataclass(slots=True)
class Share:
    """A part of the budget."""

    name: str
    ms: float
    percent: float
    split: dict[str, float]  # in percent of the whole budget, by colour


def budget(data: Recorded) -> list[Share]:
    native = (each for each in data.samples if each.kind == "native")
    splits = {
        "ops": split_of(data.loops) or {"op": 1.0},
        "other compiled code": split_of(native) or {"native": 1.0},
        "Python": {"python": 1.0},
        "waiting": {"waiting": 1.0},
    }
    parts = parts_of(data)
    whole = sum(part.ms for part in parts) or 1
    shares = []
    for name, ms in parts:
        split, percent = splits.get(name, {"unknown": 1.0}), 100 * ms / whole
        scale = percent / sum(split.values())
        if name in splits or percent >= 0.5:
            shares.append(Share(name, ms, percent, {k: v * scale for k, v in split.items()}))
    return shares


@dataclass(slots=True)
class Row:
    group: Group
    split: dict[str, float]  # in percent of the table's largest row, by colour
    leaf: tuple[str, str]  # its largest part
    leaf_percent: float


def costliest(
    data: Recorded, by: str, top: int, least_percent: float = 0
) -> tuple[list[Row], list[Group]]:
    """A table's first rows, and the groups that are left off."""
    groups = totals(data, by)
    top = min(top, max(sum(each.percent >= least_percent for each in groups), 3))
    scale = 100 / (groups[0].total_ms or 1) if groups else 0
    rows = []
    for each in groups[:top]:
        members: list[Loop | Sample] = [*each.loops, *each.samples]
        split = {colour: ms * scale for colour, ms in split_of(members).items()}
        leaf = leaf_of(part := mostly_in(each))
        if isinstance(part, Sample) and part.library and not part.symbol:  # the whole library
            members = [sample for sample in each.samples if sample.library == part.library]
        else:
            members = [member for member in members if leaf_of(member)[0] == leaf[0]]
        in_leaf = sum(map(ms_of, members))
        rows.append(Row(each, split, leaf, 100 * in_leaf / (each.total_ms or 1)))
    return rows, groups[top:]


def title(data: Recorded) -> str:
    """The program, or else the user's outermost file where most time was spent."""
    if data.program:
        return data.program
    for sample in sorted(leaves(data), key=lambda each: -each.ms):
        for frame in sample.stack:
            if frame.owner == "user" and frame.site.file:
                return os.path.basename(frame.site.file)
    return "A trace"


def started(data: Recorded) -> str:
    return f"{datetime.fromtimestamp(data.started_ns // 10**9, UTC):%Y-%m-%d %H:%M:%S} UTC"
