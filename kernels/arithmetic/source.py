"""Writes the Cython source of an arithmetic module, and the runtime's index of it."""

import re
import runpy
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

listed = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("operations.py"))))


class Kernel(NamedTuple):
    keys: list[tuple[str, str]]  # (name, type), by which the runtime finds it
    call: str
    element: list[str]  # the lines of a function that the call needs
    reports_flags: bool = True
    is_costly: bool = False


def c_type(dtype: str) -> str:
    special = {"bool": "uint8_t", "float32": "float", "float64": "double"}
    return special.get(dtype) or (dtype if dtype.isdigit() else f"{dtype}_t")


def with_type(code: str, dtype: str) -> str:
    return re.sub(r"\bT\b", c_type(dtype), code)


def element(name: str, result: str, inputs: list[str], code: str, truth: str = "") -> list[str]:
    """One step of a loop. The input named by `truth` is a bool, of which any byte but 0 is 1."""
    lines = [
        f"cdef inline void {name}(char *out, const char *x_at, const char *y_at,",
        "        const char *z_at) noexcept nogil:",
    ]
    for operand, dtype in zip("xyz", inputs, strict=False):
        value = f"(<const T *>{operand}_at)[0]" + (" != 0" if operand == truth else "")
        lines.append(with_type(f"    cdef T {operand} = {value}", dtype))
    return [*lines, f"    (<{c_type(result)} *>out)[0] = {with_type(code, inputs[0])}"]


def mapping(name: str, result: str, inputs: list[str], gathers: int = 0) -> str:
    sizes = [f"sizeof({c_type(dtype)})" for dtype in (result, *inputs)] + ["0"] * (3 - len(inputs))
    return f"map_tile({name}, {', '.join(sizes)}, tile, {gathers})"


def gathered_inputs(result: str, is_costly: bool) -> int:
    """A CPU stores floats more slowly one by one than it loads them, but only up to a point."""
    return 0 if result not in listed.FLOATS else 3 if is_costly or result == "float32" else 1


def operations() -> Iterator[Kernel]:
    for op in listed.OPERATIONS:
        for dtype in op.types:
            served = [dtype, f"u{dtype}"] if op.sign_free and dtype in listed.SIGNED else [dtype]
            name, result = f"{op.names.split()[0]}_{dtype}_element", op.result or dtype
            inputs = [dtype] * len(set(re.findall(r"\b[xyz]\b", op.expression)))
            yield Kernel(
                [(ufunc, each) for ufunc in op.names.split() for each in served],
                mapping(name, result, inputs, gathered_inputs(result, op.is_costly)),
                element(name, result, inputs, op.expression),
                op.reports_flags,
                op.is_costly,
            )


def casts() -> Iterator[Kernel]:
    for result, sources in listed.CASTS.items():
        for dtype in sources:
            name = f"{dtype}_to_{result}_element"
            value = "<int32_t>min(x, <uint8_t>1)" if dtype == "bool" else "x"
            code = element(name, result, [dtype], f"<{c_type(result)}>{value}")
            yield Kernel([(f"to_{result}", dtype)], mapping(name, result, [dtype]), code)


def reductions() -> Iterator[Kernel]:
    for op in listed.REDUCTIONS:
        for dtype in op.types:
            name, result = f"reduce_{op.names.split()[0]}_{dtype}", op.result or dtype
            truth = "y" * (dtype == "bool")
            code = element(f"{name}_step", result, [result, dtype], op.expression, truth)
            code += element(f"{name}_merge", result, [result, result], op.expression)
            sizes = f"sizeof({c_type(result)}), sizeof({c_type(dtype)})"
            keys = [(f"{ufunc}_columns", dtype) for ufunc in op.names.split()]
            yield Kernel(keys, f"reduce_columns({name}_step, {sizes}, tile)", code)
            if op.by_rows:
                keys = [(f"{ufunc}_rows", dtype) for ufunc in op.names.split()]
                yield Kernel(keys, f"reduce_rows({name}_step, {name}_merge, {sizes}, tile)", [])


def routines() -> Iterator[Kernel]:
    for routine in listed.ROUTINES:
        for variant in routine.variants:
            keys = [(name, variant) for name in routine.names.split()]
            yield Kernel(keys, with_type(routine.call, variant), [])


KERNELS = [*operations(), *casts(), *reductions(), *routines()]


def module_source() -> list[str]:
    lines = ['include "arithmetic/target.pxi"']
    files = dict.fromkeys(routine.file for routine in listed.ROUTINES)
    lines += [f'include "arithmetic/{file}.pxi"' for file in files]
    for index, kernel in enumerate(KERNELS):
        name = "_".join([*kernel.keys[0], "kernel"])
        lines += [
            *kernel.element,
            f"cdef void {name}(const Tile *tile) noexcept nogil:",
            f"    {kernel.call}",
            f"table[{index}] = {name}",
        ]
    return lines


def index_source() -> list[str]:
    """As text, which is quicker to compile than so many constants."""
    entries = (
        f"{name} {dtype} {index} {kernel.reports_flags:d} {kernel.is_costly:d}"
        for index, kernel in enumerate(KERNELS)
        for name, dtype in kernel.keys
    )
    return [f"index_kernels({','.join(entries)!r}, {listed.MIRRORED!r})"]
