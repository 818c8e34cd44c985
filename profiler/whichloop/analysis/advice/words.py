"""Phrases that say what was recorded."""

from whichloop.analysis.memory import hidden_bytes
from whichloop.model.data import Loop, Operand
from whichloop.model.shapes import inner_axes, inputs_of, is_c_contiguous, is_dense, size_of


def duration(ns: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("us", 1e3)):
        if ns >= 0.9995 * size:
            return f"{ns / size:.3g} {unit}"
    return f"{ns:.3g} ns"


def amount(size: float) -> str:
    for unit, step in (("GB", 1e9), ("MB", 1e6)):
        if size >= 0.9995 * step:
            return f"{size / step:.3g} {unit}"
    return f"{size / 1e3:.3g} kB"


def copied(loop: Loop) -> str:
    extra = hidden_bytes(loop)
    return f" ({amount(extra)} a call)" if extra > 1000 else ""


def times_a_call(loop: Loop) -> str:
    count = loop.blas_calls // loop.calls
    return f": it entered {loop.blas} {count:,} times a call" if loop.blas else ""


def how_it_ran(loop: Loop) -> str:
    via = f" in {loop.via}" if loop.via else ""
    if loop.mix.get("one_lane", 0) > 0.5:
        return f"fed its vector code one element at a time{via}"
    if loop.ran == "scalar":
        return f"ran one element at a time{via}"
    return f"ran as {loop.ran}{via}" if loop.ran else "ran slowly"


def odd_operand(loop: Loop) -> str:
    """The operand that lies worst in memory."""
    arrays = sorted((each for each in loop.operands if each.shape), key=size_of, reverse=True)
    odd = [a for a in arrays if not is_dense(a)] + [a for a in arrays if not is_c_contiguous(a)]
    if not odd:
        return "an operand is not contiguous"
    inputs = inputs_of(loop)
    name = "the output" if odd[0].is_output else "the input"
    if len(inputs) > 1 and not odd[0].is_output:
        name = f"input {inputs.index(odd[0]) + 1}"
    return f"{name} is {_lie(odd[0])} (shape {odd[0].shape}, strides {odd[0].strides})"


def _lie(operand: Operand) -> str:
    strides = [operand.strides[axis] for axis in inner_axes(operand)]
    if min(strides) < 0:
        return "reversed"
    return "broadcast" if 0 in strides else "transposed" if is_dense(operand) else "strided"
