"""The fusion model's predictions as the rows of a table."""

from __future__ import annotations

from numbers import Integral
from typing import Any

from whichloop.analysis.flow import threads_of
from whichloop.analysis.predictions.candidates import Candidate, candidates
from whichloop.model.data import Recorded

LEAST_SHARE = 0.001  # of the time in ops


def fusion_rows(data: Recorded, cores: int | None) -> list[dict[str, Any]]:
    if cores is None:
        cores = max(data.machine.cores, 1)
    message = (
        f"cores must be a positive integer, or None for the recording machine's, not {cores!r}"
    )
    if isinstance(cores, bool) or not isinstance(cores, Integral):
        raise TypeError(message)
    if cores < 1:
        raise ValueError(message)
    found = []
    if len(data.events):
        found = list(candidates(data, threads_of(data), int(cores), LEAST_SHARE * data.op_ms))
    # A chain's backends stay together, best first.
    found.sort(key=lambda each: min(map(each.predicted_ms, each.predictions)) - each.now_ms)
    return [_row(each, backend) for each in found for backend in each.predictions]


def _row(candidate: Candidate, backend: str) -> dict[str, Any]:
    costs, runs, plan = candidate.costs, candidate.runs, candidate.plan
    first, ops = costs[0].loop, iter(cost.loop.op for cost in costs)
    lines = {cost.loop.line for cost in costs if cost.loop.file == first.file}
    row: dict[str, Any] = {
        "kind": "parallel" if plan else "chain",
        "ops": " | ".join(" ".join(next(ops) for _ in group) for group in candidate.groups),
        "file": first.file,
        "line": first.line,
        "library_file": first.library_site.file,
        "library_line": first.library_site.line,
        "backend": backend,
        "now_ms": candidate.now_ms,
        "predicted_ms": candidate.predicted_ms(backend),
        "speedup": candidate.speedup(backend),
        "recommended": candidate.is_recommended(backend),
        "runs": runs,
        "lines": tuple(sorted(line for line in lines if line is not None)),
        "classes": " ".join(cost.kind for cost in costs),
        "bytes_moved": sum(cost.moved for cost in costs) * runs,
        "compute_ms": sum(min(cost.compute, cost.now) for cost in costs) * runs / 1e6,
    }
    row |= dict.fromkeys(("blocks", "weights_ms", "assignment", "limit"))
    if plan:
        weights_ms = tuple(each * runs / 1e6 for each in plan.weights)
        row |= {"blocks": plan.blocks, "weights_ms": weights_ms}
        row |= {"assignment": plan.cores, "limit": plan.limit}
    return row
