"""Whether an expression has the same value in each turn of the nearest loop, also of a caller's."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from whichloop.resolve.syntax.effects import Effects, effects_beneath, effects_of, is_impure
from whichloop.resolve.syntax.tree import (
    COMPREHENSIONS,
    Function,
    Spot,
    Syntax,
    arguments_of,
    last_name,
    parameters_of,
    path_of,
    start_of,
)

_MOST_BETWEEN = 40  # statements, between two that are compared


class Caller(NamedTuple):
    spot: Spot
    is_direct: bool  # or else it hands the function to a solver, or to map() or the like


@lru_cache(maxsize=256)
def varies(syntax: Syntax, loop: ast.AST) -> bool:
    """Whether its turns differ, as those of a benchmark do not."""
    if isinstance(loop, ast.While):
        return True
    own, beneath = effects_of(syntax, loop), effects_beneath(syntax, loop)
    heads = loop.generators if isinstance(loop, COMPREHENSIONS) else [loop]
    targets = {last_name(n) for head in heads for n in ast.walk(head.target)}  # type: ignore[attr-defined]
    read = own.first_read.keys() | {n for e in beneath for n in e.first_read.keys() - e.local}
    return bool(targets & read) or _has_state((own, *beneath))


def is_timed(spot: Spot) -> bool:
    """Whether a loop around it looks like a benchmark's, which repeats its work on purpose."""
    call = spot.node
    is_program = isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
    is_program = is_program and not (call.args or call.keywords)  # type: ignore[attr-defined]
    return any(is_program or not varies(spot.syntax, loop) for loop in spot.loops)


def _has_state(effects: Iterable[Effects]) -> bool:
    return any(each.draws or each.carries_state for each in effects)


class Steadiness:
    """Of the expressions at one spot. Level 0 is its function, level 1 that of its caller."""

    def __init__(self, spot: Spot, callers: Sequence[Caller]) -> None:
        self._spots, self._solver = [spot], None
        for caller in callers:
            if self._spots[-1].loops or not isinstance(self._spots[-1].scope, Function):
                break
            if not caller.is_direct:
                self._solver = caller.spot.node
                break
            self._spots.append(caller.spot)
        last = self._spots[-1]
        self.is_repeated = bool(last.loops or self._solver)
        self._blocks = [each.loops[0] if each.loops else each.scope for each in self._spots]
        self._open: set[tuple[str, int]] = set()
        self._known: dict[tuple[str, int], bool] = {}
        if self.is_repeated:
            pairs = zip(self._spots, self._blocks, strict=True)
            self._changed = set().union(*(_lasting(s.syntax, block) for s, block in pairs))
            # A loop over functions runs another one in each turn.
            called = (getattr(each.node, "func", None) for each in self._spots)
            self.is_repeated = all(
                self._name(each.id, level)
                for level, each in enumerate(called)
                if level and isinstance(each, ast.Name)
            )

    @property
    def varies(self) -> bool:
        last = self._spots[-1]
        if not (last.loops and self.is_repeated):
            return self.is_repeated
        for level, spot in enumerate(self._spots[1:], 1):
            # A loop that times a whole program repeats all of its work on purpose.
            call, callee = spot.node, (self._spots[level - 1].syntax, self._blocks[level - 1])
            if isinstance(call, ast.Call) and not (call.args or call.keywords):
                effects = effects_of(*callee), *effects_beneath(*callee)
                if self._is_steady(call, level, set()) and not _has_state(effects):
                    return False
        return varies(last.syntax, last.loops[0])

    def holds(self, node: ast.AST) -> bool:
        is_value = isinstance(node, ast.expr) and node is not self._blocks[0]
        return self.is_repeated and is_value and self._is_steady(node, 0, set())

    def _is_steady(self, node: ast.AST, level: int, bound: set[str], whole: bool = True) -> bool:
        """`whole` is False where only some of an object's attributes are read."""
        syntax = self._spots[level].syntax
        match node:
            case ast.Name():
                is_part_changed = whole and node.id in self._effects(level).owners
                return node.id in bound or (not is_part_changed and self._name(node.id, level))
            case ast.Attribute():
                is_same = f".{node.attr}" not in self._changed and self._is_pure(syntax, node)
                return is_same and self._is_steady(node.value, level, bound, whole=False)
            case ast.Call(func=function):
                if is_impure(node) or not self._is_pure(syntax, node):
                    return False
                if isinstance(function, ast.Attribute):
                    function = function.value
                if not self._is_steady(function, level, bound, whole=not syntax.callees(node)):
                    return False
                return all(self._is_steady(a, level, bound) for a in (*node.args, *node.keywords))
            case ast.NamedExpr() | ast.Await() | ast.Yield() | ast.YieldFrom():
                return False
            case ast.Lambda():
                bound = bound | {*parameters_of(node)}
            case _ if isinstance(node, COMPREHENSIONS):
                bound = bound | {last_name(n) for g in node.generators for n in ast.walk(g.target)}
        return all(self._is_steady(each, level, bound) for each in ast.iter_child_nodes(node))

    def _effects(self, level: int) -> Effects:
        return effects_of(self._spots[level].syntax, self._blocks[level])

    def _is_pure(self, syntax: Syntax, node: ast.AST) -> bool:
        """Whether the user's functions that it runs read nothing that the loop changes."""
        if not syntax.callees(node):
            return True
        changed = self._changed | _assigned(self._effects(-1))
        return not any(
            each.draws or not changed.isdisjoint(each.first_read.keys() - each.local)
            for each in effects_beneath(syntax, node)
        )

    def _name(self, name: str, level: int) -> bool:
        key = name, level
        if key in self._open:  # It is made from itself: anew in each call, but not in each turn.
            return not self._spots[level].loops
        if key not in self._known:
            self._open.add(key)
            self._known[key] = self._has_steady_sources(name, level)
            self._open.remove(key)
        return self._known[key]

    def _has_steady_sources(self, name: str, level: int) -> bool:
        effects, block = self._effects(level), self._blocks[level]
        is_parameter = isinstance(block, Function) and name in parameters_of(block)
        values = effects.values.get(name, [])
        if name in effects.changed or (
            name in effects.conditional and len(values) + is_parameter > 1
        ):
            return False
        if not all(self._is_steady(each, level, set()) for each in values):
            return False
        if is_parameter:
            return self._has_steady_argument(name, block, level)  # type: ignore[arg-type]
        if values:
            return True
        if isinstance(block, Function) and name in _starred(block):
            return False
        # It comes from outside, where a caller's code may be what changes it.
        outer = range(level + 1, len(self._spots))
        return name not in self._changed and not any(
            name in _assigned(self._effects(each))
            for each in outer
            if self._spots[each].scope in self._spots[level].path
        )

    def _has_steady_argument(self, name: str, function: Function, level: int) -> bool:
        if self._solver and level + 1 == len(self._spots):
            return name in _fixed_parameters(function, self._solver)
        given = arguments_of(self._spots[level + 1].node, function)
        if given is None or name not in given:
            return given is not None
        return self._is_steady(given[name], level + 1, set(), whole=name not in ("self", "cls"))


