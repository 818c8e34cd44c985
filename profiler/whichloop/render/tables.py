"""A profile as text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from numbers import Integral

from tabulate import tabulate, tabulate_formats

from whichloop.model.data import Loop, Machine, Recorded
from whichloop.model.grouping import Group, group, keys_of

WIDTH = 100
SUMMARY_ROWS = 15
_FIGURES = ("self ms", "ms/call", "calls", "%")
_SHORT_INNER = 32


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


def describe_machine(machine: Machine) -> str:
    libraries = dict.fromkeys(
        " ".join(str(part) for part in (each["internal_api"], each.get("architecture")) if part)
        .replace("openblas", "OpenBLAS")
        .replace("mkl", "MKL")
        + f" x{each['num_threads']}"
        for each in machine.blas
    )
    return printable(", ".join([f"NumPy {machine.numpy}", machine.target, *libraries]))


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


def printable(text: str) -> str:
    """Control characters are spelled out, so that they cannot act on a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def milliseconds(value: float) -> str:
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}" if value >= 1 else f"{value:.3f}"


def place(file: str | None, line: int | None) -> str:
    return f"{os.path.basename(file)}:{line}" if file else "(no Python frame)"


def describe_loop(loop: Loop) -> str:
    """The few things about a loop that bear on its speed."""
    dtypes = dict.fromkeys((loop.signature or "").partition("->")[0].split(","))
    if loop.kind not in ("elementwise", "reduction"):
        arrays = [each.dtype for each in loop.operands if each.is_array]
        dtypes = dict.fromkeys(sorted(arrays, key="bool".__eq__)[:1] or dtypes)  # not a mask's
    parts = [" ".join(filter(None, [",".join(dtypes), _main_layout(loop)])), loop.detail]
    troubles = [f"cast {loop.cast}"] if loop.cast else []
    if loop.inner and loop.inner < _SHORT_INNER:
        troubles += [f"inner length {loop.inner:.0f}"]
    if loop.blas:
        parts += [loop.blas, f"{loop.gflops:.3g} GFLOP/s" if loop.gflops else None]
    elif loop.ran:
        plain = troubles or loop.via in (None, loop.symbol)  # they matter more, and need the room
        parts += [loop.ran if plain else f"{loop.ran} via {loop.via}"]
    elif loop.target:
        parts += [f"built for {loop.target}"]
    return ", ".join(part for part in [*parts, *troubles] if part)


def _main_layout(loop: Loop) -> str | None:
    layouts = (loop.layout or "").replace("->", ",").split(",")
    if loop.kind == "reduction":
        return layouts[1] if len(layouts) > 1 and layouts[1] != "contiguous" else None
    usual = ("contiguous",) if loop.kind == "elementwise" else ()
    return next((each for each in ("reversed", "strided", *usual) if each in layouts), None)


def _label(loop: Loop, key: str) -> str:
    match key:
        case "line":
            return place(loop.file, loop.line)
        case "expression":
            text = " ".join((loop.site.expression or "").split())
            return f"{place(loop.file, loop.line)} {_shorten(text, 40)}"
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
        row[0] = _shorten(printable(row[0]), 28)
    used = sum(
        max([len(header) + 2, *(len(row[i]) for row in rows)]) + 2
        for i, header in enumerate(headers[:-1])
    )
    for row in rows:
        row[-1] = _shorten(printable(row[-1]), WIDTH - used)


def _shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
