"""Follow a program into its workers. Each traces itself, and saves its profile in a shared folder.

concurrent.futures, joblib and Dask all start their workers as multiprocessing processes.
"""

from __future__ import annotations

import _thread
import os
import signal
import socket
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from multiprocessing import pool, popen_fork, process
from typing import Any

from whichloop.frontends.processes.session import Session

_ANSWER_SECONDS = 5.0  # a worker cannot answer while native code holds its GIL
_SAVE_SECONDS = 120.0

# Typed loosely, for their private attributes.
_Process: Any = process.BaseProcess
_Pool: Any = pool.Pool


class Follower:
    """This process's part in a run. It reaches children by fork, or pickled in their settings."""

    def __init__(self, folder: str, options: dict[str, Any]) -> None:
        self.folder = folder
        self.session = Session(**options)
        self._listener: socket.socket | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, (self.folder, self.session.options)

    def install(self) -> ExitStack:
        """Patch multiprocessing. Closing the result undoes that."""
        bootstrap, terminate = _Process._bootstrap, popen_fork.Popen.terminate
        terminate_pool = vars(_Pool)["_terminate_pool"].__func__

        def traced_bootstrap(worker: Any, *args: Any, **kwargs: Any) -> Any:
            self._begin()
            try:
                return bootstrap(worker, *args, **kwargs)
            finally:
                self._save(last=True)

        # Leaving `with Pool()` terminates its workers, and exiting terminates daemons. A handler
        # for SIGTERM could miss the signal and hang the program, so they are asked to save first.
        def traced_terminate(worker: Any) -> None:
            self.ask([worker.pid])
            terminate(worker)

        def traced_terminate_pool(cls: type, *args: Any) -> None:
            self.ask(getattr(worker, "pid", None) for worker in args[3])  # all at once
            terminate_pool(cls, *args)

        undo = ExitStack()
        for owner, name, value in [
            (_Process, "_bootstrap", traced_bootstrap),
            (popen_fork.Popen, "terminate", traced_terminate),
            (_Pool, "_terminate_pool", classmethod(traced_terminate_pool)),
        ]:
            undo.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, value)
        settings = process.current_process()._config  # type: ignore[attr-defined]
        settings[self.folder] = self
        undo.callback(settings.pop, self.folder)
        return undo

    def ask(self, pids: Iterable[int | str | None]) -> None:
        """Have these workers save now, and wait for those that are able to."""
        with self.session.leaving_out(), ExitStack() as stack:
            lines = []
            for pid in filter(None, pids):
                with suppress(OSError):  # it has ended, or has yet to begin
                    line = stack.enter_context(socket.socket(socket.AF_UNIX))
                    line.settimeout(_ANSWER_SECONDS)
                    line.connect(self._address(pid))
                    lines.append(line)
            deadline = time.monotonic() + _ANSWER_SECONDS
            for line in lines:
                with suppress(OSError):
                    line.settimeout(max(deadline - time.monotonic(), 0.01))
                    line.recv(1)
                    line.settimeout(_SAVE_SECONDS)
                    line.recv(1)  # until it hangs up

    def _address(self, pid: int | str) -> str:
        return os.path.join(self.folder, f"{pid}.socket")

    # The rest runs in a worker.

    def _begin(self) -> None:
        self.session.abandon()  # a forked worker has its parent's, with the counts so far
        if self._listener:
            self._listener.close()
        self.session = Session(**self.session.options)
        self._saving, self._saved = _thread.allocate_lock(), True
        self._pid = os.getpid()
        self._file = os.path.join(self.folder, f"{self._pid}-{time.time_ns()}.json")
        with self._saving, suppress(FileNotFoundError):  # the run is over if the folder is gone
            self._listen()
            open(self._file, "x").close()  # it stays empty if the worker is killed
            self.session.start()
            self._saved = False

    def _listen(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._address(self._pid))  # an earlier worker's with this pid
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.settimeout(None)
        self._listener.bind(self._address(self._pid))
        self._listener.listen()
        # The thread takes none of the program's signals, and `threading` does not list it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        _thread.start_new_thread(self._answer, (self._listener,))
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _answer(self, listener: socket.socket) -> None:
        with suppress(OSError):  # the program closed the descriptor
            while True:
                with listener.accept()[0] as line, suppress(OSError):
                    line.send(b".", getattr(socket, "MSG_NOSIGNAL", 0))
                    # A worker that handles SIGTERM may carry on.
                    self._save(last=signal.getsignal(signal.SIGTERM) == signal.SIG_DFL)

    def _save(self, last: bool) -> None:
        if os.getpid() != self._pid:  # a bare fork of the worker
            return
        with self._saving:
            if self._saved:
                return
            if last:
                self.session.stop()
            try:
                if self.session.profile is None and last:  # it never used NumPy
                    os.unlink(self._file)
                elif self.session.profile is not None:
                    self.session.read().save(self._file)
            except Exception as error:  # must not change how the worker ends
                if os.path.isdir(self.folder):
                    print(f"whichloop: worker {self._pid}: {error!r}", file=sys.stderr)
            self._saved = last


def _arrive(folder: str, options: dict[str, Any]) -> Follower:
    """Runs as a spawned worker unpickles itself."""
    follower = Follower(folder, options)
    follower.install()
    return follower
