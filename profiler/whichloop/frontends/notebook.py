"""`%load_ext whichloop`, which adds the `%whichloop` and `%%whichloop` magics."""

from __future__ import annotations

import ast
import shlex
from argparse import ArgumentParser
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.display import display

from whichloop.frontends.command.options import add_reporting, add_tracing, tracing_options
from whichloop.frontends.command.reporting import Report
from whichloop.frontends.processes.program import Outcome, ProgramTrace


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for `%load_ext whichloop`."""
    parser = _Parser(prog="%%whichloop", add_help=False, allow_abbrev=False)
    parser.add_argument("name", nargs="?", help="keep the profile in this variable")
    add_tracing(parser)
    add_reporting(parser)

    def whichloop(line: str, cell: str | None = None) -> Any:
        options = parser.parse_args([] if cell is None else shlex.split(line, comments=True))
        if options.name and not options.name.isidentifier():
            parser.error(f"{options.name!r} cannot name a variable; code goes on the next line")
        statements, last = _compile(shell, line if cell is None else cell)
        try:
            tracing = ProgramTrace(tracing_options(options))
        except ValueError as error:
            parser.error(str(error))
        tracing.start()
        try:
            exec(statements, shell.user_global_ns, shell.user_ns)
            return eval(last, shell.user_global_ns, shell.user_ns)
        finally:
            if tracing.is_main:
                _show(tracing.finish(), options, shell)

    whichloop.__doc__ = (
        "Run a cell or a line, and show the profile of its NumPy ops.\n\n" + parser.format_help()
    )
    shell.register_magic_function(whichloop, "line_cell")


def _compile(shell: Any, source: str) -> tuple[Any, Any]:
    """The statements, and the final expression whose value the cell shows."""
    python = shell.transform_cell(source)
    file = shell.compile.cache(python, shell.execution_count)  # so that sites have their text
    tree = shell.transform_ast(shell.compile.ast_parse(python, filename=file))
    has_value = tree.body and isinstance(tree.body[-1], ast.Expr)
    last = ast.Expression(tree.body.pop().value if has_value else ast.Constant(None))
    ast.fix_missing_locations(last)
    return shell.compile(tree, file, "exec"), shell.compile(last, file, "eval")


def _show(outcome: Outcome, options: Any, shell: Any) -> None:
    profile, report = outcome.profile, Report.of(options)
    if options.name:
        shell.user_ns[options.name] = profile
    if report.is_default:
        profile.data  # noqa: B018  # once it is measured, its plain text is the table too
        display(profile)
    else:
        print(report.text(profile))
    if outcome.acceleration:
        print(outcome.acceleration)
    for path in report.output:
        profile.export(path, report.by or "op")
