"""Build the native modules: the recorder, the observer, and the kernels once per CPU target."""

import os
import runpy
from glob import glob
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

# Targeting the oldest supported C API makes one binary serve every NumPy 2.x.
NUMPY_API = [
    ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
    ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
]

FLAGS = [
    *("-O3", "-fno-tree-vectorize", "-fno-plt", "-g0"),
    "-fno-lto",  # some Pythons ask for it, and it parts the stubs in assembly from their users
    # A traced call is fast only as one function. These are GCC's limits; Clang passes over them.
    "--param=max-inline-insns-single=1000",
    "--param=inline-unit-growth=400",
    "--param=large-function-growth=400",
]


def native_module(module: str, source: str) -> Extension:
    """The private parts of pyx/NAME.pyx are in pyx/NAME/."""
    name = Path(source).stem
    return Extension(
        module,
        [source],
        depends=glob(f"pyx/{name}/**/*.h", recursive=True) + glob("pyx/*.h"),
        include_dirs=["pyx"],
        extra_compile_args=FLAGS,
    )


extensions = [
    native_module("whichloop._recorder", "pyx/recorder.pyx"),
    native_module("whichloop.native._observer", "pyx/observer.pyx"),
    native_module("whichloop.frontends._endings", "pyx/endings.pyx"),
]
extensions += runpy.run_path("kernels/extensions.py")["extensions"]()
for extension in extensions:
    extension.include_dirs.append(numpy.get_include())
    extension.define_macros += NUMPY_API

setup(
    ext_modules=cythonize(
        extensions,
        build_dir=f"build/cython-numpy{numpy.__version__}",  # the C depends on NumPy's .pxd files
        include_path=["profiler", "pyx", "kernels"],
        compiler_directives={"language_level": 3},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
