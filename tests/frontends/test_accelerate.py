"""accelerate(): what it replaces, what it leaves alone, and that it puts everything back."""

import itertools
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_array_equal

import accuracy
import whichloop
from whichloop import _recorder, kernels

EXAMPLES = Path(__file__).parents[2] / "examples"
X = np.random.default_rng(0).uniform(0.01, 0.99, 5000)
MATHS_SYMBOLS = {f"{name}_{dtype}" for name, dtype in accuracy.CASES}

pytestmark = pytest.mark.skipif(
    kernels.current_target() == "baseline", reason="the baseline replaces no maths loop"
)


def ran_a_kernel(call):
    with whichloop.trace() as profile:
        call()
    return any(loop.symbol in MATHS_SYMBOLS for loop in profile.loops)


def log_is_accelerated():
    return ran_a_kernel(lambda: np.log(X))


@pytest.mark.filterwarnings("ignore:invalid value encountered in arccosh")
def test_each_replaced_loop_gives_the_kernels_bits_until_the_block_ends():
    with whichloop.accelerate() as report:
        assert len(report.replaced) == 56
    for loop in report.replaced:
        library, _, name = loop.function.rpartition(".")
        ufunc = getattr(sys.modules[library], name)
        inputs = [X.astype(loop.dtype), X[::-1].astype(loop.dtype)][: ufunc.nin]
        before = ufunc(*inputs)
        with whichloop.accelerate():
            assert_array_equal(ufunc(*inputs), getattr(kernels, name)(*inputs))
        assert_array_equal(ufunc(*inputs), before)


def test_the_profile_shows_the_kernel_under_numpys_name():
    with whichloop.accelerate(), whichloop.trace() as profile:
        np.sin(X[::2])
    (loop,) = [loop for loop in profile.loops if loop.op == "sin"]
    assert (loop.symbol, loop.branch) == ("sin_float64", "strided")
    assert loop.target == kernels.current_target()


def test_exact_leaves_the_maths_to_numpy_even_within_another_block():
    plain = np.log(X)
    with whichloop.accelerate():
        with whichloop.accelerate(exact=True) as report:
            assert not log_is_accelerated()
            assert_array_equal(np.log(X), plain)
        assert log_is_accelerated()
    assert (len(report.replaced), len(report.kept)) == (0, 56)


def test_the_target_alone_decides_what_is_replaced():
    with whichloop.accelerate(), kernels.use_target("baseline"):
        assert not log_is_accelerated()
    with kernels.use_target("baseline"), whichloop.accelerate() as report:
        assert not log_is_accelerated()
    assert "0 of 56 maths loops replaced" in str(report)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_value_has_one_result_however_the_call_is_written(dtype):
    x = X[:300].astype(dtype)
    y = x[::-1].copy()
    with whichloop.accelerate():
        for name in accuracy.REAL:
            ufunc = getattr(np, name, None) or getattr(scipy.special, name)
            inputs = [x + (name == "arccosh"), y][: ufunc.nin]
            expected = getattr(kernels, name)(*inputs)
            assert_array_equal([ufunc(*each) for each in zip(*inputs, strict=True)], expected)
            assert_array_equal(ufunc(*(each[:7] for each in inputs)), expected[:7])
            assert_array_equal(
                ufunc(*(each.astype(">f8") for each in inputs), dtype=dtype), expected
            )
            result = inputs[0].copy()
            ufunc.at(result, np.arange(len(x)), *inputs[1:])
            assert_array_equal(result, expected)
            if hasattr(np, name):  # with a mask, the loops of SciPy 1.17 write out of bounds
                for mask in (x > 0.5, np.arange(300) % 3 > 0, np.arange(300) < 200):
                    masked = ufunc(*inputs, where=mask, out=np.zeros_like(x))
                    assert_array_equal(masked, expected * mask)
            rows, out = [each.reshape(10, 30)[:, 5:] for each in inputs], np.zeros((10, 27), dtype)
            assert_array_equal(ufunc(*rows, out=out[:, 2:]), expected.reshape(10, 30)[:, 5:])
            if ufunc.nin == 2:
                assert_array_equal(ufunc.outer(x, y).diagonal(), expected)
                assert_array_equal(ufunc.reduce(np.stack(inputs, 1), axis=1), expected)
                assert_array_equal(ufunc.accumulate(np.stack(inputs, 1), axis=1)[:, 1], expected)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_power_operator_on_scalars_gives_the_arrays_result(dtype):
    x = X.astype(dtype) * 9
    with whichloop.accelerate():
        for y in (1.7, 3, 2, 0.5, -1, x[7]):
            assert_array_equal([each**y for each in x], x**y)
            assert_array_equal([abs(y) ** each for each in x], abs(y) ** x)
            assert_array_equal([each.__pow__(y) for each in x], x**y)
        with pytest.warns(RuntimeWarning, match="invalid value encountered in scalar power"):
            assert np.isnan((-x[0]) ** 1.5)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("name", accuracy.COMPLEX)
def test_complex_maths_in_any_layout_is_the_kernels(name, dtype):
    grid = (X[:4800] * (3 + 40j)).astype(dtype).reshape(-1, 6)
    with whichloop.accelerate():
        for view in grid, grid[:, :3], grid.T[::2], grid[::-1, 0], grid[0, 0]:
            assert_array_equal(getattr(np, name)(view), getattr(kernels, name)(view))


def test_maths_in_any_layout_is_the_kernels():
    grid = X[:4800].reshape(10, 20, 24)
    views = [grid[..., :3], grid[1:-1, 1:-1, 1:-1], grid.T[::2], (grid * 99).astype("i4")[::2]]
    with whichloop.accelerate():
        for view in views:
            ours, numpys = np.sin(view), kernels.sin(view)
            assert ours.strides == numpys.strides
            assert_array_equal(ours, numpys)
            assert_array_equal(np.arctan2(view, view[0, 0]), kernels.arctan2(view, view[0, 0]))


