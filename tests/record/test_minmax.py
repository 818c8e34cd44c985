"""Loops that NumPy reaches by other ways than a ufunc's table."""

import numpy as np
import pytest

import whichloop
from platforms import has, needs
from recorded import loops, only

has_minmax = pytest.mark.skipif(not hasattr(np, "minmax"), reason="needs NumPy 2.6")


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64"])
def test_a_comparison_with_a_python_int_has_its_loop(dtype):
    x = np.arange(100, dtype=dtype)
    for loop in loops(lambda: (x < 3, np.less(3, x), x == 3)):
        assert (loop.inner_calls, loop.elements) == (1, 100)
        assert not has("Linux") or loop.op in loop.symbol


@has_minmax
@pytest.mark.parametrize("dtype", ["?", "i2", "f4", "f8", "c16", "m8[s]", "O"])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_minmax_has_its_loop_and_its_results(dtype, axis):
    x = (np.arange(600).reshape(20, 30) * 7 % 101).astype(dtype)
    with whichloop.trace() as profile:
        found = np.minmax(x, axis)
    assert np.array_equal(found, (x.min(axis), x.max(axis)))
    (loop,) = profile.loops
    assert (loop.op, loop.cast, loop.buffered) == ("minmax.reduce", None, False)
    assert loop.inner_calls and 570 <= loop.elements <= 600
    assert not has("Linux") or "minimummaximum_reduce" in loop.symbol
    assert "minmax" in str(profile)


@has_minmax
def test_an_error_in_the_loop_of_minmax_passes_through():
    with whichloop.trace(), pytest.raises(TypeError, match="not supported between"):
        np.minmax(np.array([1, "a"], object))


@has_minmax
def test_minmax_shows_its_layout():
    x = np.arange(1000.0)
    assert only(lambda: np.minmax(x[::2])).layouts == only(lambda: np.min(x[::2])).layouts


@has_minmax
@needs("observer")
def test_a_brief_minmax_is_observed():
    (loop,) = whichloop.loops_of(np.minmax, np.arange(1000.0))
    assert loop.ran.startswith("simd") and "min" in loop.via


def test_no_op_has_a_private_name():
    text = np.array([" a\tb "])
    x = np.linspace(0, 9, 50)

    def work():
        np.unwrap(x), getattr(np, "minmax", np.min)(x), np.unique(x > 1)
        for name in ("strip", "lstrip", "expandtabs"):
            getattr(np.strings, name)(text)
        np.strings.center(text, 9), np.strings.zfill(text, 9), np.strings.replace(text, "a", "b")

    names = {loop.op for loop in loops(work)}
    assert "strip" in names
    assert not [name for name in names if name.startswith("_") or "minimummaximum" in name]
