"""What each command does. NumPy is not imported here: under `run`, that is the program's to do."""

from __future__ import annotations

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import whichloop
from whichloop.frontends.command.options import render, tracing_options
from whichloop.frontends.command.parser import make_parser
from whichloop.frontends.command.progress import progress

if TYPE_CHECKING:
    from whichloop.profile import Profile

FAILED_CHECK, BAD_INPUT = 1, 2


def main() -> int:
    options = make_parser().parse_args()
    if not sys.flags.safe_path:
        del sys.path[0]  # the command's own folder or the working one; a program gets its own
    try:
        if options.command == "run":
            return _run(options)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in `whichloop report run.json | head`
        return _COMMANDS[options.command](options) or 0
    except (OSError, ValueError) as error:
        return _complain(error)
    except KeyboardInterrupt:
        sys.excepthook = lambda *_: None
        raise  # Python then ends by the signal, which shells need to see


def _complain(error: Exception) -> int:
    is_file = isinstance(error, OSError) and error.filename
    _tell(f"whichloop: {f'{error.filename}: {error.strerror}' if is_file else error}")  # type: ignore[attr-defined]
    return BAD_INPUT


def _tell(text: str) -> None:
    """Print on the real stderr: a program may have replaced or closed `sys.stderr`."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
    encoding = getattr(sys.__stderr__, "encoding", None)
    with (
        suppress(OSError),
        open(2, "w", encoding=encoding, errors="backslashreplace", closefd=False) as stderr,
    ):
        print(text, file=stderr)


def _run(options: Namespace) -> int:
    from whichloop.frontends.command.running import run_program
    from whichloop.frontends.processes.program import ProgramTrace

    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise ValueError("run needs a script, or -m and a module")
    if not options.module and words[0] != "-":
        os.stat(words[0])
    pid, own_path = os.getpid(), sys.path[:]
    tracing = ProgramTrace(**tracing_options(options))
    raised = run_program(words[0], words[1:], options.module)
    status = 0
    if os.getpid() == pid:  # not a bare fork of the program, running to its end
        tracing.stop()
        sys.path = [*own_path, *(each for each in sys.path if each not in own_path)]
        with progress() as say:
            profile = tracing.finish(say)
            status = _write_all(profile, options, say)
            text = not options.quiet and render(profile, options.by, options.top)
        if text:
            _tell(text)
    if isinstance(raised, KeyboardInterrupt) or (
        isinstance(raised, SystemExit) and raised.code not in (None, 0)
    ):
        raise raised
    return 1 if raised is not None and not isinstance(raised, SystemExit) else status


def _write_all(profile: Profile, options: Namespace, say: Callable[[str], None]) -> int:
    """One that fails does not cost the others, or the printed profile."""
    status = 0
    for path in options.output:
        say(f"writing {os.path.basename(path)}")
        try:
            profile.export(path, options.by or "op")
        except OSError as error:
            status = _complain(error)
    return status


def _load_all(paths: list[str], options: Namespace, say: Callable[[str], None]) -> list[Profile]:
    profiles = []
    for number, path in enumerate(paths, 1):
        say(f"reading profile {number} of {len(paths)}")
        profiles.append(whichloop.load(path, max_bytes=options.max_bytes))
    return profiles


def _report(options: Namespace) -> int:
    with progress() as say:
        profiles = _load_all(options.profiles, options, say)
        profile = whichloop.merge(profiles) if len(profiles) > 1 else profiles[0]
        text = render(profile, options.by, options.top, options.tablefmt)
        status = _write_all(profile, options, say)
    print(text)
    return status


def _compare(options: Namespace) -> int:
    from whichloop.frontends.command import gates
    from whichloop.model.text import printable

    with progress() as say:
        comparison = whichloop.compare(*_load_all([options.before, options.after], options, say))
        table = comparison.table(options.by, options.top, options.tablefmt or "plain")
        if options.output:
            say("writing the report")
            comparison.to_html(options.output)
    print(table, "", *comparison.totals(), sep="\n")
    failures: list[str] = []
    if options.fail_on_loop_change:
        failures += gates.changed_loops(comparison)
    if options.fail_on_count_change:
        failures += gates.changed_counts(comparison)
    if options.fail_on_slowdown:
        failures += gates.slowdowns(comparison, options.fail_on_slowdown, options.min_ms)
    for failure in failures:
        _tell(f"FAILED: {printable(failure)}")
    return FAILED_CHECK if failures else 0


def _features(options: Namespace) -> None:
    print(whichloop.features())


def _targets(options: Namespace) -> None:
    from whichloop.render.tables import text_table

    frame = whichloop.targets(options.func, options.signature)
    print(text_table(frame.to_numpy().tolist(), list(frame.columns), options.tablefmt or "plain"))


_COMMANDS = {"report": _report, "compare": _compare, "features": _features, "targets": _targets}
