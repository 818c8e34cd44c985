"""The JSON that the page's scripts read."""

from __future__ import annotations

from typing import Any

from whichloop.analysis.comparison import Difference
from whichloop.model.data import Loop, Recorded
from whichloop.model.samples import Sample
from whichloop.model.text import printable
from whichloop.render.html.changes import changes
from whichloop.render.html.colours import COLOURS, colour_of
from whichloop.render.html.groupings import columns
from whichloop.render.html.listings import listings
from whichloop.render.html.names import NONE, Names, Numbering, leaf_of
from whichloop.render.html.stacks import stacks
from whichloop.render.html.timeline import timeline

_COMPARED = ("line", "function", "call", "region", "op", "loop")


def payload(data: Recorded, names: Names, difference: Difference | None) -> dict[str, Any]:
    """A leaf is what ran, and a context is a process, a thread and a region. Both go by number."""
    leaves: Numbering[tuple[str, str, str]] = Numbering()
    contexts: Numbering[tuple[str | None, ...]] = Numbering()
    known: dict[int, tuple[int, object]] = {}  # It holds each member, so no id is reused.

    def leaf(member: Loop | Sample) -> int:
        if id(member) not in known:
            known[id(member)] = leaves[*leaf_of(member), colour_of(member)], member
        return known[id(member)][0]

    def context(member: Loop | Sample) -> int:
        return contexts[member.process, member.thread, member.region]

    def text(name: str | None) -> str:
        return NONE if name is None else printable(name)

    return {
        "colours": COLOURS,
        "sampled": data.unsampled_ms is not None,
        "members": columns(data, names, leaf, context),
        "stacks": stacks(data, names, leaf, context),
        "leaves": [list(map(printable, each)) for each in leaves],
        "contexts": [
            {"process": names.process(process), "thread": text(thread), "region": text(region)}
            for process, thread, region in contexts
        ],
        "files": listings(data, names),
        "lanes": timeline(data, names),
        "loops": [[leaf(each), context(each), names.line(each.site)] for each in data.loops],
        "changes": difference and _changes(difference, names),
    }


def _changes(difference: Difference, after: Names) -> dict[str, Any]:
    before = Names(difference.before)
    return {by: changes(difference, by, before, after) for by in _COMPARED}
