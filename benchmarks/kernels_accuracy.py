"""Measure each kernel's worst error, in ULP, on each target of this CPU.

    python benchmarks/kernels_accuracy.py float64                 # 10 million points + hard cases
    python benchmarks/kernels_accuracy.py float32 --exhaustive    # every float; takes a while
    python benchmarks/kernels_accuracy.py complex128              # each part on its own

The reference for float64 is long double. For float32 it is NumPy in float64; when
exhaustive, it is the float64 kernel, which is many times quicker on extreme values.
Exits with 1 if any error is over 1 ULP.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from whichloop import kernels

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from accuracy import CASES, CHUNK, Arguments, Floats, reference, sampled, worst_errors


def float64_kernel(name: str, arguments: Arguments) -> Floats:
    return getattr(kernels, name)(*arguments, dtype=np.float64)


def every_float32() -> Iterator[Arguments]:
    offsets = np.arange(2 * CHUNK, dtype=np.uint32)
    for start in range(0, 1 << 32, offsets.size):
        yield ((offsets + np.uint32(start)).view(np.float32),)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dtype", choices=dict.fromkeys(dtype for _, dtype in CASES))
    parser.add_argument("--functions", nargs="+", choices=dict(CASES))
    targets = kernels.available_targets()
    parser.add_argument("--targets", nargs="+", choices=targets, default=targets)
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--exhaustive", action="store_true", help="for float32 and one argument")
    options = parser.parse_args()
    if options.exhaustive and options.dtype != "float32":
        parser.error("--exhaustive needs float32")
    passed = True
    for name, dtype in CASES:
        if dtype != options.dtype or name not in (options.functions or [name]):
            continue
        every = options.exhaustive and getattr(kernels, name).nin == 1
        batches = every_float32() if every else sampled(name, options.dtype, options.points)
        worst = worst_errors(name, batches, options.targets, float64_kernel if every else reference)
        cells = [f"{target} {error:.3f}" for target, (error, _) in worst.items()]
        error, arguments = max(worst.values())
        print(f"{name:9}", *cells, f"worst at {arguments}", sep="   ", flush=True)
        passed &= error <= 1
    return not passed


if __name__ == "__main__":
    sys.exit(main())
