"""`pytest --whichloop`, and the `expect_loops` fixture.

Every pytest run loads this module, so all else is imported on use.
"""

from __future__ import annotations

from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from whichloop.profile import Profile


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("whichloop", "profiling NumPy's loops").addoption
    add("--whichloop", action="store_true", help="print a profile of the tests' NumPy ops")
    add("--whichloop-by", metavar="KEY[,KEY]", help="group it by loop, line, function, ...")
    add(
        "--whichloop-output",
        action="append",
        metavar="FILE",
        help="write it to a .json, .html, .csv or .trace.json file; may be repeated",
    )


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if option.whichloop or option.whichloop_by or option.whichloop_output:
        config.pluginmanager.register(_Profiler(config), "whichloop-profiler")


@pytest.fixture(scope="session")
def expect_loops() -> Callable[..., Any]:
    """`with expect_loops(vectorised=True): ...` checks the NumPy loops that the block runs.

    The checks are vectorised, uses_blas, no_casts, no_objects, max_calls and max_bytes; `op`
    narrows them to one op or several. A check that cannot be observed here skips the test.
    """
    return _Guard


class _Guard:
    def __init__(self, **checks: Any) -> None:
        from whichloop.analysis.expectations import Expectation
        from whichloop.frontends.trace import trace

        self._expected = Expectation(**checks)
        self._trace = trace(observe=self._expected.vectorised)

    def __enter__(self) -> Profile:
        self._profile = self._trace.__enter__()
        return self._profile

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        __tracebackhide__ = True
        self._trace.__exit__(kind, error, traceback)
        if error is None:
            outcome = self._expected.judge(self._profile.data)
            if outcome.failures:
                raise AssertionError("\n".join(outcome.failures))
            if outcome.unseen:
                pytest.skip("whichloop cannot check this here: " + "\n".join(outcome.unseen))


class _Profiler:
    def __init__(self, config: pytest.Config) -> None:
        from whichloop.frontends.command.options import keys, output

        try:
            self._by = config.option.whichloop_by and keys(config.option.whichloop_by)
            self._paths = list(map(output, config.option.whichloop_output or ()))
        except ArgumentTypeError as error:
            raise pytest.UsageError(f"whichloop: {error}") from None
        self._config = config
        self._parts: list[Profile] = []
        self._lost: list[str] = []

    @pytest.hookimpl(hookwrapper=True)  # the newer kind would fail to load in an old pytest
    def pytest_runtestloop(self) -> Iterator[None]:
        from whichloop.frontends.processes.program import ProgramTrace

        if self._config.pluginmanager.has_plugin("dsession"):  # pytest-xdist's workers do the work
            yield
            return
        tracing = ProgramTrace()
        yield
        profile = tracing.finish()
        if hasattr(self._config, "workeroutput"):
            from whichloop.model.saving import dumps

            self._config.workeroutput["whichloop"] = dumps(profile.data)
        else:
            self._parts.append(profile)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        from whichloop.frontends.processes.program import lost_worker
        from whichloop.model.saving import loads

        if not hasattr(node, "workeroutput"):
            self._lost.append(lost_worker(node.gateway.id))
        elif text := node.workeroutput.pop("whichloop", None):
            self._parts.append(loads(text, f"the profile of {node.gateway.id}"))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        from whichloop.frontends.command.options import render, write
        from whichloop.model.merging import merge

        if not self._parts:
            return
        profile = merge(self._parts)
        profile.data.notes += self._lost
        terminalreporter.section("whichloop")
        terminalreporter.line(render(profile, self._by, 30 if self._by else None))
        for path in self._paths:
            write(profile, path, self._by)
            terminalreporter.line(f"wrote {path}")
