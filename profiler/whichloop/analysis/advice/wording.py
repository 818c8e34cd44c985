"""For each remedy that helped a row: the cause that this proves, and how to make the change.

The last argument of each says whether converting the operands at each call still pays.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from whichloop.analysis.advice.words import amount, how_it_ran, odd_operand
from whichloop.model.data import Loop
from whichloop.model.shapes import (
    PRODUCTS,
    as_broadcast,
    as_matmul,
    bytes_of,
    inputs_of,
    outputs_of,
    reduced_axes,
    short_run,
    size_of,
)


class Wording(NamedTuple):
    cause: str
    why: str
    fix: str
    changes_bits: bool


# Every loop gives the same bits for these, since the standard fixes their rounding.
_EXACT = {"add", "subtract", "multiply", "divide", "sqrt", "square", "negative", "absolute"}
_EXACT |= {"maximum", "minimum", "fmax", "fmin", "clip", "floor", "ceil", "rint", "reciprocal"}
UPSTREAM = "where it is made; converting it at each call would use up the gain."


def rounds(loop: Loop) -> bool:
    """Whether another loop, or another order of summing, may round the results differently."""
    results = ",".join(loop.dtypes.outputs)
    name, _, method = loop.op.partition(".")
    if "complex" in results and name not in ("add", "subtract"):
        return loop.kind != "function" or loop.op in PRODUCTS
    if "float" not in results and "complex" not in results:
        return False
    if method == "reduce":
        return name not in ("maximum", "minimum", "fmax", "fmin")
    return loop.op in PRODUCTS or (loop.kind == "elementwise" and name not in _EXACT)


def hidden_bytes(loop: Loop) -> float:
    """What a call allocated beyond its result."""
    made = 0 if loop.overlap else sum(map(bytes_of, outputs_of(loop)))
    return loop.bytes_allocated / loop.calls - made


def _copied(loop: Loop) -> str:
    extra = hidden_bytes(loop)
    return f" ({amount(extra)} a call)" if extra > 1000 else ""


def _short_run(loop: Loop) -> tuple[int, int] | None:
    arrays = [each for each in as_broadcast(loop) if each.shape]
    if not arrays or loop.kind == "elementwise" or loop.op == "copy":
        return short_run(arrays)
    choices = reduced_axes(arrays[0], loop.operands[-1])
    return short_run(arrays[:1], choices[0] if choices and choices[0] else (-1,))


def short(fix: str, loop: Loop, _: bool) -> Wording:
    shape = max(loop.operands, key=size_of).shape
    axis, run = _short_run(loop) or (-1, max(math.prod(shape[-1:]), 1))
    why = (
        f"NumPy loops innermost over the axis that is closest in memory. In shape {shape} that "
        f"gives runs of {run} elements, so it starts {loop.elements // loop.calls // run:,} runs a "
        f"call and none is long enough for vectors."
    )
    column = "a[..., {}]" if axis == -1 else f"np.moveaxis(a, {axis}, 0)[{{}}]"
    words = {
        "f": loop.op.partition(".")[0],
        "n": math.prod(shape[axis:][:1]),
        "column": column.format("i"),
    }
    # Comparing columns passes over a NaN, at which argmax stops.
    nans = loop.op in ("argmax", "argmin") and "float" in loop.operands[0].dtype
    return Wording("short-loop", why, fix.format(**words), rounds(loop) or nans)


def contiguous(loop: Loop, on_the_spot: bool) -> Wording:
    odd = odd_operand(loop)
    fix = f"Store the array contiguously in C order {UPSTREAM}"
    if on_the_spot:
        fix = "Pass np.ascontiguousarray(a); the saving allows for that copy."
    cause, why = "layout", f"It {how_it_ran(loop)}: {odd}, and the fast branch needs unit strides."
    largest = max(map(bytes_of, inputs_of(loop)))
    copied = hidden_bytes(loop) > largest / 4 or "gemm" in (loop.blas or "")
    if loop.op in ("ravel", "reshape"):
        cause, why = "hidden-copy", f"It copied, because {odd} and no view has the new shape."
        fix = "Store it in C order where it is made, or use a.ravel('K') if any order will do."
    elif loop.is_linear:
        if _short_run(loop):
            return short(fix, loop, on_the_spot)
    elif copied:
        cause, why = "hidden-copy", f"It copied an operand first{_copied(loop)}, because {odd}."
    elif loop.op in PRODUCTS and loop.op != "einsum" and not loop.blas:
        cause, why = "no-blas", f"NumPy's own loop ran, because {odd}, which BLAS cannot take."
    return Wording(cause, why, fix, rounds(loop))


def apart(loop: Loop, _: bool) -> Wording:
    fix = "Write to a second array, made once, and swap the two between steps."
    if hidden_bytes(loop) > 0:
        why = f"The output overlaps an input, so NumPy worked through a copy{_copied(loop)}."
        return Wording("hidden-copy", why, fix, rounds(loop))
    why = f"The output overlaps an input, which the vector branch refuses: it {how_it_ran(loop)}."
    return Wording("layout", why, fix, rounds(loop))


def axis_inside(loop: Loop, _: bool) -> Wording:
    why = f"It works only along contiguous runs, so it first copied its operand{_copied(loop)}."
    fix = f"Store the array with that axis innermost (order='F' for axis 0) {UPSTREAM}"
    return Wording("hidden-copy", why, fix, False)


def filled(loop: Loop, on_the_spot: bool) -> Wording:
    why = (
        f"An operand is a scalar or is broadcast ({loop.layout}), and this loop's fast branch "
        f"needs every operand contiguous. It {how_it_ran(loop)}."
    )
    fix = "Pass a full array of the loop's dtype in its place, as np.full_like(a, value)"
    fix += "; the saving allows for filling it." if on_the_spot else ", made once and reused."
    return Wording("layout", why, fix, rounds(loop))


def _conversion(loop: Loop) -> str:
    given = ", ".join(dict.fromkeys(each.dtype for each in inputs_of(loop)))
    if loop.op.endswith(".at"):
        array, values = loop.operands[0].dtype, inputs_of(loop)[-1].dtype
        return f"Its fast loop needs native values of the array's dtype, {array}; it got {values}."
    if loop.cast:
        return f"Each call converts {loop.cast}, since the loop takes only aligned, native dtypes."
    return f"Each call first converts an operand{_copied(loop)}: it does not work on {given}."


def native(loop: Loop, on_the_spot: bool) -> Wording:
    if loop.op.endswith(".at"):
        dtype = loop.operands[0].dtype
        fix = f"Pass the values as {dtype}: np.{dtype}(value), or values.astype('{dtype}')"
        fix += "." if on_the_spot else " done once, with indices of np.intp."
        return Wording("cast", _conversion(loop), fix, "float" in dtype)
    dtype = "".join(loop.dtypes.inputs[-1:])  # the loop's
    if loop.op in ("take", "getitem", "bincount"):
        dtype = "np.intp if it is an index, and in native byte order"
    elif loop.kind == "function":
        dtype = loop.operands[-1].dtype if loop.op in PRODUCTS else "the other's dtype"
    fix = f"Store the converted operand as an aligned array of {dtype} {UPSTREAM}"
    if on_the_spot:
        fix = f"First make it an array of {dtype}, with astype(); the saving allows for that."
    return Wording("cast", _conversion(loop), fix, rounds(loop) and loop.kind != "elementwise")


def cast(fix: str, changes_bits: bool, loop: Loop, _: bool) -> Wording:
    return Wording("cast", _conversion(loop), fix, changes_bits)


def values(which: str, fix: str, loop: Loop, _: bool) -> Wording:
    via = f", through {loop.via}" if loop.via and loop.via != loop.symbol else ""
    return Wording("values", f"{which} sent the loop down a slow path{via}.", fix, True)


def huge(loop: Loop, on_the_spot: bool) -> Wording:
    fix = "Shift, scale or clip them into a moderate range where they are made, or mask them out."
    if loop.op in ("sin", "cos", "tan"):
        fix = "Keep the angles within a few turns where they are made, by wrapping the phase."
    return values("Arguments of large magnitude", fix, loop, on_the_spot)


def multiply(loop: Loop, on_the_spot: bool) -> Wording:
    fix = "The exponent is a small whole number: multiply instead, as a * a * a for a ** 3."
    if loop.rates.get("no_negative", loop.rates["replay"]) * 2 < loop.rates["replay"]:
        return values("Negative bases", fix, loop, on_the_spot)
    why = f"It {how_it_ran(loop)}, by the general method for any exponent."
    return Wording("scalar-loop", why, fix, rounds(loop))


def scalar(fix: str, loop: Loop, _: bool, exact: bool = False) -> Wording:
    dtype = "".join(loop.dtypes.inputs[:1])
    why = f"It {how_it_ran(loop)}: its {dtype} loop has no vector branch on this CPU."
    return Wording("scalar-loop", why, fix, not exact)


def as_float(loop: Loop, on_the_spot: bool) -> Wording:
    dtype = loop.operands[-1].dtype
    wanted = "float32" if dtype in ("float16", "bool") else "float64"
    wanted = "complex128" if "complex" in dtype else wanted
    why = f"BLAS has no routine for {dtype}, so NumPy's own unblocked loop ran."
    fix = f"Store the operands as {wanted} where they are made."
    if on_the_spot:
        fix = f"Multiply a.astype('{wanted}') by b.astype('{wanted}'), and convert the result back."
    if loop.op == "einsum":
        fix += " Pass optimize=True as well."
    if "int" in dtype:
        fix += " That is exact while sums stay below 2**53 and within the dtype."
    return Wording("no-blas", why, fix, dtype != "bool")


def einsum(loop: Loop, _: bool) -> Wording:
    why = "einsum sums products in its own loops, and by itself never calls BLAS."
    fix = "Pass optimize=True."
    if turns := as_matmul(loop.detail or ""):
        fix = f"Write it as a{'.mT' * turns[0]} @ b{'.mT' * turns[1]}."
    return Wording("no-blas", why, fix, True)


def stacked(loop: Loop, _: bool) -> Wording:
    a, b = loop.operands[0].shape, inputs_of(loop)[-1].shape
    calls = f"{loop.blas_calls // loop.calls:,} times a call"
    if loop.op != "matmul":
        why = f"For shapes {a} and {b} it makes no single matrix product"
        why += f": it entered {loop.blas} {calls}." if loop.blas else "."
        axis = -1 if loop.op == "inner" or len(b) == 1 else -2
        return Wording("no-blas", why, f"Use np.tensordot(a, b, (-1, {axis})).", True)
    why = f"Shapes {a} and {b} make a stack of small products, each done by itself"
    why += f": it entered {loop.blas} {calls}." if loop.blas else "."
    if len(b) <= 2:
        shape = f"*a.shape[:-1]{', -1' * (len(b) - 1)}"
        fix = f"Make them one product: (a.reshape(-1, a.shape[-1]) @ b).reshape({shape})."
    elif len(a) <= 2:
        fix = "Make them one product: np.tensordot(a, b, (-1, -2))"
        fix += ", then np.moveaxis(result, 0, -2)." if len(a) == 2 else "."
    else:
        fix = "Use np.einsum('...ij,...jk->...ik', a, b), which has no cost for each matrix."
    return Wording("short-loop", why, fix, True)
