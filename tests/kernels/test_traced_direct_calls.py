"""What a trace and the report show of the calls that accelerate() takes."""

import os
import time

import numpy as np
import pytest

import whichloop
from platforms import needs
from whichloop import kernels

X = np.linspace(1, 2, 6000)
GRID = X.reshape(60, 100)
MASK = X > 1.5
SINGLE, WHOLE = X.astype("f"), np.arange(400).reshape(20, 20)


def row_of(call, threads=1):
    with whichloop.accelerate(threads=threads), whichloop.trace() as profile:
        call()
    return max(profile.loops, key=lambda loop: (loop.evidence == "declared", loop.elements))


@pytest.mark.parametrize(
    ("call", "op", "symbol", "branch"),
    [
        (lambda: X + X, "add", "add_float64", "contiguous"),
        (lambda: X * 2, "multiply", "multiply_float64", "broadcast"),
        (lambda: X[::2] - X[::2], "subtract", "subtract_float64", "strided"),
        (lambda: X[::-1] > X, "greater", "less_float64", "reversed"),
        (lambda: X + SINGLE, "add", "add_float64", "buffered"),
        (lambda: GRID[:, :3] + GRID[0, :3], "add", "add_float64", "short rows"),
        (lambda: GRID.sum(0), "add.reduce", "add_columns_float64", "contiguous"),
        (lambda: WHOLE.reshape(-1, 4).max(1), "maximum.reduce", "maximum_rows_int64", "short rows"),
        (lambda: np.add.outer(X[:50], X[:50]), "add.outer", "add_float64", "broadcast"),
        (lambda: np.where(MASK, X, X), "where", "where_int64", "contiguous"),
        (lambda: X[MASK], "getitem", "compress_8", "indexed"),
        (lambda: GRID[MASK[::100]], "getitem", "compress_any", "indexed"),
        (lambda: X[::2].copy(), "copy", "copy_8", "strided"),
        (lambda: SINGLE.astype(float), "astype", "to_float64_float32", "contiguous"),
        (lambda: WHOLE @ WHOLE, "matmul", "matmul_int64", "buffered"),
    ],
)
def test_a_direct_call_declares_its_kernel(call, op, symbol, branch):
    row = row_of(call)
    assert (row.op, row.symbol, row.branch, row.calls) == (op, symbol, branch, 1)
    assert (row.evidence, row.target) == ("declared", kernels.current_target())
    assert row.bytes_allocated > 0


def test_a_masked_call_declares_its_kernel():
    out = np.zeros_like(MASK)
    row = row_of(lambda: np.greater(X, 1.7, out=out, where=MASK))
    assert (row.op, row.symbol, row.branch) == ("greater", "less_float64", "buffered")
    assert np.array_equal(out, X > 1.7)


def test_a_row_has_what_numpys_own_would():
    def facts(row):
        return row.signature, row.layout, row.cast, row.elements, row.bytes_allocated, row.operands

    for call in (lambda: X + X, lambda: X[::2] > X[:3000], lambda: GRID.sum(1)):
        with whichloop.trace() as profile:
            call()
        numpys = max(profile.loops, key=lambda loop: (loop.op != "getitem", loop.elements))
        row = row_of(call)
        assert facts(row) == facts(numpys)
        assert 0 <= row.loop_ms <= row.self_ms


def test_size_paths():
    large = np.ones(300_000)
    assert row_of(lambda: X[:10] + 1).size_path == "short"
    assert row_of(lambda: large + 1).size_path == "medium"
    assert row_of(lambda: large + 1, threads=2).size_path == "threaded"


@pytest.mark.parametrize(
    "call",
    [
        lambda: np.floor(X),  # taken, on NumPy's loop
        lambda: np.add(X, X, where=MASK, out=None),
        lambda: np.full(6000, 1e308).sum(),  # begun, and handed back for its warning
    ],
)
def test_numpys_loop_is_reported_as_numpys(call):
    with np.errstate(all="ignore"), whichloop.accelerate(), whichloop.trace() as profile:
        call()
    (row,) = [loop for loop in profile.loops if loop.op in ("floor", "add", "add.reduce")]
    assert row.evidence != "declared" and "multiarray" in row.library
    assert row.elements <= 6000


def test_data_flow_is_followed_through_reused_blocks():
    x = np.linspace(1, 2, 100_000)

    def chains():
        with whichloop.trace() as profile:
            for _ in range(3):
                np.sqrt(np.add(np.multiply(x, x), 1.0))
        return profile.fusion()["ops"].tolist()

    plain = chains()
    with whichloop.accelerate():
        assert chains() == plain != []


def test_the_report_counts_the_calls_of_its_own_block():
    with whichloop.accelerate() as outer:
        X + X
        with whichloop.accelerate() as inner:
            X + X, X.sum(), np.add(X, X, dtype="f")
            assert inner.calls[0].taken == 1
        X + X
    counts = [(each.function, each.taken, each.left) for each in inner.calls]
    assert counts == [("add", 1, 1), ("add.reduce", 1, 0)]
    assert (outer.calls[0].taken, outer.calls[0].left) == (3, 1)
    assert "took 2 of 3 calls" in str(inner) and "add.reduce 1 0" in " ".join(str(inner).split())


def test_numpy_still_reuses_temporaries():
    x, scalar = np.ones(100_000), np.float64(2)

    def allocated(call):
        with whichloop.trace() as profile:
            call()
        return sum(loop.bytes_allocated for loop in profile.loops) // x.nbytes

    calls = [lambda: (x + x) * 2.0 + x, lambda: scalar * (x + x)]
    plain = list(map(allocated, calls))
    with whichloop.accelerate():
        assert list(map(allocated, calls)) == plain


@needs("Linux")
def test_threads_stay_between_calls_and_end_with_the_block():
    x, before = np.ones(400_000), set(os.listdir("/proc/self/task"))
    with whichloop.accelerate(threads=3):
        x + x
        started = set(os.listdir("/proc/self/task")) - before
        np.sin(x), x * 2
        assert len(started) == 2 and set(os.listdir("/proc/self/task")) - before == started
    for _ in range(1000):  # the kernel may list a joined thread a moment longer
        started &= set(os.listdir("/proc/self/task"))
        time.sleep(0.01 * bool(started))
    assert not started


def test_an_override_still_wins():
    class Other:
        def __array_ufunc__(self, *args, **kwargs):
            return "ufunc"

        def __array_function__(self, *args, **kwargs):
            return "function"

    other = Other()
    with whichloop.accelerate():
        assert [X + other, np.float64(1) * other, np.add(X, X, out=(other,))] == ["ufunc"] * 3
        assert [np.sum(other), np.dot(X, other), np.where(MASK, X, other)] == ["function"] * 3
