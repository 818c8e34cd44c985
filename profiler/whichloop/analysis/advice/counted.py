"""Findings from a row's own counts, priced at the recording machine's rates."""

from __future__ import annotations

import math
from collections import Counter

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.wording import rounds
from whichloop.analysis.advice.words import amount, duration
from whichloop.model.data import Loop, Machine, Recorded
from whichloop.model.shapes import HUGE_PAGE, bytes_of, inputs_of, outputs_of, size_of

MANY_CALLS = 100  # from one line
SMALL = 1024  # elements
MOST_DISPATCHES = 60  # A call that takes longer than so many of the simplest is not a small one.
HUGE_ARRAY = 4 << 20  # NumPy asks for huge pages from this size on
LEAST_FAULT_SHARE = 0.2
LEAST_BLAS_SIZE = 32  # Below this, a product's time is not its kernel's.
_INTO_EXISTING = {
    **dict.fromkeys(("concatenate", "dot", "einsum"), "out="),
    **dict.fromkeys(("copy", "astype", "array"), "np.copyto"),
    **dict.fromkeys(("take", "getitem"), "np.take(a, indices, out=b, mode='clip')"),
    "where": "np.copyto(b, a, where=mask)",
}
_WIDTHS = {"simd512": 512, "simd256": 256, "simd128": 128, "scalar": 64}


def fault_ms(loop: Loop, machine: Machine) -> float:
    """The time that the row's page faults took. The counter does not tell small pages from huge
    ones, but the bytes that they must have covered do."""
    if not loop.page_faults:
        return 0.0
    small, huge, page = (machine.rates.get(n, 0) for n in ("fault", "huge_fault", "page_bytes"))
    written = _allocated(loop) or sum(map(bytes_of, outputs_of(loop))) * loop.calls
    huge_faults = 0.0
    if written >= HUGE_ARRAY * loop.calls:
        uncovered = max(written - loop.page_faults * page, 0)
        huge_faults = min(uncovered / max(HUGE_PAGE - page, 1), loop.page_faults)
    ns = huge_faults * huge + (loop.page_faults - huge_faults) * small
    return min(ns / 1e6, 0.85 * loop.self_ms)


def _allocated(loop: Loop) -> int:
    """Its new bytes, unless they are only scalars that were made into arrays."""
    return loop.bytes_allocated if loop.bytes_allocated > SMALL * loop.calls else 0


def page_faults(loop: Loop, machine: Machine, main: Finding | None) -> Finding | None:
    if not loop.page_faults or (main and main.cause == "object"):
        return None
    size = _allocated(loop) / loop.calls
    saving = min(fault_ms(loop, machine), loop.self_ms - (main.saving_ms if main else 0))
    if size < HUGE_ARRAY or not (inputs_of(loop) and size):
        saving *= 1 - 1 / loop.calls  # Any array has to be touched once.
    # Faults on cold memory can cost several times the calibrated price, which must not hide them.
    # So they are set against the replay, which takes none, doubled since it ran in cache.
    rest_ms = 2 * loop.rates.get("replay", math.inf) * loop.calls / 1e6
    if saving < LEAST_FAULT_SHARE * min(loop.self_ms, saving + rest_ms):
        return None
    if main and loop.calls == 1:
        saving = min(saving, main.saving_ms / 2)
    message = (
        f"Each call writes {amount(size)} of newly allocated memory" if size else
        "It is the first to write to memory that was allocated earlier"
    )  # fmt: skip
    message += (
        f", and the system has to map and clear every page: {loop.page_faults:,} page faults, "
        f"{saving / loop.self_ms:.0%} of its time."
    )
    fix = "Allocate the array once, outside the loop, and reuse it."
    if size:
        has_out = loop.kind in ("elementwise", "reduction", "gufunc")
        way = "out= or an in-place operator" if has_out else _INTO_EXISTING.get(loop.op)
        fix = f"Write into an array that is already in use, with {way}." if way else fix
    return Finding(loop, "page-faults", "reuse", saving, message, fix, False)


