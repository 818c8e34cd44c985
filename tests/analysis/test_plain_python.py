"""Advice on lists, dicts and text, from a real source and made-up samples."""

import ast
import textwrap

import pytest

from plain_data import profile_of
from whichloop.model.places import Frame, Site
from whichloop.model.samples import Sample
from whichloop.resolve.contexts import contexts_of


@pytest.fixture
def advice_on(tmp_path):
    def advise(program, *times):
        """`times` has the text of expressions, each with its milliseconds and what it calls."""
        path, text = tmp_path / "program.py", textwrap.dedent(program)
        path.write_text(text)
        lines, profile = text.split("\n"), profile_of([], idle_ms=110)
        nodes = {ast.get_source_segment(text, each): each for each in ast.walk(ast.parse(text))}
        for expression, ms, *call in times:
            node = nodes[expression]
            span = node.col_offset, node.end_lineno, node.end_col_offset
            site = Site(str(path), node.lineno, "main", *span, lines[node.lineno - 1], expression)
            sample = Sample((Frame(site, "main"),), "python", ms, ms, call=next(iter(call), None))
            profile.data.samples.append(sample)
        profile.data.sources[str(path)] = dict(enumerate(lines, 1))
        profile.data.contexts += contexts_of(profile.data)
        return profile.advice()[0]

    return advise


@pytest.mark.parametrize(("made", "is_found"), [("words[:400]", True), ("set(words)", False)])
def test_a_search_is_blamed_sooner_if_the_source_shows_a_list(advice_on, made, is_found):
    program = f"""
        def other():
            stop = {{"a"}}
        def main():
            stop = {made}
            for word in text:
                if word not in stop:
                    counts[word] = counts.get(word, 0) + 1
    """
    advice = advice_on(program, ("word not in stop", 60), ("counts.get(word, 0)", 40))
    assert (advice.cause == "algorithm" and "set(known)" in advice.code) == is_found
    assert is_found or (advice.fix == "" and "arrays are no help" in advice.message)


@pytest.mark.parametrize(("ms", "cause"), [(90, "algorithm"), (40, "python-loop")])
def test_the_front_of_a_list_is_blamed_only_if_it_holds_up_its_loop(advice_on, ms, cause):
    program = "while queue:\n    item = queue.pop(0)\n    total += item * 2"
    assert advice_on(program, ("queue.pop(0)", ms), ("item * 2", 100 - ms)).cause == cause


@pytest.mark.parametrize(("head", "is_found"), [("while left", True), ("for left in rows", False)])
def test_a_heap_is_for_one_collection_that_is_used_up(advice_on, head, is_found):
    program = f"{head}:\n    del left[min(left, key=left.get)]"
    assert ("heapq" in advice_on(program, ("min(left, key=left.get)", 100, "min")).code) == is_found


@pytest.mark.parametrize(("start", "cause"), [("[]", "growing-array"), ("0", "python-loop")])
def test_a_sum_is_copied_only_if_it_is_a_list(advice_on, start, cause):
    program = f"result = {start}\nfor piece in pieces:\n    result = result + piece"
    assert advice_on(program, ("result + piece", 100)).cause == cause


@pytest.mark.parametrize(("rest", "cause"), [("x", "repeated-work"), ("a.pop()", "python-loop")])
def test_a_builtin_repeats_its_work_unless_its_list_changes(advice_on, rest, cause):
    program = f"for x in items:\n    found.append(x + sum(a) - {rest})"
    assert advice_on(program, ("sum(a)", 100, "sum")).cause == cause
