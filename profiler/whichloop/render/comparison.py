"""A comparison as text."""

from __future__ import annotations

from whichloop.analysis.comparison import Change, Difference
from whichloop.model.data import Loop
from whichloop.model.text import describe_machine, milliseconds, place, printable
from whichloop.render.tables import SUMMARY_ROWS, check_options, text_table

FIGURES = ("before ms", "after ms", "speed-up", "calls")


def summary(difference: Difference) -> str:
    return "\n".join([table(difference, "op", SUMMARY_ROWS, "plain"), *totals(difference)])


def table(difference: Difference, by: str, top: int | None, tablefmt: str) -> str:
    check_options(top, tablefmt)
    changes = difference.changes(by)
    rows = [cells(each, by) for each in changes[:top]]
    if rest := changes[len(rows) :]:
        changed = sum(each.loop_changed for each in rest)
        rows.append([f"({len(rest)} more)", *[""] * len(FIGURES), f"{changed} changed"])
    headers = ["op" if by == "loop" else by, *FIGURES, "loop"]
    return text_table(rows, headers, tablefmt, right=FIGURES)


def cells(change: Change, by: str) -> list[str]:
    """Its name, its FIGURES and its loop."""
    return [_label(change.sample, by), *_figures(change), change.describe(by not in ("op", "loop"))]


def totals(difference: Difference) -> list[str]:
    """The lines under the table."""
    before, after = difference.before, difference.after
    lines = [
        f"{label}: {milliseconds(old)} ms => {milliseconds(new)} ms{_verdict(old, new)}"
        for label, old, new in [
            ("Total OP Time", before.op_ms, after.op_ms),
            ("Wall time", before.elapsed_ms, after.elapsed_ms),
        ]
    ]
    old, new = describe_machine(before.machine), describe_machine(after.machine)
    if old != new:
        lines.append(f"Machine: {old} => {new}")
    for side, data in [("before", before), ("after", after)]:
        lines += [f"Note ({side}): {printable(note)}" for note in data.notes]
    return lines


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
