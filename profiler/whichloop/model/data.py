"""The plain data of a profile: the same whether just recorded, loaded or merged."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichloop.model.contexts import Context
from whichloop.model.numbers import Amount, Count, Positive, Signed
from whichloop.model.ops import Op, op_named
from whichloop.model.places import NOWHERE, AtSite
from whichloop.model.places import Site as Site
from whichloop.model.rates import CallRates, MachineRates
from whichloop.model.samples import Sample

OVERFLOW = "(overflow)"

Kind = Literal["elementwise", "reduction", "gufunc", "index", "function", "blas", "overflow"]
Evidence = Literal["observed", "replayed", "declared", "none"]


class Sides(NamedTuple):
    """A word for each input and each output, such as its dtype."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()

    @classmethod
    def of(cls, words: list[str], inputs: int) -> Sides:
        return cls(tuple(words[:inputs]), tuple(words[inputs:]))

    @property
    def all(self) -> tuple[str, ...]:
        return self.inputs + self.outputs

    @property
    def text(self) -> str | None:
        """As "input,input->output"."""
        inputs = ",".join(self.inputs)
        return f"{inputs}->{','.join(self.outputs)}" if self.outputs else inputs or None


def _total(default: float | None) -> Any:
    """A field that is summed when rows are joined."""
    return field(default=default, metadata={"total": True})


@dataclass(slots=True, frozen=True)
class Operand:
    """An argument or result of a typical call, as the program passed or received it."""

    dtype: str  # "float64", ">f8" when byte-swapped; a Python type's name for a non-array
    shape: tuple[Count, ...] = ()
    strides: tuple[Signed, ...] = ()
    itemsize: Count = 0
    is_array: bool = True
    is_output: bool = False
    aligned: bool = True
    item_type: str | None = None  # of an item of an object array


@dataclass(slots=True)
class Loop(AtSite):
    """Totals of the calls that ran one loop in one way, from one site, region and thread."""

    op: str
    kind: Kind = "function"
    dtypes: Sides = Sides()  # the loop's; where no loop was seen, the operands'
    target: str | None = None
    layouts: Sides = Sides()
    branch: str | None = None  # the stride branch that a kernel declared
    size_path: str | None = None
    cast: str | None = None
    buffered: bool = False
    overlap: bool = False
    # "mask", "fancy" or "slice" for indexing; a typical call's text argument, such as einsum's
    detail: str | None = None
    operands: tuple[Operand, ...] = ()
    keywords: dict[str, str] = field(default_factory=dict)  # of a typical call: {"axis": "1"}

    symbol: str | None = None
    library: str | None = None
    ran: str | None = None
    via: str | None = None
    evidence: Evidence = "none"
    mix: dict[str, Amount] = field(default_factory=dict)  # what `ran` sums up, as shares
    samples: Count = 0  # behind a verdict that the sampler gave
    note: str | None = None  # why there is no evidence, or what qualifies it

    blas: str | None = None
    blas_library: str | None = None
    blas_calls: Count = _total(0)
    blas_threads: Count | None = None
    mnk: tuple[Count, ...] = ()  # sizes in a typical BLAS call
    flops: Amount = _total(0.0)

    site: Site = NOWHERE  # the user's own line
    library_site: Site = NOWHERE  # the nearest line outside NumPy
    call: str | None = None  # the outermost library function that the user's code had called
    region: str | None = None
    thread: str | None = None
    process: str | None = None

    calls: Positive = _total(0)
    errors: Count = _total(0)  # calls that raised
    untimed_calls: Count = _total(0)  # brief BLAS calls, whose time is from a sample of their like
    elements: Count = _total(0)
    inner_calls: Count = _total(0)
    self_ms: Amount = _total(0.0)
    # The parts of self_ms; missing where no inner loop was timed.
    loop_ms: Amount | None = _total(None)
    buffer_ms: Amount | None = _total(None)
    dispatch_ms: Amount | None = _total(None)
    # Sampled: the parts of self_ms off the CPU, and of that without a core or the GIL.
    waiting_ms: Amount = _total(0.0)
    descheduled_ms: Amount = _total(0.0)
    gil_ms: Amount = _total(0.0)
    bytes_allocated: Count = _total(0)
    page_faults: Count | None = _total(None)  # missing where calls were too small to count them
    rates: CallRates = field(default_factory=CallRates)

    @property
    def signature(self) -> str | None:
        return self.dtypes.text

    @property
    def layout(self) -> str | None:
        return self.layouts.text

    @property
    def about(self) -> Op:
        """What its op is."""
        return op_named(self.op)

    @property
    def is_linear(self) -> bool:
        """Whether it is a ufunc whose inner loop runs along one axis."""
        return self.kind in ("elementwise", "reduction")

    @property
    def result_bytes(self) -> int:
        """The size of a typical call's outputs."""
        return sum(math.prod(o.shape) * o.itemsize for o in self.operands if o.is_output)

    @property
    def shapes(self) -> str | None:
        """Operand shapes of a typical call, joined as in `signature`."""
        inputs = sum(not each.is_output for each in self.operands)
        return Sides.of([str(each.shape) for each in self.operands], inputs).text

    @property
    def inner(self) -> float | None:
        """Mean length of the inner loop."""
        return self.elements / self.inner_calls if self.is_linear and self.inner_calls else None

    @property
    def ns_per_element(self) -> float | None:
        return self.self_ms * 1e6 / self.elements if self.elements else None

    @property
    def gflops(self) -> float | None:
        return self.flops / self.self_ms / 1e6 if self.flops and self.self_ms else None


