"""The `expect_loops` fixture's `with` block."""

from __future__ import annotations

from typing import Any

import pytest

from whichloop.analysis.expectations import Expectation
from whichloop.frontends.trace import trace
from whichloop.native import _observer
from whichloop.profile import Profile, with_verdicts


class Guard:
    def __init__(self, **checks: Any) -> None:
        self._expected = Expectation(**checks)
        observe = self._expected.vectorised
        self._trace = trace(observe=observe, sample=observe and bool(_observer.UNSUPPORTED))

    def __enter__(self) -> Profile:
        self._profile = self._trace.__enter__()
        return self._profile

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        __tracebackhide__ = True
        self._trace.__exit__(kind, error, traceback)
        if error is None:
            data = with_verdicts(self._profile)
            outcome = self._expected.judge(data, lambda: data.machine.sees_blas)
            if outcome.failures:
                raise AssertionError("\n".join(outcome.failures))
            if outcome.unseen:
                pytest.skip("whichloop cannot check this here: " + "\n".join(outcome.unseen))
