"""Every fix that can be printed, run against the call that it stands for."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replays import call_of
from whichloop.analysis.advice import rewrites_of
from whichloop.analysis.advice.causes import CAUSES
from whichloop.analysis.advice.tried import printed
from whichloop.measure.code import MODULES, context_of, kept, result_of, set_up
from whichloop.measure.plans import NotReplayable

DTYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 g c8 c16 G >i4 >f8".split()  # noqa: SIM905
N = 300

# The call, then its operands: x(shape) has the dtype under test, and n is N or 0.
CALLS = {
    "a @ b": [
        "x(n, 4), x(4, 5)",
        "x(5, n), x(n, 3)",
        "x(n, 2, 4), x(4, 3)",
        "x(3, 4), x(n, 4, 2)",
        "x(4), x(n, 4, 2)",
        "x(n, 2, 4), x(n, 4, 1)",
        "x(n, 8)[:, ::2], x(4)",
        "x(n, 4), x(4).astype('f4')",
    ],
    "np.dot(a, b)": ["x(n, 2, 4), x(3, 4, 5)", "x(n, 2, 4), x(4)", "x(2 * n)[::2], x(n)"],
    "np.inner(a, b)": ["x(n, 2, 4), x(3, 4)"],
    "np.einsum('ji,kj->ik', a, b)": ["x(4, n), x(5, 4)"],
    "np.einsum('ij,jk,kl', a, b, c)": ["x(n, 4), x(4, 5), x(5, 3)"],
    **{
        f"np.{name}(a, axis={axis}{more})": [operands]
        for name in ("sum", "prod", "max", "any", "cumsum", "argmin")
        for axis, more, operands in [
            (-1, "", "x(n, 3),"),
            (0, "", "x(n, 3),"),
            (0, "", "x(n, 3).T,"),
            (1, "" if name == "cumsum" else ", keepdims=True", "x(n, 2, 4)[..., :3],"),
            (2, "" if name == "cumsum" else ", keepdims=True", "x(n, 2, 3),"),
        ]
    },
    "np.sum(a, axis=-1, dtype='f4')": ["x(n, 3).real,"],
    "np.sum(a, axis=(0, 1))": ["x(n, 2, 3),"],
    "np.sum(a)": ["x(3 * n),"],
    "np.argmax(a, axis=0)": ["x(40, n),"],
    "a - b": ["x(n, 3), x(3)", "x(n, 1, 3), x(1, 5, 3)"],
    "np.maximum(a, b)": ["x(2 * n), 1", "x(n, 40), x(n, 1)", "x(2 * n), x(2 * n).astype('?')"],
    "a * b": ["x(4 * n)[::2], x(2 * n)", "x(2 * n), np.float64(0.5)", "x(n, 40), x(40, n).T"],
    "np.multiply.outer(a, b)": ["x(n), x(2)"],
    "np.add(a, b, out=out)": [
        "x(2 * n), x(2 * n), x(2 * n).astype('G')",
        "x(n, 3), x(3), x(n, 4)[:, :3]",
        "(both := x(2 * n + 1))[:-1], x(2 * n), both[1:]",
    ],
    "np.add.at(a, b, c)": [
        "x(9), at(2 * n, 9).astype('i4'), 1",
        "x(9), at(2 * n, 9), x(2 * n) > 1",
    ],
    "a ** b": ["x(2 * n), 3", "x(2 * n), -1.5"],
    "a // b": ["x(2 * n), x(2 * n)"],
    "a % b": ["x(2 * n), 3"],
    **{f"np.{name}(a)": ["x(2 * n),"] for name in ("sin", "log", "arcsin")},
    "np.exp(a)": ["x(2 * n)[::-1],"],
    "a.copy()": ["x(n, 4)[:, :2],"],
    "a.ravel()": ["x(n, 4).T,"],
    "np.sort(a)": ["x(4 * n)[::2],"],
    "a[:, b]": ["x(5, 9), at(2 * n, 9).astype('i2')"],
    "np.take(a, b, axis=1)": ["x(9, 5).T, at(2 * n, 9)"],
    "np.searchsorted(a, b)": ["np.sort(x(2 * n)), np.arange(5)"],
    "np.bincount(a, b)": ["at(2 * n, 9).astype('u1'), x(2 * n)"],
}
CASES = [(code, operands) for code, variants in CALLS.items() for operands in variants]


def operands_for(code, text, dtype, n, seed, extreme):
    """Extreme values fill an integer's range, and include NaN, infinities, zeros and tiny ones."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)

    def x(*shape):
        if dtype.kind == "b":
            return rng.random(shape) < 0.5
        if dtype.kind in "iu":
            low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if extreme else (1, 11)
            return rng.integers(low, high, shape, dtype.name, endpoint=True).astype(dtype)
        values = rng.integers(2, 9, shape) / 4 * (1 + 0.5j if dtype.kind == "c" else 1)
        if extreme:
            odd = [np.nan, 0, -2, 90, np.finfo(dtype).smallest_normal * 4]
            odd += [np.inf] * (dtype.kind == "f")
            values = np.where(rng.random(shape) < 0.1, rng.choice(np.array(odd), shape), values)
        return values.astype(dtype)

    made = eval(text, {"np": np, "x": x, "n": n, "at": lambda n, top: rng.integers(0, top, n)})
    return dict(zip(["a", "b", "out" if "out=" in code else "c"], made, strict=False))


