"""Give a verdict to the rows that have none, from a replay in the second interpreter."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from whichloop import measure
from whichloop.measure import interpreter
from whichloop.measure.plans import InnerCall, NotReplayable, ProductCall, plan
from whichloop.model.data import Loop
from whichloop.native.evidence import Verdict
from whichloop.resolve.pending import Pending
from whichloop.resolve.verdicts import set_verdict

MOST_REPLAYS = 120  # of inner loops, in one profile
_PRODUCT_COST = 8  # in replays of an inner loop
_CALL_COST = 500  # in elements
_MAX_FAILURES = 3
_MAX_CACHED = 10_000

_NOT_REPLAYED = Verdict(note="only the busiest loops are replayed; observe=True sees the rest")

Call = InnerCall | ProductCall
_replayed: dict[object, Verdict] = {}


def add_verdicts(
    rows: list[Pending], most_replays: int = MOST_REPLAYS, meanwhile: Callable[[], object] = int
) -> None:
    """Rows are taken by their counts and never by their times, so every run takes the same.
    `meanwhile` may be called while the second interpreter works."""
    calls: dict[object, Call] = {}  # by shape
    shapes = []
    for each in sorted(rows, key=lambda each: -_work(each.loop)):
        if not each.replayable:
            continue
        try:
            call = plan(each)
        except NotReplayable as reason:
            each.loop.note = each.loop.note or f"{reason}, so only observe=True can see it"
            continue
        with np.errstate(all="ignore"):
            shapes.append((each.loop, shape := call.shape()))
        # What an earlier profile replayed counts too, or else this one's verdicts would hang on it.
        if most_replays > 0 and shape not in calls:
            most_replays -= 1 if isinstance(call, InnerCall) else _PRODUCT_COST
            calls[shape] = call
    if len(_replayed) >= _MAX_CACHED:
        _replayed.clear()
    failures = _replay_new({s: c for s, c in calls.items() if s not in _replayed}, meanwhile)
    for loop, shape in shapes:
        verdict = (failures.get(shape) or _replayed[shape]) if shape in calls else _NOT_REPLAYED
        set_verdict(loop, verdict, "replayed")


def _work(loop: Loop) -> float:
    return loop.elements + loop.flops / 8 + loop.calls * _CALL_COST


def _replay_new(
    calls: dict[object, Call], meanwhile: Callable[[], object]
) -> dict[object, Verdict]:
    """Fills `_replayed`, and returns what became of those that lost the worker."""
    if not calls:
        return {}
    with suppress(interpreter.WorkerError):  # Then one by one, to find the call that is to blame.
        verdicts = interpreter.call(_replay_all, list(calls.values()), meanwhile=meanwhile)
        _replayed.update(zip(calls, verdicts, strict=True))
        return {}
    failures: dict[object, Verdict] = {}
    for shape, call in calls.items():
        if len(failures) >= _MAX_FAILURES:
            failures[shape] = next(reversed(failures.values()))
            continue
        try:
            _replayed[shape] = interpreter.call(_replay, call)
        except interpreter.WorkerError as error:
            failures[shape] = Verdict(note=f"replaying failed: {error}")
    return failures


def _replay_all(calls: list[Call]) -> list[Verdict]:
    return list(map(_replay, calls))


def _replay(call: Call) -> Verdict:
    """Runs in the worker, which alone has to load the decoder."""
    try:
        return measure.replay.replay(call)  # type: ignore[no-any-return]
    except Exception as error:  # A loop may raise anything. Only a lost worker is a failure.
        return Verdict(note=f"replaying failed: {error}")
