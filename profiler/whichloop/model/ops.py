"""What each op is. Rules ask this table, and do not compare names."""

from dataclasses import dataclass


@dataclass(slots=True, frozen=True)
class Op:
    product: bool = False  # sums products of its operands, as BLAS can
    converted: slice | None = None  # the inputs that it casts to the result's dtype on the way


_ALL = slice(None)
OPS = {
    **dict.fromkeys(("matmul", "matvec", "vecmat", "vecdot"), Op(product=True)),
    **dict.fromkeys(("dot", "inner", "vdot", "einsum"), Op(product=True, converted=_ALL)),
    **dict.fromkeys(("concatenate", "correlate"), Op(converted=_ALL)),
    "where": Op(converted=slice(1, None)),
    "copyto": Op(converted=slice(1, 2)),
    "setitem": Op(converted=slice(-1, None)),
}
_ORDINARY = Op()


def op_named(name: str) -> Op:
    return OPS.get(name, _ORDINARY)
