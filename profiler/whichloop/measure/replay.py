"""Repeat a call on private operands and observe it. This runs in the worker."""

from __future__ import annotations

import time

import numpy as np

from whichloop.measure.plans import InnerCall, ProductCall
from whichloop.measure.rebuild import rebuild, rebuild_inner
from whichloop.native import _observer
from whichloop.native.classify import classify
from whichloop.native.evidence import Observation, Verdict
from whichloop.resolve.origins import ufunc_at

_ATTEMPTS = 12
_PRODUCT_SECONDS = 0.004  # with the sampling, which takes most of it


def replay(call: InnerCall | ProductCall) -> Verdict:
    return _replay_inner(call) if isinstance(call, InnerCall) else _replay_product(call)


def _replay_inner(call: InnerCall) -> Verdict:
    ufunc = ufunc_at(call.origin)
    if ufunc is None:
        return Verdict(note="a new interpreter picks another loop, so only observe=True can see it")
    operands = rebuild_inner(call.dtypes, call.length, call.steps, call.places, call.values)
    seen = _observer.observe_loop(ufunc, call.origin.position, operands)
    return Verdict(note=seen) if isinstance(seen, str) else classify([Observation(*seen)])


def _replay_product(call: ProductCall) -> Verdict:
    product, operands = getattr(np, call.op), [rebuild(each) for each in call.operands]

    def repeat() -> None:
        until = time.perf_counter() + _PRODUCT_SECONDS
        while time.perf_counter() < until:
            product(*operands)

    product(*operands)
    observations = []
    for _attempt in range(_ATTEMPTS):  # The kernel is a sliver of a tiny product.
        seen = _observer.observe_call(repeat)
        if isinstance(seen, str):
            return Verdict(note=seen)
        observations.append(Observation(*seen))
        verdict = classify(observations, blas=call.blas, only_loops=True)
        if verdict.ran:
            break
    else:
        verdict = classify(observations, blas=call.blas)
    if verdict.ran and not call.blas and not verdict.in_numpy:
        return Verdict(note="its replay reached BLAS, so only observe=True can see it")
    return verdict
