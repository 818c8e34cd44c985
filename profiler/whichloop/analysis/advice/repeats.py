"""Which calls in the ring had the same inputs as an earlier one."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache

from whichloop.analysis.advice.links import Links
from whichloop.model.contexts import Context
from whichloop.model.data import Loop
from whichloop.model.places import Site
from whichloop.model.shapes import inputs_of, outputs_of, size_of

_MOST_PARTS = 200  # They are told apart by a short hash, so among more some pass for the same.


class Repeats:
    """Each result is numbered by the first call that gave it, as a compiler numbers values."""

    def __init__(self, links: Links, context_of: Callable[[Site], Context]) -> None:
        self._calls: Counter[int] = Counter()
        self._repeats: Counter[tuple[int, bool]] = Counter()
        self._parts: dict[int, set[int]] = defaultdict(set)
        rows = links.row_of
        kinds: dict[Hashable, int] = {None: 0}
        kind_of = [kinds.setdefault(_kind(r, context_of(r.site)), len(kinds)) for r in rows]
        read = [[size_of(a) for a in inputs_of(row) if a.is_array] for row in rows]
        made = [sum(map(size_of, outputs_of(row))) for row in rows]
        for steps in links.threads:
            results: dict[object, int] = {}  # the step that first gave it
            seen: set[tuple[int, int]] = set()  # such steps, with each row that gave the same
            values: dict[int, tuple[int, int]] = {}  # by block: such a step, and its size
            for order, (number, writes, reads, part, elements) in enumerate(steps):
                row, first = id(rows[number]), order
                self._calls[row] += 1
                if kind_of[number] and any(reads):
                    inputs = [values.get(block) or (-block, -1) for block in reads if block]
                    # Where a whole result lies in memory says nothing of its values.
                    where = 0 if [size for _, size in inputs] == read[number] else part
                    self._parts[row].add(where)
                    key = kind_of[number], where, elements, *inputs
                    first = results.setdefault(key, order)
                    self._repeats[row, False] += (first, row) in seen
                    self._repeats[row, True] += id(rows[steps[first].row]) != row
                    seen.add((first, row))
                if writes:
                    values[writes] = first + 1, made[number]

    def share(self, row: Loop, elsewhere: bool) -> float:
        """Of its calls that repeated what another row gave first, or else one of its own."""
        if len(self._parts[id(row)]) > _MOST_PARTS:
            return 0
        return self._repeats[id(row), elsewhere] / max(self._calls[id(row)], 1)


def _kind(row: Loop, context: Context) -> Hashable:
    """What, beside its arrays, decides a call's result. None if that is not known."""
    inputs = inputs_of(row)
    if not 0 < len(inputs) <= 3 or row.about.draws:
        return None
    layout = tuple((each.dtype, each.shape, each.strides) for each in inputs)
    kind = row.op, row.call, row.detail, layout, *row.keywords.items()
    arrays = sum(each.is_array for each in inputs)
    if row.kind in ("elementwise", "reduction", "gufunc") and arrays == len(inputs):
        return kind
    # Scalars are not recorded with each call, so the source has to vouch for them.
    literals = _literals(row.site.expression)
    if literals is not None and literals.count("") <= arrays:
        return kind, literals
    return id(row) if context.steady else None


@lru_cache(maxsize=1024)
def _literals(expression: str | None) -> tuple[str, ...] | None:
    """The operands of an operator or a call, with "" for each that is no literal."""
    try:
        node = ast.parse(f"({expression})", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return None
    if isinstance(node, ast.BinOp):
        operands: list[ast.expr] = [node.left, node.right]
    elif isinstance(node, ast.Call):
        operands = [*node.args, *(each.value for each in node.keywords)]
        if isinstance(node.func, ast.Attribute) and not ast.unparse(node).startswith(
            ("np.", "numpy.")
        ):
            operands.append(node.func.value)
    else:
        return None
    is_literal = (isinstance(getattr(each, "operand", each), ast.Constant) for each in operands)
    return tuple(ast.unparse(each) * next(is_literal) for each in operands)
