import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whichloop
from plain_data import operand
from whichloop.analysis.advice.remedies import REMEDIES
from whichloop.measure import interpreter, trials
from whichloop.measure import rates as measuring
from whichloop.measure.bench import Bench
from whichloop.measure.fused import libm_loop
from whichloop.model import shapes

rng = np.random.default_rng(0)
ARRAYS = {
    "np": np,
    "x": rng.random(3000) + 1,
    "p": rng.random((900, 3)),
    "m": rng.random((40, 40)),
    "t": rng.random((30, 4, 40)),
    "i": rng.integers(1, 9, (40, 40)),
    "at": rng.integers(0, 30, 2000),
}


@pytest.fixture
def call_of(monkeypatch):
    """The description of a statement's last op, as the worker would get it."""

    def describe(statement):
        calls = []
        monkeypatch.setattr(measuring, "_rates", lambda call: calls.append(call) or {})
        monkeypatch.setattr(measuring, "LEAST_SHARE", 0)
        monkeypatch.setattr(measuring, "SECONDS", 60)
        monkeypatch.setattr(measuring, "_LONGEST_CALL_MS", (1e6, 1e6))
        with whichloop.trace() as profile:
            eval(statement, ARRAYS)
        op = profile.data.loops[-1].op.removesuffix(".outer")
        return next(call for call in calls if call.op == op)

    return describe


@pytest.mark.parametrize(
    ("statement", "remedy"),
    [
        ("i @ i", "as_float"),
        ("np.einsum('ji,kj->ik', m, m)", "matmul"),
        ("np.einsum(m, [0, 1], m, [1, 2], [0, 2])", "matmul"),
        ("np.einsum('ij,jk,kl', m, m, m)", "optimize"),
        ("np.dot(t, m)", "tensordot"),
        ("t @ m", "tensordot"),
        ("p[:, None] @ p[..., None]", "einsum"),
        ("p.max(axis=1)", "fold"),
        ("p.sum(axis=1)", "ones"),
        ("p.sum(axis=0)", "each_column"),
        ("p.cumsum(axis=1)", "running"),
        ("p.argmin(axis=1)", "compare_columns"),
        ("p - p[0]", "long_inside"),
        ("np.multiply.outer(x, x[:2])", "long_inside"),
        ("(x > 1.5).sum()", "count"),
        ("x.astype('f4') * np.float64(3)", "python_scalar"),
        ("np.sort(at).astype('i4').searchsorted(at[:9])", "keys"),
        ("x.astype('>f8') + 1", "native"),
        ("x[at.astype('i4')]", "native"),
        ("m.argmax(axis=0)", "axis_inside"),
        ("np.log(x[::-1])", "contiguous"),
        ("m.T.take(at, axis=1)", "contiguous"),
        ("(x > 1.5) & True", "filled"),
        ("x ** 3", "multiply"),
        ("i // i", "floor"),
        ("i % 3", "subtract_quotient"),
        ("x % 0.375", "subtract_floor"),
    ],
)
def test_a_remedy_computes_what_the_call_did(call_of, statement, remedy):
    call = call_of(statement)._replace(scalar=True)
    works = trials.works_of(Bench(call))
    assert remedy in REMEDIES
    replayed = np.array(works["replay"]())
    assert replayed.shape == np.shape(eval(statement, ARRAYS))
    np.testing.assert_allclose(works[remedy](), replayed, rtol=1e-6, atol=1e-12)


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
def test_only_the_odd_values_that_occur_are_replaced(call_of, statement, remedies):
    with np.errstate(all="ignore"):
        works = trials.works_of(Bench(call_of(statement)))
    assert {name for name in works if name.startswith("no_")} == remedies


@pytest.mark.parametrize("axis", [0, 1, 2, (0, 1), (1, 2), None])
def test_the_reduced_axes_are_recovered(call_of, axis):
    axes = range(3) if axis is None else np.atleast_1d(axis)
    assert set(call_of(f"t.sum(axis={axis})").axes) == {each - 3 for each in axes}


def test_equal_lengths_are_told_apart_by_the_loop(call_of):
    assert [call_of(f"m.sum(axis={axis})").axes for axis in (0, 1)] == [(-2,), (-1,)]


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
    libm_loop("arctan2", [a, b, out])()
    np.testing.assert_allclose(out, np.arctan2(a, b), rtol=1e-6)
    libm_loop("log", [a, out])()
    np.testing.assert_allclose(out, np.log(a), rtol=1e-6)


def test_measuring_leaves_the_programs_values_alone_and_out_of_the_file(tmp_path):
    value = rng.random()
    secret = np.full(5000, value)
    with whichloop.trace() as profile:
        secret[::-1] *= 1
    (loop,) = [each for each in profile.data.loops if each.op == "multiply"]
    assert {"replay", "cached"} <= loop.rates.keys()
    assert all(0 < rate < math.inf for rate in (loop.rates | profile.data.machine.rates).values())
    assert (secret == value).all()
    profile.save(tmp_path / "run.json")
    assert str(value)[:10] not in (tmp_path / "run.json").read_text()


def test_like_operands_on_another_line_are_measured_for_themselves(monkeypatch):
    monkeypatch.setattr(measuring, "LEAST_SHARE", 0)
    with whichloop.trace() as profile:
        ARRAYS["x"] ** 3.0
        ARRAYS["x"] ** 1.7
    assert ["multiply" in loop.rates for loop in profile.data.loops] == [True, False]


def test_the_calibration_is_cached_and_a_damaged_file_is_replaced(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(measuring, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(interpreter, "call", lambda *a, **k: calls.append(a) or {"dispatch": 1.0})
    read = measuring._machine_rates.__wrapped__
    assert read(2) == read(2) == {"dispatch": 1.0} and len(calls) == 1
    (path,) = tmp_path.glob("*/*")
    for damage in ("{", "[]", '{"dispatch": "x"}', '{"dispatch": -1}'):
        path.write_text(damage)
        assert read(2) == json.loads(path.read_text()) == {"dispatch": 1.0}


def test_a_profile_is_whole_when_measuring_fails(monkeypatch):
    def fail(*args, **options):
        raise interpreter.WorkerError("no interpreter")

    monkeypatch.setattr(interpreter, "call", fail)
    monkeypatch.setattr(measuring, "_machine_rates", lambda *_: {})
    with whichloop.trace() as profile:
        np.log(rng.random(777) + 1)
    assert profile.advice() == [] and "log" in str(profile)
    with pytest.raises(ValueError, match="no machine rates"):
        profile.fusion()
