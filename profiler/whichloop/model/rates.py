"""What was timed on the recording machine, for advice and the fusion model."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from whichloop.model.numbers import Amount, Count

WORKING_SETS = tuple(range(18, 27))  # at which memory is timed, as powers of two, in bytes

# What of a call's result a change keeps. "bits": all of it. "values": all but the rounding.
# "narrowed": the values, as far as another dtype holds them. "ordinary": the results for those
# inputs that the change leaves as they were.
Keeps = Literal["bits", "values", "narrowed", "ordinary"]


class Rewrite(Struct, frozen=True, omit_defaults=True):
    """A change to a call, as the Python that is timed, checked and printed.

    The operands are a, b and so on, and `out` if the call was given one. The result is the last
    line's value, or else the variable `result`.
    """

    code: str  # empty in format version 1, which kept only the times
    keeps: Keeps = "values"
    setup: str = ""  # changes the operands, and may run once for many calls
    within: str = ""  # a context manager around all calls
    assumes: str = ""  # what has to hold of the program's data, which no replay can show


class Trial(Struct, frozen=True, omit_defaults=True):
    """A rewrite that gave the call's result."""

    rewrite: Rewrite
    call_ns: Amount
    setup_ns: Amount | None = None


class CallRates(Struct, frozen=True, omit_defaults=True):
    """The least times of a row's typical call, on rebuilt operands. Zero is "not measured"."""

    code: str = ""  # the call, as it was replayed
    replay_ns: Amount = 0.0
    numeric_ns: Amount = 0.0  # with numbers in place of its Python objects
    cached_ns_per_element: Amount = 0.0  # with all operands in cache
    libm_ns_per_element: Amount = 0.0  # the C library's scalar function, on the same values
    trials: dict[str, Trial] = {}  # by the name of the remedy


class MachineRates(Struct, frozen=True, omit_defaults=True):
    """Zero is "not measured"."""

    dispatch_ns: Amount = 0.0  # the simplest call of a ufunc
    vector_ns_per_element: Amount = 0.0  # of float64 arithmetic in the first-level cache
    scalar_ns_per_element: Amount = 0.0
    page_bytes: Count = 0
    fault_ns: Amount = 0.0  # what a fresh page costs more to fill and release than a used one
    huge_fault_ns: Amount = 0.0
    stream_ns_per_byte: tuple[Amount, ...] = ()  # in a program that cycles through WORKING_SETS
    shared_ns_per_byte: Amount = 0.0  # when all cores stream from main memory at once
    handoff_ns: Amount = 0.0  # to give a task to a pool and take its result
    # The same polynomial at each vector width that the CPU has, by verdict: "simd256".
    width_ns_per_element: dict[str, Amount] = {}

    def __bool__(self) -> bool:
        """Whether it is complete."""
        calls = self.dispatch_ns, self.vector_ns_per_element, self.scalar_ns_per_element
        memory = self.page_bytes, self.fault_ns, self.huge_fault_ns, *self.stream_ns_per_byte
        threads = self.shared_ns_per_byte, self.handoff_ns
        return all((*calls, *memory, *threads)) and len(self.stream_ns_per_byte) == len(
            WORKING_SETS
        )


def join_rates(parts: list[MachineRates]) -> MachineRates:
    """Of machines that are alike: the first that was measured."""
    return next(filter(None, parts), parts[0])
