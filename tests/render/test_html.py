"""The report, in a real browser."""

import shutil

import pytest

from fronts import AWKWARD, made_up, recorded, row


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("neither chromium nor google-chrome is on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def show(browser, tmp_path):
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def show(profile, **options):
        profile.to_html(tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert errors == [] and requests == [(tmp_path / "report.html").as_uri()]


def column(page, table, number=1):
    return page.locator(f"#{table} td:nth-child({number})").all_inner_texts()


def test_a_real_profile_shows_every_part(show):
    profile = recorded()
    page = show(profile)
    assert "unattributed" in page.inner_text("#budget")
    assert column(page, "by-op") == profile.to_frame().op.tolist()
    assert len(column(page, "by-loop")) == len(profile.to_frame("loop"))
    assert "y = np.log(x[::-1]) * 2 + x" in page.inner_text("#source")
    assert "with whichloop.region(AWKWARD):" in page.inner_text("#source")
    assert page.locator(".advice").count() == len(profile.advice())


def test_tables_sort_numbers_as_numbers(show):
    page = show(made_up(row("log", 30.0, 9), row("add", 20.0, 1000), row("sin", 10.0, 80)))
    for header, order in [
        ("calls", "add sin log"),
        ("calls", "log sin add"),
        ("op", "add log sin"),
    ]:
        page.locator("#by-op").get_by_role("button", name=header).first.click()
        assert column(page, "by-op") == order.split()


def test_users_text_stays_text_and_the_timeline_zooms(show):
    texts = dict.fromkeys(["region", "thread", "source", "via"], AWKWARD)
    page = show(made_up(row("log", 10.0, **texts), row("add", 90.0, line=2, thread=AWKWARD)))
    assert AWKWARD in column(page, "by-region") and AWKWARD in page.inner_text("#source")
    assert page.locator("b").count() == 0
    canvas = page.locator("canvas")
    width = canvas.bounding_box()["width"]

    def at(share, line):
        return {"x": share * width, "y": 20 * line + 10}

    def pointed(share, line):
        canvas.hover(position=at(share, line))
        return page.inner_text("#pointed")

    assert pointed(0.05, 2) == f"{AWKWARD} · 10.0 ms"
    assert pointed(0.5, 3).startswith("add · float64 contiguous")
    canvas.drag_to(canvas, source_position=at(0.01, 3), target_position=at(0.09, 3))
    assert pointed(0.5, 3).startswith("log")
    canvas.dblclick()
    assert pointed(0.6, 3).startswith("add")


def test_before_and_after(show):
    before = made_up(row("log", 8.0, ran="scalar"), row("add", 1.0))
    page = show(made_up(row("log", 2.0), row("add", 1.0)), before=before)
    assert column(page, "op-changes", 4) == ["4.00x", "1.00x"]
    assert page.locator("#op-changes .marked td").first.inner_text() == "log"


def test_an_empty_profile(show):
    assert "Nothing worth changing" in show(made_up()).inner_text("#advice")
