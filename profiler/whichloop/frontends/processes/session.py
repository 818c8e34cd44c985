"""A trace that leaves imports out."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import _bootstrap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichloop.profile import Profile

_machinery: Any = _bootstrap


class Session:
    """Traces from `start` to `stop`, with the options of `trace`.

    It waits for the program to import NumPy, since programs set OMP_NUM_THREADS and the like first.
    """

    def __init__(self, **options: Any) -> None:
        self.options = options
        self.profile: Profile | None = None  # until NumPy is there
        self.left_out_ms = 0.0
        self._running = ExitStack()
        self._starting = threading.Lock()
        self._thread = threading.local()
        self._stopped: int | None = None

    def start(self) -> None:
        self._owner, self._started = threading.get_ident(), time.time_ns()
        original = _machinery._find_and_load  # only modules that are not loaded yet get this far

        def find_and_load(*args: Any, **kwargs: Any) -> Any:
            with self.leaving_out():
                return original(*args, **kwargs)

        # Tracebacks and warnings pass over frames of the import system, which they know by file.
        find_and_load.__code__ = find_and_load.__code__.replace(
            co_filename=original.__code__.co_filename
        )
        _machinery._find_and_load = find_and_load
        self._running.callback(setattr, _machinery, "_find_and_load", original)
        with self.leaving_out():
            pass  # starts the trace if NumPy is there already

    def stop(self) -> None:
        with self._starting:
            self._stopped = self._stopped or time.time_ns()
            self._running.close()

    def abandon(self) -> None:
        """Stop in a forked child, which may have inherited a held lock or an unfinished import."""
        self._starting = threading.Lock()
        self.stop()
        if pause := getattr(self._thread, "pause", None):
            pause.close()

    @contextmanager
    def leaving_out(self) -> Iterator[None]:
        """Record none of this thread's ops, and take the block's time out of the wall time."""
        if self._stopped or getattr(self._thread, "pause", None):
            yield
            return
        began = time.time_ns()
        self._thread.pause = ExitStack()
        try:
            with self._thread.pause as pause:
                if self.profile is not None:
                    from whichloop.record.pause import paused

                    pause.enter_context(paused())
                try:
                    yield
                finally:
                    if self.profile is None and "numpy" in sys.modules:
                        self._trace()
        finally:
            self._thread.pause = None
            if threading.get_ident() == self._owner:
                self.left_out_ms += (time.time_ns() - began) / 1e6

    def _trace(self) -> None:
        with self._starting:
            if self.profile is None and not self._stopped:
                from whichloop.frontends import trace as tracing
                from whichloop.record import pause  # noqa: F401  # for leaving_out

                self.profile = self._running.enter_context(tracing.trace(**self.options))

    def read(self) -> Profile:
        """The profile, whose wall time runs from `start`."""
        wall_ms = ((self._stopped or time.time_ns()) - self._started) / 1e6 - self.left_out_ms
        # Once a program's threads have been joined, this would make importing pandas fail.
        threading._SHUTTING_DOWN = False  # type: ignore[attr-defined]
        from whichloop.frontends.trace import trace
        from whichloop.profile import Profile, resolved

        profile = self.profile
        if profile is None:
            with trace(**self.options) as profile:
                pass
        stages = resolved(profile)
        data = stages.data
        # Other threads may have been in ops while this one imported.
        wall_ms = max(wall_ms, data.busy_ms + data.tracer_ms)
        data = replace(data, wall_ms=wall_ms, left_out_ms=self.left_out_ms)
        return Profile(replace(stages, data=data))
