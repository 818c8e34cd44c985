"""Time a call beside the changes that might help it. This runs in the worker.

Each trial has the name of a remedy in `whichloop.advice`. Where a remedy needs operands in another
form, "<name>_copy" is the time that converting them takes.
"""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from whichloop.measure.bench import Bench
from whichloop.measure.calls import Call
from whichloop.measure.fused import fused_rates
from whichloop.measure.loop_trials import odd_values, rewrites, scalar_loops, short_loops
from whichloop.measure.operand_trials import (
    Trials,
    casts,
    converted,
    layouts,
    with_dtype,
)
from whichloop.measure.timing import Work, fastest
from whichloop.model.shapes import (
    PRODUCTS,
    as_matmul,
    size_of,
)

_TINY = 512  # elements: no change to so small a call matters beside its dispatch


def measure(call: Call) -> dict[str, float]:
    """Nanoseconds for one call of the recorded size: "replay" as recorded, and each remedy."""
    # Once glibc has freed so large a block, it keeps smaller ones for reuse. So the trials'
    # temporaries take no page faults, which are counted apart.
    np.empty(30 << 20, "u1")
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"), _one_thread():
        bench = Bench(call)
        rates = {name: ns * call.scale for name, ns in fastest(works_of(bench)).items()}
        return rates | fused_rates(bench)


def works_of(bench: Bench) -> dict[str, Work]:
    call = bench.call
    if call.is_boxed:
        return dict(_numeric(bench))
    works = {"replay": bench.overlapping() if call.overlap else bench.recorded()}
    if max(map(size_of, call.inputs + call.outputs)) > _TINY or call.op in PRODUCTS:
        for family in _PRODUCT_FAMILIES if call.op in PRODUCTS else _FAMILIES:
            with contextlib.suppress(TypeError, ValueError):  # NumPy has no loop for a change.
                works.update(family(bench))
    return works


def _one_thread() -> Any:
    """A threaded BLAS call waits for its slowest thread, so on a busy machine its time is noise."""
    return _thread_pools().limit(limits=1)


_thread_pools = cache(ThreadpoolController)


def _numeric(bench: Bench) -> Trials:
    """Objects were replaced by integers. Those suit every function that floats do not."""
    inputs = bench.inputs
    if bench.call.op in PRODUCTS:
        inputs = with_dtype(bench, "float64")
    yield "numeric", bench.bind(inputs, [])


def _products(bench: Bench) -> Trials:
    call, inputs = bench.call, bench.inputs
    dtype = np.result_type(*inputs)
    if dtype.char not in "fdFD" and not (call.op == "einsum" and len(inputs) == 1):
        name = {"e": "float32", "?": "float32", "G": "complex128"}.get(dtype.char, "float64")
        inputs = with_dtype(bench, name)
        work = bench.bind(inputs)
        if call.op == "einsum":
            work = _optimized(call, inputs)
        yield from converted("as_float", bench, inputs, work=work)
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


_FAMILIES = (casts, layouts, short_loops, odd_values, rewrites, scalar_loops)
_PRODUCT_FAMILIES = (casts, layouts, _products)
