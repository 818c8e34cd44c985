"""Find chains: ops over the same elements, each of which reads what an earlier one wrote."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from whichloop.analysis.flow import Step
from whichloop.analysis.predictions.costs import Cost, Costs

LONGEST = 128  # ops


class Link(NamedTuple):
    """An op of a chain."""

    row: int
    # For each array input: the place of the link that made it, or a negative number that stands
    # for one array from outside.
    sources: tuple[int, ...]
    kept: bool  # whether its result is needed outside the chain, and so has to reach memory
    existed: bool  # whether it wrote to an array that the chain did not allocate


Chain = tuple[Link, ...]


@dataclass(slots=True, eq=False)
class _Value:
    """What a step wrote."""

    step: Step
    order: int
    sources: list[_Value | int]
    chain: _Open
    existed: bool
    kept: bool  # as far as is known
    read: bool = False


@dataclass(slots=True, eq=False)
class _Open:
    elements: float
    values: dict[int, _Value] = field(default_factory=dict)  # by row
    closed: bool = False


def find_chains(steps: Sequence[Step], costs: Costs) -> Counter[Chain]:
    """Each chain of two ops or more, and how often it ran."""
    latest: dict[int, _Value] = {}  # by block
    chains: list[_Open] = []
    for order, step in enumerate(steps):
        cost = costs[step.row]
        reads = [block for block in step.reads if block]
        if cost.loop.about.stores:
            reads[:1] = [0] * len(reads[:1])  # the destination
        made = [latest[block] for block in reads if block in latest]
        chain = _join(made, step.row, cost) if cost.kind != "other" else None
        for value in made:
            if value.chain is chain:
                value.read = True
            else:
                value.kept = True
                # What follows may depend on this reader, so it cannot run inside that chain.
                value.chain.closed = True
        old = latest.pop(step.writes, None)
        if cost.kind == "other":
            continue
        if chain is None:
            chains.append(chain := _Open(cost.elements))
        inside = {value.step.writes: value for value in made if value.chain is chain}
        existed = cost.loop.bytes_allocated < cost.written * cost.loop.calls / 2
        if existed and old and old.chain is chain:
            existed = old.existed
            if cost.loop.kind != "index":  # A store by index may leave a part as it was
                old.kept, old.read = False, True
        sources = [inside.get(block, block) for block in reads]
        value = _Value(step, order, sources, chain, existed, kept=existed)
        chain.values[step.row] = value
        if step.writes:
            latest[step.writes] = value
    return Counter(_links(each) for each in chains if len(each.values) > 1)


def _join(made: list[_Value], row: int, cost: Cost) -> _Open | None:
    """Merge the chains that this op can continue."""
    joined = None
    for value in made:
        other = value.chain
        same_size = other.elements / 2 < cost.elements < other.elements * 2
        if other is joined or other.closed or not (same_size or cost.elements < other.elements):
            continue
        # An op that comes round again belongs to the next turn of the program's loop.
        rows = joined.values.keys() | {row} if joined else {row}
        if not rows.isdisjoint(other.values) or len(rows) + len(other.values) > LONGEST:
            continue
        if joined is None:
            joined = other
        elif same_size:
            joined.values |= other.values
            for each in other.values.values():
                each.chain = joined
            other.values = {}
    return joined


def _links(chain: _Open) -> Chain:
    values = sorted(chain.values.values(), key=lambda each: each.order)
    places: dict[_Value | int, int] = {value: i for i, value in enumerate(values)}
    return tuple(
        Link(
            value.step.row,
            tuple(places.setdefault(each, len(values) - len(places) - 1) for each in value.sources),
            value.kept or not value.read,
            value.existed,
        )
        for value in values
    )
