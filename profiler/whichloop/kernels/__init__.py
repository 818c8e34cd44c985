"""SIMD math functions for floats and complex numbers, as real ufuncs. `__all__` names them."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from whichloop import _recorder

from . import _runtime
from ._settings import available_targets, current_target, use_target, use_threads


def _ufunc(name: str) -> np.ufunc:
    ufunc = _runtime.make_ufunc(name)
    _recorder.name_ufunc(ufunc, f"kernels.{name}")
    with suppress(AttributeError):  # from NumPy 2.2 on, this saves pickle a search
        ufunc.__module__ = __name__
    return ufunc


globals().update({name: _ufunc(name) for name in _runtime.function_names()})

__all__ = ["available_targets", "current_target", "use_target", "use_threads"]
__all__ += _runtime.function_names()

if TYPE_CHECKING:

    def __getattr__(name: str) -> np.ufunc: ...
