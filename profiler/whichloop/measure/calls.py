"""Describe a whole recorded call, so that the worker can repeat it and vary it."""

from __future__ import annotations

import math
import mmap
from typing import NamedTuple

import numpy as np

from whichloop.measure.plans import NotReplayable
from whichloop.model.data import Loop, Operand
from whichloop.model.shapes import (
    PRODUCTS,
    as_broadcast,
    bytes_of,
    inner_axes,
    inputs_of,
    outputs_of,
    reduced_axes,
    shrink,
    size_of,
)
from whichloop.record.raw import RawRow
from whichloop.resolve.origins import Origin
from whichloop.resolve.pending import Pending

# Functions whose other arguments can be told from their operands, and how many arrays they take.
FUNCTIONS = {
    **dict.fromkeys(("argmax", "argmin", "sort", "argsort", "ravel", "reshape", "copy"), (1,)),
    **dict.fromkeys(("bincount", "searchsorted", "take"), (1, 2)),
    "getitem": (2,),
}
_NUMBERS = {np.dtype(code).name for code in np.typecodes["All"] if code not in "OSUVMm"}
_MOST_BYTES = 12 << 20


class Call(NamedTuple):
    op: str
    kind: str
    origin: Origin | None  # of a ufunc
    dtypes: tuple[str, ...]  # of the loop's operands
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    values: tuple[np.ndarray | None, ...]  # from across each input
    axes: tuple[int, ...]  # that it works along, counted from the end
    detail: str | None
    cast: bool
    scalar: bool  # it was not seen to run on vectors
    blas: bool
    overlap: tuple[int, int] | None  # an input, and how many bytes ahead of it the output starts
    scale: float  # the recorded call's work, over that of these operands

    @property
    def is_boxed(self) -> bool:
        """Whether it worked on Python objects, which cannot be rebuilt."""
        return "object" in self.dtypes or any(each.dtype == "object" for each in self.inputs)

    def shape(self) -> tuple[object, ...]:
        """Equal for calls that take equally long."""
        return self._replace(values=()), *(v if v is None else v.tobytes() for v in self.values)


def describe(pending: Pending, longest_ms: float) -> Call:
    """The row's typical call, cut down until it should take no more than `longest_ms`."""
    loop, row = pending.loop, pending.row
    inputs, outputs = inputs_of(loop), outputs_of(loop)
    is_ufunc = loop.is_linear and bool(row.loop or row.method == "at")
    if row.failed or row.path or not outputs or not inputs or row.method == "reduceat":
        raise NotReplayable
    if not (is_ufunc or loop.op in PRODUCTS or len(inputs) in FUNCTIONS.get(loop.op, ())):
        raise NotReplayable
    if loop.detail == "mask":
        raise NotReplayable
    raws = row.sample.operands[: len(inputs)]
    if any(raw.type_name and not raw.values for raw in raws) or not all(
        size_of(each) and (each.dtype == "object" or _is_number(each.dtype))
        for each in loop.operands
        if each.is_array
    ):
        raise NotReplayable
    values = [np.frombuffer(r.values, r.dtype) if r.values and r.dtype else None for r in raws]
    if row.sample.overwritten and not row.method and row.loop:
        i, before = row.sample.overwritten
        dtype = loop.dtypes.all[i]
        values[i] = np.frombuffer(before, dtype) if dtype in _NUMBERS else None
    operands, scale = _cut_down(loop, longest_ms)
    return Call(
        loop.op.removesuffix(".outer"),
        loop.kind,
        _origin(pending) if is_ufunc else None,
        loop.dtypes.all,
        tuple(operands[: len(inputs)]),
        tuple(operands[len(inputs) :]),
        tuple(values),
        _axes(row, loop, inputs[0], outputs[0]),
        loop.detail or _subscripts(loop),
        bool(loop.cast),
        not (loop.ran or "").startswith("simd"),
        bool(loop.blas),
        _overlap(row, loop, inputs, outputs[0]),
        scale,
    )


def _is_number(dtype: str) -> bool:
    return dtype in _NUMBERS or (dtype[0] in "<>" and dtype[1] in "iufc")


