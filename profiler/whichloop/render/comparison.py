"""A comparison as text."""

from __future__ import annotations

from whichloop.analysis.budget import doubts, parts_of
from whichloop.analysis.comparison import Change, Difference
from whichloop.analysis.pairing import enclosing_function
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.samples import Sample
from whichloop.model.text import describe_machine, milliseconds, place, printable
from whichloop.render.tables import SUMMARY_ROWS, check_options, main_part, text_table

FIGURES = ("before ms", "after ms", "speed-up", "calls")
_SUMMARY_LINES = 8
_LONGEST_PART = 34


@in_bulk()
def summary(difference: Difference) -> str:
    lines = [table(difference, "op", SUMMARY_ROWS, "plain"), *totals(difference)]
    if difference.is_sampled and any(
        map(_has_much_outside_ops, (difference.before, difference.after))
    ):
        lines[:0] = [table(difference, "line", _SUMMARY_LINES, "plain"), ""]
    return "\n".join(lines)


def _has_much_outside_ops(data: Recorded) -> bool:
    return data.op_ms + data.unattributed_ms < 0.8 * data.wall_ms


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
    remark = _main_parts(change) or change.describe(by not in ("op", "loop"))
    return [_label(change.sample, by), *_figures(change), remark]


def _main_parts(change: Change) -> str:
    """What a place was mostly in, if on either side that is not its ops."""
    if all(2 * side.self_ms >= side.total_ms for side in change.groups if side):
        return ""
    old, new = (side and main_part(side, _LONGEST_PART) for side in change.groups)
    if not (old and new):
        return f"new: {new}" if new else f"gone: {old}"
    return f"same: {new}" if old == new else f"{old} => {new}"


def totals(difference: Difference) -> list[str]:
    """The lines under the table."""
    before, after = difference.before, difference.after
    times = [("Total OP Time", before.op_ms, after.op_ms)]
    if all(any(each.kind != "op" for each in side.samples) for side in (before, after)):
        parts = zip(parts_of(before)[1:4], parts_of(after)[1:4], strict=True)
        times += [(a.name.capitalize(), a.ms, b.ms) for a, b in parts if a.ms or b.ms]
    lines = [
        f"{label}: {milliseconds(old)} ms => {milliseconds(new)} ms{_verdict(old, new)}"
        for label, old, new in [*times, ("Wall time", before.elapsed_ms, after.elapsed_ms)]
    ]
    old, new = describe_machine(before.machine), describe_machine(after.machine)
    if old != new:
        lines.append(f"Machine: {old} => {new}")
    for side, data in [("before", before), ("after", after)]:
        lines += [f"Note ({side}): {printable(note)}" for note in [*data.notes, *doubts(data)]]
    return lines


def _label(loop: Loop | Sample, by: str) -> str:
    if by == "line":
        return place(loop.file, loop.line)
    if by == "function":
        return enclosing_function(loop) or "(none)"
    return getattr(loop, "op" if by == "loop" else by) or "(none)"


def _figures(change: Change) -> list[str]:
    return [
        milliseconds(change.before_total_ms) if change.before_total_ms else "",
        milliseconds(change.after_total_ms) if change.after_total_ms else "",
        f"{change.total_speedup:.2f}x" if change.total_speedup else "",
        f"{change.after_calls} ({change.calls_change:+})"
        if change.calls_change
        else str(change.after_calls),
    ]


def _verdict(old: float, new: float) -> str:
    if not old or not new:
        return ""
    return f", {old / new:.2f}x faster" if old >= new else f", {new / old:.2f}x slower"
