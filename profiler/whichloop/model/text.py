"""Short phrases for a profile's parts, which advice, comparisons and tables share."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable

from whichloop.model.data import Loop, Machine
from whichloop.model.limits import SHORT_LOOP
from whichloop.model.samples import Sample

WIDTH = 100
# Controls, line separators, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """What could act on a terminal, or reorder the text around it, is spelled out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def milliseconds(value: float) -> str:
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}" if value >= 1 else f"{value:.3f}"


def place(file: str | None, line: int | None) -> str:
    return f"{os.path.basename(file)}:{line}" if file else "(no Python frame)"


def describe_loop(loop: Loop) -> str:
    """The few things about a loop that bear on its speed."""
    dtypes = dict.fromkeys(loop.dtypes.inputs)
    if not loop.is_linear:
        arrays = [each.dtype for each in loop.operands if each.is_array]
        dtypes = dict.fromkeys(sorted(arrays, key="bool".__eq__)[:1] or dtypes)  # not a mask's
    parts = [" ".join(filter(None, [",".join(dtypes), _main_layout(loop)])), loop.detail]
    troubles = [f"cast {loop.cast}"] if loop.cast else []
    if loop.inner and loop.inner < SHORT_LOOP:
        troubles += [f"inner length {loop.inner:.0f}"]
    if loop.blas:
        parts += [loop.blas * (loop.blas != loop.op)]
        parts += [f"{loop.gflops:.3g} GFLOP/s" if loop.gflops else None]
    elif loop.ran:
        plain = troubles or loop.via in (None, loop.symbol)  # they matter more, and need the room
        parts += [loop.ran if plain else f"{loop.ran} via {loop.via}"]
    elif loop.target:
        parts += [f"built for {loop.target}"]
    return ", ".join(part for part in [*parts, *troubles] if part)


def _main_layout(loop: Loop) -> str | None:
    layouts = loop.layouts.all
    if loop.kind == "reduction":
        return layouts[1] if len(layouts) > 1 and layouts[1] != "contiguous" else None
    usual = ("contiguous",) if loop.kind == "elementwise" else ()
    return next((each for each in ("reversed", "strided", *usual) if each in layouts), None)


def describe_machine(machine: Machine) -> str:
    libraries = dict.fromkeys(
        " ".join(str(part) for part in (each["internal_api"], each.get("architecture")) if part)
        .replace("openblas", "OpenBLAS")
        .replace("mkl", "MKL")
        + f" x{each['num_threads']}"
        for each in machine.blas
    )
    return printable(", ".join([f"NumPy {machine.numpy}", machine.target, *libraries]))


def shorten(text: str, width: int) -> str:
    """Cut from the middle: names and calls differ at both of their ends."""
    if len(text) <= width:
        return text
    tail = (width - 3) // 2
    return f"{text[: width - 3 - tail]}...{text[len(text) - tail :]}"


def short_paths(files: Iterable[str | None]) -> dict[str, str]:
    """Each file's name, with as many folders as tell it from the others of that name."""
    short: dict[str, str] = {}
    left, depth = {file: file.split(os.sep) for file in files if file}, 1
    while left:
        endings = {file: os.sep.join(parts[-depth:]) for file, parts in left.items()}
        counts = Counter(endings.values())
        short |= {file: ending for file, ending in endings.items() if counts[ending] == 1}
        left, depth = {file: parts for file, parts in left.items() if file not in short}, depth + 1
    return short


def describe_native(sample: Sample, width: int = WIDTH) -> str:
    """Its name, and what it ran as."""
    ran = f", {sample.ran}" if sample.ran else ""
    return shorten(sample.symbol or sample.library or "compiled code", width - len(ran)) + ran


def describe_waiting(sample: Sample) -> str:
    if 2 * sample.gil_ms > sample.ms:
        return "waiting for the GIL"
    return "waiting for a core" if 2 * sample.descheduled_ms > sample.ms else "waiting"
