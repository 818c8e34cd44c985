"""The report's flame graph and timeline, in real browsers."""

import pytest

from fronts import made_up, row
from html_profiles import sampled

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys
CALLS = 2.5 * 26  # pixels down the canvas: below the axis and the thread's name


def boxes(page, selector="button"):
    """The share of the graph's width that each has, in percent."""
    width = "Math.round(parseFloat(e.style.width))"
    return dict(page.each(f".flame {selector}", f"[e.ariaLabel, {width}]"))


def test_leaves_are_coloured_by_what_ran(show):
    page = show(sampled()).go("flame")
    for colour, name, percent in [
        ("native", "factorize lib._core", 40),
        ("scalar", "log float64 contiguous, scalar", 25),
        ("vector", "add float64 contiguous, simd256", 15),
        ("blas", "matmul float64 contiguous, dgemm", 10),
        ("python", "Python", 6),
        ("waiting", "waiting", 4),
    ]:
        assert boxes(page, f".leaf.{colour}") == {name: percent}
    assert len(set(page.each(".leaf", "getComputedStyle(e).backgroundColor"))) == 6
    assert boxes(page)["ForkPoolWorker-1 (2): loader"] == 10 and "lib._check" not in boxes(page)
    page.click("[name=unfolded]")
    assert boxes(page)["lib._check"] == 1


def test_the_flame_graph_zooms_searches_and_inverts(show):
    page = show(sampled()).go("flame")
    page.click(".flame button", "lib.solve")
    assert boxes(page, ".leaf") == {"factorize lib._core": 87, "Python": 13}
    page.driver.switch_to.active_element.send_keys(Keys.DOWN, Keys.RIGHT)
    assert page.text("#graph .status").startswith("Python · 60.0 ms, 6.0% · model.py:5")
    page.click("#graph [name=reset]")
    page.type("#graph [type=search]", "FLOAT64")
    assert len(boxes(page, ".found")) == 3 and "lib.solve" in boxes(page, ".missed")
    page.click("[name=inverted]")
    assert page.text("#graph .status") == "Matches: 500.0 ms, 50.0%"
    assert len(set(page.each(".leaf", "e.offsetTop"))) == 1
    assert page.each(".flame button", "e.ariaLabel")[1] == "factorize lib._core"
    page.click(".flame button", "log")
    page.click("#graph .status a")
    assert "y = np.log(x)" in page.text("[aria-expanded=true]")


@pytest.fixture
def timeline(show):
    loops = [row("log", 10.0), row("add", 80.0, line=2), row("sin", 10.0, line=3)]
    return show(made_up(*loops)).go("timeline")


def described(page):
    return page.text("#calls .status").split()[0]


def picture(page):
    return page.each("canvas", "e.toDataURL()")


def gesture(page, kind, *strokes, y=CALLS):
    """Each stroke is a pointer that goes down, moves and goes up, at shares of the width."""
    from selenium.webdriver.common.actions.action_builder import ActionBuilder

    [box] = page.each("canvas", "e.getBoundingClientRect().toJSON()")
    canvas, actions = page.find("canvas"), ActionBuilder(page.driver)
    for number, stroke in enumerate(strokes):
        pointer = actions.add_pointer_input(kind, f"{kind}{number}")
        for i, share in enumerate(stroke):
            at = {"x": int((share - 0.5) * box["width"]), "y": int(y - box["height"] / 2)}
            pointer.create_pointer_move(duration=0, origin=canvas, **at)
            if not i:
                pointer.create_pointer_down(button=0)
        pointer.create_pointer_up(0)
    actions.perform()
    page.settle()
    return described(page)


def test_the_timeline_by_keyboard(timeline):
    plain = picture(timeline)
    timeline.type("canvas", Keys.RIGHT)
    first = picture(timeline)
    assert "log float64 contiguous, simd256 · 10 ms" in timeline.text("#calls .status")
    timeline.type("canvas", Keys.RIGHT)
    assert described(timeline) == "add" and plain != first != picture(timeline)
    timeline.type("canvas", Keys.ESCAPE + "+")
    assert described(timeline) == "No" and picture(timeline) != plain
    timeline.type("canvas", "0")
    assert picture(timeline) == plain
    timeline.type("canvas", Keys.RIGHT * 3 + Keys.ENTER)
    assert " 3 " in timeline.text("[aria-expanded=true]")


def test_the_timeline_by_mouse_and_buttons(timeline):
    assert gesture(timeline, "mouse", [0.5]) == "add"
    assert gesture(timeline, "mouse", [0.6], y=35) == "No"
    timeline.click("#calls [name=in]")
    assert gesture(timeline, "mouse", [0.05]) == "add"
    timeline.click("#calls [name=out]")
    assert gesture(timeline, "mouse", [0.95]) == "sin"
    gesture(timeline, "mouse", [0.01, 0.05, 0.09])
    assert gesture(timeline, "mouse", [0.5]) == "log"
    timeline.click("#calls [name=reset]")
    assert gesture(timeline, "mouse", [0.6]) == "add"


def test_the_timeline_by_touch(timeline):
    assert gesture(timeline, "touch", [0.05]) == "log"
    assert gesture(timeline, "touch", [0.3], y=35) == "No"
    gesture(timeline, "touch", [0.4, 0.35, 0.3], [0.6, 0.65, 0.7])
    assert gesture(timeline, "touch", [0.05]) == "add"
    gesture(timeline, "touch", [0.9, 0.5, 0.1])
    assert gesture(timeline, "touch", [0.95]) == "sin"
