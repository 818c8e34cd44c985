"""Transforms, convolutions and filters."""

from __future__ import annotations

import re

from whichloop.analysis.advice.places import Place, own_ms
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.shapes import size_of

_LARGEST_FAST_FACTOR = 40
_SHORT_KERNEL = 100
_FFT_NS = 40, 60_000  # of a convolution by FFT: for each element of its operands, and for a call


def _largest_factor(n: int) -> int:
    factor = 2
    while factor * factor <= n and factor < 1 << 16:
        n, factor = (n // factor, factor) if n % factor == 0 else (n, factor + 1)
    return n


@recipe(
    r"(numpy|scipy)\.(fft|fftpack)\..*|scipy\.signal\.(hilbert|resample|periodogram)",
    how="Pad to the next length with only small factors, in the transform and in its inverse.",
    before="np.fft.irfft(np.fft.rfft(a, n) ** 2, n)[: len(a)]",
    after="""
        n = scipy.fft.next_fast_len(n, real=True)
        np.fft.irfft(np.fft.rfft(a, n) ** 2, n)[: len(a)]
    """,
    left=0.2,
    assumes="more zeros at the end do no harm, as in a convolution; a spectrum gets other bins",
)
def awkward_length(place: Place, run: Run) -> str | None:
    rows = [row for row in place.rows if row.op.startswith("fft.")]
    for row in sorted(rows, key=own_ms, reverse=True)[:2]:
        n = int(row.keywords["n"]) if row.keywords.get("n", "").isdigit() else 1
        if (factor := _largest_factor(n)) > _LARGEST_FAST_FACTOR:
            return f"Its length, {n:,}, has the prime factor {factor:,}, for which no FFT is fast."
    # SciPy's is no op, but its symbols tell. A real transform needs complex passes only for this.
    is_chirp = place.inside("blue") > 0.02 or ("rfft" in place.function and place.inside("cfftp::"))
    if not rows and (is_chirp or place.inside(r"passg|rad[fb]g|fftpg") > 0.5):
        return "It ran the FFT's slow method for a length with a large prime factor."
    return None


@recipe(
    r"numpy\.(convolve|correlate)",
    how="Convolve by FFT. For np.correlate, use scipy.signal.correlate. Pass the same mode.",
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
    how="Let scipy.signal.convolve or correlate choose the method, which may be the FFT.",
    before='scipy.signal.convolve2d(image, kernel, "same")',
    after='scipy.signal.convolve(image, kernel, "same")',
    left=0.2,
    assumes="the kernel is larger than 5 by 5, the boundary is zero, and the image has no NaN",
)
def direct_2d_convolution(place: Place, run: Run) -> str | None:
    is_direct = place.function.endswith("2d") or "direct" in place.text
    why = "It multiplies each element by each of the kernel, in generic code."
    return why if is_direct and "boundary" not in place.text else None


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
    r"scipy\.ndimage\.(convolve|correlate)",
    how="Pad as the mode does, and convolve by FFT. For a correlation, reverse the kernel.",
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
