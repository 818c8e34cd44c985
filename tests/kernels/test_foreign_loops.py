"""A loop that another tool has put in NumPy's place still runs under accelerate()."""

import ctypes
from contextlib import contextmanager

import numpy as np
import pytest
from numpy._core._multiarray_umath import _UFUNC_API

import whichloop

WORDS = ctypes.POINTER(ctypes.c_ssize_t)
REPLACE_LOOP_BY_SIGNATURE = 30  # its place in NumPy's C API


@ctypes.CFUNCTYPE(None, WORDS, WORDS, WORDS, ctypes.c_void_p)
def always_42(pointers, lengths, steps, data):
    for i in range(lengths[0]):
        ctypes.c_int16.from_address(pointers[2] + i * steps[2]).value = 42


@contextmanager
def foreign_maximum():
    unwrap = ctypes.PYFUNCTYPE(WORDS, ctypes.py_object, ctypes.c_void_p)
    table = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(_UFUNC_API, None)
    kind = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, *[ctypes.c_void_p] * 3)
    replace, old = kind(table[REPLACE_LOOP_BY_SIGNATURE]), ctypes.c_void_p()
    types = (ctypes.c_int * 3)(*[np.dtype("h").num] * 3)
    assert replace(np.maximum, always_42, types, ctypes.byref(old)) == 0
    try:
        yield
    finally:
        replace(np.maximum, old, types, None)


def results():
    grid = np.arange(12, dtype="h").reshape(3, 4)
    return np.maximum(grid, grid)[0, 0], np.maximum(grid[:, 1:], grid[0, 1:])[0, 0], grid.max()


@pytest.mark.parametrize("exact", [False, True])
def test_before_the_block_and_within_it(exact):
    with foreign_maximum():
        expected = results()
        with whichloop.accelerate(exact=exact):
            assert results() == expected
    with whichloop.accelerate(exact=exact) as report:
        assert results() == (0, 1, 11)
        with foreign_maximum():
            assert results() == expected
        assert results() == (0, 1, 11)
    assert expected[:2] == (42, 42)
    assert {each.function: each.taken for each in report.calls}["maximum.reduce"] == 2
