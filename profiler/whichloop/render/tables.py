"""A profile as text."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral

from tabulate import tabulate, tabulate_formats

from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, group
from whichloop.model.keys import keys_of
from whichloop.model.text import (
    WIDTH,
    describe_loop,
    describe_machine,
    milliseconds,
    place,
    printable,
    shorten,
)

SUMMARY_ROWS = 15
_FIGURES = ("self ms", "ms/call", "calls", "%")


def summary(data: Recorded) -> str:
    """The time budget, the per-op table and its total."""
    lines = [budget(data), describe_machine(data.machine)]
    if data.loops:
        lines += [totals_table(data, "op", SUMMARY_ROWS, "plain")]
    lines += [f"Total OP Time: {milliseconds(data.op_ms)} ms"]
    return "\n".join([*lines, *(f"Note: {printable(note)}" for note in data.notes)])


def budget(data: Recorded) -> str:
    """Where the wall time went. The three parts add up to it."""
    in_ops = f"{milliseconds(data.busy_ms)} in ops"
    if data.op_ms > 1.01 * data.busy_ms:
        in_ops += f" ({milliseconds(data.op_ms)} over all threads)"
    wall = "wall so far" if data.running else "wall"
    if data.traces > 1:
        wall += f" over {data.traces} traces"
    return (
        f"{milliseconds(data.wall_ms)} ms {wall}: {in_ops}, "
        f"{milliseconds(data.tracer_ms)} tracing, {milliseconds(data.unattributed_ms)} unattributed"
    ) + (f"; {data.left_out_ms:.0f} of imports left out" if data.left_out_ms >= 1 else "")


def check_options(top: int | None, tablefmt: str) -> None:
    if top is not None and (not isinstance(top, Integral) or top < 1):
        raise ValueError(f"top must be a positive integer, or None for all rows, not {top!r}")
    if tablefmt not in tabulate_formats:
        raise ValueError(f"unknown tablefmt {tablefmt!r}: use one of {', '.join(tabulate_formats)}")


def totals_table(data: Recorded, by: str | Sequence[str], top: int | None, tablefmt: str) -> str:
    keys = keys_of(by)
    check_options(top, tablefmt)
    groups = group(data.loops, keys)
    shown = groups[:top]
    rest = groups[len(shown) :]
    labels = list(dict.fromkeys("op" if key == "loop" else key for key in keys))
    rows = [
        [*(_label(each.main, key) for key in labels), *_figures(each), _remark(each, keys)]
        for each in shown
    ]
    if rest:
        others = Group(
            {},
            [],
            *(sum(getattr(g, name) for g in rest) for name in ("calls", "self_ms", "percent")),
        )
        rows += [[f"({len(rest)} more)", *[""] * (len(labels) - 1), *_figures(others), ""]]
    last = "loop" if "loop" in keys else "main loop" if "op" in keys else "main op"
    headers = [*(label.replace("_", " ") for label in labels), *_FIGURES, last]
    if keys == ["op"]:
        _fit(rows, headers)
    return text_table(rows, headers, tablefmt, right=_FIGURES)


def text_table(
    rows: Sequence[Sequence[str]], headers: Sequence[str], tablefmt: str, right: Sequence[str] = ()
) -> str:
    """Cells stay the text that they are. The columns named in `right` are aligned so."""
    piped = tablefmt in ("github", "pipe")
    cells = [
        [printable(cell).replace("|", "\\|") if piped else printable(cell) for cell in row]
        for row in rows
    ]
    align = ["right" if header in right else "left" for header in headers] if rows else None
    return tabulate(cells, headers, tablefmt, disable_numparse=True, colalign=align)


def _label(loop: Loop, key: str) -> str:
    match key:
        case "line":
            return place(loop.file, loop.line)
        case "expression":
            text = " ".join((loop.site.expression or "").split())
            return f"{place(loop.file, loop.line)} {shorten(text, 40)}"
        case "library_line":
            return place(loop.library_site.file, loop.library_site.line)
    value = getattr(loop, key)
    return "(none)" if value is None else value


def _figures(each: Group) -> list[str]:
    per_call = f"{each.ms_per_call:.4f}"
    return [milliseconds(each.self_ms), per_call, str(each.calls), f"{each.percent:.2f}"]


def _remark(each: Group, keys: list[str]) -> str:
    if "loop" in keys:
        loop = each.merged()
        ran_elsewhere = loop.ran and loop.target
        return describe_loop(loop) + (f", built for {loop.target}" if ran_elsewhere else "")
    if "op" in keys:
        return describe_loop(group(each.loops, "loop")[0].merged())
    return group(each.loops, "op")[0].key["op"]


def _fit(rows: list[list[str]], headers: list[str]) -> None:
    """Shorten the first and last columns so that the table fits WIDTH."""
    for row in rows:
        row[0] = shorten(printable(row[0]), 28)
    used = sum(
        max([len(header) + 2, *(len(row[i]) for row in rows)]) + 2
        for i, header in enumerate(headers[:-1])
    )
    for row in rows:
        row[-1] = shorten(printable(row[-1]), WIDTH - used)
