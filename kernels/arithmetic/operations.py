"""The kernels that give NumPy's own bits. This is the only list of them.

An operation is a Cython expression in x, y and z, of the type T. The build makes a loop of it for
each of its types, and the C compiler makes vector code of that for each target.
"""

from typing import NamedTuple

BOOL = ("bool",)
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
FLOATS = ("float32", "float64")
NUMBERS = SIGNED + UNSIGNED + FLOATS
# Where the sign makes no difference, the kernel for a signed type also serves the unsigned one.
WRAPPING = SIGNED + FLOATS


class Operation(NamedTuple):
    names: str  # of the ufuncs that it stands for
    types: tuple[str, ...]
    expression: str
    result: str | None = None  # its type, if not T
    sign_free: bool = False
    reports_flags: bool = True  # whether NumPy warns of its floating-point flags
    is_costly: bool = False  # so slow one at a time that it pays to join short rows in a buffer


def comparison(names: str, types: tuple[str, ...], expression: str, sign_free: bool) -> Operation:
    return Operation(names, types, expression, "bool", sign_free, reports_flags=False)


def selection(names: str, types: tuple[str, ...], expression: str) -> Operation:
    return Operation(names, types, expression, reports_flags=False, is_costly=types == FLOATS)


MINIMUM, MAXIMUM = "x if x < y else y", "x if x > y else y"
FLOAT_MINIMUM, FLOAT_MAXIMUM = "x if (x < y) | (x != x) else y", "x if (x > y) | (x != x) else y"
BOTH, EITHER = "(x != 0) & (y != 0)", "(x | y) != 0"

OPERATIONS = [
    Operation("add", WRAPPING, "x + y", sign_free=True),
    Operation("subtract", WRAPPING, "x - y", sign_free=True),
    Operation("multiply", WRAPPING, "x * y", sign_free=True),
    Operation("square", WRAPPING, "x * x", sign_free=True),
    Operation("negative", WRAPPING, "-x", sign_free=True),
    Operation("divide", FLOATS, "x / y", is_costly=True),
    Operation("reciprocal", FLOATS, "<T>1 / x", is_costly=True),
    Operation("sqrt", FLOATS, "sqrt(x)", is_costly=True),
    Operation("power_of_half", FLOATS, "sqrt(-x if is_minus_infinity(&x) else x + <T>0)"),
    Operation("absolute", SIGNED, "-x if x < 0 else x"),
    Operation("absolute fabs", FLOATS, "fabs(x)", reports_flags=False),
    Operation("bitwise_and", SIGNED, "x & y", sign_free=True),
    Operation("bitwise_or", SIGNED, "x | y", sign_free=True),
    Operation("bitwise_xor", SIGNED, "x ^ y", sign_free=True),
    Operation("invert", SIGNED, "~x", sign_free=True),
    Operation("logical_and bitwise_and multiply minimum", BOOL, BOTH),
    Operation("logical_or bitwise_or add maximum", BOOL, EITHER),
    Operation("logical_xor bitwise_xor not_equal", BOOL, "(x != 0) != (y != 0)"),
    Operation("logical_not invert", BOOL, "x == 0"),
    comparison("less", NUMBERS, "x < y", False),
    comparison("less_equal", NUMBERS, "x <= y", False),
    comparison("equal", WRAPPING, "x == y", True),
    comparison("not_equal", WRAPPING, "x != y", True),
    selection("minimum", SIGNED + UNSIGNED, MINIMUM),
    selection("maximum", SIGNED + UNSIGNED, MAXIMUM),
    selection("minimum", FLOATS, FLOAT_MINIMUM),
    selection("maximum", FLOATS, FLOAT_MAXIMUM),
    selection("clip", SIGNED + UNSIGNED, "z if (y if x < y else x) > z else (y if x < y else x)"),
    selection("clip", FLOATS, "z if (y if x < y else x) > z else (y if x < y else x)"),
]

# `greater` is `less` with its operands swapped.
MIRRORED = {"greater": "less", "greater_equal": "less_equal"}

# To each type, from those that NumPy's promotion brings to it; and float64 to float32, for stores.
CASTS = {
    "int16": ("bool", "int8", "uint8"),
    "int32": ("bool", "int8", "uint8", "int16", "uint16"),
    "int64": ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32"),
    "float32": ("bool", "int8", "uint8", "int16", "uint16", "float64"),
    "float64": ("bool", *SIGNED, "uint8", "uint16", "uint32", "float32"),
}


class Reduction(NamedTuple):
    """x is the result so far, and y the next value."""

    names: str
    types: tuple[str, ...]
    expression: str
    result: str | None = None
    by_rows: bool = True  # or else a routine below reduces along rows


REDUCTIONS = [
    Reduction("add", FLOATS, "x + y", by_rows=False),
    Reduction("add", (*BOOL, *SIGNED), "x + y", "int64"),
    Reduction("add", UNSIGNED, "x + y", "uint64"),
    Reduction("minimum", SIGNED + UNSIGNED, MINIMUM),
    Reduction("maximum", SIGNED + UNSIGNED, MAXIMUM),
    Reduction("minimum", FLOATS, FLOAT_MINIMUM),
    Reduction("maximum", FLOATS, FLOAT_MAXIMUM),
    Reduction("logical_and minimum", BOOL, "x & y", by_rows=False),
    Reduction("logical_or maximum", BOOL, "x | y", by_rows=False),
]


class Routine(NamedTuple):
    """A kernel with a loop of its own, in a file of this folder."""

    names: str
    file: str
    variants: tuple[str, ...]  # each takes the place of T in the call
    call: str


SIZES = ("1", "2", "4", "8", "16")  # of an element, in bytes

ROUTINES = [
    Routine("add_rows", "pairwise", FLOATS, "sum_rows(tile, <T *>NULL)"),
    Routine("logical_and_rows minimum_rows", "search", BOOL, "search_rows(tile, False)"),
    Routine("logical_or_rows maximum_rows", "search", BOOL, "search_rows(tile, True)"),
    Routine("from_half", "half", ("float32",), "from_half(tile)"),
    Routine("to_half", "half", ("float32",), "to_half(tile)"),
    Routine("count_true", "masks", BOOL, "count_true(tile)"),
    Routine("compress", "masks", SIZES, "move_masked(tile, T, True)"),
    Routine("expand", "masks", SIZES, "move_masked(tile, T, False)"),
    Routine("take", "take", SIZES, "take(tile, T)"),
    Routine("compress", "masks", ("any",), "move_masked(tile, tile.steps[OUT], True)"),
    Routine("take", "take", ("any",), "take(tile, tile.steps[OUT])"),
    Routine("copy", "copy", SIZES, "copy(tile, T)"),
    Routine("where", "where", SIGNED, "select(tile, <T *>NULL)"),
    Routine("matmul", "matmul", SIGNED, "multiply_matrices(tile, <T *>NULL)"),
]
