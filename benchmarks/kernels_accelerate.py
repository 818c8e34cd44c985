"""Time the maths functions with and without accelerate(), and list those that it slows most.

Covers every replaced loop at many lengths, in awkward layouts and on awkward values.
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from statistics import geometric_mean
from time import perf_counter_ns

import numpy as np
import scipy.special  # noqa: F401  (so that its loops are replaced too)
from tabulate import tabulate

import whichloop

SIZES = [1, 2, 4, 7, 16, 100, 1000, 32768, 1_000_000]
N = 8192
Call = Callable[[], object]


def cases(ufunc: np.ufunc, dtype: str) -> Iterator[tuple[str, str, int, Call]]:
    """(group, case, elements, call)"""
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    values = rng.uniform(0.05, 0.95, 2 * max(SIZES)).astype(info.dtype).view(dtype)
    values += ufunc is np.arccosh
    result_type = ufunc(*[values[0]] * ufunc.nin).dtype

    def call(x: np.ndarray, **keywords: np.ndarray) -> Call:
        others = [values[-x.size :].reshape(x.shape)] * (ufunc.nin - 1)
        return partial(ufunc, x, *others, **{"out": np.zeros_like(x, result_type), **keywords})

    for size in SIZES:
        yield "short" if size <= 16 else "sizes", str(size), size, call(values[:size])
    yield "layouts", "step 2", N, call(values[: 2 * N : 2])
    yield "layouts", "step 7", N, call(values[: 7 * N : 7])
    yield "layouts", "reversed", N, call(values[N:0:-1])
    yield "layouts", "output step 2", N, call(values[:N], out=np.zeros(2 * N, result_type)[::2])
    yield "layouts", "3 columns", N, call(values[: 4 * N].reshape(-1, 8)[:, :3])
    yield "layouts", "20 columns", N, call(values[: 2 * N].reshape(-1, 32)[:, :20])
    if hasattr(np, ufunc.__name__):  # with a mask, the loops of SciPy 1.17 write out of bounds
        yield "layouts", "where=", N, call(values[:N], where=rng.random(N) > 0.5)
    if ufunc in (np.hypot, np.logaddexp):
        yield "layouts", "reduce", N, partial(ufunc.reduce, values[:N])
    awkward = {
        "zero": 0,
        "NaN": np.nan,
        "-inf": -np.inf,
        "negative": -1000 * values[:N],
        "huge": info.max * values[:N] / 4,
        "subnormal": info.smallest_normal * values[:N],
    }
    for name, value in awkward.items():
        for share in (0.05, 1):
            mixed = np.where(rng.random(N) < share, value, values[:N]).astype(dtype)
            yield "values", f"{share:.0%} {name}", N, call(mixed)


def best_ns(call: Call, elements: int) -> float:
    repeats, best = range(max(1, min(100, 4000 // elements))), float("inf")
    for _ in range(1 if elements > 100_000 else 4):
        start = perf_counter_ns()
        for _ in repeats:
            call()
        best = min(best, (perf_counter_ns() - start) / len(repeats))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--top", type=int, default=10, help="slowest cases to list in each group")
    parser.add_argument("--functions", nargs="+")
    options = parser.parse_args()
    np.seterr(all="ignore")
    with whichloop.accelerate() as report:
        print(report, end="\n\n")
    groups: dict[str, list[tuple[float, str, str, str, float, float]]] = {}
    for loop in report.replaced:
        library, _, name = loop.function.rpartition(".")
        if name not in (options.functions or [name]):
            continue
        listed = list(cases(getattr(import_module(library), name), loop.dtype))
        times = np.full((2, len(listed)), np.inf)
        for _ in range(7):
            for side, context in enumerate([nullcontext, whichloop.accelerate]):
                with context():
                    times[side] = np.fmin(times[side], [best_ns(c, n) for _, _, n, c in listed])
        for (group, case, _, _), (plain, fast) in zip(listed, times.T, strict=True):
            groups.setdefault(group, []).append((plain / fast, name, loop.dtype, case, plain, fast))
    for group, rows in groups.items():
        slower = sum(row[0] < 0.95 for row in rows)
        mean = geometric_mean(row[0] for row in rows)
        print(f"{group}: mean speed-up {mean:.2f}; {slower} of {len(rows)} are under 0.95")
        headers = ["speed-up", "function", "dtype", "case", "plain ns", "accelerated ns"]
        print(tabulate(sorted(rows)[: options.top], headers, floatfmt=".2f"), end="\n\n")


if __name__ == "__main__":
    main()
