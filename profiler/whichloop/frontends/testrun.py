"""`pytest --whichloop`: one profile of a whole test run."""

from __future__ import annotations

from argparse import ArgumentTypeError
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

import whichloop
from whichloop import model
from whichloop.frontends.command.console import Console
from whichloop.frontends.command.ending import EarlyEnd
from whichloop.frontends.command.options import keys, output
from whichloop.frontends.command.reporting import Report
from whichloop.frontends.processes.handover import lost_worker
from whichloop.frontends.processes.program import ProgramTrace

if TYPE_CHECKING:
    from whichloop.profile import Profile


class Profiler:
    def __init__(self, config: pytest.Config) -> None:
        try:
            by = config.option.whichloop_by and keys(config.option.whichloop_by)
            paths = list(map(output, config.option.whichloop_output or ()))
        except ArgumentTypeError as error:
            raise pytest.UsageError(f"whichloop: {error}") from None
        self._config = config
        self._report = Report(by, top=30 if by else None, output=paths)
        self._parts: list[Profile] = []
        self._lost: list[str] = []

    @pytest.hookimpl(hookwrapper=True)  # the newer kind would fail to load in an old pytest
    def pytest_runtestloop(self) -> Iterator[None]:
        if self._config.pluginmanager.has_plugin("dsession"):  # pytest-xdist's workers do the work
            yield
            return
        worker = getattr(self._config, "workerinput", {}).get("workerid")
        # pytest has taken over stderr, so a run that is cut short only writes its files.
        last_report = Report(quiet=True) if worker else self._report._replace(quiet=True)
        tracing = ProgramTrace({}, EarlyEnd(last_report, Console(-1)), "pytest", worker or "main")
        tracing.start()
        yield
        if not tracing.is_main:
            return
        profile = tracing.finish().profile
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
        terminalreporter.line(self._report.text(profile))
        for path in self._report.output:
            profile.export(path, self._report.by or "op")
            terminalreporter.line(f"wrote {path}")
