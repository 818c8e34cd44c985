import pytest

from whichloop import Profile


@pytest.fixture(scope="package", params=["chromium", "firefox"])
def browser(request):
    import html_page

    with getattr(html_page, request.param)() as driver:
        driver.set_window_size(1300, 1000)
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Opens a profile's report, or any HTML. No script may fail, and nothing may be fetched."""
    from html_page import Page

    def check():
        assert not pages or pages[-1].run("return problems") == []

    def show(what, before=None, **options):
        check()
        if not isinstance(what, str):
            profile = what if isinstance(what, Profile) else Profile(what)
            profile.to_html(tmp_path / "report.html", before=before and Profile(before))
            what = (tmp_path / "report.html").read_text("utf-8")
        pages.append(Page(browser, tmp_path, what, **options))
        return pages[-1]

    pages = []
    yield show
    check()
