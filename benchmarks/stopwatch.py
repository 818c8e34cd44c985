"""Run a program's main() with a stopwatch around every statement, under any profiler.

python benchmarks/stopwatch.py [--trace PROFILE] [--line-profiler] [--plain] PROGRAM RESULT

With --plain there is no stopwatch, and only the whole time is written.
"""

import argparse
import ast
import json
import time
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import FunctionType
from typing import Any

_OFTEN = 10_000


def _mark(line: int, like: ast.stmt) -> ast.stmt:
    """Inline, and with the clock read first, so that nearly all its cost is on its own line."""
    return _placed(f"_time(_clock()), _line({line})", like)


def _placed(code: str, like: ast.stmt) -> Any:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        node.lineno = node.end_lineno = like.lineno  # type: ignore[attr-defined]
    return statement


def _timed(body: list[ast.stmt]) -> list[ast.stmt]:
    marked = []
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            _time_function(statement)
        else:
            for part in ("body", "orelse"):
                setattr(statement, part, _timed(getattr(statement, part, [])))
        if isinstance(statement, ast.For | ast.While | ast.With):
            statement.body.append(_mark(statement.lineno, statement))
        marked += [_mark(statement.lineno, statement), statement]
    return marked


def _time_function(function: ast.FunctionDef) -> None:
    first = function.body[0]
    guard = _placed("try: pass\nfinally: _line(_caller), _time(_clock())", function.body[-1])
    guard.body = _timed(function.body)
    function.body = [_placed("_caller = _lines[-1]", first), guard]


def places(path: str, lines: Sequence[int]) -> dict[int, int]:
    """The first line of the statement that each line belongs to. A function that is called very
    often belongs to the statement that calls it, since there the stopwatch's own cost would blur
    which of the two a moment was spent in."""
    nodes = [n for n in ast.walk(ast.parse(Path(path).read_text())) if isinstance(n, ast.stmt)]
    steps, found = Counter(pairwise(lines)), {}
    for node in sorted(nodes, key=lambda node: node.lineno):
        found |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), node.lineno)
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            callers = Counter({a: n for (a, b), n in steps.items() if b == node.body[0].lineno})
            if callers.total() > _OFTEN:
                span = range(node.lineno, (node.end_lineno or 0) + 1)
                found |= dict.fromkeys(span, callers.most_common(1)[0][0])
    return found


def load(path: str, timed: bool) -> tuple[Callable[[], object], Callable[[], dict]]:
    """Its main(), and a function that then gives the seconds by line."""
    tree = ast.parse(Path(path).read_text())
    for node in tree.body:
        if timed and isinstance(node, ast.FunctionDef):
            _time_function(node)
    lines, times = array("q", [0]), array("d", [0])
    space = {"__name__": "program", "_clock": time.perf_counter, "_lines": lines}
    space |= {"_line": lines.append, "_time": times.append}

    def spent() -> dict:
        seconds, starts = Counter(), places(path, lines)
        for line, (start, end) in zip(lines, pairwise(times), strict=False):
            seconds[starts.get(line, 0)] += end - start
        return {"lines": seconds, "places": starts}

    exec(compile(tree, path, "exec"), space)
    return space["main"], spent  # type: ignore[return-value]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("result", type=Path)
    parser.add_argument("--trace")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--line-profiler", action="store_true", help="on each of its functions")
    options = parser.parse_args()
    main, spent = load(options.program, timed=not options.plain)
    if options.line_profiler:
        own = [f for f in main.__globals__.values() if isinstance(f, FunctionType)]
        own = [f for f in own if f.__globals__ is main.__globals__]
        import_module("line_profiler").LineProfiler(*own).enable_by_count()
    with import_module("whichloop").trace() if options.trace else nullcontext() as profile:
        start = time.perf_counter()
        main()
        seconds = time.perf_counter() - start
    if options.trace and not options.plain:
        profile.save(options.trace)
    options.result.write_text(json.dumps({"seconds": seconds, **spent()}))
