"""Drive a report in Chromium and in Firefox. A browser that lacks its driver is skipped."""

import os
import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver")

_WATCH = """<script>problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));</script>"""


def _find(*programs):
    found = next(filter(None, map(shutil.which, programs)), None)
    return found or pytest.skip(f"{programs[0]} is not on PATH")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = _find("chromium", "google-chrome")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync disable-smooth-scrolling"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(_find("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _find("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(_find("geckodriver")))


class Page:
    """HTML in a frame, which can be narrower than a window can, and dark in a light browser."""

    def __init__(self, driver, folder, html, width=1200, scheme="light"):
        self.driver = driver
        head = '<!doctype html><meta charset="utf-8">'
        (folder / "page.html").write_text(head + _WATCH + html, "utf-8")
        style = f"width:{width}px;height:780px;border:0;color-scheme:{scheme}"
        frame = f'{head}<iframe src="page.html" style="{style}"></iframe>'
        (folder / "frame.html").write_text(frame)
        driver.get((folder / "frame.html").as_uri())
        driver.switch_to.frame(0)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def each(self, selector, value):
        """A JavaScript expression of `e`, for each element that is shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.run(f"return {shown}.map((e) => {value})", selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        return " ".join(" ".join(self.each(selector, "e.innerText")).split())

    def find(self, selector, text=""):
        found = self.each(selector, "[e, e.ariaLabel ?? e.textContent]")
        return next(element for element, label in found if label.strip().startswith(text))

    def click(self, selector, text=""):
        self.find(selector, text).click()
        self.settle()

    def type(self, selector, keys):
        self.find(selector).send_keys(keys)
        self.settle()

    def go(self, view):
        self.run("location.hash = arguments[0]", view)
        self.settle()
        return self

    def settle(self):
        """Let the events that are queued be handled."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def column(self, header):
        headers = self.texts(".rows th")
        return self.texts(f".rows td:nth-child({headers.index(header) + 1})")
