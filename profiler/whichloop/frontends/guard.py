"""The `expect_loops` fixture's `with` block."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
import pytest

from whichloop.analysis.expectations import Expectation
from whichloop.frontends.trace import trace
from whichloop.profile import Profile, with_verdicts


class Guard:
    def __init__(self, **checks: Any) -> None:
        self._expected = Expectation(**checks)
        self._trace = trace(observe=self._expected.vectorised, sample=False)

    def __enter__(self) -> Profile:
        self._profile = self._trace.__enter__()
        return self._profile

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        __tracebackhide__ = True
        self._trace.__exit__(kind, error, traceback)
        if error is None:
            outcome = self._expected.judge(with_verdicts(self._profile), _sees_blas)
            if outcome.failures:
                raise AssertionError("\n".join(outcome.failures))
            if outcome.unseen:
                pytest.skip("whichloop cannot check this here: " + "\n".join(outcome.unseen))


@cache
def _sees_blas() -> bool:
    square = np.ones((16, 16))
    with trace(sample=False) as profile:
        square @ square
    return any(loop.blas for loop in profile.loops)
