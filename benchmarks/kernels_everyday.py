"""Time everyday NumPy calls with and without accelerate(), from 1 to 10 million elements.

Each call runs in every layout. The last group is of calls for which there is no kernel.
"""

import argparse
import re
import timeit
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from math import isqrt
from statistics import geometric_mean
from time import thread_time

import numpy as np
from tabulate import tabulate

import whichloop

SIZES = [1, 12, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000]
# a, b and out are float64; f is float32, h float16, i int64, u uint8, z complex and m bool.
DTYPES = dict(a="d", b="d", out="d", f="f", h="e", i="l", u="B", z="D", m="?")
CALLS = {
    "arithmetic": [
        *("a + b", "a * 2.0", "a / b", "a * a + a * 2.0", "np.add(a, b, out=out)", "-a", "abs(a)"),
        *("a**2", "np.sqrt(a)", "f * f", "i + i", "i * 3", "u + u", "a + f", "i * 0.5", "h + h"),
    ],
    "comparisons": [
        *("a < b", "f > 0.5", "i == 3", "m & m", "~m", "np.maximum(a, 0)", "np.minimum(f, f)"),
        *("np.clip(a, 0.2, 0.8)", "np.where(m, a, b)", "np.where(m, 0, f)"),
    ],
    "maths": ["np.exp(a)", "np.log(f)", "np.sin(a)", "np.tanh(f)", "a**1.5"],
    "reductions": [
        *("a.sum()", "np.sum(f)", "a.sum(0)", "a.sum(-1)", "a.mean(0)", "a.max()", "f.min(-1)"),
        *(
            "a.max(0)",
            "i.sum()",
            "i.max(-1)",
            "u.sum()",
            "m.sum()",
            "m.any()",
            "m.all(-1)",
            "a.std()",
        ),
    ],
    "indexing": ["a[0]", "a[1:]", "out[:] = a", "out[:] = 0", "a[m]", "out[m] = 0", "a[i]"],
    "new arrays": ["a.copy()", "a.astype('f')", "np.zeros(a.shape)"],
    "others": [
        *(
            "z * z",
            "i // 3",
            "np.floor(a)",
            "np.isnan(a)",
            "np.cumsum(a)",
            "a.prod()",
            "np.add(a, b, out=out, where=m)",
        ),
    ],
}


def grid(n: int, columns: int) -> tuple[int, int]:
    return max(n // columns, 1), min(n, columns)


Make = Callable[..., np.ndarray]
LAYOUTS: dict[str, Callable[[Make, int, str], np.ndarray]] = {
    "contiguous": lambda make, n, _: make(n),
    "step 2": lambda make, n, _: make(2 * n)[::2],
    "reversed": lambda make, n, _: make(n)[::-1],
    "inner block": lambda make, n, _: make(isqrt(n) + 2, isqrt(n) + 2)[1:-1, 1:-1],
    "Fortran": lambda make, n, _: make(*grid(n, isqrt(n))).T,
    "b transposed": lambda make, n, name: make(isqrt(n), isqrt(n)).transpose(
        (1, 0) if name == "b" else (0, 1)
    ),
    "3 columns": lambda make, n, name: make(3) if name == "b" else make(max(n // 3, 1), 3),
    "3 of 4 columns": lambda make, n, _: make(max(n // 3, 1), 4)[:, :3],
}


def operands(layout: str, n: int) -> dict[str, object]:
    rng = np.random.default_rng(0)

    def maker(code: str) -> Make:
        def make(*shape: int) -> np.ndarray:
            values = rng.uniform(0.05, 0.95, shape)
            if code in "lB":
                return (values * min(shape[0] // 4, 100)).astype(code)
            return values < 0.5 if code == "?" else values.astype(code)

        return make

    arrays = {name: LAYOUTS[layout](maker(code), n, name) for name, code in DTYPES.items()}
    return {"np": np, **arrays}


def least_times(timer: timeit.Timer, number: int, rounds: int) -> np.ndarray:
    """Plain and accelerated. A large call needs a few runs to settle in the caches."""
    best = np.full(2, np.inf)
    for _ in range(rounds):
        for side, context in enumerate([nullcontext, whichloop.accelerate]):
            with context():
                best[side] = min(best[side], *timer.repeat(4, number))
    return best / number


def rows_of(layout: str, n: int, pattern: str, rounds: int) -> Iterator[tuple]:
    """A loss may be noise, so both sides of one get four times as many rounds again."""
    names = operands(layout, n)
    for group, calls in CALLS.items():
        for call in filter(re.compile(pattern).search, calls):
            if call == "a[i]" and names["a"].ndim > 1:
                continue
            timer = timeit.Timer(call, timer=thread_time, globals=names)
            number = 300 if call in ("a[0]", "a[1:]") else max(1, min(300, 200_000 // n))
            best = least_times(timer, number, rounds)
            if best[0] < 0.95 * best[1]:
                best = np.minimum(best, least_times(timer, number, 4 * rounds))
            yield best[0] / best[1], group, call, layout, n, *(1e9 * best)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=LAYOUTS)
    parser.add_argument("--calls", default="", help="a regular expression")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--top", type=int, default=15, help="slowest cases to list")
    options = parser.parse_args()
    np.seterr(all="ignore")
    rows = [
        row
        for n in options.sizes
        for layout in options.layouts
        for row in rows_of(layout, n, options.calls, options.rounds)
    ]
    means = [
        [
            group,
            *(
                geometric_mean(r[0] for r in rows if (r[1], r[4]) == (group, n))
                for n in options.sizes
            ),
        ]
        for group in dict.fromkeys(row[1] for row in rows)
    ]
    print(tabulate(means, ["speed-up", *options.sizes], floatfmt=".2f"), end="\n\n")
    print(f"{sum(row[0] < 0.95 for row in rows)} of {len(rows)} cases are below 0.95")
    headers = ["speed-up", "group", "call", "layout", "elements", "plain ns", "accelerated ns"]
    print(tabulate(sorted(rows)[: options.top], headers, floatfmt=(".2f", *[".0f"] * 6)))


if __name__ == "__main__":
    main()
