"""Tracing changes nothing that the program can see."""

import cProfile
import ctypes
import pickle
import pstats
import sys
import tracemalloc
import warnings

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPClassifier

import whichloop
from recorded import calls_in

X = np.linspace(1, 2, 600)


def same_when_traced(observe):
    plain = observe()
    with whichloop.trace():
        traced = observe()
    np.testing.assert_equal(traced, plain)
    np.testing.assert_equal(observe(), plain)
    return plain


def test_hashes_equality_and_pickles():
    functions = [np.zeros, np.add.reduce, X.sort, X.astype, np.where, np.add, np.random.rand, len]
    table = {function: i for i, function in enumerate(functions)}

    def observe():
        again = [np.zeros, np.add.reduce, X.sort]
        return (
            [(hash(f), f.__hash__(), table[f], repr(f), f.__doc__) for f in functions + again],
            [pickle.loads(pickle.dumps(f)) is f for f in (np.zeros, np.add, np.ndarray.sort)],
        )

    assert all(same_when_traced(observe)[1])


def test_overrides_and_like():
    class Duck:
        def __array_function__(self, function, types, args, kwargs):
            return {np.zeros: "zeros", np.where: "where", np.dot: "dot", np.asarray: "as"}[function]

        def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
            return ufunc.__name__, method

    duck = Duck()

    def observe():
        functions = np.zeros(3, like=duck), np.where(duck, 1, 2), np.dot(duck, X)
        return (*functions, np.asarray(X, like=duck), X + duck, np.add.at(duck, 0, 1))

    expected = ("zeros", "where", "dot", "as", ("add", "__call__"), ("add", "at"))
    assert same_when_traced(observe) == expected


def test_subclasses_and_masked_arrays():
    class Counted(np.ndarray):
        made = 0

        def __array_finalize__(self, source):
            Counted.made += 1

    class Index:
        asked = 0

        def __index__(self):
            Index.asked += 1
            return 2

    def observe():
        Counted.made = Index.asked = 0
        x = X.copy().view(Counted)
        x[Index() :] = 1
        masked = np.log(np.ma.masked_less(X, 1.5))[[0, 400]]
        return type((x + x)[[1]].copy()), Counted.made, Index.asked, masked.tolist()

    assert same_when_traced(observe)[0] is Counted


def test_warnings_errors_and_errstate():
    def observe():
        seen = []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            np.log(X - 1), np.exp(X * 1e3).astype("i1"), np.sqrt(X)
        with np.errstate(all="call", call=lambda kind, flag: seen.append(kind)):
            X / 0, X * 1e-308 * 1e-10
        for bad in (lambda: X[[999]], lambda: X.reshape(7), lambda: np.add.reduce(X, axis=2)):
            with pytest.raises(Exception) as error:
                bad()
            seen.append((repr(error.value), len(error.traceback)))
        return seen + [(str(w.message), w.filename, w.lineno) for w in caught]

    assert len(same_when_traced(observe)) == 9


@pytest.mark.parametrize("call", [np.isnat, np.add.reduce, np.sort, X.take, X.__getitem__])
def test_an_exception_survives_a_cold_type_cache(call):
    class Strange:
        def __array__(self, dtype=None, copy=None):
            raise LookupError("mine")

    with whichloop.trace(), whichloop.region("r"), pytest.raises((LookupError, TypeError)):
        call(Strange())


def test_peak_memory_with_temporaries_elided():
    big = np.ones(1_000_000)

    def observe():
        tracemalloc.start()
        (big + big) * 2 + big - big
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return round(peak / big.nbytes)

    assert same_when_traced(observe) in (1, 2)  # 2 where NumPy itself cannot elide


def test_reference_counts():
    x, scalar, text, dtype = X.copy(), 1234.5, "i->" + "i"[:1], np.dtype(">f4")
    held = (x, scalar, text, dtype)

    def observe():
        x + scalar, x[[1]], x.astype(dtype) + 1, np.einsum(text, x), x.sum()
        x.resize(600, refcheck=False)
        return [sys.getrefcount(each) for each in held]

    same_when_traced(observe)


