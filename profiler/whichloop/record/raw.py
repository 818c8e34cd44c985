"""What the recorder hands over: ticks, addresses and code objects, not yet named."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
from numpy._core import _multiarray_umath
from numpy.typing import NDArray

from whichloop import _recorder
from whichloop.record.hooks import PUBLIC_NAMES
from whichloop.record.samples import RawSamples, raw_samples

RAW_EVENT: np.dtype[np.void] = np.dtype(_recorder.event_fields())  # with times in ticks

Keyword = str | int | tuple[int, ...] | None

# From the length of the result.
_FFT_LENGTHS: dict[str, Callable[[int], int]] = {
    **dict.fromkeys(("fft", "ifft", "irfft"), lambda made: made),
    "rfft_n_even": lambda made: 2 * made - 2,
    "rfft_n_odd": lambda made: 2 * made - 1,
}


class RawOperand(NamedTuple):
    type_name: str | None  # None for an array
    dtype: str | None  # what np.dtype() accepts for a number, else the scalar type's name
    values: bytes | None  # up to 128 from across an input of a ufunc, in `dtype`; a scalar's own
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    itemsize: int
    aligned: bool
    item_type: str | None = None  # of the middle item, in an array of objects: "str"


class TypicalCall(NamedTuple):
    """One call of a row, drawn by time spent."""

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
    # By name, or as "arg2" for a number at an unnamed place. A float or a dtype is text, an array
    # is "array", and a default that NumPy's wrappers spell out (where=True, out=None) is absent.
    keywords: dict[str, Keyword] = {}  # noqa: RUF012


class RawOp(NamedTuple):
    name: str
    kind: str  # "elementwise", "gufunc", "object", "function" or "index"
    ufunc_id: int  # id() of the ufunc, or 0


class RawLoop(NamedTuple):
    ufunc: str  # its __name__
    position: int  # in ufunc.types; -1 for a declared loop that the ufunc lacks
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

    op: RawOp | None
    method: str | None  # of the ufunc
    loop: RawLoop | None
    blas: RawRoutine | None
    path: DeclaredPath | None
    thread: int  # a serial number, never used again in this process
    native_thread: int | None  # the system's id, which a later thread may get too
    operand_layouts: tuple[str, ...]  # always eight, of which the first are the operands'
    buffered: bool
    overlap: bool
    failed: bool
    overflowed: bool  # it totals an op's calls beyond max_rows, and has no site, thread or loop
    index_kind: str | None  # "slice", "fancy" or "mask"
    calls: int
    own: int
    elements: int
    inner_calls: int
    allocated: int
    tracer: int  # the tracer's own time for these calls
    timed: int
    timed_elements: int
    faults: int
    fault_calls: int
    blas_calls: int
    untimed_calls: int
    flops: float
    identity: int  # as its samples have it
    stack: int | None  # of its first call, in RawSamples.places
    first: int  # when the first call started
    site: Place | None
    library_site: Place | None
    region: str | None
    thread_name: str | None
    sample: TypicalCall
    observations: list[Any]

    @property
    def is_reduction(self) -> bool:
        """Whether its loop takes (result, input, result), and not the call's operands."""
        return self.method in ("reduce", "accumulate", "reduceat")


@dataclass(slots=True)
class RawRecording:
    """Times are in ticks, unless their names say otherwise."""

    rows: list[RawRow]  # in order of first call
    events: NDArray[np.void]  # the latest calls as RAW_EVENT, in order; "row" indexes `rows`
    calls: int
    sampled: RawSamples
    wants_samples: bool
    has_samples: bool  # false also if the system forbids sampling
    thread: int  # the system's id of the one that started the trace
    cpu_ns: int
    wall_ns: int
    wall_ticks: int
    started_ticks: int
    epoch_ns: int  # the time of day at `epoch_ticks`
    epoch_ticks: int
    overlap: int  # of the threads' time in ops, how much was concurrent
    tracer: int  # the tracer's own time
    tracer_between_calls: int  # of that, for each call, what lies outside its clock readings
    ring_size: int
    observe: bool
    running: bool
    has_sites: bool  # false if this Python's frames cannot be read
    out_of_hooks: bool
    sees_blas: bool  # false if NumPy's calls to BLAS cannot be watched, or it makes none

    def tracer_inside(self, row: RawRow) -> int:
        """The tracer's time within a row's calls, where no sample can tell it from the op's."""
        return max(row.tracer - row.calls * self.tracer_between_calls, 0)

    @property
    def ns_per_tick(self) -> float:
        return self.wall_ns / max(self.wall_ticks, 1)


def read(recorded: dict[str, Any]) -> RawRecording:
    """From what `Recording.read` gave."""
    fields = dict(recorded)
    parts = fields.pop("totals")
    fields["sampled"] = raw_samples(**fields["sampled"])
    fields["tracer"] += sum(row["tracer"] for part in parts for row in part["rows"])
    with _recorder.Pause():
        rows, events = _join(parts, fields["ring_size"])
    return RawRecording(rows, events, sum(part["calls"] for part in parts), **fields)


def _join(parts: list[dict[str, Any]], ring_size: int) -> tuple[list[RawRow], NDArray[np.void]]:
    rows: list[RawRow] = []
    rings = []
    for part in parts:
        rings.append(np.frombuffer(part["ring"], RAW_EVENT).copy())
        rings[-1]["row"] += len(rows)
        rows += map(_row, part["rows"])
    order = sorted((i for i, row in enumerate(rows) if row.calls), key=lambda i: rows[i].first)
    numbers = np.zeros(len(rows), "u4")
    numbers[order] = range(len(order))
    events = np.concatenate(rings)
    events = events[np.argsort(events["start"], kind="stable")[-ring_size:]]
    events["row"] = numbers[events["row"]]
    return [rows[i] for i in order], events


def _row(fields: dict[str, Any]) -> RawRow:
    fields = dict(fields)
    op, loop, blas, path = (fields[name] for name in ("op", "loop", "blas", "path"))
    typical = fields.pop("typical")
    fields |= {
        "op": op and _public(RawOp(**op)),
        "loop": loop and RawLoop(**loop),
        "blas": blas and RawRoutine(**blas),
        "path": path and DeclaredPath(**{k: v.decode(errors="replace") for k, v in path.items()}),
        "sample": _typical(typical, op["name"] if op else "") if typical else TypicalCall(),
    }
    return RawRow(**fields)


def _public(op: RawOp) -> RawOp:
    """One of NumPy's private ufuncs goes by the function that calls it."""
    if id(getattr(_multiarray_umath, op.name, None)) != op.ufunc_id:
        return op
    return op._replace(name=PUBLIC_NAMES.get(op.name) or op.name.lstrip("_"))


def _typical(fields: dict[str, Any], op: str) -> TypicalCall:
    operands = tuple([RawOperand(**each) for each in fields["operands"]])
    keywords = fields["keywords"]
    if op in _FFT_LENGTHS and len(fields["dimensions"]) == 3 and keywords.get("axes"):
        # np.fft passes its n as the length of `out`, and its axis once for each operand.
        keywords = {"axis": keywords["axes"][0], "n": _FFT_LENGTHS[op](fields["dimensions"][2])}
    typed: dict[str, Any] = {"operands": operands, "keywords": keywords}
    return TypicalCall(**(fields | typed))
