"""Findings from the changes that were tried on a row's typical call when it was recorded."""

from __future__ import annotations

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.remedies import REMEDIES, Remedy
from whichloop.analysis.advice.words import duration
from whichloop.model.data import Loop
from whichloop.model.shapes import inputs_of, outputs_of

NEARLY_AS_GOOD = 0.7  # An earlier remedy is preferred if it saves this share of the most.
SLACK = 1.3  # how much slower than its best replay a program's call usually is
UNLIKE = 3  # A replay this much slower than the recorded calls was of something else.


def best_remedy(loop: Loop) -> Finding | None:
    replay = loop.rates.get("replay")
    threads = loop.blas_threads or 1  # The replay had one.
    if not (replay and inputs_of(loop) and outputs_of(loop)):
        return None
    if replay * loop.calls > UNLIKE * threads * loop.self_ms * 1e6:
        return None
    findings = [
        _finding(loop, name, remedy)
        for name, remedy in REMEDIES.items()
        if name in loop.rates and loop.rates[name] * remedy.least_gain < replay
    ]
    if any(each.cause in ("layout", "short-loop") for each in findings) or (
        loop.rates.get("contiguous", replay) * 1.2 < replay
    ):
        # The dtype has a faster loop, which these operands missed.
        findings = [each for each in findings if each.cause != "scalar-loop"]
    most = max((each.saving_ms for each in findings), default=0)
    return next((each for each in findings if each.saving_ms >= NEARLY_AS_GOOD * most), None)


def _finding(loop: Loop, name: str, remedy: Remedy) -> Finding:
    before, after = loop.rates["replay"], loop.rates[name]
    with_copy = after + loop.rates.get(f"{name}_copy", before)
    on_the_spot = before - with_copy >= NEARLY_AS_GOOD * (before - after)
    after = with_copy if on_the_spot else after
    wording = remedy.wording(loop, on_the_spot)
    # Only time that the replay accounts for can be saved. The rest went to page faults, cold
    # caches or other processes.
    explained_ms = min(loop.self_ms, SLACK * before * loop.calls / 1e6)
    evidence = f"Replayed, a call takes {duration(before)}, and {duration(after)} with the fix."
    return Finding(
        loop,
        wording.cause,
        name,
        explained_ms * (1 - after / before),
        f"{wording.why} {evidence}",
        wording.fix,
        wording.changes_bits,
    )
