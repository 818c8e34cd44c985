"""Time a call beside the changes that might help it. This runs in the worker.

Each trial has the name of a remedy in `whichloop.advice`. Where a remedy needs operands in another
form, "<name>_copy" is the time that converting them takes.
"""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from whichloop.naming.rates.bench import Bench, like, picks
from whichloop.naming.rates.calls import Call
from whichloop.naming.rates.fused import fused_rates
from whichloop.naming.rates.shapes import (
    PRODUCTS,
    as_matmul,
    inner_axes,
    is_c_contiguous,
    is_dense,
    short_run,
    size_of,
)
from whichloop.naming.rates.timing import Work, fastest

Trials = Iterator[tuple[str, Work]]

_WITH_VECTOR_LOOPS = {"float16": "float32", "float64": "float32", "int64": "int32"}
_WITH_VECTOR_LOOPS |= {np.dtype("g").name: "float64", np.dtype("G").name: "complex128"}
_ARITHMETIC = {"add", "subtract", "multiply", "divide", "square", "negative", "absolute"}
_ARITHMETIC |= {"maximum", "minimum", "less", "greater", "less_equal", "greater_equal", "equal"}
_TINY = 512  # elements: no change to so small a call matters beside its dispatch


def measure(call: Call) -> dict[str, float]:
    """Nanoseconds for one call of the recorded size: "replay" as recorded, and each remedy."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"), _one_thread():
        bench = Bench(call)
        if call.is_boxed:
            works = dict(_numeric(bench))
        else:
            works = {"replay": bench.overlapping() if call.overlap else bench.recorded()}
            if max(map(size_of, call.inputs + call.outputs)) > _TINY or call.op in PRODUCTS:
                for family in _PRODUCT_FAMILIES if call.op in PRODUCTS else _FAMILIES:
                    works.update(family(bench))
        rates = {name: ns * call.scale for name, ns in fastest(works).items()}
        return rates | fused_rates(bench)


def _one_thread() -> Any:
    """A threaded BLAS call waits for its slowest thread, so on a busy machine its time is noise."""
    return _thread_pools().limit(limits=1)


_thread_pools = cache(ThreadpoolController)


def _converted(name: str, bench: Bench, inputs: Sequence[Any], work: Work | None = None) -> Trials:
    changed = [(new, old) for new, old in zip(inputs, bench.inputs, strict=True) if new is not old]

    def convert() -> None:
        for new, old in changed:
            np.copyto(new, old, casting="unsafe")

    yield name, work or bench.recorded(inputs)
    yield f"{name}_copy", convert


def _is_array(item: Any) -> bool:
    return isinstance(item, np.ndarray) and item.ndim > 0


def _with_dtype(bench: Bench, dtype: str) -> list[Any]:
    return [like(each, dtype) if _is_array(each) else each for each in bench.inputs]


def _numeric(bench: Bench) -> Trials:
    """Objects were replaced by integers. Those suit every function that floats do not."""
    inputs = bench.inputs
    if bench.call.op in PRODUCTS:
        inputs = _with_dtype(bench, "float64")
    yield "numeric", bench.bind(inputs, [])


def _casts(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    wanted = [np.dtype(each.dtype.name) if _is_array(each) else None for each in inputs]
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
        yield from _converted("native", bench, native, bench.recorded(native, outputs=outputs))
    if call.op == "add.reduce" and inputs[0].dtype == bool and len(call.axes) == inputs[0].ndim:
        yield "count", partial(np.count_nonzero, inputs[0])
    if call.cast and bench.outputs and any(isinstance(each, np.number) for each in inputs):
        weak = [each.item() if isinstance(each, np.number) else each for each in inputs]
        yield "python_scalar", _into_own_result(bench, weak)


def _native(bench: Bench, item: Any, dtype: Any) -> Any:
    if _is_array(item):
        return item if item.dtype == dtype and item.flags.aligned else like(item, dtype)
    if bench.method == "at" and np.asarray(item).dtype != dtype:
        return np.array(item).astype(dtype)
    return item


def _into_own_result(bench: Bench, inputs: Sequence[Any]) -> Work:
    """For inputs whose result has another dtype or order than the recorded one."""
    results = bench.bind(inputs, [])() if bench.outputs else ()
    results = results if isinstance(results, tuple) else (results,)
    return bench.bind(inputs, [like(np.asarray(each)) for each in results])


def _layouts(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    arrays = [each for each in call.inputs + call.outputs[: len(bench.outputs)] if each.shape]
    if call.overlap:
        yield "apart", bench.recorded()
    if bench.method == "at":
        return
    orders = {tuple(inner_axes(a)) for a in arrays if size_of(a) == max(map(size_of, arrays))}
    if bench.ufunc or call.op in PRODUCTS:
        orderly = all(map(is_dense, arrays)) and (len(orders) == 1 or call.op in PRODUCTS)
    else:
        orderly = all(map(is_c_contiguous, arrays))
    if not orderly:
        dense, outputs = ([_in_c_order(a) for a in side] for side in (inputs, bench.outputs))
        same_outputs = all(map(operator.is_, outputs, bench.outputs))
        trials = _converted("contiguous", bench, dense, bench.recorded(dense, outputs=outputs))
        # NumPy lays out a new result like the inputs, but an out= array is the program's own.
        yield from (each for each in trials if same_outputs or each[0] == "contiguous")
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
        if call.scalar and any(map(operator.is_not, full, inputs)):
            yield from _converted("filled", bench, full)


def _in_c_order(item: Any) -> Any:
    if not _is_array(item) or item.flags.c_contiguous:
        return item
    return like(item, order=range(item.ndim)[::-1])


def _short_loops(bench: Bench) -> Trials:
    call, ufunc = bench.call, bench.ufunc
    if not ufunc or bench.method in ("at", "outer"):
        return
    arrays = [each for each in call.inputs + call.outputs[: len(bench.outputs)] if each.shape]
    if not (short := short_run(arrays, call.axes)):
        return
    axis, lead = short[0], max(arrays, key=size_of)
    order = [each - len(lead.shape) for each in inner_axes(lead)]
    order = [*order[1:], axis]
    turned = [
        like(each, order=order) if np.shape(each) == lead.shape else each for each in bench.inputs
    ]
    outputs = [like(each, order=order) for each in bench.outputs]
    yield "long_inside", bench.recorded(turned, outputs=outputs)

    def columns(item: Any) -> list[Any]:
        if not _is_array(item):
            return [item] * lead.shape[axis]
        return list(np.moveaxis(np.broadcast_to(item, lead.shape), axis, 0))

    parts = columns(bench.inputs[0])
    if bench.method == "reduce" and call.axes == (axis,):
        if call.op == "add.reduce" and axis == -1 and parts[0].dtype.char in "fdFD":
            yield "ones", partial(np.matmul, bench.inputs[0], np.ones(len(parts), parts[0].dtype))
        yield "fold", partial(reduce, partial(ufunc, dtype=call.dtypes[0]), parts)
    elif bench.method == "reduce" and axis not in call.axes and len(call.axes) == parts[0].ndim:
        yield "each_column", lambda: [ufunc.reduce(each, None, call.dtypes[0]) for each in parts]
    elif len(bench.outputs) == 1:
        sides = [columns(each) for each in bench.inputs] + [np.moveaxis(bench.outputs[0], axis, 0)]
        yield "each_column", lambda: [ufunc(*each) for each in zip(*sides, strict=True)]


def _values(bench: Bench) -> Trials:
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
    for name, is_odd in kinds.items():
        odd = [i for i in floats if is_odd(np.asarray(call.values[i])).any()]
        if odd:
            plain = Bench(call._replace(values=_tamed(call, odd, is_odd)))
            yield name, plain.recorded()
    exponent = bench.inputs[-1]
    if call.op == "power" and bench.outputs and np.ndim(exponent) == 0 and exponent in range(2, 7):
        yield "multiply", partial(reduce, operator.mul, [bench.inputs[0]] * int(exponent))


def _tamed(call: Call, odd: list[int], is_odd: Callable[..., Any]) -> tuple[Any, ...]:
    def tame(values: Any) -> np.ndarray:
        ordinary = 0.5 + picks()[: len(values)] / 2**17
        return np.where(is_odd(values), ordinary.astype(values.dtype), values)

    return tuple(tame(each) if i in odd else each for i, each in enumerate(call.values))


def _scalar_loops(bench: Bench) -> Trials:
    call = bench.call
    if not call.scalar or bench.method == "at":
        return
    dtype = call.dtypes[0]
    # Only a ufunc is seen to run scalar. Of the rest, only those in odd widths are suspected.
    if dtype in _WITH_VECTOR_LOOPS and not call.cast and (bench.ufunc or "64" not in dtype):
        other = _with_dtype(bench, _WITH_VECTOR_LOOPS[dtype])
        other = [each.item() if isinstance(each, np.number) else each for each in other]
        yield _WITH_VECTOR_LOOPS[dtype], _into_own_result(bench, other)
    if bench.outputs and dtype in ("float32", "float64") and bench.name not in _ARITHMETIC:
        from whichloop import kernels

        if isinstance(kernel := getattr(kernels, bench.name, None), np.ufunc):
            yield "accelerate", bench.bind(ufunc=kernel)


def _products(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    dtype = np.result_type(*inputs)
    if dtype.char not in "fdFD" and not (call.op == "einsum" and len(inputs) == 1):
        name = {"e": "float32", "?": "float32", "G": "complex128"}.get(dtype.char, "float64")
        inputs = _with_dtype(bench, name)
        work = bench.bind(inputs)
        if call.op == "einsum":
            work = _optimized(call, inputs)
        yield from _converted("as_float", bench, inputs, work)
    elif call.op == "einsum" and len(inputs) > 1 and not call.blas:
        if turns := as_matmul(call.detail or ""):
            pair = [each.mT if turn else each for each, turn in zip(inputs, turns, strict=True)]
            yield "matmul", partial(np.matmul, *pair)
        else:
            yield "optimize", _optimized(call, inputs)
    elif call.op in ("dot", "inner", "matmul") and max(map(np.ndim, inputs)) > 2:
        a, b = inputs
        axis = -1 if call.op == "inner" or b.ndim == 1 else -2
        if call.op != "matmul" or min(a.ndim, b.ndim) <= 2:
            yield "tensordot", partial(np.tensordot, a, b, (-1, axis))
        elif b.shape[-1] == 1:
            yield "einsum", partial(np.einsum, "...ij,...jk->...ik", a, b)


def _optimized(call: Call, inputs: Sequence[Any]) -> Work:
    return partial(np.einsum, call.detail or "", *inputs, optimize=True)


_FAMILIES = (_casts, _layouts, _short_loops, _values, _scalar_loops)
_PRODUCT_FAMILIES = (_casts, _layouts, _products)