def _assigned(effects: Effects) -> set[str]:
    return effects.changed | effects.values.keys()


@lru_cache(maxsize=1024)
def _lasting(syntax: Syntax, block: ast.AST) -> set[str]:
    """The attributes and outer names that it changes."""
    every = effects_of(syntax, block), *effects_beneath(syntax, block)
    return {name for each in every for name in each.changed - each.local}


def _starred(function: Function) -> list[str]:
    return [each.arg for each in (function.args.vararg, function.args.kwarg) if each]


def _fixed_parameters(function: Function, solver: ast.AST) -> list[str]:
    """Those that a solver passes on unchanged, or leaves at their defaults."""
    extra = (k.value for k in getattr(solver, "keywords", ()) if k.arg == "args")
    count = max(len(getattr(next(extra, None), "elts", ())), len(function.args.defaults))
    names = parameters_of(function)
    return ["self", *names[max(len(names) - count, 1) :]]


def follows_same(spot: Spot, earlier: Spot) -> bool:
    """Whether the same expression at `earlier` has been worked out whenever this one is, and
    nothing that it reads has changed since."""
    if type(earlier.node) is not type(spot.node):
        return False
    if earlier.scope is not spot.scope or earlier.loops != spot.loops:
        return False
    statement = next(each for each in reversed(earlier.path) if isinstance(each, ast.stmt))
    holder = earlier.path[earlier.path.index(statement) - 1]
    blocks = (v for _, v in ast.iter_fields(holder) if isinstance(v, list) and statement in v)
    block = next(blocks)
    later = next((each for each in block if each in spot.path), None)
    if later is None or start_of(earlier.node) >= start_of(spot.node):
        return False
    if any(isinstance(each, ast.IfExp) for each in earlier.path):
        return False
    between = block[block.index(statement) : block.index(later) + hasattr(later, "body")]
    if len(between) > _MOST_BETWEEN:
        return False
    nodes = list(ast.walk(spot.node))
    beneath = effects_beneath(spot.syntax, spot.node)
    if any(isinstance(n, ast.Call) and is_impure(n) for n in nodes) or any(
        e.draws for e in beneath
    ):
        return False
    read = {name for each in nodes for name in _keys(path_of(each))}
    read.update(*(each.first_read.keys() - each.local for each in beneath))
    return all(
        read.isdisjoint(_assigned(effects_of(spot.syntax, each)) | _lasting(spot.syntax, each))
        for each in (*between, spot.node)
    )


def _keys(path: tuple[str, ...]) -> Iterable[str]:
    return (*path[:1], *(f".{each}" for each in path[1:]))
