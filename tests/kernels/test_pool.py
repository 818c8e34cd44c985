"""The pool for array data, and the reuse of array objects."""

import gc
import sys
import threading
import tracemalloc
import weakref

import numpy as np
import pytest

import whichloop
from platforms import needs
from whichloop.kernels import _runtime

with whichloop.accelerate() as _report:
    np.empty(1000)
pytestmark = pytest.mark.skipif(
    not _report.blocks_allocated, reason="NumPy's allocator is not libc"
)

RESIDENT_MB = """
    import os, numpy as np, whichloop
    def resident():
        with open("/proc/self/statm") as statm:
            return int(statm.read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20
"""


def held_bytes():
    return _runtime.read_totals()[1][2]


def test_blocks_are_aligned_reused_and_given_back():
    with whichloop.accelerate() as report:
        for n in (200, 5000, 300_000):
            address = np.empty(n).ctypes.data
            assert address % 64 == 0
            assert np.empty(n - 1).ctypes.data == address
        with whichloop.accelerate():
            pass
        assert held_bytes() >= 8 * 305_200
    assert (report.blocks_reused, report.blocks_allocated, held_bytes()) == (3, 3, 0)


def test_a_reused_block_is_zeroed_for_zeros():
    with whichloop.accelerate() as report:
        np.ones(1000)
        assert not np.zeros(1000).any()
    assert report.blocks_reused == 1


def test_arrays_cross_the_blocks_edges_both_ways():
    older = [np.arange(n) for n in range(100, 3000, 7)]
    with whichloop.accelerate():
        newer = [each + 1 for each in older]
        older.clear()
        grown = np.arange(1000) * 2
        grown.resize(50_000, refcheck=False)
        shrunk = np.arange(50_000) * 2
        shrunk.resize(1000, refcheck=False)
        del shrunk
        fillers = [np.full(n, -1) for n in range(100, 3000, 7)]
    grown.resize(90_000, refcheck=False)
    assert (grown[:1000] == np.arange(1000) * 2).all()
    assert all((each == np.arange(len(each)) + 1).all() for each in newer)
    assert all((each == -1).all() for each in fillers)


def test_threads_share_the_pool_and_outlive_the_block():
    wrong, stop = [], threading.Event()

    def work(k):
        x = np.full(20_000, float(k))
        while not stop.is_set():
            y = (x + 1)[::2] * 2
            wrong.extend(y[y != 2 * k + 2])

    threads = [threading.Thread(target=work, args=(k,)) for k in range(3)]
    for thread in threads:
        thread.start()
    reused = 0
    while reused < 300:
        with whichloop.accelerate(threads=2) as report:
            stop.wait(0.002)
        reused += report.blocks_reused
    stop.set()
    for thread in threads:
        thread.join()
    assert (wrong, held_bytes()) == ([], 0)


def test_tracemalloc_sees_live_arrays_alone():
    def traced():
        only_numpy = tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)
        return sum(t.size for t in tracemalloc.take_snapshot().filter_traces([only_numpy]).traces)

    x = np.ones(1000)
    with whichloop.accelerate():
        tracemalloc.start()
        try:
            x + x
            y = x + x
            assert traced() == y.nbytes
            del y
            assert traced() == 0
        finally:
            tracemalloc.stop()


def test_no_reference_is_lost_or_kept():
    x, mask = np.ones((20, 30)), np.ones((20, 30), bool)

    def work():
        for _ in range(50):
            x[1:, ::2][0], x + 1, x[mask], x.sum(0), x.mean(), x[0] @ x[1], x[0, 0] * 2, x[:0]
            x[1:, 1:].sum(), np.where(mask, x, 0), np.add(x, 0, out=x), np.sqrt(2.0), mask.any()
            x[0] = x[1]

    def counts():
        gc.collect()
        return [sys.getrefcount(each) for each in (x, mask, x.dtype, np.float64, np.ndarray)]

    with whichloop.accelerate():
        work()
    before = counts()
    with whichloop.accelerate():
        work()
    assert counts() == before


def test_an_array_with_a_weak_reference_or_a_buffer_dies_as_usual():
    x, deaths = np.ones(10), []
    with whichloop.accelerate():
        for make in (lambda: x + 1, lambda: x[1:]):
            reference = weakref.ref(make(), deaths.append)
            memoryview(make()).release()
            assert reference() is None and memoryview(x[2:] * 2).tolist() == [2] * 8
    assert len(deaths) == 2


def test_an_array_too_large_raises_numpys_error():
    column = np.broadcast_to(1.0, (1 << 26, 1))
    with whichloop.accelerate(), pytest.raises(MemoryError, match="Unable to allocate"):
        column + column.T


@needs("Linux")
def test_large_zeros_stay_lazy_and_the_pool_is_bounded(run_python):
    run_python(
        RESIDENT_MB
        + """
    from whichloop.kernels import _runtime
    with whichloop.accelerate():
        before = resident()
        zeros = np.zeros(1 << 25)
        assert resident() - before < 64
        untouched = [np.empty(1 << 20) for _ in range(500)]
        del untouched
        assert 32 << 20 < _runtime.read_totals()[1][2] < 1 << 30
    """
    )


def test_a_forked_child_keeps_the_pool_and_gets_threads_of_its_own(run_python):
    run_python(
        """
        import os, numpy as np, whichloop
        x = np.arange(500_000.0)
        with whichloop.accelerate(threads=2) as report:
            expected = (x * 2).sum()
            if os.fork() == 0:
                os._exit(int((x * 2).sum() != expected or not report.blocks_reused))
            assert os.wait()[1] == 0 and (x * 2).sum() == expected
        """,
        "-Werror",
        "-Wignore:The global interpreter lock",  # on free-threaded Python
        OPENBLAS_NUM_THREADS="1",
    )


def test_a_shrinking_array_does_not_fill_the_pool():
    with whichloop.accelerate():
        for size in np.geomspace(500_000, 50_000, 200).astype(int):
            np.ones(size) + np.ones(size)
        assert _runtime.read_pool()[2] < 20 << 20
