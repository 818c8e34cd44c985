"""How the code uses an expression's value: through variables, attributes, calls and returns."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache

from whichloop.model.contexts import Use
from whichloop.resolve.syntax.effects import effects_of
from whichloop.resolve.syntax.tree import Spot, arguments_of, end_of, last_name, path_of, start_of

_BY_CALLEE: dict[str, Use] = {
    **dict.fromkeys(("dot", "matmul", "multi_dot", "einsum", "tensordot", "inner"), "product"),
    **dict.fromkeys(("diag", "diagonal", "trace"), "diagonal"),
    **dict.fromkeys(("min", "max", "amin", "amax", "argmin", "argmax"), "extreme"),
    **dict.fromkeys(("head", "tail"), "few"),
}
_SIZES = "len", "shape", "size", "dtype", "ndim"
# These give the same items in the same or the reverse order.
_SAME_ITEMS = (
    *("T", "mT", "flip", "fliplr", "flipud", "reversed", "iloc", "index", "values", "to_numpy"),
    *("list", "tolist", "array", "asarray", "copy", "astype", "reset_index", "squeeze"),
    *("squareform", "sqrt", "take_along_axis", "eigenvectors", "eigenvalues"),
)
_TUPLES = "eigh", "svd"
_MOST_FEW = 1000  # items of a slice
_MOST_HOPS = 5
_ALL = ast.Slice()
_OTHER: set[Use] = {"other"}


def uses_of(spot: Spot, callers: Sequence[Spot], hops: int = _MOST_HOPS) -> set[Use]:
    """`callers` are the calls to which it would be returned, nearest first."""
    node, above = spot.node, spot.parent
    if not isinstance(node, ast.expr):
        return set()
    if not hops:
        return _OTHER

    def of_all(reads: Iterable[ast.AST]) -> set[Use]:
        found: set[Use] = set()
        for each in map(spot.syntax.spot_of, reads):
            uses = uses_of(each, callers if each.scope is spot.scope else (), hops - 1)
            is_repeated = each.scope is not spot.scope or len(each.loops) > len(spot.loops)
            found |= {"products" if is_repeated and use == "product" else use for use in uses}
        return found

    match above.node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return of_all(_reads_after(spot.scope, name, end_of(above.node)))
        case ast.Assign() if names := _unpacked(above.node):
            return of_all(r for n in names for r in _reads_after(spot.scope, n, end_of(above.node)))
        case ast.Tuple(elts=values) if len(names := _unpacked(above.parent.node)) == len(values):
            name = names[values.index(node)]
            return of_all(_reads_after(spot.scope, name, end_of(above.node)))
        case ast.Assign(targets=[ast.Attribute(attr=name)]):
            return of_all(_reads(spot.syntax.module).get(f".{name}", ())) or _OTHER
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
            # It worked in place, as a.sort() does.
            return of_all(_reads_after(spot.scope, name, end_of(above.node)))
        case ast.Return() | ast.Lambda():
            return uses_of(callers[0], callers[1:], hops - 1) if callers else _OTHER
        case ast.Subscript(value=ast.Call() as value) if last_name(value) in _TUPLES:
            return uses_of(above, callers, hops)
        case ast.Subscript(value=value, slice=index) if value is node:
            axes = index.elts if isinstance(index, ast.Tuple) else [index]
            axes = [_ALL if _is_each(each, spot) else each for each in axes]
            if all(map(_is_whole, axes)):
                return uses_of(above, callers, hops)
            is_few = _is_few(axes[-1]) and all(map(_is_whole, axes[:-1]))
            is_few |= _is_few(axes[0]) and isinstance(axes[0], ast.Slice)
            return {"few" if is_few else "other"}
        case ast.Subscript():  # It puts other items in its order.
            return _only("few", uses_of(above, callers, hops))
        case ast.BinOp(op=ast.MatMult()):
            return {"product"}
        case ast.BinOp(op=ast.Mult()) if last_name(node) in ("I", "getI"):
            return {"product"}
        case ast.UnaryOp(op=ast.USub()) | ast.BinOp(op=ast.Mult() | ast.Div()) | ast.List():
            return _only("product", uses_of(above, callers, hops))
        case ast.Compare(ops=[ast.Lt() | ast.LtE()], left=left) if left is node:
            return {"below"}
        case ast.Call(func=function) if function is node:
            return uses_of(above, callers, hops) if last_name(node) in _SAME_ITEMS else _OTHER
        case ast.Call() if len(callees := spot.syntax.callees(above.node)) == 1:
            given = arguments_of(above.node, callees[0]) or {}
            names = [name for name, each in given.items() if each is node]
            reads = _reads_after(callees[0], names[0], start_of(callees[0])) if names else []
            spots = list(map(spot.syntax.spot_of, reads))
            if not spots or any(each.loops for each in spots):
                return _OTHER
            return {use for each in spots for use in uses_of(each, (above, *callers), hops - 1)}
        case ast.Attribute() | ast.Call():
            name = last_name(above.node)
            if name in _SIZES:
                return set()
            if name in _SAME_ITEMS:
                return uses_of(above, callers, hops)
            call = above.node if isinstance(above.node, ast.Call) else above.parent.node
            return {"few" if _takes_few(call) else _BY_CALLEE.get(name, "other")}
    return _OTHER


def _unpacked(statement: ast.AST) -> list[str]:
    """The names of `a, b = ...`."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=parts)]):
            names = [each.id for each in parts if isinstance(each, ast.Name)]
            return names if len(names) == len(parts) else []
    return []


