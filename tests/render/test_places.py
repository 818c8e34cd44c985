"""Tables, trees and exports of all time, and not only that of ops."""

import json
from dataclasses import replace

import pytest

import whichloop
from fronts import AWKWARD
from html_profiles import MAIN, sampled, step
from whichloop import Profile
from whichloop.model.keys import KEYS, is_by_place
from whichloop.model.samples import Sample
from whichloop.render.html.overview import costliest

PARTS = ["self_ms", "native_ms", "python_ms", "waiting_ms"]
PLACES = [key for key in KEYS if is_by_place([key]) and key != "native"]


@pytest.fixture
def profile():
    return Profile(sampled())


@pytest.mark.parametrize("by", [*PLACES, ["line", "call"]], ids=str)
def test_every_place_has_all_the_time(profile, by):
    frame = profile.to_frame(by)
    assert frame[PARTS].sum().tolist() == [500, 400, 60, 40]
    assert frame.total_ms.tolist() == sorted(frame[PARTS].sum(axis=1), reverse=True)
    assert frame.percent.tolist() == pytest.approx((frame.total_ms / 10).tolist())


def test_frames_of_ops_hold_ops_alone(profile):
    frame = profile.to_frame(["line", "op"])
    assert frame.percent.tolist() == [50, 30, 20] and "total_ms" not in frame


def test_calls_and_compiled_code(profile):
    assert profile.to_frame("call").set_index("call").total_ms["lib.solve"] == 460
    [row] = profile.to_frame("native").itertuples()
    assert (row.library, row.symbol, row.total_ms) == ("lib._core", "factorize", 400)
    with pytest.raises(ValueError, match="outside ops"):
        profile.to_frame(["native", "op"])


def test_the_report_starts_with_the_budget_and_the_lines(profile):
    budget, _, _, _, first, *_ = str(profile).splitlines()
    assert budget.endswith("50% ops, 40% other compiled code, 6% Python, 4% waiting")
    assert first.split() == ["model.py:5", "460.0", "46", "lib.solve(w)", "factorize"]
    assert "sleep(0.04)" in profile.table("line")


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        ([("python", 9, None, "a.f"), *[("python", 5, None, "a.g")] * 3], "Python, in a.g"),
        ([("waiting", 9, None, "a.f"), *[("native", 3, s, "a.f") for s in "vwxyz"]], "engine"),
        ([("waiting", 9, None, "a.f"), ("native", 3, "v", "a.f")], "waiting, in a.f"),
    ],
)
def test_a_line_is_mostly_in_what_adds_up_to_most(parts, shown):
    data, stack = sampled(), (MAIN, step(9, "a.g(a.f())"))
    for kind, count, symbol, call in parts:
        fields = {"library": symbol and "engine", "symbol": symbol, "call": call}
        data.samples.append(Sample(stack, kind, 100.0 * count, count, **fields))
    assert str(Profile(data)).splitlines()[5].endswith(f"  {shown}")
    assert costliest(data, "line", 1)[0][0].leaf_percent > 50


def test_a_long_line_keeps_its_call_and_fits():
    data = sampled()
    line = step(9, f"{'result_' * 9} = signal.convolve2d({'argument, ' * 20})")
    data.samples.append(Sample((MAIN, line), "python", 900.0, 900, call="a.b." * 20 + "solve"))
    lines = str(Profile(data)).partition("Total OP Time")[0].splitlines()
    assert max(map(len, lines)) <= 100
    assert "signal.convolve2d(" in lines[5] and lines[5].endswith("solve")


def test_a_busy_machine_is_noted_and_does_not_hide_what_ran(profile):
    data = sampled()
    waiting = {"kind": "waiting", "library": None, "symbol": None}
    data.samples.append(replace(data.samples[3], **waiting, ms=1000.0, descheduled_ms=1000.0))
    text = str(Profile(data))
    assert "too busy" in text and "1000.0 ms (50%)" in text and "too busy" not in str(profile)
    assert text.splitlines()[5].endswith("factorize")


def test_the_tree_folds_libraries_and_small_branches(profile):
    text = profile.tree()
    rows = [line.split(maxsplit=2) for line in text.splitlines()[1:]]
    labels = {label.lstrip("│├└─ "): float(ms) for ms, _, label in rows}
    assert labels["step model.py:5  lib.solve(w)"] == labels["lib.solve"] == 460
    assert labels["factorize [lib._core]"] == 400 and labels["Python"] == 60
    assert labels["ForkPoolWorker-1: loader"] == 100 and "_check" not in text
    assert "sleep" in text and "sleep" not in profile.tree(min_percent=10)
    with pytest.raises(ValueError, match="0 to 100"):
        profile.tree(101)


def test_speedscope_has_each_threads_stacks(tmp_path):
    data = sampled()
    data.samples[3].symbol = AWKWARD
    Profile(data).to_speedscope(tmp_path / "run.json")
    document = json.loads((tmp_path / "run.json").read_text("utf-8"))
    names = [frame["name"] for frame in document["shared"]["frames"]]
    main, worker = document["profiles"]
    assert (main["endValue"], worker["endValue"], main["unit"]) == (900, 100, "milliseconds")
    pairs = zip(main["samples"], main["weights"], strict=True)
    stacks = {tuple(names[number] for number in stack): ms for stack, ms in pairs}
    assert stacks["main", "step", "lib.solve", f"{AWKWARD} [lib._core]"] == 400


def test_samples_survive_saving_and_merging(profile, tmp_path):
    profile.save(tmp_path / "run.json")
    loaded = whichloop.load(tmp_path / "run.json")
    assert loaded.data.samples == profile.data.samples and loaded.tree() == profile.tree()
    twice = whichloop.merge([profile, loaded]).to_frame("line")
    assert twice.total_ms.tolist() == (2 * profile.to_frame("line").total_ms).tolist()


def test_a_renamed_scripts_lines_are_compared_by_all_their_time(profile, tmp_path):
    Profile(sampled(solve_ms=55.0)).save(path := tmp_path / "run.json")
    path.write_text(path.read_text("utf-8").replace("model.py", "faster.py"), "utf-8")
    frame = whichloop.compare(profile, whichloop.load(path)).to_frame("line")
    assert frame.before_total_ms.tolist() == [460, 250, 150, 100, 40]
    assert frame.after_total_ms.tolist() == [115, 250, 150, 100, 40]
