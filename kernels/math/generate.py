"""Compute every constant, table and polynomial of the kernels: `python kernels/math/generate.py`.

Writes constants/: a header for each float type and table size, and their declarations.
"""

from itertools import count, pairwise
from pathlib import Path
from textwrap import fill
from typing import Any, TypeAlias

import numpy as np
from fitting import Format, Real
from mpmath import mp, mpf
from numpy.polynomial import Polynomial

Constants: TypeAlias = dict[str, Any]  # an int, a Real or a list of Reals

FORMATS = {
    "float32_avx512": Format(24, 5),  # two 512-bit registers
    "float64_avx512": Format(53, 4),
    "float32_narrow": Format(24, 3),  # one 256-bit register, or two of 128 bits
    "float64_narrow": Format(53, 8),  # in memory
}
INVERSE_BITS = 20  # the upper bits of a float64 that an inverse in a logarithm's table needs


def pair(name: str, halves: tuple[Real, Real]) -> Constants:
    return {f"{name}_HI": halves[0], f"{name}_LO": halves[1]}


def general(t: Format) -> Constants:
    rounder = mpf(3) * 2 ** (t.precision - 2)
    return {
        "TABLE_BITS": t.table_bits,
        # Adding one of these rounds to a whole number, or to a multiple of 1 / the table size,
        # and leaves the count in the lowest bits.
        "ROUNDER": rounder,
        "TABLE_ROUNDER": rounder / t.entries,
        "MIN_SUBNORMAL": mpf(2) ** t.pick(-149, -1074),
        "MIN_NORMAL": mpf(2) ** t.pick(-126, -1022),
        "TOP_BINADE": mpf(2) ** t.pick(127, 1023),
        "MAX_FINITE": mpf(2) ** t.pick(128, 1024) * (1 - mpf(2) ** -t.precision),
        "SMALL": mpf(2) ** t.pick(-80, -800),
        "LARGE": mpf(2) ** t.pick(80, 800),
        "ROOT_OF_LARGE": mpf(2) ** t.pick(40, 400),
    }


def exponentials(t: Format) -> Constants:
    def row(fraction: Real) -> list[Real]:
        """The kernel adds the index to a power's top fraction bits, so take it out here."""
        power = t.round(2**fraction)
        less = power - fraction
        return [less if less >= 1 else (less + 1) / 2, t.round(mp.log(2**fraction / power))]

    half = mpf(1) / (2 * t.entries)
    r = half * mp.ln2 * 1.01
    return {
        **pair("LN2", t.split(mp.ln2, t.pick(12, 33))),
        "INV_LN2": t.round(1 / mp.ln2),
        "EXP_TABLE": t.table(row(mpf(j) / t.entries) for j in range(t.entries)),
        "EXP_POLY": [1, *t.fit(mp.exp, lambda x: 1 + x, (2, 1), (-r, r))],
        "EXP2_POLY": t.fit(lambda x: 2**x, lambda x: 1, (1, 1), (-half, half)),
        "EXPM1_POLY": t.fit(mp.expm1, lambda x: x, (2, 1), (-r, r), 0.3),
        "EXP_MODERATE": mpf(t.pick(16.5, 36.5)),
        "EXP_NORMAL": mpf(t.pick(87.25, 708.25)),
        "EXP_LIMIT": mpf(t.pick(82, 700)),
        "EXP2_LIMIT": mpf(t.pick(118, 1010)),
        "EXP_SATURATED": mpf(t.pick(110, 760)),
        "EXP_HALF_WAY": mpf(t.pick(64, 512)),
        # Within these two, neither part of a complex exponential is near the subnormals.
        "COMPLEX_EXP_LIMIT": mpf(t.pick(50, 450)),
        "TINY_ANGLE": mpf(2) ** t.pick(-44, -300),
        "ANGLE_LIFT": mpf(t.pick(28, 200)),
        "EXPM1_FLOOR": mpf(t.pick(-20, -40)),
        "SINH_POLY": t.fit(mp.sinh, lambda x: x, (3, 2), (0, 1)),
    }


def log_split(t: Format, x: Real) -> tuple[Real, Real]:
    """The high parts of logarithms add exactly. In memory, a low part lacks its last bits."""
    high, low = t.split(x, t.pick(16, 42))
    with mp.workprec(t.precision - INVERSE_BITS * t.in_memory):
        return high, +low


def log_table(t: Format, inverses: list[Real], scale: Real) -> list[Real]:
    """The logarithm's high part, the inverse and the low part. In memory, the last two share a
    float."""

    def row(inverse: Real) -> list[Real]:
        high, low = log_split(t, -mp.log(inverse) * scale)
        if not t.in_memory:
            return [high, inverse, low]
        upper, lower = np.array([inverse, low], float).view(np.uint64)
        return [high, mpf((upper | lower >> np.uint64(INVERSE_BITS)).view(float))]

    return t.table(map(row, inverses))


