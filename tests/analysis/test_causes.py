"""Each kind of cause, recognised from a real trace. None of these rests on a sample or a time."""

import textwrap

import numpy as np
import pytest
from scipy import spatial

import whichloop
from plain_data import operand, profile_of, row
from whichloop.model.contexts import Context, span_of
from whichloop.model.places import Frame, Site
from whichloop.model.samples import Sample

SETUP = """
import numpy as np
rng = np.random.default_rng(0)
r = lambda *shape: rng.random(shape)
"""


@pytest.fixture
def trace_of(tmp_path):
    def trace(setup, program):
        path = tmp_path / "program.py"
        path.write_text(textwrap.dedent(program))
        names = {}
        exec(SETUP + setup, names)
        code = compile(path.read_text(), str(path), "exec")
        with whichloop.trace(sample=False) as profile:
            exec(code, names)
        return profile

    return trace


def causes(profile):
    return {each.cause for each in profile.advice()}


@pytest.mark.parametrize(
    ("cause", "setup", "slow", "fine"),
    [
        (
            "algorithm",
            "x = r(200_000)",
            "order = x.argsort()\nx[order[:5]]",
            "order = x.argsort()\nx[order[:5]], x[order]",
        ),
        (
            "algorithm",
            "a = r(80, 80)",
            "np.linalg.inv(a) @ a[0]",
            "b = np.linalg.inv(a)\n[b @ each for each in a]",
        ),
        ("algorithm", "x = r(10_007)", "np.fft.rfft(x)", "np.fft.rfft(x, 10_240)"),
        (
            "algorithm",
            "x = r(200, 3)",
            "np.linalg.norm(x[:, None] - x, axis=-1)",
            "np.tanh(x[:, None] - x)",
        ),
        (
            "growing-array",
            "x = r(40, 2000)",
            "a = x[:0]\nfor b in x:\n    a = np.vstack([a, b])",
            "for b in x:\n    a = np.vstack([x, b])",
        ),
        (
            "repeated-work",
            "a = r(60, 60)",
            "x = a[0]\nfor _ in range(9):\n    x = np.linalg.solve(a, x)",
            "x = a[0]\nfor _ in range(9):\n    x = np.linalg.solve(a, x)\n    a[0, 0] += 1",
        ),
        (
            "repeated-work",
            "a = r(100_000)\ndef f(t): return np.hypot(a, a)[t]",
            "for t in range(9):\n    np.hypot(a, a) * t",
            "for _ in range(9):\n    np.hypot(a, a) * 2",  # a benchmark
        ),
        (
            "promotion",
            "a = r(300, 300).astype('f4')",
            "b = a / np.sqrt(8)\nfor _ in range(20):\n    b = np.sin(b)",
            "b = a.astype(float)\nfor _ in range(20):\n    b = np.sin(b)",
        ),
        (
            "repeated-work",
            "a = r(100_000); " + "; ".join(f"b{i} = a; c{i} = a + {i}" for i in range(12)),
            "\n".join(f"np.sort(b{i})" for i in range(12)),
            "\n".join(f"np.sort(c{i})" for i in range(12)),
        ),
        (
            "repeated-work",
            "a = r(100_000)",
            "\n".join(f"np.sin(a * 2) + {i}" for i in range(12)),
            "\n".join(f"np.sin(a * {i}) + 2" for i in range(12)),
        ),
        (
            "growing-array",
            "x = r(200_000)",
            "a = x[:9]\nfor n in range(99):\n    a = np.append(a, x[:999])",
            "a = x[:9]\nfor n in range(14):\n    a = np.append(a, a)",
        ),
        (
            "promotion",
            "import pandas as pd; a = pd.DataFrame(r(9000, 8).astype('f4'))",
            "np.sin(np.tan(a * np.ones(8)))",
            "np.sin(np.tan(a * np.ones(8, 'f4')))",
        ),
        ("python-loop", "x = r(20_000)", "np.vectorize(abs)(x)", "np.abs(x)"),
    ],
)
def test_a_cause_is_told_from_code_that_looks_alike(trace_of, cause, setup, slow, fine):
    assert cause in causes(trace_of(setup, slow))
    assert cause not in causes(trace_of(setup, fine))


def test_promotion_names_its_operand_and_the_next_line_that_would_widen(trace_of):
    program = "b = a / np.sqrt(8)\nfor _ in range(20):\n    b = np.sin(b)\nb * np.sqrt(2)"
    profile = trace_of("a = r(300, 300).astype('f4')", program)
    (advice,) = [each for each in profile.advice() if each.cause == "promotion"]
    assert (advice.op, advice.line) == ("divide", 1)
    assert (
        "input 2 is a NumPy float64 scalar" in advice.message and "program.py:4" in advice.message
    )
    assert 0 < advice.saving_ms <= profile.to_frame("line").set_index("line").total_ms[1]
    assert advice.elsewhere_ms > 0


def test_the_advice_of_a_loaded_profile_needs_no_source(trace_of, tmp_path):
    profile = trace_of("x = r(200_000)", "np.sort(x)[:5]")
    profile.save(tmp_path / "run.json")
    (tmp_path / "program.py").unlink()
    assert whichloop.load(tmp_path / "run.json").advice() == profile.advice()
    assert "algorithm" in causes(profile)


def test_strings_are_not_told_to_become_floats(trace_of):
    profile = trace_of("a = r(30_000).astype(str).astype(object)", "a.argsort(), a + a")
    fixes = {each.op: each.fix for each in profile.advice() if each.cause == "object"}
    assert "factorize" in fixes["argsort"] and not any("float" in each for each in fixes.values())


