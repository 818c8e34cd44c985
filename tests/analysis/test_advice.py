import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whichloop
from plain_data import RATES, operand, profile_of, row
from whichloop.analysis.advice.remedies import REMEDIES
from whichloop.model.data import Loop, Operand, Site

X = operand(100_000)
REVERSED = operand(100_000, view=np.s_[::-1])
POINTS = operand((50_000, 3))
SQUARE = operand((200, 200))
INTS = operand((200, 200), "int64")
STACK = operand((8000, 2, 8))


def tried(*args, **fields):
    """A row of 1 ms, with rates given as shares of its replay."""
    rates = {name: 1e6 * share for name, share in fields.pop("shares").items()}
    return row(*args, rates={"replay": 1e6} | rates, **fields)


def only_advice(*loops, **options):
    (advice,) = profile_of(list(loops), **options).advice()
    return advice


@pytest.mark.parametrize(
    ("loop", "cause", "fix", "changes_bits"),
    [
        (
            tried(
                "matmul", INTS, INTS, kind="gufunc", shares={"as_float": 0.1, "as_float_copy": 0}
            ),
            *("no-blas", "astype('float64')", True),
        ),
        (
            tried("einsum", SQUARE, SQUARE, detail="ij,kj->ik", shares={"matmul": 0.1}),
            *("no-blas", "a @ b.mT", True),
        ),
        (
            tried("dot", STACK, operand((8, 8)), kind="function", shares={"tensordot": 0.1}),
            *("no-blas", "np.tensordot(a, b, (-1, -2))", True),
        ),
        (
            tried("matmul", STACK, operand((8, 8)), kind="gufunc", shares={"tensordot": 0.1}),
            *("short-loop", "a.reshape(-1, a.shape[-1]) @ b", True),
        ),
        (
            tried(
                *("dot", REVERSED, X),
                **{"out": operand(()), "kind": "function", "bytes_allocated": 800_008},
                shares={"contiguous": 0.1, "contiguous_copy": 0.9},
            ),
            *("hidden-copy", "where it is made", True),
        ),
        (
            tried(
                *("maximum.reduce", POINTS),
                **{"out": operand(50_000), "kind": "reduction"},
                shares={"fold": 0.1, "long_inside": 0.05},
            ),
            *("short-loop", "np.maximum, [a[..., i] for i in range(3)]", False),
        ),
        (
            tried("exp", REVERSED, shares={"contiguous": 0.05, "contiguous_copy": 0.05}),
            *("layout", "np.ascontiguousarray", True),
        ),
        (
            tried("add", REVERSED, X, shares={"contiguous": 0.1}),
            "layout",
            "where it is made",
            False,
        ),
        (
            tried(
                "add",
                X,
                operand(100_000, "int32"),
                signature="float64,float64->float64",
                cast="int32->float64",
                shares={"native": 0.1},
            ),
            *("cast", "array of float64", False),
        ),
        (tried("cos", X, shares={"no_huge": 0.1, "accelerate": 0.05}), "values", "phase", True),
        (tried("sin", X, shares={"accelerate": 0.1}), "scalar-loop", "accelerate()", True),
    ],
)
def test_a_remedy_that_helped_gives_its_cause(loop, cause, fix, changes_bits):
    advice = only_advice(loop)
    assert (advice.cause, advice.op, advice.changes_bits) == (cause, loop.op, changes_bits)
    assert (advice.file, advice.line) == ("program.py", 1)
    assert fix in advice.fix
    assert advice.saving_ms == pytest.approx(0.9)


@pytest.mark.parametrize(
    "loop",
    [
        tried("exp", REVERSED, shares={"contiguous": 0.8}),
        tried("add", X, X, shares={"float32": 0.5}),  # half the bytes, and no better loop
        tried("exp", REVERSED, ms=0.1, shares={"contiguous": 0.1}),  # unlike the recorded calls
        tried("exp", REVERSED, errors=1, shares={"contiguous": 0.1}),
        row("add", operand(3), operand(3), calls=20, ms=0.006, loop_ms=0.0),
        row("add", X, X, ms=0.3, page_faults=196),  # Any array has to be touched once.
        row("add", X, X, ms=3, calls=10, page_faults=0),
    ],
)
def test_nothing_worth_changing(loop):
    profile = profile_of([loop])
    assert profile.advice() == []
    assert str(profile).endswith("nothing worth changing.")


def test_a_layout_is_not_blamed_on_its_dtype():
    loop = tried("exp", REVERSED, shares={"contiguous": 0.6, "accelerate": 0.05})
    assert only_advice(loop).cause == "layout"


def test_only_time_that_the_replay_explains_is_promised():
    advice = only_advice(tried("exp", REVERSED, ms=50, shares={"contiguous": 0.0}))
    assert 1 <= advice.saving_ms < 1.5


def test_small_savings_are_left_out():
    slow = tried("exp", REVERSED, shares={"contiguous": 0.1})
    assert profile_of([slow, row("sort", X, kind="function", ms=200)]).advice() == []
    assert profile_of([slow], idle_ms=2000).advice() == []


def test_page_faults_are_priced_by_their_size():
    large = operand(5_000_000)
    small_pages = only_advice(row("add", large, large, ms=20, page_faults=9766))
    huge_pages = only_advice(row("add", large, large, ms=2, page_faults=19))
    assert small_pages.cause == huge_pages.cause == "page-faults"
    assert small_pages.saving_ms == pytest.approx(9.766, rel=0.01)
    assert huge_pages.saving_ms == pytest.approx(0.76, rel=0.01)
    assert "out=" in huge_pages.fix and not huge_pages.changes_bits


