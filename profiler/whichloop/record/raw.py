"""What the recorder hands over: ticks, addresses and code objects, not yet named."""

from __future__ import annotations

from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple


class RawOperand(NamedTuple):
    type_name: str | None  # None for an array
    dtype: str | None  # what np.dtype() accepts for a number, else the scalar type's name
    values: bytes | None  # up to 128 from across an input of a ufunc, in `dtype`; a scalar's own
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    itemsize: int
    aligned: bool


class Sample(NamedTuple):
    """A typical call of a row."""

    operands: tuple[RawOperand, ...] = ()  # inputs, then outputs
    inputs: int = 0
    # What the first inner call received. A reduction's loop takes (result, input, result).
    dimensions: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    addresses: tuple[int, ...] = ()
    # Operands are read after the call. For an input that the loop overwrote, this has its place
    # and some of its values from before, in the loop's dtype.
    overwritten: tuple[int, bytes] | None = None
    text: bytes | None = None
    mnk: tuple[int, ...] = ()  # -1 where the routine has no such size
    blas_threads: int | None = None  # the library's limit at the time


class RawLoop(NamedTuple):
    ufunc: str  # its __name__
    position: int  # in ufunc.types
    nin: int
    types: bytes  # NumPy's type number for each operand
    address: int
    data: int  # the pointer that the loop is called with


class RawRoutine(NamedTuple):
    name: str
    library: str
    address: int


class DeclaredPath(NamedTuple):
    symbol: str
    target: str
    branch: str
    size_path: str
    ran: str


Place = tuple[CodeType, int]  # and the offset of an instruction


@dataclass(slots=True)
class RawRow:
    """Times are in ticks."""

    op: tuple[str, str, int] | None  # name, kind, and id() of the ufunc
    method: str | None  # of the ufunc
    loop: RawLoop | None
    blas: RawRoutine | None
    path: DeclaredPath | None
    thread: int
    layouts: int  # two bits for each operand
    buffered: bool
    overlap: bool
    failed: bool
    variant: int  # the kind of index
    calls: int
    own: int
    elements: int
    inner_calls: int
    allocated: int
    timed: int
    timed_elements: int
    faults: int
    fault_calls: int
    blas_calls: int
    flops: float
    first: int  # when the first call started
    site: Place | None
    library_site: Place | None
    region: str | None
    thread_name: str | None
    sample: Sample
    observations: list[Any]

    @property
    def is_reduction(self) -> bool:
        """Whether its loop takes (result, input, result), and not the call's operands."""
        return self.method in ("reduce", "accumulate", "reduceat")


def raw_row(fields: dict[str, Any]) -> RawRow:
    method, loop, blas, path = (fields[name] for name in ("method", "loop", "blas", "path"))
    operands, *rest = fields["sample"] or [()]
    typed = {
        "method": method and method[0],
        "loop": loop and RawLoop(*loop),
        "blas": blas and RawRoutine(*blas),
        "path": path and DeclaredPath(*(text.decode(errors="replace") for text in path)),
        "sample": Sample(tuple(map(RawOperand._make, operands)), *rest),
    }
    return RawRow(**(fields | typed))
