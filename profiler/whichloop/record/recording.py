"""Set the recorder up, and make a recording."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from numbers import Integral
from typing import TypeVar

import whichloop
from whichloop import _recorder, native
from whichloop.model.imports import installed_folders
from whichloop.model.limits import MAX_RING_SIZE, MAX_ROWS
from whichloop.record.hooks import OPS

Reader = TypeVar("Reader")
# How the file names start of code that Python and libraries generate: the import system, networkx,
# decorator, makefun, attrs, cattrs, SymPy, beartype and torch.fx.
_GENERATED = (
    *("<frozen ", "<class '", "<decorator-gen-", "<makefun-gen-", "<attrs ", "<cattrs "),
    *("<lambdifygenerated-", "<@beartype", "<eval_with_key>"),
)


def new_recording(
    reader: Callable[[_recorder.Recording[Reader]], Reader],
    observe: bool,
    ring_size: int,
    max_rows: int,
    sample: bool = True,
) -> _recorder.Recording[Reader]:
    """It records during a `with` block, which yields `reader(recording)`."""
    _check_count("ring_size", ring_size, MAX_RING_SIZE)
    _check_count("max_rows", max_rows, MAX_ROWS)
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        raise RuntimeError(
            "whichloop cannot trace while the GIL is disabled: run Python with -X gil=1"
        )
    return _recorder.Recording(ring_size, max_rows, observe, sample, reader)


@cache
def attach_numpy() -> None:
    """Import NumPy, and record its ops from now on. Until then a recording only samples."""
    _recorder.attach_numpy(native._observer.api, OPS)


def _check_count(name: str, value: int, most: int) -> None:
    message = f"{name} must be an integer from 1 to {most:,}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(message)
    if not 1 <= value <= most:
        raise ValueError(message)


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple({os.path.join(each, "") for p in paths for each in (p, os.path.realpath(p))})


def _library_roots() -> tuple[str, ...]:
    """Where installed code lives. All other code is the user's own."""
    scripts = sysconfig.get_path("scripts"), sysconfig.get_path("scripts", "posix_user")
    return (*_folders(sysconfig.get_path("stdlib"), *scripts, *installed_folders()), *_GENERATED)


def _set_roots() -> None:
    spec = find_spec("numpy")
    if not (spec and spec.origin):
        raise ModuleNotFoundError("whichloop needs NumPy", name="numpy")
    folder = os.path.dirname(spec.origin)
    _recorder.set_roots(_folders(folder, *whichloop.__path__), _library_roots())


_set_roots()
