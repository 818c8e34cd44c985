"""The report's tables and its comparison, in real browsers."""

from dataclasses import replace

import pytest

from fronts import made_up, row
from html_profiles import sampled
from whichloop import Profile
from whichloop.model.keys import KEYS
from whichloop.model.text import milliseconds


def test_every_grouping_has_the_figures_of_its_frame(show):
    profile = Profile(sampled())
    page = show(profile).go("tables")
    assert sorted(page.texts(".choices a")) == sorted(key.replace("_", " ") for key in KEYS)
    for key in KEYS:
        frame = profile.to_frame(key)
        times = frame.total_ms if "total_ms" in frame else frame.self_ms
        page.go(f"tables/{key}")
        assert page.texts(".rows td:nth-child(2)") == list(map(milliseconds, times)), key
        assert page.column("%") == [f"{each:.1f}" for each in frame.percent], key
    assert page.go("tables/line").column("python ms") == ["60.0", "", "", "", ""]
    page.click(".rows a", "model.py:3")
    assert "z = y + 1" in page.text("[aria-expanded=true]")


def test_filters_hold_in_every_view_and_workers_have_roles(show):
    page = show(sampled()).go("tables/process")
    assert page.column("process") == ["main (1)", "ForkPoolWorker-1 (2)"]
    choose(page, "process", "ForkPoolWorker-1 (2)")
    assert page.go("tables/op").column("op") == ["matmul"]
    assert "all · 100.0 ms" in page.go("flame").text("#graph .status")
    choose(page, "process", "all")
    choose(page, "thread", "MainThread")
    choose(page, "region", "epoch 2")
    assert page.go("source").text("button.line") == "150.0 100.0% 3 z = y + 1"
    page.go("timeline").type("canvas", "\ue014")  # the right arrow
    assert page.text("#calls .status").startswith("add")


def choose(page, name, text):
    select = pytest.importorskip("selenium.webdriver.support.select").Select
    select(page.find(f"select[name={name}]")).select_by_visible_text(text)


def test_sorting_and_searching_cover_all_rows(show):
    loops = [row("add", 1.0 + n, calls=1500 - n, region=f"epoch {n}") for n in range(1, 1500)]
    page = show(made_up(*loops)).go("tables/region")
    assert page.text(".count") == "1,499 rows" and page.column("region")[0] == "epoch 1499"
    drawn = len(page.column("region"))
    page.each(".rows", "e.scrollTop = 1e6")
    page.settle()
    assert len(page.column("region")) > drawn
    page.click("th button", "region")
    assert page.column("region")[:10] == [f"epoch {n}" for n in range(1, 11)]
    assert page.each(".rows", "e.scrollTop") == [0]
    page.click("th button", "op calls")
    assert page.column("op calls")[:2] == ["1,499", "1,498"]
    page.type("#totals input", "EPOCH 777")
    assert page.column("region") == ["epoch 777"] and page.text(".count") == "1 of 1,499 rows"


def test_long_names_hide_no_figures_and_like_names_are_told_apart(show):
    loops = [row("add", 2.0, region="long " * 200), row("add", 1.0)]
    for each, folder in zip(loops, ["train", "test"], strict=True):
        each.site = replace(each.site, file=f"/src/{folder}/model.py")
    page = show(made_up(*loops), width=400)
    assert page.go("tables/line").column("line") == ["train/model.py:1", "test/model.py:1"]
    page.go("tables/region")
    assert max(page.each(".rows td:nth-child(3)", "e.getBoundingClientRect().right")) <= 400


def test_a_comparison_names_both_runs_and_sorts_by_time_saved(show):
    after = sampled(solve_ms=100.0, program="fast.py")
    after.loops[0].self_ms = after.samples[0].ms = 280.0
    after.loops[1].self_ms = after.samples[1].ms = 100.0
    after.loops[1].dtypes = after.loops[1].dtypes._replace(inputs=("float32",))
    page = show(after, before=sampled(program="slow.py"))
    assert page.texts(".run strong") == ["Before: slow.py", "After: fast.py"]
    assert page.column("line")[:2] == ["model.py:5", "model.py:3"]
    assert page.column("saved ms") == ["300.0", "50.0", "", "", "\N{MINUS SIGN}30.0"]
    page.click(".choices a", "function")
    assert page.column("function") == ["step"] and page.column("saved ms") == ["320.0"]
    page.click(".choices a", "op")
    assert page.column("speed-up") == ["1.50x", "1.00x", "0.89x"]
    assert page.texts(".marked td:first-child") == ["add"]
