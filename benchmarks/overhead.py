"""What tracing costs: a call beside cProfile, large arrays, after the end, import and entry."""

import cProfile
import statistics
import subprocess
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial

import numpy as np
from tabulate import tabulate
from timing import added, interleaved, slowdown

import whichloop

SETTINGS = {"plain": nullcontext, "trace": whichloop.trace, "cProfile": cProfile.Profile}
SMALL_CALLS = [
    "np.add(a, b)",
    "a + b",
    "np.add(a, b, out=c)",
    "np.multiply(c, 1.0, c)",
    "np.sqrt(a)",
    "a.sum()",
    "m @ m",
    "np.dot(a, b)",
    "np.where(mask, a, b)",
    "a[index]",
    "c[2:6] = 1.0",
    "a.copy()",
    "np.zeros(8)",
    "rng.random(8)",
    "a[2:6]",
    "m.reshape(-1)",
    "np.asarray(a)",
]
LARGE_CALLS = ["np.add(a, b)", "np.add(a, b, out=c)", "np.exp(a)", "a.sum()", "a.copy()", "a[mask]"]


def repeater(statement: str, size: int, calls: int) -> partial[float]:
    """cProfile records functions and no ufunc, so each call is in a function of its own."""
    rng = np.random.default_rng(0)
    names = {"np": np, "rng": rng, "m": rng.random((3, 3)), "index": np.arange(4)}
    names |= {name: rng.random(size) for name in "abc"} | {"mask": rng.random(size) < 0.5}
    exec(f"def call(): {statement}", names)
    return partial(timeit.Timer(names["call"]).timeit, calls)


def small_calls(calls: int = 20_000) -> str:
    rows = []
    for statement in SMALL_CALLS:
        times = interleaved(repeater(statement, 8, calls), SETTINGS, 31)
        plain = statistics.median(times["plain"])
        ours, theirs = added(times, "trace"), added(times, "cProfile")
        rows.append([statement, *(t / calls * 1e9 for t in (plain, ours, theirs)), ours / theirs])
    headers = ["8 elements", "ns", "trace adds", "cProfile adds", "ratio (goal 0.25)"]
    return tabulate(rows, headers, floatfmt=["", ".0f", ".0f", ".0f", ".2f"])


def bare_loop(calls: int = 20_000) -> str:
    """With no function around it, cProfile has nothing to record."""
    timer = timeit.Timer("np.add(a, a)", globals={"np": np, "a": np.ones(8)})
    times = interleaved(partial(timer.timeit, calls), SETTINGS, 31)
    ours, theirs = (added(times, name) / calls * 1e9 for name in ("trace", "cProfile"))
    return f"np.add in a bare loop: trace adds {ours:.0f} ns; cProfile, blind to it, {theirs:.0f}"


def large_calls(calls: int = 1000) -> str:
    rows = []
    for statement in LARGE_CALLS:
        settings = {name: SETTINGS[name] for name in ("plain", "trace")}
        times = interleaved(repeater(statement, 100_000, calls), settings, 31)
        plain = statistics.median(times["plain"]) / calls * 1e6
        rows.append([statement, plain, 100 * (slowdown(times, "trace") - 1)])
    return tabulate(rows, ["100,000 elements", "µs", "trace adds % (goal 2)"], floatfmt=".1f")


def after_the_end(calls: int = 20_000) -> float:
    """For a new process. A statement that no hook touches takes the machine's drift out."""
    work, control = repeater("np.add(a, b)", 8, calls), repeater("a.T.T.T", 8, calls)

    def relative() -> float:
        return statistics.median(work() / control() for _ in range(101))

    before = relative()
    with whichloop.trace():
        work()
    return relative() / before


def in_fresh_interpreter(statement: str) -> float:
    program = (
        f"import time, numpy; t = time.perf_counter()\n{statement}\nprint(time.perf_counter() - t)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program]) for _ in range(7)]
    return statistics.median(map(float, runs)) * 1e3


def second_trace() -> float:
    times = []
    for _ in range(51):
        start = time.perf_counter()
        with whichloop.trace():
            np.add(1.0, 2.0)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def main() -> None:
    print(small_calls(), bare_loop(), large_calls(), sep="\n\n", end="\n\n")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        after = statistics.median(pool.map(after_the_end, [20_000] * 5))
    print(f"np.add after a trace, against before the first: {after:.3f}x")
    print(f"import whichloop: {in_fresh_interpreter('import whichloop'):.1f} ms (goal 30)")
    first = in_fresh_interpreter("import whichloop\nwith whichloop.trace(): pass")
    print(f"import and first trace: {first:.1f} ms")
    print(f"a later trace, in and out: {second_trace():.2f} ms (goal 5)")
    import scipy.stats  # noqa: F401
    import sklearn.mixture  # noqa: F401

    print(f"the same with SciPy and scikit-learn loaded: {second_trace():.2f} ms")


if __name__ == "__main__":
    main()
