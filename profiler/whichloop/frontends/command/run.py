"""`whichloop run`. NumPy is not imported here: that is the program's to do."""

from __future__ import annotations

import atexit
import os
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial

from whichloop import measure
from whichloop.frontends import _endings
from whichloop.frontends.command.console import Console
from whichloop.frontends.command.ending import EarlyEnd, deliver
from whichloop.frontends.command.options import tracing_options
from whichloop.frontends.command.reporting import Report
from whichloop.frontends.command.running import run_program
from whichloop.frontends.processes import lifetime
from whichloop.frontends.processes.program import ProgramTrace
from whichloop.model.imports import load, own_imports

_PASSED_ON = (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)


def run(options: Namespace, console: Console) -> int:
    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise ValueError("run needs a script, or -m and a module")
    is_launcher = options.subprocesses and not options.module and _is_launcher(words[0])
    if not (options.module or is_launcher or words[0] == "-"):
        os.stat(words[0])
    report, own_path = Report.of(options), sys.path[:]
    tracing = ProgramTrace(tracing_options(options), EarlyEnd(report, console), words[0])
    tracing.on_fork = console.descriptor.close  # a daemon must not keep a pipe open
    if options.subprocesses:
        tracing.follow_subprocesses()
    is_measured = bool(report.output) or not report.quiet
    if is_measured and (os.cpu_count() or 1) > 1:  # or else it would take the program's time
        tracing.session.before_numpy = partial(_start_interpreter, tracing)
    tracing.start()
    killed_by = 0
    if is_launcher:
        code = _launch(words)
        raised: BaseException | None = SystemExit(code)
        killed_by = max(-code, 0)
    else:
        raised = run_program(words[0], words[1:], options.module)
    status = 0
    if tracing.is_main and not tracing.is_over:
        lifetime.outlive_program()
        tracing.stop()
        _flush()
        sys.path = [*sys.path, *(each for each in own_path if each not in sys.path)]
        if is_measured and tracing.session.has_numpy:
            _start_interpreter(tracing)  # again, if it has left while the program ran
        try:
            status = deliver(tracing.totals(), report, console)
        except (OSError, ImportError) as error:  # as when the program has given up its rights
            status = console.complain(error)
    if killed_by:
        _endings.die_by(killed_by)
    if isinstance(raised, KeyboardInterrupt) or (
        isinstance(raised, SystemExit) and raised.code not in (None, 0)
    ):
        raise raised
    return 1 if raised is not None and not isinstance(raised, SystemExit) else status


def _start_interpreter(tracing: ProgramTrace) -> None:
    """Early, so that it is ready when a short program ends. By then the program has set the
    variables that NumPy reads."""
    if tracing.is_main:
        with own_imports:
            atexit.unregister(measure.interpreter.stop)  # those run before the report
            measure.interpreter.start()


def _flush() -> None:
    """The program's output comes before the profile."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


def _is_launcher(word: str) -> bool:
    return not word.endswith((".py", ".pyc", ".pyz")) and bool(load("shutil").which(word))


def _launch(words: list[str]) -> int:
    """Run a command such as mpirun, which gets our signals and decides what becomes of the job."""
    with load("subprocess").Popen(words, close_fds=False) as launcher:
        signal.signal(signal.SIGINT, lambda *_: None)  # the terminal sends it to both
        for number in _PASSED_ON:
            signal.signal(number, lambda number, _: launcher.send_signal(number))
    return launcher.returncode  # type: ignore[no-any-return]
