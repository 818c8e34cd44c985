"""The chains and the sets of independent groups in a profile, with their predicted times."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from whichloop.analysis.flow import Step
from whichloop.analysis.predictions.backends import ChainModel, Prediction
from whichloop.analysis.predictions.chains import Chain, find_chains
from whichloop.analysis.predictions.costs import Cost, Costs, Rates
from whichloop.analysis.predictions.groups import Groups, find_groups
from whichloop.analysis.predictions.scheduling import Schedule, schedule
from whichloop.model.data import Recorded

LEAST_SPEEDUP = 1.3  # to be recommended, given the model's error
_MOST_FORK_NS = 200_000  # A calibration on a busy machine must not hide groups.


class Candidate(NamedTuple):
    groups: Groups  # of rows; a chain is one group
    costs: list[Cost]  # of all of them, in order
    runs: float
    predictions: dict[str, Prediction]  # by backend, best first
    plan: Schedule | None = None  # for groups on threads

    @property
    def now_ms(self) -> float:
        return sum(cost.now for cost in self.costs) * self.runs / 1e6

    def predicted_ms(self, backend: str) -> float:
        return self.predictions[backend].ns * self.runs / 1e6

    def speedup(self, backend: str) -> float:
        predicted_ms = self.predicted_ms(backend)
        return self.now_ms / predicted_ms if predicted_ms else 1.0

    def sure_speedup(self, backend: str) -> float:
        return min(self.speedup(backend), self.predictions[backend].sure_speedup)

    def is_recommended(self, backend: str) -> bool:
        return self.sure_speedup(backend) >= LEAST_SPEEDUP


def candidates(
    data: Recorded, threads: Iterable[Sequence[Step]], cores: int, least_ms: float
) -> Iterator[Candidate]:
    """Calls that are not among the steps are taken to have been like those that are."""
    rates = Rates(data.machine.rates)
    costs = Costs(data.loops, rates)
    chains: Counter[Chain] = Counter()
    sets: Counter[Groups] = Counter()
    seen: Counter[int] = Counter()
    for steps in threads:
        seen.update(step.row for step in steps)
        chains.update(find_chains(steps, costs))
        sets.update(find_groups(steps, costs, min(2 * rates.machine.handoff_ns, _MOST_FORK_NS)))

    def unpredicted(groups: Groups, count: int) -> Candidate:
        rows = [row for group in groups for row in group]
        runs = count * min(max(costs[row].loop.calls / seen[row], 1) for row in rows)
        return Candidate(groups, [costs[row] for row in rows], runs, {})

    for chain, count in chains.items():
        each = unpredicted((tuple(link.row for link in chain),), count)
        if each.now_ms >= least_ms:
            times = ChainModel(chain, costs, rates).predictions()
            yield each._replace(predictions=dict(sorted(times.items(), key=lambda pair: pair[1])))
    for groups, count in sets.items():
        each = unpredicted(groups, count)
        if each.now_ms >= least_ms:
            plan = schedule(groups, costs, rates, cores)
            prediction = Prediction(plan.predicted, plan.now / max(plan.predicted, 1))
            yield each._replace(predictions={"threads": prediction}, plan=plan)
