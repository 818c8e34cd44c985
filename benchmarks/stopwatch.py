"""Run a program's main() with a stopwatch around every statement, under any profiler.

python benchmarks/stopwatch.py [--trace PROFILE.json] [--plain] PROGRAM RESULT.json

With --plain there is no stopwatch, and only the whole time is written.
"""

import argparse
import ast
import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

# Compiled under the name of a frozen module, so that no profiler takes it for the program's own.
_WATCH = """
def _at(line):
    global _line, _since
    now = _clock()
    _spent[_line] += now - _since
    _line, _since = line, now
"""


def _mark(line: object, like: ast.stmt) -> ast.stmt:
    return _placed(f"_at({line})", like)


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
    guard = _placed("try: pass\nfinally: _at(_caller)", function.body[-1])
    guard.body = _timed(function.body)
    function.body = [_placed("_caller = _line", first), guard]


def statements(path: str) -> dict[int, int]:
    """The first line of the statement that each line belongs to."""
    nodes = [
        each for each in ast.walk(ast.parse(Path(path).read_text())) if isinstance(each, ast.stmt)
    ]
    return {
        line: node.lineno
        for node in sorted(nodes, key=lambda node: node.lineno)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }


def load(path: str, timed: bool) -> tuple[Callable[[], object], Counter[int]]:
    """Its main(), and the seconds by line that calling it will add up."""
    tree = ast.parse(Path(path).read_text())
    for node in tree.body:
        if timed and isinstance(node, ast.FunctionDef):
            _time_function(node)
    spent: Counter[int] = Counter()
    space = {"__name__": "program", "_spent": spent, "_clock": time.perf_counter}
    space |= {"_line": 0, "_since": 0.0}
    exec(compile(_WATCH, "<frozen stopwatch>", "exec"), space)
    exec(compile(tree, path, "exec"), space)
    return space["main"], spent  # type: ignore[return-value]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("result", type=Path)
    parser.add_argument("--trace")
    parser.add_argument("--plain", action="store_true")
    options = parser.parse_args()
    main, spent = load(options.program, timed=not options.plain)
    with import_module("whichloop").trace() if options.trace else nullcontext() as profile:
        start = time.perf_counter()
        main()
        seconds = time.perf_counter() - start
    if options.trace and not options.plain:
        profile.save(options.trace)
    options.result.write_text(json.dumps({"seconds": seconds, "lines": dict(spent)}))
