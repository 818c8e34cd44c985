"""Classify each op, and weigh it by the bytes that it moves and the arithmetic that it does."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whichloop.analysis.memory import fault_ms
from whichloop.model.data import Loop
from whichloop.model.rates import WORKING_SETS, MachineRates
from whichloop.model.shapes import HUGE_PAGE, bytes_of, inputs_of, outputs_of, size_of

Class = Literal["elementwise", "broadcast", "reduction", "other"]


class Rates:
    """The recording machine's rates, with those that follow from them."""

    def __init__(self, machine: MachineRates) -> None:
        if not machine:
            raise ValueError("this profile has no machine rates: measuring failed when it was made")
        self.machine = machine
        self.touch_ns_per_byte = machine.fault_ns / machine.page_bytes
        self.huge_touch_ns_per_byte = machine.huge_fault_ns / HUGE_PAGE
        # A larger working set is never faster, so where it seems so, the smaller was disturbed.
        self._streams = np.minimum.accumulate(machine.stream_ns_per_byte[::-1])[::-1]

    def stream(self, working_set: float) -> float:
        """The time to read or write a byte, in a program that cycles through this many."""
        return float(np.interp(math.log2(max(working_set, 1)), WORKING_SETS, self._streams))


@dataclass(slots=True, frozen=True)
class Cost:
    """A mean call of one row. Times are in nanoseconds."""

    loop: Loop
    kind: Class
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


class Costs(dict[int, Cost]):
    """By row, each worked out when it is first needed."""

    def __init__(self, loops: list[Loop], rates: Rates) -> None:
        self._loops, self._rates = loops, rates

    def __missing__(self, row: int) -> Cost:
        self[row] = cost_of(self._loops[row], self._rates)
        return self[row]


def classify(loop: Loop) -> Class:
    arrays = [each for each in loop.operands if each.is_array]
    if loop.errors or loop.ran == "object" or not arrays or not outputs_of(loop):
        return "other"
    if any(
        not each.itemsize or each.dtype.startswith(("object", "str", "bytes")) for each in arrays
    ):
        return "other"
    if loop.kind == "reduction":
        return "reduction" if loop.about.method == "reduce" else "other"
    is_copy = loop.about.copies or (loop.about.stores and loop.detail == "slice")
    if not is_copy and (loop.kind != "elementwise" or loop.about.scatters):
        return "other"
    if loop.about.chooses and len(inputs_of(loop)) == 1:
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
    if loop.about.stores and read:  # Its first operand is only written, in part.
        read[0], written = 0.0, elements * loop.operands[0].itemsize
    elif loop.is_linear:
        # The row's calls differ in size by up to a factor of two.
        scale = min(elements / max([1, *map(size_of, loop.operands)]), 2)
        read, written = [each * scale for each in read], written * scale
    compute = loop.rates.cached_ns_per_element * elements
    if not compute:
        # It was not replayed. What memory does not explain of its time is taken for arithmetic.
        moved, warm = sum(read) + written, now - faults
        from_memory = moved * (rates.stream(moved) - rates.stream(0))
        compute = max(warm - from_memory, min(warm, moved * rates.stream(0)))
    return Cost(loop, classify(loop), elements, tuple(read), written, now, faults, compute)
