"""What each command does."""

from __future__ import annotations

import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

import whichloop
from whichloop import model, render
from whichloop.frontends import command
from whichloop.frontends.command.console import Console
from whichloop.frontends.command.parser import make_parser
from whichloop.frontends.command.reporting import Report

if TYPE_CHECKING:
    from whichloop.profile import Profile

FAILED_CHECK = 1


def main() -> int:
    if not sys.flags.safe_path:
        del sys.path[0]  # the command's own folder or the working one; a program gets its own
    console = Console()
    options = make_parser().parse_args()
    try:
        if options.command == "run":
            return command.run.run(options, console)  # type: ignore[no-any-return]
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in `whichloop report run.json | head`
        return _COMMANDS[options.command](options, console) or 0
    except (OSError, ValueError) as error:
        return console.complain(error)
    except KeyboardInterrupt:
        sys.excepthook = lambda *_: None
        raise  # Python then ends by the signal, which shells need to see


def _print(*lines: object) -> None:
    """Unbuffered, so that a full disk is an error here, and not as Python exits."""
    if sys.stdout:  # it may have been closed
        text = "".join(f"{line}\n" for line in lines)
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(text.encode(sys.stdout.encoding, "backslashreplace"))


def _load_all(paths: list[str], options: Namespace, say: Callable[[str], None]) -> list[Profile]:
    profiles = []
    for number, path in enumerate(paths, 1):
        say(f"reading profile {number} of {len(paths)}")
        profiles.append(whichloop.load(path, max_bytes=options.max_bytes))
    return profiles


def _report(options: Namespace, console: Console) -> int:
    with console.progress() as say:
        profiles = _load_all(options.profiles, options, say)
        profile = whichloop.merge(profiles) if len(profiles) > 1 else profiles[0]
        report = Report.of(options)
        text = report.text(profile)
        status = report.write(profile, console, say)
    _print(text)
    return status


def _compare(options: Namespace, console: Console) -> int:
    gates = command.gates
    with console.progress() as say:
        comparison = whichloop.compare(*_load_all([options.before, options.after], options, say))
        table = comparison.table(options.by, options.top, options.tablefmt or "plain")
        if options.output:
            say("writing the report")
            comparison.to_html(options.output)
    _print(table, "", *comparison.totals())
    failures: list[str] = []
    if options.fail_on_loop_change:
        failures += gates.changed_loops(comparison)
    if options.fail_on_count_change:
        failures += gates.changed_counts(comparison)
    if options.fail_on_slowdown:
        failures += gates.slowdowns(comparison, options.fail_on_slowdown, options.min_ms)
    for failure in failures:
        console.tell(f"FAILED: {model.text.printable(failure)}")
    return FAILED_CHECK if failures else 0


def _features(options: Namespace, console: Console) -> None:
    _print(whichloop.features())


def _targets(options: Namespace, console: Console) -> None:
    frame = whichloop.targets(options.func, options.signature)
    rows = frame.to_numpy().tolist()
    _print(render.tables.text_table(rows, list(frame.columns), options.tablefmt or "plain"))


_COMMANDS = {"report": _report, "compare": _compare, "features": _features, "targets": _targets}
