"""The raw recording: keywords, threads, overflow rows, and what cannot be watched."""

import pickle
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import whichloop
from platforms import needs
from whichloop.record.raw import read
from whichloop.record.recording import attach_numpy, new_recording
from whichloop.resolve.threads import ThreadNames

M = np.arange(60.0).reshape(6, 10)
MASK = M > 7


def record(work, observe=False, max_rows=100):
    attach_numpy()
    recording = new_recording(lambda recording: None, observe, 100, max_rows)
    with recording:
        work()
    return read(recording.read())


def rows(work, op):
    return [row for row in record(work).rows if row.op and row.op.name == op]


@pytest.mark.parametrize(
    ("work", "op", "keywords"),
    [
        (lambda: M + M, "add", {}),
        (lambda: M.sum(), "add", {"axis": None, "keepdims": False}),
        (lambda: np.add.reduce(M, np.int8(-1), "f4"), "add", {"axis": -1, "dtype": "f4"}),
        (lambda: np.add.reduce(M, (0, 1), initial=2.5), "add", {"axis": (0, 1), "initial": "2.5"}),
        (lambda: np.sin(M, M.copy(), where=MASK), "sin", {"out": "array", "where": "array"}),
        (lambda: np.sin(M, dtype=np.float32), "sin", {"dtype": "float32"}),
        (lambda: M.argsort(0, kind="stable"), "argsort", {"axis": 0, "kind": "stable"}),
        (lambda: M.copy().partition(3), "partition", {"kth": 3}),
        (lambda: np.fft.rfft(M, 17, axis=0), "rfft_n_odd", {"n": 17, "axis": 0}),
        (lambda: np.arange(3, 9), "arange", {"arg0": 3, "arg1": 9}),
        (lambda: np.array("a secret"), "array", {}),
    ],
)
def test_keywords(work, op, keywords):
    [row] = rows(work, op)
    assert row.sample.keywords == keywords


def test_calls_from_one_site_that_differ_in_axis_or_mask_have_their_own_rows():
    square, out = np.ones((4, 4)), np.empty(60)

    def work():
        for axis in (0, 1, 0, 1):
            square.argmax(axis), square.sum(axis=axis)
        for where in (True, np.ones(60, bool)) * 2:
            np.sin(M.ravel(), out=out, where=where)

    for op in ("argmax", "add"):
        assert [(r.sample.keywords["axis"], r.calls) for r in rows(work, op)] == [(0, 2), (1, 2)]
    assert [("where" in r.sample.keywords, r.calls) for r in rows(work, "sin")] == [(0, 2), (1, 2)]


def test_a_row_has_the_systems_id_of_its_thread_and_pickles():
    thread = threading.Thread(target=np.sin, args=[M])
    first, second = rows(lambda: (np.sin(M), thread.start(), thread.join()), "sin")
    assert (first.native_thread, second.native_thread) == (
        threading.get_native_id(),
        thread.native_id,
    )
    portable = replace(first, site=None, library_site=None)
    assert pickle.loads(pickle.dumps(portable)) == portable


def test_an_array_of_objects_names_the_type_of_an_item():
    words = np.array(["a", "b", "c"], object)
    [row] = rows(lambda: words + words, "add")
    assert row.sample.operands[0].item_type == "str"


@needs("Linux")
def test_overflow_rows_keep_ops_and_failures():
    blas = pytest.importorskip("scipy.linalg.blas")

    def work():
        np.cos(M), blas.dasum(M[0])
        for _ in range(3):
            np.sin(M), blas.dnrm2(M[0])
            with pytest.raises(ValueError, match="broadcast"):
                np.sin(M, M[0])

    raw = record(work, max_rows=1)
    beyond = [((r.op or r.blas).name, r.failed, r.calls) for r in raw.rows if r.overflowed]
    assert beyond == [("sin", False, 3), ("dnrm2", False, 3), ("sin", True, 3)]
    assert list(np.bincount(raw.events["row"])) == [row.calls for row in raw.rows]


def test_a_short_call_whose_loop_is_not_hooked_gets_no_observation():
    words = np.array(["a", "b"])
    [row] = record(lambda: words + words, observe=True).rows
    assert row.loop is None
    assert all(isinstance(each, str) for each in row.observations)


def test_a_comparison_with_a_python_int_has_its_loop():
    whole = np.arange(9)
    [row] = rows(lambda: whole < 3, "less")
    assert (row.loop.ufunc, row.elements) == ("less", 9)


def test_numpys_private_ufuncs_have_public_names():
    names = {row.op.name for row in record(lambda: np.strings.strip(np.array([" a"]))).rows}
    assert "strip" in names


@needs("Linux")
def test_lazily_bound_blas_is_seen(run_python):
    program = """
        import os, sys
        sys.setdlopenflags(os.RTLD_LAZY)
        import numpy as np
        from whichloop.record.raw import read
        from whichloop.record.recording import attach_numpy, new_recording
        a, b = np.ones((2, 9, 9))
        attach_numpy()
        recording = new_recording(id, False, 9, 9)
        with recording:
            a @ b, a @ b
        raw = read(recording.read())
        print(raw.sees_blas, *(row.blas.name for row in raw.rows))
    """
    assert run_python(program).split() == ["True", "dgemm", "dgemm"]


def test_an_unknown_ufunc_layout_is_refused(run_python):
    program = """
        import ctypes, numpy as np, whichloop
        trace = whichloop.trace()
        fields = id(np.ufunc) + object.__basicsize__
        offset = ctypes.c_ssize_t.from_address(fields + 5 * 8)  # tp_vectorcall_offset
        offset.value += 8
        try:
            trace.__enter__()
        except RuntimeError as error:
            print(error)
        offset.value -= 8
    """
    assert "not laid out as whichloop expects" in run_python(program)


def test_ufuncs_that_share_a_table_of_loops_are_both_seen():
    for _ in range(2):
        with whichloop.trace() as profile:
            np.fft.ifft(np.fft.fft(np.ones(17, complex)))
        lengths = {each.op: each.keywords.get("n") for each in profile.loops if "fft" in each.op}
        assert lengths == {"fft.fft": "17", "fft.ifft": "17"}


def test_a_thread_has_its_name_also_in_samples_from_before_it_got_it():
    samples = [SimpleNamespace(thread=7, thread_name=name) for name in (None, "b", None)]
    names = ThreadNames(samples)
    assert (names.of_id(7), names.of_id(8)) == ("b", "native thread")
