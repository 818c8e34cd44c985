"""Predict the time of independent groups on a pool of threads. Times are in nanoseconds."""

from __future__ import annotations

from dataclasses import dataclass

from whichloop.analysis.predictions.costs import Cost, Costs, Rates
from whichloop.analysis.predictions.groups import Groups

RELEASES_GIL = 500  # elements, above which NumPy lets other threads run during a loop
THREADED_FLOPS = 1e6  # in one BLAS call; smaller ones run on one thread
GIL_HANDOFF = 0.25  # in handoffs to a pool: waking a thread that waits for the GIL


@dataclass(slots=True, frozen=True)
class Schedule:
    blocks: tuple[int, ...]  # of each group: the cores that it keeps busy
    weights: tuple[float, ...]  # of one block of each group
    cores: tuple[tuple[int, ...], ...]  # the groups whose blocks each core runs
    now: float
    predicted: float
    limit: str  # "bottleneck", "cores", "gil" or "memory"


def schedule(groups: Groups, costs: Costs, rates: Rates, cores: int) -> Schedule:
    members = [[costs[row] for row in group] for group in groups]
    everything = [cost for group in members for cost in group]
    weights = [sum(cost.now for cost in group) for group in members]
    blocks = [_blocks(group) for group in members]
    now = sum(weights)
    assigned, finish = _assign(blocks, weights, cores)
    workers = len({tuple(each) for each in assigned})
    if workers == 1:
        return Schedule(tuple(blocks), tuple(weights), assigned, now, now, "cores")

    # Each thread that wants the GIL while another has it sleeps, and has to be woken.
    held = sum(_with_gil(cost, rates) for cost in everything)
    busy = min(held * (workers - 1) / now, 1) if now else 1
    waking = len(everything) * busy * GIL_HANDOFF * rates.machine.handoff_ns
    # All cores share the path to main memory, and the last cache with it.
    moved = sum(cost.traffic for cost in everything if cost.kind != "other")
    largest = sorted(max(cost.moved for cost in group) for group in members)
    in_memory = rates.stream(sum(largest[-workers:])) / rates.stream(float("inf"))
    faults = sum(cost.faults for cost in everything)
    limits = {
        "bottleneck" if finish <= max(weights) * 1.05 else "cores": finish + waking / workers,
        "gil": held + waking,
        "memory": min(
            moved * rates.machine.shared_ns_per_byte * in_memory**2 + faults / workers, now
        ),
    }
    limit = max(limits, key=limits.__getitem__)
    predicted = limits[limit] + rates.machine.handoff_ns * (1 + len(groups) / workers)
    return Schedule(tuple(blocks), tuple(weights), assigned, now, predicted, limit)


def _assign(
    blocks: list[int], weights: list[float], cores: int
) -> tuple[tuple[tuple[int, ...], ...], float]:
    """Which groups each core runs, and when the last one ends.

    Heavy groups go first, to cores of their own. A light group shares a core wherever that does
    not delay the end. Once the blocks exceed the machine, groups can only take turns.
    """
    loads = [0.0] * min(cores, sum(blocks))
    assigned: list[list[int]] = [[] for _ in loads]
    deadline = max(weights)
    for group in sorted(range(len(weights)), key=lambda i: -weights[i]):
        by_load = sorted(range(len(loads)), key=loads.__getitem__)
        shared = [core for core in by_load if 0 < loads[core] <= deadline - weights[group]]
        chosen = shared[:1] if shared and blocks[group] == 1 else by_load[: blocks[group]]
        end = max(loads[core] for core in chosen) + weights[group]
        for core in chosen:
            loads[core] = end
            assigned[core].append(group)
    return tuple(tuple(each) for each in assigned if each), max(loads)


def _blocks(group: list[Cost]) -> int:
    """A group that spends much of its time in threaded BLAS already has that many blocks."""
    threaded = [
        cost
        for cost in group
        if cost.loop.blas_calls
        and (
            cost.loop.flops / cost.loop.blas_calls > THREADED_FLOPS
            or cost.now > 1e6 > cost.loop.flops
        )
    ]
    if sum(cost.now for cost in threaded) * 4 <= sum(cost.now for cost in group):
        return 1
    return max(cost.loop.blas_threads or 1 for cost in threaded)


def _with_gil(cost: Cost, rates: Rates) -> float:
    """The part of a call in which no other thread can run Python."""
    loop = cost.loop
    holds = loop.ran == "object" or any(each.dtype == "object" for each in loop.operands)
    holds |= loop.about.scatters or loop.about.holds_gil
    holds |= cost.elements <= RELEASES_GIL and not loop.blas
    return cost.now if holds else min(cost.now, 4 * rates.machine.dispatch_ns)
