"""`pytest --whichloop`, and the `expect_loops` fixture.

Every pytest run loads this module, so all else is imported on use.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pytest

from whichloop import frontends


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("whichloop", "profiling NumPy's loops").addoption
    add("--whichloop", action="store_true", help="print a profile of the tests")
    add("--whichloop-by", metavar="KEY[,KEY]", help="group it by loop, line, function, ...")
    add(
        "--whichloop-output",
        action="append",
        metavar="FILE",
        help="write it to a .json, .html, .csv, .trace.json or .speedscope.json file; repeatable",
    )


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if option.whichloop or option.whichloop_by or option.whichloop_output:
        config.pluginmanager.register(frontends.testrun.Profiler(config), "whichloop-profiler")


@pytest.fixture(scope="session")
def expect_loops() -> Callable[..., Any]:
    """`with expect_loops(vectorised=True): ...` checks the NumPy loops that the block runs.

    The checks are vectorised, uses_blas, no_casts, no_objects, max_calls and max_bytes; `op`
    narrows them to one op or several. A check that cannot be observed here skips the test.
    """
    return frontends.guard.Guard  # type: ignore[no-any-return]
