"""Two profiles side by side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from whichloop.analysis.pairing import Pair, differences, is_changed, pair
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group
from whichloop.model.validation import data_of
from whichloop.profile import Profile
from whichloop.record.pause import paused
from whichloop.render.tables import (
    SUMMARY_ROWS,
    check_options,
    describe_loop,
    describe_machine,
    milliseconds,
    place,
    printable,
    text_table,
)

if TYPE_CHECKING:
    import pandas as pd

    from whichloop.model.files import FilePath

FIGURES = ("before ms", "after ms", "speed-up", "calls")
_KEY_COLUMNS = {
    "op": {"op": object},
    "loop": {"op": object},
    "line": {"file": object, "line": "Int64"},
    "function": {"file": object, "function": object},
    "region": {"region": object},
}
_COLUMNS = {
    **dict.fromkeys(["before_ms", "after_ms", "speedup"], "float64"),
    **dict.fromkeys(["before_calls", "after_calls", "calls_change"], "int64"),
    "loop_changed": "bool",
    **dict.fromkeys(["before_loop", "after_loop"], object),
}


@dataclass(slots=True, frozen=True)
class Change:
    """One row of a comparison."""

    before_ms: float
    after_ms: float
    before_calls: int
    after_calls: int
    loop_changed: bool
    # The changed loop that took the most time; without a change, the main loop.
    before: Loop | None
    after: Loop | None
    sample: Loop  # gives the row its name

    @property
    def speedup(self) -> float | None:
        return self.before_ms / self.after_ms if self.before_ms and self.after_ms else None

    @property
    def calls_change(self) -> int:
        return self.after_calls - self.before_calls

    @property
    def before_loop(self) -> str | None:
        return describe_loop(self.before) if self.before else None

    @property
    def after_loop(self) -> str | None:
        return describe_loop(self.after) if self.after else None

    def describe(self, with_op: bool = False) -> str:
        """What became of the loop."""
        old, new = (
            f"{loop.op} {describe_loop(loop)}" if loop and with_op else loop and describe_loop(loop)
            for loop in (self.before, self.after)
        )
        if self.before is None or self.after is None:
            return f"new: {new}" if self.after else f"gone: {old}"
        if not self.loop_changed:
            return f"same: {new}"
        return f"{old} => {new}" if old != new else differences(self.before, self.after)

    def cells(self, by: str) -> list[str]:
        """Its name, its FIGURES and its loop."""
        return [_label(self.sample, by), *_figures(self), self.describe(by not in ("op", "loop"))]


class Comparison:
    """What changed between two profiles. Rows are never paired by line number."""

    def __init__(self, before: Recorded, after: Recorded) -> None:
        self.before, self.after = before, after

    @property
    def speedup(self) -> float | None:
        """Of the total time in ops; above 1 if `after` is faster."""
        before, after = self.before.op_ms, self.after.op_ms
        return before / after if before and after else None

    @in_bulk()
    def changes(self, by: str = "op") -> list[Change]:
        """A row for each "op", "loop", "line", "function" or "region", largest time first."""
        changes = [_change(*each) for each in pair(self.before.loops, self.after.loops, by)]
        return sorted(changes, key=lambda each: -max(each.before_ms, each.after_ms))

    @paused()
    def to_frame(self, by: str = "op") -> pd.DataFrame:
        import pandas as pd

        changes = self.changes(by)
        samples = [each.sample for each in changes]
        groups: list[tuple[Any, Any]] = [(_KEY_COLUMNS[by], samples), (_COLUMNS, changes)]
        return pd.DataFrame(
            {
                name: pd.Series([getattr(row, name) for row in rows], dtype=dtype)
                for columns, rows in groups
                for name, dtype in columns.items()
            }
        )

    def table(self, by: str = "op", top: int | None = None, tablefmt: str = "simple") -> str:
        """The `top` rows as text, in any of tabulate's formats."""
        check_options(top, tablefmt)
        changes = self.changes(by)
        rows = [each.cells(by) for each in changes[:top]]
        if rest := changes[len(rows) :]:
            changed = sum(each.loop_changed for each in rest)
            rows.append([f"({len(rest)} more)", *[""] * len(FIGURES), f"{changed} changed"])
        headers = ["op" if by == "loop" else by, *FIGURES, "loop"]
        return text_table(rows, headers, tablefmt, right=FIGURES)

    def to_html(self, path: FilePath) -> None:
        """Write the report of `after`, headed by the before/after tables."""
        Profile(self.after).to_html(path, before=Profile(self.before))

    def totals(self) -> list[str]:
        """The lines under the table."""
        lines = [
            f"{label}: {milliseconds(old)} ms => {milliseconds(new)} ms{_verdict(old, new)}"
            for label, old, new in [
                ("Total OP Time", self.before.op_ms, self.after.op_ms),
                ("Wall time", self.before.wall_ms, self.after.wall_ms),
            ]
        ]
        old, new = describe_machine(self.before.machine), describe_machine(self.after.machine)
        if old != new:
            lines.append(f"Machine: {old} => {new}")
        for side, data in [("before", self.before), ("after", self.after)]:
            lines += [f"Note ({side}): {printable(note)}" for note in data.notes]
        return lines

    def __repr__(self) -> str:
        return "\n".join([self.table("op", SUMMARY_ROWS, "plain"), *self.totals()])

    def _repr_html_(self) -> str:
        from whichloop.render.html.pages import comparison_html

        return comparison_html(self)


def compare(before: Profile, after: Profile) -> Comparison:
    """The times, speed-up, change in calls and change of loop, for each op and each loop."""
    return Comparison(data_of(before), data_of(after))


def _change(before: Group | None, after: Group | None) -> Change:
    loops = pair(before.loops if before else [], after.loops if after else [], "loop")
    changed = [each for each in loops if is_changed(*each)]
    old, new = (side.merged() if side else None for side in max(changed or loops, key=_time))
    row = after or before
    assert row
    return Change(
        before_ms=before.self_ms if before else 0.0,
        after_ms=after.self_ms if after else 0.0,
        before_calls=before.calls if before else 0,
        after_calls=after.calls if after else 0,
        loop_changed=bool(changed),
        before=old,
        after=new,
        sample=row.main,
    )


def _time(loops: Pair) -> float:
    return max(side.self_ms for side in loops if side)


def _label(loop: Loop, by: str) -> str:
    if by == "line":
        return place(loop.file, loop.line)
    return getattr(loop, "op" if by == "loop" else by) or "(none)"


def _figures(change: Change) -> list[str]:
    return [
        milliseconds(change.before_ms) if change.before_calls else "",
        milliseconds(change.after_ms) if change.after_calls else "",
        f"{change.speedup:.2f}x" if change.speedup else "",
        f"{change.after_calls} ({change.calls_change:+})"
        if change.calls_change
        else str(change.after_calls),
    ]


def _verdict(old: float, new: float) -> str:
    if not old or not new:
        return ""
    return f", {old / new:.2f}x faster" if old >= new else f", {new / old:.2f}x slower"
