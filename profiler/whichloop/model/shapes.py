"""What follows from the shapes and strides of a call's operands."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from whichloop.model.data import Loop, Operand
from whichloop.model.limits import SHORT_LOOP

HUGE_PAGE = 2 << 20
BLOCK_ELEMENTS = 16_384  # few enough that several operands stay in cache


def inputs_of(loop: Loop) -> list[Operand]:
    return [each for each in loop.operands if not each.is_output]


def outputs_of(loop: Loop) -> list[Operand]:
    return [each for each in loop.operands if each.is_output]


def as_broadcast(loop: Loop) -> list[Operand]:
    """The operands, with the new axes that `outer` gives to the first."""
    operands = list(loop.operands)
    if loop.about.method == "outer" and len(operands) > 1 and operands[0].shape:
        first, added = operands[0], len(operands[1].shape)
        shape, strides = first.shape + (1,) * added, first.strides + (0,) * added
        operands[0] = replace(first, shape=shape, strides=strides)
    return operands


def size_of(operand: Operand) -> int:
    return math.prod(operand.shape)


def bytes_of(operand: Operand) -> int:
    """An element that strides of zero repeat counts once."""
    axes = zip(operand.shape, operand.strides, strict=True)
    return operand.itemsize * math.prod(length for length, stride in axes if stride)


def inner_axes(operand: Operand) -> list[int]:
    """The axes longer than 1, from the one whose elements lie closest together."""
    axes = [axis for axis, length in enumerate(operand.shape) if length > 1]
    return sorted(axes, key=lambda axis: (abs(operand.strides[axis]) or math.inf, -axis))


def is_dense(operand: Operand) -> bool:
    """Whether it is contiguous in some order of its axes."""
    expected = operand.itemsize
    for axis in inner_axes(operand):
        if operand.strides[axis] != expected:
            return False
        expected *= operand.shape[axis]
    return True


def is_c_contiguous(operand: Operand) -> bool:
    axes = inner_axes(operand)
    return is_dense(operand) and axes == sorted(axes, reverse=True)


def short_run(operands: Sequence[Operand], reduced: Sequence[int] = ()) -> tuple[int, int] | None:
    """The innermost axis (counted from the end) and its run, where one stride takes all operands
    only a short way. Buffering can hide this from the inner loop's length, but it still costs."""
    lead = max(operands, key=size_of, default=Operand(""))
    axes = [axis - len(lead.shape) for axis in inner_axes(lead)]
    if not axes:
        return None

    def stride(operand: Operand, axis: int) -> int:
        present = -axis <= len(operand.shape) and operand.shape[axis] > 1
        return operand.strides[axis] if present else 0

    run = lead.shape[axes[0]]
    for axis in axes[1:]:
        if (axis in reduced) != (axes[0] in reduced) or any(
            stride(each, axis) != stride(each, axes[0]) * run for each in operands
        ):
            break
        run *= lead.shape[axis]
    return (axes[0], run) if run < SHORT_LOOP and size_of(lead) >= run * SHORT_LOOP else None


def reduced_axes(given: Operand, result: Operand) -> list[tuple[int, ...]]:
    """Each choice of axes (counted from the end) that gives the result's shape, last axes first."""
    axes = range(-1, -len(given.shape) - 1, -1)
    if len(result.shape) == len(given.shape):
        return [tuple(axis for axis in axes if result.shape[axis] != given.shape[axis])]
    if len(result.shape) > len(given.shape) or len(given.shape) > 12:
        return []
    return [
        choice
        for choice in combinations(axes, len(given.shape) - len(result.shape))
        if result.shape == tuple(given.shape[axis] for axis in reversed(axes) if axis not in choice)
    ]


def shrink(operands: Sequence[Operand]) -> list[Operand]:
    """The operands with an axis halved: an outer one while it can spare that, so that inner loops
    keep their length. Equal lengths stay equal, and what was contiguous stays so."""
    lead = max(operands, key=size_of)
    lengths = [lead.shape[axis] for axis in inner_axes(lead)]
    spare = [n for n in lengths[2:] if n > 2] + [n for n in lengths[1:2] if n >= 4 * SHORT_LOOP]
    longest = max(length for each in operands for length in each.shape)
    old = next((length for length in spare if length != lengths[0]), longest)
    return [_with_length(each, old, (old + 1) // 2) for each in operands]


def _with_length(operand: Operand, old: int, new: int) -> Operand:
    shape = tuple(new if length == old else length for length in operand.shape)
    strides = list(operand.strides)
    old_span = new_span = operand.itemsize
    for axis in inner_axes(operand):
        stride = abs(strides[axis])
        if stride >= old_span:
            times, padding = divmod(stride, old_span)
            scaled = times * new_span + padding
            strides[axis] = scaled if strides[axis] > 0 else -scaled
            old_span, new_span = stride * operand.shape[axis], scaled * shape[axis]
    return replace(operand, shape=shape, strides=tuple(strides))


def as_matmul(subscripts: str) -> tuple[bool, bool] | None:
    """For an einsum that `a @ b` can compute, whether each of `a` and `b` has to be transposed."""
    terms = re.fullmatch(r"(.*)(\w\w),(.*)(\w\w)->(.*)(\w)(\w)", subscripts.replace(" ", ""))
    if not terms:
        return None
    stack_a, a, stack_b, b, stack, row, column = terms.groups()
    summed = a.replace(row, "")
    if (
        len({row, column, summed} - {*stack}) == 3
        and len(summed) == 1
        and {*b} == {summed, column}
        and max(stack_a, stack_b, key=len) == stack
        and stack.endswith(min(stack_a, stack_b, key=len))
    ):
        return a[0] == summed, b[1] == summed
    return None
