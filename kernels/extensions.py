"""The kernels' extension modules, for setup.py: the runtime, and the kernels of each CPU target."""

import os
import runpy
import shlex
import subprocess
import sysconfig
from glob import glob
from pathlib import Path

from setuptools import Extension

FUNCTIONS = runpy.run_path("kernels/math/functions.py")["FUNCTIONS"]
ARITHMETIC = runpy.run_path("kernels/arithmetic/source.py")
DTYPES = ("float32", "float64")

V3 = ["-mavx2", "-mfma"]
V4 = [*V3, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl", "-mprefer-vector-width=512"]
BASELINE = {"baseline": ["-DVECTOR_BYTES=16"]}
ARM = {"neon": ["-DVECTOR_BYTES=16", "-DWHICHLOOP_NEON"]}
TARGETS = {
    "x86_64": {"x86_v3": ["-DVECTOR_BYTES=32", *V3], "x86_v4": ["-DVECTOR_BYTES=64", *V4]},
    "aarch64": ARM,
    "arm64": ARM,
}
FLAGS = [
    "-O2",
    "-g0",
    "-ffp-contract=off",  # exact sums and products need each rounding where it is written
    "-fno-fast-math",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-DCYTHON_INLINE=inline __attribute__((always_inline))",
]
VECTORISE = [
    "-ftree-vectorize",
    "-fno-tree-slp-vectorize",
    "-fpeel-loops",
    "-fno-trapping-math",
    "-fwrapv",
]
# Only what is marked inline is inlined, so that a hook's quick way out stays short.
RUNTIME = ["-fno-inline-functions", "-fno-plt", "-fpeel-loops", "-fwrapv"]
# Scheduling before register allocation is what makes GCC interleave the hot loop's vectors.
SCHEDULE = ["-fschedule-insns", "-fsched-pressure", "--param=sched-pressure-algorithm=2"]
# Its name does not tell: on macOS, `cc` and `gcc` are Clang.
COMPILER = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
IS_CLANG = b"__clang__" in subprocess.check_output([*COMPILER, "-dM", "-E", "-xc", os.devnull])
INTERLEAVE = [] if IS_CLANG else [*SCHEDULE, "-fno-tree-ter"]
RUNTIME += [] if IS_CLANG else ["-fno-inline-functions-called-once"]


def math_source() -> list[str]:
    lines = ['include "math/target.pxi"']
    lines += [f'include "math/{file}.pxi"' for file in dict.fromkeys(f.file for f in FUNCTIONS)]
    for i, f in enumerate(FUNCTIONS):
        row, last_core = f.row or "no_row", f"{f.name}_{'wide' if f.wide else 'core'}"
        lines += [
            f"cdef Py_ssize_t {f.name}_loop(const Run *run, bint stepped) noexcept nogil:",
            f"    return usual_loop({f.name}_core, {row}, {f.arguments == 2}, run, stepped)",
            f"cdef Py_ssize_t {f.name}_careful(const Run *run, Pending *pending) noexcept nogil:",
            f"    return careful_loop({last_core}, {row}, {f.wide}, run, pending)",
            f"set_function({i}, {f.name}_loop, {f.name}_careful, {f.rare or 'NULL'}, "
            f"{f.arguments == 2})",
        ]
    return lines


def runtime_source() -> list[str]:
    lines = ['include "runtime/runtime.pxi"', *ARITHMETIC["index_source"]()]
    return lines + [f"add_function({f.name!r}, {f.meaning!r}, {f.arguments})" for f in FUNCTIONS]


def module(name: str, lines: list[str], flags: list[str]) -> Extension:
    """Cython wants a source file for each module, so write one that includes the real sources."""
    source = Path("build", "kernels", f"{name}.pyx")
    directives = "# cython: cdivision=True, wraparound=False, binding=False, auto_pickle=False"
    text = "\n".join([directives, *lines, ""])
    if not source.exists() or source.read_text() != text:
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(text)
    return Extension(
        f"whichloop.kernels.{name}",
        [str(source)],
        depends=[*glob("kernels/**/*.h", recursive=True), "kernels/extensions.py"],
        include_dirs=["kernels"],
        define_macros=[
            ("FUNCTIONS", str(len(FUNCTIONS))),
            ("KERNELS", str(len(ARITHMETIC["KERNELS"]))),
        ],
        libraries=["m"],
        extra_compile_args=[*FLAGS, "-pthread", *flags],
        extra_link_args=["-pthread"],
    )


def extensions() -> list[Extension]:
    machine = sysconfig.get_platform().rpartition("-")[2]
    modules = [module("_runtime", runtime_source(), RUNTIME)]
    for target, flags in (BASELINE | TARGETS.get(machine, {})).items():
        tuning = ["-fpeel-loops", *(INTERLEAVE if target.startswith("x86") else [])]
        source = ARITHMETIC["module_source"]()
        modules.append(module(f"_{target}_arithmetic", source, [*flags, *VECTORISE]))
        for dtype in DTYPES:
            single = f"-DSINGLE={int(dtype == 'float32')}"
            modules.append(module(f"_{target}_{dtype}", math_source(), [*flags, *tuning, single]))
    return modules
