import numpy as np
import pytest

import whichloop
from fronts import AWKWARD, made_up, row
from whichloop.frontends.command.gates import slowdowns
from whichloop.model.places import Frame, Site
from whichloop.model.samples import Sample
from whichloop.model.text import describe_loop


def test_times_calls_and_loops_by_op():
    before = made_up(row("log", 8.0, 4, ran="scalar"), row("add", 2.0, 3), row("sort", 1.0))
    after = made_up(row("log", 2.0, 4), row("add", 2.0, 5), row("exp", 1.5))
    comparison = whichloop.compare(before, after)
    frame = comparison.to_frame().set_index("op")
    assert frame.speedup.dropna().to_dict() == {"log": 4.0, "add": 1.0}
    assert frame.calls_change.to_dict() == {"log": 0, "add": 2, "exp": 1, "sort": -1}
    assert frame.index[frame.loop_changed].tolist() == ["log", "exp", "sort"]
    assert comparison.speedup == 2.0
    text = str(comparison)
    assert "float64 contiguous, scalar => float64 contiguous, simd256" in text
    assert "Total OP Time: 11.0 ms => 5.50 ms, 2.00x faster" in text


def test_a_minor_loop_that_changed_is_the_one_shown():
    main, minor = row("log", 9.0), {"line": 2, "source": "z = g(x)"}
    before = made_up(main, row("log", 1.0, layout="reversed->contiguous", **minor))
    after = made_up(main, row("log", 0.5, layout="strided->contiguous", **minor))
    comparison = whichloop.compare(before, after)
    assert comparison.to_frame("loop").loop_changed.tolist() == [False, True]
    assert "float64 reversed, simd256 => float64 strided, simd256" in str(comparison)


def test_timing_noise_and_a_missing_verdict_change_no_loop():
    single = {"signature": "float32->float32"}
    before = made_up(row("log", 1.0), row("log", 2.0, **single))
    after = made_up(row("log", 2.0, ran=None), row("log", 1.0, **single))
    assert whichloop.compare(before, after).to_frame("loop").loop_changed.tolist() == [False] * 2


SAMPLED = {"samples": 50, "evidence": "observed"}


@pytest.mark.parametrize(
    ("old", "new", "ms", "is_change"),
    [
        ({}, {"ran": "scalar"}, 1, True),
        (SAMPLED, {"ran": "scalar", **SAMPLED}, 1, True),
        ({}, {"ran": "scalar", **SAMPLED}, 9, True),
        ({}, {"ran": "scalar", "source": "z = f(y * 1e9)"}, 1, True),
        ({}, {"ran": "scalar", **SAMPLED}, 1, False),  # The program's values are not the replay's.
        ({}, {"ran": "scalar", "waiting_ms": 8.0, **SAMPLED}, 9, False),
        (SAMPLED, {"ran": "scalar", "samples": 3}, 1, False),
        ({}, {"ran": "scalar", "mix": {"scalar": 0.55, "simd256": 0.45}}, 1, False),
        ({}, {"ran": None}, 1, False),
    ],
)
def test_only_firm_and_comparable_verdicts_make_a_change(old, new, ms, is_change):
    same = row("log", 1.0, line=2, source="w = g(x)")
    before, after = made_up(row("log", 1.0, **old), same), made_up(row("log", ms, **new), same)
    for pair in [(before, after), (after, before)]:
        assert whichloop.compare(*pair).to_frame("loop").loop_changed.sum() == is_change


def test_a_change_that_the_description_hides_is_spelled_out():
    before, after = (made_up(row("log", 1.0, target=name)) for name in ("X86_V4", "X86_V3"))
    assert "target X86_V4 => X86_V3" in str(whichloop.compare(before, after))


