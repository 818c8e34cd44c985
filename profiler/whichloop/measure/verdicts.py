"""Give a verdict to the rows that have none, from a replay in the second interpreter."""

from __future__ import annotations

import time

import numpy as np

from whichloop.measure import interpreter
from whichloop.measure.plans import InnerCall, NotReplayable, ProductCall, plan
from whichloop.native.evidence import Verdict
from whichloop.resolve.pending import Pending
from whichloop.resolve.verdicts import set_verdict

# Shapes are replayed in order of time spent: this many in any case, and more while time remains.
ALWAYS_REPLAYED = 128
REPLAY_SECONDS = 1.0
REPLAY_SHARE = 0.05  # of the time in ops, if that is longer
_PRODUCT_COST = 8  # in replays of an inner loop
_MAX_FAILURES = 3
_MAX_CACHED = 10_000

_replayed: dict[object, Verdict] = {}


def add_verdicts(rows: list[Pending]) -> None:
    op_ms = sum(each.loop.self_ms for each in rows)
    replays = _Replays(max(REPLAY_SECONDS, REPLAY_SHARE * op_ms / 1e3))
    for each in sorted(rows, key=lambda each: -each.loop.self_ms):
        if not each.replayable:
            continue
        try:
            set_verdict(each.loop, replays.verdict(plan(each)), "replayed")
        except NotReplayable as reason:
            each.loop.note = each.loop.note or f"{reason}, so only observe=True can see it"


class _Replays:
    """The replays of one profile, within its allowance of time and failures."""

    def __init__(self, seconds: float) -> None:
        self._until = time.monotonic() + seconds
        self._count = 0
        self._failures: dict[object, Verdict] = {}

    def verdict(self, call: InnerCall | ProductCall) -> Verdict:
        with np.errstate(all="ignore"):
            shape = call.shape()
        if known := _replayed.get(shape) or self._failures.get(shape):
            return known
        if len(self._failures) >= _MAX_FAILURES:
            return list(self._failures.values())[-1]
        if self._count >= ALWAYS_REPLAYED and time.monotonic() > self._until:
            return Verdict(note="only the costliest loops are replayed; observe=True sees the rest")
        self._count += 1 if isinstance(call, InnerCall) else _PRODUCT_COST
        try:
            verdict = interpreter.call(_replay, call, timeout=10.0)
        except interpreter.WorkerError as error:
            verdict = self._failures[shape] = Verdict(note=f"replaying failed: {error}")
        else:
            if len(_replayed) >= _MAX_CACHED:
                _replayed.clear()
            _replayed[shape] = verdict
        return verdict


def _replay(call: InnerCall | ProductCall) -> Verdict:
    """Runs in the worker, which alone has to load the decoder."""
    from whichloop.measure.replay import replay

    try:
        return replay(call)
    except Exception as error:  # A loop may raise anything. Only a lost worker is a failure.
        return Verdict(note=f"replaying failed: {error}")
