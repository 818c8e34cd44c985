"""The fusion model's predictions as a DataFrame."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from whichloop.analysis.flow import threads_of
from whichloop.analysis.fusion.backends import ChainModel, Prediction
from whichloop.analysis.fusion.chains import Chain, find_chains
from whichloop.analysis.fusion.costs import Cost, Rates, cost_of
from whichloop.analysis.fusion.groups import Groups, find_groups
from whichloop.analysis.fusion.scheduling import schedule
from whichloop.model.data import Recorded

LEAST_SPEEDUP = 1.3  # to be recommended, given the model's error
MOST_FORK_NS = 200_000  # A calibration on a busy machine must not hide groups.
LEAST_SHARE = 0.001  # of the time in ops

COLUMNS = {
    **{"kind": object, "ops": object, "file": object, "line": "Int64", "backend": object},
    **{"now_ms": float, "predicted_ms": float, "speedup": float, "recommended": bool},
    **{"runs": float, "lines": object, "classes": object, "bytes_moved": float},
    **{"compute_ms": float, "blocks": object, "weights_ms": object, "assignment": object},
    **{"limit": object, "library_file": object, "library_line": "Int64"},
}


def fusion_frame(data: Recorded, cores: int | None) -> pd.DataFrame:
    if cores is None:
        cores = max(data.machine.cores, 1)
    message = (
        f"cores must be a positive integer, or None for the recording machine's, not {cores!r}"
    )
    if isinstance(cores, bool) or not isinstance(cores, Integral):
        raise TypeError(message)
    if cores < 1:
        raise ValueError(message)
    candidates = list(_candidates(data, int(cores))) if len(data.events) else []
    # A chain's backends stay together, best first.
    candidates.sort(key=lambda rows: rows[0]["predicted_ms"] - rows[0]["now_ms"])
    rows = [row for each in candidates for row in each]
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=t) for name, t in COLUMNS.items()}
    )


def _candidates(data: Recorded, cores: int) -> Iterator[list[dict[str, Any]]]:
    rates = Rates(data.machine.rates)
    costs = [cost_of(loop, rates) for loop in data.loops]
    chains: Counter[Chain] = Counter()
    sets: Counter[Groups] = Counter()
    in_ring: Counter[int] = Counter()
    for steps in threads_of(data):
        in_ring.update(step.row for step in steps)
        chains.update(find_chains(steps, costs))
        sets.update(find_groups(steps, costs, min(2 * rates.machine.handoff_ns, MOST_FORK_NS)))
    least_ms = LEAST_SHARE * data.op_ms

    def describe(kind: str, rows: Sequence[int], count: int) -> dict[str, Any]:
        # Calls that have left the ring are taken to have been like those in it.
        runs = count * min(max(costs[row].loop.calls / in_ring[row], 1) for row in rows)
        return _describe(kind, [costs[row] for row in rows], runs)

    for chain, count in chains.items():
        common = describe("chain", [link.row for link in chain], count)
        if common["now_ms"] >= least_ms:
            times = ChainModel(chain, costs, rates).predictions()
            ranked = sorted(times, key=times.__getitem__)
            yield [common | _outcome(common, name, times[name]) for name in ranked]
    for groups, count in sets.items():
        common = describe("parallel", [row for group in groups for row in group], count)
        if common["now_ms"] >= least_ms:
            plan = schedule(groups, costs, rates, cores)
            details = {
                "ops": " | ".join(" ".join(costs[row].loop.op for row in each) for each in groups),
                "blocks": plan.blocks,
                "weights_ms": tuple(each * common["runs"] / 1e6 for each in plan.weights),
                "assignment": plan.cores,
                "limit": plan.limit,
            }
            prediction = Prediction(plan.predicted, plan.now / max(plan.predicted, 1))
            yield [common | _outcome(common, "threads", prediction) | details]


def _describe(kind: str, costs: list[Cost], runs: float) -> dict[str, Any]:
    first = costs[0].loop
    lines = {cost.loop.line for cost in costs if cost.loop.file == first.file}
    return {
        "kind": kind,
        "ops": " ".join(cost.loop.op for cost in costs),
        "file": first.file,
        "line": first.line,
        "library_file": first.library_site.file,
        "library_line": first.library_site.line,
        "now_ms": sum(cost.now for cost in costs) * runs / 1e6,
        "runs": runs,
        "lines": tuple(sorted(line for line in lines if line is not None)),
        "classes": " ".join(cost.kind for cost in costs),
        "bytes_moved": sum(cost.moved for cost in costs) * runs,
        "compute_ms": sum(min(cost.compute, cost.now) for cost in costs) * runs / 1e6,
    }


def _outcome(common: dict[str, Any], backend: str, prediction: Prediction) -> dict[str, Any]:
    predicted_ms = prediction.ns * common["runs"] / 1e6
    speedup = common["now_ms"] / predicted_ms if predicted_ms else 1.0
    return {
        "backend": backend,
        "predicted_ms": predicted_ms,
        "speedup": speedup,
        "recommended": min(speedup, prediction.sure_speedup) >= LEAST_SPEEDUP,
    }
