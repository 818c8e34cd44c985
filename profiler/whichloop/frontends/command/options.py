"""The options that the command, the notebook magic and the pytest plugin share."""

from __future__ import annotations

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from whichloop.model.keys import KEYS
from whichloop.model.limits import MAX_RING_SIZE, MAX_ROWS
from whichloop.render.exports import EXPORTS

_FORMATS = ", ".join(f"{export.what} ({ending})" for ending, export in EXPORTS.items())
OUTPUT_HELP = f"write one of: {_FORMATS}; may be repeated"


def add_tracing(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--observe", action="store_true", help="watch what every op executes; slow")
    ring_size, max_rows = (partial(count, most=most) for most in (MAX_RING_SIZE, MAX_ROWS))
    add("--ring-size", type=ring_size, metavar="N", help="keep the latest N calls for the timeline")
    add(
        "--max-rows", type=max_rows, metavar="N", help="tell apart N loops, sites, regions, threads"
    )
    add("--no-sample", action="store_true", help="record the ops alone")
    add("--accelerate", action="store_true", help="run NumPy's calls on whichloop's kernels")
    add("--exact", action="store_true", help="with --accelerate: keep NumPy's bits everywhere")
    add("--threads", type=count, metavar="N", help="with --accelerate: share large calls")


def tracing_options(options: Namespace) -> dict[str, Any]:
    """The arguments of a `Session`."""
    names = ("observe", "ring_size", "max_rows")
    chosen = {name: value for name in names if (value := getattr(options, name))}
    if options.no_sample:
        chosen["sample"] = False
    if options.accelerate:
        chosen["accelerate"] = {"exact": options.exact, "threads": options.threads or 1}
    elif options.exact or options.threads:
        raise ValueError("--exact and --threads go with --accelerate")
    return chosen


def add_reporting(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--by", type=keys, metavar="KEY[,KEY]", help=f"group by {', '.join(KEYS)}")
    add("--top", type=count, metavar="N", help="show the N largest rows")
    add("--tree", action="store_true", help="show the call tree too")
    add("--advice", action="store_true", help="show all the advice, not only the top items")
    add("--fusion", action="store_true", help="show what fusing or threading ops would gain")
    add(
        "-o", "--output", type=output, action="append", default=[], metavar="FILE", help=OUTPUT_HELP
    )


def count(text: str, most: int = 10**9) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= most:
        raise ArgumentTypeError(f"{text!r} is not an integer from 1 to {most:,}")
    return int(text)


def keys(text: str) -> list[str]:
    words = [word.strip() for word in text.split(",")]
    if not set(words) <= set(KEYS):
        raise ArgumentTypeError(f"cannot group by {text!r}: use one or more of {', '.join(KEYS)}")
    return words


def output(text: str, endings: tuple[str, ...] = tuple(EXPORTS)) -> str:
    """Checked now, so that no long run ends with nowhere to go; absolute, since programs chdir."""
    if not text.lower().endswith(endings):
        raise ArgumentTypeError(f"{text!r} must end in one of {', '.join(endings)}")
    path = os.path.abspath(os.path.expanduser(text))
    folder = os.path.dirname(path)
    if os.path.isdir(path):
        raise ArgumentTypeError(f"cannot write {text!r}: it is a folder")
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise ArgumentTypeError(f"cannot write {text!r}: {folder} is not a writable folder")
    return path
