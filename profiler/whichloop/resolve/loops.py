"""Name one row: its op, its loop, and where its time went."""

import math
import os
import sys
import timeit
from functools import cache, partial
from typing import cast

import numpy as np

from whichloop.model.data import OVERFLOW, Kind, Loop, Sides
from whichloop.model.limits import LARGE_LOOP, SHORT_LOOP
from whichloop.native.symbols import symbol_at, target_of
from whichloop.record.hooks import GUFUNC_FAMILIES
from whichloop.record.raw import RawRow
from whichloop.resolve.operands import casts, dtypes, layouts, name_operands

_BLAS_DTYPES = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128"}


def name_loop(row: RawRow, ms_per_tick: float) -> Loop:
    """All but the row's origin, and the verdict on what ran."""
    op, kind = _op_and_kind(row)
    operands = name_operands(row)
    text = row.sample.text
    loop = Loop(
        op,
        kind,
        dtypes=dtypes(row, operands),
        layouts=layouts(row, operands, kind),
        cast=casts(row, operands, op),
        buffered=row.buffered,
        overlap=row.overlap,
        detail=text.decode() if text else row.index_kind,
        keywords={name: str(value) for name, value in row.sample.keywords.items()},
        operands=operands,
        calls=row.calls,
        errors=row.calls if row.failed else 0,
        elements=row.elements,
        inner_calls=row.inner_calls,
        self_ms=row.own * ms_per_tick,
        bytes_allocated=row.allocated,
    )
    if row.fault_calls:
        loop.page_faults = round(row.faults * row.calls / row.fault_calls)
    if row.loop:
        symbol = symbol_at(row.loop.address)
        loop.symbol = symbol.name
        loop.library = symbol.library and os.path.basename(symbol.library)
        loop.target = target_of(symbol.name) if symbol.name else None
        loop.size_path = _size_class(loop.inner)
    _split_time(loop, row, ms_per_tick)
    if row.path:
        loop.symbol, loop.target, loop.branch, loop.size_path, loop.ran = row.path
        loop.via, loop.evidence = loop.symbol, "declared"
    if row.blas:
        loop.blas = row.blas.name
        loop.blas_library = os.path.basename(os.path.realpath(row.blas.library))
        loop.blas_threads = row.sample.blas_threads
        loop.blas_calls, loop.flops = row.blas_calls, row.flops
        loop.untimed_calls = row.untimed_calls
        loop.mnk = tuple(size for size in row.sample.mnk if size >= 0)
        if kind == "blas":
            loop.dtypes, loop.library = Sides((_BLAS_DTYPES[op[0]],)), loop.blas_library
    elif op == "matmul" and row.loop:
        per_product = 8 if "complex" in loop.dtypes.outputs[0] else 2
        loop.flops = float(per_product * math.prod(row.sample.dimensions) * row.inner_calls)
    return loop


def _op_and_kind(row: RawRow) -> tuple[str, Kind]:
    if row.op is None:
        return (row.blas.name, "blas") if row.blas else (OVERFLOW, "overflow")
    op, kind, identity = row.op
    if kind == "gufunc":
        for module, family in GUFUNC_FAMILIES.items():
            if id(getattr(sys.modules.get(module), op, None)) == identity:
                # solve1, svd_s and rfft_n_even are variants of solve, svd and rfft.
                op = f"{family}.{op.partition('_')[0].removesuffix('1')}"
    if row.method:
        op = f"{op}.{row.method}"
    if row.is_reduction:
        return op, "reduction"
    return op, "elementwise" if kind == "object" else cast(Kind, kind)


def _size_class(inner: float | None) -> str | None:
    if inner is None:
        return None
    return "short" if inner < SHORT_LOOP else "medium" if inner < LARGE_LOOP else "large"


def _split_time(loop: Loop, row: RawRow, ms_per_tick: float) -> None:
    """Long inner calls are all timed, and short ones sampled."""
    if not row.timed_elements:
        return
    # The recorder's measure of the work: elements for a ufunc, else entries to the inner routine.
    work = row.elements if loop.inner else row.inner_calls or row.blas_calls
    scale = work / row.timed_elements
    loop.loop_ms = min(max(row.timed, 0) * scale * ms_per_tick, loop.self_ms)
    rest = loop.self_ms - loop.loop_ms
    copies = loop.buffered or (not row.loop and row.allocated > 2 * loop.result_bytes * row.calls)
    loop.dispatch_ms = min(rest, loop.calls * _dispatch_ms()) if copies else rest
    loop.buffer_ms = rest - loop.dispatch_ms


@cache
def _dispatch_ms() -> float:
    """What a call through NumPy's general iterator costs here before it does any work."""
    column, row = np.ones((2, 1)), np.ones(2)
    return min(timeit.repeat(partial(np.add, column, row), number=20, repeat=5)) / 20 * 1e3
