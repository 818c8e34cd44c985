"""The maths kernels of reals. This is the only list of them: the build derives the others."""

from typing import NamedTuple


class Function(NamedTuple):
    name: str  # its file defines NAME_core
    file: str  # in this folder. A file may use those that are listed before it
    rare: str | None  # the function that redoes the lanes which the core marks
    meaning: str
    arguments: int = 1


FUNCTIONS = [
    Function("exp", "exponential", "exp_rare", "e**x"),
    Function("exp2", "exponential", "exp2_rare", "2**x"),
    Function("expm1", "exponential", "exp_rare", "exp(x) - 1"),
    Function("log", "logarithm", "log_rare", "Natural logarithm"),
    Function("log2", "logarithm", "log2_rare", "Base-2 logarithm"),
    Function("log10", "logarithm", "log10_rare", "Base-10 logarithm"),
    Function("log1p", "logarithm", "log1p_rare", "log(1 + x)"),
    Function("sin", "trigonometric", "sin_rare", "Sine"),
    Function("cos", "trigonometric", "cos_rare", "Cosine"),
    Function("tan", "trigonometric", "tan_rare", "Tangent"),
    Function("arcsin", "arcsine", "arcsin_rare", "Inverse sine"),
    Function("arccos", "arcsine", "arcsin_rare", "Inverse cosine"),
    Function("arctan", "arctangent", None, "Inverse tangent"),
    Function("arctan2", "arctangent", "arctan2_rare", "The angle of the point (x2, x1)", 2),
    Function("erf", "piecewise", None, "The error function"),
    Function("sinh", "hyperbolic", "sinh_rare", "Hyperbolic sine"),
    Function("cosh", "hyperbolic", "cosh_rare", "Hyperbolic cosine"),
    Function("tanh", "hyperbolic", None, "Hyperbolic tangent"),
    Function("power", "power", "power_rare", "x1**x2", 2),
    Function("expit", "exponential", "expit_rare", "The sigmoid, 1 / (1 + exp(-x))"),
    Function("hypot", "roots", "hypot_rare", "sqrt(x1**2 + x2**2)", 2),
    Function("cbrt", "roots", "cbrt_rare", "Cube root"),
    Function("arcsinh", "inverse_hyperbolic", "arcsinh_rare", "Inverse hyperbolic sine"),
    Function("arccosh", "inverse_hyperbolic", "arccosh_rare", "Inverse hyperbolic cosine"),
    Function("arctanh", "inverse_hyperbolic", "arctanh_rare", "Inverse hyperbolic tangent"),
    Function("logaddexp", "logaddexp", "logaddexp_rare", "log(exp(x1) + exp(x2))", 2),
]
