"""A comparison's rows, for the page and the notebook alike."""

from __future__ import annotations

from typing import NamedTuple

from whichloop.analysis.comparison import Change, Difference
from whichloop.model.text import printable
from whichloop.render.html.names import NONE, Names


class Row(NamedTuple):
    name: str
    line: int | None  # its number among the lines of the profile after
    source: str
    before_ms: float
    after_ms: float
    before_calls: int
    after_calls: int
    loop: str
    loop_changed: bool

    @property
    def saved_ms(self) -> float:
        return self.before_ms - self.after_ms


def changes(difference: Difference, by: str, before: Names, after: Names) -> list[Row]:
    """Most time saved first. Places count all their time, and ops and loops their own."""
    rows = [_row(each, by, before, after) for each in difference.changes(by)]
    return sorted(rows, key=lambda each: -each.saved_ms)


def _row(change: Change, by: str, before: Names, after: Names) -> Row:
    old, new = change.before_total_ms, change.after_total_ms
    remains = bool(new or change.after_calls)
    site, names = change.sample.site, after if remains else before
    match by:
        case "line":
            name, source = names.place(site.file, site.line), (site.source or "").strip()
        case "function":
            name, source = site.function or NONE, names.file(site.file)
        case _:
            name, source = getattr(change.sample, "op" if by == "loop" else by) or NONE, ""
    loop = change.describe(by not in ("op", "loop"))
    return Row(
        printable(name),
        after.line(site) if remains and by == "line" else None,
        printable(source),
        old,
        new,
        change.before_calls,
        change.after_calls,
        printable(loop),
        change.loop_changed,
    )


def largest(rows: list[Row], top: int) -> list[Row]:
    """The largest changes either way, so that no loss is left off. Most time saved first."""
    kept = sorted(rows, key=lambda each: -abs(each.saved_ms))[:top]
    return sorted(kept, key=lambda each: -each.saved_ms)
