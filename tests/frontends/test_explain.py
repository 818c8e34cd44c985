import asyncio
import inspect
import io
import os
import pickle
import threading

import numpy as np
import pytest

import whichloop
from platforms import needs
from whichloop import explain, loops_of
from whichloop.frontends.explain import Report
from whichloop.model.data import Loop
from whichloop.render.explanation import facts

x = np.linspace(1, 2, 10_000)


def ops(report):
    return [loop.op for loop in report]


@explain(quiet=True)
def scaled(a, /, by: float = 2.0, *, shift=0):
    """Documented."""
    return a * by + shift


def test_loops_of_calls_once_and_lists_loops_in_order():
    calls = []
    loops = loops_of(lambda a, function: calls.append(function(a).sum()), x, function=np.sqrt)
    assert isinstance(loops, list)
    assert (ops(loops), len(calls)) == (["sqrt", "add.reduce"], 1)
    assert loops[0].file == __file__


def test_the_decorator_keeps_result_name_signature_and_pickling():
    assert np.array_equal(scaled(x, 3.0, shift=1), x * 3.0 + 1)
    assert (scaled.__name__, scaled.__doc__) == ("scaled", "Documented.")
    assert str(inspect.signature(scaled)) == "(a, /, by: float = 2.0, *, shift=0)"
    assert pickle.loads(pickle.dumps(scaled)) is scaled
    assert ops(scaled.report) == ["multiply", "add"]


def test_a_loop_is_printed_once_and_a_new_one_when_it_comes(capsys):
    calls = []

    @explain
    def root(a):
        calls.append(1)
        return np.sqrt(a)

    assert root.report is None
    for _ in range(20_000):
        root(x[:100])
    assert len(calls) == 20_000
    assert capsys.readouterr().out.count("sqrt at test_explain.py") == 1
    root(x[:100][::-1])
    assert "reversed" in capsys.readouterr().out
    assert root.report[0].layout.startswith("reversed")


def test_options_choose_where_and_how_often_to_print(capsys):
    file = io.StringIO()
    root = explain(file=file, always=True)(np.sqrt)
    for _ in range(3):
        root(x)
    assert (file.getvalue().count("sqrt ran 1 NumPy loop"), capsys.readouterr().out) == (3, "")


def test_a_ufunc_keeps_its_name_and_methods():
    add = explain(np.add, quiet=True)
    assert add.__name__ == "add"
    assert (add(x, x)[0], add.reduce(x)) == (2, x.sum())
    assert (ops(add.report), ops(add.reduce.report)) == (["add"], ["add.reduce"])


def test_methods_of_every_kind_are_bound_as_before():
    class Model:
        @explain(quiet=True)
        def plain(self, a):
            return self, -a

        @explain(quiet=True)
        @classmethod
        def of_class(cls, a):
            return cls, -a

        @explain(quiet=True)
        @staticmethod
        def static(a):
            return None, -a

    model = Model()
    for method, owner in [(model.plain, model), (model.of_class, Model), (model.static, None)]:
        assert method(x)[0] is owner
        assert ops(method.report) == ["negative"]


def test_an_exception_passes_through_after_the_report(capsys):
    @explain
    def fails():
        np.sqrt(x)
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        fails()
    assert "sqrt at" in capsys.readouterr().out


def test_recursion_gives_one_report():
    @explain(quiet=True)
    def halve(a, times):
        return halve(a / 2, times - 1) if times else a

    halve(x, 300)
    assert [(loop.op, loop.calls) for loop in halve.report] == [("divide", 300)]


def test_a_generator_is_followed_but_not_its_consumer():
    @explain(quiet=True)
    def stages():
        sent = yield np.sqrt(x)
        try:
            yield -sent
        except KeyError:
            return "caught"

    assert inspect.isgeneratorfunction(stages)
    running = stages()
    assert running.send(np.exp(next(running)))[0] == -np.exp(1.0)
    with pytest.raises(StopIteration, match="caught"):
        running.throw(KeyError())
    assert ops(stages.report) == ["sqrt", "negative"]


def test_a_coroutine_is_followed_across_awaits():
    @explain(quiet=True)
    async def stages():
        y = np.sqrt(x)
        await asyncio.sleep(0)
        return -y

    assert inspect.iscoroutinefunction(stages)
    assert asyncio.run(stages())[0] == -1
    assert ops(stages.report) == ["sqrt", "negative"]


