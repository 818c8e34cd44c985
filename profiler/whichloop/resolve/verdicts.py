"""Say what each loop executed as: from what was observed, or else from a replay."""

from __future__ import annotations

import time

import numpy as np

from whichloop.measure import interpreter
from whichloop.model.data import Loop
from whichloop.native import _observer
from whichloop.native.evidence import Observation, Verdict
from whichloop.record.raw import RawRow
from whichloop.resolve.plans import InnerCall, NotReplayable, ProductCall, plan

# Shapes are replayed in order of time spent: this many in any case, and more while time remains.
ALWAYS_REPLAYED = 128
REPLAY_SECONDS = 1.0
REPLAY_SHARE = 0.05  # of the time in ops, if that is longer
_PRODUCT_COST = 8  # in replays of an inner loop
_MAX_FAILURES = 3
_MAX_CACHED = 10_000

_replayed: dict[object, Verdict] = {}


def add_verdicts(rows: list[tuple[RawRow, Loop]], observe: bool) -> None:
    """Fill `ran`, `via`, `evidence`, `mix`, `note` and `blas_threads`."""
    replays = _Replays(max(REPLAY_SECONDS, REPLAY_SHARE * sum(r[1].self_ms for r in rows) / 1e3))
    for row, loop in sorted(rows, key=lambda pair: -pair[1].self_ms):
        loop.blas_threads = row.sample.blas_threads
        if loop.evidence == "declared" or loop.kind == "overflow":
            continue
        refusal = _observer.UNSUPPORTED or next(
            (s for s in row.observations if type(s) is str), None
        )
        observations = [Observation(*each) for each in row.observations if type(each) is not str]
        verdict, evidence = Verdict(note=refusal), "observed"
        if observations:
            from whichloop.native.classify import classify  # Its decoder exists only on x86-64.

            multiplies = loop.blas is not None and not loop.blas.endswith(("copy", "swap"))
            verdict = classify(observations, blas=multiplies)
        if "object" in loop.dtypes:
            verdict = Verdict("object", verdict.via, (("object", 1.0),))
            evidence = "observed" if observations else "declared"
        elif not verdict.ran and not refusal:
            try:
                verdict, evidence = replays.verdict(plan(row, loop)), "replayed"
            except NotReplayable as reason:
                verdict = Verdict(note=verdict.note or _why_unseen(reason, observe))
        loop.ran, loop.via, loop.note = verdict.ran, verdict.via, verdict.note
        loop.mix, loop.evidence = dict(verdict.mix), evidence if verdict.ran else "none"


def _why_unseen(reason: NotReplayable, observe: bool) -> str:
    if observe:
        return "only some calls from each line are observed, and none of these was"
    return f"{reason}, so only observe=True can see it"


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
