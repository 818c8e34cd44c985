"""Sample at a very high rate while threads make and tear down frames and code. It must not crash.

python checks/stress.py [--seconds 600] [--rate 10000]
"""

import argparse
import asyncio
import functools
import os
import threading
import time
from collections.abc import Callable, Iterator

import numpy as np

import whichloop
from whichloop import _recorder
from whichloop.profile import resolved

X, SQUARE = np.ones(600), np.ones((120, 120))
PLUS_ONE = np.frompyfunc(lambda value: value + 1, 1, 1)


def callbacks() -> None:
    sorted(range(200), key=lambda n: functools.reduce(lambda a, b: a + b, map(abs, (n, -n))))


def numbers(depth: int) -> Iterator[int]:
    yield depth
    if depth:
        yield from numbers(depth - 1)


def recursion(depth: int = 700) -> int:
    """Deep enough for the interpreter to map and unmap chunks of its stack."""
    return recursion(depth - 1) if depth else sum(numbers(40))


def compiling() -> None:
    name = f"f{time.perf_counter_ns() % 100_000}"
    exec(compile(f"def {name}(): return sum(n for n in range(300))\n{name}()", name, "exec"), {})


def raising(depth: int = 20) -> None:
    try:
        return raising(depth - 1) if depth else {}[0]
    except KeyError:
        if depth < 20:
            raise


def ops() -> None:
    with whichloop.region(f"step {time.perf_counter_ns() % 1000}"):
        np.sin(X) + X, SQUARE @ SQUARE, PLUS_ONE(X[:50])


def tasks() -> None:
    async def task() -> None:
        await asyncio.sleep(0)
        callbacks()

    async def several() -> None:
        await asyncio.gather(task(), task())

    asyncio.run(several())


def brief_thread() -> None:
    thread = threading.Thread(target=lambda: (ops(), callbacks()))
    thread.start()
    thread.join()


WORKS: list[Callable[[], object]] = [
    callbacks,
    recursion,
    compiling,
    raising,
    ops,
    tasks,
    brief_thread,
]


def work_until(end: float) -> None:
    while time.monotonic() < end:
        for work in WORKS:
            for _ in range(20):
                work()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--rate", type=int, default=10_000)
    options = parser.parse_args()
    _recorder.tune_sampler(10**9 // options.rate)
    end, samples, cpu = time.monotonic() + options.seconds, 0, 0.0
    while time.monotonic() < end:
        until = min(time.monotonic() + 60, end)
        with whichloop.trace() as profile:
            threads = [threading.Thread(target=work_until, args=[until]) for _ in range(2)]
            for thread in threads:
                thread.start()
            work_until(until)
            for thread in threads:
                thread.join()
        data = resolved(profile).data
        samples += sum(each.count for each in data.samples if each.kind != "waiting")
        cpu += (data.cpu_ms or 0) / 1e3
    with open("/proc/self/statm") as file:
        resident = int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    print(f"{samples:,} samples in {cpu:.0f} CPU seconds; {resident:.0f} MB resident")


if __name__ == "__main__":
    main()
