"""What each op is. Rules ask this table, and do not compare names."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

Method = Literal["reduce", "accumulate", "reduceat", "outer", "at"]


@dataclass(slots=True, frozen=True)
class Op:
    name: str  # without a ufunc's method
    method: Method | None = None

    product: bool = False  # sums products of its operands, as BLAS can
    subscripts: bool = False  # a text says which axes it sums
    matrices: int | None = None  # the axis of the second operand that it sums with the first's last
    draws: bool = False  # from a random generator
    stores: bool = False  # it writes its first operand, and does not read it
    copies: bool = False  # each element of the result is one of an operand's
    chooses: bool = False  # between two operands, by a mask
    converts: bool = False  # it makes an array of a dtype, from an array or from Python objects
    may_view: bool = False  # it hands back an array that is one already
    reshapes: bool = False  # it copies only if no view has the new shape
    joins: bool = False  # its result holds all of its operands
    sorts: bool = False
    searches: bool = False  # its first operand is sorted
    selects: str | None = None  # it gives the place of what this ufunc's reduction would
    orders: bool = False  # it compares its operands, and does no arithmetic
    indices: int | None = None  # the input that holds indices
    converted: slice | None = None  # the inputs that it casts to the result's dtype on the way
    holds_gil: bool = False

    exact: bool = False  # the standard fixes its rounding, so that every loop gives the same bits
    any_order: bool = False  # its reduction gives the same bits in any order
    by_parts: bool = False  # it treats the real and imaginary parts as separate numbers
    instruction: bool = False  # the CPU has one for it, so that no compiler calls a function
    divides: bool = False  # bound by the CPU's divider
    periodic: bool = False
    powers: bool = False
    division: Literal["quotient", "remainder"] | None = None  # in whole numbers
    real_domain: bool = False  # negative arguments are a special case
    libm: str | None = None  # the C library's function, which compilers of array expressions call
    numexpr: Literal["inline", "function", "missing"] = "function"

    # How to call one that is no ufunc, by its number of operands; a, b and so on stand for them.
    code: tuple[str | None, ...] = ()
    reduction: str | None = None  # the function by which users know a ufunc's reduce
    accumulation: str | None = None
    into: str | None = None  # how one that has no out= of a ufunc writes to an existing array

    @property
    def scatters(self) -> bool:
        return self.method == "at"


_ALL = slice(None)
_COMPARISONS = "less less_equal greater greater_equal equal not_equal"
_LOGIC = "bitwise_and bitwise_or bitwise_xor invert logical_and logical_or logical_not"
_EXTREMES = "maximum minimum fmax fmin"
_INLINE = f"""add subtract multiply divide negative positive square reciprocal {_COMPARISONS}
    {_LOGIC} left_shift right_shift where astype copy setitem copyto"""
_MATHS = """sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh
    exp exp2 expm1 log log2 log10 log1p sqrt cbrt hypot fmod erf erfc"""

_TRAITS: list[tuple[str, dict[str, Any]]] = [
    ("matmul matvec vecmat vecdot dot inner vdot einsum", {"product": True}),
    ("einsum", {"subscripts": True}),
    ("matmul dot", {"matrices": -2}),
    ("inner", {"matrices": -1}),
    ("setitem copyto", {"stores": True}),
    ("where astype copy copyto", {"copies": True}),
    ("array asarray asanyarray astype", {"converts": True}),
    ("ravel reshape", {"reshapes": True, "code": ("a.ravel()",)}),
    ("concatenate", {"joins": True}),
    ("asarray asanyarray", {"may_view": True}),
    ("sort argsort", {"sorts": True, "code": ("np.{name}(a{options})",)}),
    (f"{_COMPARISONS} sort argsort searchsorted lexsort unique", {"orders": True}),
    ("argmax", {"selects": "maximum"}),
    ("argmin", {"selects": "minimum"}),
    ("argmax argmin", {"code": ("np.{name}(a{options})",)}),
    ("take", {"indices": 1, "code": ("np.take(a, 0{options})", "np.take(a, b{options})")}),
    ("getitem", {"indices": 1, "code": (None, "a[{axes}b]")}),
    ("bincount", {"indices": 0, "code": ("np.bincount(a)", "np.bincount(a, b)")}),
    ("searchsorted", {"searches": True, "code": (None, "np.searchsorted(a, b{options})")}),
    ("copy", {"code": ("a.copy()",)}),
    ("matmul", {"code": (None, "a @ b")}),
    ("matvec vecmat vecdot dot inner vdot", {"code": (None, "np.{name}(a, b)")}),
    ("dot inner vdot einsum concatenate correlate", {"converted": _ALL}),
    ("where", {"chooses": True}),
    ("where", {"converted": slice(1, None), "into": "np.copyto(b, a, where=mask)"}),
    ("copyto", {"converted": slice(1, 2)}),
    ("setitem", {"converted": slice(-1, None)}),
    ("array asarray asanyarray tolist fromiter loadtxt strings", {"holds_gil": True}),
    ("add subtract multiply divide sqrt square negative absolute reciprocal", {"exact": True}),
    (f"clip floor ceil rint {_EXTREMES}", {"exact": True}),
    (_EXTREMES, {"any_order": True}),
    ("add subtract", {"by_parts": True}),
    (_INLINE, {"instruction": True, "numexpr": "inline"}),
    (f"absolute fabs clip sign floor ceil rint trunc {_EXTREMES}", {"instruction": True}),
    ("sqrt conjugate isnan isinf isfinite logical_xor", {"instruction": True}),
    ("divide reciprocal sqrt", {"divides": True}),
    ("sin cos tan", {"periodic": True}),
    ("power float_power log log2 log10 log1p sqrt", {"real_domain": True}),
    *((name, {"libm": name.replace("arc", "a")}) for name in _MATHS.split()),
    ("power", {"libm": "pow", "powers": True}),
    ("floor_divide", {"division": "quotient"}),
    ("remainder", {"libm": "fmod", "division": "remainder"}),
    ("erf erfc cbrt exp2", {"numexpr": "missing"}),
    ("add", {"reduction": "sum", "accumulation": "cumsum"}),
    ("multiply", {"reduction": "prod", "accumulation": "cumprod"}),
    ("maximum", {"reduction": "max"}),
    ("minimum", {"reduction": "min"}),
    ("minmax", {"reduction": "minmax"}),
    ("logical_and", {"reduction": "all"}),
    ("logical_or", {"reduction": "any"}),
    ("concatenate dot einsum", {"into": "out="}),
    ("copy astype array", {"into": "np.copyto"}),
    ("take getitem", {"into": "np.take(a, indices, out=b, mode='clip')"}),
]
_METHODS: dict[str, Method] = {
    name: name for name in ("reduce", "accumulate", "reduceat", "outer", "at")
}


@lru_cache(maxsize=4096)
def op_named(name: str) -> Op:
    """Of any name in a profile: "add", "add.reduce", "random.normal", another library's ufunc."""
    base, _, last = name.rpartition(".")
    if base and last in _METHODS:
        return replace(op_named(base), method=_METHODS[last], indices=1 if last == "at" else None)
    op = Op(name, draws=base == "random")
    for names, traits in _TRAITS:
        if name in names.split():
            op = replace(op, **traits)
    return op
