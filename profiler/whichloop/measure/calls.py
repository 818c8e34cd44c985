"""Describe a whole recorded call, so that the worker can repeat it and vary it."""

from __future__ import annotations

import math
import mmap
from dataclasses import replace
from typing import Any

import numpy as np

from whichloop.measure.plans import NotReplayable
from whichloop.model.calls import Call
from whichloop.model.data import Loop, Operand
from whichloop.model.shapes import (
    bytes_of,
    inner_axes,
    inputs_of,
    is_dense,
    outputs_of,
    shrink,
    size_of,
)
from whichloop.record.raw import RawRow
from whichloop.resolve.origins import Origin
from whichloop.resolve.pending import Pending

_NUMBERS = {np.dtype(code).name for code in np.typecodes["All"] if code not in "OSUVMm"}
_MOST_BYTES = 12 << 20
_MOST_INPUTS = 8
_REPEATED_KEYWORDS = ("kind", "side", "mode")
# With any other, such as where= or initial=, the code that is written would not be the call.
_KNOWN_KEYWORDS = {*_REPEATED_KEYWORDS, "axis", "dtype", "keepdims", "out", "casting", "subok"}


def describe(pending: Pending, longest_ms: float) -> tuple[Call, Origin | None]:
    """The row's typical call, cut down until it should take no more than `longest_ms`, and where
    to find its ufunc unless that is NumPy's."""
    loop, row = pending.loop, pending.row
    inputs, outputs = inputs_of(loop), outputs_of(loop)
    if row.failed or not (outputs and 0 < len(inputs) <= _MOST_INPUTS and _has_code(loop, row)):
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
    if loop.about.subscripts and not loop.detail:
        loop = replace(loop, detail=_subscripts(loop))
    operands, scale = _cut_down(loop, longest_ms)
    origin, overlap = _origin(pending), _overlap(row, loop, inputs, outputs[0])
    call = Call(
        loop,
        tuple(operands[: len(inputs)]),
        tuple(operands[len(inputs) :]),
        tuple(values),
        _options(loop, row),
        is_numpys=origin is None,
        takes_out=bool(overlap) or _has_odd_output(loop),
        overlap=overlap,
        scale=scale,
    )
    return call, origin


def _has_code(loop: Loop, row: RawRow) -> bool:
    about = loop.about
    unknown = row.sample.keywords.keys() - _KNOWN_KEYWORDS
    if (
        row.path
        or loop.detail == "mask"
        or (unknown and (not about.reshapes or "order" in unknown))
    ):
        return False
    if loop.is_linear:
        return bool(row.loop or about.scatters) and about.method != "reduceat"
    return about.subscripts or any(about.code[row.sample.inputs - 1 :][:1])


def _is_number(dtype: str) -> bool:
    return dtype in _NUMBERS or (dtype[0] in "<>" and dtype[1] in "iufc")


def _options(loop: Loop, row: RawRow) -> dict[str, Any]:
    about, given = loop.about, row.sample.keywords
    options: dict[str, Any] = {}
    if about.indices and not about.scatters and loop.kind == "index":
        options["axis"] = _indexed_axis(loop)
    elif row.is_reduction or "axis" in given or about.selects:
        options["axis"] = given.get("axis", 0 if row.is_reduction else None)
    ndim = len(loop.operands[0].shape)
    if (axis := options.get("axis")) is not None:
        if not ndim or isinstance(axis, str):
            raise NotReplayable
        axes = tuple(each % ndim - ndim for each in (axis if isinstance(axis, tuple) else [axis]))
        options["axis"] = axes[0] if len(axes) == 1 else axes
    if given.get("dtype") and loop.is_linear and loop.dtypes.outputs[0] != "bool":
        options["dtype"] = loop.dtypes.outputs[0]
    if given.get("keepdims"):
        options["keepdims"] = True
    return options | {k: given[k] for k in _REPEATED_KEYWORDS if isinstance(given.get(k), str)}


def _indexed_axis(loop: Loop) -> int:
    shape, index, result = (each.shape for each in loop.operands[:3])
    for axis in range(len(shape)):
        if shape[:axis] + index + shape[axis + 1 :] == result:
            return axis
    raise NotReplayable


def _has_odd_output(loop: Loop) -> bool:
    if loop.kind != "elementwise" or loop.about.method or len(outputs_of(loop)) != 1:
        return False
    out = loop.operands[-1]
    is_usual = is_dense(out) and out.aligned and out.dtype == loop.dtypes.outputs[0]
    return bool(out.shape) and not is_usual


def _subscripts(loop: Loop) -> str:
    """einsum's are recorded only as text. Given as lists, they are taken for a matrix product if
    the shapes allow it; a replay far slower than the recorded calls shows that they were not."""
    shapes = [each.shape for each in loop.operands]
    if len(shapes) != 3 or min(map(len, shapes)) < 2 or shapes[0][-1] != shapes[1][-2]:
        raise NotReplayable
    if shapes[2] != (*shapes[0][:-1], shapes[1][-1]):
        raise NotReplayable
    return "...ij,...jk->...ik"


def _origin(pending: Pending) -> Origin | None:
    loop = pending.loop
    if not (loop.is_linear and pending.row.loop):
        return None
    if "_multiarray_umath" in (loop.library or "") and hasattr(np, loop.about.name):
        return None
    if isinstance(pending.origin, str) or not loop.about.name.isidentifier():
        raise NotReplayable
    return pending.origin


def _cut_down(loop: Loop, longest_ms: float) -> tuple[list[Operand], float]:
    operands, scale = list(loop.operands), 1.0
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
    if loop.about.subscripts and loop.detail and "." not in loop.detail:
        terms = loop.detail.replace(" ", "").partition("->")[0].split(",")
        lengths = {
            letter: length
            for term, each in zip(terms, operands, strict=False)
            for letter, length in zip(term, each.shape, strict=False)
        }
        return math.prod(lengths.values())
    largest = max(map(size_of, operands))
    if loop.about.product:
        return max(largest, size_of(operands[-1]) * math.prod(operands[0].shape[-1:]))
    return size_of(operands[1]) if loop.about.scatters else largest


def _overlap(
    row: RawRow, loop: Loop, inputs: list[Operand], output: Operand
) -> tuple[int, int] | None:
    """Where an output lies over an input in part. Working exactly in place costs nothing."""
    if not (loop.overlap and row.loop and output.shape) or row.method or loop.kind != "elementwise":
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
