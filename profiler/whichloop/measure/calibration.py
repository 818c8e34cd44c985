"""Rates of the machine as a whole, in nanoseconds. This runs in the worker."""

from __future__ import annotations

import contextlib
import mmap
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from whichloop.measure.timing import Work, fastest
from whichloop.model.shapes import HUGE_PAGE, WORKING_SETS

_MOST_THREADS = 16


def calibrate(cores: int) -> dict[str, float]:
    memory = np.ones((1 << WORKING_SETS[-1]) // 8)
    return _calls(memory) | _faults(memory) | _streams(memory) | _threads(memory, cores) | _widths()


def _calls(memory: np.ndarray) -> dict[str, float]:
    """The cost of a call, and of an element of float64 in the first-level cache."""
    a, b, out = memory[:3000].reshape(3, -1)
    pairs = memory[:2].copy()
    works: dict[str, Work] = {"dispatch": partial(np.add, pairs, pairs)}
    for name, step in (("vector", 1), ("scalar", -1)):
        works[name] = partial(np.multiply, a[::step], b, out)
    times = fastest(works | {"empty": partial(np.multiply, a[:8], b[:8], out[:8])})
    return {"dispatch": times["dispatch"]} | {
        name: max(times[name] - times["empty"], times[name] / 8) / len(a)
        for name in ("vector", "scalar")
    }


def _faults(memory: np.ndarray) -> dict[str, float]:
    """What a page, and a huge page, cost more to fill and release than to fill again."""

    def fill_fresh(size: int, huge: bool) -> None:
        with mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE) as fresh:
            with contextlib.suppress(AttributeError, OSError):  # Not every system has huge pages.
                fresh.madvise(mmap.MADV_HUGEPAGE if huge else mmap.MADV_NOHUGEPAGE)
            np.frombuffer(fresh).fill(1)

    rates: dict[str, float] = {"page_bytes": mmap.PAGESIZE}
    for name, page, count in (("fault", mmap.PAGESIZE, 256), ("huge_fault", HUGE_PAGE, 20)):
        fresh = partial(fill_fresh, page * count, page == HUGE_PAGE)
        times = fastest({"fresh": fresh, "used": partial(memory[: page * count // 8].fill, 1)})
        rates[name] = max(times["fresh"] - times["used"], times["fresh"] / 4) / count
    return rates


def _stream(memory: np.ndarray) -> Work:
    return partial(np.multiply, *memory[: len(memory) // 3 * 3].reshape(3, -1))


def _streams(memory: np.ndarray) -> dict[str, float]:
    """A byte that an op reads or writes, when a program cycles through 2**n bytes."""
    rates = {}
    for n in WORKING_SETS:
        name = f"stream_{n}"
        rates[name] = fastest({name: _stream(memory[: 1 << n - 3])})[name] / (1 << n)
    return rates


def _threads(memory: np.ndarray, cores: int) -> dict[str, float]:
    """ "handoff" gives a task to a pool and takes its result. "stream_shared" is a byte when all
    cores stream from main memory at once."""
    count = min(cores, _MOST_THREADS)
    streams = [_stream(each) for each in np.array_split(memory, count)]

    def busy_ns(work: Work) -> int:
        start = time.thread_time_ns()
        work()
        return time.thread_time_ns() - start

    handoffs = []
    with ThreadPoolExecutor(count) as pool:
        shared = sorted(max(pool.map(busy_ns, streams)) for _ in range(5))[2]
        for _ in range(20):
            start = time.perf_counter_ns()
            pool.submit(int).result()
            handoffs.append(time.perf_counter_ns() - start)
    return {"stream_shared": shared / memory.nbytes, "handoff": sorted(handoffs)[5]}


def _widths() -> dict[str, float]:
    """An element of the same polynomial at each vector width, which shows what width is worth on
    this CPU: some run 512 bits as two halves."""
    from whichloop import kernels

    x = np.linspace(-0.4, 0.4, 2048)
    rates = {}
    for target in kernels.available_targets():
        name = {"X86_V4": "simd512", "X86_V3": "simd256"}.get(target, "simd128")
        if name not in rates:
            with kernels.use_target(target):
                work = partial(kernels.sin, x, np.empty_like(x))
                rates[name] = fastest({name: work})[name] / len(x)
    return rates
