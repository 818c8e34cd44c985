"""Each call converts its operands before it can work on them."""

from __future__ import annotations

import numpy as np
from numpy.typing import DTypeLike

from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.rewriting import EXACT_KERNELS, exact_kernels, keeps
from whichloop.analysis.advice.words import copied
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite
from whichloop.model.shapes import inputs_of

_PYTHON_NUMBERS = {"bool": "bool", "int": "int64", "float": "float64", "complex": "complex128"}


def _conversion(loop: Loop) -> str:
    given = ", ".join(dict.fromkeys(each.dtype for each in inputs_of(loop)))
    if loop.about.scatters:
        array, values = loop.operands[0].dtype, inputs_of(loop)[-1].dtype
        return f"Its fast loop needs native values of the array's dtype, {array}; it got {values}."
    if loop.cast:
        return f"Each call converts {loop.cast}, since the loop takes only aligned, native dtypes."
    return f"Each call first converts an operand{copied(loop)}: it does not work on {given}."


def _dtypes(call: Call) -> list[np.dtype]:
    return [np.dtype(_PYTHON_NUMBERS.get(each.dtype, each.dtype)) for each in call.inputs]


@remedy(_conversion, "Count with np.count_nonzero.")
def count(call: Call) -> Rewrite | None:
    is_sum = call.about.reduction == "sum" and call.about.method == "reduce"
    if not is_sum or call.inputs[0].dtype != "bool" or call.outputs[0].shape:
        return None
    return Rewrite("np.count_nonzero(a)", "bits") if call.result == np.intp else None


@remedy(_conversion, "Pass the scalar as a Python number, which keeps the array's dtype.")
def python_scalar(call: Call) -> Rewrite | None:
    if not (call.is_elementwise and call.loop.cast) or call.takes_out or call.options:
        return None
    arrays = [np.dtype(each.dtype) for each in call.arrays.values()]
    if not arrays or any(each.kind not in "fc" for each in arrays):
        return None
    weak = [
        name if each.shape or each.dtype in _PYTHON_NUMBERS else f"{name}.item()"
        for name, each in zip(call.names, call.inputs, strict=True)
    ]
    assumes = f"{np.result_type(*arrays)} is precise enough"
    is_changed = weak != list(call.names) and call.result.kind != "b"
    return Rewrite(call.written(*weak), "narrowed", assumes=assumes) if is_changed else None


@remedy(_conversion, "Give the keys the dtype of the sorted array.")
def keys(call: Call) -> Rewrite | None:
    if not call.about.searches:
        return None
    array, given = _dtypes(call)
    if array == given or array.kind not in "iuf" or given.kind not in "iu" + array.kind:
        return None
    code = call.written("a", "np.asarray(b).astype(a.dtype)")
    return Rewrite(code, "bits", assumes=f"{array} holds the keys exactly")


def _wanted(call: Call) -> list[DTypeLike]:
    """The dtypes in which the call works on its inputs."""
    about, given = call.about, _dtypes(call)
    if about.scatters:
        return [given[0].name, np.intp, given[0].name]
    if about.indices is not None:
        return [given[0].name, np.intp] if about.indices else [np.intp, float]
    if about.searches or about.product:
        return [np.result_type(*given)] * len(given)
    if call.loop.is_linear:
        return list(call.loop.dtypes.inputs)
    return [each.name for each in given]


@remedy(_conversion, "Convert the operand to the dtype that the loop works in.", 1.4)
def native(call: Call) -> Rewrite | None:
    setup, is_safe = [], True
    for name, operand, given, wanted in zip(
        call.names, call.inputs, _dtypes(call), [np.dtype(x) for x in _wanted(call)], strict=False
    ):
        is_scatter = call.about.scatters
        if (operand.shape or is_scatter) and (given != wanted or not operand.aligned):
            if is_scatter and (name == "a" or not np.can_cast(given, wanted, "same_kind")):
                return None  # The caller's array has to be the one that is written.
            setup.append(f"{name} = np.array({name}, '{wanted}')")
            is_safe &= not is_scatter or wanted.kind in "iu" or np.can_cast(given, wanted)
    dtype = "".join(call.loop.dtypes.outputs[:1])
    if call.takes_out and not (call.outputs[0].dtype == dtype and call.outputs[0].aligned):
        setup.append(f"out = np.empty(out.shape, '{dtype}')")
        return Rewrite(call.code, "narrowed", "\n".join(setup), assumes=f"`out` may be {dtype}")
    promise = keeps(call) if is_safe else "values"
    return Rewrite(call.code, promise, "\n".join(setup)) if setup else None


def _casts(loop: Loop) -> str | None:
    return _conversion(loop) if loop.cast else None


_KERNELS = Remedy("exact_kernels", exact_kernels, _casts, EXACT_KERNELS)
CAUSE = Cause("cast", remedies=[count, python_scalar, keys, native, _KERNELS])
