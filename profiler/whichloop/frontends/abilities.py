"""Find out, by trying, which parts of whichloop work in this process."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from whichloop import _recorder
from whichloop.measure import interpreter
from whichloop.model.imports import load
from whichloop.native import _observer
from whichloop.native.symbols import symbol_at
from whichloop.record import raw
from whichloop.record.recording import attach_numpy, new_recording

_CLASSIFIER = "whichloop.native.classify"  # it needs the disassembler


def abilities() -> Iterator[tuple[str, bool, str]]:
    """Each one's name, whether it works, and what it does, with the reason if it does not."""
    for name, (purpose, attempt) in _ABILITIES.items():
        try:
            problem = attempt()
        except (ImportError, OSError, RuntimeError) as error:
            problem = str(error)
        yield name, not problem, f"{purpose}; {problem}" if problem else purpose


@cache
def _empty_recording() -> raw.RawRecording:
    attach_numpy()
    recording = new_recording(id, observe=False, ring_size=1, max_rows=1)
    with recording:
        pass
    return raw.read(recording.read())


def _linux() -> str | None:
    return None if _observer.LINUX else "needs Linux"


def _trace() -> None:
    _empty_recording()


def _lines() -> str | None:
    return None if _empty_recording().has_sites else "this Python's frames are of an unknown layout"


def _sample() -> str | None:
    if _empty_recording().has_samples:
        return None
    return _linux() or _lines() or "this system forbids process_vm_readv"


def _symbols() -> str | None:
    is_named = symbol_at(_recorder.loop_address(np.add, 0)).name
    return None if is_named else "the names in NumPy's library cannot be read"


def _blas_calls() -> str | None:
    if _empty_recording().sees_blas:
        return None
    return _linux() or "NumPy imports no BLAS from a shared library"


def _verdicts() -> str | None:
    load(_CLASSIFIER)
    return _observe() and _sample()


def _observe() -> str | None:
    if _observer.UNSUPPORTED:
        return "needs Linux on x86-64"
    load(_CLASSIFIER)
    seen = _observer.observe_call(int)
    return seen if isinstance(seen, str) else None


def _replay() -> str | None:
    return _observe() if _observer.UNSUPPORTED else interpreter.call(_observe)


_ABILITIES: dict[str, tuple[str, Callable[[], str | None]]] = {
    "trace": ("times every op", _trace),
    "lines": ("gives each op its line", _lines),
    "sample": ("finds the time outside ops", _sample),
    "symbols": ("names loops and their targets", _symbols),
    "blas_calls": ("sees which BLAS routines are called", _blas_calls),
    "page_faults": ("counts each op's page faults", _linux),
    "verdicts": ("tells vector code from scalar", _verdicts),
    "observe": ("sees what a single call executes, for explain and loops_of", _observe),
    "replay": ("sees what a brief loop executes, in another process", _replay),
}