TOTALS = tuple(each.name for each in fields(Loop) if each.metadata.get("total"))

# One call. `loop` indexes Recorded.loops, and `start_ns` counts from Recorded.started_ns.
# `writes` and `reads` identify memory blocks within a process: views of one array share a number,
# a block allocated at a reused address gets a new one, and 0 is "no array". `part` is a hash of
# where the inputs start, which tells different views of a block apart.
EVENT = np.dtype(
    [
        ("loop", "i4"),
        ("start_ns", "i8"),
        ("duration_ns", "i8"),
        ("self_ns", "i8"),
        ("elements", "i8"),
        ("inner_calls", "i8"),
        ("depth", "i4"),
        ("part", "u2"),
        ("writes", "u4"),
        ("reads", "u4", (3,)),
    ]
)


@dataclass(slots=True)
class Machine:
    """Where a profile was recorded."""

    python: str
    numpy: str
    whichloop: str
    platform: str
    cpu: str
    cores: Positive
    target: str  # the best CPU target that NumPy dispatches to
    blas: list[dict[str, str | int | None]] = field(default_factory=list)  # from threadpoolctl
    rates: MachineRates = field(default_factory=MachineRates)
    sees_blas: bool = True  # if not, a row without a BLAS routine may have called one


@dataclass(slots=True)
class Recorded:
    """Everything that a profile knows."""

    machine: Machine
    loops: list[Loop]  # in order of first call
    events: NDArray[np.void]  # of EVENT, in order of start
    started_ns: Count  # since the Unix epoch
    wall_ms: Amount
    busy_ms: Amount  # the part of wall_ms in which at least one thread was in an op
    tracer_ms: Amount  # the tracer's own cost, which is in no loop's time
    dropped_events: Count  # calls that are in the totals but no longer in `events`
    running: bool = False  # a snapshot of a trace that had not ended
    notes: list[str] = field(default_factory=list)  # anything that makes the profile incomplete
    traces: Count = 1  # how many were merged into this one; their wall times are summed
    left_out_ms: Amount = 0.0  # imports and the like, which `run` keeps out of wall_ms
    sources: dict[str, dict[Count, str]] = field(default_factory=dict)  # by file and line
    # When it was recording, in nanoseconds since the epoch; empty for one unbroken stretch.
    spans_ns: list[tuple[Count, Count]] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    cpu_ms: Amount | None = None  # of all threads
    # Threads' time outside ops that no sample stands for; missing if the sampler was off.
    unsampled_ms: Amount | None = None
    contexts: list[Context] = field(default_factory=list)  # of the user's costly places
    program: str | None = None  # the script or module that ran
    roles: dict[str, str] = field(default_factory=dict)  # by process: "main", "ForkPoolWorker-2"

    @property
    def op_ms(self) -> float:
        """Time in ops, summed over threads."""
        return sum(loop.self_ms for loop in self.loops)

    @property
    def spans(self) -> list[tuple[int, int]]:
        return self.spans_ns or [(self.started_ns, self.started_ns + round(self.wall_ms * 1e6))]

    @property
    def elapsed_ms(self) -> float:
        """Time by the clock. Merged traces that ran side by side count once."""
        return sum(end - start for start, end in self.spans_ns) / 1e6 or self.wall_ms

    @property
    def unattributed_ms(self) -> float:
        """Time that has no line. Without sampling, that is all outside ops and the tracer."""
        if self.unsampled_ms is not None:
            return self.unsampled_ms
        return max(self.wall_ms - self.busy_ms - self.tracer_ms, 0.0)
