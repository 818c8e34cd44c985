"""Notice work that child processes did, which a trace of this process cannot see."""

from __future__ import annotations

import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_LEAST_MS = 20
_LEAST_OF_WALL = 0.1
# Children that do none of the program's work, by a part of their command line.
_SERVERS = (b"whichloop.measure", b"resource_tracker", b"multiprocessing.forkserver")
_TICK_MS = 1000 / os.sysconf("SC_CLK_TCK")

_strangers: set[str] = set()  # pids that are no descendants, and so need not be read again


class _Process(NamedTuple):
    parent: str
    own_ms: float
    reaped_ms: float  # of the children that it has waited for


class ChildrenTime:
    """The CPU time of all descendants from `start` to `stop`, or until now. 0 if not started."""

    _ms: float | None = 0.0

    def start(self) -> None:
        self._before, self._servers_before = _read()
        self._ms = None

    def stop(self) -> None:
        self._ms = self.ms

    @property
    def ms(self) -> float:
        if self._ms is not None:
            return self._ms
        total, servers = _read()
        serving = sum(ms - self._servers_before.get(pid, 0) for pid, ms in servers.items())
        return total - self._before - serving


def unseen_work(cpu_ms: float, wall_ms: float, remedy: str) -> list[str]:
    """A note, if that much CPU time in other processes matters."""
    if cpu_ms < max(_LEAST_MS, _LEAST_OF_WALL * wall_ms):
        return []
    return [f"{cpu_ms:,.0f} ms of CPU time in child processes was not seen; {remedy}"]


def _read() -> tuple[float, dict[str, float]]:
    """All descendants' time, and the servers' share of it by pid."""
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    total, servers, me = (reaped.ru_utime + reaped.ru_stime) * 1e3, {}, str(os.getpid())
    for pid, process in _descendants(me):
        total += process.own_ms + process.reaped_ms
        if process.parent == me and any(map(_proc_file(pid, "cmdline").__contains__, _SERVERS)):
            servers[pid] = process.own_ms
    return total, servers


def _descendants(me: str) -> Iterator[tuple[str, _Process]]:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # raises if there is no child
        pids = set(filter(str.isdecimal, os.listdir("/proc")))
    except (OSError, AttributeError):
        return
    _strangers.intersection_update(pids)
    by_parent: dict[str, list[tuple[str, _Process]]] = {}
    for pid in pids - _strangers:
        if fields := _proc_file(pid, "stat").rpartition(b")")[2].split():
            user, system, *reaped = (int(each) * _TICK_MS for each in fields[11:15])
            process = _Process(fields[1].decode(), user + system, sum(reaped))
            by_parent.setdefault(process.parent, []).append((pid, process))
    family = by_parent.pop(me, [])
    for pid, _ in family:
        family += by_parent.pop(pid, [])
    _strangers.update(pid for others in by_parent.values() for pid, _ in others)
    yield from family


def _proc_file(pid: str, name: str) -> bytes:
    with suppress(OSError), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()
    return b""