def test_page_faults_that_cost_more_than_their_price_are_still_named():
    large = operand(5_000_000)
    loop = row("add", large, large, ms=8, page_faults=19)
    loop.rates = {"replay": 0.7e6}
    advice = only_advice(loop)
    assert (advice.cause, advice.saving_ms) == ("page-faults", pytest.approx(0.76, rel=0.01))


def test_small_calls_are_totalled_by_line():
    tiny = operand(3)
    loops = [row(op, tiny, tiny, calls=1000, ms=0.3, loop_ms=0.01) for op in ("add", "multiply")]
    advice = only_advice(*loops)
    assert (advice.cause, advice.saving_ms) == ("small-calls", pytest.approx(0.58))


@pytest.mark.parametrize(("ran", "causes"), [("simd256", ["blas-kernel"]), ("simd512", [])])
def test_a_blas_kernel_is_compared_with_the_cpu(ran, causes):
    fields = {"kind": "gufunc", "blas": "dgemm", "mnk": (200, 200, 200), "ran": ran}
    loops = [row("matmul", SQUARE, SQUARE, line=line, **fields) for line in (1, 2)]
    assert [each.cause for each in profile_of(loops).advice()] == causes
    assert profile_of(loops, rates=RATES | {"simd512": 1.1}).advice() == []


def test_printing_ends_with_the_largest_savings():
    loops = [
        tried("exp", REVERSED, line=line, shares={"contiguous": 0.6 - line / 10})
        for line in range(1, 6)
    ]
    loops[4].library_site = Site("/lib/solver.py", 7, expression="exp(\x1b[31mx)")
    profile = profile_of(loops)
    assert [each.line for each in profile.advice()] == [5, 4, 3, 2, 1]
    text = str(profile).partition("Advice")[2]
    assert "top 3 of 5" in text and "program.py:3" in text and "program.py:2" not in text
    assert "solver.py:7" in text and "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 100


def test_a_trace_gives_the_same_advice_when_loaded_and_twice_the_saving_when_merged(tmp_path):
    boxed = np.arange(20_000.0).astype(object)
    with whichloop.trace() as profile:
        boxed * 2
    (advice,) = profile.advice()
    assert isinstance(advice, whichloop.Advice)
    assert (advice.cause, advice.op, advice.file) == ("object", "multiply", __file__)
    assert advice.source == "boxed * 2"
    profile.save(tmp_path / "run.json")
    loaded = whichloop.load(tmp_path / "run.json")
    assert loaded.advice() == [advice]
    (both,) = whichloop.merge([loaded, whichloop.load(tmp_path / "run.json")]).advice()
    assert both.saving_ms == pytest.approx(2 * advice.saving_ms)


def odd_operands():
    axes = st.lists(st.tuples(st.sampled_from([0, 1, 3, 5000]), st.sampled_from([-8, 0, 8, 24])))
    return st.builds(
        lambda dtype, axes, *rest: Operand(
            dtype, tuple(a[0] for a in axes[:3]), tuple(a[1] for a in axes[:3]), *rest
        ),
        st.sampled_from(["float64", "int64", "object", "list", "{", ""]),
        axes,
        *(st.sampled_from([0, 8]), st.booleans(), st.booleans()),
    )


_NUMBERS = st.sampled_from([0, 1, 1000, 10**9])
_NAMES = [*REMEDIES, "numeric", "cached", "libm", "contiguous_copy"]
_OPS = "add add.reduce add.at add.outer matmul dot einsum copy setitem where ravel take {0}"
_ODD_LOOPS = st.builds(
    Loop,
    op=st.sampled_from(_OPS.split()),
    kind=st.sampled_from(["elementwise", "reduction", "gufunc", "function", "index", "blas"]),
    operands=st.lists(odd_operands(), max_size=4).map(tuple),
    detail=st.sampled_from([None, "slice", "ij,jk->ik"]),
    blas=st.sampled_from([None, "dgemm"]),
    ran=st.sampled_from([None, "scalar", "simd256"]),
    mnk=st.sampled_from([(), (64, 64)]),
    rates=st.dictionaries(st.sampled_from(_NAMES), _NUMBERS, max_size=2).map(
        lambda rates: {"replay": 2000} | rates
    ),
    calls=st.sampled_from([1, 1000]),
    **dict.fromkeys(["elements", "self_ms", "bytes_allocated", "page_faults"], _NUMBERS),
    blas_calls=_NUMBERS,
)


@settings(max_examples=150)
@given(
    st.lists(_ODD_LOOPS, min_size=3, max_size=3),
    st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=4, max_size=8),
    st.dictionaries(st.sampled_from(sorted(RATES)), st.just(0), max_size=1),
)
def test_rows_from_an_edited_file_raise_nothing_unforeseen(loops, flow, zeroed):
    profile = profile_of(loops, flow, RATES | zeroed)
    assert all(0 < each.saving_ms <= 2 * profile.op_ms for each in profile.advice())
    try:
        assert (profile.fusion().predicted_ms >= 0).all()
    except ValueError as error:
        assert zeroed and "no machine rates" in str(error)
