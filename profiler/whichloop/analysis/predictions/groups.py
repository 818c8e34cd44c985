"""Find stretches of a thread's calls that fall into groups which do not depend on each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from whichloop.analysis.flow import Step
from whichloop.analysis.predictions.costs import Costs
from whichloop.analysis.predictions.dependencies import LONGEST, Node, dependencies

Groups = tuple[tuple[int, ...], ...]  # the rows of each group, in order

_MOST_WORK = 400_000  # steps visited in the search; the stretches are shortened to fit


def find_groups(steps: Sequence[Step], costs: Costs, least_ns: float) -> Counter[Groups]:
    """Each set of independent groups whose gain could exceed `least_ns`, and how often it ran.

    Of the ways to cut the calls into stretches, this takes the one with the most to gain.
    """
    nodes, limits = dependencies(steps, costs)
    starts = [i for i, step in enumerate(steps) if costs[step.row].now > least_ns / 16]
    longest = LONGEST
    numbers: dict[Node, str] = {}
    text = "".join([numbers.setdefault(node, chr(len(numbers) % 0x110000)) for node in nodes])
    while True:
        # A program repeats itself, so most stretches read like one that was searched already.
        windows = {i: text[i : min(i + longest, limits[i])] for i in starts}
        if longest <= 4 or sum(map(len, set(windows.values()))) <= _MOST_WORK:
            break
        longest //= 4
    searched: dict[str, list[tuple[int, float]]] = {}
    best = [0.0] * (len(nodes) + 1)  # the most to gain from each step on
    lengths = [0] * len(nodes)
    for i in reversed(range(len(nodes))):
        best[i] = best[i + 1]
        if (window := windows.get(i)) is None:
            continue
        if window not in searched:
            searched[window] = _peaks(nodes[i : i + len(window)], costs, least_ns)
        for length, gain in searched[window]:
            if gain + best[i + length] >= best[i]:
                best[i], lengths[i] = gain + best[i + length], length
    found: Counter[Groups] = Counter()
    i = 0
    while i < len(nodes):
        if lengths[i]:
            found[_groups(nodes[i : i + lengths[i]])] += 1
        i += lengths[i] or 1
    return found


class _Partition:
    """The groups of a stretch, as it grows by one step at a time."""

    def __init__(self) -> None:
        self.parents: list[int] = []

    def add(self, backs: tuple[int, ...]) -> set[int]:
        """Returns the groups that the new step joins. It becomes their leader."""
        new = len(self.parents)
        self.parents.append(new)
        joined = set()
        for back in backs:
            if back <= new:
                joined.add(self.leader(new - back))
        for each in joined:
            self.parents[each] = new
        return joined

    def leader(self, i: int) -> int:
        parents = self.parents
        while parents[i] != i:
            parents[i] = parents[parents[i]]
            i = parents[i]
        return i


def _peaks(nodes: list[Node], costs: Costs, least_ns: float) -> list[tuple[int, float]]:
    """The lengths at which a stretch from the first node is best ended, with their gains: the sum
    of its groups less the heaviest, less the cost of forking and joining."""
    partition = _Partition()
    weights: list[float] = []
    total = heaviest = 0.0
    peaks: list[tuple[int, float]] = []
    for length, (row, backs) in enumerate(nodes, 1):
        weight = costs[row].now
        total += weight
        for each in partition.add(backs):
            weight += weights[each]
        weights.append(weight)
        if weight > heaviest:
            heaviest = weight
        gain = total - heaviest - least_ns
        if gain > 0 and (not peaks or gain >= peaks[-1][1] * 0.999):
            if peaks and peaks[-1][0] == length - 1:
                peaks.pop()
            peaks.append((length, gain))
    return peaks[-4:]


def _groups(nodes: list[Node]) -> Groups:
    partition = _Partition()
    for _, backs in nodes:
        partition.add(backs)
    groups: dict[int, list[int]] = {}
    for i, (row, _) in enumerate(nodes):
        groups.setdefault(partition.leader(i), []).append(row)
    return tuple(map(tuple, groups.values()))
