"""Set up a described call on private memory. This runs in the worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy._core import umath
from numpy.typing import DTypeLike

from whichloop.measure.calls import Call
from whichloop.measure.rebuild import rebuild
from whichloop.measure.timing import Work
from whichloop.model.data import Operand
from whichloop.model.shapes import PRODUCTS, inner_axes, size_of

_PYTHON_NUMBERS = ("bool", "int", "float", "complex")
_NEAR = 8
_PERIOD = 1 << 16  # longer than a branch predictor's memory


class Bench:
    """A call's operands, and the means to run it on these or on others."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.name, _, self.method = call.op.partition(".")
        self.ufunc = self._find_ufunc()
        self.inputs = [self._input(i) for i in range(len(call.inputs))]
        # Ufuncs write to arrays that exist, since page faults are counted apart.
        takes_out = call.kind == "elementwise" and self.method != "at"
        self.outputs = [_array(each) for each in call.outputs if takes_out and each.is_array]

    def bind(
        self,
        inputs: Sequence[Any] | None = None,
        outputs: Sequence[np.ndarray] | None = None,
        *,
        ufunc: np.ufunc | None = None,
        dtype: DTypeLike | None = None,
    ) -> Work:
        """The call, with whatever is given in place of its own. Other inputs choose their own
        loop, unless `dtype` is given."""
        call, ufunc = self.call, ufunc or self.ufunc
        inputs = self.inputs if inputs is None else inputs
        outputs = self.outputs if outputs is None else outputs
        if call.op == "einsum":
            return partial(np.einsum, call.detail or "", *inputs)
        if call.op in PRODUCTS:
            return partial(getattr(np, call.op), *inputs)
        if ufunc is None:
            return self._function(*inputs)
        if self.method == "at":
            return partial(ufunc.at, *inputs)
        if call.kind == "reduction":
            axis = call.axes if self.method == "reduce" else call.axes[0]
            return partial(getattr(ufunc, self.method), inputs[0], axis, dtype)
        options: dict[str, Any] = {"signature": call.dtypes} if dtype and call.cast else {}
        return partial(ufunc, *inputs, **options, **({"out": tuple(outputs)} if outputs else {}))

    def recorded(self, inputs: Sequence[Any] | None = None, **changes: Any) -> Work:
        """The call in the dtype that it worked in."""
        return self.bind(inputs, dtype=self.call.dtypes[0] if self.ufunc else None, **changes)

    def overlapping(self) -> Work:
        """The call with its output shifted over an input, as recorded."""
        assert self.call.overlap
        i, ahead = self.call.overlap
        given = self.inputs[i]
        both = Operand(str(given.dtype), (2, *given.shape), (ahead, *given.strides))
        source, target = rebuild(both)
        source[...] = given
        return self.bind([*self.inputs[:i], source, *self.inputs[i + 1 :]], [target])

    def _find_ufunc(self) -> np.ufunc | None:
        if self.call.kind not in ("elementwise", "reduction"):
            return None
        if self.call.origin:
            from whichloop.measure.replay import ufunc_at

            ufunc = ufunc_at(self.call.origin)
        else:
            ufunc = getattr(umath, self.name, None)
        if not isinstance(ufunc, np.ufunc):
            raise LookupError(f"no ufunc {self.name} in a new interpreter")
        return ufunc

    def _input(self, i: int) -> Any:
        call = self.call
        operand, values = call.inputs[i], call.values[i]
        if not operand.is_array:
            assert values is not None
            return values[0].item() if operand.dtype in _PYTHON_NUMBERS else values[0]
        if (i == 1 and (self.method == "at" or call.op in ("take", "getitem"))) or (
            i == 0 and call.op == "bincount"
        ):
            indexed = call.outputs[0] if call.op == "bincount" else call.inputs[0]
            values = picks() % min(indexed.shape, default=1)
        array = _array(operand, values)
        if i == 0 and call.op == "searchsorted":
            array.sort()
        return array

    def _function(self, array: np.ndarray, *rest: Any) -> Work:
        call = self.call
        match call.op:
            case "argmax" | "argmin":
                return partial(
                    getattr(array, call.op), call.axes[0] if call.axes[1:] == () else None
                )
            case "sort" | "argsort":
                return partial(getattr(np, call.op), array, kind=call.detail)
            case "ravel" | "reshape":
                return array.ravel
            case "copy":
                return array.copy
            case "getitem" if call.detail == "fancy":
                return partial(array.__getitem__, (slice(None),) * self._taken_axis() + rest)
            case "take":
                flat = call.outputs[0].shape == (call.inputs[1].shape if rest else ())
                return partial(array.take, *rest or [0], None if flat else self._taken_axis())
            case "searchsorted":
                return partial(array.searchsorted, *rest or [self._searched_scalar()])
            case "bincount":
                return partial(np.bincount, array, *rest)
        raise LookupError(f"{call.op} cannot be repeated")

    def _taken_axis(self) -> int:
        shape, result = self.call.inputs[0].shape, self.call.outputs[0].shape
        index = self.call.inputs[1].shape if self.call.inputs[1:] else ()
        for axis in range(len(shape)):
            if shape[:axis] + index + shape[axis + 1 :] == result:
                return axis
        raise LookupError("its index cannot be rebuilt")

    def _searched_scalar(self) -> float:
        return 1 if np.dtype(self.call.inputs[0].dtype).kind in "iu" else 1.0


def like(array: np.ndarray, dtype: DTypeLike | None = None, order: Sequence[int] = ()) -> Any:
    """A dense copy, whose axes lie in `order` (innermost first) or else as the array's do. It is
    allocated as the operands are, so that alignment favours neither."""
    dtype = np.dtype(dtype or array.dtype)
    order = order or inner_axes(Operand("", array.shape, array.strides))
    strides, stride = [dtype.itemsize] * array.ndim, dtype.itemsize
    for axis in order:
        strides[axis] = stride
        stride *= array.shape[axis]
    copy = rebuild(Operand(dtype.str, array.shape, tuple(strides)))
    np.copyto(copy, array, casting="unsafe")
    return copy


@cache
def picks() -> np.ndarray:
    """Random numbers below 2**16, from a hash: importing numpy.random would take far longer."""
    state = np.arange(1, _PERIOD + 1, dtype="u8")
    for _ in range(2):
        state *= np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(48)).astype(np.intp)


def spread(values: np.ndarray, size: int) -> np.ndarray:
    """`size` values like the sampled ones. Each is drawn from those sampled near its place, so that
    what was smooth or in one region stays so, and what was random does too."""
    if len(values) >= min(size, _PERIOD):
        return np.resize(values[:size], size)
    period = min(size, _PERIOD)
    near = np.arange(period) * len(values) // period + picks()[:period] % _NEAR - _NEAR // 2
    return np.resize(values.take(near, mode="clip"), size)


def _array(operand: Operand, values: np.ndarray | None = None) -> np.ndarray:
    if operand.dtype == "object":  # Its place is taken by numbers of the same size.
        operand = replace(operand, dtype=np.dtype(np.intp).name)
    array = rebuild(operand)
    if operand.is_output:
        return array
    if values is None:
        values = picks() / _PERIOD + 0.5
        values = values * {"f": 1, "c": 1 + 1j}.get(array.dtype.kind, 9)
        if array.dtype == bool:  # A boolean product stops at its first hit, so these are sparse.
            values = picks() % 8 == 0
    np.copyto(array, spread(values, size_of(operand)).reshape(array.shape), casting="unsafe")
    return array
