"""What a block of code reads and changes, by itself and through the file's other functions.

Objects are told apart by name alone: a store to any `.u` counts as a change of every `.u`.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from whichloop.resolve.syntax.tree import (
    Function,
    Path,
    Syntax,
    arguments_of,
    end_of,
    last_name,
    parameters_of,
    path_of,
    start_of,
)

# Calls that give another result each time, and those that change their object or first argument.
_IMPURE = re.compile(
    r"rand\w*|default_rng|rvs|(re)?sample|choices?|shuffled?|permut\w+|\w*normal|uniform|integers"
    r"|binomial|poisson|gauss|standard_\w+|train_test_split|next|pop\w*|read(lines?)?|recv|input"
    r"|get_nowait|get_chunk|now|time|perf_counter|partial_fit"
).fullmatch
_GENERATOR = re.compile(r"_?(\w*rng|random\w*|rs|rand)").fullmatch
_CHANGES_OBJECT = re.compile(r"fit\w*|set_\w+|step|update").fullmatch
_IN_PLACE = "fill_diagonal", "copyto", "put", "putmask", "place", "put_along_axis", "at", "shuffle"
_HARMLESS = "numpy", "scipy", "pandas", "matplotlib", "logging", "np", "pd", "print"
# A store through one of these changes the array that has it.
_VIEWS = "flat", "T", "real", "imag", "data", "values", "loc", "iloc", "at", "iat", "mask"
_NO_STATE = "default_rng", "RandomState", "seed", "now", "time", "perf_counter"
_NAMED = ast.Name, ast.Attribute, ast.Subscript
_SHARING = ast.Global, ast.Nonlocal
_NEVER = (1 << 30, 0)


def is_impure(call: ast.Call) -> bool:
    return bool(_IMPURE(last_name(call)) or any(map(_GENERATOR, path_of(call.func)[:-1])))


class Effects:
    """Of a loop, a function or a statement. Attributes are written with a leading dot."""

    def __init__(self, syntax: Syntax, block: ast.AST) -> None:
        self._syntax = syntax
        self.values: dict[str, list[ast.expr]] = defaultdict(list)  # of plain assignments
        self.conditional: set[str] = set()  # names with such an assignment in a branch or loop
        self.changed: set[str] = set()  # in any other way
        self.mutated: set[str] = set()  # those among them whose object was written to
        self.owners: set[str] = set()  # names of objects with a changed attribute
        self.draws = False  # from a generator or a stream that outlives the block
        self.callees: set[Function] = set()
        self.first_read: dict[str, tuple[int, int]] = {}
        self._first_write: dict[str, tuple[int, int]] = {}
        self.local = set(parameters_of(block)) if isinstance(block, Function) else set()
        self._block = block
        body = getattr(block, "body", None)
        self._certain = {block, *(body if isinstance(body, list) else ())}
        self._targets: set[ast.AST] = set()  # nodes that only say where a write goes
        self._sources: list[tuple[str, ast.expr]] = []  # of which a name may be a view

    def read(self) -> None:
        nodes = list(_walk(self._block))
        for node in nodes:
            self._note_changes(node)
            if isinstance(node, _NAMED) and node not in self._targets:
                self._note_use(node)
        for name, source in self._sources:
            if name in self.mutated:
                self.mutated.update(filter(None, (_key(path_of(s)) for s in _viewed(source))))
        shared = {name for each in nodes if isinstance(each, _SHARING) for name in each.names}
        self.local = (self.local | self.values.keys()) - shared
        self.changed |= self.mutated | (shared & self.values.keys())
        self.draws = any(
            is_impure(each) and "".join(path_of(each.func)[:1]) not in self.values
            for each in nodes
            if isinstance(each, ast.Call) and last_name(each) not in _NO_STATE
        )

    @property
    def carries_state(self) -> bool:
        """Whether it reads something before it writes it, so that each run follows on the last."""
        return any(
            self.first_read.get(name, _NEVER) < where
            for name, where in self._first_write.items()
            if name not in self.local or not isinstance(self._block, Function)
        )

    def _note_changes(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                self._assign(node, [part for each in targets for part in _parts(each)], value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(node, [target], value)
            case ast.For() | ast.comprehension():
                self._sources += ((last_name(each), node.iter) for each in _parts(node.target))
            case ast.AugAssign():
                self._write(node, [node.target])
                self.first_read.setdefault(_key(path_of(node.target)), start_of(node))
            case ast.Expr(value=ast.Call() as call) if not self._syntax.callees(call):
                self._write(node, self._changed_by_statement(call))
            case ast.Call():
                self._write(node, self._changed_by_call(node))
            case ast.Attribute(ctx=ast.Load()):
                self.callees.update(self._syntax.callees(node))

    def _note_use(self, node: ast.Name | ast.Attribute | ast.Subscript) -> None:
        if isinstance(node.ctx, ast.Load):
            if not isinstance(node, ast.Subscript):
                name = node.id if isinstance(node, ast.Name) else f".{node.attr}"
                self.first_read[name] = min(self.first_read.get(name, _NEVER), start_of(node))
        elif isinstance(node, ast.Name):
            self.changed.add(node.id)
            self.local.add(node.id)
        else:
            self._write(node, [node])

    def _assign(self, statement: ast.stmt, targets: list[ast.AST], value: ast.expr) -> None:
        self._write(statement, [each for each in targets if not isinstance(each, ast.Name)])
        for target in targets:
            if isinstance(target, ast.Name):
                self._targets.add(target)
                self._sources.append((target.id, value))
                self.values[target.id].append(value)
                self._note_write(target.id, statement)
                if statement not in self._certain:
                    self.conditional.add(target.id)

    def _write(self, statement: ast.AST, targets: Iterable[ast.AST]) -> None:
        for target in targets:
            if key := _key(path := path_of(target)):
                self.mutated.add(key)
                self.owners.add(path[0])
                self._note_write(key, statement)
            node: ast.AST | None = target
            while isinstance(node, _NAMED):
                self._targets.add(node)
                node = getattr(node, "value", None)

    def _note_write(self, key: str, statement: ast.AST) -> None:
        self._first_write[key] = min(self._first_write.get(key, _NEVER), end_of(statement))

    def _changed_by_statement(self, call: ast.Call) -> list[ast.expr]:
        """A call whose result is dropped is made for what it changes."""
        root = "".join(path_of(call.func)[:1])
        if self._syntax.imports.get(root, root) in _HARMLESS:
            return call.args[:1] if last_name(call) in _IN_PLACE else []
        if isinstance(call.func, ast.Attribute) and not self._syntax.is_imported(call.func):
            return [call.func.value, *call.args[: last_name(call) in _IN_PLACE]]
        return call.args

    def _changed_by_call(self, call: ast.Call) -> Iterator[ast.expr]:
        yield from (each.value for each in call.keywords if each.arg == "out")
        callees = self._syntax.callees(call)
        self.callees.update(callees)
        for function in callees:
            mutated, given = (
                effects_of(self._syntax, function).mutated,
                arguments_of(call, function),
            )
            yield from (a for name, a in (given or {}).items() if name in mutated)
        is_method = isinstance(call.func, ast.Attribute) and not self._syntax.is_imported(call.func)
        if is_method and not callees and (_CHANGES_OBJECT(last_name(call)) or _takes_out(call)):
            yield call.func.value  # type: ignore[attr-defined]


def effects_of(syntax: Syntax, block: ast.AST) -> Effects:
    if block not in syntax.effects:  # It is kept before it is read, for a recursive function.
        syntax.effects[block] = Effects(syntax, block)
        syntax.effects[block].read()
    return syntax.effects[block]  # type: ignore[no-any-return]


@lru_cache(maxsize=1024)
def effects_beneath(syntax: Syntax, block: ast.AST) -> list[Effects]:
    """Of all the functions that it may reach."""
    found = list(effects_of(syntax, block).callees)
    for each in found:
        found += effects_of(syntax, each).callees.difference(found)
    return [effects_of(syntax, each) for each in found]


def _walk(block: ast.AST) -> Iterator[ast.AST]:
    """Each node before its children, without the functions and classes that it defines."""
    nodes = [block]
    for node in nodes:
        if node is block or not isinstance(node, ast.FunctionDef | ast.ClassDef):
            nodes += ast.iter_child_nodes(node)
            yield node


def _key(path: Path) -> str:
    while len(path) > 1 and path[-1] in _VIEWS:
        path = path[:-1]
    return f".{path[-1]}" if path[1:] else "".join(path)


def _takes_out(call: ast.Call) -> bool:
    return last_name(call).startswith("pop") or any(k.arg == "inplace" for k in call.keywords)


def _parts(target: ast.AST) -> list[ast.AST]:
    if isinstance(target, ast.Tuple | ast.List):
        return [each for part in target.elts for each in _parts(part)]
    return [target]


def _viewed(source: ast.expr) -> list[ast.AST]:
    """What a write to this value may change."""
    if isinstance(source, ast.Call):
        if last_name(source) in ("zip", "enumerate"):
            return list(source.args)
        is_view = last_name(source) in ("reshape", "ravel", "view")
        return [getattr(source.func, "value", source)] * is_view
    return _parts(source)
