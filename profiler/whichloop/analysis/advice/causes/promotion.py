"""One op widens the dtype, and all that works on its result pays for it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Place, is_direct, largest, ms_of, own_ms
from whichloop.analysis.advice.recipes import Recipe, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop, Operand
from whichloop.model.limits import LARGE_LOOP, SMALL_CALL
from whichloop.model.shapes import inputs_of, outputs_of, size_of
from whichloop.model.text import milliseconds, place

_NARROW = "float32", "complex64"
_WIDE = "float64", "complex128"
_WIDENING = *_WIDE, "int64", "int32", "uint64", "uint32"

keep_float32 = Recipe(
    name="keep_float32",
    how="Make a NumPy scalar a Python number with float(), or take it from the math module. "
    "Convert an array with .astype(np.float32), where it is made.",
    before="np.tanh(a / np.sqrt(8)) @ a",
    after="np.tanh(a / float(np.sqrt(8))) @ a",
    left=0.5,
    assumes="float32 is precise enough, as it was up to here",
    replaces=False,
)


def _has_wide_result(row: Loop) -> bool:
    return any(each.dtype in _WIDE for each in outputs_of(row))


def _widens(row: Loop) -> bool:
    """Whether it mixes narrow data with a wider operand, and was not asked for the wide result."""
    dtypes = [each.dtype for each in inputs_of(row) if size_of(each) > SMALL_CALL]
    # np.where's scalars are not recorded.
    is_mixed = row.about.chooses or any(each.dtype in _WIDENING for each in inputs_of(row))
    is_asked = row.about.converts or bool({"dtype", "out"} & row.keywords.keys())
    return is_mixed and not is_asked and _has_wide_result(row) and bool({*dtypes} & {*_NARROW})


def _is_users(row: Loop) -> bool:
    """Whether the user's line gave it its operands, be it through a frame's operator."""
    return is_direct(row) or bool(re.fullmatch(r"(pandas|xarray)\.\w+\.__\w+__", row.call or ""))


def _described(operand: Operand) -> str:
    if operand.shape:
        return f"a {operand.dtype} array of shape {operand.shape}"
    return f"a NumPy {operand.dtype} scalar, which unlike a Python number keeps its dtype"


def _adds_wide(row: Loop, reads: list[int], widened: Container[int]) -> bool:
    """Whether it has a wide operand that is not among the widened blocks."""
    arrays = [each for each in inputs_of(row) if each.is_array]
    scalars = [each for each in inputs_of(row) if not each.is_array]
    others = [each for each, block in zip(arrays, reads, strict=False) if block not in widened]
    return any(each.dtype in _WIDE for each in others + scalars)


def _downstream(run: Run, roots: set[int]) -> tuple[dict[int, Counter[int]], dict[int, list[Loop]]]:
    """By the id of the row that first widened the data: how many calls of each row worked on it,
    and the rows that would widen it again."""
    calls: dict[int, Counter[int]] = {}
    again: dict[int, list[Loop]] = {}
    for steps in run.links.threads:
        origin: dict[int, int] = {}  # by block
        for number, writes, reads, *_ in steps:
            row = run.row_of[number]
            root = next((origin[block] for block in reads if block in origin), None)
            if root is None and id(row) in roots:
                root = id(row)
            elif root is not None and not calls[root][id(row)] and _adds_wide(row, reads, origin):
                again.setdefault(root, []).append(row)
            if root is not None:
                calls.setdefault(root, Counter())[id(row)] += 1
            if root is not None and writes and _has_wide_result(row):
                origin[writes] = root
            elif not row.about.stores:
                origin.pop(writes, None)
    return calls, again


def _promotions(run: Run) -> Iterator[Finding]:
    roots = {id(row): row for row in run.rows if _is_users(row) and _widens(row)}
    if not roots:
        return
    calls, again = _downstream(run, set(roots))
    for key, counts in calls.items():
        root, rows = roots[key], [row for row in run.rows if id(row) in counts]
        parts = {id(row): counts[id(row)] / len(run.links.sizes([row])) for row in rows}
        shares = [
            each._replace(ms=each.ms * parts[id(each.part)])
            for each in run.shares_of(*(row for row in rows if largest(row) > SMALL_CALL))
        ]
        after_ms = ms_of(each for each in shares if each.part is not root)
        writers = (link.writer for link in run.links.writers(root))
        is_fed_back = any(each is not root and id(each) in counts for each in writers)
        if after_ms < own_ms(root) / 2 and not is_fed_back:
            continue
        inputs = inputs_of(root)
        wide = (
            f"input {i} is {_described(a)}" for i, a in enumerate(inputs, 1) if a.dtype in _WIDENING
        )
        why = (
            f"Here {root.op} turns {next(a.dtype for a in inputs if a.dtype in _NARROW)} into "
            f"{root.operands[-1].dtype}, because {next(wide, 'of a NumPy scalar')}. The ops "
            f"after it then work on twice the bytes, for {milliseconds(after_ms)} ms."
        )
        finding = keep_float32.finding(root.site, root.op, why, shares)
        others = [row.site for row in again.get(key, []) if is_direct(row)]
        lines = dict.fromkeys(place(each.file, each.line) for each in others)
        finding.message = why
        if lines:
            finding.message += f" A wide operand would do the same at {', '.join(list(lines)[:6])}."
        yield finding


@recipe(
    r"skimage\.(restoration|color|registration|transform)\.\w+",
    how="Pass the image as float32, which scikit-image then keeps.",
    before="restoration.denoise_tv_chambolle(image)",
    after="restoration.denoise_tv_chambolle(skimage.img_as_float32(image))",
    left=0.5,
    assumes="float32 is precise enough",
    replaces=False,
)
def float32_image(place: Place, run: Run) -> str | None:
    wide = [row for row in place.rows if largest(row) > LARGE_LOOP and _has_wide_result(row)]
    if sum(map(own_ms, wide)) < 0.7 * place.ms or place.ms < 0.05 * run.work_ms:
        return None
    return "It makes many passes over the image in float64, to which scikit-image widens integers."


CAUSE = Cause("promotion", [_promotions, keep_float32, float32_image])
