"""Compute every constant, table and polynomial of the kernels: `python kernels/math/generate.py`.

Writes constants/: a header for each float type and table size, and their declarations.
"""

from itertools import pairwise
from pathlib import Path
from textwrap import fill
from typing import Any, TypeAlias

from fitting import Format, Real
from mpmath import mp, mpf

Constants: TypeAlias = dict[str, Any]  # an int, a Real, a list of Reals, or a tuple of words

FORMATS = {
    "float32_avx512": Format(24, 5),  # two 512-bit registers
    "float64_avx512": Format(53, 4),
    "float32_narrow": Format(24, 3),  # one 256-bit register, or two of 128 bits
    "float64_narrow": Format(53, 6),  # in memory
}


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
        **pair("LN2", t.split(mp.ln2, t.pick(12, 35))),
        "INV_LN2": t.round(1 / mp.ln2),
        "EXP_TABLE": t.table(row(mpf(j) / t.entries) for j in range(t.entries)),
        "EXP_POLY": [1, *t.fit(mp.exp, lambda x: 1 + x, (2, 1), (-r, r))],
        "EXP2_POLY": t.fit(lambda x: 2**x, lambda x: 1, (1, 1), (-half, half)),
        "EXPM1_POLY": t.fit(mp.expm1, lambda x: x, (2, 1), (-r, r), 0.3),
        "EXP_LIMIT": mpf(t.pick(82, 700)),
        "EXP2_LIMIT": mpf(t.pick(118, 1010)),
        "EXP_SATURATED": mpf(t.pick(110, 760)),
        "EXP_HALF_WAY": mpf(t.pick(64, 512)),
        # Within these two, neither part of a complex exponential is near the subnormals.
        "COMPLEX_EXP_LIMIT": mpf(t.pick(50, 450)),
        "TINY_ANGLE": mpf(2) ** t.pick(-40, -300),
        "EXPM1_FLOOR": mpf(t.pick(-20, -40)),
        "SINH_POLY": t.fit(mp.sinh, lambda x: x, (3, 2), (0, 1)),
        "COSH_POLY": t.fit(mp.cosh, lambda x: 1, (2, 2), (0, 0.75), 0.1),
    }


def logarithms(t: Format) -> Constants:
    """Each inverse is so short that m * inverse - 1 is exact.

    Next to x = 1, it is chosen so that the table's term is zero or at least half of the result.
    """
    n, places = t.entries, t.pick(16, 42)
    steps = [mp.nint(2 * n / (1 + (j + 0.5) / n)) for j in range(n)]
    steps[:2], steps[-2:] = [2 * n, 2 * n - 2], [n, n]
    inverses = [mpf(step) / (2 * n) for step in steps]
    reach = (-mpf(1) / n, mpf(1) / n)

    def base(name: str, scale: Real) -> Constants:
        """Unless the slope is 1, the polynomial starts with what rounding took from it."""
        slope = t.round(scale)
        rows = ([*t.split(-mp.log(x) * scale, places), x] for x in inverses)
        return {
            **pair(f"{name}_OF_2", t.split(mp.ln2 * scale, places)),
            f"{name}_SLOPE": slope,
            f"{name}_TABLE": t.table(rows),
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
        "POW_TABLE": t.table([*t.split(-mp.log(x), t.pick(16, 42)), x] for x in inverses),
        "POW_POLY": t.fit(
            mp.log1p, lambda r: r - r * r / 2, (3, 1), (min(ends), max(ends)), 0.1 / t.pick(82, 700)
        ),
    }


def inverse_turn_words() -> tuple[int, ...]:
    """1 / (2 pi) in 64-bit words, the first of them before the point."""
    with mp.workprec(2000):
        return tuple(int(2 ** (64 * i) / (2 * mp.pi)) % 2**64 for i in range(20))


def trigonometric(t: Format) -> Constants:
    def row(half_turns: Real) -> list[Real]:
        """Shifts are multiples of the reduced angle's last place, so they subtract exactly."""
        for count in range(10**5):
            shift = count**3 * 7919 % t.pick(2**17, 2**34) * t.last_place(step / 2)  # scattered
            turned = half_turns + shift / mp.pi
            values = [mp.sinpi(turned), mp.cospi(turned)]
            if all(abs(t.split(x)[1]) <= 0.03 * t.last_place(x) for x in values):
                return [*map(t.round, values), shift]
        raise ArithmeticError("no angle has a sine and cosine so close to floats")

    step = mp.pi / t.entries
    first, second = t.split(step)
    rows = [row(mpf(j) / t.entries) for j in range(t.entries)]
    # Near TRIG_LIMIT, the nearest step may be missed.
    reach = (0, step / 2 + max(shift for _, _, shift in rows) + t.pick(0.007, 1e-6))
    return {
        "TRIG_LIMIT": mpf(2) ** t.pick(17, 32),
        "INV_TURN_BITS": inverse_turn_words(),
        "INV_STEP": t.round(1 / step),
        "STEP_1": first,
        "STEP_2": second,
        "STEP_3": t.round(step - first - second),
        "TRIG_TABLE": t.table(rows),
        "SIN_POLY": t.fit(mp.sin, lambda x: x, (3, 2), reach, 0.3),
        "COS_POLY": t.fit(mp.cos, lambda x: 1, (2, 2), reach),
        "TAN_POLY": t.fit(mp.tan, lambda x: x, (3, 2), reach, 0.3),
    }


