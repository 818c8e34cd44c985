from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import whichloop
from plain_data import RATES, operand, profile_of, row
from whichloop.analysis.advice.causes import CAUSES
from whichloop.model.data import Loop, Operand, Site
from whichloop.model.rates import CallRates, MachineRates, Rewrite, Trial

X = operand(100_000)
REVERSED = operand(100_000, view=np.s_[::-1])
POINTS = operand((50_000, 3))
SQUARE = operand((200, 200))
INTS = operand((200, 200), "int64")
STACK = operand((8000, 2, 8))


def tried(*args, shares, setup=None, keeps="values", **fields):
    """A row of 1 ms, whose trials and their setup take shares of its replay."""
    trials = {
        name: Trial(Rewrite(f"{name}(a)", keeps), 1e6 * share, setup and 1e6 * setup)
        for name, share in shares.items()
    }
    return row(*args, rates=CallRates("f(a)", 1e6, trials=trials), **fields)


def only_advice(*loops, **options):
    (advice,) = profile_of(list(loops), **options).advice()
    return advice


@pytest.mark.parametrize(
    ("cause", "remedy", "op", "inputs", "fields"),
    [
        ("no-blas", "as_float", "matmul", (INTS, INTS), {"kind": "gufunc"}),
        ("no-blas", "matmul", "einsum", (SQUARE, SQUARE), {"kind": "function"}),
        ("no-blas", "tensordot", "dot", (STACK, operand((8, 8))), {"kind": "function"}),
        ("short-loop", "tensordot", "matmul", (STACK, operand((8, 8))), {"kind": "gufunc"}),
        ("no-blas", "contiguous", "matmul", (REVERSED, X), {"kind": "gufunc", "ran": "scalar"}),
        ("layout", "contiguous", "matmul", (REVERSED, X), {"kind": "gufunc"}),  # unseen BLAS
        ("hidden-copy", "contiguous", "ravel", (REVERSED,), {"kind": "function"}),
        ("short-loop", "fold", "add.reduce", (POINTS,), {"kind": "reduction"}),
        ("layout", "contiguous", "exp", (REVERSED,), {}),
        ("cast", "native", "add", (X, operand(100_000, "int32")), {"cast": "int32->float64"}),
        ("values", "no_huge", "cos", (X,), {}),
        ("scalar-loop", "accelerate", "sin", (X,), {"ran": "scalar"}),
    ],
)
def test_a_remedy_that_helped_gives_its_cause_and_its_code(cause, remedy, op, inputs, fields):
    advice = only_advice(tried(op, *inputs, shares={remedy: 0.1}, **fields))
    assert (advice.cause, advice.op, advice.file, advice.line) == (cause, op, "program.py", 1)
    assert advice.code == f"{remedy}(a)" and advice.fix.endswith(f"\n    {advice.code}")
    assert advice.saving_ms == pytest.approx(0.9)
    assert "A call takes 1 ms" in advice.message and "10 times" in advice.message


@pytest.mark.parametrize("keeps", ["bits", "values", "narrowed", "ordinary"])
def test_results_are_called_the_same_only_if_the_check_found_them_so(keeps):
    advice = only_advice(tried("add", REVERSED, X, shares={"contiguous": 0.1}, keeps=keeps))
    assert advice.changes_bits == (keeps != "bits")


@pytest.mark.parametrize(("setup", "saving"), [(0.1, 0.8), (0.8, 0.9)])
def test_a_setup_that_would_use_up_the_gain_is_advised_for_once(setup, saving):
    advice = only_advice(tried("exp", REVERSED, shares={"contiguous": 0.1}, setup=setup))
    assert advice.saving_ms == pytest.approx(saving)
    assert ("where the data is made" in advice.fix) == (setup > 0.5)


@pytest.mark.parametrize(
    "loop",
    [
        tried("exp", REVERSED, shares={"contiguous": 0.8}),
        tried("add", X, X, shares={"float32": 0.5}),  # half the bytes, and no better loop
        tried("exp", REVERSED, ms=0.1, shares={"contiguous": 0.1}),  # unlike the recorded calls
        tried("exp", REVERSED, errors=1, shares={"contiguous": 0.1}),
        tried("sin", X, shares={"accelerate": 0.1, "float32": 0.1}),  # its verdict is unknown
        tried("exp", REVERSED, shares={"contiguous": 0.1}, library_site=Site("/lib/solver.py", 7)),
        row("add", operand(3), operand(3), calls=20, ms=0.006, loop_ms=0.0),
        row("add", X, X, ms=0.3, page_faults=196),  # Any array has to be touched once.
        row("add", X, X, ms=3, calls=10, page_faults=0),
    ],
)
def test_where_no_rule_matches_the_report_says_where_the_time_went(loop):
    profile = profile_of([loop])
    assert profile.advice() == []
    assert "no rule matched. The costliest line is program.py:1" in str(profile)


def test_a_layout_is_not_blamed_on_its_dtype():
    loop = tried("exp", REVERSED, ran="scalar", shares={"contiguous": 0.6, "accelerate": 0.05})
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
    loop.rates = CallRates(replay_ns=0.7e6)
    advice = only_advice(loop)
    assert (advice.cause, advice.saving_ms) == ("page-faults", pytest.approx(0.76, rel=0.01))


def test_small_calls_are_totalled_by_line():
    tiny = operand(3)
    loops = [row(op, tiny, tiny, calls=1000, ms=0.3, loop_ms=0.01) for op in ("add", "multiply")]
    advice = only_advice(*loops)
    assert (advice.cause, advice.saving_ms) == ("small-calls", pytest.approx(0.552))


