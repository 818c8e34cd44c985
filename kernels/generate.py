"""Compute every constant, table and polynomial of the kernels: `python kernels/generate.py`.

Writes constants.h, with a section for each float type, and constants.pxi. Needs mpmath.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp, mpf

Real: TypeAlias = Any  # an mpf, or a Python number
Function: TypeAlias = Callable[[Real], Real]
Constants: TypeAlias = dict[str, Any]  # an int, a Real, lists of Reals, or a tuple of words

mp.prec = 256
ENTRIES = 16  # of a table: it fits one or two 512-bit registers


@dataclass
class Format:
    """A float type, and the arithmetic of fitting numbers into it."""

    precision: int

    def pick(self, single: Any, double: Any) -> Any:
        return single if self.precision == 24 else double

    def round(self, x: Real) -> Real:
        with mp.workprec(self.precision):
            return +mpf(x)

    def split(self, x: Real, places: int | None = None) -> tuple[Real, Real]:
        """x as high + low. With `places`, high has only that many bits after the point."""
        high = self.round(x) if places is None else mp.nint(x * 2**places) / 2**places
        return high, self.round(x - high)

    def pair(self, name: str, x: Real, places: int | None = None) -> Constants:
        return dict(zip((f"{name}_HI", f"{name}_LO"), self.split(x, places), strict=True))

    def pairs(self, name: str, xs: Iterable[Real], places: int | None = None) -> Constants:
        highs, lows = zip(*(self.split(x, places) for x in xs), strict=True)
        return {f"{name}_HI": list(highs), f"{name}_LO": list(lows)}

    def fit(
        self, f: Function, known: Function, powers: Iterable[int], low: Real, high: Real
    ) -> list[Real]:
        """Coefficients c for which known(x) + sum(c[i] * x**powers[i]) is relatively close to f.

        Least squares on Chebyshev nodes is within a small factor of the minimax fit. Each
        coefficient is rounded in turn, and the later ones are fitted again to make up for it.
        """
        powers = list(powers)
        xs = [(low + high + (high - low) * mp.cospi(mpf(2 * i + 1) / 128)) / 2 for i in range(64)]
        values = np.array([f(x) for x in xs])
        basis = np.array([[x**p for p in powers] for x in xs]) / values[:, None]
        wanted = 1 - np.array([known(x) for x in xs]) / values
        scale = abs(basis.astype(float)).max(axis=0)
        matrix = basis.astype(float) / scale
        c = np.array([mpf(0)] * len(powers))
        for i in range(len(powers)):
            for _ in range(2):  # solved in float64, refined against the exact residual
                residual = (wanted - basis @ c).astype(float)
                c[i:] += np.linalg.lstsq(matrix[:, i:], residual, rcond=None)[0] / scale[i:]
            c[i] = self.round(c[i])
        return list(c)


def general(t: Format) -> Constants:
    return {
        # Adding these rounds to a whole number, or a sixteenth, and leaves it in the lowest bits.
        "ROUNDER": mpf(3) * 2 ** (t.precision - 2),
        "SIXTEENTHS": mpf(3) * 2 ** (t.precision - 6),
        "MIN_NORMAL": mpf(2) ** t.pick(-126, -1022),
        "TOP_BINADE": mpf(2) ** t.pick(127, 1023),
        "MAX_FINITE": mpf(float(np.finfo(t.pick("f4", "f8")).max)),
        "SMALL": mpf(2) ** t.pick(-80, -800),
        "LARGE": mpf(2) ** t.pick(80, 800),
        **t.pair("LN2", mp.ln2, t.pick(12, 37)),
        **t.pair("LOG_LN2", mp.ln2, t.pick(16, 42)),
        "INV_LN2": t.round(1 / mp.ln2),
        "INV_LN2_LO": t.split(1 / mp.ln2)[1],
        **t.pair("INV_LN10", 1 / mp.ln10),
        **t.pair("HALF_PI", mp.pi / 2, t.precision - 2),
    }


def exponentials(t: Format) -> Constants:
    exact = [mpf(2) ** (mpf(j) / ENTRIES) for j in range(ENTRIES)]
    rounded = [t.round(x) for x in exact]
    half = mpf(1) / (2 * ENTRIES)
    r = half * mp.ln2 * 1.01
    return {
        # Entry j has j taken out of its top fraction bits; the kernel adds it back with the exponent.
        "EXP_TABLE": [unshifted(x, j) for j, x in enumerate(rounded)],
        "EXP_TAIL": [t.round(mp.log(x / y)) for x, y in zip(exact, rounded, strict=True)],
        "EXP_POLY": [1, *t.fit(mp.exp, lambda x: 1 + x, range(2, t.pick(4, 7)), -r, r)],
        "EXP2_POLY": t.fit(lambda x: 2**x, lambda x: 1, range(1, t.pick(4, 7)), -half, half),
        "EXPM1_POLY": t.fit(mp.expm1, lambda x: x, range(2, t.pick(5, 8)), -r, r),
        "EXP_LIMIT": mpf(t.pick(82, 700)),
        "EXP2_LIMIT": mpf(t.pick(118, 1010)),
        "EXP_SATURATED": mpf(t.pick(110, 760)),
        "EXP_HALF_WAY": mpf(t.pick(64, 512)),
        "EXPM1_FLOOR": mpf(t.pick(-20, -40)),
        "TANH_SATURATED": mpf(t.pick(10, 20)),
        "SINH_POLY": t.fit(mp.sinh, lambda x: x, range(3, t.pick(11, 17), 2), 0, 1),
        "COSH_POLY": t.fit(mp.cosh, lambda x: 1, range(2, t.pick(10, 16), 2), 0, 0.75),
    }


def unshifted(x: Real, j: int) -> Real:
    """The float whose bits are those of x, in [1, 2), less j in the top four fraction bits."""
    less = x - mpf(j) / ENTRIES
    return less if less >= 1 else (less + 1) / 2


def log_table(t: Format, name: str, entries: int) -> tuple[Constants, Real, Real]:
    """Inverses so short that m * inverse - 1 is exact, their logarithms, and that value's range."""
    centres = [1 + mpf(j) / entries for j in range(entries)]
    inverses = [mp.nint(2 * entries / c) / (2 * entries) for c in centres]
    ends = [
        (c + mpf(side) / (2 * entries)) * inverse - 1
        for c, inverse in zip(centres, inverses, strict=True)
        for side in (-1, 1)
    ]
    logs = t.pairs(name, [-mp.log(x) for x in inverses], t.pick(16, 42))
    return {f"{name}_INVERSE": inverses, **logs}, min(ends), max(ends)