def test_shifted_lines_are_paired(tmp_path):
    def profile(folder, padding, argument):
        path = tmp_path / folder / "model.py"
        path.parent.mkdir()
        path.write_text(f"{padding}np.add(x, x)\n{padding}np.add(x, 1)\nnp.log({argument})\n")
        code, x = compile(path.read_text(), str(path), "exec"), np.ones(1000)
        with whichloop.trace() as profile:
            exec(code, {"np": np, "x": x, "backwards": x[::-1]})
        return profile

    comparison = whichloop.compare(profile("old", "", "backwards"), profile("new", "\n\n", "x"))
    frame = comparison.to_frame("line").sort_values("line")
    assert frame.line.tolist() == [3, 6, 7]
    assert frame.calls_change.tolist() == [0, 0, 0]
    assert frame.loop_changed.tolist() == [False, False, True]


def test_regions_and_empty_profiles():
    profile = made_up(row("log", 1.0, region=AWKWARD))
    assert AWKWARD in whichloop.compare(made_up(), profile).table("region")
    empty = whichloop.compare(made_up(), made_up())
    assert empty.speedup is None and empty.to_frame().empty and "Total" in str(empty)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="'op', 'loop', 'line'"):
        whichloop.compare(made_up(), made_up()).to_frame("thread")
    with pytest.raises(TypeError, match="expected a Profile"):
        whichloop.compare("before.json", made_up())


def test_places_are_compared_by_all_their_time():
    def profile(python_ms):
        made = made_up(row("log", 2.0))
        frame = Frame(Site("/src/model.py", 7, "step", source="frame.apply(f)"), "step")
        made.data.samples = [
            Sample((frame,), "python", python_ms, 9, call="pandas.DataFrame.apply")
        ]
        made.data.unsampled_ms, made.data.wall_ms = 0.0, 2.0 + python_ms
        return made

    comparison = whichloop.compare(profile(80.0), profile(20.0))
    for by in ("line", "call"):
        top = comparison.to_frame(by).iloc[0]
        assert (top.before_total_ms, top.after_total_ms, top.before_ms) == (80.0, 20.0, 0.0)
    assert "model.py:7" in repr(comparison)
    assert "Python: 80.0 ms => 20.0 ms, 4.00x faster" in comparison.totals()


def sampled(*parts):
    """Each part is a function's name, milliseconds and a count of samples, all on one line."""
    profile = made_up(row("zeros", 0.1, line=9))
    profile.data.unsampled_ms = 0.0
    for function, ms, count in parts:
        stack = (Frame(Site("a.py", 3, function, source="y = f(x)"), function),)
        profile.data.samples.append(Sample(stack, "python", ms, count, call="pandas.Series.apply"))
    return profile


def test_a_lambda_is_part_of_its_line_which_says_what_it_was_mostly_in():
    before = sampled(("main", 40.0, 40), ("main.<locals>.<lambda>", 60.0, 60))
    comparison = whichloop.compare(before, sampled(("main", 50.0, 50)))
    (line,) = [each for each in comparison.table("line").splitlines() if "a.py:3" in each]
    assert line.split()[1:4] == ["100.0", "50.0", "2.00x"]
    assert line.endswith("same: Python, in pandas.Series.apply")


@pytest.mark.parametrize(
    ("before", "after", "fails"),
    [
        ((100.0, 100), (200.0, 200), True),
        ((100.0, 100), (135.0, 135), False),  # within the noise of so few samples
        ((1000.0, 10_000), (1350.0, 13_500), True),
        ((4.0, 1), (16.0, 4), False),
        ((200.0, 200), (100.0, 100), False),
    ],
)
def test_a_line_that_slowed_outside_ops_fails_beyond_its_noise(before, after, fails):
    comparison = whichloop.compare(sampled(("main", *before)), sampled(("main", *after)))
    assert any("a.py:3" in each for each in slowdowns(comparison, 1.2, 1.0)) == fails


def test_a_blas_routine_is_named_once():
    assert describe_loop(row("dgetrs", 1.0, kind="blas", blas="dgetrs")).count("dgetrs") == 0


def test_a_process_is_shown_with_its_role():
    profile = made_up(row("add", 1.0, process="71"))
    profile.data.roles = {"71": "rank 2"}
    assert "rank 2 (71)" in profile.table("process")
    assert list(profile.to_frame("process").process) == ["71"]