def logarithms(t: Format) -> Constants:
    """Each inverse is so short that m * inverse - 1 is exact.

    Next to x = 1, it is chosen so that the table's term is zero or at least half of the result.
    """
    n = t.entries
    steps = [mp.nint(2 * n / (1 + (j + 0.5) / n)) for j in range(n)]
    steps[:2], steps[-2:] = [2 * n, 2 * n - 2], [n, n]
    inverses = [mpf(step) / (2 * n) for step in steps]
    reach = (-mpf(1) / n, mpf(1) / n)

    def base(name: str, scale: Real) -> Constants:
        """Unless the slope is 1, the polynomial starts with what rounding took from it."""
        slope = t.round(scale)
        return {
            **pair(f"{name}_OF_2", log_split(t, mp.ln2 * scale)),
            f"{name}_SLOPE": slope,
            f"{name}_TABLE": log_table(t, inverses, scale),
            f"{name}_POLY": t.fit(
                lambda r: mp.log1p(r) * scale,
                lambda r: r * slope,
                (2 if scale == 1 else 1, 1),
                reach,
                0.1,
            ),
        }

    every = base("LOG", 1) | base("LOG2", 1 / mp.ln2) | base("LOG10", 1 / mp.ln10)
    trivial = ("LOG_SLOPE", "LOG2_OF_2_HI", "LOG2_OF_2_LO")
    every["INVERSE_BITS"] = INVERSE_BITS
    return {name: value for name, value in every.items() if name not in trivial}


def power(t: Format) -> Constants:
    """A finer table than log's, with its intervals centred on the entries."""
    index_bits = max(t.table_bits, t.pick(4, 5))
    n = 2**index_bits
    inverses = [mp.nint(2 * n / (1 + mpf(j) / n)) / (2 * n) for j in range(n)]
    inverses[-1] = mpf(0.5)  # just below x = 1, r is then no larger than the result
    ends = [(1 + mpf(j + side) / n) * inverses[j] - 1 for j in range(n) for side in (-0.5, 0.5)]
    return {
        "POW_BITS": index_bits,
        "POW_TABLE": log_table(t, inverses, 1),
        "POW_POLY": t.fit(
            mp.log1p, lambda r: r - r * r / 2, (3, 1), (min(ends), max(ends)), 0.1 / t.pick(82, 700)
        ),
    }


def reduction(t: Format) -> Constants:
    """A row of the far table serves 2**row_bits exponents, from the upper half of their range."""
    p, row_bits, index_bits = t.precision, t.pick(3, 5), t.pick(4, 5)

    def row(j: int) -> list[Real]:
        """The floats are cut at fixed places, so that the first products add exactly."""
        with mp.workprec(2000):
            rest = mpf(2) ** ((j << row_bits) + 2 - p) / (2 * mp.pi)
            parts = []
            for places in range(0, 5 * p, p):
                parts.append(mp.nint(rest * 2**places) / 2**places)
                rest -= parts[-1]
        return parts[1:]

    first = mp.floor(mp.pi / 2 / t.last_place(1)) * t.last_place(1)  # so the second is positive
    second, third = t.split(mp.pi / 2 - first)
    return {
        "TRIG_LIMIT": mpf(2) ** t.pick(17, 32),
        "INV_QUARTER": t.round(2 / mp.pi),
        "QUARTER_1": first,
        "QUARTER_2": second,
        "QUARTER_3": third,
        "TURN_ROW_BITS": row_bits,
        "TURN_BITS": index_bits,
        "TURN_TABLE": t.table(map(row, range(2**index_bits))),
    }


