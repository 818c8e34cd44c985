"""Run NumPy's installed accuracy and umath tests under accelerate().

python benchmarks/kernels_numpy_tests.py [TARGET]
"""

import sys
from pathlib import Path

import numpy as np
import pytest

import whichloop
from whichloop import kernels

TESTS = ["test_umath_accuracy.py", "test_umath.py"]
OPTIONS = ["-q", "--tb=short", "--disable-warnings", "-p", "no:cacheprovider"]


def main() -> int:
    target = sys.argv[1] if len(sys.argv) > 1 else kernels.current_target()
    folder = Path(np.__file__).parent / "_core" / "tests"
    with kernels.use_target(target), whichloop.accelerate():
        return pytest.main([*OPTIONS, f"--rootdir={folder}", *(str(folder / t) for t in TESTS)])


if __name__ == "__main__":
    sys.exit(main())
