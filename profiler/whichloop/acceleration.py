"""Put the kernels behind NumPy's and SciPy's own ufuncs, where they are faster on this CPU."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

import numpy as np

from whichloop import _recorder, kernels
from whichloop.kernels import _ufuncs
from whichloop.pausing import paused

SCIPY_UFUNCS = "scipy.special._ufuncs"
DTYPES = ("float32", "float64")
# A kernel takes calls from the first of these lengths from which on it wins by the margin.
# They are far apart so that timing noise seldom changes the choice.
LENGTHS = (32, 512, 2048)
MARGIN = 1.1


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


def _stand_in(ufunc: np.ufunc, index: int, dtype: str, shortest: int) -> int:
    original = _recorder.loop_address(ufunc, index)
    return _ufuncs.stand_in_for(ufunc.__name__, dtype, original, shortest)


@cache
@paused()
def _trial(library: str, ufunc: np.ufunc, index: int, dtype: str, target: str) -> Trial:
    """Cached by target: within a process, the same call always gets the same loop."""
    loops = [_recorder.loop_address(ufunc, index), _stand_in(ufunc, index, dtype, 0)]
    times = [_ufuncs.time_loops(ufunc, index, dtype, n, loops) for n in LENGTHS]
    wins = [theirs > MARGIN * ours for theirs, ours in times]
    shortest = next((n for i, n in enumerate(LENGTHS) if all(wins[i:])), None)
    theirs, ours = times[-1]
    return Trial(f"{library}.{ufunc.__name__}", dtype, theirs, ours, shortest)


class _Replacements:
    """The loops replaced for all open blocks. Also an import hook, in case SciPy loads later."""

    def __init__(self) -> None:
        self.report = Acceleration(kernels.current_target(), [])
        self.loops: list[tuple[np.ufunc, int]] = []

    def install(self) -> None:
        self.replace("numpy", np, [n for n in _ufuncs.function_names() if hasattr(np, n)])
        if SCIPY_UFUNCS in sys.modules:
            self.replace_scipy(sys.modules[SCIPY_UFUNCS])
        else:
            sys.meta_path.insert(0, self)

    def replace(self, library: str, module: ModuleType, names: list[str]) -> None:
        for name in names:
            ufunc = getattr(module, name, None)
            if not isinstance(ufunc, np.ufunc):  # the program has put something else there
                continue
            for dtype in DTYPES:
                code = np.dtype(dtype).char
                index = ufunc.types.index(f"{code * ufunc.nin}->{code}")
                trial = _trial(library, ufunc, index, dtype, self.report.target)
                self.report.trials.append(trial)
                if trial.shortest:
                    self.loops.append((ufunc, index))
                    address = _stand_in(ufunc, index, dtype, trial.shortest)
                    _recorder.replace_loop(ufunc, index, address)

    def replace_scipy(self, module: ModuleType) -> None:
        self.replace("scipy.special", module, ["erf", "expit"])

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == SCIPY_UFUNCS else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_replace(module: ModuleType) -> None:
                load(module)
                with _lock:
                    if self in sys.meta_path:
                        self.replace_scipy(module)

            spec.loader.exec_module = load_and_replace  # type: ignore[method-assign]
        return spec

    def restore(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for ufunc, index in self.loops:
            _recorder.restore_loop(ufunc, index)


_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock._at_fork_reinit
)
_open_blocks: dict[object, _Replacements] = {}


@contextmanager
def accelerate() -> Iterator[Acceleration]:
    """Run np.log and the rest on whichloop's kernels, in every thread, until the block ends.

    Results are within 1 ULP of the true value, so their last bit may differ from NumPy's. Blocks
    may nest and overlap; the last one to end restores every loop.
    """
    block = object()
    try:
        with _lock:
            shared = next(iter(_open_blocks.values()), None)
            replacements = _open_blocks[block] = shared or _Replacements()
            if not shared:
                replacements.install()
        yield replacements.report
    finally:
        with _lock:
            if (ended := _open_blocks.pop(block, None)) and not _open_blocks:
                ended.restore()
