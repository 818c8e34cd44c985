"""Predict a chain's time in each way of fusing it, on one thread. Times are in nanoseconds.

The factors below relate what a backend does to the rate of a NumPy loop that was measured on the
recording machine. `benchmarks/fusion.py --fitted` has the chains that they were fitted to.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from whichloop.analysis.predictions.chains import Chain
from whichloop.analysis.predictions.costs import Cost, Costs, Rates
from whichloop.model.shapes import BLOCK_ELEMENTS, bytes_of, inputs_of, is_dense, outputs_of

USUAL_EXCESS = 1.3  # A recorded time may exceed the model's by this much and still be believed.

NEVER_REUSED = 32 << 20  # From this size on, glibc returns each freed block to the system.

BLOCKED_OP = 1.15  # Between its turns, other ops push its operands out of the nearest cache.
BLOCKED_STREAM = 1.2  # Prefetching starts anew in each block.
UNMEASURED_FUNCTION = 8  # its scalar time over its vector time, erring toward no change
NUMEXPR_CALL = 30  # in NumPy's dispatches
NUMEXPR_OP = 0.9  # an element of arithmetic, in elements of NumPy's scalar loop
NUMEXPR_WHERE = 2.0
NUMEXPR_COPY = 1.0  # of a broadcast or strided input into its buffer
NUMBA_CALL = 3
NUMBA_VECTOR_OP = 0.3  # in elements of NumPy's vector loop, which also loads and stores
NUMBA_SCALAR_OP = 0.5  # in elements of NumPy's scalar loop
NUMBA_REDUCTION = 2.0  # Each element waits for the last.

_UNCOMPILED = {"float16", "float128", "complex256"}  # in numexpr and numba alike
_WIDENED = {"scalar": 0.2, "simd128": 0.3, "simd256": 0.6}  # their time at the full width


class Prediction(NamedTuple):
    ns: float
    sure_speedup: float  # counting only the part of the recorded time that the model explains


class ChainModel:
    def __init__(self, chain: Chain, costs: Costs, rates: Rates) -> None:
        self.chain, self.rates = chain, rates
        self.costs = [costs[link.row] for link in chain]
        self.elements = max(cost.elements for cost in self.costs)
        self.now = sum(cost.now for cost in self.costs)
        inputs: dict[int, float] = {}
        for link, cost in zip(chain, self.costs, strict=True):
            for source, size in zip(link.sources, cost.read, strict=False):
                if source < 0:
                    inputs[source] = max(inputs.get(source, 0), size)
        self.inputs = sum(inputs.values())
        self.kept = {i for i, link in enumerate(chain) if link.kept}
        self.faults = sum(cost.faults for cost in self.costs)

    def predictions(self) -> dict[str, Prediction]:
        """By backend. Time that the model cannot explain, as on a busy machine, stays in each."""
        warm, plain = self.now - self.faults, self._unfused()
        excess = max(warm / (plain * USUAL_EXCESS), 1) if plain else 1
        times = {"blocking": self._blocking()}
        if all(_UNCOMPILED.isdisjoint(cost.loop.dtypes.all) for cost in self.costs):
            times |= {"numexpr": self._numexpr(), "numba": self._numba()}
        least_now = min(warm, plain) + self.faults
        return {"out=": Prediction(warm, self.now / max(warm, 1))} | {
            name: Prediction(ns * excess, least_now / ns) for name, ns in times.items()
        }

    def _in_numpy(self, cost: Cost, working_set: float) -> float:
        return max(cost.compute, cost.traffic * self.rates.stream(working_set))

    def _working_set(self, temporaries: int) -> float:
        largest = max(cost.written for cost in self.costs)
        return self.inputs + sum(self.costs[i].written for i in self.kept) + temporaries * largest

    def _unfused(self) -> float:
        return sum(self._in_numpy(cost, self._working_set(1)) for cost in self.costs)

    def _stream(self, stored: set[int]) -> float:
        """The time to read the inputs, and to write these links' results."""
        written = sum(self.costs[i].written for i in stored)
        reread = sum(self.costs[i].written for i in stored - self.kept)
        return (self.inputs + written + reread) * self.rates.stream(self.inputs + written)

    def _first_touch(self, stored: set[int], per_byte: float) -> float:
        """Without temporaries beside them, only the largest new arrays still fault."""
        if not self.faults:
            return 0.0
        sizes = [self.costs[i].written for i in stored if not self.chain[i].existed]
        return per_byte * sum(size for size in sizes if size >= NEVER_REUSED)

    def _allocations(self) -> int:
        return sum(
            cost.loop.bytes_allocated >= cost.written * cost.loop.calls for cost in self.costs
        )

    def _viewed(self) -> set[int]:
        """Links whose results are read through slices, as in a stencil."""
        viewed = set()
        for link, cost in zip(self.chain, self.costs, strict=True):
            arrays = [each for each in inputs_of(cost.loop) if each.is_array]
            for source, operand in zip(link.sources, arrays, strict=False):
                if source >= 0 and self.costs[source].kind != "reduction":
                    made = outputs_of(self.costs[source].loop)[0]
                    viewed |= {source} if made.shape != operand.shape else set()
        return viewed

    def _blocking(self) -> float:
        """The same ops on a block of rows at a time, whose temporaries stay in cache."""
        blocks = math.ceil(self.elements / BLOCK_ELEMENTS)
        written = sum(self.costs[i].written for i in self.kept)
        # Only the first op of a block waits for memory, and the block's result is copied out.
        traffic = BLOCKED_STREAM * self._stream(self.kept)
        traffic += (written - self.inputs / 2) * self.rates.stream(0)
        calls = blocks * (len(self.costs) + 3) * self.rates.machine.dispatch_ns
        faults = self._first_touch(self.kept, self.rates.huge_touch_ns_per_byte)
        compute = BLOCKED_OP * sum(cost.compute for cost in self.costs)
        return compute + max(traffic, 0) + faults + calls

    def _function(self, cost: Cost) -> float | None:
        """The time of the scalar function, if compilers would call one for this op."""
        loop = cost.loop
        if "multiply" in loop.rates.trials or cost.kind == "reduction":
            return None
        if loop.rates.libm_ns_per_element:
            return loop.rates.libm_ns_per_element * cost.elements
        if loop.about.instruction:
            return None
        return cost.compute * (1 if loop.ran == "scalar" else UNMEASURED_FUNCTION)

    def _numexpr(self) -> float:
        """An interpreter of scalar loops over small blocks. What it lacks stays with NumPy."""
        rates, stored, total = self.rates, self.kept | self._viewed(), 0.0
        for i, (link, cost) in enumerate(zip(self.chain, self.costs, strict=True)):
            op, each = cost.loop.about, cost.elements * rates.machine.scalar_ns_per_element
            function = self._function(cost)
            if op.numexpr == "missing" or cost.kind == "reduction":
                stored |= {i, *(source for source in link.sources if source >= 0)}
                total += cost.compute
            elif function is not None:
                total += function
            elif op.chooses:
                total += max(each * NUMEXPR_WHERE, cost.compute * 0.8)
            elif op.divides:
                total += max(each * NUMEXPR_OP, cost.compute * 2)
            elif op.numexpr == "inline" or "multiply" in cost.loop.rates.trials:
                total += each * NUMEXPR_OP
            else:
                total += max(cost.compute, each * 4)
            arrays = [each for each in inputs_of(cost.loop) if each.shape]
            copies = (cost.kind == "broadcast") + sum(not is_dense(each) for each in arrays)
            total += each * NUMEXPR_COPY * copies
        total += self._stream(stored) + self._first_touch(self.kept, rates.huge_touch_ns_per_byte)
        # What it stores on the way is a temporary like those of today.
        total += self.faults * len(stored - self.kept) / max(self._allocations(), 1)
        return total + len(stored) * NUMEXPR_CALL * rates.machine.dispatch_ns

    def _numba(self) -> float:
        """One compiled loop. It runs on vectors unless it calls the C library."""
        rates, total = self.rates, 0.0
        functions = [None if c.loop.about.instruction else self._function(c) for c in self.costs]
        scalar = any(each is not None for each in functions)
        for cost, function in zip(self.costs, functions, strict=True):
            if function is not None:
                total += function
            elif cost.kind == "reduction":
                total += cost.elements * rates.machine.scalar_ns_per_element * NUMBA_REDUCTION
            elif cost.loop.about.divides:
                total += cost.compute * (2 if scalar else _WIDENED.get(str(cost.loop.ran), 1))
            else:
                vector = rates.machine.vector_ns_per_element * NUMBA_VECTOR_OP * cost.written / 8
                total += (
                    cost.elements * rates.machine.scalar_ns_per_element * NUMBA_SCALAR_OP
                    if scalar
                    else vector
                )
            slices = [each for each in inputs_of(cost.loop) if each.shape and not is_dense(each)]
            total += sum(map(bytes_of, slices)) * rates.stream(0)  # A stencil loads each again.
        # Its allocator, unlike NumPy's, does not ask for huge pages.
        faults = self._first_touch(self.kept, rates.touch_ns_per_byte)
        return max(total, self._stream(self.kept)) + faults + NUMBA_CALL * rates.machine.dispatch_ns