def test_threads_that_the_call_starts_are_included():
    def spawn():
        thread = threading.Thread(target=np.sqrt, args=(x,))
        thread.start()
        thread.join()

    assert ops(loops_of(spawn)) == ["sqrt"]


def test_an_enclosing_trace_sees_the_call_and_not_the_reporting():
    with whichloop.trace() as profile:
        explain(np.sqrt, file=io.StringIO())(x)
    assert ops(profile.loops) == ["sqrt"]


def test_what_is_not_callable_is_refused():
    for attempt in (explain, loops_of):
        with pytest.raises(TypeError, match="not ndarray"):
            attempt(x)


def test_a_call_without_loops_says_so():
    assert "ran no NumPy loops" in str(loops_of(int))


def test_the_report_spells_out_a_vector_target_that_ran_scalar():
    loop = Loop("sin", calls=1, target="X86_V4", ran="scalar", via="libm:sin", evidence="observed")
    assert "Compiled for X86_V4, but ran scalar" in str(Report([loop]))


@needs("Linux")
def test_the_report_has_every_part_within_the_width():
    report = loops_of(np.add, x.astype("f4")[::-1], x)
    labels = {"signature", "casts", "buffering", "layout", "overlap", "size path", "target"}
    assert labels | {"symbol", "ran", "BLAS"} <= facts(report[0]).keys()
    assert facts(report[0])["casts"] == "float32->float64"
    assert max(map(len, str(report).splitlines())) <= 100


rng = np.random.default_rng(0)
whole, m, v = rng.integers(0, 9, (100, 100)), rng.random((400, 400)), rng.random(400)
stack, w, tall = rng.random((4000, 2, 8)), rng.random((8, 8)), rng.random((20_000, 3))
b, z = rng.random(50_000) < 0.5, rng.random(4001) + 1j
boxed, big = np.empty(b.size, object), np.ones(1_000_000)
real, half = whole * 1.0, x.astype("f2")
# label of the report, word in the slow call's text there, slow call, fast call
PAIRS = [
    ("BLAS", "no", lambda: whole @ whole, lambda: real @ real),
    ("memory", "hidden copies", lambda: np.dot(m[::-1], v), lambda: np.dot(m, v)),
    ("BLAS", "4,000 calls", lambda: stack @ w, lambda: stack.reshape(-1, 8) @ w),
    ("size path", "short", lambda: tall.sum(axis=1), lambda: tall[:, 0] + tall[:, 1]),
    ("ran", "scalar", lambda: half * half, lambda: x * x),
    ("memory", "allocated", lambda: np.add(big, 1.0), lambda: np.add(big, 0.0, out=big)),
    ("casts", "object", lambda: np.bitwise_xor(b, b, out=boxed), lambda: b ^ b),
    ("layout", "reversed", lambda: np.exp(x[::-1]), lambda: np.exp(x)),
    ("layout", "broadcast", lambda: b & True, lambda: b & b),
    ("overlap", "yes", lambda: np.square(z[1:], out=z[:-1]), lambda: np.square(z[1:])),
]


@needs("observer")
@pytest.mark.parametrize(("label", "word", "slow", "fast"), PAIRS)
def test_reports_of_a_slow_call_and_its_fast_twin_differ_in_the_cause(label, word, slow, fast):
    assert word in facts(loops_of(slow)[0])[label]
    assert word not in facts(loops_of(fast)[0]).get(label, "")


@pytest.mark.skipif(os.getuid() != 0, reason="only root can change its user")
def test_verdicts_after_giving_up_root(run_python):
    program = """
        import os, numpy as np, whichloop
        x = np.ones(10_000)
        whichloop.loops_of(np.sqrt, x)  # imports, since the next user may not read our files
        os.setuid(65534)
        print(whichloop.loops_of(np.add, x, x)[0].ran)
    """
    x = np.ones(10_000)
    assert run_python(program).strip() == str(whichloop.loops_of(np.add, x, x)[0].ran)


@needs("observer")
def test_numpys_set_up_is_no_verdict():
    x, index = np.ones(100), np.arange(100)
    calls = [lambda: x.astype("f4"), lambda: np.where(index, x, x), lambda: x[index], x.argmax]
    names = {loop.via for call in calls * 5 for loop in loops_of(call) if loop.via}
    assert not [name for name in names if "parse" in name or "iter_fill" in name or "New" in name]
