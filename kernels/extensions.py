"""The kernels' extension modules, for setup.py: the ufuncs, and one per target and float type."""

import os
import sysconfig
from glob import glob
from pathlib import Path

from setuptools import Extension

V3 = ["-mavx2", "-mfma"]
V4 = [*V3, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"]
# Scheduling before register allocation is what makes GCC interleave the hot loop's vectors.
SCHEDULE = ["-fschedule-insns", "-fsched-pressure", "--param=sched-pressure-algorithm=2"]
IS_CLANG = "clang" in os.environ.get("CC", sysconfig.get_config_var("CC"))
INTERLEAVE = [] if IS_CLANG else [*SCHEDULE, "-fno-tree-ter"]
BASELINE = {"baseline": ["-DVECTOR_BYTES=16"]}
TARGETS = {
    "x86_64": {
        "x86_v3": ["-DVECTOR_BYTES=32", *V3, *INTERLEAVE],
        "x86_v4": ["-DVECTOR_BYTES=64", *V4, *INTERLEAVE],
    },
    "aarch64": {"neon": ["-DVECTOR_BYTES=16", "-DWHICHLOOP_NEON"]},
}
FLAGS = [
    "-O2",
    "-g0",
    "-fpeel-loops",
    "-fno-math-errno",
    "-ffp-contract=off",  # exact sums and products need each rounding where it is written
    "-fno-fast-math",
    "-DCYTHON_INLINE=inline __attribute__((always_inline))",
]


def target_module(name: str, flags: list[str]) -> Extension:
    """Cython wants a source file for each module, so write one that includes the real source."""
    source = Path("build", "kernels", f"{name}.pyx")
    text = '# cython: cdivision=True, auto_pickle=False\ninclude "target.pxi"\n'
    if not source.exists() or source.read_text() != text:
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(text)
    return Extension(
        f"whichloop.kernels.{name}",
        [str(source)],
        depends=[*glob("kernels/**/*.h", recursive=True), "kernels/extensions.py"],
        include_dirs=["kernels"],
        libraries=["m"],
        extra_compile_args=FLAGS + flags,
    )


def extensions() -> list[Extension]:
    machine = sysconfig.get_platform().rpartition("-")[2]
    ufuncs = Extension(
        "whichloop.kernels._ufuncs",
        ["kernels/ufuncs.pyx"],
        libraries=["m"],
        extra_compile_args=["-O2", "-g0", "-pthread"],
        extra_link_args=["-pthread"],
    )
    return [ufuncs] + [
        target_module(f"_{target}_{dtype}", [*flags, f"-DSINGLE={int(dtype == 'float32')}"])
        for target, flags in (BASELINE | TARGETS.get(machine, {})).items()
        for dtype in ("float32", "float64")
    ]
