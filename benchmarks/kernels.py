"""Time the kernels beside their peers: function x dtype x layout x size, in ns per element.

    python benchmarks/kernels.py --target X86_V4
    python benchmarks/kernels.py --target X86_V3 --sizes 32768 --functions log sin

Every library is held to one thread and to the target's instructions. Peers that are not installed
are left out. `ratio` is the fastest peer's time over the kernel's.
"""

import argparse
import os
import sys
from itertools import product
from statistics import geometric_mean
from time import perf_counter_ns
from typing import Any

from tabulate import tabulate

# The libraries read these as they load, so they are imported late.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MKL_THREADING_LAYER": "SEQUENTIAL"}
AVX2_ONLY = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}
DTYPES = ["float32", "float64", "complex64", "complex128"]
LAYOUTS = ["contiguous", "strided", "reversed", "broadcast", "in place"]
RANGES = {
    **dict.fromkeys(["log", "log2", "log10", "log1p", "power"], (0.01, 100)),
    **dict.fromkeys(["arcsin", "arccos", "arctanh"], (-1, 1)),
    "arccosh": (1, 100),
    **dict.fromkeys(["tanh", "erf"], (-4, 4)),
}


def has_cell(ufunc: Any, dtype: str, layout: str) -> bool:
    code = "fdFD"[DTYPES.index(dtype)]
    return any(
        types[0] == code
        and (layout != "in place" or types[-1] == code)
        and (layout != "broadcast" or ufunc.nin == 2)
        for types in ufunc.types
    )


def operands(name: str, dtype: str, layout: str, size: int) -> list[Any]:
    """The inputs and the output. Only a second input is broadcast."""
    import numpy as np

    from whichloop import kernels

    rng, ufunc = np.random.default_rng(0), getattr(kernels, name)
    row = size if ufunc.signature is None else min(size, 512 if size % 1000 else 1000)
    shape = (size,) if row == size else (size // row, row)
    inputs = []
    for low, high in [RANGES.get(name, (-10, 10)), (-5, 5)][: ufunc.nin]:
        real = np.finfo(dtype).dtype
        values = rng.uniform(low, high, 2 * min(size, 100_003)).astype(real).view(dtype)
        values = np.resize(values, shape)
        if layout == "strided":
            values = values.repeat(2, axis=-1)[..., ::2]
        inputs.append(values[..., ::-1] if layout == "reversed" else values)
    if layout == "broadcast":
        inputs[1] = np.array(1.7, dtype)
    return [*inputs, np.ones_like(ufunc(*inputs), order="C")]


def time_cell(name: str, dtype: str, layout: str, size: int, target: str) -> dict[str, float]:
    """The best of several interleaved rounds for each contender, whose results must agree."""
    import numpy as np
    from kernels_peers import native, python_peers

    from whichloop import kernels

    ufunc = getattr(kernels, name)
    contenders = {"kernels": ufunc, **python_peers(name), **native(name, dtype, target, ufunc.nin)}
    *inputs, out = operands(name, dtype, layout, size)
    expected = ufunc(*inputs)
    outs = [out.copy() for _ in range(max(1, min(50, 4096 // size)))]
    calls = [(out if layout == "in place" else inputs[0], *inputs[1:], out) for out in outs]
    arguments = dict.fromkeys(contenders, calls)
    if layout == "reversed":
        contenders.pop("torch", None)  # it has no negative strides
    if "torch" in contenders:
        arguments["torch"] = [tuple(map(sys.modules["torch"].from_numpy, c)) for c in calls]
    best = dict.fromkeys(contenders, float("inf"))
    for turn in range(2 if size > 1_000_000 else 12):
        for peer, function in contenders.items():
            for _ in range(1 if size > 1_000_000 else 3):
                if layout == "in place":
                    for out in outs:
                        out[...] = inputs[0]
                start = perf_counter_ns()
                for call in arguments[peer]:
                    result = function(*call)
                best[peer] = min(best[peer], (perf_counter_ns() - start) / len(calls) / size)
            if turn == 0:
                got = result if isinstance(result, np.ndarray) else outs[-1]
                assert np.allclose(got.flat[:999], expected.flat[:999], 1e-4, 1e-5), (peer, name)
    return best


def summary(rows: list[dict[str, Any]]) -> dict[str, Any]:
    contiguous = [row["ratio"] for row in rows if row["layout"] == "contiguous"]
    over_numpy = [row["NumPy"] / row["kernels"] for row in rows if "NumPy" in row]
    over_precise = [
        min(row[peer] for peer in peers) / row["kernels"]
        for row in rows
        if (peers := {"SLEEF", "MKL"} & row.keys())  # the peers that also promise 1 ULP
    ]
    return {
        "size": rows[0]["size"],
        "over fastest peer": geometric_mean(row["ratio"] for row in rows),
        "contiguous only": geometric_mean(contiguous) if contiguous else None,
        "over SLEEF and MKL": geometric_mean(over_precise) if over_precise else None,
        "over NumPy": geometric_mean(over_numpy) if over_numpy else None,
        "cells lost": f"{sum(row['ratio'] < 1 for row in rows)} of {len(rows)}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--target", choices=["X86_V4", "X86_V3"], required=True)
    parser.add_argument("--functions", nargs="+")
    parser.add_argument("--dtypes", nargs="+", choices=DTYPES, default=DTYPES)
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=LAYOUTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[16, 1000, 32768, 10_000_000])
    options = parser.parse_args()
    os.environ |= ONE_THREAD | (AVX2_ONLY if options.target == "X86_V3" else {})

    from whichloop import kernels

    names = options.functions or [n for n in kernels.__all__ if hasattr(getattr(kernels, n), "nin")]
    summaries = []
    for size in options.sizes:
        rows = []
        for name, dtype, layout in product(names, options.dtypes, options.layouts):
            if not has_cell(getattr(kernels, name), dtype, layout):
                continue
            with kernels.use_target(options.target):
                times = time_cell(name, dtype, layout, size, options.target)
            ratio = min(t for peer, t in times.items() if peer != "kernels") / times["kernels"]
            cell = {"function": name, "dtype": dtype, "layout": layout, "size": size}
            rows.append({**cell, "ratio": ratio, **times})
        print(tabulate(rows, "keys", floatfmt=".3f"), end="\n\n", flush=True)
        summaries.append(summary(rows))
    print("Geometric means", tabulate(summaries, "keys", floatfmt=".2f"), sep="\n")


if __name__ == "__main__":
    main()
