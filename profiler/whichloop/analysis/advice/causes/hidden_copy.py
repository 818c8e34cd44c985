"""A call copies an operand before it starts on it."""

from __future__ import annotations

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.words import copied, odd_operand
from whichloop.analysis.memory import hidden_bytes
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite
from whichloop.model.shapes import bytes_of, inner_axes, inputs_of


def _overlaps(loop: Loop) -> str | None:
    why = f"The output overlaps an input, so NumPy worked through a copy{copied(loop)}."
    return why if hidden_bytes(loop) > 0 else None


def _needs_runs(loop: Loop) -> str:
    return f"It works only along contiguous runs, so it first copied its operand{copied(loop)}."


@remedy(_needs_runs, "Store the array with that axis innermost, which keeps its shape.")
def axis_inside(call: Call) -> Rewrite | None:
    given = call.inputs[0]
    if not call.about.selects or len(call.axes) != 1 or len(given.shape) < 2:
        return None
    (axis,) = call.axes
    if inner_axes(given)[:1] == [axis % len(given.shape)]:
        return None
    moved = f"np.moveaxis(np.moveaxis(a, {axis}, -1).copy(), -1, {axis})"
    return rewriting.on_other_operands(call, {"a": moved})


def _copied_first(loop: Loop) -> str | None:
    if loop.about.reshapes:
        return f"It copied, because {odd_operand(loop)} and no view has the new shape."
    is_large = hidden_bytes(loop) > max(map(bytes_of, inputs_of(loop))) / 4
    if loop.is_linear or not (is_large or "gemm" in (loop.blas or "")):
        return None
    return f"It copied an operand first{copied(loop)}, because {odd_operand(loop)}."


CAUSE = Cause(
    "hidden-copy",
    remedies=[
        Remedy("apart", rewriting.apart, _overlaps, rewriting.APART, on_the_spot=False),
        axis_inside,
        Remedy("contiguous", rewriting.contiguous, _copied_first, "Store it in C order."),
    ],
)
