"""Classify each op, and weigh it by the bytes that it moves and the arithmetic that it does."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from whichloop.analysis.advice.counted import fault_ms
from whichloop.model.data import Loop, Machine
from whichloop.model.shapes import (
    HUGE_PAGE,
    WORKING_SETS,
    bytes_of,
    inputs_of,
    outputs_of,
    size_of,
)

_COPIES = ("where", "astype", "copy", "copyto")
_NEEDED = ("dispatch", "vector", "scalar", "handoff", "stream_shared")
_FAULTS = ("fault", "huge_fault", "page_bytes")


class Rates:
    """The recording machine's rates, in nanoseconds."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        streams = [f"stream_{n}" for n in WORKING_SETS]
        if not all(machine.rates.get(name) for name in (*_NEEDED, *_FAULTS, *streams)):
            raise ValueError("this profile has no machine rates: measuring failed when it was made")
        self.dispatch, self.vector, self.scalar, self.handoff, self.stream_shared = (
            machine.rates[name] for name in _NEEDED
        )
        fault, huge_fault, page_bytes = (machine.rates[name] for name in _FAULTS)
        self.touch, self.huge_touch = fault / page_bytes, huge_fault / HUGE_PAGE  # of a byte
        # A larger working set is never faster, so where it seems so, the smaller was disturbed.
        self._streams = np.minimum.accumulate([machine.rates[s] for s in reversed(streams)])[::-1]

    def stream(self, working_set: float) -> float:
        """The time to read or write a byte, in a program that cycles through this many."""
        return float(np.interp(math.log2(max(working_set, 1)), WORKING_SETS, self._streams))


@dataclass(slots=True, frozen=True)
class Cost:
    """A mean call of one row. Times are in nanoseconds."""

    loop: Loop
    kind: str  # "elementwise", "broadcast", "reduction" or "other"
    elements: float
    read: tuple[float, ...]  # bytes of each array input
    written: float
    now: float
    faults: float  # the part of `now`
    compute: float  # with all operands in cache

    @property
    def moved(self) -> float:
        return sum(self.read) + self.written

    @property
    def traffic(self) -> float:
        """`moved`, in the calibration's terms. Memory is fetched before it is written, unless the
        op works in place, so the calibration's loop moves four arrays for the three it counts."""
        return 0.75 * (self.moved + (0 if self.loop.overlap else self.written))


def classify(loop: Loop) -> str:
    arrays = [each for each in loop.operands if each.is_array]
    if loop.errors or loop.ran == "object" or not arrays or not outputs_of(loop):
        return "other"
    if any(
        not each.itemsize or each.dtype.startswith(("object", "str", "bytes")) for each in arrays
    ):
        return "other"
    if loop.kind == "reduction":
        return "reduction" if loop.op.endswith(".reduce") else "other"
    is_copy = loop.op in _COPIES or (loop.op, loop.detail) == ("setitem", "slice")
    if not is_copy and (loop.kind != "elementwise" or loop.op.endswith(".at")):
        return "other"
    if loop.op == "where" and len(loop.operands[-1].shape) != len(loop.operands[0].shape):
        return "other"  # With one argument it is nonzero().
    size = loop.elements / max(loop.calls, 1)
    repeated = any(1 < bytes_of(each) / each.itemsize < size / 2 for each in arrays)
    return "broadcast" if repeated else "elementwise"


def cost_of(loop: Loop, rates: Rates) -> Cost:
    calls = max(loop.calls, 1)
    elements, now = loop.elements / calls, loop.self_ms * 1e6 / calls
    faults = fault_ms(loop, rates.machine) * 1e6 / calls
    read = [float(bytes_of(each)) for each in inputs_of(loop) if each.is_array]
    written = float(sum(map(bytes_of, outputs_of(loop))))
    if loop.op in ("setitem", "copyto") and read:  # Its first operand is only written, in part.
        read[0], written = 0.0, elements * loop.operands[0].itemsize
    elif loop.is_linear:
        # The row's calls differ in size by up to a factor of two.
        scale = min(elements / max([1, *map(size_of, loop.operands)]), 2)
        read, written = [each * scale for each in read], written * scale
    compute = loop.rates.get("cached", 0) * elements
    if not compute:
        # It was not replayed. What memory does not explain of its time is taken for arithmetic.
        moved, warm = sum(read) + written, now - faults
        from_memory = moved * (rates.stream(moved) - rates.stream(0))
        compute = max(warm - from_memory, min(warm, moved * rates.stream(0)))
    return Cost(loop, classify(loop), elements, tuple(read), written, now, faults, compute)
