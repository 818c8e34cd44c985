"""Rebuild the operands of a described call in private memory. This runs in the worker."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from whichloop.measure.rebuild import rebuild
from whichloop.model.calls import Call
from whichloop.model.data import Operand
from whichloop.model.shapes import size_of

_PYTHON_NUMBERS = ("bool", "int", "float", "complex")
_NEAR = 8
_PERIOD = 1 << 16  # longer than a branch predictor's memory


def operands_of(call: Call) -> dict[str, Any]:
    """By their names in the call's code."""
    operands = {name: _input(call, i) for i, name in enumerate(call.names)}
    if call.overlap:
        name, ahead = call.names[call.overlap[0]], call.overlap[1]
        given = operands[name]
        both = Operand(str(given.dtype), (2, *given.shape), (ahead, *given.strides))
        operands[name], operands["out"] = rebuild(both)
        operands[name][...] = given
    elif call.takes_out:
        operands["out"] = rebuild(call.outputs[0])
    return operands


def _input(call: Call, i: int) -> Any:
    operand, values = call.inputs[i], call.values[i]
    if not operand.is_array:
        assert values is not None
        return values[0].item() if operand.dtype in _PYTHON_NUMBERS else values[0]
    if i == call.about.indices:
        indexed = call.inputs[0] if i else call.outputs[0]
        values = _picks() % min(indexed.shape, default=1)
    array = _array(operand, values)
    if i == 0 and call.about.searches:
        array.sort()
    return array


@cache
def _picks() -> np.ndarray:
    """Random numbers below 2**16, from a hash: importing numpy.random would take far longer."""
    state = np.arange(1, _PERIOD + 1, dtype="u8")
    for _ in range(2):
        state *= np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(48)).astype(np.intp)


def _spread(values: np.ndarray, size: int) -> np.ndarray:
    """`size` values like the sampled ones. Each is drawn from those sampled near its place, so that
    what was smooth or in one region stays so, and what was random does too."""
    if len(values) >= min(size, _PERIOD):
        return np.resize(values[:size], size)
    period = min(size, _PERIOD)
    near = np.arange(period) * len(values) // period + _picks()[:period] % _NEAR - _NEAR // 2
    return np.resize(values.take(near, mode="clip"), size)


def _array(operand: Operand, values: np.ndarray | None) -> np.ndarray:
    if operand.dtype == "object":  # Its place is taken by numbers of the same size.
        operand = replace(operand, dtype=np.dtype(np.intp).name)
    array = rebuild(operand)
    if values is None:
        values = _picks() / _PERIOD + 0.5
        values = values * {"f": 1, "c": 1 + 1j}.get(array.dtype.kind, 9)
        if array.dtype == bool:  # A boolean product stops at its first hit, so these are sparse.
            values = _picks() % 8 == 0
    np.copyto(array, _spread(values, size_of(operand)).reshape(array.shape), casting="unsafe")
    return array
