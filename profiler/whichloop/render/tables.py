"""A profile's totals as a table of text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from numbers import Integral
from operator import attrgetter

from whichloop.analysis.budget import mostly_in
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, group, rest_of, totals
from whichloop.model.imports import load
from whichloop.model.keys import is_by_place, keys_of
from whichloop.model.text import (
    WIDTH,
    describe_loop,
    describe_native,
    describe_waiting,
    milliseconds,
    printable,
    short_paths,
    shorten,
)

SUMMARY_ROWS = 15
_OWN_FORMATS = "plain", "simple"
_OP_FIGURES = ("self ms", "ms/call", "calls", "%")
_PLACE_FIGURES = ("total ms", "%", "self ms", "native ms", "python ms", "waiting ms", "calls")
_NATIVE_FIGURES = ("total ms", "%")


def totals_table(data: Recorded, by: str | Sequence[str], top: int | None, tablefmt: str) -> str:
    keys = keys_of(by)
    check_options(top, tablefmt)
    groups = totals(data, keys)
    shown, rest = groups[:top], groups[len(groups[:top]) :]
    labels = list(dict.fromkeys("op" if key == "loop" else key for key in keys))
    figures: tuple[str, ...] = _OP_FIGURES
    if is_by_place(keys) and data.unsampled_ms is not None:
        figures = _NATIVE_FIGURES if "native" in keys else _PLACE_FIGURES
        figures += ("helper ms",) * any(each.helper_ms for each in groups)
    files = files_of(shown)
    names = files | {pid: f"{role} ({pid})" for pid, role in data.roles.items()}
    rows = [
        [*(label(each, key, names) for key in labels), *(figure(each, name) for name in figures)]
        + [_remark(each, name) for name in _remarks(keys)]
        for each in shown
    ]
    headers = [*(key.replace("_", " ") for key in labels), *figures, *_remarks(keys)]
    if rest:
        others = rest_of(rest)
        cells = [f"({len(rest)} more)", *[""] * (len(labels) - 1)]
        cells += [figure(others, name) for name in figures]
        rows.append(cells + [""] * (len(headers) - len(cells)))
    if keys == ["op"]:
        _fit(rows, headers)
    return text_table(rows, headers, tablefmt, right=figures)


def check_options(top: int | None, tablefmt: str) -> None:
    if top is not None and (not isinstance(top, Integral) or top < 1):
        raise ValueError(f"top must be a positive integer, or None for all rows, not {top!r}")
    if tablefmt not in _OWN_FORMATS and tablefmt not in (
        known := load("tabulate").tabulate_formats
    ):
        raise ValueError(f"unknown tablefmt {tablefmt!r}: use one of {', '.join(known)}")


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
    if tablefmt in _OWN_FORMATS and align and all(map(str.isascii, chain(headers, *cells))):
        return _in_columns(cells, headers, align, has_rule=tablefmt == "simple")
    tabulate = load("tabulate").tabulate
    return tabulate(cells, headers, tablefmt, disable_numparse=True, colalign=align)  # type: ignore[no-any-return]


def _in_columns(
    rows: list[list[str]], headers: Sequence[str], align: list[str], has_rule: bool
) -> str:
    """As tabulate would. Importing that takes half as long as importing NumPy."""
    columns = []
    for header, side, cells in zip(headers, align, zip(*rows, strict=True), strict=True):
        texts = [cell.strip() for cell in cells]
        width = max(len(header) + 2, *map(len, texts))
        pad = str.rjust if side == "right" else str.ljust
        columns.append([pad(text, width) for text in (header, *["-" * width] * has_rule, *texts)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def files_of(groups: Sequence[Group]) -> dict[str, str]:
    """Short names for the files that a table's rows are in."""
    keys = ("file", "library_file")
    return short_paths(each.key.get(key) for each in groups for key in keys)


def label(row: Group, key: str, names: dict[str, str]) -> str:
    """`names` has those of files and of processes."""
    member = row.first
    if key in ("line", "expression", "library_line"):
        site = member.library_site if key == "library_line" else member.site
        where = f"{names[site.file]}:{site.line}" if site.file else "(no Python frame)"
        text = " ".join((site.expression or "").split()) if key == "expression" else ""
        return f"{where} {shorten(text, 60)}" if text else where
    value = getattr(member, "symbol" if key == "native" else key)
    if key == "process":
        value = names.get(value, value)
    return "(none)" if value is None else value


def figure(row: Group, name: str) -> str:
    match name:
        case "ms/call":
            return "" if row.ms_per_call is None else f"{row.ms_per_call:.4f}"
        case "calls":
            return str(row.calls)
        case "%":
            return f"{row.percent:.2f}"
    value = getattr(row, name.replace(" ", "_"))
    return milliseconds(value) if value else "0"


def main_part(row: Group, width: int = WIDTH) -> str:
    """What a place spent most of its time in."""
    part = mostly_in(row)
    if isinstance(part, Loop):
        return fit_loop(f"{part.op}, {describe_loop(part)}".removesuffix(", "), width)
    if part.kind not in ("python", "waiting"):
        return describe_native(part, width)
    doing = "Python" if part.kind == "python" else describe_waiting(part)
    if part.call is None or " " in doing:
        return doing
    name = part.call
    while len(f"{doing}, in {name}") > width and "." in name:
        name = name.partition(".")[2].removeprefix("api.typing.")
    return shorten(f"{doing}, in {name}", width)


_NEEDLESS = (
    r" contiguous",
    r" via [^,]*",
    r", built for [^,]*",
    r", [^,]* GFLOP/s",
    r", (bool|u?int|float|complex)\d*(?=,|$)",
)


def fit_loop(text: str, width: int) -> str:
    """Leave out what says least about a loop's speed, until its description fits."""
    for needless in _NEEDLESS:
        if len(text) > width:
            text = re.sub(needless, "", text)
    return shorten(text, width)


def _remarks(keys: list[str]) -> list[str]:
    source = ["source"] if {"line", "library_line"} & {*keys} and "expression" not in keys else []
    if "native" in keys:
        return [*source, "ran", "library"]
    return [*source, "loop" if "loop" in keys else "main loop" if "op" in keys else "mostly in"]


def _remark(row: Group, name: str) -> str:
    match name:
        case "source":
            site = row.first.site if "line" in row.key else row.first.library_site
            return shorten((site.source or "").strip(), 72)
        case "loop":
            loop = row.merged()
            built = f", built for {loop.target}" if loop.ran and loop.target else ""
            return describe_loop(loop) + built
        case "main loop":
            return describe_loop(group(row.loops, "loop")[0].merged())
        case "mostly in":
            return main_part(row)
    return getattr(max(row.samples, key=attrgetter("ms")), name) or ""


def _fit(rows: list[list[str]], headers: list[str]) -> None:
    """Shorten the first and last columns so that the table fits WIDTH."""
    for row in rows:
        row[0] = shorten(printable(row[0]), 28)
    used = sum(
        max([len(header) + 2, *(len(row[i]) for row in rows)]) + 2
        for i, header in enumerate(headers[:-1])
    )
    for row in rows:
        row[-1] = fit_loop(printable(row[-1]), WIDTH - used)