def logarithms(t: Format) -> Constants:
    table, low, high = log_table(t, "LOG", ENTRIES)
    pow_bits = t.pick(4, 5)
    pow_table, pow_low, pow_high = log_table(t, "POW", 2**pow_bits)
    return {
        **table,
        "LOG_POLY": t.fit(mp.log1p, lambda x: x, range(2, t.pick(6, 11)), low, high),
        "POW_INDEX_BITS": pow_bits,
        **pow_table,
        "POW_POLY": t.fit(
            mp.log1p, lambda x: x - x * x / 2, range(3, t.pick(7, 11)), pow_low, pow_high
        ),
    }


def inverse_turn_words() -> tuple[int, ...]:
    """1 / (2 pi) in 64-bit words, the first of them before the point."""
    with mp.workprec(2000):
        return tuple(int(2 ** (64 * i) / (2 * mp.pi)) % 2**64 for i in range(20))


def trigonometric(t: Format) -> Constants:
    turns = [mpf(j) / ENTRIES for j in range(ENTRIES)]
    step = mp.pi / ENTRIES
    first, second = t.split(step)
    r = step * t.pick(0.56, 0.501)  # float32 picks the nearest step less surely
    lean = [mp.atan2(t.round(mp.sinpi(x)), t.round(mp.cospi(x))) - x * mp.pi for x in turns]
    return {
        "TRIG_LIMIT": mpf(2) ** t.pick(17, 32),
        "INV_TURN_BITS": inverse_turn_words(),
        "INV_STEP": t.round(1 / step),
        "STEP_1": first,
        "STEP_2": second,
        "STEP_3": t.round(step - first - second),
        **t.pairs("SIN", map(mp.sinpi, turns)),
        **t.pairs("COS", map(mp.cospi, turns)),
        "TAN_LEAN": [t.round(mp.chop(x, 1e-60)) for x in lean],
        "SIN_POLY": t.fit(mp.sin, lambda x: x, range(3, t.pick(7, 11), 2), 0, r),
        "COS_POLY": t.fit(mp.cos, lambda x: 1, range(2, t.pick(6, 10), 2), 0, r),
        "TAN_POLY": t.fit(mp.tan, lambda x: x, range(3, t.pick(7, 15), 2), 0, r),
        **t.pairs("ATAN", map(mp.atan, turns), t.precision - 2),
        "ATAN_POLY": t.fit(mp.atan, lambda x: x, range(3, t.pick(7, 11), 2), 0, 0.0325),
        "ASIN_POLY": t.fit(mp.asin, lambda x: x, range(3, t.pick(13, 27), 2), 0, 0.5),
    }