def trigonometric(t: Format) -> Constants:
    def are_all_but_floats(values: list[Real]) -> bool:
        return all(abs(t.split(x)[1]) <= 0.03 * t.last_place(x) for x in values)

    def circle_row(half_turns: Real) -> list[Real]:
        """Shifts are multiples of the step's last place, so they subtract exactly."""
        for trial in count():
            shift = trial**3 * 7919 % t.pick(2**16, 2**33) * t.last_place(step)  # scattered
            values = [mp.sinpi(half_turns + shift / mp.pi), mp.cospi(half_turns + shift / mp.pi)]
            if are_all_but_floats(values):
                break
        return [*map(t.round, values), shift]

    def tan_row(half_turns: Real) -> list[Real]:
        sine, cosine = mp.sinpi(half_turns), mp.cospi(half_turns)
        for trial in count():
            factor = (1 + trial**3 * 7919 % 2**16 * t.last_place(1)) / max(sine, abs(cosine))
            if are_all_but_floats(values := [-sine * factor, cosine * factor]):
                break
        return [*map(t.round, values)]

    step, angles = mp.pi / t.entries, [mpf(j) / t.entries for j in range(t.entries)]
    circle = [*map(circle_row, angles)]
    missed = t.pick(0.007, 1e-6)  # near TRIG_LIMIT, the nearest step may be
    reach = (0, step / 2 + max(shift for _, _, shift in circle) + missed)
    quarter, powers = (0, mp.pi / 4 + missed), range(0, t.pick(6, 12), 2)
    sine, _ = t.fit_powers(mp.sin, lambda x: x, [3 + p for p in powers], *quarter)
    cosine, _ = t.fit_powers(mp.cos, lambda x: 1 - x * x / 2, [4 + p for p in powers], *quarter)
    return {
        "SINE_COLUMNS": len(powers),
        "SINE_TABLE": t.parity_table([-c for c in sine], [-c for c in cosine]),
        "TABLE_STEPS": t.entries // 2,  # in a quarter turn
        "CIRCLE_TABLE": t.table(circle),
        "TAN_TABLE": t.table(map(tan_row, angles)),
        "SIN_POLY": t.fit(mp.sin, lambda x: x, (3, 2), reach, 0.3),
        "COS_POLY": t.fit(mp.cos, lambda x: 1, (2, 2), reach),
        "TAN_POLY": t.fit(mp.tan, lambda x: x, (3, 2), reach, 0.3),
    }


