"""The loop has a fast branch, which these operands' strides or overlap rule out."""

from __future__ import annotations

from whichloop.analysis.advice import rewriting
from whichloop.analysis.advice.cause import Cause, Remedy, remedy
from whichloop.analysis.advice.words import how_it_ran, odd_operand
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite
from whichloop.model.shapes import short_run


def _overlaps(loop: Loop) -> str:
    return f"The output overlaps an input, which the vector branch refuses: it {how_it_ran(loop)}."


def _strides(loop: Loop) -> str:
    return f"It {how_it_ran(loop)}: {odd_operand(loop)}, and the fast branch needs unit strides."


def _broadcast(loop: Loop) -> str:
    return (
        f"An operand is a scalar or is broadcast ({loop.layout}), and this loop's fast branch "
        f"needs every operand contiguous. It {how_it_ran(loop)}."
    )


def _buffered(loop: Loop) -> str | None:
    why = f"NumPy copies its operands through buffers, because {odd_operand(loop)}."
    return why if loop.buffered and not loop.cast else None


@remedy(_broadcast, "Pass a full array of the loop's dtype in its place.", 2)
def filled(call: Call) -> Rewrite | None:
    shape = call.outputs[0].shape
    full = [name for name, each in call.arrays.items() if each.shape == shape]
    if not (call.is_elementwise and full) or call.loop.cast:
        return None
    if short_run(list(call.arrays.values())):
        return None
    changes = {
        name: f"np.full({full[0]}.shape, {name}, {dtype!r})"
        for name, dtype in zip(call.names, call.loop.dtypes.inputs, strict=False)
        if name not in full
    }
    return rewriting.on_other_operands(call, changes)


CAUSE = Cause(
    "layout",
    remedies=[
        Remedy("apart", rewriting.apart, _overlaps, rewriting.APART, on_the_spot=False),
        Remedy("contiguous", rewriting.contiguous, _strides, "Make it contiguous."),
        filled,
        Remedy("exact_kernels", rewriting.exact_kernels, _buffered, rewriting.EXACT_KERNELS),
    ],
)
