"""Report a program that has ended, and then end as it would have."""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from whichloop import measure
from whichloop.frontends import _endings
from whichloop.frontends.command.console import Console
from whichloop.frontends.processes.lifetime import FATAL, Ending
from whichloop.model.imports import load, own_imports, split_path

if TYPE_CHECKING:
    from whichloop.frontends.command.reporting import Report
    from whichloop.frontends.processes.program import Totals

_RESUME = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    f"from {__name__} import resume; resume(int(sys.argv[1]))"
)


def deliver(totals: Totals, report: Report, console: Console) -> int:
    """Write the files and print the profile. Returns the exit status for that."""
    with own_imports, console.progress() as say:
        profile, acceleration = totals.gather(say)
        say("naming loops")
        status = report.write(profile, console, say)
        text = None if report.quiet else report.text(profile)
    if text:
        console.tell("\n\n".join(filter(None, [text, acceleration])))
    return status


class EarlyEnd:
    """The `on_ending` of a `ProgramTrace`."""

    def __init__(self, report: Report, console: Console) -> None:
        self._report, self._console = report, console
        self._python, self._environment = sys.executable, dict(os.environ)
        self._execve = os.execve  # before it is wrapped

    def __call__(self, totals: Totals, ending: Ending) -> None:
        if ending.kind == "exec":
            totals.stages.data.notes.append("the program called exec; what followed is not traced")
        elif ending.kind == "signal":
            name = signal.Signals(ending.number).name
            totals.stages.data.notes.append(f"the program was ended by {name}")
        with own_imports:
            if ending.kind != "exec":
                with suppress(OSError):  # then this interpreter has to do
                    self._replace_process(totals, ending)
            deliver(totals, self._report, self._console)
            measure.interpreter.stop()

    def _replace_process(self, totals: Totals, ending: Ending) -> NoReturn:
        """A new interpreter under the same pid reports.

        So the program's threads stop now, its buffers are not flushed, and no lock that it holds
        can get in the way.
        """
        stderr = self._console.descriptor.number
        with load("tempfile").TemporaryFile() as file:
            load("pickle").dump((totals, self._report, ending, stderr), file)
            file.seek(0)
            for number in (file.fileno(), stderr):
                if number is not None:
                    os.set_inheritable(number, True)
            signal.pthread_sigmask(
                signal.SIG_BLOCK, FATAL
            )  # a second one must not cost the profile
            arguments = [self._python, "-P", "-c", _RESUME, str(file.fileno()), *split_path()[1]]
            self._execve(self._python, arguments, self._environment)


def resume(number: int) -> NoReturn:
    with open(number, "rb") as file:
        totals, report, ending, stderr = load("pickle").load(file)
    try:
        deliver(totals, report, Console(-1 if stderr is None else stderr))
        measure.interpreter.stop()
    finally:
        if ending.kind == "signal":
            _endings.die_by(ending.number)
        os._exit(ending.number)
