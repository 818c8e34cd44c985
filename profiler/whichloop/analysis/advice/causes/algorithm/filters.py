"""Transforms, convolutions and filters."""

from __future__ import annotations

import re

from whichloop.analysis.advice.growth import growth_of
from whichloop.analysis.advice.places import Place, ms_of, own_ms
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import SMALL_CALL
from whichloop.model.shapes import size_of

_LARGEST_FAST_FACTOR = 40
_SHORT_KERNEL = 100
_LAGGED = r"^(?=.*\[0? ?:[^\]]+\])(?=.*\[\w+ ?:\w*\])"  # as x[:-lag] and x[lag:]
_SLOW_CALL_MS = 1
_SMALL = r"\([1-5], ?[1-5]\)|\[\["  # a kernel that is written out in the call
_FFT_NS = 40, 60_000  # of a convolution by FFT: for each element of its operands, and for a call


def _largest_factor(n: int) -> int:
    factor = 2
    while factor * factor <= n and factor < 1 << 16:
        n, factor = (n // factor, factor) if n % factor == 0 else (n, factor + 1)
    return n


def _awkward(n: int) -> str | None:
    if (factor := _largest_factor(n)) <= _LARGEST_FAST_FACTOR:
        return None
    return f"Its length, {n:,}, has the prime factor {factor:,}, for which no FFT is fast."


@recipe(
    r"(numpy|scipy)\.(fft|fftpack)\..*|scipy\.signal\.(hilbert|resample|periodogram)",
    how="Pad to the next length with only small factors, in the transform and in its inverse. "
    "scipy.signal.hilbert takes it as N.",
    before="np.fft.irfft(np.fft.rfft(a, n) ** 2, n)[: len(a)]",
    after="""
        n = scipy.fft.next_fast_len(n, real=True)
        np.fft.irfft(np.fft.rfft(a, n) ** 2, n)[: len(a)]
    """,
    left=0.2,
    assumes="more zeros at the end do no harm, as in a convolution; a spectrum gets other bins",
    everywhere=True,
)
def awkward_length(place: Place, run: Run) -> str | None:
    rows = [row for row in place.rows if row.op.startswith("fft.")]
    for row in sorted(rows, key=own_ms, reverse=True)[:2]:
        n = int(row.keywords["n"]) if row.keywords.get("n", "").isdigit() else 1
        if why := _awkward(n):
            return why
    if rows:
        return None
    # SciPy's is no op. The ops around it may have its length, or else its symbols tell.
    if place.function.endswith("hilbert") and (store := place.row("setitem")) and store.operands:
        return _awkward(max(store.operands[0].shape, default=1))
    # Only the slow method gives a real transform complex passes, or does work outside the passes.
    is_real = re.search("rfft|resample|periodogram", place.function)
    is_chirp = place.inside("cfftp::") and (is_real or place.inside(r"blue|pocketfft_[cr]::exec"))
    if is_chirp or place.inside(r"passg|rad[fb]g|fftpg") > 0.5:
        return "It ran the FFT's slow method for a length with a large prime factor."
    return None


@recipe(
    r"numpy\.(convolve|correlate|polymul|polynomial\..*)|scipy\.signal\.lfilter",
    how="Convolve by FFT. For np.correlate, use scipy.signal.correlate. Pass the same mode; "
    "in place of lfilter, keep the first len(a) values.",
    before='np.convolve(a, b, "full")',
    after='scipy.signal.fftconvolve(a, b, "full")',
    left=0.1,
    assumes="the data has no NaN or infinity, which an FFT spreads everywhere",
)
def direct_convolution(place: Place, run: Run) -> Match | None:
    if not (row := place.row("correlate")) or len(row.operands) < 3:
        return None
    a, b = map(size_of, row.operands[:2])
    left = (_FFT_NS[0] * (a + b) + _FFT_NS[1]) * row.calls / 1e6 / max(own_ms(row), 1e-9)
    why = f"It multiplies out all overlaps of {a:,} and {b:,} elements."
    return Match(why, left=left) if left < 0.5 and min(a, b) > _SHORT_KERNEL else None


@recipe(
    r"scipy\.signal\.(convolve|correlate)(2d)?",
    how="Let scipy.signal.convolve or correlate choose the method, which may be the FFT. For a "
    'boundary, pad the image with np.pad and take "valid".',
    before='scipy.signal.convolve2d(image, kernel, "same")',
    after='scipy.signal.convolve(image, kernel, "same")',
    left=0.2,
    assumes="the kernel is larger than 5 by 5, and the image has no NaN",
)
def direct_2d_convolution(place: Place, run: Run) -> str | None:
    is_direct = place.function.endswith("2d") or "direct" in place.text
    why = "It multiplies each element by each of the kernel, in generic code."
    is_slow = place.ms > _SLOW_CALL_MS * max(place.calls, 1) and not re.search(_SMALL, place.text)
    return why if is_direct and is_slow else None


@recipe(
    r"scipy\.signal\.fftconvolve",
    how="Let scipy.signal.convolve choose the method, which for a short kernel is the direct one.",
    before="scipy.signal.fftconvolve(a, kernel)",
    after="scipy.signal.convolve(a, kernel)",
    left=0.3,
)
def fft_for_short_kernel(place: Place, run: Run) -> str | None:
    padded = [row.operands[1].shape for row in place.rows if row.about.stores and row.operands[1:]]
    lengths = sorted(shape[0] for shape in padded if len(shape) == 1)
    if len(lengths) < 2 or lengths[0] > _SHORT_KERNEL or lengths[-1] < 100 * _SHORT_KERNEL:
        return None
    return (
        f"It pads a kernel of {lengths[0]} elements to over {lengths[-1]:,}, and transforms both."
    )


@recipe(
    r"scipy\.ndimage\.(convolve|correlate)(1d)?",
    how="Pad as the mode does, and convolve by FFT. For a correlation, reverse the kernel. "
    "For one axis, give the kernel a length of 1 in the others.",
    before="scipy.ndimage.convolve(image, kernel)",
    after="""
        padded = np.pad(image, [(n // 2, n // 2) for n in kernel.shape], "symmetric")
        scipy.signal.fftconvolve(padded, kernel, "valid")
    """,
    left=0.15,
    assumes="the kernel's sides are odd, and the image is of floats and has no NaN",
)
def large_kernel(place: Place, run: Run) -> Match | None:
    """Its size is not recorded, but the time for each pixel tells it."""
    pixels = sum(row.elements for row in place.rows if row.op == "zeros")
    left = _FFT_NS[0] * pixels / 1e6 / place.ms
    why = "For each pixel it visits every element of a large kernel."
    return Match(why, left=left) if 0 < left < 0.4 and place.inside("^NI_") > 0.5 else None


@recipe(
    r"skimage\.morphology\.(\w+_tophat|(binary_)?(erosion|dilation|opening|closing))",
    how="Pass the footprint as a sequence of small ones; footprint_rectangle and ball have such a "
    "form too.",
    before="morphology.white_tophat(image, morphology.disk(15))",
    after='morphology.white_tophat(image, morphology.disk(15, decomposition="crosses"))',
    left=0.25,
    assumes="the footprint is a large disk, of which a close likeness will do",
)
def whole_footprint(place: Place, run: Run) -> str | None:
    sizes = [size_of(a) for row in place.rows if row.op == "add.reduce" for a in row.operands[:1]]
    radius = re.search(r"(?:disk|ball)\((\d+)\)", place.text)
    is_large = int(radius[1]) >= 6 if radius else any(150 < each < 20_000 for each in sizes)
    if not is_large or "decomposition" in place.text or place.inside("^NI_") < 0.5:
        return None
    return "For each pixel it visits every element of a large footprint."


@recipe(
    r"numpy\.(multiply|dot|matmul|vdot|inner)",
    how="Take all lags from one correlation.",
    before="[a[: len(a) - lag] @ a[lag:] for lag in range(count)]",
    after='scipy.signal.correlate(a, a, method="fft")[len(a) - 1 :][:count]',
    left=0.1,
    assumes="the data has no NaN or infinity, which an FFT spreads everywhere",
)
def product_for_each_lag(place: Place, run: Run) -> Match | None:
    row = place.row()
    if not row or place.calls < _SHORT_KERNEL or not re.search(_LAGGED, place.text):
        return None
    if not (growth := growth_of(place, run)) or growth.grows or growth.largest < SMALL_CALL:
        return None
    shares = run.shares_in_loop(place)
    left = 2 * _FFT_NS[0] * growth.largest / 1e6 / ms_of(shares)
    why = f"It multiplies out the overlap at each of {place.calls:,} lags."
    return Match(why, shares, left) if left < 0.5 and run.links.unchanged(row, 0) > 0.9 else None
