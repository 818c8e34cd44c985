"""Read the syntax around costly places in the user's code: their loops, and their values' uses."""

from __future__ import annotations

import ast
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from whichloop.model.contexts import Context, span_of
from whichloop.model.data import Recorded
from whichloop.model.places import Site, Stack
from whichloop.model.worth import least_saving_ms
from whichloop.resolve.source_files import versions_of
from whichloop.resolve.syntax.lists import is_on_list
from whichloop.resolve.syntax.steadiness import Caller, Steadiness, follows_same, is_timed
from whichloop.resolve.syntax.tree import Function, Spot, Syntax, last_name
from whichloop.resolve.syntax.uses import uses_of

_LEAST_PART = 0.1  # of the least saving that is shown
_MOST_CALLERS = 6
_MOST_ROUTES = 3
_MOSTLY = 0.7
# What calls the function that it is handed again and again.
_REPEATING = (
    r"scipy\.(optimize|integrate)\.|emcee\.|lmfit\.|.*\b(apply\w*|map|vectorize|transform)\b"
)

# The user's places that led to one, nearest first, each with the library function that it called.
Route = tuple[tuple[Site, str], ...]


def contexts_of(data: Recorded) -> list[Context]:
    routes: dict[Site, Counter[Route]] = defaultdict(Counter)
    stacks = {id(each.stack): each.stack for each in data.samples}
    times: dict[int, float] = defaultdict(float)
    for sample in data.samples:
        times[id(sample.stack)] += sample.ms
    for key, stack in stacks.items():
        for site, route in dict(_routes(stack)).items():
            routes[site][route] += times[key]  # type: ignore[assignment]
    least_ms = _LEAST_PART * least_saving_ms(data)
    by_file: dict[str, list[Site]] = defaultdict(list)
    for site, its in routes.items():
        if its.total() >= least_ms and site.file and site.source:
            by_file[site.file].append(site)
    spots = {
        site: syntax.find(site)
        for file, sites in by_file.items()
        if (syntax := _syntax_of(file, sites))
        for site in sites
    }
    alike: dict[object, list[Spot]] = defaultdict(list)
    contexts = []
    for site in sorted(spots, key=lambda each: (each.line or 0, each.column or 0)):
        spot, earlier = spots[site], alike[site.file, site.expression]
        is_value = isinstance(spot.node, ast.Call | ast.BinOp)
        with suppress(RecursionError):  # as for a generated sum of a thousand terms
            same = next((e for e in earlier[-3:] if is_value and follows_same(spot, e)), None)
            contexts.append(_context(site, spots, routes[site], same))
        earlier.append(spot)
    return contexts


def _routes(stack: Stack) -> Iterator[tuple[Site, Route]]:
    route: Route = ()
    for i, frame in enumerate(stack):
        if frame.owner == "user":
            if frame.name.endswith(("comp>", "<genexpr>")):  # It is part of its caller's text.
                route = route[1:]
            yield frame.site, route
            called = stack[i + 1].name if stack[i + 1 :] and stack[i + 1].owner != "user" else ""
            route = ((frame.site, called), *route[: _MOST_CALLERS - 1])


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


def _callers(spot: Spot, route: Route, spots: dict[Site, Spot]) -> Iterator[Caller]:
    """As far as it is known how each passes its arguments."""
    for site, called in route:
        if site not in spots or not isinstance(spot.scope, Function):
            return
        caller, name = spots[site], getattr(spot.scope, "name", None)
        node = getattr(caller.node, "func", caller.node)
        if called or (caller.syntax.is_imported(node) and last_name(node) != name):
            if re.match(_REPEATING, called or ast.unparse(caller.node)):
                yield Caller(caller, is_direct=False)
            return
        if not isinstance(caller.node, ast.Call | ast.Attribute):  # It resumed a generator, say.
            return
        yield Caller(spot := caller, is_direct=True)


def _context(
    site: Site, spots: dict[Site, Spot], routes: Counter[Route], same: Spot | None
) -> Context:
    spot = spots[site]
    arguments = _arguments(spot.node)
    steady: Counter[str] = Counter()
    uses = set()
    for route, ms in routes.most_common(_MOST_ROUTES):
        callers = list(_callers(spot, route, spots))
        uses |= uses_of(spot, [each.spot for each in callers if each.is_direct])
        steadiness = Steadiness(spot, callers)
        facts = {name: steadiness.holds(node) for name, node in arguments.items()}
        is_steady = all(facts.values()) and steadiness.holds(spot.node)
        facts |= {"(all)": is_steady, "(varies)": steadiness.varies}
        steady.update({name: ms for name, holds in facts.items() if holds})
    holding = {name for name, ms in steady.items() if ms >= _MOSTLY * routes.total()}
    return Context(
        span_of(site),
        tuple((each.lineno, each.end_lineno or each.lineno) for each in spot.loops_around),  # type: ignore[attr-defined]
        steady="(all)" in holding,
        steady_arguments=tuple(name for name in arguments if name in holding),
        varies="(varies)" in holding,
        timed=is_timed(spot),
        uses=tuple(sorted(uses)),
        on_list=is_on_list(spot),
        same_as=same.node.lineno if same else None,  # type: ignore[attr-defined]
    )


def _arguments(node: ast.AST) -> dict[str, ast.expr]:
    if not isinstance(node, ast.Call):
        return {}
    found = {str(i): each for i, each in enumerate(node.args)}
    return found | {each.arg: each.value for each in node.keywords if each.arg}