def _subscripts(loop: Loop) -> str | None:
    """einsum's are recorded only as text. Given as lists, they are taken for a matrix product if
    the shapes allow it; a replay far slower than the recorded calls shows that they were not."""
    if loop.op != "einsum":
        return None
    shapes = [each.shape for each in loop.operands]
    if len(shapes) != 3 or min(map(len, shapes)) < 2 or shapes[0][-1] != shapes[1][-2]:
        raise NotReplayable
    if shapes[2] != (*shapes[0][:-1], shapes[1][-1]):
        raise NotReplayable
    return "...ij,...jk->...ik"


def _origin(pending: Pending) -> Origin | None:
    """None for NumPy's own ufuncs, which are found by name."""
    if not pending.row.loop or "_multiarray_umath" in (pending.loop.library or ""):
        return None
    if isinstance(pending.origin, str):
        raise NotReplayable(pending.origin)
    return pending.origin


def _cut_down(loop: Loop, longest_ms: float) -> tuple[list[Operand], float]:
    operands, scale = as_broadcast(loop), 1.0
    ms = loop.self_ms / loop.calls * (loop.blas_threads or 1)  # The replay has one thread.
    while (ms > longest_ms * scale or sum(map(_footprint, operands)) > _MOST_BYTES) and any(
        length > 2 for each in operands for length in each.shape
    ):
        operands = shrink(operands)
        scale = _work(loop, list(loop.operands)) / _work(loop, operands)
    return operands, scale


def _footprint(operand: Operand) -> int:
    """The memory that rebuilding it touches: up to a page for each element of a column."""
    gaps = [abs(operand.strides[axis]) for axis in inner_axes(operand)[:1]]
    return size_of(operand) * max([operand.itemsize, *(min(gap, mmap.PAGESIZE) for gap in gaps)])


def _work(loop: Loop, operands: list[Operand]) -> int:
    if loop.op == "einsum" and loop.detail and "." not in loop.detail:
        terms = loop.detail.replace(" ", "").partition("->")[0].split(",")
        lengths = {
            letter: length
            for term, each in zip(terms, operands, strict=False)
            for letter, length in zip(term, each.shape, strict=False)
        }
        return math.prod(lengths.values())
    largest = max(map(size_of, operands))
    if loop.op in PRODUCTS:
        return max(largest, size_of(operands[-1]) * math.prod(operands[0].shape[-1:]))
    return size_of(operands[1]) if loop.op.endswith(".at") else largest


def _axes(row: RawRow, loop: Loop, given: Operand, result: Operand) -> tuple[int, ...]:
    if row.method == "accumulate":
        step = row.sample.steps[1]
        axes = [axis for axis in inner_axes(given) if given.strides[axis] == step]
        axes = axes or [i for i, n in enumerate(given.shape) if n == row.sample.dimensions[0] + 1]
        return (axes[0] - len(given.shape) if axes else -1,)
    if row.method != "reduce" and loop.op not in ("argmax", "argmin"):
        return ()
    choices = reduced_axes(given, result)
    if not choices:
        raise NotReplayable
    # Equal lengths leave a choice. A loop along a reduced axis stands still in the result, and
    # argmax copies its operand unless the axis is the innermost.
    along = not row.sample.steps[0] if row.loop else loop.bytes_allocated < bytes_of(given)
    innermost = [axis - len(given.shape) for axis in inner_axes(given)[:1]]
    return next((c for c in choices if any(a in c for a in innermost) == along), choices[0])


def _overlap(
    row: RawRow, loop: Loop, inputs: list[Operand], output: Operand
) -> tuple[int, int] | None:
    """Where an output lies over an input in part. Working exactly in place costs nothing."""
    if not loop.overlap or row.method or not row.loop or loop.kind != "elementwise":
        return None
    addresses = row.sample.addresses
    alike = [
        (i, addresses[len(inputs)] - addresses[i])
        for i, each in enumerate(inputs)
        if (each.dtype, each.shape, each.strides) == (output.dtype, output.shape, output.strides)
    ]
    if alike and loop.bytes_allocated * 2 >= bytes_of(output) * loop.calls:
        return alike[-1][0], output.strides[0]  # The loop was given a copy, so any shift will do.
    return next(((i, ahead) for i, ahead in alike if 0 < abs(ahead) < bytes_of(output)), None)
