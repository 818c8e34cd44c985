"""accelerate(): what it replaces, what it leaves alone, and that it puts everything back."""

import itertools
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_array_equal

import whichloop
from whichloop import _recorder, kernels
from whichloop.frontends import accelerate as acceleration

EXAMPLES = Path(__file__).parents[2] / "examples"
X = np.random.default_rng(0).uniform(0.01, 0.99, 5000)
# Makes every kernel win its trial, so that no test depends on this CPU or on a clock.
WIN = "acceleration._ufuncs.time_loops = lambda *_: [2.0, 1.0]"


@pytest.fixture(autouse=True)
def trial_times(monkeypatch):
    """The times that trials see, as (theirs, ours) by length."""
    times = dict.fromkeys(acceleration.MARGINS, (2.0, 1.0))
    monkeypatch.setattr(acceleration._ufuncs, "time_loops", lambda *args: times[args[3]])
    acceleration._trial.cache_clear()
    yield times
    acceleration._trial.cache_clear()


def ran_a_kernel(call):
    with whichloop.trace() as profile:
        call()
    return any(loop.evidence == "declared" for loop in profile.loops)


def log_is_accelerated():
    return ran_a_kernel(lambda: np.log(X))


def test_each_replaced_loop_gives_the_kernels_bits_until_the_block_ends():
    with whichloop.accelerate() as report:
        assert len(report.replaced) == 40
    for trial in report.replaced:
        library, _, name = trial.function.rpartition(".")
        ufunc = getattr(sys.modules[library], name)
        inputs = [X.astype(trial.dtype), X[::-1].astype(trial.dtype)][: ufunc.nin]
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


def test_a_kernel_that_loses_is_kept_out(trial_times):
    trial_times[2048] = (1.0, 1.0)
    with whichloop.accelerate() as report:
        assert not log_is_accelerated()
    assert (len(report.replaced), len(report.kept)) == (0, 40)
    assert "0 of 40 loops replaced" in str(report)


def test_a_kernel_takes_only_the_lengths_at_which_it_wins(trial_times):
    trial_times[32] = (1.0, 2.0)
    with whichloop.accelerate() as report:
        assert not ran_a_kernel(lambda: np.log(X[:511]))
        assert ran_a_kernel(lambda: np.log(X[:512]))
    assert "numpy.log 2.0x, from 512 elements" in " ".join(str(report).split())


def test_real_trials_time_both_sides_and_stay_out_of_a_trace(monkeypatch):
    monkeypatch.undo()
    with whichloop.trace() as profile, whichloop.accelerate() as report:
        pass
    assert all(trial.library_ns > 0 and trial.kernel_ns > 0 for trial in report.trials)
    assert len(report.trials) == 40
    assert not profile.loops


def test_what_numpy_does_exactly_or_in_sequence_stays_numpys():
    calls = [lambda y=y: np.power(X, y) for y in (2.0, 0.5, -1.0, 1.0, 0.0)]
    calls += [lambda: np.power.reduce(X), lambda: np.arctan2.accumulate(X)]
    calls += [lambda: np.log(X.astype("float16")), lambda: np.exp(X * 1j)]
    with whichloop.accelerate():
        assert not any(map(ran_a_kernel, calls))
        assert ran_a_kernel(lambda: X**3)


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
    run_python(f"""
        import sys, numpy as np, whichloop
        from whichloop import kernels
        from whichloop.frontends import accelerate as acceleration
        {WIN}
        x = np.linspace(-3, 3, 5000)
        with whichloop.accelerate() as report:
            assert "scipy" not in sys.modules and len(report.trials) == 36
            from scipy.special import erf
            assert len(report.trials) == 40 and (erf(x) == kernels.erf(x)).all()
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
        from whichloop.frontends import accelerate as acceleration
        {WIN}
        sys.path.insert(0, {str(EXAMPLES)!r})
        runpy.run_module("accelerate_decoder", run_name="__main__")
    """)
    assert "loops replaced" in output
    assert "log" in output.split("Before and after")[1]
