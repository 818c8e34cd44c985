"""Calls are attributed to the user's line, with the library's beside it."""

import sys

import numpy as np
import pandas as pd

import whichloop
from recorded import loops, only

X = np.linspace(1, 2, 50)


def test_line_and_function():
    with whichloop.trace() as profile:
        line = sys._getframe().f_lineno + 1
        np.std(X)
    assert {(loop.file, loop.line, loop.function) for loop in profile.loops} == {
        (__file__, line, "test_line_and_function")
    }


def test_column_spans_tell_apart_the_ops_of_a_line():
    é = X
    found = loops(lambda: np.log(é) + np.log(é * 2))
    expressions = ["np.log(é)", "é * 2", "np.log(é * 2)", "np.log(é) + np.log(é * 2)"]
    assert [loop.site.expression for loop in found] == expressions


def test_a_call_through_a_library_has_both_lines():
    series = pd.Series(X)
    loop = only(lambda: series.sum(), "add.reduce")
    assert (loop.file, loop.site.expression) == (__file__, "series.sum()")
    assert "pandas" in loop.library_site.file


def test_a_site_keeps_its_row_when_the_interpreter_specialises_it():
    found = loops(lambda: [(X.sum(), X.copy(), np.zeros(3), X.nonzero()) for _ in range(200)])
    assert [loop.calls for loop in found] == [200] * 4


def test_equal_code_in_two_files_stays_apart():
    with whichloop.trace() as profile:
        for file in ("one.py", "two.py"):
            exec(compile("X + X", file, "exec"))
    assert [(loop.file, loop.line) for loop in profile.loops] == [("one.py", 1), ("two.py", 1)]
