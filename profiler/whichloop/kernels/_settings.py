"""The process-wide choices of CPU target and thread count."""

import operator
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module
from typing import Generic, TypeVar

from numpy._core._multiarray_umath import __cpu_features__

from . import _runtime

T = TypeVar("T")

# Best first, with the features that stand for each target in a NumPy that does not know its name.
FEATURES = {"X86_V4": ["AVX512_SKX"], "X86_V3": ["AVX2", "FMA3"], "NEON": ["ASIMD"]}


class Setting(Generic[T]):
    """A value that `with` blocks override. They may end in any order: the latest open one holds."""

    def __init__(self, default: T, apply: Callable[[T], None]) -> None:
        self._values = {object(): default}
        self._apply = apply
        apply(default)

    @property
    def value(self) -> T:
        return list(self._values.values())[-1]

    @contextmanager
    def override(self, value: T) -> Iterator[None]:
        block = object()
        self._values[block] = value
        try:
            self._update()
            yield
        finally:
            del self._values[block]
            self._update()

    def _update(self) -> None:
        applied = None
        while applied != self.value:  # another thread may have come or gone meanwhile
            applied = self.value
            self._apply(applied)


def available_targets() -> list[str]:
    """The targets that this CPU can run, best first. NPY_DISABLE_CPU_FEATURES is honoured."""
    has = __cpu_features__.get
    return [name for name, parts in FEATURES.items() if has(name, all(map(has, parts)))] + [
        "baseline"
    ]


@cache
def _load(name: str) -> int:
    # Import only what the CPU has: even a module's start-up code may use its target's instructions.
    single, double, arithmetic = (
        import_module(f"._{name.lower()}_{part}", __package__).kernels
        for part in ("float32", "float64", "arithmetic")
    )
    # The baseline emulates fused multiply-add, which makes it slower than NumPy's own maths.
    return _runtime.load_target(name, single, double, arithmetic, name != "baseline")


_target = Setting(available_targets()[0], lambda name: _runtime.select_target(_load(name)))
_threads = Setting(1, _runtime.set_threads)


def current_target() -> str:
    """The target that kernels run on now."""
    return _target.value


def use_target(name: str) -> AbstractContextManager[None]:
    """Within the `with` block, kernels run on this target, in every thread."""
    if name not in (valid := available_targets()):
        raise ValueError(f"{name!r} is not a target on this CPU; choose from {', '.join(valid)}")
    return _target.override(name)


def checked_threads(count: int) -> int:
    if not 1 <= operator.index(count) <= _runtime.MAX_THREADS:
        raise ValueError(f"the thread count must be from 1 to {_runtime.MAX_THREADS}, not {count}")
    return count


def use_threads(count: int) -> AbstractContextManager[None]:
    """Within the `with` block, an elementwise kernel shares a large array among `count` threads."""
    return _threads.override(checked_threads(count))