def inverse_trigonometric(t: Format) -> Constants:
    """The arctangents are multiples of pi's last place, so they subtract from it exactly."""
    places, row_bits = t.precision - 2, min(4, max(1, t.table_bits - 3))
    binades = t.entries >> row_bits
    edges = [binade_point(j, 2**row_bits) / 2 ** (binades // 2) for j in range(t.entries)]
    near = [0, *(0.6 * a + 0.4 * b for a, b in pairwise(edges[1:])), 2 * edges[-1]]
    rows = [t.exact_point(mp.atan, mp.tan, c, mpf(2) ** -places) for c in near]
    turn = (binades // 2 + 1) << row_bits  # the exponent's bias rotates the table
    return {
        **pair("HALF_PI", t.split(mp.pi / 2, places)),
        "ASIN_POLY": t.fit(lambda x: 2 * mp.asin(x / 2), lambda x: x, (3, 2), (0, 1), 0.3),
        "ATAN_ROW_BITS": row_bits,
        "ATAN_FIRST": edges[0],
        "ATAN_LAST": edges[-1],
        "ATAN_TABLE": t.table(rows[turn:] + rows[:turn]),
        "ATAN_POLY": t.fit(
            mp.atan, lambda x: x, (3, 2), (0, 1.01 * max(edges[1], 0.3 / 2**row_bits)), 0.1
        ),
    }


def roots(t: Format) -> Constants:
    """The guess at x**(-1/3) leaves a t within 0.105 of zero, and cutting its bits adds to that."""
    guessed, cut = (-0.105, 0.105), 3 * mpf(2) ** (1 - t.precision // 3)
    refined = t.pick(guessed[1], 2.2e-5)
    return {
        "HYPOT_SCALE": mpf(2) ** t.pick(100, 700),
        "HYPOT_REACH": mpf(2) ** t.pick(39, 399),
        "CBRT_UNIT": mpf(2) ** t.pick(24, 52),  # a cube times the least normal number
        "CBRT_SCALE": mpf(2) ** t.pick(-50, -358),
        "CBRT_OFFSET": mp.nint((mpf(t.pick(127, 1023)) * 4 / 3 - 0.0662) * 2 ** t.pick(23, 20)),
        "CBRT_GUESS_POLY": t.fit(
            lambda x: 1 / mp.cbrt(1 - x), lambda x: 1, (1, 1), guessed, 7e-6 * 2**t.precision
        ),
        "CBRT_POLY": t.fit(
            lambda x: 1 / mp.cbrt(1 - x) ** 2, lambda x: 1, (1, 1), (-refined, refined + cut)
        ),
    }


def binade_point(j: int, per_binade: int) -> Real:
    """Points from 1 up that are evenly spaced in a float's bits."""
    binade, part = divmod(j, per_binade)
    return 2**binade * (1 + mpf(part) / per_binade)


def error_function(t: Format) -> Constants:
    def short_row(centre: Real) -> list[Real]:
        centre, value = t.exact_point(mp.erf, mp.erfinv, centre)
        return [centre, value, t.round(2 / mp.sqrt(mp.pi) * mp.exp(-(centre**2)) - 1)]

    def series(w_power: int, u_powers: range) -> list[Real]:
        """Terms of the mean of exp(-2 u s - w s**2) over s in [0, 1]."""
        terms = [(-2) ** i / mp.factorial(i) / (i + 2 * w_power + 1) for i in u_powers]
        return [t.round(term * (-1) ** w_power / mp.factorial(w_power)) for term in terms]

    index_bits, end = 9 if t.in_memory else t.table_bits, mpf(t.pick(3.9375, 5.9375))
    density = t.round((2**index_bits - 0.51) / end)
    if t.in_memory:
        rows = [short_row(j / density) for j in range(2**index_bits)]
    else:
        rows = t.pieces(mp.erf, mp.erfinv, [0, *((j + 0.5) / density for j in range(t.entries))])
    u_powers = [range(1, 6), range(4), range(2), range(1)]
    return {
        "ERF_SATURATED": end,
        "ERF_DENSITY": density,
        "ERF_BITS": index_bits,
        "ERF_COLUMNS": len(rows[0]),
        "ERF_TABLE": t.table(rows),
        **{f"ERF_SERIES_{j}": series(j, powers) for j, powers in enumerate(u_powers)},
    }


def tanh_fraction(depth: int) -> tuple[list[Real], list[Real]]:
    """N and M, as polynomials in w = d**2, from tanh d = d / (1 + w / (3 + w / (5 + ...)))."""
    above, below = Polynomial([0]), Polynomial([1])
    for odd in range(2 * depth - 1, 1, -2):
        above, below = below, odd * below + Polynomial([0, 1]) * above
    return [*map(mpf, below.coef)], [*map(mpf, above.coef)]


def hyperbolic_tangent(t: Format) -> Constants:
    end = mpf(t.pick(9.25, 19.25))
    density = t.round(29.99 / end)
    edges = [(2 * binade_point(j, t.entries // 4) - 2) / density for j in range(t.entries + 1)]

    def row(low: Real, high: Real) -> list[Real]:
        def has_exact_slope(y: Real) -> bool:
            return abs(t.split(1 - y * y)[1]) * (high - low) < 0.05 * t.last_place(y)

        centre = (low + high) / 2 if low else 0
        return [*t.exact_point(mp.tanh, mp.atanh, centre, suits=has_exact_slope)]

    def error(x: Real, centre: Real, value: Real) -> Real:
        d = x - centre
        above, below = (mp.polyval(c[::-1], d * d) for c in (m, n))
        tangent = d * below / (below + d * d * above)
        return abs((value + tangent) / (1 + value * tangent) - mp.tanh(x)) / t.last_place(
            mp.tanh(x)
        )

    rows = [row(*ends) for ends in pairwise(edges)]
    for depth in count(2):
        n, m = tanh_fraction(depth)
        if all(error(x, *rows[j]) < 0.15 for j in range(t.entries) for x in edges[j : j + 2] if x):
            break
    return {
        "TANH_SATURATED": end,
        "TANH_DENSITY": density,
        "TANH_TABLE": t.table(rows),
        "TANH_N": n,
        "TANH_M": m,
    }


def literal(x: Real) -> str:
    digits, exponent = float(x).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}" if x else "0"


def definition(name: str, value: Any) -> str:
    if isinstance(value, int):
        return f"#define {name} {value}"
    if not isinstance(value, list):
        return f"#define {name} ((real){literal(value)})"
    numbers = ", ".join(map(literal, value))
    body = fill(numbers, 100, initial_indent="    ", subsequent_indent="    ")
    return f"static const real {name}[] __attribute__((aligned(64))) = {{\n{body}}};"


def declaration(name: str, value: Any) -> str:
    kind = {int: "int ", list: "real *"}.get(type(value), "real ")
    return f"    const {kind}{name}"


def main() -> None:
    folder = Path(__file__).with_name("constants")
    note = "Written by generate.py. Do not edit."
    for name, t in FORMATS.items():
        parts = (
            general,
            exponentials,
            logarithms,
            power,
            reduction,
            trigonometric,
            inverse_trigonometric,
            roots,
            error_function,
            hyperbolic_tangent,
        )
        values = {key: value for part in parts for key, value in part(t).items()}
        lines = [f"/* {note} */", *map(definition, values, values.values()), ""]
        (folder / f"{name}.h").write_text("\n".join(lines))
    lines = [f"# {note}", "cdef extern from * nogil:", *map(declaration, values, values.values())]
    (folder / "names.pxi").write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    main()