def error_function(t: Format) -> Constants:
    """A polynomial for each of 16 intervals. Rows: the two leading terms, then all that remains."""
    width, degree = mpf(t.pick(17, 25)) / 64, t.pick(6, 14)

    def piece(centre: Real) -> list[Real]:
        value, slope = t.round(mp.erf(centre)), t.round(mp.diff(mp.erf, centre))
        first = 0 if centre else 1  # erf(0) is exactly 0
        rest = t.fit(
            lambda r: mp.erf(centre + r),
            lambda r: value + slope * r,
            range(first, degree + 1),
            -width / 2 if centre else 0,
            width / 2,
        )
        return [value, slope, *[0] * first, *rest]

    pieces = [piece(j * width) for j in range(ENTRIES)]
    return {
        "ERF_WIDTH": width,
        "ERF_INV_WIDTH": t.round(1 / width),
        "ERF_SATURATED": t.round(width * 15.45),
        "ERF_ROWS": degree + 3,
        "ERF_TABLE": [list(row) for row in zip(*pieces, strict=True)],
    }


def constants(t: Format) -> Constants:
    parts = (general, exponentials, logarithms, trigonometric, error_function)
    return {name: value for part in parts for name, value in part(t).items()}


def literal(x: Real) -> str:
    digits, power = float(x).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{power}"


def definition(name: str, value: Any) -> str:
    if isinstance(value, int):
        return f"#define {name} {value}"
    if isinstance(value, tuple):
        kind, numbers = "uint64_t", ", ".join(map(hex, value))
    elif isinstance(value, list):
        kind, numbers = "real", ", ".join(map(literal, np.ravel(value)))
    else:
        return f"#define {name} ((real){literal(value)})"
    body = fill(numbers, 100, initial_indent="    ", subsequent_indent="    ")
    return f"static const {kind} {name}[] __attribute__((aligned(64))) = {{\n{body}}};"


def declaration(name: str, value: Any) -> str:
    kind = {int: "int ", tuple: "uint64_t *", list: "real *"}.get(type(value), "real ")
    return f"    const {kind}{name}"


def sources() -> dict[str, str]:
    """The text of each generated file, by name."""
    single, double = constants(Format(24)), constants(Format(53))
    note = "Written by generate.py. Do not edit."
    header = [f"/* {note} */", '#include "vector/vector.h"', "#if SINGLE"]
    header += [*map(definition, single, single.values()), "#else"]
    header += [*map(definition, double, double.values()), "#endif", ""]
    declared = [f"# {note}", 'cdef extern from "constants.h" nogil:']
    declared += [*map(declaration, double, double.values()), ""]
    return {"constants.h": "\n".join(header), "constants.pxi": "\n".join(declared)}


if __name__ == "__main__":
    for name, text in sources().items():
        Path(__file__).with_name(name).write_text(text)
