import textwrap
from types import SimpleNamespace

import numpy as np
import pytest

import whichloop
from whichloop.profile import resolved
from whichloop.resolve.contexts import contexts_of


@pytest.fixture
def context_of(tmp_path):
    """The context of a program's call of np.sort."""

    def find(program):
        path = tmp_path / "program.py"
        path.write_text(textwrap.dedent(program))
        names = {"np": np, "x": np.random.default_rng(0).random((200, 200)), "k": 3}
        names["it"] = SimpleNamespace(a=names["x"])
        code = compile(path.read_text(), str(path), "exec")
        with whichloop.trace(sample=False) as profile:
            exec(code, names)
        data = resolved(profile).data
        site = next(loop.site for loop in data.loops if loop.op == "sort")
        place = site.file, site.line, site.column
        return next(each for each in contexts_of(data) if each.span[:3] == place)

    return find


@pytest.mark.parametrize(
    ("program", "uses"),
    [
        ("np.sort(x)[:, :k]", ("few",)),
        ("np.sort(x)[::-1][:5]", ("few",)),
        ("np.sort(x)[..., -k:]", ("few",)),
        ("np.sort(x)[:-k - 1:-1]", ("few",)),
        ("np.sort(x)[:, 1]", ("few",)),
        ("y = np.sort(x)\ny[:, len(y) // 2]", ("few",)),
        ("x.sort()\nx[:, :k]", ("few",)),
        ("np.sort(x)[:-1]", ("other",)),
        ("np.sort(x)[1:]", ("other",)),
        ("np.sort(x)[k]", ("other",)),
        ("y = np.sort(x)\nz = y[:, :4]\ny = 0\nprint(y)", ("few",)),
        ("y = np.sort(x)\ny[:4], y + 1", ("few", "other")),
        ("np.sort(x).T @ x", ("product",)),
        ("y = np.sort(x)\nnp.trace(y), y.argmin()", ("diagonal", "extreme")),
    ],
)
def test_uses_are_followed_through_views_and_variables(context_of, program, uses):
    assert context_of(program).uses == uses


@pytest.mark.parametrize(
    ("body", "steady", "steady_first", "varies"),
    [
        ("np.sort(x)", True, True, False),
        ("y = np.sort(x) + i", True, True, True),
        ("np.sort(x, i % 2)", False, True, True),
        ("it.b = np.sort(it.a)", True, True, False),
        ("it.a = np.sort(it.a)", False, False, True),
        ("x = np.sort(x)", False, False, True),
        ("np.sort(x); x[0, 0] = 1", False, False, False),
        ("y = np.sort(x); np.fill_diagonal(x, 0)", False, False, False),
    ],
)
def test_what_a_loop_changes(context_of, body, steady, steady_first, varies):
    body = body if "=" in body.partition("np")[0] else f"y = {body}"
    context = context_of(f"for _ in [1]:\n  for i in range(3):\n    {body}")
    assert context.loops == ((2, 3), (1, 3))
    assert (context.steady, context.steady_first, context.varies) == (steady, steady_first, varies)


def test_loops_end_at_the_function_and_include_comprehensions(context_of):
    program = """
        for _ in range(2):
            def f():
                return [np.sort(row) for row in [x, x]]
            f()
    """
    context = context_of(program)
    assert (context.loops, context.steady, context.varies) == (((4, 4),), False, True)
