"""The folder in which workers leave their totals for the main process.

A worker makes its file as it starts, and holds a lock on it until it has filled it. So an empty
file that is locked is a worker that still runs, and one that is not is a worker that was killed.
"""

from __future__ import annotations

import fcntl
import os
import pickle
import signal
import time
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from whichloop.frontends.processes.descriptors import Descriptor

if TYPE_CHECKING:
    from whichloop.model.data import Recorded
    from whichloop.resolve.pending import Resolved

# Asks a worker that outlives the run to hand over. Programs have no use for it.
ASK = signal.SIGRTMAX - 3 if hasattr(signal, "SIGRTMAX") else signal.SIGIO
HOST = os.uname().nodename
_ANSWER_SECONDS = 5.0  # a worker cannot answer during a native call
_SEPARATOR = "+"  # in a file's name, between the pid, the host, a time and the reason for a failure


class Part(NamedTuple):
    """What one process recorded."""

    stages: Resolved | None  # missing if it did next to nothing
    cpu_ms: float  # all that it uses, with its imports and an estimate for its exit
    acceleration: str | None  # the report of `accelerate`
    spawned: int  # see `Follower`


class WorkerFile:
    """Raises OSError if the run is over, or the folder cannot be written."""

    def __init__(self, folder: str) -> None:
        name = _SEPARATOR.join([str(os.getpid()), HOST, str(time.time_ns())])
        self._path = os.path.join(folder, name)
        # It stays open, since the worker may yet give up the right to open it.
        with open(self._path, "xb") as file:
            self.descriptor = Descriptor(file.fileno())
        with suppress(OSError, TypeError):
            fcntl.lockf(self.descriptor.number, fcntl.LOCK_EX | fcntl.LOCK_NB)  # type: ignore[arg-type]

    def write(self, part: Part) -> None:
        number = self.descriptor.number
        with open(number or self._path, "r+b", closefd=not number) as file:
            pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)

    def fail(self, error: BaseException) -> None:
        """The reason goes in the name, which needs no room on the disk."""
        reason = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        with suppress(OSError, ValueError):
            os.rename(self._path, self._path + _SEPARATOR + reason.replace(os.sep, " ")[:100])


def gather(folder: str) -> tuple[list[Part], list[str]]:
    """The workers' parts, and a note for each that is missing."""
    running = [name for name in os.listdir(folder) if _is_running(folder, name)]
    for name in running:
        pid, host, *_ = name.split(_SEPARATOR)
        if host == HOST:
            with suppress(OSError):
                os.kill(int(pid), ASK)
    deadline = time.monotonic() + _ANSWER_SECONDS
    while running and time.monotonic() < deadline:
        time.sleep(0.002)
        running = [name for name in running if _is_running(folder, name)]
    parts, notes = [], []
    for name in sorted(os.listdir(folder)):
        pid, host, _, *reason = name.split(_SEPARATOR, 3)
        label = pid if host == HOST else f"{pid}@{host}"
        with open(os.path.join(folder, name), "rb") as file:
            if reason:
                notes.append(lost_worker(label, f"could not save its totals ({reason[0]})"))
            elif part := _read(file, label):
                parts.append(part)
            elif name in running:
                notes.append(lost_worker(label, "was busy in native code when the run ended"))
            elif not _is_running(folder, name):  # or else it began after the run
                notes.append(lost_worker(label))
    return parts, notes


def lost_worker(name: str, cause: str = "was killed before it could report") -> str:
    return f"worker {name} {cause}, so its calls are missing"


def relabel(data: Recorded, process: str) -> None:
    """Give the totals of one process another name."""
    data.roles = dict(zip([process], data.roles.values(), strict=False))
    for loop in data.loops:
        loop.process = process
    for sample in data.samples:
        sample.process = process


def _is_running(folder: str, name: str) -> bool:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _read(file: BinaryIO, label: str) -> Part | None:
    try:
        part: Part = pickle.load(file)
    except (EOFError, pickle.UnpicklingError):
        return None
    if part.stages and not label.isdecimal():  # a pid alone could recur on another host
        relabel(part.stages.data, label)
    return part
