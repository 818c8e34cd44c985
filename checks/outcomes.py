"""A pytest plugin for suites.py: run the whole session in one mode, and note each outcome."""

import json
from collections.abc import Generator
from contextlib import nullcontext
from pathlib import Path

import pytest

import whichloop

_outcomes: dict[str, str] = {}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--mode", choices=["plain", "trace", "observe"])
    parser.addoption("--outcomes", type=Path)


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    mode = session.config.getoption("--mode")
    with (
        nullcontext() if mode == "plain" else whichloop.trace(observe=mode == "observe") as profile
    ):
        result = yield
    calls = 0 if profile is None else sum(loop.calls for loop in profile.loops)
    found = {"outcomes": _outcomes, "calls": calls}
    session.config.getoption("--outcomes").write_text(json.dumps(found))
    return result


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" or not report.passed:
        expected = "x" if hasattr(report, "wasxfail") else ""
        _outcomes[report.nodeid] = expected + report.outcome
