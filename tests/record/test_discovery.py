"""Other packages' ufuncs are found, whenever they were made."""

import gc
import weakref

import numpy as np
import pytest

import whichloop
from platforms import has
from recorded import calls, only

X = np.linspace(0, 1, 50)


@pytest.mark.parametrize("when", ["before", "between", "during"])
def test_scipy_is_traced_whenever_it_is_imported(run_python, when):
    program = f"""
        import numpy as np, whichloop
        def load(now):
            if now == {when!r}:
                import scipy.linalg, scipy.special
        load("before")
        with whichloop.trace():
            pass
        load("between")
        with whichloop.trace() as profile:
            load("during")
            from scipy import linalg, special
            with whichloop.region("work"):
                special.erf(np.ones(9)), special.sph_legendre_p(2, 1, np.ones(9))
                linalg.blas.dnrm2(np.ones(9)), np.random.default_rng(0).normal(size=3)
        print(*{{loop.op for loop in profile.loops if loop.region}})
    """
    ops = set(run_python(program).split())
    assert {"erf", "sph_legendre_p", "random.normal"} <= ops and ("dnrm2" in ops) == has("Linux")


def test_numba_ufuncs_made_before_and_during_a_trace():
    numba = pytest.importorskip("numba")
    calls(lambda: None)

    @numba.vectorize(["float64(float64)"])
    def early(x):
        return x + 1

    assert only(lambda: early(X), "early").layout == "contiguous->contiguous"
    whole = np.arange(50)
    with whichloop.trace() as profile:

        @numba.vectorize
        def late(x):
            return x + x

        late(whole), late(X)
    ran = {loop.signature for loop in profile.loops if loop.op == "late" and loop.inner}
    assert ran == {"int64->int64", "float64->float64"}


def test_a_python_ufunc_in_a_local_variable_is_found():
    calls(lambda: None)
    double = np.frompyfunc(lambda x: 2 * x, 1, 1)
    gc.collect()
    with whichloop.trace() as profile:
        double(X)
    assert [loop.op for loop in profile.loops] == ["<lambda> (vectorized)"]


def test_a_vectorized_function_dies_when_it_would_untraced():
    def function(x):
        return x

    alive = weakref.ref(function)
    with whichloop.trace() as profile:
        np.vectorize(function)(X)
        del function
        assert alive() is None
    assert "function (vectorized)" in {loop.op for loop in profile.loops}


@pytest.mark.parametrize("collect", [False, True])
def test_a_ufunc_made_between_traces_is_found_wherever_it_is_kept(run_python, collect):
    program = f"""
        import ctypes, gc, numpy as np, whichloop
        from numpy._core._multiarray_umath import _UFUNC_API
        get = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p)
        api = get(("PyCapsule_GetPointer", ctypes.pythonapi))(_UFUNC_API, None)
        make = ctypes.PYFUNCTYPE(
            ctypes.py_object, *[ctypes.c_void_p] * 3, *[ctypes.c_int] * 4,
            *[ctypes.c_char_p] * 2, ctypes.c_int,
        )(api[1])
        idle = ctypes.CFUNCTYPE(None)(lambda: None)
        loops, types, name = (type(idle) * 1)(idle), bytes([12, 12]), b"late"
        deep, x = [[[[[[]]]]]], np.ones(3)
        gc.collect()
        with whichloop.trace():
            pass
        deep[0][0][0][0][0].append(make(loops, None, types, 1, 1, 1, -1, name, None, 0))
        if {collect}:
            gc.collect()
        flags = np.ufunc.__flags__
        with whichloop.trace() as profile:
            deep[0][0][0][0][0][0](x)
            for _ in range(2 * len(gc.get_objects())):
                np.sin(x)
            assert np.ufunc.__flags__ == flags  # It has searched again.
            deep[0][0][0][0][0][0](x)
        print(sum(loop.calls for loop in profile.loops if loop.op == "late"))
    """
    assert run_python(program).split() == ["2"]
