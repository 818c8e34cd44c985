"""Find a place in a file's syntax tree, and follow a call into the function that it calls."""

from __future__ import annotations

import ast
import builtins
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from whichloop.model.places import Site

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
LOOPS = ast.For, ast.AsyncFor, ast.While, *COMPREHENSIONS
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Path = tuple[str, ...]
_BLOCKS = "body", "orelse", "finalbody", "handlers", "cases"


def path_of(node: ast.AST) -> Path:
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


def last_name(node: ast.AST) -> str:
    """Of a name, an attribute, or the function of a call."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def start_of(node: ast.AST) -> tuple[int, int]:
    return node.lineno, node.col_offset  # type: ignore[attr-defined]


def end_of(node: ast.AST) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0  # type: ignore[attr-defined]


def parameters_of(function: Function) -> list[str]:
    every = function.args
    return [each.arg for each in (*every.posonlyargs, *every.args, *every.kwonlyargs)]


class Syntax:
    """Of one file."""

    def __init__(self, module: ast.Module) -> None:
        self.module = module
        self.effects: dict[ast.AST, Any] = {}  # of the blocks that have been read

    def find(self, site: Site) -> Spot:
        """The smallest node that holds the site."""
        line = site.line or 0
        start = line, len(site.source or "") - 1 if site.column is None else site.column
        return self._holding(
            start, (site.end_line or line, site.end_column) if site.end_column else start
        )

    def spot_of(self, node: ast.AST) -> Spot:
        path = self._holding(start_of(node), end_of(node)).path
        return Spot(self, path[: path.index(node) + 1] if node in path else path)

    def _holding(self, start: tuple[int, int], end: tuple[int, int]) -> Spot:
        path: list[ast.AST] = [self.module]
        while inner := _child_holding(path[-1], start, end):
            path.append(inner)
        return Spot(self, tuple(path))

    @cached_property
    def statements(self) -> list[ast.AST]:
        found: list[ast.AST] = [self.module]
        for each in found:
            for name in _BLOCKS:
                found += getattr(each, name, ())
        return found

    @cached_property
    def imports(self) -> dict[str, str]:
        """The package that each imported name comes from."""
        return {
            each.asname or each.name.partition(".")[0]: (
                getattr(node, "module", None) or each.name
            ).partition(".")[0]
            for node in self.statements
            if isinstance(node, ast.Import | ast.ImportFrom)
            for each in node.names
        }

    @cached_property
    def _functions(self) -> dict[str, list[Function]]:
        found: dict[str, list[Function]] = {}
        for node in self.statements:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    found.setdefault(node.name, []).append(node)
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                    found.setdefault(name, []).append(function)
                case ast.ClassDef():
                    makers = (f for f in node.body if getattr(f, "name", "") == "__init__")
                    found.setdefault(node.name, []).extend(makers)  # type: ignore[arg-type]
        return found

    def callees(self, node: ast.AST) -> list[Function]:
        """This file's functions that a call may be of, or its properties that an attribute may."""
        named = self._functions.get(last_name(node), [])
        if not named or not isinstance(node, ast.Call | ast.Attribute):
            return []
        if isinstance(node, ast.Attribute):
            return [f for f in named if "property" in map(last_name, _decorators(f))]
        if isinstance(node.func, ast.Attribute):
            return [] if self.is_imported(node.func) else list(filter(_is_method, named))
        return [f for f in named if not _is_method(f) or getattr(f, "name", "") == "__init__"]

    def is_imported(self, node: ast.AST) -> bool:
        """Whether it is reached from an imported name, or is a builtin."""
        root = "".join(path_of(node)[:1])
        is_builtin = isinstance(node, ast.Name) and root in vars(builtins)
        return root in self.imports or (is_builtin and root not in self._functions)


class Spot(NamedTuple):
    """A node, with all that holds it."""

    syntax: Syntax
    path: tuple[ast.AST, ...]  # from the module down

    @property
    def node(self) -> ast.AST:
        return self.path[-1]

    @property
    def parent(self) -> Spot:
        return Spot(self.syntax, self.path[:-1])

    @property
    def scope(self) -> ast.AST:
        return next(n for n in reversed(self.path[:-1] or self.path) if isinstance(n, _SCOPES))

    @property
    def loops(self) -> list[ast.AST]:
        """Those in its function that run it in each turn, innermost first."""
        # What a loop goes through is worked out before its first turn.
        return [each for each in self.loops_around if _iterable(each) not in self.path]

    @property
    def loops_around(self) -> list[ast.AST]:
        inside = self.path[self.path.index(self.scope) :]
        return [each for each in reversed(inside) if isinstance(each, LOOPS)]


_SCOPES = ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda


def arguments_of(call: ast.AST, function: Function) -> dict[str, ast.expr] | None:
    """By parameter, without those that have their default. None if a star hides them."""
    names, given = parameters_of(function), {}
    if not isinstance(call, ast.Call):
        return {names[0]: call.value} if isinstance(call, ast.Attribute) and names else None
    if any(isinstance(a, ast.Starred) for a in call.args) or not all(k.arg for k in call.keywords):
        return None
    if _is_method(function):
        is_named = isinstance(call.func, ast.Attribute) and call.func.attr == function.name  # type: ignore[union-attr]
        given[names.pop(0)] = call.func.value if is_named else call.func  # type: ignore[attr-defined]
    given |= zip(names, call.args, strict=False)
    return given | {str(each.arg): each.value for each in call.keywords}


def _is_method(function: Function) -> bool:
    return parameters_of(function)[:1] in (["self"], ["cls"])


def _decorators(function: Function) -> list[ast.expr]:
    return [] if isinstance(function, ast.Lambda) else function.decorator_list


def _iterable(loop: ast.AST) -> ast.AST | None:
    if isinstance(loop, COMPREHENSIONS):
        return loop.generators[0].iter
    return loop.iter if isinstance(loop, ast.For) else None


def _child_holding(node: ast.AST, start: tuple[int, int], end: tuple[int, int]) -> ast.AST | None:
    for child in _children_near(node, start):
        if not isinstance(child, ast.expr | ast.stmt):  # a keyword, or a comprehension's `for`
            if _child_holding(child, start, end):
                return child
        elif start_of(child) <= start and end <= end_of(child):
            return child
    return None


def _children_near(node: ast.AST, start: tuple[int, int]) -> Iterator[ast.AST]:
    for _, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield value
        elif value and isinstance(value, list) and isinstance(value[0], ast.stmt):
            yield value[max(bisect_right(value, start, key=start_of) - 1, 0)]
        elif isinstance(value, list):
            yield from (each for each in value if isinstance(each, ast.AST))
