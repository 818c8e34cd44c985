"""What the tests of the command, the files and the other front ends share."""

import os
import subprocess
import sys
import textwrap

import numpy as np

import whichloop
from plain_data import loop_of
from whichloop.model.data import EVENT, Machine, Recorded, Site

AWKWARD = '</script><b>é, "x"'


def python(*arguments, cwd, stdin="", **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def command(*arguments, **options):
    return python("-m", "whichloop", *arguments, **options)


def write(path, program):
    path.write_text(textwrap.dedent(program), encoding="utf-8")
    return path.name


def calls(profile, op, by="op"):
    """The calls of an op under each value of `by`."""
    counts = {}
    for loop in profile.loops:
        if loop.op == op:
            counts[getattr(loop, by)] = counts.get(getattr(loop, by), 0) + loop.calls
    return counts


def row(op, self_ms, calls=1, line=1, source="y = f(x)", **fields):
    usual = {"kind": "elementwise", "signature": "float64->float64", "ran": "simd256"}
    usual |= {"layout": "contiguous->contiguous", "thread": "MainThread", "process": "1"}
    site = Site("/src/model.py", line, "step", source=source)
    return loop_of(op, **usual | fields, self_ms=self_ms, calls=calls, site=site)


def made_up(*loops, started_ns=0, numpy="2.0.0"):
    """A profile with known figures, and one event for each row."""
    events = np.zeros(len(loops), EVENT)
    events["loop"] = range(len(loops))
    events["self_ns"] = events["duration_ns"] = [loop.self_ms * 1e6 for loop in loops]
    events["start_ns"] = np.cumsum(events["duration_ns"]) - events["duration_ns"]
    busy = sum(loop.self_ms for loop in loops)
    machine = Machine("3.11.0", numpy, "0.1.0", "Linux", "x86_64", 2, "X86_V3")
    dropped = sum(loop.calls for loop in loops) - len(loops)
    data = Recorded(machine, list(loops), events, started_ns, busy + 2.0, busy, 1.0, dropped)
    return whichloop.Profile(data)


def recorded():
    """A real profile with most kinds of row."""
    x, square = np.linspace(1, 2, 200_000), np.ones((64, 64))
    with whichloop.trace() as profile:
        with whichloop.region(AWKWARD):
            y = np.log(x[::-1]) * 2 + x
        square @ square
        np.sort(y)[[1, 2]]
        (np.arange(100) + x[:100]).sum()
    return profile
