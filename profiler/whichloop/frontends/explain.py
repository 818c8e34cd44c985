"""Observe one call, and report the loops that it ran."""

from __future__ import annotations

import functools
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TextIO, overload

import numpy as np

from whichloop import render
from whichloop.frontends.trace import trace
from whichloop.frontends.wrapping import Function, Step, hidden, name_of, wrap
from whichloop.model.data import Loop, Machine
from whichloop.native._observer import UNSUPPORTED
from whichloop.profile import with_verdicts
from whichloop.record.pause import paused

_FIRST_CALLS = 10  # are all observed
_REST = 20  # times as long as observing took must pass before familiar arguments are observed again
_MAX_FAMILIAR = 1024
_UFUNC_METHODS = ("reduce", "accumulate", "reduceat", "outer", "at")


class Report(list[Loop]):
    """A list of loops in call order, which prints as an explanation of each."""

    def __init__(self, loops: Iterable[Loop] = (), name: str = "The call") -> None:
        super().__init__(loops)
        self.name = name
        self.machine: Machine | None = None
        self.call_ms = 0.0

    def __repr__(self) -> str:
        return self.text(self)

    @paused()
    def _repr_html_(self) -> str:
        return render.html.report_html(self, self.name, self.machine)

    def text(self, shown: Sequence[Loop]) -> str:
        """The report on some of its loops."""
        return render.explanation.explanation(self.name, self, shown, self.machine)


@hidden
def loops_of(function: Callable[..., object], /, *args: Any, **kwargs: Any) -> Report:
    """Call `function(*args, **kwargs)` once, and return the loops that it ran, in call order.

    The result is a list of `Loop` that prints as a report.
    """
    report = Report(name=name_of(function))
    _observe(functools.partial(function, *args, **kwargs), report, all_threads=False)
    return report


@overload
def explain(function: Function, /, **options: Any) -> Function: ...
@overload
def explain(**options: Any) -> Callable[[Function], Function]: ...
def explain(  # type: ignore[misc]
    function: Any = None,
    /,
    *,
    file: TextIO | None = None,
    quiet: bool = False,
    always: bool = False,
    all_threads: bool = False,
) -> Any:
    """Decorate a function, method or ufunc so that it prints the loops that it runs, each once.

    The last observed call's `Report` is kept as `.report`. In a hot loop, most calls with familiar
    dtypes, sizes and layouts run unobserved.

    file: where to print; by default sys.stdout.
    quiet: print nothing.
    always: observe and print every call. That adds milliseconds to each.
    all_threads: include threads that were running before the call, such as a pool's.
    """
    options: dict[str, Any] = dict(file=file, quiet=quiet, always=always, all_threads=all_threads)
    if function is None:
        return functools.partial(explain, **options)
    if isinstance(function, staticmethod | classmethod):
        return type(function)(explain(function.__func__, **options))
    explainer = _Explainer(name_of(function), file, quiet, always, all_threads)
    wrapper = explainer.wrapper = wrap(function, explainer)
    wrapper.report = None
    for name in _UFUNC_METHODS if isinstance(function, np.ufunc) else ():
        setattr(wrapper, name, explain(getattr(function, name), **options))
    return wrapper


@hidden
def _observe(call: Callable[[], Any], report: Report, all_threads: bool) -> Any:
    """Make the call, and add its loops to `report` even if it raises."""
    me = threading.current_thread().name
    others = set() if all_threads else {each.name for each in threading.enumerate()} - {me}
    # Where a call cannot be observed, samples still give a long one its verdict.
    recording = trace(observe=True, sample=bool(UNSUPPORTED), ring_size=1).manager
    profile = None
    try:
        with recording as profile:
            return call()
    finally:
        if profile is not None:
            data = with_verdicts(profile)
            report.machine = data.machine
            report.call_ms += data.wall_ms - data.tracer_ms
            report.extend(loop for loop in data.loops if loop.thread not in others)


class _Explainer:
    """The memory of one decorated function."""

    wrapper: Any

    def __init__(
        self, name: str, file: TextIO | None, quiet: bool, always: bool, all_threads: bool
    ) -> None:
        self._name = name
        self._file, self._quiet, self._always, self._all_threads = file, quiet, always, all_threads
        self._busy = threading.Lock()
        self._observed = 0
        self._rest_until = 0.0
        self._familiar: set[Hashable] = set()
        self._printed: set[Hashable] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts afresh, and prints on its own stdout."""
        options = self._name, None, self._quiet, self._always, self._all_threads
        return _Explainer, options, {"wrapper": self.wrapper}

    @hidden
    def stepper(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Step:
        so_far = _kinds(args, kwargs), Report(name=self._name)
        return lambda resume, value: self.call(resume, (value,), {}, so_far)

    @hidden
    def call(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        so_far: tuple[Hashable, Report] | None = None,
    ) -> Any:
        kinds = so_far[0] if so_far else _kinds(args, kwargs)
        is_new = kinds not in self._familiar and len(self._familiar) < _MAX_FAMILIAR
        is_due = self._observed < _FIRST_CALLS or time.perf_counter() > self._rest_until
        # A recursive call is part of the outer one's report.
        if not (is_new or is_due or self._always) or not self._busy.acquire(blocking=False):
            return function(*args, **kwargs)
        start, report = time.perf_counter(), Report(name=self._name)
        try:
            return _observe(functools.partial(function, *args, **kwargs), report, self._all_threads)
        finally:
            self._busy.release()
            self._observed += 1
            if is_new:
                self._familiar.add(kinds)
            self._publish(report, so_far[1] if so_far else None)
            now = time.perf_counter()
            self._rest_until = now + _REST * (now - start - report.call_ms / 1e3)

    def _publish(self, report: Report, so_far: Report | None) -> None:
        self.wrapper.report = report if so_far is None else so_far
        if so_far is not None:
            known = set(map(_identity, so_far))
            so_far.machine = report.machine
            so_far.extend(loop for loop in report if _identity(loop) not in known)
        new = [loop for loop in report if self._always or _identity(loop) not in self._printed]
        is_news = new or (so_far is None and (self._always or self._observed == 1))
        self._printed.update(map(_identity, new))
        if is_news and not self._quiet:
            print(report.text(new), file=self._file)


def _kinds(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[object, ...]:
    """What of the arguments bears on the choice of loops, and is quick to read."""
    return tuple(
        [
            (each.dtype.num, each.size.bit_length(), each.flags.num, each.strides[-1:] < (0,))
            if type(each) is np.ndarray
            else type(each)
            for each in (*args, *kwargs.values())
        ]
    )


def _identity(loop: Loop) -> Hashable:
    # Of a brief op that is no ufunc, the few samples give now one verdict and now none.
    ran = loop.ran if loop.is_linear else None
    how = loop.layout, loop.cast, loop.buffered, loop.overlap, loop.size_path, loop.symbol
    return loop.op, loop.signature, *how, loop.blas, ran, loop.site
