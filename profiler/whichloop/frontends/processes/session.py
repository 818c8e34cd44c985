"""A trace of a whole process, which leaves out the imports of libraries."""

from __future__ import annotations

import _thread
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import _bootstrap
from typing import TYPE_CHECKING, Any

import whichloop
from whichloop import frontends, native, record, resolve
from whichloop.frontends import _endings
from whichloop.model.imports import is_installed, load, own_imports
from whichloop.model.originals import ORIGINALS

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    from whichloop.profile import Profile
    from whichloop.resolve.pending import Resolved

_machinery: Any = _bootstrap
_ALWAYS_LEFT_OUT = ("numpy", "whichloop")  # also when they are run from a checkout


class Session:
    """Traces from `start` to `stop`, with the options of `trace`.

    It leaves importing NumPy to the program, which may set OMP_NUM_THREADS and the like first.
    `accelerate` has the options of `accelerate`, if that is wanted too.
    """

    def __init__(self, accelerate: dict[str, Any] | None = None, **options: Any) -> None:
        self.options, self._accelerate = options, accelerate
        self.profile: Profile | None = None  # until `start`
        self.has_numpy = False
        self.acceleration: object = None  # its report
        self.on_import: dict[str, Callable[[], object]] = {}  # by module; each is called once
        self.before_numpy: Callable[[], object] = int  # called as its import begins
        self.failure: Exception | None = None  # why tracing could not start
        self._hooks, self._recording = ExitStack(), ExitStack()
        self._thread: Any = _thread._local()
        self._stopped: int | None = None
        self._is_prepared = False

    def start(self) -> None:
        self._reset_clock()
        original = _machinery._load_unlocked  # only modules that are not loaded yet get this far

        def load_unlocked(spec: ModuleSpec) -> Any:
            if _is_the_programs(spec):
                _keep_text(spec)
                return original(spec)
            with self._leaving_out(), _signals_held(spec.name == "numpy"):
                if spec.name == "numpy":
                    self.before_numpy()
                return original(spec)

        # Tracebacks and warnings pass over frames of the import system, which they know by file.
        load_unlocked.__code__ = load_unlocked.__code__.replace(
            co_filename=original.__code__.co_filename
        )
        _machinery._load_unlocked = load_unlocked
        self._hooks.callback(setattr, _machinery, "_load_unlocked", original)
        with self._leaving_out():  # NumPy may be there already
            self._paused = record.pause.paused
            frontends.trace  # noqa: B018  # imported before the clock starts
        self._reset_clock()
        self._trace()

    def restart(self) -> None:
        """In a forked child, drop the parent's counts, and any import that was under way."""
        self._reset_clock()
        if pause := getattr(self._thread, "pause", None):
            pause.close()
            self._thread.pause = None
        if self.profile is not None and not self._stopped:
            with self._recording.pop_all():  # ended second, so that NumPy stays hooked
                self.profile = None
                self._trace()

    def prepare_for_workers(self) -> None:
        """Read the symbol tables before a fork, once, or else each worker would as it ends."""
        if self.profile is not None and self.has_numpy and not self._is_prepared:
            self._is_prepared = True
            with self._leaving_out():
                native.symbols.load_numpy_symbols()
                load("whichloop.profile").resolved(self.profile)

    def stop(self) -> None:
        self._stopped = self._stopped or time.time_ns()
        self._recording.close()
        self._hooks.close()

    @property
    def cpu_ms(self) -> float:
        """Since the start, without what was left out."""
        return (time.process_time() - self._other_cpu_seconds) * 1e3

    @property
    def start_up_ms(self) -> float:
        """The rest of the CPU time: starting Python, and importing libraries."""
        return self._other_cpu_seconds * 1e3

    def read(self) -> Resolved:
        """The totals, whose wall time runs from `start`."""
        wall_ms = ((self._stopped or time.time_ns()) - self._started) / 1e6 - self._left_out_ms
        # Once a program's threads have been joined, this would make importing pandas fail.
        vars(sys.modules.get("threading", self))["_SHUTTING_DOWN"] = False
        with own_imports:
            profile = self.profile
            if profile is None:
                with frontends.trace.trace(sample=False, ring_size=1).manager as profile:
                    pass
            stages: Resolved = load("whichloop.profile").resolved(profile)
        data = stages.data
        # Other threads may have been in ops while this one imported.
        wall_ms = max(wall_ms, data.busy_ms + data.tracer_ms)
        if data.unsampled_ms:
            data.unsampled_ms = max(data.unsampled_ms - max(data.wall_ms - wall_ms, 0), 0)
        data.wall_ms = wall_ms
        data.left_out_ms = self._left_out_ms
        if self.failure:
            data.notes.append(f"tracing could not start: {self.failure}")
        return stages

    def _reset_clock(self) -> None:
        self._owner, self._started = _thread.get_ident(), time.time_ns()
        self._left_out_ms, self._other_cpu_seconds = 0.0, time.process_time()
        self._starting = _thread.allocate_lock()

    @contextmanager
    def _leaving_out(self) -> Iterator[None]:
        """Record none of this thread's ops, and take the block's time out of the wall time."""
        if self._stopped or getattr(self._thread, "pause", None):
            yield
            return
        began, cpu_before = time.time_ns(), time.thread_time()
        self._thread.pause = ExitStack()
        try:
            with self._thread.pause as pause:
                if self.profile is not None:
                    pause.enter_context(self._paused())
                try:
                    yield
                finally:
                    self._notice_imports()
        finally:
            self._thread.pause = None
            self._other_cpu_seconds += max(time.thread_time() - cpu_before, 0)
            if _thread.get_ident() == self._owner:
                self._left_out_ms += (time.time_ns() - max(began, self._started)) / 1e6

    def _notice_imports(self) -> None:
        for name in list(filter(_is_loaded, self.on_import)):
            self.on_import.pop(name, int)()
        is_due = not (self.has_numpy or self.failure or self._stopped) and _is_loaded("numpy")
        # Waiting for another thread could deadlock, since this one holds a module's lock.
        if is_due and self._starting.acquire(blocking=False):
            try:
                with _signals_held(True):
                    self._attach_numpy()
            except Exception as error:  # it must not pass for a failure of the program's import
                self.failure = error
            finally:
                self._starting.release()

    def _attach_numpy(self) -> None:
        with own_imports:
            record.recording.attach_numpy()
        self.has_numpy = True
        resolve.recording  # noqa: B018  # loaded now, for a process that will have to end quickly
        if self._accelerate is not None:
            block = whichloop.accelerate(**self._accelerate)
            self.acceleration = self._hooks.enter_context(block)

    def _trace(self) -> None:
        try:
            # Without the note on child processes, since some of them are followed.
            recording = frontends.trace.trace_before_numpy(**self.options).manager
            self.profile = self._recording.enter_context(recording)
        except (RuntimeError, MemoryError) as error:
            self.failure = error


@contextmanager
def _signals_held(wanted: bool) -> Iterator[None]:
    """Totals cannot be read with a NumPy that is half imported."""
    if wanted:
        _endings.hold()
    try:
        yield
    finally:
        if wanted:
            _endings.release()


def _is_loaded(name: str) -> bool:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    return spec is not None and not getattr(spec, "_initializing", False)


def _is_the_programs(spec: ModuleSpec) -> bool:
    if not (spec.has_location and spec.origin) or spec.name.partition(".")[0] in _ALWAYS_LEFT_OUT:
        return False
    folder = spec.origin
    for _ in range(spec.name.count(".") + 1 + (spec.submodule_search_locations is not None)):
        folder = os.path.dirname(folder)
    return not is_installed(folder) and "site-packages" not in folder


def _keep_text(spec: ModuleSpec) -> None:
    if spec.origin and spec.origin.endswith(".py") and spec.origin not in ORIGINALS:
        with suppress(OSError), open(spec.origin, "rb") as file:
            ORIGINALS[spec.origin] = file.read()
