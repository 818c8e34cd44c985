"""NumPy's innermost loop is so short that entering it costs more than running it."""

from __future__ import annotations

import math

import numpy as np

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.places import Place
from whichloop.analysis.advice.recipes import recipe, recipes_in
from whichloop.analysis.advice.rewriting import keeps
from whichloop.analysis.advice.run import Run
from whichloop.analysis.advice.words import times_a_call
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.limits import SHORT_LOOP, SMALL_CALL
from whichloop.model.rates import Rewrite
from whichloop.model.shapes import as_broadcast, inputs_of, reduced_axes, short_run, size_of


def _recorded_run(loop: Loop) -> tuple[int, int] | None:
    arrays = [each for each in as_broadcast(loop) if each.shape]
    if not arrays or loop.kind == "elementwise" or loop.about.copies:
        return short_run(arrays)
    choices = reduced_axes(arrays[0], loop.operands[-1])
    return short_run(arrays[:1], choices[0] if choices and choices[0] else (-1,))


def _short_runs(loop: Loop) -> str:
    shape = max(loop.operands, key=size_of).shape
    _, run = _recorded_run(loop) or (-1, max(math.prod(shape[-1:]), 1))
    return (
        f"NumPy loops innermost over the axis that is closest in memory. In shape {shape} that "
        f"gives runs of {run} elements, so it starts {loop.elements // loop.calls // run:,} runs a "
        f"call and none is long enough for vectors."
    )


def _short_axis(call: Call) -> int | None:
    """Counted from the end."""
    about = call.about
    if not (call.loop.is_linear or about.selects or about.copies) or about.scatters:
        return None
    arrays = list(call.arrays.values())
    if call.is_elementwise and not call.takes_out and arrays:
        arrays.append(call.outputs[0])
    short = None if about.method == "outer" else short_run(arrays, call.axes)
    return short and short[0]


def _along_short_axis(call: Call) -> int | None:
    axis = _short_axis(call)
    return axis if call.axes == (axis,) else None


def _column(name: str, axis: int, index: str = "i") -> str:
    return f"{name}[..., {index}{', :' * (-axis - 1)}]"


def _with_kept_axes(call: Call, code: str) -> str:
    if not call.options.get("keepdims"):
        return code
    return f"({code})[..., None]" if call.axes == (-1,) else f"np.expand_dims({code}, {call.axes})"


@remedy(_short_runs, "Sum through BLAS, as a product with ones.")
def ones(call: Call) -> Rewrite | None:
    if call.about.reduction != "sum" or call.about.method != "reduce" or not _short_axis(call):
        return None
    if call.inputs[0].dtype != call.outputs[0].dtype or call.result.char not in "fd":
        return None
    products: dict[tuple[int, ...], str] = {
        (-1,): "a @ np.ones(a.shape[-1], a.dtype)",
        (-2,): "np.ones(a.shape[-2], a.dtype) @ a",
    }
    return Rewrite(_with_kept_axes(call, products[call.axes])) if call.axes in products else None


@remedy(_short_runs, "Combine the columns in the result's dtype, with one call for each.")
def fold(call: Call) -> Rewrite | None:
    axis = _along_short_axis(call)
    if not axis or call.about.method != "reduce" or not call.about.reduction:
        return None
    columns = f"np.moveaxis(a, {axis}, 0)"
    if call.about.any_order:
        code = None if "dtype" in call.options else f"functools.reduce({call.function}, {columns})"
    elif call.result.char == "e" or not np.can_cast(call.inputs[0].dtype, call.result):
        # NumPy sums float16 in float32, and takes numbers for truth values itself.
        code = None
    else:
        shape = "a.shape[:-1]" if axis == -1 else f"np.delete(a.shape, {axis})"
        maker = "ones" if getattr(np, call.about.name).identity else "zeros"
        start = f"np.{maker}({shape}, '{call.result}')"
        code = f"functools.reduce({call.function}, {columns}, {start})"
    return Rewrite(_with_kept_axes(call, code), keeps(call)) if code else None


@remedy(_short_runs, "Accumulate whole columns, in the result's dtype.")
def running(call: Call) -> Rewrite | None:
    if not (axis := _along_short_axis(call)) or call.about.method != "accumulate":
        return None
    before, column = _column("result", axis, "i - 1"), _column("result", axis)
    return Rewrite(
        f"result = a.astype('{call.result}')\n"
        f"for i in range(1, a.shape[{axis}]):\n"
        f"    {column} = {call.function}({before}, {column})",
        keeps(call),
    )


@remedy(_short_runs, "Compare each column with the best so far, and keep the winner's index.")
def compare_columns(call: Call) -> Rewrite | None:
    axis = _along_short_axis(call)
    kind = np.dtype(call.inputs[0].dtype).kind if axis else ""
    if not axis or not call.about.selects or kind == "c":
        return None
    wins = "((top != best) & (best == best))" if kind == "f" else "(top != best)"  # NaN wins
    return Rewrite(
        f"best = {_column('a', axis, '0')}\n"
        f"index = np.zeros(best.shape, 'uint8')\n"
        f"for i in range(1, a.shape[{axis}]):\n"
        f"    top = np.{call.about.selects}(best, {_column('a', axis)})\n"
        f"    index, best = np.maximum(index, {wins} * np.uint8(i)), top\n"
        + _with_kept_axes(call, "index.astype(np.intp)"),
        "bits",
    )


