"""Trials that give a call its operands in another dtype or layout. This runs in the worker."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from whichloop.measure.bench import Bench, like
from whichloop.measure.timing import Work
from whichloop.model.data import Operand
from whichloop.model.shapes import (
    PRODUCTS,
    inner_axes,
    is_c_contiguous,
    is_dense,
    short_run,
    size_of,
)

Trials = Iterator[tuple[str, Work]]


def converted(
    name: str,
    bench: Bench,
    inputs: Sequence[Any],
    outputs: Sequence[np.ndarray] = (),
    work: Work | None = None,
) -> Trials:
    """The call on other operands, and the conversion if that could be made on the spot."""
    changed = [(new, old) for new, old in zip(inputs, bench.inputs, strict=True) if new is not old]

    def convert() -> None:
        for new, old in changed:
            np.copyto(new, old, casting="unsafe")

    yield name, work or bench.recorded(inputs, outputs=outputs or None)
    if all(map(operator.is_, outputs, bench.outputs)):
        yield f"{name}_copy", convert


def is_array(item: Any) -> bool:
    return isinstance(item, np.ndarray) and item.ndim > 0


def with_dtype(bench: Bench, dtype: str) -> list[Any]:
    return [like(each, dtype) if is_array(each) else each for each in bench.inputs]


def casts(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    wanted = [np.dtype(each.dtype.name) if is_array(each) else None for each in inputs]
    if bench.method == "at":
        wanted = [wanted[0], np.intp, wanted[0]]
    elif call.op in ("take", "getitem"):
        wanted = [wanted[0], np.intp]
    elif call.op == "bincount":
        wanted = [np.intp, float]
    elif call.op == "searchsorted":
        array, keys = inputs[0], np.asarray(inputs[1] if inputs[1:] else 1)
        if array.dtype != keys.dtype and (array.dtype.kind == "f" or keys.dtype.kind != "f"):
            yield "keys", partial(array.searchsorted, keys.astype(array.dtype))
        wanted = [np.result_type(*inputs)] * 2
    elif call.op in PRODUCTS:
        wanted = [np.result_type(*inputs)] * len(inputs)
    elif bench.ufunc:
        wanted = list(call.dtypes)
    native = [_native(bench, each, dtype) for each, dtype in zip(inputs, wanted, strict=False)]
    outputs = [
        _native(bench, each, dtype)
        for each, dtype in zip(bench.outputs, call.dtypes[len(inputs) :], strict=False)
    ]
    if any(map(operator.is_not, native + outputs, inputs + bench.outputs)):
        yield from converted("native", bench, native, outputs)
    if call.op == "add.reduce" and inputs[0].dtype == bool and len(call.axes) == inputs[0].ndim:
        yield "count", partial(np.count_nonzero, inputs[0])
    if call.cast and bench.outputs and any(isinstance(each, np.number) for each in inputs):
        weak = [each.item() if isinstance(each, np.number) else each for each in inputs]
        yield "python_scalar", into_own_result(bench, weak)


def _native(bench: Bench, item: Any, dtype: Any) -> Any:
    if is_array(item):
        return item if item.dtype == dtype and item.flags.aligned else like(item, dtype)
    if bench.method == "at" and np.asarray(item).dtype != dtype:
        return np.array(item).astype(dtype)
    return item


def into_own_result(bench: Bench, inputs: Sequence[Any]) -> Work:
    """For inputs whose result has another dtype or order than the recorded one."""
    results = bench.bind(inputs, [])() if bench.outputs else ()
    results = results if isinstance(results, tuple) else (results,)
    return bench.bind(inputs, [like(np.asarray(each)) for each in results])


def layouts(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    arrays = [each for each in call.inputs + call.outputs[: len(bench.outputs)] if each.shape]
    if call.overlap:
        yield "apart", bench.recorded()
    if bench.method == "at":
        return
    orders = {tuple(inner_axes(a)) for a in arrays if size_of(a) == max(map(size_of, arrays))}
    if call.op in PRODUCTS:
        orderly = all(map(is_dense, arrays))
    elif bench.ufunc:
        # Slices with long rows, as a stencil takes them, cannot all be made contiguous.
        is_fine = is_dense if short_run(arrays, call.axes) else _has_dense_rows
        orderly = all(map(is_fine, arrays)) and len(orders) == 1
    else:
        orderly = call.op == "copy" or all(map(is_c_contiguous, arrays))
    if not orderly:
        dense, outputs = ([_in_c_order(a) for a in side] for side in (inputs, bench.outputs))
        yield from converted("contiguous", bench, dense, outputs)
    if call.op in ("argmax", "argmin") and len(call.axes) == 1 and inputs[0].ndim > 1:
        axis = call.axes[0] % inputs[0].ndim
        order = [axis, *(each for each in reversed(range(inputs[0].ndim)) if each != axis)]
        yield "axis_inside", bench.bind([like(inputs[0], order=order)])
    if bench.outputs and not bench.method and not call.cast and not short_run(arrays):
        shape = bench.outputs[0].shape
        full = [
            each if np.shape(each) == shape else like(np.broadcast_to(each, shape), dtype)
            for each, dtype in zip(inputs, call.dtypes, strict=False)
        ]
        if any(map(operator.is_not, full, inputs)):
            yield from converted("filled", bench, full)


def _has_dense_rows(operand: Operand) -> bool:
    return all(operand.strides[axis] == operand.itemsize for axis in inner_axes(operand)[:1])


def _in_c_order(item: Any) -> Any:
    if not is_array(item) or item.flags.c_contiguous:
        return item
    return like(item, order=range(item.ndim)[::-1])
