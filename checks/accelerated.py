"""A pytest plugin for suites.py: run the whole session under accelerate(exact=True)."""

from collections.abc import Generator

import pytest

import whichloop


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop() -> Generator[None, object, object]:
    with whichloop.accelerate(exact=True):
        return (yield)