LINE = Site("program.py", 3, "main", 4, 3, 20, "    y = f(x)", "f(x)")


def sampled(*names, loops=(), rows=(), **fields):
    """A profile with 90 ms of the interpreter's time, beneath these library functions."""
    frames = [Frame(Site("/lib/x.py", 9), name, "library") for name in names]
    stack = Frame(LINE, "main"), *frames
    profile = profile_of(list(rows), idle_ms=100)
    profile.data.samples.append(Sample(stack, "python", 90.0, 90, **fields))
    profile.data.contexts.append(Context(span_of(LINE), loops, varies=True))
    return profile


def test_a_loop_in_the_users_code():
    (advice,) = sampled(loops=((2, 3),)).advice()
    assert (advice.cause, advice.line) == ("python-loop", 3) and "whole arrays" in advice.fix


def test_a_known_call_gets_its_own_fix():
    (advice,) = sampled("pandas.DataFrame.iterrows", "pandas.Series.__init__").advice()
    assert (advice.cause, advice.op) == ("python-loop", "pandas.DataFrame.iterrows")


def test_an_unknown_call_is_named_with_its_cost_and_no_fix():
    (advice,) = sampled("solver.solve").advice()
    assert (advice.op, advice.fix, advice.saving_ms) == ("solver.solve", "", 0)
    assert "90.0 ms" in advice.message and "no fix is known" in str(advice)


def test_numba_is_told_to_keep_what_it_compiled():
    (advice,) = sampled("numba.Dispatcher.compile", "numba.compile_extra").advice()
    assert advice.cause == "repeated-work" and "cache=True" in advice.fix


def test_a_column_of_arrows_strings_is_compared_outside_ops():
    fields = {"library": "libarrow", "symbol": "arrow::compute::Exec"}
    profile = sampled("pandas.Series.__eq__", loops=((2, 3),), **fields)
    profile.data.samples[0].kind = "native"
    selecting = Site("program.py", 3, "main", 0, 3, 30, "    y = f(x)", "t[f(x)]")
    stack = Frame(selecting, "main"), Frame(Site(), "pandas.DataFrame.__getitem__", "library")
    profile.data.samples.append(Sample(stack, "python", 10.0, 10))
    profile.data.contexts.append(Context(span_of(selecting), ((2, 3),), varies=True))
    assert "groupby" in profile.advice()[0].fix


def test_importing_is_no_loop():
    assert sampled("importlib._bootstrap._find_and_load", "solver.<module>").advice() == []


def test_threads_that_wait_for_the_gil_come_before_their_loop():
    profile = sampled(loops=((2, 3),), thread="a")
    (first,) = profile.data.samples
    profile.data.samples += [
        Sample(first.stack, "python", 10.0, 10, thread="b"),
        Sample(first.stack, "waiting", 100.0, 20, thread="b", gil_ms=100.0),
    ]
    assert [each.cause for each in profile.advice()] == ["threads", "python-loop"]


@pytest.mark.parametrize(("threads", "found"), [(2, ["threads"]), (1, [])])
def test_threads_that_each_call_a_threaded_blas(threads, found):
    fields = {"kind": "gufunc", "blas": "dgesdd", "blas_calls": 1, "blas_threads": threads}
    rows = [row("linalg.svd", operand((99, 99)), ms=20, thread=name, **fields) for name in "ab"]
    profile = profile_of(rows)
    profile.data.wall_ms = profile.data.busy_ms = 21
    assert [each.cause for each in profile.advice()] == found


def test_a_recommended_chain_appears_as_advice():
    rows = [row("negative", operand(1_000_000), ms=5, calls=10, line=i + 1) for i in range(6)]
    flow = [(i, 10 * turn + i + 2, 10 * turn + i + 1) for turn in range(10) for i in range(6)]
    profile = profile_of(rows, flow)
    (advice,) = profile.advice()
    chain = profile.fusion().query("kind == 'chain' and recommended")
    assert advice.cause == "fusion"
    assert 0 < advice.total_saving_ms <= np.max(chain.now_ms - chain.predicted_ms) + 1e-9


def test_a_saving_is_no_more_than_the_cpu_time():
    profile = sampled(loops=((2, 3),))
    profile.data.cpu_ms = 15.0
    (advice,) = profile.advice()
    assert 10 < advice.total_saving_ms <= 15


@pytest.mark.parametrize("timing", ["for _ in range(5): work()", "for i in range(5): work(), i"])
def test_a_benchmark_repeats_its_work_on_purpose(trace_of, timing):
    program = f"def work():\n    return [np.sin(row) for row in a], np.sort(a)\n{timing}"
    assert "repeated-work" not in causes(trace_of("a = r(5, 20_000)", program))


def test_ops_inside_a_compiled_call_are_not_the_users_to_rewrite():
    points = np.random.default_rng(0).random((100_000, 2))
    with whichloop.trace(sample=False) as profile:
        spatial.cKDTree(points)
    assert {each.call for each in profile.loops} == {"scipy.spatial.cKDTree"}
    assert all("accelerate" in each.code for each in profile.advice() if each.code)


def test_many_rows_of_one_array_are_not_the_same_data(trace_of):
    profile = trace_of("m, rows = r(6, 9), r(20_000, 9)", "[m @ row for row in rows]")
    assert "repeated-work" not in causes(profile)


def test_a_transform_and_its_inverse_get_one_advice(trace_of):
    program = "for i in range(9):\n    y = np.fft.fft(x + i)\n    np.fft.ifft(y)"
    items = trace_of("x = r(10_007) + 0j", program).advice()
    (advice,) = [each for each in items if each.cause == "algorithm"]
    assert "all 2 lines" in advice.message and advice.elsewhere_ms > 0
