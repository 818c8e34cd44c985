"""Trials that lead a call to other loops, or give it other values. This runs in the worker."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any

import numpy as np

from whichloop.measure.bench import Bench, like, picks
from whichloop.measure.calls import Call
from whichloop.measure.operand_trials import (
    Trials,
    into_own_result,
    is_array,
    with_dtype,
)
from whichloop.measure.timing import Work
from whichloop.model.shapes import (
    inner_axes,
    short_run,
    size_of,
)

_WITH_VECTOR_LOOPS = {"float16": "float32", "float64": "float32", "int64": "int32"}
_WITH_VECTOR_LOOPS |= {np.dtype("g").name: "float64", np.dtype("G").name: "complex128"}
_ARITHMETIC = {"add", "subtract", "multiply", "divide", "square", "negative", "absolute"}
_ARITHMETIC |= {"maximum", "minimum", "less", "greater", "less_equal", "greater_equal", "equal"}


def short_loops(bench: Bench) -> Trials:
    call, ufunc, first = bench.call, bench.ufunc, bench.inputs[0]
    arrays = [each for each in call.inputs + call.outputs[: len(bench.outputs)] if each.shape]
    if bench.method == "at" or not (short := short_run(arrays, call.axes)):
        return
    axis, lead = short[0], max(arrays, key=size_of)

    def columns(item: Any) -> list[Any]:
        if not is_array(item):
            return [item] * lead.shape[axis]
        whole = item if item.shape == lead.shape else np.broadcast_to(item, lead.shape)
        return list(np.moveaxis(whole, axis, 0))

    def by_column(function: Callable[..., Any], *operands: Any) -> Work:
        calls = list(zip(*map(columns, operands), strict=True))
        return lambda: [function(*each) for each in calls]

    parts, along = columns(first), call.axes == (axis,)
    if call.op == "copy":
        yield "each_column", by_column(np.copyto, like(first), first)
    if call.op in ("argmax", "argmin") and along:
        yield "compare_columns", partial(_best_column, parts, call.op == "argmax")
    if not ufunc:
        return
    order = [*(each - len(lead.shape) for each in inner_axes(lead)[1:]), axis]
    turned, outputs = (
        [like(each, order=order) if np.shape(each) == lead.shape else each for each in side]
        for side in (bench.inputs, bench.outputs)
    )
    yield "long_inside", bench.recorded(turned, outputs=outputs)
    combine = partial(ufunc, dtype=call.dtypes[0])
    if bench.method == "accumulate" and along:
        yield "running", lambda: np.stack(list(accumulate(parts, combine)), axis)
    elif bench.method == "reduce" and along:
        if call.op == "add.reduce" and axis == -1 and first.dtype.char in "fdFD":
            yield "ones", partial(np.matmul, first, np.ones(len(parts), first.dtype))
        yield "fold", partial(reduce, combine, parts)
    elif bench.method == "reduce" and axis not in call.axes and len(call.axes) == parts[0].ndim:
        yield (
            "each_column",
            by_column(partial(ufunc.reduce, axis=None, dtype=call.dtypes[0]), first),
        )
    elif len(bench.outputs) == 1:
        yield (
            "each_column",
            by_column(lambda *a: ufunc(*a[1:], out=a[0]), *bench.outputs, *bench.inputs),
        )


def _best_column(columns: list[np.ndarray], largest: bool) -> np.ndarray:
    beats, keep = (np.greater, np.maximum) if largest else (np.less, np.minimum)
    best, index = columns[0], np.zeros(columns[0].shape, "u1")
    for i, column in enumerate(columns[1:], 1):
        index, best = np.maximum(index, beats(column, best) * np.uint8(i)), keep(column, best)
    return index


def odd_values(bench: Bench) -> Trials:
    """Each kind of unusual value is replaced in turn, which shows the one that is to blame."""
    call = bench.call
    floats = [
        i
        for i, values in enumerate(call.values)
        if values is not None and values.dtype.kind in "fc" and call.inputs[i].shape
    ]
    if not bench.ufunc or not floats:
        return
    kinds: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "no_tiny": lambda x: (x != 0) & (abs(x) < np.sqrt(np.finfo(x.dtype).tiny)),
        "no_nonfinite": lambda x: ~np.isfinite(x),
    }
    if bench.name not in _ARITHMETIC:
        kinds["no_huge"] = lambda x: np.isfinite(x) & (abs(x) > 80)
        kinds["no_zero"] = lambda x: x == 0
    if bench.name.endswith("power") or bench.name.startswith(("log", "sqrt")):
        kinds["no_negative"] = lambda x: x.real < 0
    elif (ufunc := bench.ufunc).nin == ufunc.nout == 1:
        kinds["no_invalid"] = lambda x: np.isnan(ufunc(x)) & np.isfinite(x)
    for name, is_odd in kinds.items():
        odd = [i for i in floats if is_odd(np.asarray(call.values[i])).any()]
        if odd:
            plain = Bench(call._replace(values=_tamed(call, odd, is_odd)))
            yield name, plain.recorded()


def _tamed(call: Call, odd: list[int], is_odd: Callable[..., Any]) -> tuple[Any, ...]:
    def tame(values: Any) -> np.ndarray:
        ordinary = 0.5 + picks()[: len(values)] / 2**17
        return np.where(is_odd(values), ordinary.astype(values.dtype), values)

    return tuple(tame(each) if i in odd else each for i, each in enumerate(call.values))


def rewrites(bench: Bench) -> Trials:
    """The same function from simpler ones."""
    if len(bench.inputs) != 2 or not bench.outputs:
        return
    (a, b), op, whole = bench.inputs, bench.call.op, bench.outputs[0].dtype.kind in "iu"
    if op == "power" and np.ndim(b) == 0 and b in range(2, 7):
        yield "multiply", partial(reduce, operator.mul, [a] * int(b))
    elif op == "floor_divide" and bench.call.scalar:
        yield "floor", lambda: np.floor(a / b).astype(bench.outputs[0].dtype, copy=False)
    elif op == "remainder" and whole and np.ndim(b) == 0:
        yield "subtract_quotient", lambda: a - a // b * b
    elif op == "remainder" and not whole:
        yield "subtract_floor", lambda: a - np.floor(a / b) * b


def scalar_loops(bench: Bench) -> Trials:
    call = bench.call
    if not call.scalar or bench.method == "at":
        return
    dtype = call.dtypes[0]
    # Only a ufunc is seen to run scalar. Of the rest, only those in odd widths are suspected.
    if dtype in _WITH_VECTOR_LOOPS and not call.cast and (bench.ufunc or "64" not in dtype):
        other = with_dtype(bench, _WITH_VECTOR_LOOPS[dtype])
        other = [each.item() if isinstance(each, np.number) else each for each in other]
        yield _WITH_VECTOR_LOOPS[dtype], into_own_result(bench, other)
    if bench.outputs and dtype in ("float32", "float64") and bench.name not in _ARITHMETIC:
        from whichloop import kernels

        if isinstance(kernel := getattr(kernels, bench.name, None), np.ufunc):
            yield "accelerate", bench.bind(ufunc=kernel)