@pytest.mark.parametrize(("ran", "causes"), [("simd256", ["blas-kernel"]), ("simd512", [])])
def test_a_blas_kernel_is_compared_with_the_cpu(ran, causes):
    fields = {"kind": "gufunc", "blas": "dgemm", "mnk": (200, 200, 200), "ran": ran}
    loops = [row("matmul", SQUARE, SQUARE, line=line, **fields) for line in (1, 2)]
    assert [each.cause for each in profile_of(loops).advice()] == causes
    assert (
        profile_of(
            loops, rates=replace(RATES, width_ns_per_element={"simd512": 1.1, "simd256": 1.2})
        ).advice()
        == []
    )


@pytest.mark.parametrize(
    ("library", "fix"),
    [
        ("libscipy_openblas64_.so", "OPENBLAS_CORETYPE"),
        ("libmkl_rt.so.2", "MKL_ENABLE_INSTRUCTIONS"),
        ("libsatlas.so.3", "rebuild it"),
        ("libblas.so.3", "Compare libblas.so.3"),
    ],
)
def test_a_tip_about_blas_fits_the_library_and_stands_apart(library, fix):
    fields = {"kind": "gufunc", "blas": "dgemm", "mnk": (200, 200, 200), "ran": "simd256"}
    product = row("matmul", SQUARE, SQUARE, line=2, ms=20, blas_library=library, **fields)
    profile = profile_of([product, tried("exp", REVERSED, shares={"contiguous": 0.1})])
    own, tip = profile.advice()
    assert own.saving_ms < tip.saving_ms and tip.about_machine and fix in tip.fix
    assert str(profile).endswith(f"About this machine:\n{tip}")


def test_figures_are_those_of_all_regions_together():
    tiny = operand(3)
    loops = [
        row("add", tiny, tiny, ms=ms, loop_ms=0.0, region=str(i))
        for i, ms in enumerate([0.01] + [0.0002] * 199)
    ]
    assert "200 calls of size 3 take 249 ns each" in only_advice(*loops).message


def test_a_millisecond_is_promised_once_and_none_that_other_processes_took():
    large = operand(5_000_000, view=np.s_[::-1])
    loop = tried("exp", large, ms=2, shares={"contiguous": 0.1}, page_faults=9766)
    loop.descheduled_ms = 0.8
    advice = profile_of([loop]).advice()
    assert [each.cause for each in advice] == ["layout", "page-faults"]
    assert sum(each.saving_ms for each in advice) == pytest.approx(1.2)


def test_a_profile_of_format_version_1_gives_its_advice_and_fusion():
    profile = whichloop.load(Path(__file__).parents[1] / "samples" / "version-1.json")
    (advice,) = [each for each in profile.advice() if each.cause == "layout"]
    assert (advice.op, advice.code) == ("log", "") and "contiguous" in advice.fix
    assert profile.data.machine.rates.dispatch_ns == 206.71875
    assert profile.loops[0].rates.trials["contiguous"].setup_ns == 103014
    assert set(profile.fusion().backend) >= {"numba", "numexpr"}


def test_a_wait_that_was_sampled_too_high_hides_no_advice():
    loop = tried("exp", REVERSED, ms=9, shares={"contiguous": 0.1}, descheduled_ms=9)
    assert only_advice(loop).saving_ms == pytest.approx(0.9)


def test_advice_says_when_accelerate_alone_removes_the_cost():
    shares = {"ones": 0.1, "exact_kernels": 0.2}
    advice = only_advice(tried("add.reduce", POINTS, kind="reduction", shares=shares))
    assert "accelerate(exact=True) alone saves 0.800 ms of it" in advice.message


def test_printing_ends_with_the_largest_savings():
    loops = [
        tried("exp", REVERSED, line=line, shares={"contiguous": 0.6 - line / 10})
        for line in range(1, 6)
    ]
    loops[4].site = loops[4].library_site = Site("program.py", 5, expression="exp(\x1b[31mx)")
    profile = profile_of(loops)
    assert [each.line for each in profile.advice()] == [5, 4, 3, 2, 1]
    text = str(profile).partition("Advice")[2]
    assert "top 3 of 5" in text and "program.py:3" in text and "program.py:2" not in text
    assert "31mx" in text and "\x1b" not in text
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
_NAMES = [remedy.name for cause in CAUSES for remedy in cause.remedies]
_TRIALS = st.builds(Trial, st.just(Rewrite("a")), _NUMBERS, st.none() | _NUMBERS)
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
    rates=st.builds(
        CallRates,
        **dict.fromkeys(["replay_ns", "numeric_ns", "cached_ns_per_element"], _NUMBERS),
        trials=st.dictionaries(st.sampled_from(_NAMES), _TRIALS, max_size=2),
    ),
    calls=st.sampled_from([1, 1000]),
    **dict.fromkeys(["elements", "self_ms", "bytes_allocated", "page_faults"], _NUMBERS),
    blas_calls=_NUMBERS,
)


@settings(max_examples=150)
@given(
    st.lists(_ODD_LOOPS, min_size=3, max_size=3),
    st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=4, max_size=8),
    st.sets(st.sampled_from(MachineRates.__struct_fields__), max_size=1),
)
def test_rows_from_an_edited_file_raise_nothing_unforeseen(loops, flow, zeroed):
    profile = profile_of(
        loops, flow, replace(RATES, **{k: getattr(MachineRates(), k) for k in zeroed})
    )
    assert all(each.saving_ms >= 0 for each in profile.advice())
    assert sum(each.saving_ms for each in profile.advice()) <= profile.op_ms * 1.0001
    try:
        assert (profile.fusion().predicted_ms >= 0).all()
    except ValueError as error:
        assert zeroed and "no machine rates" in str(error)
