"""Build the native modules: the recorder, the observer, and the kernels once per CPU target."""

import os
import platform
import runpy
import shlex
import shutil
import sys
import sysconfig
from glob import glob
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

MACHINES = ("x86_64", "aarch64", "arm64")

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


def refusal() -> str | None:
    """Why this platform cannot have whichloop."""
    if sys.platform in ("win32", "cygwin"):
        return (
            "whichloop does not run on Windows itself. Use it in WSL 2: run `wsl --install`, "
            "and install whichloop in the Linux that this sets up."
        )
    if sys.implementation.name != "cpython":
        return f"whichloop needs CPython, and this is {platform.python_implementation()}."
    if not sysconfig.get_platform().endswith(MACHINES) or sys.maxsize < 1 << 32:
        return f"whichloop needs 64-bit Python on x86-64 or ARM, not {sysconfig.get_platform()}."
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))[0]
    if not shutil.which(compiler):
        return f"Building whichloop needs GCC or Clang, and `{compiler}` was not found. Set CC."
    return None


def choose_one_architecture() -> None:
    """A universal2 Python would compile each module for both, but kernels are for one CPU."""
    system, _, machine = sysconfig.get_platform().rpartition("-")
    if system.startswith("macosx") and machine not in MACHINES:
        os.environ["ARCHFLAGS"] = f"-arch {platform.machine()}"
        os.environ["_PYTHON_HOST_PLATFORM"] = f"{system}-{platform.machine()}"


class BuildWithoutRunpath(build_ext):
    """Python passes on its own search path, which means nothing on another machine."""

    def build_extensions(self) -> None:
        linker = self.compiler.linker_so
        linker[:] = [each for each in linker if not each.startswith(("-Wl,-rpath,", "-Wl,-rpath="))]
        super().build_extensions()


def native_module(module: str, source: str) -> Extension:
    """The private parts of pyx/NAME.pyx are in pyx/NAME/."""
    name = Path(source).stem
    return Extension(
        module,
        [source],
        depends=glob(f"pyx/{name}/**/*.h", recursive=True) + glob("pyx/*.h"),
        include_dirs=["pyx"],
        libraries=["dl", "pthread"],  # apart from libc until glibc 2.34
        extra_compile_args=FLAGS,
    )


choose_one_architecture()
if reason := refusal():
    sys.exit(reason)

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
    cmdclass={"build_ext": BuildWithoutRunpath},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
