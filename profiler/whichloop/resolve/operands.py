"""Name a row's operands, and from them its signature, layout and casts."""

from functools import cache

import numpy as np

from whichloop.model.data import Operand, Sides
from whichloop.model.ops import op_named
from whichloop.record.raw import RawLoop, RawOperand, RawRow

_TYPE_NAMES = {int(np.dtype(code).num): np.dtype(code).name for code in np.typecodes["All"]}


@cache
def _dtype_name(code: str) -> str:
    if code[0] in "<>=|":
        return str(np.dtype(code))
    return code.removeprefix("numpy.").removesuffix("_")


def _operand(raw: RawOperand, is_output: bool) -> Operand:
    name = raw.dtype if raw.type_name is None else raw.type_name
    is_array = raw.type_name is None
    dtype = _dtype_name(name or "?")
    layout = raw.shape, raw.strides, raw.itemsize
    return Operand(dtype, *layout, is_array, is_output, raw.aligned, raw.item_type)


def name_operands(row: RawRow) -> tuple[Operand, ...]:
    sample = row.sample
    return tuple([_operand(raw, i >= sample.inputs) for i, raw in enumerate(sample.operands)])


def _loop_dtypes(loop: RawLoop) -> list[str]:
    return [_TYPE_NAMES.get(number, "user") for number in loop.types]


def dtypes(row: RawRow, operands: tuple[Operand, ...]) -> Sides:
    """The loop's; where no loop was seen, the operands'."""
    if row.loop:
        return Sides.of(_loop_dtypes(row.loop), row.loop.nin)
    boxed = row.op and row.op[1] == "object"
    return Sides.of(["object" if boxed else each.dtype for each in operands], row.sample.inputs)


def layouts(row: RawRow, operands: tuple[Operand, ...], kind: str) -> Sides:
    """As the inner loop saw each operand; where it has no single stride, as the array lies."""
    words = list(row.operand_layouts)
    if row.loop and kind != "gufunc":
        return Sides.of(words[: len(row.loop.types)], row.loop.nin)
    return Sides.of(words[: len(operands)], row.sample.inputs)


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
        if not (converted := op_named(op).converted) or not outputs:
            return []
        return [(each, outputs[0].dtype) for each in inputs[converted] if each.is_array]
    dtypes = _loop_dtypes(row.loop)
    if row.method == "at":
        return list(zip(inputs[::2], dtypes, strict=False))
    if row.is_reduction:
        return list(zip(inputs[:1] + outputs, dtypes[1:], strict=False))
    return list(zip(operands, dtypes, strict=False))
