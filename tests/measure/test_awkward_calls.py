"""Whatever a program calls, and however oddly, its profile can be read."""

import contextlib
import math
import operator
import warnings

import numpy as np
import pytest

import whichloop
from awkward import ANY, SCALE, Draw
from whichloop.analysis.advice import rewrites_of
from whichloop.measure.calls import describe
from whichloop.measure.plans import NotReplayable
from whichloop.profile import resolved

ONE = (np.sin, np.negative, np.modf, np.copy, np.ravel, np.bincount, np.unique, np.fft.rfft)
ALONG = (np.sum, np.max, np.any, np.cumsum, np.argmax, np.sort, np.argsort, np.mean, np.prod)
TWO = (np.add, np.power, np.less, np.divmod, operator.imul, operator.isub, np.add.outer, np.dot)
TWO += (np.matmul, np.inner, np.searchsorted, np.convolve, np.append, np.isin, np.maximum)


def call_from(draw):
    shape, code = (
        draw.choice([(), (1,), draw.shape(), draw.shape(), draw.shape()]),
        draw.choice(ANY),
    )
    a, b = draw.array(shape, code), draw.operand(shape, code)
    axis = draw.choice([None, 0, -1, (), (0, -1)])
    index = np.zeros(draw.choice([(), (0,), (3,), (2, 2)]), draw.choice("ilB?"))
    one, along, two = map(draw.choice, (ONE, ALONG, TWO))
    return draw.choice(
        [
            lambda: one(a),
            lambda: one(b),
            lambda: along(a, axis=axis),
            lambda: along(a, axis=axis, keepdims=True),
            lambda: two(a, b),
            lambda: two(b, a),
            lambda: np.multiply(a, b, out=draw.overlapping(a)),
            lambda: np.add.at(a, index, 1),
            lambda: a[..., index],
            lambda: np.take(a, index, axis),
            lambda: np.einsum("...,...", a, b),
            lambda: np.einsum("...i,...i->...", a, a),
        ]
    )


def profile_from(seed, calls):
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        chosen = [call_from(Draw(calls * seed + i)) for i in range(calls)]
        with whichloop.trace(sample=False) as profile:
            for call in chosen:
                with contextlib.suppress(TypeError, ValueError, IndexError, OverflowError):
                    call()
    return profile


def test_each_row_is_described_or_refused():
    described = 0
    for seed in range(int(30 * SCALE)):
        for row in resolved(profile_from(seed, 40)).pending:
            with contextlib.suppress(NotReplayable):
                for longest_ms in (math.inf, 1e-9):
                    rewrites_of(describe(row, longest_ms)[0])
                described += 1
    assert described > 300


@pytest.mark.parametrize("seed", range(int(2 * SCALE)))
def test_the_profile_is_printed_and_saved(seed, tmp_path):
    profile = profile_from(1000 + seed, 60)
    profile.save(tmp_path / "run.json")
    profile.to_html(tmp_path / "run.html")
    assert str(whichloop.load(tmp_path / "run.json")) == str(profile)


def test_an_array_without_axes_is_changed_in_place():
    total = np.array(1.0)
    with whichloop.trace() as profile:
        for _ in range(100):
            total *= 0.5
            np.add(total, total, out=total, dtype="f4")
    assert "multiply" in str(profile)