def _only(use: Use, found: set[Use]) -> set[Use]:
    return found if found == {use} else _OTHER


@lru_cache(maxsize=64)
def _reads(scope: ast.AST) -> dict[str, list[ast.Name | ast.Attribute]]:
    """Each use of a name, and each read of an attribute, which has a leading dot."""
    found: dict[str, list[ast.Name | ast.Attribute]] = {}
    for node in ast.walk(scope):
        if isinstance(node, ast.Name):
            found.setdefault(node.id, []).append(node)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            found.setdefault(f".{node.attr}", []).append(node)
    for each in found.values():
        each.sort(key=start_of)
    return found


def _reads_after(scope: ast.AST, name: str, position: tuple[int, int]) -> list[ast.AST]:
    """Up to the line that assigns the name again."""
    found: list[ast.AST] = []
    last = None
    for each in _reads(scope).get(name, ()):
        if last is not None and each.lineno > last:
            break
        if start_of(each) > position:
            if isinstance(each.ctx, ast.Load):
                found.append(each)
            else:
                last = each.lineno
    return found


def _is_each(index: ast.expr, spot: Spot) -> bool:
    """Whether a loop takes this index through the rows."""
    loops = spot.loops[-1:] if isinstance(index, ast.Name) else []
    return any(last_name(index) in effects_of(spot.syntax, each).changed for each in loops)


def _is_whole(index: ast.expr) -> bool:
    if isinstance(index, ast.Slice):
        return index.lower is None and index.upper is None
    return isinstance(index, ast.Constant) and index.value is ...


def _is_negative(node: ast.expr | None) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def _takes_few(call: ast.AST) -> bool:
    """As np.take(a, range(k)) and a.isel(x=slice(k))."""
    if not isinstance(call, ast.Call) or last_name(call) not in ("take", "isel", "islice"):
        return False
    for each in (*call.args, *(keyword.value for keyword in call.keywords)):
        if isinstance(each, ast.Call) and last_name(each) in ("range", "arange", "slice"):
            return _is_few(ast.Slice(*[None, *each.args][-2:])) and len(each.args) < 3
    return False


def _is_few(index: ast.expr) -> bool:
    """As [:k], [1:k + 1], [-k:], [:-k - 1:-1], [k] and [n // 2], taking k to be small."""
    numbers = [each.value for each in ast.walk(index) if isinstance(each, ast.Constant)]
    if any(not isinstance(each, int | float) or each > _MOST_FEW for each in numbers):
        return False
    if not isinstance(index, ast.Slice):
        # An array as the index shows in the recording, as a read of all items.
        calls = (path_of(each.func) for each in ast.walk(index) if isinstance(each, ast.Call))
        return all(each in (("int",), ("round",), ("len",)) for each in calls)
    if index.upper is None:
        return _is_negative(index.lower) and index.step is None
    from_end = _is_negative(getattr(index.upper, "left", index.upper))
    is_at_start = index.lower is None or isinstance(index.lower, ast.Constant)
    return is_at_start and from_end == _is_negative(index.step)