def check(code, text, dtype, seed):
    """Returns the names of the remedies that were run."""
    try:
        call, _ = call_of(code, operands_for(code, text, dtype, N, seed, True))
    except (TypeError, ValueError, NotReplayable):  # NumPy has no such loop.
        return set()
    rewrites = rewrites_of(call)
    for name, rewrite in rewrites.items():
        # A fix that states an assumption is held only to data that meets it.
        for n, extreme in [(N, not rewrite.assumes), (N, False), (0, False)]:
            given, again = (operands_for(code, text, dtype, n, seed, extreme) for _ in range(2))
            try:
                wanted = result_of(code, given, MODULES)
            except ValueError:  # as for the largest of nothing
                continue
            before = operands_for(code, text, dtype, n, seed, extreme)
            with context_of(rewrite.within):
                after = set_up(rewrite, again, MODULES)()
                got = result_of(rewrite.code, after, MODULES)
            outcome = kept(rewrite.keeps, wanted, got, before, after)
            assert outcome == rewrite.keeps, f"{name}, {dtype}, n={n}:\n{printed(rewrite)}"
    return set(rewrites)


@pytest.fixture(autouse=True)
def quietly():
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


@pytest.mark.parametrize(("code", "text"), CASES)
def test_a_fix_gives_the_result_of_its_call_in_every_dtype(code, text):
    assert set().union(*(check(code, text, dtype, seed=0) for dtype in DTYPES))


@settings(max_examples=60)
@given(st.sampled_from(CASES), st.sampled_from(DTYPES), st.integers(1, 1 << 30))
def test_a_fix_gives_the_result_of_its_call_on_any_values(case, dtype, seed):
    check(*case, dtype, seed)


def test_every_remedy_is_among_those_checked():
    dtypes = ["?", "i4", "i8", "f2", "f4", "f8", "g", "G"]
    checked = set()
    for code, text in CASES:
        for dtype in dtypes:
            try:
                call, _ = call_of(code, operands_for(code, text, dtype, N, 0, True))
            except (TypeError, ValueError, NotReplayable):
                continue
            checked |= rewrites_of(call).keys()
    assert checked == {remedy.name for cause in CAUSES for remedy in cause.remedies}


@pytest.mark.parametrize(
    ("promise", "got", "outcome"),
    [
        ("bits", [300.0, np.nan], "bits"),
        ("bits", [300.0000000000001, np.nan], "values"),
        ("bits", [44.0, np.nan], None),
        ("values", [300.0, 0.0], None),
        ("values", [[300.0, np.nan]], None),
        ("values", np.array([300, np.nan], "f4"), None),
        ("narrowed", np.array([300, np.nan], "f4"), "narrowed"),
    ],
)
def test_a_result_is_held_to_its_promise(promise, got, outcome):
    assert kept(promise, np.array([300.0, np.nan]), np.array(got), {}, {}) == outcome
