"""The public Cython interface, through the worked example."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import whichloop

X = np.array([3.0, 1.0, -4.0, 1.0, -5.0, 9.0])


@pytest.fixture(scope="module")
def own_kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "own_kernel"
    shutil.copytree(Path(__file__).parents[2] / "examples" / "own_kernel", folder)
    environment = {"CFLAGS": "-O0", "PYTHONPATH": str(Path(whichloop.__file__).parents[1])}
    command = [sys.executable, "setup.py", "build_ext", "--inplace"]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return __import__("own_kernel")


def paths(profile, op):
    loops = [loop for loop in profile.loops if loop.op == op]
    return [(loop.branch, loop.calls, loop.evidence) for loop in loops]


def test_the_kernels_work_outside_a_trace(own_kernel):
    assert list(own_kernel.relu(X)) == [3, 1, 0, 1, 0, 9]
    assert own_kernel.first_negative(X) == 2


def test_a_ufunc_declares_its_branch(own_kernel):
    with whichloop.trace() as profile:
        own_kernel.relu(X)
        own_kernel.relu(X[::2])
    assert paths(profile, "relu") == [("contiguous", 1, "declared"), ("strided", 1, "declared")]
    loop = next(loop for loop in profile.loops if loop.op == "relu")
    assert (loop.symbol, loop.target, loop.ran) == ("relu_loop", "baseline", "scalar")


def test_a_plain_function_becomes_an_op(own_kernel):
    with whichloop.trace() as profile:
        for x in X, X, X[:2]:
            own_kernel.first_negative(x)
    assert paths(profile, "first_negative") == [
        ("found", 2, "declared"),
        ("not found", 1, "declared"),
    ]
    loop = next(loop for loop in profile.loops if loop.op == "first_negative")
    assert (loop.file, loop.shapes) == (__file__, "(6,)")


def test_an_op_that_raises_leaves_the_trace_in_order(own_kernel):
    with whichloop.trace() as profile:
        with pytest.raises(ValueError, match="dtype mismatch"):
            own_kernel.first_negative(np.ones(3, int))
        np.sqrt(X[:2])
    assert [call[1] for call in paths(profile, "first_negative")] == [1]
    assert (profile.events()["depth"] == 0).all()
