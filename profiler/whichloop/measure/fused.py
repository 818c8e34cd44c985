"""What an op would cost inside a fused loop. This runs in the worker."""

from __future__ import annotations

import ctypes
from functools import cache, partial
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath

from whichloop.measure.code import Names, bound
from whichloop.measure.timing import Work, fastest
from whichloop.model.calls import Call
from whichloop.model.shapes import BLOCK_ELEMENTS, size_of

# Places in NumPy's ufunc C API of PyUFunc_d_d and its kin, which apply a C function to arrays.
_GENERIC_LOOPS = {("float64", 1): 5, ("float32", 1): 6, ("float32", 2): 14, ("float64", 2): 15}


def fused_rates(call: Call, operands: Names, names: Names) -> tuple[float, float]:
    """Nanoseconds per element with all operands in cache, and in the C library's scalar function
    on the same values. Each is zero where it does not apply."""
    lead = max(call.inputs + call.outputs, key=size_of)
    if not (call.is_elementwise or call.about.method == "reduce") or not lead.shape:
        return 0.0, 0.0
    block: list[int] = []
    elements = 1
    for length in reversed(lead.shape):  # whole rows first, as cache blocking takes them
        block.insert(0, min(length, max(BLOCK_ELEMENTS // elements, 1)))
        elements *= block[0]
    inputs = {
        name: each[tuple(map(slice, block[-each.ndim :]))] if np.ndim(each) else each
        for name, each in operands.items()
        if name != "out"
    }
    works = {"cached": bound(call.written(*inputs), inputs, names)}
    if call.is_elementwise:
        out, dtype = works["cached"](), call.loop.dtypes.inputs[0]
        works["cached"] = bound(call.written(*inputs, out="out"), inputs | {"out": out}, names)
        if call.about.libm and (dtype, len(inputs)) in _GENERIC_LOOPS:
            flat = [np.broadcast_to(each, out.shape) for each in (*inputs.values(), out)]
            works["libm"] = libm_loop(call.about.libm, [a.astype(dtype, "C") for a in flat])
    times = fastest(works, 500_000)
    return times["cached"] / elements, times.get("libm", 0.0) / elements


def libm_loop(name: str, arrays: list[np.ndarray]) -> Work:
    """Work that applies the C library's function to dense inputs, into the last array."""
    dtype, count = arrays[0].dtype, len(arrays)
    function = getattr(ctypes.CDLL(None), name + "f" * (dtype == "float32"))
    loop = _api()[_GENERIC_LOOPS[dtype.name, count - 1]]
    pointers: Any = (ctypes.c_void_p * count)(*(each.ctypes.data for each in arrays))
    pointers.owners = arrays
    return partial(
        ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)(loop),
        pointers,
        (ctypes.c_ssize_t * 1)(arrays[0].size),
        (ctypes.c_ssize_t * count)(*[dtype.itemsize] * count),
        function,
    )


@cache
def _api() -> Any:
    prototype = ctypes.PYFUNCTYPE(
        ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p
    )
    return prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(_multiarray_umath._UFUNC_API, None)
