"""Run NumPy's installed accuracy and umath tests with every loop replaced, at every length.

    python benchmarks/kernels_numpy_tests.py [TARGET]

accelerate() alone would leave their short arrays, and any loop that lost its trial, to NumPy.
"""

import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import whichloop
from whichloop import kernels
from whichloop.frontends import accelerate as acceleration

TESTS = ["test_umath_accuracy.py", "test_umath.py"]


def main() -> int:
    target = sys.argv[1] if len(sys.argv) > 1 else kernels.current_target()
    folder = Path(np.__file__).parent / "_core" / "tests"
    with (
        mock.patch.object(acceleration, "MARGINS", {1: 0}),
        kernels.use_target(target),
        whichloop.accelerate() as report,
    ):
        assert not report.kept
        options = [
            "-q",
            "--tb=short",
            "--disable-warnings",
            "-p",
            "no:cacheprovider",
            f"--rootdir={folder}",
        ]
        return pytest.main([*options, *(str(folder / name) for name in TESTS)])


if __name__ == "__main__":
    sys.exit(main())
