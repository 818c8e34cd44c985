"""Which earlier calls of its thread each call has to wait for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from whichloop.analysis.flow import Step
from whichloop.analysis.predictions.costs import Cost, Costs
from whichloop.model.shapes import inputs_of, outputs_of, size_of

Node = tuple[int, tuple[int, ...]]  # a row, and how many steps back each step that it needs is

LONGEST = 256  # Steps further apart are never in one stretch.
_GENERATOR = -1  # a block that stands for the state of random generators
_PYTHON_TYPES = ("int", "float", "bool", "complex", "str")


class _Unseen(NamedTuple):
    """What a row does that its events' blocks do not show."""

    reads_scalar: bool
    makes_scalar: bool
    draws: bool
    stores_part: bool  # as in a[i] = b, where each call is taken to fill another part
    has_unknown_arrays: bool


def dependencies(steps: Sequence[Step], costs: Costs) -> tuple[list[Node], list[int]]:
    """Each step's node, and the end of its round. A round ends where a call repeats an earlier
    one on the same data: running a benchmark's repetitions side by side helps nobody."""
    rows = {row: _unseen(costs[row]) for row in {step.row for step in steps}}
    writer: dict[int, int] = {}
    stores: dict[int, list[int]] = defaultdict(list)  # of parts, since the block was last read
    readers: dict[int, list[int]] = defaultdict(list)
    scalars: list[int] = []
    seen: set[object] = set()
    nodes: list[Node] = []
    ends: list[int] = []
    after_unknown = False
    for i, (row, written, reads, part, _) in enumerate(steps):
        unseen = rows[row]
        reads = [block for block in reads[unseen.stores_part :] if block]
        writes = [block for block in (written, _GENERATOR * unseen.draws) if block]
        needs = scalars[-2:] if unseen.reads_scalar else []  # Which one it was is not recorded.
        for block in reads if unseen.stores_part else reads + writes:
            if block in stores:
                needs += stores[block]
                writer[block] = stores.pop(block)[-1]
        needs += [writer[block] for block in reads + writes if block in writer]

        call = row, part, *reads, *map(writer.get, reads)
        if call in seen or unseen.has_unknown_arrays or after_unknown:
            ends += [i] * (i - len(ends))
            seen.clear()
        seen.add(call)
        after_unknown = unseen.has_unknown_arrays

        for block in writes:
            earlier = readers.pop(block, [])
            needs += earlier
            if unseen.stores_part:
                stores[block].append(i)
                readers[block] = earlier[-1:]
            else:
                writer[block] = i
        for block in reads:
            readers[block].append(i)
        if unseen.makes_scalar:
            scalars.append(i)
        nodes.append((row, tuple(sorted({i - j for j in needs if i - j < LONGEST}))))
    return nodes, ends + [len(steps)] * (len(steps) - len(ends))


def _unseen(cost: Cost) -> _Unseen:
    loop = cost.loop
    inputs, outputs = inputs_of(loop), outputs_of(loop)
    return _Unseen(
        any(not each.is_array and each.dtype not in _PYTHON_TYPES for each in inputs),
        any(not each.is_array for each in outputs),
        loop.about.draws,
        loop.about.stores
        and loop.kind == "index"
        and any(2 * cost.elements <= size_of(each) for each in outputs),
        loop.kind in ("blas", "overflow")
        or len(cost.read) > 3
        or sum(each.is_array for each in outputs) > 1,
    )
