import numpy as np
import pytest

import whichloop
from fronts import calls, made_up, row
from platforms import needs
from whichloop.analysis import expectations as expecting

pytest_plugins = ["pytester"]


@pytest.fixture
def run(pytester, monkeypatch):
    """The plugin is named outright, so that it loads once whether or not it is installed."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(tests, *options):
        pytester.makepyfile(test_library=tests)
        return pytester.runpytest_subprocess("-p", "whichloop.pytest_plugin", *options, timeout=120)

    return run


def test_unused_it_imports_nothing(run):
    result = run("""
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith(("whichloop", "numpy"))}
            lazy = {f"whichloop.{name}" for name in ("frontends", "model", "model.imports")}
            assert ours == {"whichloop", "whichloop.pytest_plugin", *lazy}
    """)
    result.assert_outcomes(passed=1)
    assert "Total OP Time" not in result.stdout.str()


@pytest.mark.parametrize("options", [[], ["-p", "xdist.plugin", "-n", "2"]], ids=["alone", "xdist"])
def test_a_profile_of_the_run(run, pytester, options):
    if options:
        pytest.importorskip("xdist")
    tests = """
        import numpy as np, pytest

        @pytest.mark.parametrize("count", [1, 10, 100])
        def test_work(count):
            for _ in range(count):
                np.sin(1.0)
            assert count < 100
    """
    result = run(tests, "--whichloop", "--whichloop-output=run.json", *options)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*= whichloop =*", "sin * 111 *", "Total OP Time*"])
    assert calls(whichloop.load(pytester.path / "run.json"), "sin") == {"sin": 111}


@needs("observer")
def test_each_check_passes_and_fails(run):
    result = run(
        """
        import signal
        import numpy as np, pytest

        x, square, integers = np.ones(4000), np.ones((40, 40)), np.ones((40, 40), int)
        objects = np.ones(10, object)

        @pytest.mark.parametrize("kept", [True, False])
        class TestPromise:
            def test_vectorised(self, expect_loops, kept):
                with expect_loops(vectorised=True):
                    x + x if kept else x.astype(np.longdouble) + 1

            def test_blas(self, expect_loops, kept):
                with expect_loops(uses_blas=True):
                    square @ square if kept else integers @ integers

            def test_casts(self, expect_loops, kept):
                with expect_loops(no_casts=True):
                    square + square if kept else square + integers

            def test_objects(self, expect_loops, kept):
                with expect_loops(no_objects=True):
                    x + x if kept else objects + objects

            def test_calls(self, expect_loops, kept):
                with expect_loops(op="add", max_calls=2):
                    [x * x + x for _ in range(2 if kept else 3)]

            def test_bytes(self, expect_loops, kept):
                with expect_loops(max_bytes=1000):
                    np.multiply(x, x, out=x if kept else None)

            def test_nothing_to_check(self, expect_loops, kept):
                with expect_loops(op="add" if kept else "ad", no_casts=True):
                    x + x

        def test_unseen(expect_loops):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTRAP])
            with expect_loops(vectorised=True):
                x + x
        """,
        "-rsf",
        "--tb=short",
    )
    output = result.stdout.str()
    if "observe" in whichloop.features():
        result.assert_outcomes(passed=7, failed=7, skipped=1)
        assert "expected vector code" in output and "SIGTRAP" in output
    assert "[True]" not in output
    result.stdout.fnmatch_lines(
        [
            "E*expected BLAS, but these did not call it:",
            "E*matmul: int64*",
            "E*test_library.py:15: square @ square if kept else integers @ integers",
            "E*add: *cast int64->float64*",
            "E*expected no object loops*",
            "E*expected at most 2 calls, but there were 3:",
            "E*expected at most 1,000 bytes allocated, but there were 32,0??:",
            "E*no ad ran*(ops that ran: add)",
            "SKIPPED*whichloop cannot check this here*",
        ]
    )


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_astype_is_a_cast_if_it_changes_the_dtype(dtype):
    with whichloop.trace() as profile:
        np.ones(10).astype(dtype)
    outcome = expecting.Expectation(no_casts=True).judge(profile.data, lambda: True)
    assert len(outcome.failures) == (dtype is np.float32)


def test_what_is_not_known_never_passes():
    outcome = expecting.Expectation(uses_blas=True).judge(
        made_up(row("matmul", 1.0)).data, lambda: False
    )
    assert not outcome.failures and "no BLAS" in outcome.unseen[0]
    outcome = expecting.Expectation(uses_blas=True).judge(
        made_up(row("add", 1.0)).data, lambda: False
    )
    assert outcome.failures[0].startswith("no matrix product ran")
    with pytest.raises(ValueError, match="nothing to check"):
        expecting.Expectation(op="add")
