"""The maths kernels of reals. This is the only list of them: the build derives the others."""

from typing import NamedTuple


class Function(NamedTuple):
    name: str  # its file defines NAME_core
    file: str  # in this folder. A file may use those that are listed before it
    row: str | None  # the function that finds its table row
    rare: str | None  # the function that redoes the lanes which the cores mark
    meaning: str
    arguments: int = 1
    wide: bool = False  # whether its file also defines NAME_wide


FUNCTIONS = [
    Function("exp", "exponential", "exp_row", "exp_rare", "e**x"),
    Function("exp2", "exponential", "exp2_row", "exp2_rare", "2**x"),
    Function("expm1", "exponential", "expm1_row", "exp_rare", "exp(x) - 1", wide=True),
    Function("log", "logarithm", "log_row", "log_rare", "Natural logarithm"),
    Function("log2", "logarithm", "log_row", "log2_rare", "Base-2 logarithm"),
    Function("log10", "logarithm", "log_row", "log10_rare", "Base-10 logarithm"),
    Function("log1p", "logarithm", "log1p_row", "log1p_rare", "log(1 + x)"),
    Function("sin", "sine", None, "invalid_rare", "Sine", wide=True),
    Function("cos", "sine", None, "invalid_rare", "Cosine", wide=True),
    Function("tan", "tangent", "tan_row", "invalid_rare", "Tangent", wide=True),
    Function("arcsin", "arcsine", None, "invalid_rare", "Inverse sine"),
    Function("arccos", "arcsine", None, "invalid_rare", "Inverse cosine"),
    Function("arctan", "arctangent", "arctan_row", None, "Inverse tangent"),
    Function(
        "arctan2",
        "arctangent",
        "arctan2_row",
        "arctan2_rare",
        "The angle of the point (x2, x1)",
        2,
        wide=True,
    ),
    Function("erf", "error_function", "erf_row", None, "The error function"),
    Function("sinh", "hyperbolic", "cosh_row", "sinh_rare", "Hyperbolic sine"),
    Function("cosh", "hyperbolic", "cosh_row", "cosh_rare", "Hyperbolic cosine"),
    Function("tanh", "hyperbolic", "tanh_row", None, "Hyperbolic tangent"),
    Function("power", "power", "power_row", "power_rare", "x1**x2", 2, wide=True),
    Function(
        "expit",
        "exponential",
        "expit_row",
        "expit_rare",
        "The sigmoid, 1 / (1 + exp(-x))",
        wide=True,
    ),
    Function("hypot", "roots", None, "hypot_rare", "sqrt(x1**2 + x2**2)", 2, wide=True),
    Function("cbrt", "roots", None, None, "Cube root", wide=True),
    Function("arcsinh", "inverse_hyperbolic", None, None, "Inverse hyperbolic sine", wide=True),
    Function(
        "arccosh",
        "inverse_hyperbolic",
        None,
        "invalid_rare",
        "Inverse hyperbolic cosine",
        wide=True,
    ),
    Function("arctanh", "inverse_hyperbolic", None, "arctanh_rare", "Inverse hyperbolic tangent"),
    Function("logaddexp", "logaddexp", None, "logaddexp_rare", "log(exp(x1) + exp(x2))", 2),
]
