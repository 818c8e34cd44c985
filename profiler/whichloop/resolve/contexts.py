"""Read the syntax around costly places in the user's code: their loops, and their values' uses."""

from __future__ import annotations

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from whichloop.model.contexts import Context, span_of
from whichloop.model.data import Recorded
from whichloop.model.places import Site
from whichloop.model.worth import least_saving_ms
from whichloop.resolve.source_files import versions_of
from whichloop.resolve.uses import Syntax, path_of

_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_LOOPS = ast.For, ast.AsyncFor, ast.While, *_COMPREHENSIONS
_MODULES = ("np",), ("numpy",), ("pd",), ("scipy",)
_LEAST_PART = 0.1  # of the least saving that is shown

Paths = frozenset[tuple[str, ...]]


def contexts_of(data: Recorded) -> list[Context]:
    times: dict[Site, float] = defaultdict(float)
    for sample in data.samples:
        for frame in sample.stack:
            if frame.owner == "user" and frame.site.source:
                times[frame.site] += sample.ms
    least_ms = _LEAST_PART * least_saving_ms(data)
    by_file: dict[str, list[Site]] = defaultdict(list)
    for site, ms in times.items():
        if ms >= least_ms and site.file:
            by_file[site.file].append(site)
    return [
        _context(syntax, site)
        for file, sites in by_file.items()
        if (syntax := _syntax_of(file, sites))
        for site in sites
    ]


def _syntax_of(file: str, sites: list[Site]) -> Syntax | None:
    for text in versions_of(file):
        lines = dict(enumerate(text.lines, 1))
        if all(lines.get(each.line or 0, "").startswith(each.source or "") for each in sites):
            return _parsed("\n".join(text.lines))
    return None


@lru_cache(maxsize=8)
def _parsed(text: str) -> Syntax | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Syntax(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return None


def _context(syntax: Syntax, site: Site) -> Context:
    path = syntax.path_to(site)
    scope = max(i for i, node in enumerate(path) if syntax.is_scope(node))
    loops = [node for node in reversed(path[scope:]) if isinstance(node, _LOOPS)]
    node, around = path[-1], loops[0] if loops else path[scope]
    changed = _changed_in(around)
    # What a loop goes through is worked out before its first turn.
    is_inside = _first_iterable(around) not in path
    arguments = node.args if isinstance(node, ast.Call) else []
    return Context(
        span_of(site),
        tuple((each.lineno, each.end_lineno or each.lineno) for each in loops),
        steady=is_inside and isinstance(node, ast.expr) and not _meet(changed, _read_in(node)),
        steady_first=is_inside and bool(arguments) and not _meet(changed, _read_in(arguments[0])),
        varies=bool(loops) and _varies(around),
        uses=tuple(sorted(syntax.uses_of(node, path[scope]))),
    )


def _first_iterable(loop: ast.AST) -> ast.AST | None:
    if isinstance(loop, _COMPREHENSIONS):
        return loop.generators[0].iter
    return loop.iter if isinstance(loop, ast.For) else None


def _meet(changed: Paths, read: Paths) -> bool:
    """Whether one is a part of the other, as `self.a` is of `self`."""
    return any(a[: len(b)] == b[: len(a)] for a in changed for b in read)


@lru_cache(maxsize=256)
def _read_in(block: ast.AST) -> Paths:
    nodes = list(ast.walk(block))
    partial = {each.value for each in nodes if isinstance(each, ast.Attribute)}
    methods = {each.func for each in nodes if isinstance(each, ast.Call)}
    return frozenset(
        path[:-1] if each in methods and path[1:] else path  # A method may read all of its object.
        for each in nodes
        if isinstance(getattr(each, "ctx", None), ast.Load) and each not in partial
        if (path := path_of(each))
    )


@lru_cache(maxsize=256)
def _changed_in(block: ast.AST) -> Paths:
    return frozenset(filter(None, map(path_of, _targets(block))))


def _targets(block: ast.AST) -> Iterator[ast.AST]:
    for node in ast.walk(block):
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            yield node
        elif isinstance(node, ast.keyword) and node.arg == "out":
            yield node.value
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            # A call whose result is dropped is made for what it changes: its object or its first
            # argument, as in a.sort() and np.fill_diagonal(a, 0).
            if isinstance(call.func, ast.Attribute) and path_of(call.func)[:1] not in _MODULES:
                yield call.func.value
            else:
                yield from call.args[:1]


def _varies(loop: ast.AST) -> bool:
    if isinstance(loop, ast.While):
        return True
    heads = loop.generators if isinstance(loop, _COMPREHENSIONS) else [loop]
    targets = frozenset(name for head in heads for name in _changed_in(head.target))  # type: ignore[attr-defined]
    return _meet(targets, _read_in(loop)) or any(map(_carries_state, ast.walk(loop)))


def _carries_state(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign):
        return any(_meet(_changed_in(target), _read_in(node.value)) for target in node.targets)
    return isinstance(node, ast.AugAssign)
