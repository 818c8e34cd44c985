import textwrap
from types import SimpleNamespace

import numpy as np
import pytest

import whichloop
from whichloop.model.contexts import span_of
from whichloop.profile import resolved
from whichloop.resolve.contexts import contexts_of


@pytest.fixture
def context_of(tmp_path):
    """The context of a program's last call of np.sort."""

    def find(program):
        path = tmp_path / "program.py"
        path.write_text(textwrap.dedent(program))
        names = {"np": np, "x": np.random.default_rng(0).random((200, 200)), "k": 3}
        names["it"] = SimpleNamespace(a=names["x"])
        code = compile(path.read_text(), str(path), "exec")
        with whichloop.trace(sample=False) as profile:
            exec(code, names)
        data = resolved(profile).data
        site = next(loop.site for loop in reversed(data.loops) if loop.op == "sort")
        span = span_of(site)
        for sample in data.samples:  # so that every place is a costly one
            sample.ms = 1e6
        return next(each for each in contexts_of(data) if each.span == span)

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
        ("np.sort(x)[k]", ("few",)),
        ("y = np.sort(x)\n[y[i] + 1 for i in range(9)]", ("other",)),
        ("y = np.sort(x)\n[y[i, :k] for i in range(9)]", ("few",)),
        ("def f(a): return np.sort(a)\nlist(f(x))[:k]", ("few",)),
        ("def f(a): return np.sort(a)\nlist(map(f, [x]))[:k]", ("other",)),
        ("def f(a, n): return a[:, :n]\nf(np.sort(x), k)", ("few",)),
        ("it.b = np.sort(x)\ndef f(): return it.b[:k]", ("few",)),
        ("y, n = np.sort(x), 2\ny[:n]", ("few",)),
        ("np.take(np.sort(x), range(k), 1)", ("few",)),
        ("-np.sort(x) @ x", ("product",)),
        ("y = np.sort(x)\n[y @ each for each in x]", ("products",)),
        ("np.sort(x) < 0.5", ("below",)),
        ("y = np.sort(x)\nz = y[:, :4]\ny = 0\nprint(y)", ("few",)),
        ("y = np.sort(x)\ny[:4], y + 1", ("few", "other")),
        ("np.sort(x).T @ x", ("product",)),
        ("y = np.sort(x)\nnp.trace(y), y.argmin()", ("diagonal", "extreme")),
    ],
)
def test_uses_are_followed_through_views_and_variables(context_of, program, uses):
    assert context_of(program).uses == uses


@pytest.mark.parametrize(
    ("body", "steady", "arguments", "varies"),
    [
        ("np.sort(x)", True, ("0",), False),
        ("y = np.sort(x) + i", True, ("0",), True),
        ("np.sort(x, i % 2)", False, ("0",), True),
        ("y = np.sort(axis=i % 2, a=x)", False, ("a",), True),
        ("it.b = np.sort(it.a)", True, ("0",), False),
        ("it.a = np.sort(it.a)", False, (), True),
        ("x = np.sort(x)", False, (), True),
        ("y = np.sort(x); x = y + 1", False, (), True),
        ("z = x + 1; np.sort(z)", True, ("0",), False),
        ("z = x + i; np.sort(z)", False, (), True),
        ("np.sort(x); x[0, 0] = 1", False, (), True),
        ("np.sort(x); x.flat[0] = 1", False, (), True),
        ("np.sort(x); row = x[0]; row[0] = 1", False, (), False),
        ("np.sort(x); np.fill_diagonal(x, 0)", False, (), True),
        ("np.sort(x); print(x)", True, ("0",), False),
        ("np.sort(x + np.random.rand())", False, (), True),
    ],
)
def test_what_a_loop_changes(context_of, body, steady, arguments, varies):
    context = context_of(f"for _ in [1]:\n  for i in range(3):\n    {body}")
    assert context.loops == ((2, 3), (1, 3))
    assert (context.steady, context.steady_arguments, context.varies) == (steady, arguments, varies)


HELPERS = """
def shifted(a, t, axis=0): return np.sort(a, axis) + t
def forwarded(t, a): return shifted(np.asarray(a), t)
def spoil(a): a[0] += 1
def closed(): return np.sort(x)
def noise(): return np.random.random(x.shape)
class Model:
    def __init__(self): self.a, self.u = x, x
    def step(self): self.u = np.sort(self.a) + self.u
    def drift(self): self.a = self.a + 1
model = Model()
"""


@pytest.mark.parametrize(
    ("program", "is_repeated"),
    [
        ("for i in range(3): shifted(x, i)", True),
        ("[forwarded(i, a=x) for i in range(3)]", True),
        ("for i in range(3): model.step()", True),
        ("list(map(lambda t: shifted(x, t), range(3)))", True),
        ("for i in range(3): shifted(x + i, 0)", False),
        ("for i in range(3): shifted(x, 0, i % 2)", False),
        ("for i in range(3): shifted(*[x + i, 0])", False),
        ("for i in range(3): shifted(noise(), i)", False),
        ("for i in range(3): shifted(x, i); spoil(x)", False),
        ("for i in range(3): model.step(); y = model.drift()", False),
        ("for each in [Model(), Model()]: each.step()", False),
        ("for i in range(3): x = x + i; closed()", False),
        ("for i in range(3): closed(); print(i)", False),  # a benchmark
        ("for f in [shifted]: f(x, 0)", False),
        ("list(map(lambda a: shifted(a, 0), [x, x + 1]))", False),
        ("shifted(x, 0)", False),
    ],
)
def test_a_callers_loop_is_followed_into_functions(context_of, program, is_repeated):
    context = context_of(HELPERS + program)
    assert (context.steady and context.varies) == is_repeated


@pytest.mark.parametrize(
    ("between", "same_as"),
    [("z = 1", 1), ("x = x + 1", None), ("x[0] = 1", None), ("x.fill(1)", None)],
)
def test_an_expression_that_an_earlier_line_has(context_of, between, same_as):
    assert context_of(f"y = np.sort(x)\n{between}\nw = np.sort(x)").same_as == same_as


def test_an_expression_in_a_branch_may_not_have_run(context_of):
    assert context_of("if k:\n    y = np.sort(x)\nw = np.sort(x)").same_as is None


def test_loops_end_at_the_function_and_include_comprehensions(context_of):
    program = """
        for _ in range(2):
            def f():
                return [np.sort(row) for row in [x, x]]
            f()
    """
    context = context_of(program)
    assert (context.loops, context.steady, context.varies) == (((4, 4),), False, True)


def test_a_very_deep_expression_costs_only_its_own_context(context_of):
    program = f"for i in range(2):\n    y = {' + '.join(['x'] * 400)}\nnp.sort(x)[:k]"
    assert context_of(program).uses == ("few",)
