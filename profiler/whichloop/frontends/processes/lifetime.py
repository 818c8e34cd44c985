"""Learn when this process forks, and when it is about to end without Python's usual last steps."""

from __future__ import annotations

import _signal
import _thread
import operator
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import update_wrapper
from typing import Any, Literal, NamedTuple, Protocol

from whichloop.frontends import _endings

# Python itself takes SIGINT and SIGPIPE, until a program restores their defaults. SIGQUIT and the
# signals of a crash are left alone, since they ask for a core dump of that very moment.
FATAL = [
    getattr(signal, f"SIG{name}")
    for name in ("TERM", "HUP", "USR1", "USR2", "XCPU", "XFSZ", "ALRM", "VTALRM", "PROF")
] + [signal.SIGINT, signal.SIGPIPE]
_TIMERS = (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)


class Ending(NamedTuple):
    kind: Literal["signal", "exit", "exec"]
    number: int = 0  # the signal or the exit status


class Watcher(Protocol):
    deadline_seconds: float  # for `before_ending`, after a signal

    def before_fork(self) -> None: ...
    def after_fork(self) -> None:
        """In the child."""

    def before_ending(self, ending: Ending) -> None: ...


_watchers: list[Watcher] = []
_patches = ExitStack()
_lock: Any = _thread.RLock()  # type: ignore[attr-defined]


def watch(watcher: Watcher) -> None:
    if not _watchers:
        _interpose(os, "_exit", before=_before_exit)
        for name in ("execv", "execve"):  # the other exec functions call these
            _interpose(os, name, before=_before_exec)
        for name in ("fork", "forkpty"):
            _interpose(os, name, before=_before_fork, after=_after_fork)
        _interpose(_signal, "signal", after=lambda _: _arm())  # it may have restored SIG_DFL
    if watcher not in _watchers:
        _watchers.append(watcher)
    _arm()


def unwatch(watcher: Watcher) -> None:
    if watcher in _watchers:
        _watchers.remove(watcher)
    if not _watchers:
        _patches.close()
        _endings.disarm(FATAL)


@contextmanager
def undisturbed() -> Iterator[None]:
    """A signal, or another thread's `os._exit`, waits for this block."""
    _endings.hold()
    try:
        with _lock:
            yield
    finally:
        _endings.release()


def outlive_program() -> None:
    """The program is over, so nothing that it left behind may end the process any more."""
    _endings.hold()
    _lock.acquire()
    for timer in _TIMERS:
        signal.setitimer(timer, 0)
    if faulthandler := sys.modules.get("faulthandler"):
        faulthandler.cancel_dump_traceback_later()
    _arm(override=True)


def _arm(override: bool = False) -> None:
    if _watchers and os.getpid() != 1:  # the kernel spares init the default actions
        numbers = [each for each in FATAL if not (override and each == signal.SIGINT)]
        seconds = max(each.deadline_seconds for each in _watchers)
        _endings.arm(numbers, lambda number: _end(Ending("signal", number)), seconds, override)


def _interpose(
    module: Any,
    name: str,
    before: Callable[..., object] | None = None,
    after: Callable[[Any], object] | None = None,
) -> None:
    original = getattr(module, name)
    wrapper: Any = update_wrapper(_endings.Interposed(original, before, after), original)
    wrapper.__module__ = module.__name__  # where pickle finds it
    setattr(module, name, wrapper)
    if original in os.supports_fd:
        os.supports_fd.add(wrapper)
        _patches.callback(os.supports_fd.discard, wrapper)

    @_patches.callback
    def restore() -> None:
        if getattr(module, name) is wrapper:
            setattr(module, name, original)


def _end(ending: Ending) -> None:
    with undisturbed():
        if ending.kind == "exit":
            _endings.stop_other_threads()
        for watcher in _watchers[::-1]:
            with suppress(Exception, KeyboardInterrupt):  # nothing may change how the process ends
                watcher.before_ending(ending)


def _before_exit(status: Any = None, *extra: object, **keywords: object) -> None:
    with suppress(TypeError):  # os._exit will raise its own
        if not (extra or keywords) and abs(operator.index(status)) < 1 << 31:
            _end(Ending("exit", operator.index(status)))


def _before_exec(path: Any = None, *arguments: object, **keywords: object) -> None:
    with suppress(TypeError, ValueError):
        # os.execvp tries each folder of PATH in turn.
        if not (isinstance(path, int) or (os.path.isfile(path) and os.access(path, os.X_OK))):
            return
        timers = {timer: signal.setitimer(timer, 0) for timer in _TIMERS}  # they outlast an exec
        _end(Ending("exec"))
        for timer, times in timers.items():
            signal.setitimer(timer, *times)


def _before_fork(*arguments: object) -> None:
    for watcher in _watchers:
        with suppress(Exception):
            watcher.before_fork()


def _after_fork(result: int | tuple[int, int]) -> None:
    global _lock
    if (result[0] if isinstance(result, tuple) else result) == 0:
        _lock = _thread.RLock()  # type: ignore[attr-defined]
        _arm()
        with undisturbed():
            for watcher in _watchers[:]:
                with suppress(Exception):  # no failure of ours stops a worker
                    watcher.after_fork()
        _arm()  # with a worker's deadline
