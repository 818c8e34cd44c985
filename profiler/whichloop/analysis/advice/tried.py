"""The remedies to try on a call, and the finding from those that helped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from whichloop.analysis.advice.cause import Remedy
from whichloop.analysis.advice.causes import CAUSES
from whichloop.analysis.advice.items import Finding, Part
from whichloop.analysis.advice.places import is_direct, own_ms
from whichloop.analysis.advice.words import duration
from whichloop.analysis.memory import fault_ms, hidden_bytes
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.limits import SMALL_CALL
from whichloop.model.rates import MachineRates, Rewrite, Trial
from whichloop.model.shapes import inputs_of, outputs_of, size_of
from whichloop.model.text import milliseconds

_NEARLY_AS_GOOD = 0.7  # An earlier remedy is preferred if it saves this share of the most.
_SLACK = 1.3  # how much slower than its best replay a program's call usually is
_UNLIKE = 3  # A replay this much slower than the recorded calls was of something else.
_TELLING_SHARE = 0.5
_ACCELERATIONS = {"exact_kernels": "accelerate(exact=True)", "accelerate": "accelerate()"}
_REMEDIES = [(cause.name, remedy) for cause in CAUSES for remedy in cause.remedies]


def rewrites_of(call: Call) -> dict[str, Rewrite]:
    """By the name of the remedy."""
    if call.is_boxed:
        return {}
    largest = max(map(size_of, call.inputs + call.outputs))
    is_changeable = is_direct(call.loop) and (largest > SMALL_CALL // 2 or call.about.product)
    rewrites = {remedy.name: remedy.rewrite(call) for _, remedy in _REMEDIES}
    return {
        name: each for name, each in rewrites.items() if each and (is_changeable or each.within)
    }


class _Success(NamedTuple):
    cause: str
    remedy: Remedy
    why: str
    trial: Trial
    on_the_spot: bool  # whether it pays with its setup in each call
    after_ns: float


def best_remedy(loop: Loop, rates: MachineRates) -> tuple[str, Finding] | None:
    """With its cause."""
    before = loop.rates.replay_ns
    threads = loop.blas_threads or 1  # The replay had one.
    if not (before and inputs_of(loop) and outputs_of(loop)):
        return None
    if before * loop.calls > _UNLIKE * threads * loop.self_ms * 1e6:
        return None
    successes: dict[str, _Success] = {}
    for cause, remedy in _REMEDIES:
        trial = loop.rates.trials.get(remedy.name)
        if not trial or remedy.name in successes or trial.call_ns * remedy.least_gain >= before:
            continue
        if (is_direct(loop) or trial.rewrite.within) and (why := remedy.why(loop)):
            with_setup = trial.call_ns + (trial.setup_ns or 0)
            pays = before - with_setup >= _NEARLY_AS_GOOD * (before - trial.call_ns)
            on_the_spot = trial.setup_ns is None or (pays and remedy.on_the_spot)
            after = with_setup if on_the_spot else trial.call_ns
            successes[remedy.name] = _Success(cause, remedy, why, trial, on_the_spot, after)
    most = max((before - each.after_ns for each in successes.values()), default=0)
    for each in successes.values():
        if before - each.after_ns >= _NEARLY_AS_GOOD * most:
            return each.cause, _finding(loop, each, rates)
    return None


def saving_ms(loop: Loop, after_ns: float) -> float:
    """Only time that the replay accounts for can be saved. The rest went to page faults, cold
    caches or other processes."""
    before = loop.rates.replay_ns
    return min(own_ms(loop), _SLACK * before * loop.calls / 1e6) * (1 - after_ns / before)


def _finding(loop: Loop, success: _Success, rates: MachineRates) -> Finding:
    rewrite = success.trial.rewrite
    saving = saving_ms(loop, success.after_ns)
    if not success.on_the_spot and hidden_bytes(loop) > 0:  # A copy's page faults go with it.
        faults = fault_ms(loop, rates) * hidden_bytes(loop) * loop.calls / loop.bytes_allocated
        saving = min(saving + faults, max(saving, 0.9 * own_ms(loop)))
    last = (loop.call or "").rpartition(".")[2].strip("_")
    is_wrapped = not is_direct(loop) or (last not in loop.op and last not in loop.rates.code)
    gain = loop.rates.replay_ns / max(success.after_ns, 1)
    message = (
        f"{success.why} A call takes {duration(loop.self_ms * 1e6 / loop.calls)}, and in a replay "
        f"the fix was {gain:.{gain < 10:d}f} times as fast."
    )
    if is_wrapped:
        message += f" The call is inside {loop.call or 'a library'}."
    how = [success.remedy.how]
    if not success.on_the_spot:
        how += ["Do that once, where the data is made, and not at each call."]
    if rewrite.assumes:
        how += [f"This assumes that {rewrite.assumes}."]
    if rewrite.code and not rewrite.within:
        how += [f"For {loop.rates.code}, that is:"]
    return Finding(
        success.remedy.name,
        loop.site,
        loop.op,
        [(loop, saving)],
        message,
        " ".join(how),
        printed(rewrite),
        changes_bits=rewrite.keeps != "bits",
    )


def acceleration(savings: Sequence[tuple[Part, float]]) -> str:
    """A sentence, if accelerate() alone was measured to remove much of the same cost."""
    for name, how in _ACCELERATIONS.items():
        rows = {id(part): part for part, _ in savings if isinstance(part, Loop)}.values()
        ms = sum(
            max(saving_ms(row, row.rates.trials[name].call_ns), 0)
            for row in rows
            if name in row.rates.trials and row.rates.replay_ns
        )
        if ms > _TELLING_SHARE * (whole := sum(each for _, each in savings)) > 0:
            ms = min(ms, whole)
            return f" As replayed, {how} alone saves {milliseconds(ms)} ms of it."
    return ""


def printed(rewrite: Rewrite) -> str:
    if rewrite.within:
        return f"with {rewrite.within}:\n    {rewrite.code}"
    return "\n".join(filter(None, [rewrite.setup, rewrite.code]))
