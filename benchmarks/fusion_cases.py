"""Programs on which the fusion model is judged. It was fitted only to those in the FITTED lists."""

from typing import NamedTuple


class Chain(NamedTuple):
    """`a` to `d` are arrays of `shape`, `row` and `column` broadcast against them."""

    expression: str
    shape: tuple[int, ...]
    dtype: str = "f8"


class Parallel(NamedTuple):
    """Each expression is a group, and has its own array `a` of `shape`."""

    expressions: list[str]
    shape: tuple[int, ...]
    dtype: str = "f8"


FITTED_CHAINS = [
    Chain("a * b + c", (5_000_000,)),
    Chain("a * b + c * d", (1_000_000,)),
    Chain("2.0 * a + 3.0 * b - c * d", (100_000,)),
    Chain("((a * 0.5 + 1.5) * a + 2.5) * a + 3.5", (2_000_000,), "f4"),
    Chain("sqrt(a * a + b * b)", (400_000,)),
    Chain("(a - b) / (a + b)", (5_000_000,)),
    Chain("exp(-a * b) + c", (1_000_000,)),
    Chain("log(a) * tanh(b)", (300_000,), "f4"),
    Chain("sin(a) ** 2 + cos(b) * cos(c)", (300_000,)),
    Chain("(a - row) * column + b", (1000, 1000)),
    Chain("where(a > b, a - b, c * 2.0)", (1_000_000,)),
    Chain("sum((a - b) * (a - b))", (3_000_000,)),
    Chain("a * b - c * d + a", (8000,)),
    Chain("abs(a - b) + maximum(c, d)", (600_000,)),
]

CHAINS = [
    Chain("a + b + c + d", (6_000_000,)),
    Chain("a * 0.9 + b * 0.1", (700_000,)),
    Chain("(a - b) * (c - d) + a * d", (2_500_000,)),
    Chain("a * a * b - 4.0 * c + d * 0.25", (50_000,)),
    Chain("(a + 1.0) * (b + 2.0) * (c + 3.0)", (10_000_000,), "f4"),
    Chain("a - 0.01 * b / (sqrt(c) + 0.001)", (1_500_000,), "f4"),
    Chain("1.0 / (1.0 + exp(-a))", (2_000_000,)),
    Chain("0.5 * a * (1.0 + tanh(0.8 * (a + 0.04 * a * a * a)))", (500_000,), "f4"),
    Chain("exp(-0.5 * ((a - b) / c) ** 2) / c", (250_000,)),
    Chain("a * log(a / b) - a + b", (4_500_000,)),
    Chain("arctan2(a * b, c - d) * 57.3", (200_000,)),
    Chain("a * cos(b) - c * sin(b)", (800_000,)),
    Chain("log1p(a * a) + expm1(b)", (1_200_000,), "f4"),
    Chain("(a - column) / row * 2.0 + 1.0", (1500, 2000)),
    Chain("where(a < 1.0, 0.5 * a * a, a - 0.5)", (2_000_000,)),
    Chain("sum(a * b * c + d)", (900_000,)),
]

FITTED_PARALLEL = [
    Parallel(["sin(a)", "cos(a)"], (500_000,)),
    Parallel(["a + 1.0", "a * 2.0"], (6_000_000,)),
    Parallel(["sort(a)", "exp(a)", "log(a)"], (500_000,)),
    Parallel(["a @ a.T", "a.T @ a"], (500, 500)),
    Parallel(["a * a", "a + a"], (100_000,), "O"),
]

PARALLEL = [
    Parallel(["cos(a * 3.0) + 1.0", "sin(a * 2.0) - 1.0"], (300_000,)),
    Parallel(["sort(a)"] * 4, (400_000,)),
    Parallel(["sin(a)", "sqrt(a)", "tanh(a)", "arctan(a)", "log(a)"], (1_000_000,)),
    Parallel(["argsort(a)", "cumsum(a)", "sin(a)"], (300_000,)),
    Parallel(["a * a + a", "a * 3.0 - a"], (5_000_000,)),
    Parallel(["a @ a", "a @ a", "a @ a"], (400, 400)),
    Parallel(["a * 2 + 1", "a - a"], (60_000,), "O"),
    Parallel(["fft.rfft(a)", "fft.rfft(a * a)"], (256, 2048)),
]
