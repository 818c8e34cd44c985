"""What the remedies of several causes have in common."""

from __future__ import annotations

from whichloop.model.calls import Call
from whichloop.model.data import Loop, Operand
from whichloop.model.limits import LARGE_LOOP, LARGE_PRODUCT
from whichloop.model.rates import Keeps, Rewrite
from whichloop.model.shapes import inner_axes, is_c_contiguous, is_dense, short_run, size_of


def rounds(loop: Loop) -> bool:
    """Whether another loop, or another order of summing, may round the results differently."""
    about, results = loop.about, ",".join(loop.dtypes.outputs)
    if "float" not in results and "complex" not in results:
        return False
    if about.method == "reduce":
        return not about.any_order
    if loop.is_linear and "complex" in results:
        return not about.by_parts
    return about.product or (loop.is_linear and not about.exact)


def keeps(call: Call) -> Keeps:
    """Of the same arithmetic in another loop or order."""
    return "values" if rounds(call.loop) else "bits"


def on_other_operands(call: Call, changes: dict[str, str]) -> Rewrite | None:
    """The call itself, once each named operand has been replaced by an expression."""
    setup = "\n".join(f"{name} = {expression}" for name, expression in changes.items())
    return Rewrite(call.code, keeps(call), setup) if changes else None


def contiguous(call: Call) -> Rewrite | None:
    arrays = list(call.arrays.values())
    if call.about.scatters or not arrays:
        return None
    if call.about.product:
        is_orderly = all(map(is_dense, arrays))
    elif call.loop.is_linear:
        orders = {tuple(inner_axes(a)) for a in arrays if size_of(a) == max(map(size_of, arrays))}
        # Slices with long rows, as a stencil takes them, cannot all be made contiguous.
        is_fine = is_dense if short_run(arrays, call.axes) else _has_dense_rows
        is_orderly = all(map(is_fine, arrays)) and len(orders) == 1
    else:
        is_orderly = call.about.copies
    odd = [] if is_orderly else [name for name, a in call.arrays.items() if not is_c_contiguous(a)]
    return on_other_operands(call, {name: f"np.ascontiguousarray({name})" for name in odd})


def _has_dense_rows(operand: Operand) -> bool:
    return all(operand.strides[axis] == operand.itemsize for axis in inner_axes(operand)[:1])


def tensordot(call: Call) -> Rewrite | None:
    """One matrix product in place of one for each of a stack."""
    if not call.about.matrices or call.result.char not in "fdFD":
        return None
    a, b = (len(each.shape) for each in call.inputs)
    is_stacked = call.loop.kind == "gufunc"
    if max(a, b) <= 2 or min(a, b) == 0 or (is_stacked and min(a, b) > 2):
        return None
    code = f"np.tensordot(a, b, (-1, {max(call.about.matrices, -b)}))"
    return Rewrite(f"np.moveaxis({code}, 0, -2)" if is_stacked and a == 2 else code)


APART = "Write to a second array, and swap the two between steps."


def apart(call: Call) -> Rewrite | None:
    return on_other_operands(call, {"out": "np.empty_like(out)"} if call.overlap else {})


MULTIPLY = "The exponent is a small whole number, or half of one: multiply instead."


def multiply(call: Call) -> Rewrite | None:
    if not (call.about.powers and call.is_elementwise) or call.takes_out or call.options:
        return None
    exponent, kind = call.scalar(1), call.result.kind
    if call.inputs[0].dtype != call.outputs[0].dtype or not isinstance(exponent, int | float):
        return None
    if 2 * abs(exponent) not in range(3, 13) or (kind != "f" and exponent not in range(7)):
        return None
    code = " * ".join(["a"] * int(abs(exponent)) + ["np.sqrt(a)"] * bool(exponent % 1))
    assumes = f"the exponent is always {exponent:g}"
    if exponent < 0:
        assumes += ", and that the product neither overflows nor underflows"
        return Rewrite(f"1 / ({code})", assumes=assumes)
    return Rewrite(code, "bits" if kind in "iu" else "values", assumes=assumes)


EXACT_KERNELS = (
    "Run the program on whichloop's kernels, as `whichloop run --accelerate --exact` does."
)


def exact_kernels(call: Call) -> Rewrite | None:
    """For the kinds of op that they take, unless it has a long vector loop already, or BLAS."""
    loop = call.loop
    if not (loop.is_linear or loop.about.product or loop.about.copies or loop.kind == "index"):
        return None
    is_plain = call.is_elementwise and not loop.cast and (loop.inner or 0) >= LARGE_LOOP
    is_plain = is_plain and not loop.buffered and not short_run(list(call.arrays.values()))
    if (is_plain and "simd" in (loop.ran or "")) or min(loop.mnk, default=0) >= LARGE_PRODUCT:
        return None
    return Rewrite(call.code, "bits", within="whichloop.accelerate(exact=True)")