@remedy(_short_runs, "Loop over the short axis in Python, with one call for each column.")
def each_column(call: Call) -> Rewrite | None:
    if not (axis := _short_axis(call)):
        return None
    if call.about.method == "reduce":
        if axis in call.axes or len(call.axes) != len(call.inputs[0].shape) - 1:
            return None
        each = call.written("column", axis=None, keepdims=...)
        code = f"np.array([{each} for column in np.moveaxis(a, {axis}, 0)], '{call.result}')"
        return Rewrite(_with_kept_axes(call, code), keeps(call))
    if not (call.is_elementwise or call.about.copies) or call.overlap:
        return None
    arrays, out = [name for name in call.names if name in call.arrays], _column("result", axis)
    if not arrays:
        return None
    columns = [_column(name, axis) if name in arrays else name for name in call.names]
    names = ", ".join(arrays)
    step = call.written(*columns, out=out) if call.is_elementwise else f"{out} = {columns[0]}"
    lines = [
        f"{names} = np.broadcast_arrays({names})" if arrays[1:] else "",
        "result = "
        + ("out" if call.takes_out else f"np.empty({arrays[0]}.shape, '{call.result}')"),
        f"for i in range(result.shape[{axis}]):",
        f"    {step}",
    ]
    return Rewrite("\n".join(filter(None, lines)), keeps(call))


@remedy(_short_runs, "Store the array with its short axis outermost, which keeps its shape.")
def long_inside(call: Call) -> Rewrite | None:
    if call.about.method == "outer":
        a, b = (each.shape for each in call.inputs)
        is_short = len(a) == len(b) == 1 and b[0] < SHORT_LOOP <= a[0] and not call.options
        return Rewrite(f"{call.function}(a, b[:, None]).T", keeps(call)) if is_short else None
    if not (axis := _short_axis(call)) or not call.loop.is_linear:
        return None
    changes = {
        name: f"np.asfortranarray({name})"
        if len(each.shape) == 2 and axis == -1
        else f"np.moveaxis(np.moveaxis({name}, {axis}, 0).copy(), 0, {axis})"
        for name, each in call.arrays.items()
        if len(each.shape) >= -axis and 1 < each.shape[axis] < size_of(each)
    }
    return rewriting.on_other_operands(call, changes)


def _small_products(loop: Loop) -> str:
    a, b = loop.operands[0].shape, inputs_of(loop)[-1].shape
    why = f"Shapes {a} and {b} make a stack of small products, each done by itself"
    return f"{why}{times_a_call(loop)}."


@remedy(_small_products, "Use einsum, which has no cost for each matrix.")
def einsum(call: Call) -> Rewrite | None:
    if not call.about.matrices or call.loop.kind != "gufunc" or call.result.char not in "fdFD":
        return None
    a, b = (each.shape for each in call.inputs)
    is_stack_of_vectors = min(len(a), len(b)) > 2 and b[-1] == 1
    return Rewrite("np.einsum('...ij,...jk->...ik', a, b)") if is_stack_of_vectors else None


def _gaps_between_runs(loop: Loop) -> str | None:
    return _short_runs(loop) if loop.is_linear and _recorded_run(loop) else None


@recipe(
    r"numpy\.linalg\.(inv|det|solve)",
    how="Write the formula for whole columns. The divisor is the determinant, and np.matvec or "
    "einsum of the inverse and b solves the systems.",
    before="np.linalg.inv(stack)",
    after="""
        a, b, c = np.moveaxis(stack, -2, 0)
        columns = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=-1)
        columns / np.einsum("...i,...i", a, columns[..., 0])[..., None, None]
    """,
    left=0.4,
    assumes="the matrices are well conditioned, since the formula does not pivot",
)
def small_matrices(place: Place, run: Run) -> str | None:
    row = place.row()
    shape = row.operands[0].shape if row and row.operands else ()
    if shape[-2:] not in ((2, 2), (3, 3)) or math.prod(shape[:-2]) < SMALL_CALL:
        return None
    return f"It enters LAPACK for each of {math.prod(shape[:-2]):,} matrices of shape {shape[-2:]}."


@recipe(
    r"numpy\.linalg\.(vector_)?norm",
    how="Sum the squares with einsum, which makes no temporary and has no cost for each row.",
    before="np.linalg.norm(a, axis=-1)",
    after='np.sqrt(np.einsum("...i,...i", a, a))',
    left=0.35,
)
def short_norms(place: Place, run: Run) -> str | None:
    row, squares = place.row("add.reduce"), place.row("multiply")
    if not (row and squares and "float" in "".join(squares.dtypes.outputs)) or "ord" in place.text:
        return None
    shape, axis = row.operands[0].shape, row.keywords.get("axis", "").strip("(,)")
    is_last = axis in ("-1", str(len(shape) - 1))
    return _short_runs(row) if is_last and _recorded_run(row) else None


CAUSE = Cause(
    "short-loop",
    recipes_in(globals()),
    remedies=[
        Remedy("tensordot", rewriting.tensordot, _small_products, "Make them one product."),
        *(einsum, ones, fold, running, compare_columns, each_column, long_inside),
        Remedy("contiguous", rewriting.contiguous, _gaps_between_runs, "Make it contiguous."),
        Remedy(
            "exact_kernels", rewriting.exact_kernels, _gaps_between_runs, rewriting.EXACT_KERNELS
        ),
    ],
)
