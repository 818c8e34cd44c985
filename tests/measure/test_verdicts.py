"""Observed and replayed verdicts, on loops whose instructions are known and on NumPy's own."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import threadpoolctl
from hypothesis import given
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

import whichloop
from platforms import needs
from whichloop.measure import verdicts
from whichloop.measure.rebuild import places_of, rebuild_inner
from whichloop.profile import resolved

pytestmark = needs("observer")

NEEDS = {"scalar": "SSE2", "simd128": "SSE2", "simd256": "AVX2", "simd512": "AVX512F"}
WIDTHS = [width for width, feature in NEEDS.items() if __cpu_features__.get(feature)]
rng = np.random.default_rng(0)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    installed = tmp_path_factory.mktemp("known") / "site-packages"
    installed.mkdir()
    path = installed / f"known_loops{sysconfig.get_config_var('EXT_SUFFIX')}"
    includes = [f"-I{np.get_include()}", f"-I{sysconfig.get_paths()['include']}"]
    flags = ["-O2", "-fno-tree-vectorize", "-fno-tree-slp-vectorize", "-shared", "-fPIC", "-lm"]
    source = Path(__file__).with_name("known_loops.c")
    subprocess.run(["cc", source, *includes, *flags, "-o", path], check=True)
    spec = importlib.util.spec_from_file_location("known_loops", path)
    module = sys.modules["known_loops"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.path.append(str(installed))
    yield module
    sys.path.remove(str(installed))
    del sys.modules["known_loops"]


def last_loop(observe, function, *args, **kwargs):
    with whichloop.trace(observe=observe) as profile:
        function(*args, **kwargs)
    return profile.loops[-1]


@pytest.fixture(params=["observed", "replayed"])
def seen(request):
    def seen(function, *args, **kwargs):
        loop = last_loop(request.param == "observed", function, *args, **kwargs)
        assert loop.evidence == request.param, loop.note
        return loop

    return seen


@pytest.mark.parametrize("length", [64, 100_000])
@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("work", ["arithmetic", "negate", "integer", "flip"])
def test_a_loop_of_known_width_gets_that_width(known, seen, work, width, length):
    ufunc = getattr(known, f"{work}_{width}")
    loop = seen(ufunc, np.ones(length, ufunc.types[0][0]))
    assert (loop.ran, loop.via) == (width, ufunc.__name__)
    assert loop.mix[width] > 0.8


def test_a_scalar_tail_is_in_the_mix(known, seen):
    ufunc = getattr(known, f"arithmetic_{WIDTHS[-1]}")
    assert "tail" not in seen(ufunc, np.ones(64)).mix
    loop = seen(ufunc, np.ones(65))
    assert loop.ran == WIDTHS[-1]
    assert 0 < loop.mix["tail"] == loop.mix["scalar"] < 0.5
    assert seen(ufunc, np.ones(1)).ran == "scalar"


def test_huge_values_late_in_an_array_are_noticed(known, seen):
    x = np.ones(100_000)
    assert seen(known.falls_back, x).mix == {"simd128": 1.0}
    x[50_000:] = 1e22
    loop = seen(known.falls_back, x)
    assert (loop.ran, loop.via) == ("scalar", "libm:sin")
    assert loop.mix["fallback"] > 0.5


def test_values_that_a_call_overwrites_are_replayed(known):
    x = np.full(100_000, 1e22)
    assert last_loop(False, known.falls_back, x, out=x).via == "libm:sin"


def test_a_loop_that_blocks_signals_survives_stepping(known):
    out = np.empty(100)
    whichloop.loops_of(known.blocks_signals, np.full(100, 2.0), out=out)
    assert (out == 6).all()


def test_a_replay_that_crashes_costs_only_its_own_verdict(known, monkeypatch):
    monkeypatch.setenv("WHICHLOOP_TEST_PARENT", "1")  # The worker does not get our variables.
    x = np.ones(100_000)
    with whichloop.trace() as profile:
        known.crashes_elsewhere(x)
        known.arithmetic_scalar(x[:7])
    crashed, fine = profile.loops
    assert (crashed.ran, crashed.evidence, fine.ran) == (None, "none", "scalar")
    assert "crashed" in crashed.note


@pytest.mark.parametrize("replayed_before", [False, True])
def test_counts_and_not_times_decide_which_loops_are_replayed(known, replayed_before):
    x = np.ones(20_000)
    with whichloop.trace() as profile:
        known.negate_scalar(x[:9])
        known.arithmetic_scalar(x)
    small, large = rows = resolved(profile).pending
    small.loop.self_ms = 1000 * large.loop.self_ms
    if replayed_before:
        verdicts.add_verdicts(rows)
    verdicts.add_verdicts(rows, most_replays=1)
    assert (large.loop.evidence, small.loop.evidence) == ("replayed", "none")
    assert "busiest" in small.loop.note


def test_the_programs_own_extension_is_not_loaded_again(known, run_python, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "__init__.py").write_text("open('imports', 'a').write('once')")
    shutil.copy(known.__file__, tmp_path / "own")
    program = """
        import numpy as np, whichloop
        from own import known_loops
        with whichloop.trace() as profile:
            known_loops.arithmetic_scalar(np.ones(1000))
        print(profile.data.loops[-1].note)
    """
    assert "the program's own" in run_python(program)
    assert (tmp_path / "imports").read_text() == "once"


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
@pytest.mark.parametrize("name", ["add", "maximum", "absolute", "less", "sin", "log", "sqrt"])
def test_replay_agrees_with_observation(name, dtype):
    ufunc, x = getattr(np, name), (rng.random(20_000) * 5 + 1).astype(dtype)
    for first in (x[:10_000], x[::2], x[:10_000][::-1]):
        operands = (first, x[0])[: ufunc.nin]
        observed, replayed = (last_loop(observe, ufunc, *operands) for observe in (True, False))
        assert observed.ran == replayed.ran is not None


def test_reductions_are_seen(seen):
    x = rng.random((300, 300))
    assert "pairwise_sum" in seen(x.sum).via
    assert seen(x.sum, axis=0).ran.startswith("simd")
    assert seen(x.cumsum).ran == "scalar"


def test_libm_is_named_by_its_entry(seen):
    assert seen(np.hypot, rng.random(10_000), 2.5).via == "libm:hypot"


def test_an_overlap_that_changes_the_branch_is_replayed():
    z = rng.random(8001) + 1j
    for out in (z.copy()[:-1], z[:-1]):
        z[:] = 0.5
        verdicts = [last_loop(observe, np.square, z[1:], out=out) for observe in (True, False)]
        assert verdicts[0].ran == verdicts[1].ran


def test_vector_code_that_is_fed_single_elements_is_flagged(seen):
    x = rng.random(10_000, "f4")
    assert "one_lane" not in seen(np.tanh, x).mix
    backwards = seen(np.tanh, x[::-1])
    # NumPy 2.0 gathers; later ones call the kernel once for each element.
    assert backwards.ran == "scalar" or {"one_lane", "gather"} & backwards.mix.keys()


def test_verdicts_follow_disabled_cpu_features(run_python):
    program = """
        import numpy as np, whichloop
        x = np.ones(10_000, "f4")
        with whichloop.trace() as profile:
            x + x
        for loop in (profile.loops[0], whichloop.loops_of(np.add, x, x)[0]):
            print(loop.target, loop.ran)
    """
    enabled = [name for name in __cpu_dispatch__ if __cpu_features__[name]]
    output = run_python(program, NPY_DISABLE_CPU_FEATURES=" ".join(enabled))
    assert output.split() == ["baseline", "simd128"] * 2


@pytest.mark.parametrize("product", [np.matmul, np.dot])
def test_blas_reports_routine_kernel_sizes_and_threads(seen, product):
    a, b = rng.random((300, 200)), rng.random((200, 100))
    with threadpoolctl.threadpool_limits(1), whichloop.trace() as profile:
        product(a, b)
    assert profile.loops[0].blas_threads == 1
    loop = seen(product, a, b)
    assert (loop.blas, loop.blas_calls, sorted(loop.mnk)) == ("dgemm", 1, [100, 200, 300])
    assert loop.ran.startswith("simd")
    assert "dgemm" in loop.via and "kernel" in loop.via


def test_a_product_without_blas_names_numpys_loop(seen):
    a = rng.integers(0, 9, (100, 100))
    loop = seen(np.matmul, a, a)
    assert loop.blas is None
    assert "matmul" in loop.via


def test_a_tiny_product_still_names_its_kernel():
    (loop,) = whichloop.loops_of(np.matmul, rng.random((4, 4)), rng.random((4, 4)))
    assert "gemm" in loop.via


def test_other_ops_are_sampled_when_observed():
    x = rng.random(200_000)
    at = x.argsort()
    for call in (x.copy().sort, lambda: x.take(at), lambda: np.einsum("i,i->i", x, x)):
        observed = last_loop(True, call)
        assert observed.evidence == "observed" and observed.ran and observed.via
    plain = last_loop(False, x.take, at)
    assert (plain.ran, plain.evidence) == (None, "none")
    assert "observe=True" in plain.note


@pytest.mark.parametrize("observe", [True, False])
def test_work_on_objects_is_called_so(observe):
    boxed = np.arange(1000).astype(object)
    assert last_loop(observe, np.add, boxed, boxed).ran == "object"
    assert last_loop(observe, np.frompyfunc(abs, 1, 1), boxed).ran == "object"


def test_other_packages_loops_are_replayed():
    special = pytest.importorskip("scipy.special")
    loop = last_loop(False, special.gammaln, rng.random(10_000))
    assert (loop.ran, loop.evidence) == ("scalar", "replayed")


@given(
    st.lists(st.tuples(st.integers(0, 4000), st.integers(-3, 3)), min_size=2, max_size=4),
    st.integers(1, 100),
)
def test_rebuilt_operands_keep_strides_alignment_and_overlap(operands, length):
    memory = np.zeros(10_000, "u1")
    given = [np.ndarray(length, "f8", memory, 2500 + at, 8 * step) for at, step in operands]
    addresses, steps = [a.ctypes.data for a in given], [8 * step for _, step in operands]
    places = places_of(addresses, steps, [8] * len(given), length)
    rebuilt = rebuild_inner(["f8"] * len(given), length, steps, places, [None])
    for a, a_again, step in zip(given, rebuilt, steps, strict=True):
        assert (a_again.strides, a_again.ctypes.data % 64) == ((step,), a.ctypes.data % 64)
        for b, b_again in zip(given, rebuilt, strict=True):
            assert np.shares_memory(a, b) == np.shares_memory(a_again, b_again)