def test_equal_values_in_a_buffered_array_get_equal_results():
    with whichloop.accelerate():
        assert all(len(np.unique(np.exp(np.full(8200, v, "i4")))) == 1 for v in range(1, 60))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("exponent", [2, 0.5, -1, 1, 0, 3, -1.5])
def test_numpys_shortcuts_for_powers_change_no_result(exponent, dtype):
    x = X.astype(dtype) * 9
    with whichloop.accelerate():
        expected = np.power(x, np.full_like(x, exponent))
        assert_array_equal(x**exponent, expected)
        assert_array_equal(np.power(x, exponent), expected)
        assert_array_equal([np.power(each, exponent) for each in x[:200]], expected[:200])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_power_warns_as_numpy_does_on_this_cpu(dtype):
    def outcomes():
        for x, y in itertools.product(accuracy.special_values(dtype), repeat=2):
            raised = set()
            with np.errstate(all="call", under="ignore", call=lambda kind, _: raised.add(kind)):  # noqa: B023
                np.power(np.full(20, x), np.full(20, y))
            yield x.tobytes(), y.tobytes(), raised

    plain = list(outcomes())
    with whichloop.accelerate():
        assert list(outcomes()) == plain


def test_other_dtypes_stay_numpys():
    with whichloop.accelerate():
        assert not ran_a_kernel(lambda: (np.log(X.astype("float16")), np.log(X * 1j)))


def test_a_bad_thread_count_is_refused():
    with pytest.raises(ValueError, match="from 1 to 64"):
        whichloop.accelerate(threads=0)


def test_a_block_that_is_open_at_exit_ends_quietly():
    program = "import whichloop; block = whichloop.accelerate(); block.__enter__()"
    free_threaded = "-Wignore:The global interpreter lock"
    done = subprocess.run([sys.executable, free_threaded, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_warnings_are_numpys():
    with whichloop.accelerate(), pytest.warns(RuntimeWarning, match="invalid value .* in log$"):
        np.log(-X)


@pytest.mark.parametrize("entering", list(itertools.permutations(range(3))))
@pytest.mark.parametrize("leaving", list(itertools.permutations(range(3))))
def test_blocks_and_traces_start_and_end_in_any_order(entering, leaving):
    index = np.log.types.index("d->d")
    original = _recorder.loop_address(np.log, index)
    blocks = [whichloop.trace(), whichloop.accelerate(), whichloop.accelerate()]
    results, is_open, traced = {}, set(), []
    for i in [*entering, *leaving]:
        if i in is_open:
            blocks[i].__exit__(None, None, None)
        else:
            results[i] = blocks[i].__enter__()
        is_open ^= {i}
        accelerated = bool(is_open - {0})
        assert log_is_accelerated() == accelerated
        traced += [accelerated] * (0 in is_open)
    by_kernel = sum(loop.calls for loop in results[0].loops if loop.symbol == "log_float64")
    assert by_kernel == sum(traced)
    assert _recorder.loop_address(np.log, index) == original


def test_an_exception_restores_everything():
    with pytest.raises(ZeroDivisionError), whichloop.accelerate():
        1 / 0
    assert not log_is_accelerated()


def test_a_block_that_is_dropped_while_open_ends():
    block = whichloop.accelerate()
    block.__enter__()
    assert log_is_accelerated()
    del block
    assert not log_is_accelerated()


def test_scipy_may_be_imported_inside_the_block(run_python):
    run_python("""
        import sys, numpy as np, whichloop
        from whichloop import kernels
        x = np.linspace(-3, 3, 5000)
        with whichloop.accelerate() as report:
            assert "scipy" not in sys.modules and len(report.replaced) == 52
            from scipy.special import erf
            assert len(report.replaced) == 56 and (erf(x) == kernels.erf(x)).all()
        assert (erf(x) != kernels.erf(x)).any()
        assert not any("whichloop" in repr(finder) for finder in sys.meta_path)
    """)


def test_scipys_expit_is_replaced():
    with whichloop.accelerate():
        assert ran_a_kernel(lambda: scipy.special.expit(X))


def test_the_great_circle_example_gives_the_same_distances():
    example = runpy.run_path(str(EXAMPLES / "great_circle.py"))
    places = example["random_places"](10_000)
    plain = example["distance_km"](*places)
    with whichloop.accelerate():
        assert np.allclose(example["distance_km"](*places), plain, rtol=1e-12)
    assert example["distance_km"](0, 0, 0, 90) == pytest.approx(10_008, abs=1)


def test_the_decoder_example_shows_before_and_after(run_python):
    output = run_python(f"""
        import runpy, sys
        sys.path.insert(0, {str(EXAMPLES)!r})
        runpy.run_module("accelerate_decoder", run_name="__main__")
    """)
    assert "loops replaced" in output
    assert "log" in output.split("Before and after")[1]


def test_complex_short_rows_and_masks_fit_the_buffers():
    z = (X + 1j * X[::-1]).reshape(-1, 25)[:, :20]
    mask = np.arange(z.size).reshape(z.shape) % 3 > 0
    with whichloop.accelerate():
        for ufunc in (np.exp, np.absolute):
            expected = ufunc(z.copy())
            out = np.zeros((len(z), 22), expected.dtype)[:, :20]
            assert_array_equal(ufunc(z, out=out), expected)
            assert_array_equal(ufunc(z.copy(), out=expected * 0, where=mask), expected * mask)
