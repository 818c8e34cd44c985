"""Put the kernels behind NumPy's and SciPy's own ufuncs, where they are faster on this CPU."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from itertools import product
from types import ModuleType

import numpy as np
from numpy._core import _multiarray_umath

from whichloop import kernels
from whichloop.kernels import _ufuncs
from whichloop.record.pause import paused

SCIPY_UFUNCS = "scipy.special._ufuncs"
IN_SCIPY = ("erf", "expit")
DTYPES = ("float32", "float64")
# A kernel takes calls from the first of these lengths from which on it wins by the given factor.
# They are far apart, so that timing noise seldom changes the choice. Short trials overlap one call
# with the next, which flatters the kernel, so they must be won by more.
MARGINS = {32: 1.5, 512: 1.2, 2048: 1.1}


@dataclass(frozen=True, slots=True)
class Trial:
    """A library's loop, timed against the kernel for it."""

    function: str  # "numpy.log"
    dtype: str
    library_ns: float  # per element
    kernel_ns: float
    shortest: int | None  # the least inner-loop length that the kernel takes; None if it lost


@dataclass(frozen=True, slots=True, repr=False)
class Acceleration:
    """What accelerate() replaced, and what it kept. Prints as a table."""

    target: str
    trials: list[Trial]

    @property
    def replaced(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.shortest is not None]

    @property
    def kept(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.shortest is None]

    def __repr__(self) -> str:
        from tabulate import tabulate

        rows: dict[str, list[str]] = {}
        for trial in self.trials:
            verdict = f"from {trial.shortest} elements" if trial.shortest else "kept"
            cell = f"{trial.library_ns / trial.kernel_ns:4.1f}x, {verdict}"
            rows.setdefault(trial.function, [trial.function]).append(cell)
        table = tabulate(rows.values(), ["function", *DTYPES], "plain")
        counts = f"{len(self.replaced)} of {len(self.trials)}"
        return f"{counts} loops replaced by {self.target} kernels\n{table}"


@cache
@paused()
def _trial(library: str, ufunc: np.ufunc, index: int, dtype: str, target: str) -> Trial:
    """Cached by target: within a process, the same call always gets the same loop."""
    times = [_ufuncs.time_loops(ufunc, index, dtype, n) for n in MARGINS]
    wins = [a > margin * b for (a, b), margin in zip(times, MARGINS.values(), strict=True)]
    shortest = next((n for i, n in enumerate(MARGINS) if all(wins[i:])), None)
    theirs, ours = times[-1]
    return Trial(f"{library}.{ufunc.__name__}", dtype, theirs, ours, shortest)


class _Plan:
    """The loops to replace. Also an import hook, for a SciPy that loads inside the block."""

    def __init__(self) -> None:
        self.report = Acceleration(kernels.current_target(), [])
        self.loops = self.winners("numpy", _multiarray_umath)
        special = sys.modules.get(SCIPY_UFUNCS)
        self.awaits_scipy = special is None
        if special:
            self.loops += self.winners("scipy.special", special)

    def winners(self, library: str, module: ModuleType) -> list[tuple[np.ufunc, int, str, int]]:
        loops = []
        for name, dtype in product(_ufuncs.function_names(), DTYPES):
            ufunc = vars(module).get(name)
            if isinstance(ufunc, np.ufunc) and (library == "numpy" or name in IN_SCIPY):
                code = np.dtype(dtype).char
                index = ufunc.types.index(f"{code * ufunc.nin}->{code}")
                trial = _trial(library, ufunc, index, dtype, self.report.target)
                self.report.trials.append(trial)
                if trial.shortest:
                    loops.append((ufunc, index, dtype, trial.shortest))
        return loops

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == SCIPY_UFUNCS else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_replace(module: ModuleType) -> None:
                load(module)
                _ufuncs.replace_loops(self, self.winners("scipy.special", module))

            spec.loader.exec_module = load_and_replace  # type: ignore[method-assign]
        return spec


def accelerate() -> AbstractContextManager[Acceleration]:
    """Run np.log and the rest on whichloop's kernels, in every thread, until the block ends.

    Results are within 1 ULP of the true value, so their last bit may differ from NumPy's. Blocks
    may nest and overlap; the last one to end restores every loop.
    """
    return _ufuncs.Block(_Plan)