def test_not_even_small_integers_gain_references():
    with whichloop.trace():
        before = sys.getrefcount(1)
        np.zeros([1] * 10)
        after = sys.getrefcount(1)
    assert after == before


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model",
    [GaussianMixture(3, random_state=0), MLPClassifier((16,), max_iter=10, random_state=0)],
    ids=["GaussianMixture", "MLPClassifier"],
)
def test_scikit_learn_gives_the_same_bits(model):
    data = np.random.default_rng(0).random((500, 6))

    def fit():
        return model.fit(data, data[:, 0] > 0.5).predict_proba(data).tobytes()

    with whichloop.trace() as profile:
        traced = fit()
    assert traced == fit()
    assert {"add.reduce", "subtract"} <= set(profile.to_frame("op").op)
    assert {loop.file for loop in profile.loops} - {None} == {__file__}
    assert profile.to_frame("library_line").library_file.str.contains("sklearn").sum() > 5


def test_cprofile_sees_the_same_calls():
    def work():
        np.zeros(3).sum(), np.vectorize(abs)(X[:3]), X[[1]]

    def observe():
        with cProfile.Profile() as theirs:
            work()
        return {name: entry[0] for name, entry in pstats.Stats(theirs).stats.items()}

    work()
    assert len(same_when_traced(observe)) > 5


def test_coverage_works_alongside(run_python):
    program = """
        import coverage, numpy as np, whichloop
        def work():
            return np.ones(3) + 1
        theirs = coverage.Coverage(data_file=None)
        theirs.start()
        with whichloop.trace() as profile:
            work()
        theirs.stop()
        print(4 in theirs.get_data().lines(__file__), profile.loops[-1].line)
    """
    assert run_python(program) == "True 4\n"


LOOP = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)


class OtherTool:
    """Wraps the float64 loop of np.cbrt through NumPy's C API."""

    def __init__(self):
        pointer = ctypes.PYFUNCTYPE(
            ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p
        )
        table = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(
            np._core._multiarray_umath._UFUNC_API, None
        )
        replace = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, *[ctypes.c_void_p] * 3)
        self.replace, self.entries = replace(table[30]), 0
        self.loop, self.previous = LOOP(self.run), ctypes.c_void_p()
        self.types = (ctypes.c_int * 2)(*[np.dtype("f8").num] * 2)

    def run(self, *arguments):
        self.entries += 1
        LOOP(self.previous.value)(*arguments)

    def patch(self):
        self.replace(np.cbrt, self.loop, self.types, ctypes.byref(self.previous))

    def unpatch(self):
        self.replace(np.cbrt, self.previous, self.types, None)


@pytest.mark.parametrize("when", ["before", "during"])
def test_another_tools_loop_patch_survives(when):
    tool, expected = OtherTool(), np.cbrt(X)
    if when == "before":
        tool.patch()
    with whichloop.trace() as first:
        np.cbrt(X)
        if when == "during":
            tool.patch()
        np.cbrt(X)
    np.cbrt(X)
    with whichloop.trace() as second:
        result = np.cbrt(X)
    tool.unpatch()
    np.cbrt(X)
    assert tool.entries == (4 if when == "before" else 3)
    assert (calls_in(first)["cbrt"], second.loops[0].elements) == (2, 600)
    np.testing.assert_array_equal(result, expected)


@pytest.mark.skipif(not hasattr(ctypes.CDLL(None), "mallinfo2"), reason="needs glibc")
def test_recording_takes_nothing_from_the_programs_heap(run_python):
    program = """
        import ctypes, numpy as np, whichloop
        class Info(ctypes.Structure):
            _fields_ = [("words", ctypes.c_size_t * 10)]
        info = ctypes.CDLL(None).mallinfo2
        info.restype = Info
        x, regions = np.ones(999), [whichloop.region(str(i)) for i in range(300)]
        def work():
            before = info().words[7]  # bytes in use
            for region in regions:
                with region:
                    np.sin(x).sum(), x @ x, x[x > 0]
            return info().words[7] - before
        for _ in range(3):
            work()
        with whichloop.trace():
            print(work())
    """
    # malloc counts its own cached blocks as in use. A block for each row would be over 30 kB.
    assert int(run_python(program)) < 4096
