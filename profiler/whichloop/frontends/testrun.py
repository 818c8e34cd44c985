"""`pytest --whichloop`: one profile of a whole test run."""

from __future__ import annotations

from argparse import ArgumentTypeError
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

import whichloop
from whichloop import model
from whichloop.frontends.command.options import keys, output, render
from whichloop.frontends.processes.program import ProgramTrace, lost_worker

if TYPE_CHECKING:
    from whichloop.profile import Profile


class Profiler:
    def __init__(self, config: pytest.Config) -> None:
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
        if self._config.pluginmanager.has_plugin("dsession"):  # pytest-xdist's workers do the work
            yield
            return
        tracing = ProgramTrace()
        yield
        profile = tracing.finish()
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["whichloop"] = model.saving.dumps(profile.data)
        else:
            self._parts.append(profile)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if not hasattr(node, "workeroutput"):
            self._lost.append(lost_worker(node.gateway.id))
        elif text := node.workeroutput.pop("whichloop", None):
            self._parts.append(
                whichloop.Profile(model.saving.loads(text, f"the profile of {node.gateway.id}"))
            )

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self._parts:
            return
        profile = whichloop.merge(self._parts)
        profile.data.notes += self._lost
        terminalreporter.section("whichloop")
        terminalreporter.line(render(profile, self._by, 30 if self._by else None))
        for path in self._paths:
            profile.export(path, self._by or "op")
            terminalreporter.line(f"wrote {path}")
