import ctypes
import os

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from platforms import needs
from whichloop.native.demangle import demangle
from whichloop.native.symbols import Symbol, symbol_at, target_of


def address_of(function):
    return ctypes.cast(function, ctypes.c_void_p).value


def test_a_function_is_named_from_its_start_on_every_system():
    path = np._core._multiarray_umath.__file__
    name, library = symbol_at(address_of(ctypes.CDLL(path).PyInit__multiarray_umath))
    assert name == "PyInit__multiarray_umath" and os.path.samefile(library, path)


@needs("Linux")
def test_an_address_inside_a_function_gets_its_name_and_library():
    path = np._core._multiarray_umath.__file__
    start = address_of(ctypes.CDLL(path).PyInit__multiarray_umath)
    assert symbol_at(start) == symbol_at(start + 3) == ("PyInit__multiarray_umath", path)


def test_the_interpreter_itself_is_named():
    assert symbol_at(address_of(ctypes.pythonapi.PyList_New)).name == "PyList_New"


def test_an_address_in_no_library_has_no_name():
    assert symbol_at(8) == symbol_at(id(object())) == Symbol(None, None)


@pytest.mark.parametrize("target", __cpu_dispatch__)
def test_every_dispatched_target_is_recognised(target):
    assert target_of(f"DOUBLE_log_{target}") == target
    assert target_of(f"np::qsort_simd::QSort_{target}") == target


def test_a_name_without_a_target_is_baseline():
    assert target_of("DOUBLE_log") == "baseline"


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZN3svm6Kernel3dotEPKdi.isra.0", "svm::Kernel::dot"),
        ("_ZZN3fft3runEvENKUlvE_clEv", "fft::run"),
        ("_ZN6polars4sort17h0123456789abcdefE", "polars::sort"),
        ("_RNvNtCs1234_6polars4sort3run", None),
    ],
)
def test_a_mangled_name_is_made_readable_or_left_out(symbol, name):
    assert demangle(symbol) == name
