"""Give a verdict to the rows that have none, from a replay in the second interpreter."""

from __future__ import annotations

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

_replayed: dict[object, Verdict] = {}


def add_verdicts(rows: list[Pending], most_replays: int = MOST_REPLAYS) -> None:
    """Rows are taken by their counts and never by their times, so every run takes the same."""
    replays = _Replays(most_replays)
    for each in sorted(rows, key=lambda each: -_work(each.loop)):
        if not each.replayable:
            continue
        try:
            set_verdict(each.loop, replays.verdict(plan(each)), "replayed")
        except NotReplayable as reason:
            each.loop.note = each.loop.note or f"{reason}, so only observe=True can see it"


def _work(loop: Loop) -> float:
    return loop.elements + loop.flops / 8 + loop.calls * _CALL_COST


class _Replays:
    """The replays of one profile, within its allowance of calls and failures."""

    def __init__(self, most: int) -> None:
        self._left = most
        self._known: dict[object, Verdict] = {}
        self._failures: list[Verdict] = []

    def verdict(self, call: InnerCall | ProductCall) -> Verdict:
        with np.errstate(all="ignore"):
            shape = call.shape()
        if shape in self._known:
            return self._known[shape]
        if self._left <= 0:
            return Verdict(note="only the busiest loops are replayed; observe=True sees the rest")
        # What an earlier profile replayed counts too, or else this one's verdicts would hang on it.
        self._left -= 1 if isinstance(call, InnerCall) else _PRODUCT_COST
        self._known[shape] = _replayed.get(shape) or self._ask(shape, call)
        return self._known[shape]

    def _ask(self, shape: object, call: InnerCall | ProductCall) -> Verdict:
        if len(self._failures) >= _MAX_FAILURES:
            return self._failures[-1]
        try:
            verdict = interpreter.call(_replay, call)
        except interpreter.WorkerError as error:
            self._failures.append(Verdict(note=f"replaying failed: {error}"))
            return self._failures[-1]
        if len(_replayed) >= _MAX_CACHED:
            _replayed.clear()
        _replayed[shape] = verdict
        return verdict


def _replay(call: InnerCall | ProductCall) -> Verdict:
    """Runs in the worker, which alone has to load the decoder."""
    try:
        return measure.replay.replay(call)  # type: ignore[no-any-return]
    except Exception as error:  # A loop may raise anything. Only a lost worker is a failure.
        return Verdict(note=f"replaying failed: {error}")
