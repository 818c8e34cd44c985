"""Run functions in a spare interpreter, so that neither signals nor crashes reach the user's.

It is spawned on first use, and leaves when idle, lest a program wait for all its children for ever.
It is never forked: that hangs beside threaded BLAS.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any, TypeVar

Result = TypeVar("Result")

_MAIN = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_START_SECONDS = 30.0
_IDLE_SECONDS = 10.0


class WorkerError(RuntimeError):
    """The function raised, crashed or ran out of time, or there is no interpreter to run it."""


class _Worker:
    def __init__(self) -> None:
        if not sys.executable or getattr(sys, "frozen", False):
            raise OSError("this program has no interpreter to start")
        self.ready = False
        self.last_used = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-c", _MAIN, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Our own variables would have it traced as one of the program's children.
            env={k: v for k, v in os.environ.items() if not k.startswith("WHICHLOOP_")},
            start_new_session=True,  # Ctrl-C is for the program
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def ask(self, request: bytes, timeout: float) -> Any:
        if not self.ready:
            _wait(self.replies, _START_SECONDS)
            # A start-up script may have printed before serve() took over the stream.
            while (line := self.replies.readline()) and not line.endswith(b"\0\n"):
                pass
            self.ready = True
        self.requests.write(request)
        self.requests.flush()
        _wait(self.replies, timeout)
        self.last_used = time.monotonic()
        return pickle.load(self.replies)

    def has_left(self) -> bool:
        """Or may do so before a request reaches it."""
        is_idle = time.monotonic() - self.last_used > 0.8 * _IDLE_SECONDS
        return is_idle or self.process.poll() is not None

    def close_pipes(self) -> None:
        with contextlib.suppress(OSError):
            self.requests.raw.close()  # type: ignore[attr-defined]
        self.replies.raw.close()  # type: ignore[attr-defined]


def _wait(pipe: IO[bytes], timeout: float) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        if not selector.select(timeout):
            raise TimeoutError(f"no answer within {timeout:g} s")


_lock = threading.RLock()
_worker: _Worker | None = None


def start() -> None:
    """Have the interpreter start now, in the background, for a `call` that is to come."""
    with contextlib.suppress(OSError), _lock:
        _running()


def call(function: Callable[..., Result], *arguments: Any, timeout: float = 5.0) -> Result:
    """`function(*arguments)` in the worker. The function must be importable, and its arguments and
    result must pickle. After a crash or a time-out, the next call gets a new interpreter."""
    request = pickle.dumps(pickle.dumps((function, arguments)))
    with _lock:
        try:
            error, result = _running().ask(request, timeout)
        except BaseException as failure:
            stop()
            if isinstance(failure, EOFError | BrokenPipeError | pickle.UnpicklingError):
                raise WorkerError("the worker process crashed") from None
            if isinstance(failure, OSError):
                raise WorkerError(f"the worker process failed: {failure}") from None
            raise
    if error:
        raise WorkerError(error)
    return result  # type: ignore[no-any-return]


@atexit.register
def stop() -> None:
    """End the interpreter, if it runs."""
    global _worker
    worker, _worker = _worker, None
    if worker:
        worker.process.kill()
        worker.process.wait()
        worker.close_pipes()


def _running() -> _Worker:
    global _worker
    if _worker and _worker.has_left():
        stop()
    _worker = _worker or _Worker()
    return _worker


def _disown() -> None:
    """In a forked child, where the worker and the lock are the parent's."""
    global _worker, _lock
    if _worker:
        _worker.close_pipes()
        _worker.process.returncode = 0
    _worker, _lock = None, threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def serve() -> None:
    """The worker's main loop. It ends by an exception, when idle or when the parent is gone."""
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    import numpy  # noqa: F401  # part of starting, so that no call's time-out has to cover it

    replies.write(b"\0\n")
    replies.flush()
    while True:
        _wait(requests, _IDLE_SECONDS)
        request = pickle.load(requests)
        try:
            function, arguments = pickle.loads(request)
            reply = pickle.dumps((None, function(*arguments)))
        except Exception as error:
            reply = pickle.dumps((f"{type(error).__name__}: {error}", None))
        replies.write(reply)
        replies.flush()
