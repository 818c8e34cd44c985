"""Name a row's operands, and from them its signature, layout and casts."""

from functools import cache

import numpy as np

from whichloop.model.data import Operand, join_operands
from whichloop.record.raw import RawLoop, RawOperand, RawRow

_LAYOUTS = ("contiguous", "strided", "reversed", "broadcast")
_TYPE_NAMES = {int(np.dtype(code).num): np.dtype(code).name for code in np.typecodes["All"]}
_DESCRIBED_OPERANDS = 8

# Ops that convert inputs to the result's dtype on the way, and which inputs those are.
_CONVERTED = {
    **dict.fromkeys(("dot", "inner", "vdot", "einsum", "concatenate", "correlate"), slice(None)),
    "where": slice(1, None),
    "copyto": slice(1, 2),
    "setitem": slice(-1, None),
}


@cache
def _dtype_name(code: str) -> str:
    if code[0] in "<>=|":
        return str(np.dtype(code))
    return code.removeprefix("numpy.").removesuffix("_")


def _operand(raw: RawOperand, is_output: bool) -> Operand:
    name = raw.dtype if raw.type_name is None else raw.type_name
    is_array = raw.type_name is None
    dtype = _dtype_name(name or "?")
    return Operand(dtype, raw.shape, raw.strides, raw.itemsize, is_array, is_output, raw.aligned)


def name_operands(row: RawRow) -> tuple[Operand, ...]:
    sample = row.sample
    return tuple([_operand(raw, i >= sample.inputs) for i, raw in enumerate(sample.operands)])


def _loop_dtypes(loop: RawLoop) -> list[str]:
    return [_TYPE_NAMES.get(number, "user") for number in loop.types]


def _join_for_loop(loop: RawLoop, words: list[str]) -> str:
    return f"{','.join(words[: loop.nin])}->{','.join(words[loop.nin :])}"


def signature(row: RawRow, operands: tuple[Operand, ...]) -> str | None:
    """The loop's dtypes; where no loop was seen, the operands'."""
    if row.loop:
        return _join_for_loop(row.loop, _loop_dtypes(row.loop))
    if row.op and row.op[1] == "object":
        return join_operands(operands, ["object"] * len(operands))
    return join_operands(operands, [each.dtype for each in operands])


def layout(row: RawRow, operands: tuple[Operand, ...], kind: str) -> str | None:
    """As the inner loop saw each operand; where it has no single stride, as the array lies."""
    words = [_LAYOUTS[row.layouts >> 2 * i & 3] for i in range(_DESCRIBED_OPERANDS)]
    if row.loop and kind != "gufunc":
        return _join_for_loop(row.loop, words[: len(row.loop.types)])
    return join_operands(operands, words[: len(operands)])


def casts(row: RawRow, operands: tuple[Operand, ...], op: str) -> str | None:
    """The conversions between the operands and the dtypes that the op worked in."""
    found = []
    for operand, dtype in _working_dtypes(row, operands, op):
        given = operand.dtype if operand.aligned else f"unaligned {operand.dtype}"
        if row.method == "at" and not operand.is_array:
            # This method makes an array of a scalar first, and converts that for each index.
            given = {"int": "int64", "float": "float64", "complex": "complex128"}.get(given, given)
        elif not operand.shape and given not in ("list", "tuple"):
            continue
        if given != dtype:
            found.append(f"{dtype}->{given}" if operand.is_output else f"{given}->{dtype}")
    return ", ".join(dict.fromkeys(found)) or None


def _working_dtypes(
    row: RawRow, operands: tuple[Operand, ...], op: str
) -> list[tuple[Operand, str]]:
    inputs, outputs = operands[: row.sample.inputs], operands[row.sample.inputs :]
    if not row.loop:
        if op not in _CONVERTED or not outputs:
            return []
        return [(each, outputs[0].dtype) for each in inputs[_CONVERTED[op]] if each.is_array]
    dtypes = _loop_dtypes(row.loop)
    if row.method == "at":
        return list(zip(inputs[::2], dtypes, strict=False))
    if row.is_reduction:
        return list(zip(inputs[:1] + outputs, dtypes[1:], strict=False))
    return list(zip(operands, dtypes, strict=False))
