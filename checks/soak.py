"""Long traces and many traces keep exact counts in flat memory."""

import argparse
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

import whichloop

X = np.ones(8)
LONG = np.ones(600)  # enough for NumPy to release the GIL
ALLOWED_GROWTH_MB = 4


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def calls(start: int, count: int) -> None:
    for _ in range(count):
        np.add(X, X)


def two_threads(start: int, count: int) -> None:
    def work() -> None:
        for _ in range(count // 2):
            np.add(LONG, LONG)

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def traces(start: int, count: int) -> None:
    for _ in range(count):
        with whichloop.trace():
            np.add(X, X)


def shapes(start: int, count: int) -> None:
    for i in range(start, start + count):
        empty = np.ndarray((i, 0))
        np.add(empty, empty)


def sites(start: int, count: int) -> None:
    code = compile("np.add(X, X)", "", "eval")
    for i in range(start, start + count):
        eval(code.replace(co_filename=f"file{i}.py"))


def regions(start: int, count: int) -> None:
    for i in range(start, start + count):
        with whichloop.region(f"region {i}"):
            np.add(X, X)


def soak(work: Callable[[int, int], None], count: int, ring_size: int | None) -> bool:
    """Memory is read after the first fifth, which fills the ring and the rows, and at the end."""
    fifth = count // 5

    def growth_mb() -> float:
        work(0, fifth)
        before = resident_mb()
        work(fifth, count - fifth)
        return resident_mb() - before

    if ring_size is None:
        growth, counted = growth_mb(), count
    else:
        with whichloop.trace(ring_size=ring_size) as profile:
            growth = growth_mb()
        counted = sum(loop.calls for loop in profile.loops)
    detail = "" if ring_size is None else f"{counted:,} counted, "
    print(f"{count:,} {work.__name__}: {detail}memory {growth:+.1f} MB", flush=True)
    return counted == count and growth < ALLOWED_GROWTH_MB


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    results = [
        soak(calls, 100_000_000, 65_536),
        soak(two_threads, 20_000_000, 64),
        soak(traces, 10_000, None),
        *(soak(work, 1_000_000, 65_536) for work in (shapes, sites, regions)),
    ]
    sys.exit(0 if all(results) else "a count was wrong, or memory grew")


if __name__ == "__main__":
    main()
