"""Verdicts from samples alone, which is how ARM gets them."""

import ctypes
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_features__

import whichloop
from platforms import needs
from working import repeat

pytestmark = needs("Linux")
SECONDS = 0.4  # a hundred ticks of the slowest timer


@pytest.fixture(scope="module")
def widths(tmp_path_factory):
    path = tmp_path_factory.mktemp("widths") / "libwidths.so"
    flags = ["-shared", "-fPIC", "-O2", "-fno-tree-vectorize", "-fno-tree-slp-vectorize"]
    source = Path(__file__).with_name("widths.c")
    subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", path], check=True)
    return ctypes.CDLL(str(path))


def ran_as(function):
    with whichloop.trace() as profile:
        repeat(function, SECONDS)
    return profile.to_frame("native").set_index("symbol").ran[function.__name__]


def test_compiled_code_is_scalar_or_vector(widths):
    assert (ran_as(widths.scalar), ran_as(widths.fixed)) == ("scalar", "simd128")


@pytest.mark.skipif(not __cpu_features__.get("SVE"), reason="this CPU has no SVE")
def test_sve_has_the_width_of_this_cpu(widths):
    assert ran_as(widths.scalable) == f"simd{widths.scalable()}"


def test_numpys_loops_are_told_apart():
    x = np.linspace(1, 2, 20_000, dtype="f4")
    with whichloop.trace() as profile:
        repeat(lambda: np.sqrt(x), SECONDS)
        repeat(lambda: np.hypot(x, x), SECONDS)
    vector, scalar = profile.loops
    assert vector.ran.startswith("simd") and "sqrt" in vector.via
    assert (scalar.ran, scalar.via) == ("scalar", "libm:hypotf")
    assert vector.samples and scalar.samples


def test_a_product_goes_by_the_kernel_of_blas():
    square = np.ones((150, 150))
    with whichloop.trace() as profile:
        repeat(lambda: square @ square, SECONDS)
    (loop,) = profile.loops
    assert loop.blas == "dgemm" and loop.ran.startswith("simd") and "dgemm" in loop.via
