"""Describe a recorded call so that another process can repeat it."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichloop.measure.rebuild import Place, places_of
from whichloop.model.data import Loop, Operand
from whichloop.native._observer import SHORT_LOOP
from whichloop.record.raw import RawLoop, RawRow
from whichloop.resolve.origins import Origin
from whichloop.resolve.pending import Pending

_DTYPES: dict[int, np.dtype] = {
    np.dtype(code).num: np.dtype(code) for code in np.typecodes["All"] if code not in "OSUV"
}
_LENGTH = 4096  # long enough for a slow path to be sampled
_SPARSE_LENGTH = 512  # where each element takes a page
_OVERLAP_LENGTH = 1 << 20
_PRODUCT_ELEMENTS = 1 << 18


class NotReplayable(Exception):
    """The message says why."""


class InnerCall(NamedTuple):
    origin: Origin
    dtypes: tuple[np.dtype, ...]
    length: int
    steps: tuple[int, ...]
    places: tuple[Place, ...]
    values: tuple[np.ndarray | None, ...]  # from across each input; None where not recorded

    def shape(self) -> tuple[object, ...]:
        """Equal for calls that no loop is expected to tell apart."""
        length = self.length if self.length <= SHORT_LOOP else -1
        starts = [self.places[place.block].offset for place in self.places]
        places = [(p.block, p.offset - at) for p, at in zip(self.places, starts, strict=True)]
        return self.origin, length, self.steps, *places, *map(_kind_of_values, self.values)


class ProductCall(NamedTuple):
    op: str
    operands: tuple[Operand, ...]
    blas: bool

    def shape(self) -> tuple[object, ...]:
        return self


def plan(pending: Pending) -> InnerCall | ProductCall:
    loop, row = pending.loop, pending.row
    if (
        loop.about.product
        and not loop.about.subscripts
        and row.sample.inputs == 2
        and not row.failed
    ):
        return _product(loop)
    if row.loop and loop.is_linear and row.sample.addresses:
        if isinstance(pending.origin, str):
            raise NotReplayable(pending.origin)
        return _inner_call(row, row.loop, pending.origin)
    raise NotReplayable("this op is not replayed")


def _inner_call(row: RawRow, loop: RawLoop, origin: Origin) -> InnerCall:
    sample = row.sample
    if len(sample.addresses) != len(loop.types) or not set(loop.types) <= _DTYPES.keys():
        raise NotReplayable("its operands cannot be rebuilt")
    dtypes = tuple(_DTYPES[number] for number in loop.types)
    length, steps = sample.dimensions[0], sample.steps[: len(dtypes)]
    places = places_of(sample.addresses, steps, [each.itemsize for each in dtypes], length)

    longest = _SPARSE_LENGTH if max(map(abs, steps)) > 256 else _LENGTH
    for output, step in zip(places[loop.nin :], steps[loop.nin :], strict=True):
        # Cut short, operands that start far apart would no longer meet.
        reach = longest * abs(step)
        if any(p.block == output.block and abs(p.offset - output.offset) > reach for p in places):
            longest = _OVERLAP_LENGTH

    inputs = sample.operands[: sample.inputs]
    if row.is_reduction:
        inputs = inputs[:1] * 2
    elif row.method == "at":
        inputs = inputs[::2]
    values: list[np.ndarray | None] = [None] * loop.nin
    for i, each in enumerate(inputs[: loop.nin]):
        if each.values and each.dtype:
            values[i] = np.frombuffer(each.values, each.dtype)
    if sample.overwritten:
        i, before = sample.overwritten
        values[i] = None if dtypes[i].kind in "mM" else np.frombuffer(before, dtypes[i])
    return InnerCall(origin, dtypes, min(length, longest), steps, places, tuple(values))


def _kind_of_values(values: np.ndarray | None) -> object:
    """Slow paths depend on sign and rough magnitude; on a lone value, as in x ** 2, exactly."""
    if values is None:
        return None
    if values.size == 1 and float(values[0].real).is_integer() and abs(values[0].real) < 4:
        return values.tobytes()
    sizes = np.sort(np.abs(values))
    least, middle, most = (float(sizes[i]) for i in (0, len(sizes) // 2, -1))
    return (
        least < 1e-37,
        math.frexp(middle)[1] // 4,
        math.frexp(most)[1] // 2 if math.isfinite(most) else str(most),
        bool(values.real.min() < 0),
    )


def _product(loop: Loop) -> ProductCall:
    operands = loop.operands[:2]
    if not all(each.is_array and each.shape for each in operands):
        raise NotReplayable("an operand was no array")
    # A few of a stack of matrices, cut down until the product takes about a millisecond.
    longest, most_work = 1 << 16, 1 << (25 if loop.blas else 21)
    while True:
        a, b = (
            (*(min(n, 2) for n in each.shape[:-2]), *(min(n, longest) for n in each.shape[-2:]))
            for each in operands
        )
        columns = b[-2] if loop.op == "inner" and len(b) > 1 else b[-1] if len(b) > 1 else 1
        elements = max(math.prod(a), math.prod(b))
        if elements <= _PRODUCT_ELEMENTS and math.prod(a) * columns <= most_work:
            cut = replace(operands[0], shape=a), replace(operands[1], shape=b)
            return ProductCall(loop.op, cut, bool(loop.blas))
        if longest == 1:
            raise NotReplayable("it has too many dimensions")
        longest //= 2
