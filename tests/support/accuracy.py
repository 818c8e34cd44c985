"""Hard and random arguments for the maths kernels, and their error in ULP."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import DTypeLike, NDArray

from whichloop import kernels

Floats = NDArray[np.floating]
Arguments = tuple[Floats, ...]
Oracle = Callable[[str, Arguments], Floats]

ELEMENTWISE = [
    name
    for name in kernels.__all__
    if isinstance(ufunc := getattr(kernels, name), np.ufunc) and ufunc.signature is None
]
REAL = [name for name in ELEMENTWISE if name != "absolute"]
COMPLEX = ["exp", "absolute"]
CASES = [(name, dtype) for name in REAL for dtype in ("float32", "float64")]
CASES += [(name, dtype) for name in COMPLEX for dtype in ("complex64", "complex128")]
CHUNK = 1 << 15


def erf(x: Floats) -> Floats:
    """By a series whose terms are all positive. SciPy has no long double erf."""
    x = np.clip(x, -6.5, 6.5)
    ratio, total = 2 * x * x, np.ones_like(x)
    for n in range(261, 1, -2):
        total = 1 + total * ratio / n
    return x * total * np.exp(-x * x) / np.sqrt(np.arctan(x.dtype.type(1)))


def expit(x: Floats) -> Floats:
    return 1 / (1 + np.exp(-x))


def reference(name: str, arguments: Arguments) -> Floats:
    wide = {"f": "d", "d": "g", "F": "D", "D": "G"}[arguments[0].dtype.char]
    function = {"erf": erf, "expit": expit}.get(name) or getattr(np, name)
    return function(*(x.astype(wide) for x in arguments))


def parts(x: Floats) -> Floats:
    """Of complex numbers, the real and imaginary parts in turn."""
    return x.view(x.real.dtype)


def error_scale(name: str, arguments: Arguments, exact: Floats) -> Floats:
    """The value in whose last place the bound is stated."""
    if name == "logaddexp":  # the term that is added to the maximum may be larger than the sum
        x, y = (each.astype(exact.dtype) for each in arguments)
        return np.fmax(abs(exact), np.log1p(np.exp(-abs(x - y))))
    return exact


def ulp_errors(result: Floats, exact: Floats, scale: Floats | None = None) -> Floats:
    """In last places of `scale`, or else of `exact`. A wrong NaN, infinity or sign is infinite."""
    scale = exact if scale is None else scale
    info = np.finfo(result.dtype)
    rounded = exact.astype(result.dtype)
    power = np.frexp(np.maximum(abs(scale), info.smallest_normal))[1]
    errors = np.ldexp(abs(result - exact), info.nmant + 1 - power).astype(np.float64)
    errors[np.isinf(result) & (result == rounded)] = 0
    wrong_sign = (np.signbit(result) != np.signbit(exact)) & (abs(scale) == abs(exact))
    errors[np.isnan(errors) | wrong_sign] = np.inf
    errors[np.isnan(result) & np.isnan(exact)] = 0
    return errors


def worst_errors(
    name: str, batches: Iterable[Arguments], targets: list[str], oracle: Oracle = reference
) -> dict[str, tuple[float, tuple[float, ...]]]:
    """For each target, the largest error (0.5 if all are correctly rounded) and its arguments."""
    worst: dict[str, tuple[float, tuple[float, ...]]] = dict.fromkeys(targets, (0.5, ()))
    with np.errstate(all="ignore"):
        for arguments in batches:
            exact = parts(oracle(name, arguments))
            scale = error_scale(name, arguments, exact)
            rounded = exact.astype(arguments[0].real.dtype)
            word, is_nan = f"u{rounded.itemsize}", np.isnan(rounded)
            has_nan = is_nan.any()
            for target in targets:
                with kernels.use_target(target):
                    result = parts(getattr(kernels, name)(*arguments))
                differs = result.view(word) != rounded.view(word)
                if has_nan:
                    differs &= ~(is_nan & np.isnan(result))
                (wrong,) = np.nonzero(differs)
                if wrong.size:
                    errors = ulp_errors(result[wrong], exact[wrong], scale[wrong])
                    place = wrong[errors.argmax()] * len(arguments[0]) // len(result)
                    where = tuple(float(p) for x in arguments for p in parts(x[place : place + 1]))
                    worst[target] = max(worst[target], (float(errors.max()), where))
    return worst


def special_values(dtype: DTypeLike) -> Floats:
    info = np.finfo(dtype)
    ends = [info.smallest_subnormal, info.smallest_normal, info.eps, info.max, np.inf, np.nan]
    values = np.array([0, 0.5, 1, 1.5, 2, 3, 10, 1e3, 1e10, 2.0**info.nmant + 1, *ends], dtype)
    return np.concatenate([values, -values])


def hard_cases(name: str, dtype: DTypeLike) -> Arguments:
    """Special values, and the neighbours of zeros, poles, table edges and range limits."""
    info, special = np.finfo(dtype), special_values(dtype)
    if getattr(kernels, name).nin == 2:
        return tuple(grid.ravel() for grid in np.meshgrid(special, special))
    limits = np.array([info.max, info.smallest_normal, info.smallest_subnormal], np.float64)
    quarter_turns = [*range(64), *np.geomspace(64, 2.0**34, 200).round(), 29 * 2**10, 204551]
    centres = np.concatenate(
        [
            np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp, info.maxexp // 128)),
            np.arange(400) / 128,
            np.arange(400) / 100 * limits[1],
            np.arange(80) * np.log(2) / 32,
            np.array(quarter_turns) * np.pi / 2,
            [*abs(np.log(limits)), *abs(np.log2(limits)), np.log(limits[0]) + np.log(2)],
            [16.5, 36.5, 82, 87.25, 118, 700, 708.25, 1010],  # where one method hands over
            [6381956970095103 * 2.0**797 if info.bits == 64 else 16367173 * 2.0**72],
        ]
    ).astype(dtype)
    word = f"i{centres.itemsize}"
    near = (centres.view(word)[:, None] + np.arange(-2, 3, dtype=word)).clip(0).view(dtype).ravel()
    return (np.concatenate([special, near, -near]),)


def random_values(rng: np.random.Generator, dtype: DTypeLike, n: int) -> Floats:
    """A mixture of all bit patterns, moderate magnitudes, values near 1, and uniform ranges."""
    part = n // 8
    anything = np.frombuffer(rng.bytes(part * np.dtype(dtype).itemsize), dtype)
    largest = np.log(np.finfo(dtype).max) * 1.1
    moderate = [
        np.exp2(rng.uniform(-60, 40, part)),
        np.exp2(rng.uniform(-8, 3, 2 * part)),
        1 + np.exp2(rng.uniform(-30, -1, part)) * rng.choice([-1, 1], part),
        *(rng.uniform(0, end, part) for end in (1, 7, largest)),
    ]
    signed = np.concatenate(moderate) * rng.choice([-1, 1, 1], 7 * part)
    return np.concatenate([anything, signed.astype(dtype)])


def joined(real: Floats, imaginary: Floats) -> Floats:
    return np.stack([real, imaginary], axis=-1).view(real.dtype.char.upper()).ravel()


def sampled_complex(name: str, dtype: DTypeLike, points: int) -> Iterator[Arguments]:
    real = np.finfo(dtype).dtype
    for x, y in sampled("hypot", real, points):
        yield (joined(x, y),)
    if name == "exp":  # hard angles, at sizes for which even a tiny sine may be in range
        (y,) = hard_cases("sin", real)
        for reach in (0, 0.5, 2.2):
            x = np.random.default_rng(0).uniform(-reach, reach, y.size) * np.log(np.finfo(real).max)
            yield (joined(x.astype(real), y),)


def sampled(name: str, dtype: DTypeLike, points: int) -> Iterator[Arguments]:
    if np.dtype(dtype).kind == "c":
        yield from sampled_complex(name, dtype, points)
        return
    rng = np.random.default_rng(0)
    yield hard_cases(name, dtype)
    for _ in range(0, points, CHUNK):
        x = random_values(rng, dtype, min(points, CHUNK))
        if getattr(kernels, name).nin == 1:
            yield (x,)
            continue
        y = rng.permutation(random_values(rng, dtype, x.size))
        if name == "power":  # half of the results span the whole range; a negative x gets a whole y
            spanning = rng.uniform(-1.1, 1.1, x.size) * np.log(np.finfo(dtype).max) / np.log(abs(x))
            y[::2] = spanning[::2]
            y = np.where((x < 0) & (rng.random(x.size) < 0.9), y.round(), y)
        elif name == "hypot":  # half have sides of one size
            y[::2] = (x * rng.uniform(0, 1.5, x.size))[::2]
        elif name == "logaddexp":  # half are close, and a quarter are near the zero crossing
            y[::2] = (x + rng.normal(0, 3, x.size))[::2]
            y[1::4] = (np.log(-np.expm1(-abs(x))) + rng.normal(size=x.size) ** 9 / 99)[1::4]
            x[1::4] = -abs(x[1::4])
        yield x, y
