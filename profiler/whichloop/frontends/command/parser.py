"""The command's grammar."""

import math
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError
from functools import partial

from whichloop import __version__
from whichloop.frontends.command.options import add_reporting, add_tracing, count, output


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="whichloop",
        description="Attribute a NumPy program's time to the loops that really ran.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"whichloop {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, usage: str | None = None) -> ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, usage=usage, allow_abbrev=False
        )

    run = command(
        "run",
        "run a program with its workers, and print its profile on stderr",
        "whichloop run [options] (script.py | -m module) [arguments]",
    )
    run.add_argument("-m", dest="module", action="store_true", help="run a module, as python -m")
    run.add_argument("program", nargs=REMAINDER, help="the script or module, and its arguments")
    run.add_argument("-q", "--quiet", action="store_true", help="print no profile")
    run.add_argument(
        "--subprocesses",
        action="store_true",
        help="follow Python subprocesses too; the program may then be a launcher, such as mpirun",
    )
    add_tracing(run)
    add_reporting(run)

    report = command("report", "print or export saved profiles; several are merged")
    report.add_argument("profiles", nargs="+", metavar="PROFILE")
    add_reporting(report)

    compare = command("compare", "compare two saved profiles; exits with 1 if a check fails")
    add = compare.add_argument
    add("before")
    add("after")
    add("--by", default="op", help="op, loop, line, function or region")
    add("--top", type=count, metavar="N", help="show the N largest rows")
    html = partial(output, endings=(".html",))
    add("-o", "--output", type=html, metavar="FILE.html", help="write a before/after report")
    add("--fail-on-loop-change", action="store_true", help="if a loop changed, came or went")
    add("--fail-on-count-change", action="store_true", help="if an op's number of calls changed")
    add(
        "--fail-on-slowdown",
        type=partial(_number, least=1),
        metavar="RATIO",
        help="if an op, a line or the total takes over RATIO times as long, such as 1.2",
    )
    add(
        "--min-ms",
        type=partial(_number, least=0),
        default=1.0,
        metavar="MS",
        help="a slowdown must also exceed this (default 1)",
    )

    command("features", "list what this CPU, this NumPy and this whichloop can do")

    targets = command("targets", "list the CPU targets that each loop was compiled for")
    targets.add_argument("--func", metavar="REGEX", help="such as 'add|log'")
    targets.add_argument("--signature", metavar="REGEX", help="such as float64")

    for each in (report, compare):
        size = partial(count, most=1 << 40)
        each.add_argument("--max-bytes", type=size, metavar="N", help="read files up to this size")
    for each in (report, compare, targets):
        each.add_argument("--tablefmt", metavar="FORMAT", help="one of tabulate's, such as github")
    return parser


def _number(text: str, least: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a number of at least {least}")
    return value
