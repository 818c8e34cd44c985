"""What an op would cost inside a fused loop. This runs in the worker."""

from __future__ import annotations

import ctypes
from functools import cache, partial
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath

from whichloop.measure.bench import Bench, like
from whichloop.measure.timing import Work, fastest
from whichloop.model.shapes import BLOCK_ELEMENTS, size_of

# The functions that compilers of array expressions leave to the C library, by their names there.
LIBM = {
    name: name.replace("arc", "a")
    for name in """
        sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh
        exp exp2 expm1 log log2 log10 log1p sqrt cbrt hypot fmod erf erfc
    """.split()  # noqa: SIM905
} | {"power": "pow", "remainder": "fmod"}

# Places in NumPy's ufunc C API of PyUFunc_d_d and its kin, which apply a C function to arrays.
_GENERIC_LOOPS = {("float64", 1): 5, ("float32", 1): 6, ("float32", 2): 14, ("float64", 2): 15}


def fused_rates(bench: Bench) -> dict[str, float]:
    """Nanoseconds per element: "cached" with all operands in cache, and "libm" for the C library's
    scalar function on the same values."""
    call = bench.call
    if call.is_boxed or not bench.ufunc or bench.method not in ("", "reduce"):
        return {}
    lead = max(call.inputs + call.outputs, key=size_of)
    if not lead.shape:
        return {}
    block: list[int] = []
    elements = 1
    for length in reversed(lead.shape):  # whole rows first, as cache blocking takes them
        block.insert(0, min(length, max(BLOCK_ELEMENTS // elements, 1)))
        elements *= block[0]
    inputs, outputs = (
        [each[tuple(map(slice, block[-each.ndim :]))] if np.ndim(each) else each for each in side]
        for side in (bench.inputs, bench.outputs)
    )
    works = {"cached": bench.recorded(inputs, outputs=outputs)}
    if outputs and bench.name in LIBM and (call.dtypes[0], len(inputs)) in _GENERIC_LOOPS:
        shape = outputs[0].shape
        flat = [like(np.broadcast_to(each, shape), call.dtypes[0]) for each in inputs + outputs]
        works["libm"] = libm_loop(bench.name, flat)
    return {name: ns / elements for name, ns in fastest(works, 500_000).items()}


def libm_loop(name: str, arrays: list[np.ndarray]) -> Work:
    """Work that applies the C library's function to dense inputs, into the last array."""
    dtype, count = arrays[0].dtype, len(arrays)
    function = getattr(ctypes.CDLL(None), LIBM[name] + "f" * (dtype == "float32"))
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
