"""Run an unchanged NumPy program on whichloop's kernels."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

import numpy as np
from numpy._core import _multiarray_umath

from whichloop import kernels
from whichloop.kernels import _runtime
from whichloop.kernels._settings import checked_threads

SCIPY_UFUNCS = "scipy.special._ufuncs"


@dataclass(frozen=True, slots=True)
class MathsLoop:
    """A library's loop for which there is a maths kernel."""

    function: str  # "numpy.log"
    dtype: str


@dataclass(slots=True, repr=False)
class Acceleration:
    """What accelerate() replaced, and what it kept."""

    target: str
    exact: bool
    threads: int
    maths: bool = False  # whether the maths kernels were in force when the block began
    maths_loops: list[MathsLoop] = field(default_factory=list)

    @property
    def replaced(self) -> list[MathsLoop]:
        return self.maths_loops if self.maths else []

    @property
    def kept(self) -> list[MathsLoop]:
        return [] if self.maths else self.maths_loops

    def __repr__(self) -> str:
        counts = f"{len(self.replaced)} of {len(self.maths_loops)}"
        return f"{counts} maths loops replaced by {self.target} kernels"


@cache
def _offer_maths(library: str, module: ModuleType) -> tuple[MathsLoop, ...]:
    """A kernel stands for NumPy's function of its name or, where there is none, for SciPy's."""
    loops = []
    for name in _runtime.function_names():
        ufunc = vars(module).get(name)
        if isinstance(ufunc, np.ufunc) and (library == "numpy") == hasattr(np, name):
            _runtime.offer_maths(ufunc)
            loops += [MathsLoop(f"{library}.{name}", dtype) for dtype in ("float32", "float64")]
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
                    report.maths_loops += loops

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
        report = Acceleration(kernels.current_target(), bool(exact), threads)
        report.maths_loops += _offer_maths("numpy", _multiarray_umath)
        if special := sys.modules.get(SCIPY_UFUNCS):
            report.maths_loops += _offer_maths("scipy.special", special)
        return _SCIPY_HOOK, report

    return _runtime.Block(prepare, exact, checked_threads(threads))
