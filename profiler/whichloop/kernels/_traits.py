"""Find out what this NumPy does where its versions, builds and CPUs differ.

kernels/accelerate/traits.pxi says what each trait means.
"""

import sysconfig
import threading
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy._core import _multiarray_umath
from numpy.lib import NumpyVersion
from numpy.typing import NDArray

from . import _runtime

NEWEST_KNOWN = (2, 6)  # a later NumPy may have changed what its array objects hold
_LEARNING = threading.RLock()
FLOATS = (np.float32, np.float64)


def _zeros(dtype: type) -> Iterator[NDArray[np.floating]]:
    """Both zeros, in the layouts for which NumPy has loops of their own."""
    for n in (1, 67):
        for sign in (1, -1):
            zeros: NDArray[np.floating] = np.full(2 * n, sign * 0.0, dtype)
            yield from (zeros[:n], zeros[::2], zeros[::-2])


def _same_bits(ours: object, numpys: NDArray[np.floating]) -> bool:
    return np.asarray(ours).tobytes() == numpys.tobytes()


def _ties_take_second() -> bool:
    return all(
        _same_bits(np.broadcast_to(second, zeros.shape), ufunc(zeros, second))
        for dtype in FLOATS
        for zeros in _zeros(dtype)
        for ufunc in (np.minimum, np.maximum)
        for second in (-zeros, -zeros[0])
    )


def _clip_keeps_ties() -> bool:
    return all(
        _same_bits(zeros, zeros.clip(-zeros[0], -zeros[0]))
        for dtype in FLOATS
        for zeros in _zeros(dtype)
    )


def _sums_match(lengths: tuple[int, ...]) -> bool:
    """On values whose sum changes with any change of order."""
    for dtype in FLOATS:
        for n in lengths:
            steps = np.arange(1.0, 6 * n + 1)
            values = ((steps * 0.7548776662 % 1 - 0.5) * 2.0 ** (steps % 11)).astype(dtype)
            for array in (values.reshape(6, n), values.reshape(3, -1)[:, ::-2], values[:n] * -0.0):
                for axis in (0, -1, None):
                    ours = _runtime.sum_directly(array, axis)
                    if ours is not None and not _same_bits(ours, np.add.reduce(array, axis)):
                        return False
    return _same_bits(0.0, np.add.reduce(np.array([-0.0])))


def learn_traits() -> None:
    """Once, before any block is open: within one, the checks would compare us with ourselves."""
    with _LEARNING:
        _learn()


@cache
def _learn() -> None:
    version = NumpyVersion(np.__version__)
    release = (version.major, version.minor)
    has_gil = not sysconfig.get_config_var("Py_GIL_DISABLED")
    with np.errstate(all="ignore"):
        np.setbufsize(8192)
        traits = {
            "known_array_layout": has_gil
            and release <= NEWEST_KNOWN
            and _runtime.array_layout_is_known(),
            "libc_allocator": release < (2, 5)
            or (release <= NEWEST_KNOWN and _runtime.raw_allocator_is_libc()),
            "huge_pages": _multiarray_umath._get_madvise_hugepage(),
            "ellipsis_out": release >= (2, 3),
            "ties_take_second": _ties_take_second(),
            "clip_keeps_ties": _clip_keeps_ties(),
            "power_takes_sqrt": bool(np.isnan(np.power(np.full(2, -np.inf), 0.5)).all()),
            "sums_match": True,
            "long_sums_match": True,
        }
        _runtime.set_traits(traits)  # so that the kernels take the sums that are to be checked
        traits["sums_match"] = _sums_match((1, 3, 7, 8, 21, 128, 129, 1000))
        traits["long_sums_match"] = _sums_match((8200, 17000))
        _runtime.set_traits(traits)
