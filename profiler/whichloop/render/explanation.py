"""The loops of one call, in words that need no manual."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from whichloop.model.data import Loop, Machine
from whichloop.model.text import WIDTH, describe_machine, place, printable

_LABEL = 11
_NOTABLE_BYTES = 100_000
_EVIDENCE = {
    "observed": "observed in this call",
    "replayed": "seen in a replay on operands like these",
    "declared": "declared by the loop",
}
_LAYOUTS = {
    "strided": "strided: with gaps between elements",
    "reversed": "reversed: read backwards",
    "broadcast": "broadcast: one value, repeated",
}
_PARTS = {
    "gather": "gathers or scatters elements that lie apart",
    "tail": "is a scalar tail, for elements that do not fill a vector",
    "fallback": "is a scalar fallback, for values that the vector code does not handle",
    "one_lane": "handles a single element in each vector, and so gains nothing from it",
    "sve": "is SVE, whose width the CPU decides",
    "block_copy": "is the CPU's own block copy, which is fast although it counts as scalar",
}


def explanation(
    name: str, loops: Sequence[Loop], shown: Sequence[Loop], machine: Machine | None
) -> str:
    """The report on some of a call's loops."""
    title = f"{name} ran {_count(len(loops), 'NumPy loop')}"
    if len(shown) < len(loops):
        title += f", {len(shown)} not shown before"
    if machine:
        title += f" ({describe_machine(machine)})"
    sees_blas = not machine or machine.sees_blas
    return "\n\n".join([printable(title), *(_section(loop, sees_blas) for loop in shown)])


def facts(loop: Loop, sees_blas: bool = True) -> dict[str, str]:
    """What the report says about a loop, by label."""
    found = {
        "signature": loop.signature,
        "shapes": loop.shapes,
        "detail": loop.detail,
        "casts": loop.cast or "none",
        "buffering": "yes: operands were copied on the way to the loop"
        if loop.buffered
        else "none",
        "layout": _layout(loop),
        "overlap": "yes: an output shares memory with an input" if loop.overlap else "none",
        "memory": _memory(loop),
        "size path": _size(loop),
        "target": _target(loop),
        "symbol": loop.symbol,
        "BLAS": _blas(loop)
        if loop.blas or sees_blas
        else "unknown: its calls cannot be watched here",
        "ran": _ran(loop),
        "meaning": _meaning(loop, sees_blas),
        "errors": loop.errors and f"{_count(loop.errors, 'call')} raised",
    }
    return {label: text for label, text in found.items() if text}


def _section(loop: Loop, sees_blas: bool) -> str:
    heading = f"{loop.op} at {place(loop.file, loop.line)}"
    if loop.calls > 1:
        heading += f", {loop.calls:,} calls"
    if code := loop.site.expression or loop.site.source:
        heading += f":  {' '.join(code.split())}"
    heading = printable(heading)
    lines = [heading if len(heading) <= WIDTH else heading[: WIDTH - 3] + "..."]
    for label, text in facts(loop, sees_blas).items():
        first = f"  {label:{_LABEL}}"
        lines += textwrap.wrap(
            printable(text),
            WIDTH,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_on_hyphens=False,
        )
    return "\n".join(lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}" if number else f"no {noun}s"


def _layout(loop: Loop) -> str | None:
    meanings = [text for word, text in _LAYOUTS.items() if word in loop.layouts.all]
    return f"{loop.layout} ({'; '.join(meanings)})" if meanings else loop.layout


def _memory(loop: Loop) -> str | None:
    allocated = loop.bytes_allocated / loop.calls
    results = loop.result_bytes
    parts = []
    if allocated >= _NOTABLE_BYTES:
        parts += [f"{allocated / 1e6:,.2f} MB allocated in a call"]
    if allocated - results >= _NOTABLE_BYTES:
        parts += [f"{(allocated - results) / 1e6:,.2f} MB of it for hidden copies or work space"]
    if parts and loop.page_faults:
        parts += [f"{_count(round(loop.page_faults / loop.calls), 'page fault')} on fresh memory"]
    return ", ".join(parts) or None


def _size(loop: Loop) -> str | None:
    if loop.inner is None:
        return loop.size_path
    runs = _count(round(loop.inner_calls / loop.calls), "run")
    text = f"{runs} of the inner loop, over {_count(round(loop.inner), 'element')}"
    return ": ".join(filter(None, [loop.size_path, text]))


def _target(loop: Loop) -> str | None:
    if loop.target == "baseline":
        return "baseline (compiled for the oldest CPUs that this build supports)"
    return loop.target and f"{loop.target} (the CPU level that the loop was compiled for)"


def _blas(loop: Loop) -> str:
    if not loop.blas:
        return "no"
    parts = [f"{loop.blas} from {loop.blas_library}", _count(loop.blas_calls, "call")]
    if loop.mnk:
        parts += [" ".join(f"{name}={size}" for name, size in zip("mnk", loop.mnk, strict=False))]
    if loop.blas_threads:
        parts += [f"up to {loop.blas_threads} threads" if loop.blas_threads > 1 else "1 thread"]
    return ", ".join(parts)


def _ran(loop: Loop) -> str:
    if not loop.ran:
        return f"unknown: {loop.note}" if loop.note else "unknown"
    via = f" via {loop.via}" if loop.via else ""
    return f"{loop.ran}{via} ({_EVIDENCE[loop.evidence]})"


def _meaning(loop: Loop, sees_blas: bool) -> str | None:
    if not loop.ran:
        return None
    if loop.ran == "object":
        return "It worked on Python objects, one at a time, so no vector code applies."
    if loop.via in ("libc:memmove", "libc:memcpy", "libc:memset"):
        return "The C library's routine for blocks of memory did most of the work."
    if loop.ran == "scalar":
        how = "ran scalar: one element at a time, without vector instructions"
        if loop.via and loop.via.startswith("libm"):
            how += ", in the C maths library"
    else:
        how = f"ran {loop.ran.removeprefix('simd')}-bit vector instructions"
    if loop.blas:
        sentence = f"BLAS did the work, and its kernel {how}."
    elif loop.target in (None, "baseline"):
        sentence = f"It {how}."
    else:
        sentence = f"Compiled for {loop.target}, {'but' if loop.ran == 'scalar' else 'and'} {how}."
    if sees_blas and not loop.blas and loop.about.product:
        sentence += " It used NumPy's own loop and not BLAS."
    if "object" in (loop.cast or ""):
        sentence += " Converting each element to or from a Python object costs far more than that."
    parts = [
        f"About {loop.mix[part]:.0%} of the work {text}."
        for part, text in _PARTS.items()
        if loop.mix.get(part, 0) >= 0.02
    ]
    return " ".join([sentence, *parts])
