"""Run functions in a spare interpreter, so that neither signals nor crashes reach the user's.

It is spawned on first use: a fork would hang beside threaded BLAS. It sees only the standard
library and installed packages, and reads no start-up file, so none of the user's code runs in it.
It is no child of the program, whose os.wait() would otherwise wait for it.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib.util
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from whichloop.model.imports import installed_folders

Result = TypeVar("Result")

_MAIN = f"""import os, sys
if os.fork(): os._exit(0)
sys.path += sys.argv[1:]
from {__name__} import serve
serve()"""
_HUNG_SECONDS = 60.0  # far longer than any call takes, also on a loaded machine
_IDLE_SECONDS = 60.0
_KEPT_VARIABLES = "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"
# A threaded BLAS call waits for its slowest thread, so on a busy machine its time is noise.
_ONE_THREAD = {f"{each}_NUM_THREADS": "1" for each in ("OMP", "OPENBLAS", "MKL", "BLIS")}
_ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # Apple's Accelerate


class WorkerError(RuntimeError):
    """The function raised, crashed or ran out of time, or there is no interpreter to run it."""


class _Worker:
    def __init__(self) -> None:
        if not sys.executable or getattr(sys, "frozen", False):
            raise OSError("this program has no interpreter to start")
        self._socket, theirs = socket.socketpair()
        self._identity = os.fstat(self._socket.fileno())
        self._last_used = time.monotonic()
        with theirs, _child_unnoticed():
            subprocess.run(
                [sys.executable, "-S", "-P", "-c", _MAIN, *_search_path()],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,
                env=_environment(),
                start_new_session=True,  # Ctrl-C is for the program
            )

    def ask(self, request: bytes, timeout: float, meanwhile: Callable[[], object]) -> Any:
        self._socket.settimeout(timeout)
        self._socket.sendall(request, getattr(socket, "MSG_NOSIGNAL", 0))
        meanwhile()
        with self._socket.makefile("rb") as replies:
            reply = pickle.load(replies)
        self._last_used = time.monotonic()
        return reply

    def has_left(self) -> bool:
        """Or may do so before a request reaches it."""
        if time.monotonic() - self._last_used > 0.8 * _IDLE_SECONDS or not self._is_ours():
            return True
        events = select.poll()
        events.register(self._socket, select.POLLIN)
        return bool(events.poll(0))

    def close(self) -> None:
        """At which it leaves."""
        if self._is_ours():
            self._socket.close()
        else:
            self._socket.detach()

    def _is_ours(self) -> bool:
        """The program may have closed the descriptor, and opened a file with its number."""
        try:
            return os.path.samestat(os.fstat(self._socket.fileno()), self._identity)
        except OSError:
            return False


def _search_path() -> list[str]:
    """It comes after the standard library."""
    specs = map(importlib.util.find_spec, ("numpy", "whichloop"))
    homes = [
        os.path.dirname(os.path.dirname(each.origin)) for each in specs if each and each.origin
    ]
    wanted = {*homes, *installed_folders()}
    in_order = (os.path.abspath(each) for each in sys.path if isinstance(each, str))
    return list(dict.fromkeys([*filter(wanted.__contains__, in_order), *homes]))


def _environment() -> dict[str, str]:
    """Python's variables can name the user's code, and ours would have the worker traced."""
    return {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_VARIABLES or not name.startswith(("PYTHON", "WHICHLOOP_"))
    } | _ONE_THREAD


@contextlib.contextmanager
def _child_unnoticed() -> Iterator[None]:
    """Keep a brief child's end from the program's handler, but not the end of one of its own."""
    handler = signal.getsignal(signal.SIGCHLD)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGCHLD, handler)
        with contextlib.suppress(ChildProcessError):
            # macOS has no waitid before Python 3.13. A handler must bear a needless signal anyway.
            peek = getattr(os, "waitid", None)
            if not peek or peek(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                signal.raise_signal(signal.SIGCHLD)


_lock = threading.RLock()
_worker: _Worker | None = None


def start() -> None:
    """Have the interpreter start now, in the background, for a `call` that is to come."""
    with contextlib.suppress(OSError), _lock:
        _running()


def call(
    function: Callable[..., Result],
    *arguments: Any,
    timeout: float = _HUNG_SECONDS,
    meanwhile: Callable[[], object] = int,
) -> Result:
    """`function(*arguments)` in the worker. The function must be importable, and its arguments and
    result must pickle. After a crash or a time-out, the next call gets a new interpreter.
    `meanwhile` runs here while the worker is busy."""
    request = pickle.dumps((timeout, pickle.dumps((function, arguments))))
    with _lock:
        try:
            error, result = _running().ask(request, timeout, meanwhile)
        except BaseException as failure:
            stop()
            if isinstance(failure, EOFError | ConnectionError | pickle.UnpicklingError):
                raise WorkerError("the worker process crashed") from None
            if isinstance(failure, OSError):
                raise WorkerError(f"the worker process failed: {failure}") from None
            raise
    if error:
        raise WorkerError(error)
    return result  # type: ignore[no-any-return]


@atexit.register
def stop() -> None:
    """Let the interpreter go, if it runs."""
    global _worker
    worker, _worker = _worker, None
    if worker:
        worker.close()


def _running() -> _Worker:
    global _worker
    if _worker and _worker.has_left():
        stop()
    _worker = _worker or _Worker()
    return _worker


def _disown() -> None:
    """In a forked child, where the worker and the lock are the parent's."""
    global _lock
    stop()
    _lock = threading.RLock()


os.register_at_fork(after_in_child=_disown)


def serve() -> None:
    """The worker's main loop. It ends when the parent is gone, or by its own alarm."""
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    for name in ("trials", "replay"):  # while the parent is still busy
        importlib.import_module(f"{__package__}.{name}")
    parent = socket.socket(fileno=0)
    requests = parent.makefile("rb")
    while True:
        signal.setitimer(signal.ITIMER_REAL, _IDLE_SECONDS)
        if not requests.peek(1):
            os._exit(0)
        timeout, request = pickle.load(requests)
        signal.setitimer(signal.ITIMER_REAL, timeout + 1)
        try:
            function, arguments = pickle.loads(request)
            reply = pickle.dumps((None, function(*arguments)))
        except Exception as error:
            reply = pickle.dumps((f"{type(error).__name__}: {error}", None))
        parent.sendall(reply)
