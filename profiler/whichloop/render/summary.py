"""What `print(profile)` shows above the advice: the budget, the costliest lines and the ops."""

from __future__ import annotations

import re
import textwrap

from whichloop.analysis.budget import doubts
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Recorded
from whichloop.model.grouping import Group, totals
from whichloop.model.text import WIDTH, describe_machine, milliseconds, printable, shorten
from whichloop.render import tables
from whichloop.render.budget import budget

_MOST_LINES = 10
_LEAST_PERCENT = 1  # of a line, to be listed
_LONGEST_LABEL = 26
_LONGEST_PART = 34
_ASSIGNMENT = re.compile(r"return |[\w.]+(\[[^=]*\])?(, *[\w.]+)* *= *(?!=)")


@in_bulk()
def summary(data: Recorded) -> str:
    lines = [budget(data), describe_machine(data.machine)]
    if any(each.kind != "op" for each in data.samples):
        lines += ["", _lines_table(data), ""]
    if data.loops:
        lines += [tables.totals_table(data, "op", tables.SUMMARY_ROWS, "plain")]
    lines += [f"Total OP Time: {milliseconds(data.op_ms)} ms"]
    return "\n".join([*lines, *notes(data)])


def notes(data: Recorded) -> list[str]:
    return [
        textwrap.fill(
            f"Note: {printable(note)}", WIDTH, subsequent_indent="    ", break_on_hyphens=False
        )
        for note in [*data.notes, *doubts(data)]
    ]


def _lines_table(data: Recorded) -> str:
    groups = totals(data, "line")[:_MOST_LINES]
    groups = [each for each in groups if each.percent >= _LEAST_PERCENT] or groups[:3]
    files = tables.files_of(groups)
    labels = [_tail(printable(tables.label(each, "line", files))) for each in groups]
    figures = [[milliseconds(each.total_ms), f"{each.percent:.0f}"] for each in groups]
    parts = [printable(tables.main_part(each, _LONGEST_PART)) for each in groups]
    headers = ["line", "ms", "%", "source", "mostly in"]
    columns = [labels, *zip(*figures, strict=True), parts]
    used = sum(
        max([len(header) + 2, *map(len, column)]) + 2
        for header, column in zip([*headers[:3], headers[4]], columns, strict=False)
    )
    rows = [
        [label, *numbers, _source(each, WIDTH - used), part]
        for each, label, numbers, part in zip(groups, labels, figures, parts, strict=True)
    ]
    return tables.text_table(rows, headers, "plain", right=("ms", "%"))


def _tail(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else "..." + label[3 - _LONGEST_LABEL :]


def _source(row: Group, width: int) -> str:
    """What a line calls says more than what it assigns to."""
    text = printable((row.first.site.source or "").strip())
    if len(text) > width and (assignment := _ASSIGNMENT.match(text)):
        text = text[assignment.end() :]
    head, bracket, _ = text.partition("(")
    if len(text) > width >= len(head) + 4 and bracket:
        return text[: width - 3] + "..."
    return shorten(text, width)