def boxed(loop: Loop, machine: Machine) -> Finding | None:
    """Work on Python objects: in an object array, in a list, or by a Python function."""
    dtypes = {each.dtype for each in loop.operands}
    listed = bool(dtypes & {"list", "tuple"}) and loop.is_linear
    listed &= not loop.op.endswith((".at", ".reduceat"))
    listed |= loop.op in ("asarray", "asanyarray") and not inputs_of(loop) and loop.calls > 1
    if not (listed or "object" in dtypes or loop.ran == "object") or not loop.elements:
        return None
    numeric_ms = loop.elements * machine.rates.get("scalar", 0) / 1e6
    numeric_ms += loop.calls * machine.rates.get("dispatch", 0) / 1e6
    if "numeric" in loop.rates:
        numeric_ms = loop.rates["numeric"] * loop.calls / 1e6
    if not numeric_ms or loop.self_ms < 4 * numeric_ms:
        return None
    why = "Its elements are Python objects, so each takes a call into the interpreter"
    fix = "Use a numeric dtype for the inputs and the output, as a.astype(float) done once."
    if "vectorized" in loop.op:
        why = "np.vectorize and np.frompyfunc call a Python function for each element"
        fix = "Write the function with operations on whole arrays, and np.where for its branches."
    elif listed:
        why = "Each call converts a Python sequence to an array, an object at a time"
        fix = "Keep the data in an array, made once with np.asarray."
    elif loop.op in ("array", "asarray", "asanyarray", "astype"):
        why = "It converts between numbers and Python objects, one at a time"
    message = (
        f"{why}: {duration(loop.self_ms * 1e6 / loop.elements)} an element, against "
        f"{duration(numeric_ms * 1e6 / loop.elements)} for a numeric loop."
    )
    return Finding(loop, "object", "numeric", loop.self_ms - numeric_ms, message, fix, not listed)


def small_calls(data: Recorded) -> list[Finding]:
    overheads = [(loop, ms) for loop in data.loops if (ms := _overhead_ms(loop, data.machine))]
    calls: Counter[object] = Counter()
    for loop, _ in overheads:
        calls[loop.site, loop.library_site] += loop.calls
    # The interpreter's work between the calls goes with them, as far as it can be theirs.
    between_ms = data.unattributed_ms / max(sum(loop.calls for loop in data.loops), 1)
    return [
        Finding(
            loop,
            "small-calls",
            "batch",
            ms + min(ms, between_ms * loop.calls),
            f"{calls[loop.site, loop.library_site]:,} calls of size "
            f"{max(loop.elements // loop.calls, 1):,} take "
            f"{duration(loop.self_ms * 1e6 / loop.calls)} each, and {ms / loop.self_ms:.0%} of "
            f"that is the fixed cost of a call: parsing, choosing a loop and allocating.",
            "Stack the operands along a new axis, and make one call in place of the Python loop. "
            "Where each step needs the last, use the math module or compile the loop.",
            rounds(loop) or loop.op.startswith("random."),
        )
        for loop, ms in overheads
        if calls[loop.site, loop.library_site] >= MANY_CALLS
    ]


def _overhead_ms(loop: Loop, machine: Machine) -> float:
    """The fixed cost of a row's calls, if they are small and it is most of their time."""
    if loop.kind == "overflow" or loop.errors or loop.elements > SMALL * loop.calls:
        return 0.0
    if not 0 < loop.self_ms * 1e6 < MOST_DISPATCHES * machine.rates.get("dispatch", 0) * loop.calls:
        return 0.0
    work_ms = loop.loop_ms or 0.0
    if loop.loop_ms is None:
        size = max([loop.elements, *(size_of(each) * loop.calls for each in outputs_of(loop))])
        work_ms = (size + loop.flops / 8) * machine.rates.get("scalar", 0) / 1e6
    return loop.self_ms - work_ms if work_ms < 0.4 * loop.self_ms else 0.0


def blas_kernel(loop: Loop, machine: Machine) -> Finding | None:
    """A large matrix product whose kernel was narrower than the CPU's vectors."""
    widest = next((name for name in _WIDTHS if machine.rates.get(name)), None)
    is_product = (loop.blas or "")[1:] in ("gemm", "syrk", "herk", "syr2k")
    if not (widest and is_product and loop.ran in _WIDTHS and loop.mnk):
        return None
    ran = str(loop.ran)
    if _WIDTHS[ran] >= _WIDTHS[widest] or min(loop.mnk) < LEAST_BLAS_SIZE:
        return None
    narrow = machine.rates.get(ran) or 2 * machine.rates.get("simd128", 0)
    gain = min(narrow / machine.rates[widest], _WIDTHS[widest] / _WIDTHS[ran])
    if gain < 1.3:
        return None
    message = (
        f"{loop.blas} ran as {ran} in {loop.via} at {loop.gflops or 0:.3g} GFLOP/s, but this CPU "
        f"has {widest}, on which the same arithmetic runs {gain:.1f} times as fast."
    )
    fix = "Install a NumPy that is built with an optimised BLAS, such as the wheel from PyPI."
    if any(each.get("internal_api") == "openblas" for each in machine.blas):
        fix = "Unset OPENBLAS_CORETYPE if it is set without need, or else upgrade OpenBLAS."
    kernel_ms = min(loop.self_ms, 1.3 * loop.rates.get("replay", float("inf")) * loop.calls / 1e6)
    # About a fifth of a large product goes to packing its operands, at any width.
    return Finding(
        loop, "blas-kernel", "wider", 0.8 * kernel_ms * (1 - 1 / gain), message, fix, True
    )
