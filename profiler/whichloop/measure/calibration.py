"""Rates of the machine as a whole, in nanoseconds. This runs in the worker."""

from __future__ import annotations

import contextlib
import mmap
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from whichloop import kernels
from whichloop.measure.timing import Work, fastest
from whichloop.model.rates import WORKING_SETS, MachineRates
from whichloop.model.shapes import HUGE_PAGE

_MOST_THREADS = 16


def calibrate(cores: int) -> MachineRates:
    memory = np.ones((1 << WORKING_SETS[-1]) // 8)
    return MachineRates(
        *_calls(memory),
        page_bytes=mmap.PAGESIZE,
        fault_ns=_fault_ns(memory, mmap.PAGESIZE, 256),
        huge_fault_ns=_fault_ns(memory, HUGE_PAGE, 20),
        stream_ns_per_byte=tuple(_stream_ns_per_byte(memory[: 1 << n - 3]) for n in WORKING_SETS),
        shared_ns_per_byte=_shared_ns_per_byte(memory, min(cores, _MOST_THREADS)),
        handoff_ns=_handoff_ns(),
        width_ns_per_element=_widths(),
    )


def _calls(memory: np.ndarray) -> tuple[float, float, float]:
    """The cost of a call, and of an element in a vector loop and in a scalar one."""
    a, b, out = memory[:3000].reshape(3, -1)
    pairs = memory[:2].copy()
    works: dict[str, Work] = {"dispatch": partial(np.add, pairs, pairs)}
    for name, step in (("vector", 1), ("scalar", -1)):
        works[name] = partial(np.multiply, a[::step], b, out)
    times = fastest(works | {"empty": partial(np.multiply, a[:8], b[:8], out[:8])})
    vector, scalar = (
        max(times[name] - times["empty"], times[name] / 8) / len(a) for name in ("vector", "scalar")
    )
    return times["dispatch"], vector, scalar


def _fault_ns(memory: np.ndarray, page: int, count: int) -> float:
    def fill_fresh() -> None:
        with mmap.mmap(-1, page * count, flags=mmap.MAP_PRIVATE) as fresh:
            with contextlib.suppress(AttributeError, OSError):  # Not every system has huge pages.
                fresh.madvise(mmap.MADV_HUGEPAGE if page == HUGE_PAGE else mmap.MADV_NOHUGEPAGE)
            np.frombuffer(fresh).fill(1)

    times = fastest({"fresh": fill_fresh, "used": partial(memory[: page * count // 8].fill, 1)})
    return max(times["fresh"] - times["used"], times["fresh"] / 4) / count


def _stream(memory: np.ndarray) -> Work:
    return partial(np.multiply, *memory[: len(memory) // 3 * 3].reshape(3, -1))


def _stream_ns_per_byte(memory: np.ndarray) -> float:
    return fastest({"": _stream(memory)})[""] / memory.nbytes


def _shared_ns_per_byte(memory: np.ndarray, threads: int) -> float:
    streams = [_stream(each) for each in np.array_split(memory, threads)]

    def busy_ns(work: Work) -> int:
        start = time.thread_time_ns()
        work()
        return time.thread_time_ns() - start

    with ThreadPoolExecutor(threads) as pool:
        return sorted(max(pool.map(busy_ns, streams)) for _ in range(5))[2] / memory.nbytes


def _handoff_ns() -> float:
    handoffs = []
    with ThreadPoolExecutor(1) as pool:
        for _ in range(20):
            start = time.perf_counter_ns()
            pool.submit(int).result()
            handoffs.append(time.perf_counter_ns() - start)
    return float(sorted(handoffs)[5])


def _widths() -> dict[str, float]:
    """An element of the same polynomial at each vector width, which shows what width is worth on
    this CPU: some run 512 bits as two halves."""
    x = np.linspace(-0.4, 0.4, 2048)
    rates = {}
    for target in kernels.available_targets():
        name = {"X86_V4": "simd512", "X86_V3": "simd256"}.get(target, "simd128")
        if name not in rates:
            with kernels.use_target(target):
                work = partial(kernels.sin, x, np.empty_like(x))
                rates[name] = fastest({name: work})[name] / len(x)
    return rates
