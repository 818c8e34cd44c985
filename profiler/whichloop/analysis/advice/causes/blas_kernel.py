"""A large matrix product whose BLAS kernel was narrower than the CPU's vectors."""

from __future__ import annotations

import math
from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import own_ms
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop, Machine
from whichloop.model.limits import LARGE_PRODUCT

_WIDTHS = {"simd512": 512, "simd256": 256, "simd128": 128, "scalar": 64}
_LEAST_GAIN = 1.3
_KERNEL_SHARE = 0.8  # The rest of a large product goes to packing its operands, at any width.
_FIXES = {
    "openblas": "Unset OPENBLAS_CORETYPE if it is set without need, or else upgrade OpenBLAS.",
    "mkl": "Unset MKL_ENABLE_INSTRUCTIONS and MKL_CBWR if they are set without need. MKL picks "
    "narrower kernels on CPUs that are not Intel's, where OpenBLAS may be faster.",
    "blis": "Unset BLIS_ARCH_TYPE if it is set without need, or else upgrade BLIS.",
    "atlas": "ATLAS keeps the kernels of the CPU that it was built on: rebuild it on this one.",
}
_ANY_OTHER = "Compare {} with a BLAS that has {} kernels, such as that in NumPy's wheel from PyPI."


def _fix(loop: Loop, machine: Machine, widest: str) -> str:
    """For the library that this row called, since a process may hold several."""
    library = loop.blas_library or "this BLAS"
    own = [each for each in machine.blas if each.get("library") == loop.blas_library]
    names = " ".join([library, *(str(each["internal_api"]) for each in own)]).lower()
    known = (fix for name, fix in _FIXES.items() if name in names)
    return next(known, _ANY_OTHER.format(library, widest))


def _narrow_kernels(run: Run) -> Iterator[Finding]:
    rates = run.rates.width_ns_per_element
    if not (widest := next((name for name in _WIDTHS if rates.get(name)), None)):
        return
    for loop in run.rows:
        is_product = (loop.blas or "")[1:] in ("gemm", "syrk", "herk", "syr2k")
        if not (is_product and loop.ran in _WIDTHS and min(loop.mnk, default=0) >= LARGE_PRODUCT):
            continue
        ran = str(loop.ran)
        narrow = rates.get(ran) or 2 * rates.get("simd128", 0)
        gain = min(narrow / rates[widest], _WIDTHS[widest] / _WIDTHS[ran])
        if gain < _LEAST_GAIN:
            continue
        kernel_ms = min(own_ms(loop), 1.3 * (loop.rates.replay_ns or math.inf) * loop.calls / 1e6)
        how = _fix(loop, run.data.machine, widest)
        yield Finding(
            how,
            loop.site,
            loop.op,
            [(loop, _KERNEL_SHARE * kernel_ms * (1 - 1 / gain))],
            f"{loop.blas} ran as {ran} in {loop.via} at {loop.gflops or 0:.3g} GFLOP/s, but this "
            f"CPU has {widest}, on which the same arithmetic runs {gain:.1f} times as fast.",
            how,
            everywhere=True,
            about_machine=True,
        )


CAUSE = Cause("blas-kernel", [_narrow_kernels])
