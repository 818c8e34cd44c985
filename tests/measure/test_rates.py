import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whichloop
from plain_data import RATES, operand
from replays import call_of
from whichloop.analysis.advice import rewrites_of
from whichloop.measure.code import MODULES, result_of
from whichloop.measure.fused import libm_loop
from whichloop.measure.operands import operands_of
from whichloop.measure.plans import NotReplayable
from whichloop.measure.rates import remembered
from whichloop.measure.trials import time_call
from whichloop.model import shapes
from whichloop.model.rates import Rewrite

rng = np.random.default_rng(0)
ARRAYS = {
    "x": rng.random(3000) + 1,
    "p": rng.random((900, 3)),
    "m": rng.random((40, 40)),
    "t": rng.random((30, 4, 40)),
    "at": rng.integers(0, 30, 2000),
}


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("m.sum(axis=0)", "np.sum(a, axis=-2)"),
        ("m.sum(1, 'f4', keepdims=True)", "np.sum(a, axis=-1, dtype='float32', keepdims=True)"),
        ("t.max((0, 1))", "np.max(a, axis=(-3, -2))"),
        ("t.sum()", "np.sum(a, axis=None)"),
        ("np.hypot.reduce(m)", "np.hypot.reduce(a, axis=-2)"),
        ("p.cumsum(axis=1)", "np.cumsum(a, axis=-1)"),
        ("np.einsum(m, [0, 1], m, [1, 2], [0, 2])", "np.einsum('...ij,...jk->...ik', a, b)"),
        ("np.add(x, x, out=np.empty(3000, 'f4'))", "np.add(a, b, out=out)"),
        ("m[:, at]", "a[:, b]"),
        ("m.argsort(0, kind='stable')", "np.argsort(a, axis=-2, kind='stable')"),
    ],
)
def test_a_call_is_written_as_it_was_made(statement, code):
    call, value = call_of(statement, ARRAYS)
    assert call.code == code
    replayed = result_of(code, operands_of(call), MODULES)
    assert (replayed.shape, replayed.dtype) == (value.shape, value.dtype)


@pytest.mark.parametrize("statement", ["p.sum(1, where=p > 0.5)", "p.max(1, initial=0.5)"])
def test_a_call_whose_keywords_a_fix_would_drop_gets_none(statement):
    with pytest.raises(NotReplayable):
        call_of(statement, ARRAYS)


def test_only_a_rewrite_that_gives_the_result_is_timed():
    call, _ = call_of("a.sum(axis=1)", {"a": np.full((900, 3), 200, "u1")})
    rewrites = {
        "overflows": Rewrite("(a[:, 0] + a[:, 1] + a[:, 2]).astype('u8')", "bits"),
        "raises": Rewrite("a[:, 3]"),
        "right": Rewrite("a[:, 0] + a[:, 1] + a[:, 2]", "bits", setup="a = a.astype('u8')"),
    }
    rates = time_call(call, None, rewrites)
    assert list(rates.trials) == ["right"] and rates.trials["right"].rewrite == rewrites["right"]
    assert rates.code == "np.sum(a, axis=-1)" and rates.trials["right"].setup_ns


@pytest.mark.parametrize(
    ("statement", "remedies"),
    [
        ("np.sin(x)", set()),
        ("np.sin(x * 1e9)", {"no_huge"}),
        ("np.sqrt(x * 1e-310)", {"no_tiny"}),
        ("np.log(-x)", {"no_negative"}),
        ("np.arcsin(x)", {"no_invalid"}),
        ("np.log(np.where(x < 1.5, 0, np.inf))", {"no_zero", "no_nonfinite"}),
    ],
)
def test_only_the_odd_values_that_occur_are_replaced(statement, remedies):
    rewrites = rewrites_of(call_of(statement, ARRAYS)[0])
    assert {name for name in rewrites if name.startswith("no_")} == remedies


@given(
    st.lists(st.integers(3, 140), min_size=1, max_size=3),
    st.sampled_from([np.s_[...], np.s_[::-1], np.s_[..., ::2], np.s_[..., 1:]]),
)
def test_shrinking_keeps_the_layout(shape, view):
    large = operand(shape, "uint8", view)
    (small,) = shapes.shrink([large])
    assert shapes.size_of(small) < shapes.size_of(large) or max(large.shape) <= 2
    if min(small.shape) > 1:
        assert shapes.is_dense(small) == shapes.is_dense(large)
        assert small.strides[-1] == large.strides[-1]


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_c_library_is_called_on_arrays(dtype):
    a, b, out = np.linspace(1, 2, 30, dtype=dtype).reshape(3, -1)
    libm_loop("atan2", [a, b, out])()
    np.testing.assert_allclose(out, np.arctan2(a, b), rtol=1e-6)
    libm_loop("log", [a, out])()
    np.testing.assert_allclose(out, np.log(a), rtol=1e-6)


def test_measuring_leaves_the_programs_values_alone_and_out_of_the_file(tmp_path):
    value = rng.random()
    secret = np.full(2_000_000, value)
    with whichloop.trace() as profile:
        secret[::-1] *= 1
    (loop,) = [each for each in profile.data.loops if each.op == "multiply"]
    assert 0 < loop.rates.replay_ns < math.inf and loop.rates.cached_ns_per_element
    assert profile.data.machine.rates and (secret == value).all()
    profile.save(tmp_path / "run.json")
    assert str(value)[:10] not in (tmp_path / "run.json").read_text()


def test_like_operands_on_another_line_are_measured_for_themselves():
    x = np.full(1_000_000, 1.5)
    with whichloop.trace() as profile:
        x**3.0
        x**1.7
    assert ["multiply" in loop.rates.trials for loop in profile.data.loops] == [True, False]


def test_the_calibration_is_cached_and_a_damaged_file_is_replaced(tmp_path):
    calls, path = [], tmp_path / "cache" / "rates.json"

    def calibrate():
        calls.append(1)
        return RATES

    assert remembered(path, calibrate) == remembered(path, calibrate) == RATES and len(calls) == 1
    whole = path.read_text()
    for damage in ("{", "[]", "{}", '{"dispatch_ns": "x"}', whole.replace("200", "-1")):
        path.write_text(damage)
        assert remembered(path, calibrate) == RATES and path.read_text() == whole


def test_a_profile_is_whole_when_there_is_no_second_interpreter(run_python, tmp_path):
    program = """
        import sys, numpy as np, whichloop
        sys.executable = ""
        with whichloop.trace() as profile:
            np.log(np.arange(1.0, 777))
        assert profile.advice() == [] and "log" in str(profile)
        try:
            profile.fusion()
        except ValueError as error:
            print(error)
    """
    assert "no machine rates" in run_python(program, XDG_CACHE_HOME=str(tmp_path))
