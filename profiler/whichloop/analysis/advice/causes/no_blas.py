"""A product that NumPy's own loop computed, though BLAS could have."""

from __future__ import annotations

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.words import odd_operand, times_a_call
from whichloop.analysis.memory import hidden_bytes
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite
from whichloop.model.shapes import as_matmul, bytes_of, inputs_of

_BLAS_DTYPES = "fdFD"
_NEAREST = {"e": "float32", "?": "float32", "G": "complex128"}


def _no_routine(loop: Loop) -> str:
    return f"BLAS has no routine for {loop.operands[-1].dtype}, so NumPy's own unblocked loop ran."


@remedy(_no_routine, "Multiply in floating point, and convert the result back.")
def as_float(call: Call) -> Rewrite | None:
    if not call.about.product or call.result.char in _BLAS_DTYPES or len(call.inputs) < 2:
        return None
    dtype = _NEAREST.get(call.result.char, "float64")
    setup = "\n".join(f"{name} = np.asarray({name}, {dtype!r})" for name in call.names)
    product = call.written(*call.names, optimize=True if call.about.subscripts else ...)
    product = f"({product})" if " @ " in product else product
    if call.result.kind == "b":
        return Rewrite(f"{product} > 0", "bits", setup)
    if call.result.kind in "iu":  # By way of int64, a sum wraps around as it did.
        back = f".astype('{call.result}')" * (call.result != "int64")
        code = f"{product}.astype('int64'){back}"
        return Rewrite(code, "values", setup, assumes="sums of products stay below 2**53")
    if call.result.char == "e":
        return Rewrite(f"{product}.astype('float16')", "values", setup)
    return Rewrite(product, "narrowed", setup, assumes=f"{dtype} is precise enough")


def _own_loops(_: Loop) -> str:
    return "einsum sums products in its own loops, and by itself never calls BLAS."


def _is_plain_einsum(call: Call) -> bool:
    return call.about.subscripts and len(call.inputs) > 1 and call.result.char in _BLAS_DTYPES


@remedy(_own_loops, "Write it as a matrix product.")
def matmul(call: Call) -> Rewrite | None:
    turns = _is_plain_einsum(call) and as_matmul(call.loop.detail or "")
    return Rewrite(f"a{'.mT' * turns[0]} @ b{'.mT' * turns[1]}") if turns else None


@remedy(_own_loops, "Pass optimize=True.")
def optimize(call: Call) -> Rewrite | None:
    if not _is_plain_einsum(call) or as_matmul(call.loop.detail or ""):
        return None
    return Rewrite(call.written(*call.names, optimize=True))


def _no_single_product(loop: Loop) -> str | None:
    if loop.kind == "gufunc":
        return None
    a, b = loop.operands[0].shape, inputs_of(loop)[-1].shape
    return f"For shapes {a} and {b} it makes no single matrix product{times_a_call(loop)}."


def _refused_layout(loop: Loop) -> str | None:
    # A BLAS whose calls cannot be seen leaves no trace but the verdict, which is then missing.
    if not loop.about.product or loop.about.subscripts or loop.blas or not loop.ran:
        return None
    if hidden_bytes(loop) > max(map(bytes_of, inputs_of(loop))) / 4:
        return None
    return f"NumPy's own loop ran, because {odd_operand(loop)}, which BLAS cannot take."


def _no_float_product(loop: Loop) -> str | None:
    return _no_routine(loop) if loop.about.product and "int" in loop.operands[-1].dtype else None


CAUSE = Cause(
    "no-blas",
    remedies=[
        as_float,
        matmul,
        optimize,
        Remedy("tensordot", rewriting.tensordot, _no_single_product, "Use np.tensordot."),
        Remedy("contiguous", rewriting.contiguous, _refused_layout, "Make it contiguous."),
        Remedy(
            "exact_kernels", rewriting.exact_kernels, _no_float_product, rewriting.EXACT_KERNELS
        ),
    ],
)
