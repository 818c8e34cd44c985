"""Start a trace, and label parts of it."""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from contextlib import ContextDecorator
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

import whichloop
from whichloop import _recorder
from whichloop.profile import Profile
from whichloop.record.hooks import OPS

if TYPE_CHECKING:
    from whichloop.model.data import Recorded

MAX_RING_SIZE = 1 << 24
MAX_ROWS = 1 << 20


def trace(
    *, observe: bool = False, ring_size: int = 65_536, max_rows: int = 32_768
) -> _recorder.Recording[Profile]:
    """Record every thread's NumPy ops during a `with` block, which yields the `Profile`.

    observe: watch the instructions that loops execute, in this process. It is slow, and gives
        `ran` and `via` for every op. Without it, ufunc loops are replayed in another process.
    ring_size: how many of the latest calls `Profile.events()` keeps. Totals count all calls.
    max_rows: how many combinations of loop, call site, region and thread are told apart. Calls
        beyond that are totalled in the "(overflow)" row.
    """
    _check_count("ring_size", ring_size, MAX_RING_SIZE)
    _check_count("max_rows", max_rows, MAX_ROWS)
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        raise RuntimeError(
            "whichloop cannot trace while the GIL is disabled: run Python with -X gil=1"
        )
    return _recorder.Recording(ring_size, max_rows, observe, _profile_of)


class region(_recorder.Region, ContextDecorator):
    """`region(name)` labels the ops of a `with` block or a decorated function.

    It holds in this thread or asyncio task. Nested regions are reported as "outer/inner".
    """


def _check_count(name: str, value: int, most: int) -> None:
    message = f"{name} must be an integer from 1 to {most:,}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(message)
    if not 1 <= value <= most:
        raise ValueError(message)


def _profile_of(recording: _recorder.Recording[Profile]) -> Profile:
    return Profile(partial(_read, recording))


def _read(recording: _recorder.Recording[Profile]) -> Recorded:
    raw = recording.read()  # first, so that a snapshot's wall time leaves out the import
    from whichloop.measure import interpreter

    if not raw["observe"] and any(calls for _, _, calls, _ in raw["ledgers"]):
        interpreter.start()  # The replay interpreter starts while the rest is imported.
    from whichloop.resolve.recording import name_recording

    return name_recording(raw)


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple({os.path.join(each, "") for p in paths for each in (p, os.path.realpath(p))})


def _library_roots() -> tuple[str, ...]:
    """Where installed code lives. All other code is the user's own."""
    paths = sysconfig.get_paths()
    installed = [paths[name] for name in ("stdlib", "purelib", "platlib", "scripts")]
    installed += [*site.getsitepackages(), site.getusersitepackages()]
    installed += [
        path for path in sys.path if str(path).endswith(("site-packages", "dist-packages"))
    ]
    beside_numpy = os.path.dirname(np.__path__[0])  # as after `pip install --target`
    if beside_numpy not in map(os.path.abspath, sys.path[:1]):
        installed.append(beside_numpy)
    return (*_folders(*installed), "<frozen ")


_recorder.set_roots(_folders(*np.__path__, *whichloop.__path__), _library_roots())
_recorder.set_ops(OPS)