def inverse_trigonometric(t: Format) -> Constants:
    """The arctangents are multiples of pi's last place, so they subtract from it exactly."""
    places, row_bits = t.precision - 2, max(1, t.table_bits - 3)
    binades = t.entries >> row_bits
    edges = [binade_point(j, 2**row_bits) / 2 ** (binades // 2) for j in range(t.entries)]
    near = [0, *(0.6 * a + 0.4 * b for a, b in pairwise(edges[1:])), 2 * edges[-1]]
    rows = [t.exact_point(mp.atan, mp.tan, c, mpf(2) ** -places) for c in near]
    turn = (binades // 2 + 1) << row_bits  # the exponent's bias rotates the table
    return {
        **pair("HALF_PI", t.split(mp.pi / 2, places)),
        "ASIN_POLY": t.fit(mp.asin, lambda x: x, (3, 2), (0, 0.5), 0.3),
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
    refined = t.pick(guessed[1], 1e-5)
    return {
        "HYPOT_SCALE": mpf(2) ** t.pick(100, 700),
        "CBRT_SCALE": mpf(2) ** t.pick(30, 200),
        "CBRT_OFFSET": mp.nint((mpf(t.pick(127, 1023)) * 4 / 3 - 0.0662) * 2 ** t.pick(23, 20)),
        "CBRT_GUESS_POLY": t.fit(
            lambda x: 1 / mp.cbrt(1 - x), lambda x: 1, (1, 1), guessed, 3e-6 * 2**t.precision
        ),
        "CBRT_POLY": t.fit(
            lambda x: 1 / mp.cbrt(1 - x) ** 2, lambda x: 1, (1, 1), (-refined, refined + cut)
        ),
    }


def binade_point(j: int, per_binade: int) -> Real:
    """Points from 1 up that are evenly spaced in a float's bits."""
    binade, part = divmod(j, per_binade)
    return 2**binade * (1 + mpf(part) / per_binade)


def piecewise(t: Format) -> Constants:
    def table(name: str, rows: list[list[Real]]) -> Constants:
        padding = [[0] * len(rows[0])] * (t.entries - len(rows))
        return {f"{name}_COLUMNS": len(rows[0]), f"{name}_TABLE": t.table(rows + padding)}

    erf_end, tanh_end = mpf(t.pick(3.9375, 5.9375)), mpf(t.pick(9.25, 20))
    density = t.round((t.entries - 0.51) / erf_end)
    erf_edges = [0, *((j + 0.5) / density for j in range(t.entries))]
    tanh_edges = [binade_point(j, t.entries // 4) - 1 for j in range(t.entries)]
    tanh_edges = [*(x for x in tanh_edges if x < tanh_end), tanh_end]
    single = t.pick(True, False)  # float64 takes tanh from expm1, and never reads that table
    return {
        "ERF_SATURATED": erf_end,
        "ERF_DENSITY": density,
        **table("ERF", t.pieces(mp.erf, mp.erfinv, erf_edges)),
        "TANH_SATURATED": tanh_end,
        **table("TANH", t.pieces(mp.tanh, mp.atanh, tanh_edges) if single else [[0]]),
    }


def literal(x: Real) -> str:
    digits, exponent = float(x).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}" if x else "0"


def definition(name: str, value: Any) -> str:
    if isinstance(value, int):
        return f"#define {name} {value}"
    if isinstance(value, tuple):
        kind, numbers = "uint64_t", ", ".join(map(hex, value))
    elif isinstance(value, list):
        kind, numbers = "real", ", ".join(map(literal, value))
    else:
        return f"#define {name} ((real){literal(value)})"
    body = fill(numbers, 100, initial_indent="    ", subsequent_indent="    ")
    return f"static const {kind} {name}[] __attribute__((aligned(64))) = {{\n{body}}};"


def declaration(name: str, value: Any) -> str:
    kind = {int: "int ", tuple: "uint64_t *", list: "real *"}.get(type(value), "real ")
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
            trigonometric,
            inverse_trigonometric,
            roots,
            piecewise,
        )
        values = {key: value for part in parts for key, value in part(t).items()}
        lines = [f"/* {note} */", *map(definition, values, values.values()), ""]
        (folder / f"{name}.h").write_text("\n".join(lines))
    lines = [f"# {note}", "cdef extern from * nogil:", *map(declaration, values, values.values())]
    (folder / "names.pxi").write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    main()
