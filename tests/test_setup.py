"""A build that cannot succeed says why before it compiles anything."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("Cython")


@pytest.mark.parametrize(
    ("change", "environment", "words"),
    [
        ("sys.platform = 'win32'", {}, "wsl --install"),
        ("sys.implementation.name = 'pypy'", {}, "needs CPython"),
        ("", {"_PYTHON_HOST_PLATFORM": "linux-ppc64le"}, "not linux-ppc64le"),
        ("", {"CC": "no-such-compiler -O2"}, "`no-such-compiler` was not found"),
    ],
)
def test_an_unsupported_platform_is_refused(change, environment, words):
    program = f"import runpy, sys, numpy, setuptools.command.build_ext, Cython.Build\n{change}\n"
    done = subprocess.run(
        [sys.executable, "-c", program + "runpy.run_path('setup.py')"],
        cwd=Path(__file__).parents[1],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr
