"""Run an unchanged NumPy program on whichloop's kernels."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

import numpy as np
from numpy._core import _multiarray_umath

from whichloop import kernels
from whichloop.kernels import _runtime
from whichloop.kernels._settings import checked_threads
from whichloop.kernels._traits import learn_traits
from whichloop.record.pause import paused

SCIPY_UFUNCS = "scipy.special._ufuncs"
_Totals = tuple[dict[str, tuple[int, int]], tuple[int, int, int]]


@dataclass(frozen=True, slots=True)
class MathsLoop:
    """A library's loop for which there is a maths kernel."""

    function: str  # "numpy.log"
    dtype: str


@dataclass(frozen=True, slots=True)
class Calls:
    """The calls of one function within a block, from every thread."""

    function: str  # "add", "add.reduce", "getitem"
    taken: int
    left: int  # to NumPy


class Acceleration:
    """What accelerate() took over, so far or until its block ended. Prints as a table."""

    def __init__(self, target: str, exact: bool, threads: int) -> None:
        self.target, self.exact, self.threads = target, exact, threads
        self._maths_loops: list[MathsLoop] = []
        # The block sets these.
        self._maths = False
        self._at_start: _Totals = ({}, (0, 0, 0))
        self._at_end: _Totals | None = None

    @property
    def replaced(self) -> list[MathsLoop]:
        return list(self._maths_loops) if self._maths else []

    @property
    def kept(self) -> list[MathsLoop]:
        return [] if self._maths else list(self._maths_loops)

    @property
    def calls(self) -> list[Calls]:
        """The most called function first."""
        found = []
        for name, (taken, left) in self._totals[0].items():
            taken_before, left_before = self._at_start[0].get(name, (0, 0))
            if taken + left > taken_before + left_before:
                found.append(Calls(name, taken - taken_before, left - left_before))
        return sorted(found, key=lambda calls: (-calls.taken - calls.left, calls.function))

    @property
    def blocks_reused(self) -> int:
        """How often the pool had a block ready for an array's data."""
        return self._totals[1][0] - self._at_start[1][0]

    @property
    def blocks_allocated(self) -> int:
        """How often it had to get a new one."""
        return self._totals[1][1] - self._at_start[1][1]

    @property
    def _totals(self) -> _Totals:
        return self._at_end or _runtime.read_totals()

    def __repr__(self) -> str:
        calls = self.calls
        taken, left = sum(each.taken for each in calls), sum(each.left for each in calls)
        threads = f" on {self.threads} threads" * (self.threads > 1)
        lines = [
            f"{self.target} kernels{threads} took {taken:,} of {taken + left:,} calls",
            f"{len(self.replaced)} of {len(self._maths_loops)} maths loops replaced; "
            f"{self.blocks_reused:,} of {self.blocks_reused + self.blocks_allocated:,} "
            "blocks of array data reused",
        ]
        if calls:
            rows = [("function", "taken", "left to NumPy")]
            rows += [(each.function, f"{each.taken:,}", f"{each.left:,}") for each in calls]
            a, b, c = (max(map(len, column)) for column in zip(*rows, strict=True))
            lines += ["", *(f"{row[0]:{a}}  {row[1]:>{b}}  {row[2]:>{c}}" for row in rows)]
        return "\n".join(lines)


@cache
def _offer_maths(library: str, module: ModuleType) -> tuple[MathsLoop, ...]:
    """A kernel stands for NumPy's function of its name or, where there is none, for SciPy's."""
    loops = []
    for name in _runtime.function_names():
        ufunc = vars(module).get(name)
        if isinstance(ufunc, np.ufunc) and (library == "numpy") == hasattr(np, name):
            loops += [
                MathsLoop(f"{library}.{name}", dtype) for dtype in _runtime.offer_maths(ufunc)
            ]
    return tuple(loops)


class _SciPyHook:
    """An import hook, for a SciPy that loads inside a block."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == SCIPY_UFUNCS else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_offer(module: ModuleType) -> None:
                load(module)
                loops = _offer_maths("scipy.special", module)
                for report in _runtime.open_reports():
                    report._maths_loops += loops

            spec.loader.exec_module = load_and_offer  # type: ignore[method-assign]
        return spec


_SCIPY_HOOK = _SciPyHook()


def accelerate(*, exact: bool = False, threads: int = 1) -> AbstractContextManager[Acceleration]:
    """Run NumPy's calls on whichloop's kernels, in every thread, until the block ends.

    exact: leave out the maths kernels (np.log and the rest). They are within 1 ULP of the true
        value, so their last bit may differ from NumPy's. All else has NumPy's bits either way.
    threads: how many threads share a large call. It changes no result.

    Blocks may nest and overlap; the last one to end restores everything.
    """

    def prepare() -> tuple[_SciPyHook, Acceleration]:
        with paused():
            learn_traits()
        report = Acceleration(kernels.current_target(), bool(exact), threads)
        report._maths_loops += _offer_maths("numpy", _multiarray_umath)
        if special := sys.modules.get(SCIPY_UFUNCS):
            report._maths_loops += _offer_maths("scipy.special", special)
        return _SCIPY_HOOK, report

    return _runtime.Block(prepare, exact, checked_threads(threads))
