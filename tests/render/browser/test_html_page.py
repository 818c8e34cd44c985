"""The report's first screen, source, loops and text, and the notebook views, in real browsers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import plain_data
import whichloop
from fronts import AWKWARD, made_up, recorded, row
from html_profiles import sampled
from plain_data import operand, profile_of
from whichloop import Profile
from whichloop.model.rates import CallRates

Keys = pytest.importorskip("selenium.webdriver").Keys
VIEWS = ["overview", "flame", "source", "advice", "loops", "tables", "timeline"]


@pytest.fixture(scope="module")
def advised():
    """A real profile, whose sum over a short axis gets advice with code."""
    points = np.ones((200_000, 3))
    with whichloop.trace() as profile:
        for _ in range(5):
            (points * 2 + 1).sum(axis=-1)
    assert profile.advice()[0].code
    return profile


def test_the_first_screen(show):
    page = show(sampled())
    assert page.text("h1") == "model.py" and "NumPy 2.0.0, X86_V3" in page.text("header")
    shares = ["50% ops", "40% other compiled code", "6% Python", "4% waiting", "25% scalar"]
    assert all(each in page.text("#budget") for each in shares)
    assert page.texts(".lines code")[:2] == ["lib.solve(w)", "y = np.log(x)"]
    assert "46% 460.0 ms" in page.text(".lines") and "87% in factorize" in page.text(".lines")
    assert max(page.each(".lines li", "e.getBoundingClientRect().bottom")) < 780


def test_advice_can_be_copied_and_links_to_its_line_and_back(show, advised):
    page, top = show(advised), advised.advice()[0]
    assert top.cause in page.text("#top-advice")
    page.click("#top-advice .copy")
    page.go("tables").type("#totals input", Keys.CONTROL + "v")
    pasted = page.each("#totals input", "e.value")[0]
    assert pasted.split() == top.code.split()
    page.go("advice").click("#all-advice a")
    assert "sum(axis=-1)" in page.text("[aria-expanded=true]")
    assert top.cause in page.text(".opened .advice")
    page.click(".opened a", "What bounds")
    assert "add.reduce" in page.text(".card.wanted")


def test_a_line_opens_to_what_ran_and_to_its_library_lines(show):
    page = show(sampled()).go("source")
    assert page.texts(".line .keyword") == ["def"]
    assert page.text("[aria-expanded=true]") == "460.0 46.0% 5 lib.solve(w)"
    assert page.each("[aria-expanded=true] .bar i", "e.className") == ["native", "python"]
    assert "400.0 ms factorize lib._core" in page.text(".opened")
    page.click("button.line", "250.0")
    assert "log float64 contiguous, scalar, 1 call" in page.text(".opened")
    page.click(".opened a", "lib/…/base.py:7")
    assert "return _solve(a)" in page.text("[aria-expanded=true]")
    page.click(".opened a", "model.py:5")
    page.click(".opened a", "Show in the flame graph")
    assert page.text("#graph .status") == "Matches: 460.0 ms, 46.0%"


def test_a_long_file_opens_at_its_costliest_line(show):
    loops = [row("add", 50.0 if line == 900 else 1.0, line=line) for line in range(1, 1000)]
    page = show(made_up(*loops)).go("source")
    [top] = page.each("[aria-expanded=true]", "e.getBoundingClientRect().top")
    assert 0 < top < 700 and " 900 " in page.text("[aria-expanded=true]")
    page.each(".code", "e.scrollTop = 0")
    page.settle()
    page.settle()  # one frame to see the first lines, and one to draw them
    assert page.texts(".code .line > :nth-child(4)")[:2] == ["1", "2"]


def test_loops_are_shown_against_the_machine_and_fusion_is_predicted(show):
    large, small = operand((4_000_000,)), operand((4,))

    def loop(op, array, line, calls, ms, ns, dispatch_ms=0.0):
        times = {"dispatch_ms": dispatch_ms, "loop_ms": ms - dispatch_ms, "buffer_ms": 0.0}
        rates = CallRates(cached_ns_per_element=ns)
        return plain_data.row(op, array, line=line, calls=calls, ms=ms, rates=rates, **times)

    loops = [
        loop("sin", large, 1, 1, 40.0, 9.5),
        loop("negative", small, 2, 100_000, 30.0, 70.0, dispatch_ms=29.0),
        loop("exp", large, 3, 1, 20.0, 0.5),
        loop("square", large, 4, 1, 1.7, 0.1),
    ]
    page = show(profile_of(loops, flow=[(0, 2, 1), (2, 3, 2), (3, 4, 3)])).go("loops")
    assert page.texts("#bounds .tag") == [
        "bound by arithmetic",
        "bound by calls",
        "mostly unexplained",
        "bound by memory",
    ]
    assert "arithmetic 38.0 ms" in page.text("#bounds .card")
    assert all(each in page.text("#fusion .card") for each in ["sin exp square", "numba", "61.7"])


def test_text_is_shown_as_written(show):
    valid = "👩\u200d🔬 a\u3000b\u00a0c\u200cd `e` $x$ <!--<script>" + AWKWARD
    texts = dict.fromkeys(["region", "thread", "source", "via"], valid)
    data = made_up(row("log", 10.0, **texts), row("add", 1.0, line=2, region="\x1b\udc80")).data
    data.program, data.notes = valid, ["use `<b>f</b>` here"]
    page = show(data, before=data)
    assert page.texts("h1") == [valid] and valid in page.texts(".run")[0]
    assert page.go("overview").texts(".lines code")[0] == valid
    assert page.texts(".note code") == ["<b>f</b>"]
    assert page.go("source").texts(".code .line code")[0] == valid
    assert page.go("tables/region").column("region") == [valid, r"\x1b\udc80"]
    for view in VIEWS:
        assert page.go(view).run("return document.querySelectorAll('b').length") == 0


def test_every_view_fits_400_pixels_and_turns_dark(show, advised):
    data = replace(advised.data, program="long_" * 30, notes=["long_" * 30])
    page = show(data, before=sampled(), width=400, scheme="dark")
    for view in ["comparison", *VIEWS]:
        page.go(view)
        assert page.run("return document.documentElement.scrollWidth") <= 400, view
        assert page.text("main")
    assert page.each("body", "getComputedStyle(e).backgroundColor") == ["rgb(21, 24, 29)"]


def test_a_real_profile_and_one_without_samples_or_ops(show):
    profile = recorded()
    page = show(profile)
    assert page.go("tables/op").column("op") == profile.to_frame().op.tolist()
    assert "y = np.log(x[::-1]) * 2 + x" in page.go("source").text(".code")
    page = show(made_up(row("log", 3.0)))
    assert page.text("h1") == "model.py"
    assert "unattributed" in page.text("#budget") and "log" in page.text(".flame .leaf")
    page = show(made_up(), before=made_up().data)
    assert all(page.go(view).text("main") for view in ["comparison", *VIEWS])
    assert "No rule matched" in page.go("advice").text("main")


def test_a_profile_of_format_version_1(show):
    profile = whichloop.load(Path(__file__).parents[2] / "samples" / "version-1.json")
    page = show(profile, before=sampled())
    assert page.go("overview").text(".flame .leaf").count(profile.to_frame().op[0])
    assert all(page.go(view).text("main") for view in ["comparison", *VIEWS])


def test_notebook_views_are_small_and_share_a_page(show):
    many = made_up(*(row(f"op{n}", 1.0 + n, line=n, region=f"r{n}") for n in range(2000)))
    views = [many, Profile(sampled()), whichloop.compare(many, many)]
    parts = [each._repr_html_() for each in views]
    assert max(map(len, parts)) < 25_000
    page = show("<p id='outside' class='note'>notebook</p>" + "".join(parts))
    assert page.each("#outside", "getComputedStyle(e).borderLeftWidth") == ["0px"]
    assert page.each(".whichloop", "e.querySelectorAll('[id], script').length") == [0, 0, 0]
    assert max(page.each(".whichloop", "e.offsetHeight")) < 700
    page.click(".whichloop:nth-of-type(2) summary", "Ops")
    assert page.texts(".whichloop:nth-of-type(2) td:first-child") == ["log", "add", "matmul"]
    assert page.texts(".whichloop:nth-of-type(1) td") == []
