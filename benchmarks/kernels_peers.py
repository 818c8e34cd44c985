"""The kernels' peers, as far as they are installed, each called as f(*inputs, out)."""

import ctypes
import ctypes.util
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from whichloop import kernels

Call = Callable[..., object]

VECTOR_BYTES = {"X86_V4": 64, "X86_V3": 32}


@cache
def library(name: str) -> ctypes.CDLL | None:
    """Found as the linker would: LD_LIBRARY_PATH selects a copy."""
    found = ctypes.util.find_library(name)
    return ctypes.CDLL(found) if found else None


@cache
def wrapper(dtype: str, target: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, f"{dtype}.so")
        real = "float" if dtype == "float32" else "double"
        command = ["cc", "-O3", "-shared", "-fPIC", f"-march=x86-64-v{target[-1]}", "-o", built]
        command += [f"-DREAL={real}", f"-DVECTOR_BYTES={VECTOR_BYTES[target]}"]
        command += [f"-I{np.get_include()}", f"-I{sysconfig.get_path('include')}"]
        subprocess.run([*command, Path(__file__).with_suffix(".c")], check=True)
        make = ctypes.PyDLL(str(built)).make_ufunc
    make.restype = ctypes.py_object
    return make


def native(name: str, dtype: str, target: str, arguments: int) -> dict[str, Call]:
    """SLEEF's 1-ULP functions, MKL VML in its default high-accuracy mode, and libmvec (4 ULP)."""
    if np.dtype(dtype).kind == "c":
        return {}
    c_name = "pow" if name == "power" else name.replace("arc", "a")
    single, wide = dtype == "float32", target == "X86_V4"
    lanes = VECTOR_BYTES[target] // np.dtype(dtype).itemsize
    symbols = {
        ("SLEEF", "sleef"): f"Sleef_{c_name}{'df'[single]}{lanes}_u10avx{'512f' if wide else '2'}",
        ("MKL", "mkl_rt"): f"v{'ds'[single]}{'Ln' if name == 'log' else c_name.capitalize()}",
        ("libmvec", "mvec"): f"_ZGV{'de'[wide]}N{lanes}{'v' * arguments}_{c_name}{'f' * single}",
    }
    return {
        peer: wrapper(dtype, target)(function, arguments, peer == "MKL")
        for (peer, file), symbol in symbols.items()
        if (function := getattr(library(file), symbol, None))
    }


def numpy_softmax(x: np.ndarray, out: np.ndarray) -> None:
    np.exp(np.subtract(x, x.max(axis=-1, keepdims=True), out), out)
    out /= out.sum(axis=-1, keepdims=True)


def numpy_log_softmax(x: np.ndarray, out: np.ndarray) -> None:
    np.subtract(x, x.max(axis=-1, keepdims=True), out)
    out -= np.log(np.exp(out).sum(axis=-1, keepdims=True))


def python_peers(name: str) -> dict[str, Call]:
    """torch's entry takes tensors."""
    peers: dict[str, Call] = {}
    by_rows = {"softmax": numpy_softmax, "log_softmax": numpy_log_softmax}
    if function := by_rows.get(name) or getattr(np, name, None):
        peers["NumPy"] = function
    if find_spec("scipy") and not hasattr(np, name):
        special = getattr(import_module("scipy.special"), name)
        peers["SciPy"] = (lambda x, out: special(x, axis=-1)) if name in by_rows else special
    if find_spec("torch") and name != "cbrt":
        op = getattr(import_module("torch"), {"power": "pow", "expit": "sigmoid"}.get(name, name))
        if name in by_rows:
            peers["torch"] = lambda x, out: op(x, -1, out=out)
        elif getattr(kernels, name).nin == 2:
            peers["torch"] = lambda x, y, out: op(x, y, out=out)
        else:
            peers["torch"] = lambda x, out: op(x, out=out)
    return peers
