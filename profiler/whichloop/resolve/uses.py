"""Find an expression in a file's syntax tree, and say how the code uses its value."""

from __future__ import annotations

import ast
from functools import lru_cache

from whichloop.model.contexts import Use
from whichloop.model.places import Site

_BY_CALLEE: dict[str, Use] = {
    **dict.fromkeys(("dot", "matmul"), "product"),
    **dict.fromkeys(("diag", "diagonal", "trace"), "diagonal"),
    **dict.fromkeys(("min", "max", "amin", "amax", "argmin", "argmax"), "extreme"),
    **dict.fromkeys(("head", "tail"), "few"),
}
_SIZES = "len", "shape", "size", "dtype"
_VIEWS = "T", "mT", "flip", "fliplr", "flipud", "iloc", "index", "values"
_MOST_FEW = 1000  # items of a slice


def path_of(node: ast.AST) -> tuple[str, ...]:
    """The names at the start of `a.b[c].d`, which are a and b. Empty if it starts with none."""
    if isinstance(node, ast.Name):
        return (node.id,)
    if not isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        return ()
    path, value = path_of(node.value), node.value
    while isinstance(value, ast.Attribute):
        value = value.value
    is_plain = isinstance(node, ast.Attribute) and isinstance(value, ast.Name)
    return (*path, node.attr) if is_plain else path  # type: ignore[union-attr]


class Syntax:
    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._parents: dict[ast.AST, ast.AST] = {}
        self._scopes: set[ast.AST] = set()

    @staticmethod
    def is_scope(node: ast.AST) -> bool:
        return isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)

    def path_to(self, site: Site) -> list[ast.AST]:
        """From the module down to the smallest node that holds the site."""
        line = site.line or 0
        start = line, len(site.source or "") - 1 if site.column is None else site.column
        end = (site.end_line or line, site.end_column) if site.end_column else start
        path: list[ast.AST] = [self._module]
        while inner := _child_holding(path[-1], start, end):
            path.append(inner)
        return path

    def uses_of(self, node: ast.AST, scope: ast.AST) -> set[Use]:
        if not isinstance(node, ast.expr):
            return set()
        if scope not in self._scopes:
            self._scopes.add(scope)
            self._parents |= {c: p for p in ast.walk(scope) for c in ast.iter_child_nodes(p)}
        return self._uses(node, scope, hops=3)

    def _uses(self, node: ast.AST, scope: ast.AST, hops: int) -> set[Use]:
        parent = self._parents.get(node)
        match parent:
            case ast.Assign(targets=[ast.Name(id=name)]) if hops:
                later = _reads_after(scope, name, parent)
                return {use for each in later for use in self._uses(each, scope, hops - 1)}
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))) if hops:
                later = _reads_after(scope, name, parent)  # It worked in place, as a.sort() does.
                return {use for each in later for use in self._uses(each, scope, hops - 1)}
            case ast.Subscript(value=value, slice=index) if value is node:
                parts = index.elts if isinstance(index, ast.Tuple) else [index]
                if all(map(_is_whole, parts)):
                    return self._uses(parent, scope, hops)
                is_few = _is_few(parts[-1]) and all(map(_is_whole, parts[:-1]))
                is_few |= _is_few(parts[0]) and isinstance(parts[0], ast.Slice)
                return {"few" if is_few else "other"}
            case ast.BinOp(op=ast.MatMult()):
                return {"product"}
            case (
                ast.Attribute(attr=name)
                | ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name))
            ):
                if name in _SIZES:
                    return set()
                if name in _VIEWS:
                    return self._uses(parent, scope, hops)
                return {_BY_CALLEE.get(name, "other")}
        return {"other"}


def _child_holding(node: ast.AST, start: tuple[int, int], end: tuple[int, int]) -> ast.AST | None:
    for child in ast.iter_child_nodes(node):
        if not isinstance(
            child, ast.expr | ast.stmt
        ):  # such as a keyword, or a comprehension's `for`
            if _child_holding(child, start, end):
                return child
        elif (child.lineno, child.col_offset) <= start and end <= (
            child.end_lineno or 0,
            child.end_col_offset or 0,
        ):
            return child
    return None


@lru_cache(maxsize=64)
def _names_in(scope: ast.AST) -> dict[str, list[ast.Name]]:
    found: dict[str, list[ast.Name]] = {}
    for node in ast.walk(scope):
        if isinstance(node, ast.Name):
            found.setdefault(node.id, []).append(node)
    return found


def _reads_after(scope: ast.AST, name: str, assignment: ast.stmt) -> list[ast.Name]:
    """Up to the line that assigns the name again."""
    later = [each for each in _names_in(scope)[name] if each.lineno > (assignment.end_lineno or 0)]
    stores = (each.lineno for each in later if not isinstance(each.ctx, ast.Load))
    last = min(stores, default=float("inf"))
    return [each for each in later if isinstance(each.ctx, ast.Load) and each.lineno <= last]


def _is_whole(index: ast.expr) -> bool:
    if isinstance(index, ast.Slice):
        return index.lower is None and index.upper is None
    return isinstance(index, ast.Constant) and index.value is ...


def _is_negative(node: ast.expr | None) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def _is_few(index: ast.expr) -> bool:
    """As [:k], [1:k + 1], [-k:], [:-k - 1:-1], [3] and [n // 2], taking k to be small."""
    numbers = [each.value for each in ast.walk(index) if isinstance(each, ast.Constant)]
    if any(not isinstance(each, int | float) or each > _MOST_FEW for each in numbers):
        return False
    if not isinstance(index, ast.Slice):
        is_rank = isinstance(index, ast.BinOp) and isinstance(index.op, ast.FloorDiv)
        is_rank |= isinstance(index, ast.Call) and path_of(index.func) in (("int",), ("round",))
        return is_rank or not any(isinstance(each, ast.Name) for each in ast.walk(index))
    if index.upper is None:
        return _is_negative(index.lower) and index.step is None
    from_end = _is_negative(getattr(index.upper, "left", index.upper))
    is_at_start = index.lower is None or isinstance(index.lower, ast.Constant)
    return is_at_start and from_end == _is_negative(index.step)
