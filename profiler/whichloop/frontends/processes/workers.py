"""Follow a program into its workers. Each traces itself, and hands over its totals as it ends.

A forked worker inherits the follower. A spawned one unpickles it with the settings of
`multiprocessing`, which concurrent.futures, joblib and Dask all start their workers through.
"""

from __future__ import annotations

import atexit
import os
import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from whichloop.frontends import processes
from whichloop.frontends.processes import lifetime
from whichloop.frontends.processes.session import Session
from whichloop.model import imports

if TYPE_CHECKING:
    from whichloop.frontends.processes.handover import Part, WorkerFile

_RANKS = ("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "RANK", "SLURM_PROCID")
_LEAST_CPU_MS = 20
# What a worker may use after it has handed over: a fixed time, and a share of its imports'.
_EXIT_MS, _UNLOADING_SHARE = 50, 0.5
_MULTIPROCESSING = "multiprocessing.process"

_followers: list[Follower] = []  # several if runs are nested


class Follower:
    """This process's part in a run. `options` are those of `Session`."""

    deadline_seconds = 5.0

    def __init__(self, folder: str | None, options: dict[str, Any]) -> None:
        self.folder, self.options = folder, options
        self.session = Session(**options)
        self._file: WorkerFile | None = None  # in a worker that has yet to hand over
        self._first_process = _current_process()
        # Workers that it spawned, less one if it is one: the sum over a run is how many were ended
        # before they could join it, as a pool's spare ones are.
        self.spawned = 0

    def __reduce__(self) -> tuple[Any, ...]:
        self.spawned += 1
        return imports.call, (__name__, "join_as_spawned", self.shared_folder(), self.options)

    def shared_folder(self) -> str | None:
        return self.folder

    def start(self) -> None:
        _followers.append(self)
        lifetime.watch(self)
        self.session.on_import[_MULTIPROCESSING] = self._enter_settings
        self.session.start()

    def stop(self) -> None:
        self.session.stop()
        if self in _followers:
            _followers.remove(self)
        if process := _current_process():
            process._config.pop(self, None)

    def part(self, role: str) -> Part:
        session, stages = self.session, None
        # Reading the totals imports NumPy, which is not worth it for a worker that did little.
        if session.has_numpy or session.failure or session.cpu_ms > _LEAST_CPU_MS:
            stages = session.read()
            stages.data.roles = {str(os.getpid()): role}
        report = None if session.acceleration is None else str(session.acceleration)
        cpu_ms = time.process_time() * 1e3 + _EXIT_MS + _UNLOADING_SHARE * session.start_up_ms
        return processes.handover.Part(stages, cpu_ms, report, self.spawned)  # type: ignore[no-any-return]

    def before_fork(self) -> None:
        self.shared_folder()
        self.session.prepare_for_workers()
        processes.handover  # noqa: B018  # imported once, and not by each worker

    def after_fork(self) -> None:
        if self._file:
            self._file.descriptor.close()
        self._file, self._first_process, self.spawned = None, _current_process(), 0
        self._default_role = "fork"
        if self._announce():
            self.session.restart()
        else:
            self._leave()

    def before_ending(self, ending: lifetime.Ending) -> None:
        self.hand_over()

    def hand_over(self) -> None:
        with lifetime.undisturbed():
            file, self._file = self._file, None
            if not file or self._pid != os.getpid():  # native code can fork unnoticed
                return
            try:
                process = _current_process()
                is_named = process is not self._first_process and process.name != "MainProcess"
                self.stop()
                with imports.own_imports:
                    file.write(self.part(process.name if is_named else self._default_role))
            except (Exception, KeyboardInterrupt) as error:  # must not change how the worker ends
                file.fail(error)
            finally:
                file.descriptor.close()

    def join(self) -> None:
        """Begin as a worker in a new interpreter."""
        rank = next((os.environ[name] for name in _RANKS if name in os.environ), None)
        self._default_role = f"rank {rank}" if rank else _program_name()
        lifetime.watch(self)  # first, so that a worker that has a file can always fill it
        with lifetime.undisturbed():
            if self._announce():
                self.start()
            else:
                self._leave()

    def _enter_settings(self) -> None:
        _current_process()._config[self] = None  # new workers get a copy

    def _announce(self) -> bool:
        self._pid = os.getpid()
        with suppress(OSError, ValueError):
            if self.folder:
                signal.signal(processes.handover.ASK, _hand_over_all)
                self._file = processes.handover.WorkerFile(self.folder)
        return self._file is not None

    def _leave(self) -> None:
        self.stop()
        lifetime.unwatch(self)


def join_run(folder: str | None, options: dict[str, Any]) -> Follower:
    """Runs in a new interpreter: a spawned worker, or a subprocess."""
    for follower in _followers:
        if follower.folder == folder:
            return follower
    follower = Follower(folder, options)
    with suppress(Exception):  # no failure of ours stops a worker
        follower.join()
    return follower


def join_as_spawned(folder: str | None, options: dict[str, Any]) -> Follower:
    """Runs as a worker unpickles itself."""
    follower = join_run(folder, options)
    follower.spawned -= 1
    return follower


@atexit.register  # early, so that it runs after the program's own
def _hand_over_all(*signal_and_frame: object) -> None:
    for follower in _followers[::-1]:
        follower.hand_over()


def _current_process() -> Any:
    return getattr(sys.modules.get(_MULTIPROCESSING), "_current_process", None)


def _program_name() -> str:
    words = sys.orig_argv
    is_module = sys.argv[:1] == ["-m"]
    return words[-len(sys.argv)] if is_module else os.path.basename(sys.argv[0] if sys.argv else "")
