"""Rebuild the operands of a recorded call in private memory."""

from __future__ import annotations

import mmap
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from whichloop.model.data import Operand


class Place(NamedTuple):
    """Where an operand starts, in a block of memory that it shares with all that it touches."""

    block: int
    offset: int  # from the start of the block's first cache line


def places_of(
    addresses: Sequence[int], steps: Sequence[int], itemsizes: Sequence[int], length: int
) -> tuple[Place, ...]:
    """All that an inner loop can tell from its operands' addresses: alignment and overlap."""
    extents = sorted(
        (address + min(step * length, 0), address + max(step * length, itemsize), i)
        for i, (address, step, itemsize) in enumerate(zip(addresses, steps, itemsizes, strict=True))
    )
    blocks: list[list[int]] = []
    end = -1
    for low, high, i in extents:
        if low > end:
            blocks.append([])
        blocks[-1].append(i)
        end = max(end, high)
    places = {
        i: Place(min(block), addresses[i] - (addresses[min(block)] & -64))
        for block in blocks
        for i in block
    }
    return tuple(places[i] for i in range(len(addresses)))


def rebuild_inner(
    dtypes: Sequence[DTypeLike],
    length: int,
    steps: Sequence[int],
    places: Sequence[Place],
    values: Sequence[np.ndarray | None],
) -> list[np.ndarray]:
    """The 1-D operands of an inner loop. `values` has an entry for each input: they are stretched
    over it in order, and None stands for ones."""
    arrays: dict[int, np.ndarray] = {}
    for block in {place.block for place in places}:
        members = [i for i, place in enumerate(places) if place.block == block]
        layouts = [(dtypes[i], (length,), (steps[i],), places[i].offset) for i in members]
        arrays.update(zip(members, _allocate(layouts), strict=True))
    for i in reversed(range(len(places))):  # outputs first, since they may lie over inputs
        _fill(arrays[i], values[i] if i < len(values) else None)
    return [arrays[i] for i in range(len(places))]


def rebuild(operand: Operand, values: np.ndarray | None = None) -> np.ndarray:
    """An array with the operand's dtype, shape, strides and alignment. For a smaller one with the
    same strides, pass `dataclasses.replace(operand, shape=...)`."""
    (array,) = _allocate([(operand.dtype, operand.shape, operand.strides, not operand.aligned)])
    _fill(array, values)
    return array


def _allocate(
    layouts: Sequence[tuple[DTypeLike, tuple[int, ...], tuple[int, ...], int]],
) -> list[np.ndarray]:
    """Views of one new block, from their dtypes, shapes, strides and offsets. A page costs memory
    only when touched, so huge strides are cheap."""
    low = high = 0
    for dtype, shape, strides, offset in layouts:
        if np.dtype(dtype).hasobject:
            raise TypeError("operands that hold Python objects cannot be rebuilt")
        reaches = [max(n - 1, 0) * stride for n, stride in zip(shape, strides, strict=True)]
        low = min(low, offset + sum(min(reach, 0) for reach in reaches))
        high = max(
            high, offset + sum(max(reach, 0) for reach in reaches) + np.dtype(dtype).itemsize
        )
    # A spare page at each end keeps blocks from touching, which loops take for overlap.
    origin = mmap.PAGESIZE - (low & -mmap.PAGESIZE)
    memory = mmap.mmap(-1, origin + high + mmap.PAGESIZE)
    return [
        np.ndarray(shape, dtype, memory, origin + offset, strides)
        for dtype, shape, strides, offset in layouts
    ]


def _fill(array: np.ndarray, values: np.ndarray | None) -> None:
    if array.dtype.kind in "mM":
        array = array.view(np.int64)
    if values is None or not values.size:
        array[...] = 1
        return
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        array[...] = values[np.arange(array.size) * values.size // max(array.size, 1)].reshape(
            array.shape
        )
