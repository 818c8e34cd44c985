"""The plain data of a profile: the same whether just recorded, loaded or merged."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

OVERFLOW = "(overflow)"


@dataclass(slots=True, frozen=True)
class Operand:
    """An argument or result of a typical call, as the program passed or received it."""

    dtype: str  # "float64", ">f8" when byte-swapped; a Python type's name for a non-array
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    itemsize: int = 0
    is_array: bool = True
    is_output: bool = False
    aligned: bool = True


@dataclass(slots=True, frozen=True)
class Site:
    """A place in the source. Columns count UTF-8 bytes from 0, as in `ast`."""

    file: str | None = None
    line: int | None = None
    function: str | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    source: str | None = None  # the text of `line`
    expression: str | None = None  # the text of the column span


@dataclass(slots=True)
class Loop:
    """Totals of the calls that ran one loop in one way, from one site, region and thread."""

    op: str
    # "elementwise", "reduction", "gufunc", "index", "function", "blas" or "overflow"
    kind: str = "function"
    signature: str | None = None
    target: str | None = None
    layout: str | None = None
    branch: str | None = None  # the stride branch that a kernel declared
    size_path: str | None = None
    cast: str | None = None
    buffered: bool = False
    overlap: bool = False
    # "mask", "fancy" or "slice" for indexing; a typical call's text argument, such as einsum's
    detail: str | None = None
    operands: tuple[Operand, ...] = ()

    symbol: str | None = None
    library: str | None = None
    ran: str | None = None
    via: str | None = None
    evidence: str = "none"
    mix: dict[str, float] = field(default_factory=dict)  # what `ran` sums up, as shares
    note: str | None = None  # why there is no evidence, or what qualifies it

    blas: str | None = None
    blas_library: str | None = None
    blas_calls: int = 0
    blas_threads: int | None = None
    mnk: tuple[int, ...] = ()  # sizes in a typical BLAS call
    flops: float = 0.0

    site: Site = Site()  # the user's own line
    library_site: Site = Site()  # the nearest line outside NumPy
    region: str | None = None
    thread: str | None = None
    process: str | None = None

    calls: int = 0
    errors: int = 0  # calls that raised
    elements: int = 0
    inner_calls: int = 0
    self_ms: float = 0.0
    # The parts of self_ms; missing where no inner loop was timed.
    loop_ms: float | None = None
    buffer_ms: float | None = None
    dispatch_ms: float | None = None
    bytes_allocated: int = 0
    page_faults: int | None = None  # missing where the calls were too small to read the counter
    rates: dict[str, float] = field(default_factory=dict)  # measured for advice, when recorded

    @property
    def file(self) -> str | None:
        return self.site.file

    @property
    def line(self) -> int | None:
        return self.site.line

    @property
    def function(self) -> str | None:
        return self.site.function

    @property
    def dtypes(self) -> list[str]:
        """The words of `signature`: inputs, then outputs."""
        return (self.signature or "").replace("->", ",").split(",")

    @property
    def result_bytes(self) -> int:
        """The size of a typical call's outputs."""
        return sum(math.prod(o.shape) * o.itemsize for o in self.operands if o.is_output)

    @property
    def shapes(self) -> str | None:
        """Operand shapes of a typical call, joined as in `signature`."""
        return join_operands(self.operands, [str(each.shape) for each in self.operands])

    @property
    def inner(self) -> float | None:
        """Mean length of the inner loop."""
        linear = self.kind in ("elementwise", "reduction")
        return self.elements / self.inner_calls if linear and self.inner_calls else None

    @property
    def ns_per_element(self) -> float | None:
        return self.self_ms * 1e6 / self.elements if self.elements else None

    @property
    def gflops(self) -> float | None:
        return self.flops / self.self_ms / 1e6 if self.flops and self.self_ms else None


def join_operands(operands: tuple[Operand, ...], words: list[str]) -> str | None:
    """One word for each operand, as "input,input->output"."""
    sides = [
        ",".join(w for w, each in zip(words, operands, strict=True) if each.is_output == output)
        for output in (False, True)
    ]
    return ("->".join(sides) if sides[1] else sides[0]) or None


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
    cores: int
    target: str  # the best CPU target that NumPy dispatches to
    blas: list[dict[str, str | int | None]] = field(default_factory=list)  # from threadpoolctl
    rates: dict[str, float] = field(default_factory=dict)  # measured for advice, when recorded


@dataclass(slots=True)
class Recorded:
    """Everything that a profile knows."""

    machine: Machine
    loops: list[Loop]  # in order of first call
    events: NDArray[np.void]  # of EVENT, in order of start
    started_ns: int  # since the Unix epoch
    wall_ms: float
    busy_ms: float  # the part of wall_ms in which at least one thread was in an op
    tracer_ms: float  # the tracer's own cost, which is in no loop's time
    dropped_events: int  # calls that are in the totals but no longer in `events`
    running: bool = False  # a snapshot of a trace that had not ended
    notes: list[str] = field(default_factory=list)  # anything that makes the profile incomplete
    traces: int = 1  # how many were merged into this one; their wall times are summed
    left_out_ms: float = 0.0  # imports and the like, which `run` keeps out of wall_ms
    sources: dict[str, dict[int, str]] = field(default_factory=dict)  # the lines around each site

    @property
    def op_ms(self) -> float:
        """Time in ops, summed over threads."""
        return sum(loop.self_ms for loop in self.loops)

    @property
    def unattributed_ms(self) -> float:
        """Wall time in which no thread was in an op or in the tracer."""
        return max(self.wall_ms - self.busy_ms - self.tracer_ms, 0.0)
