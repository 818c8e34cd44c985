"""What a ufunc's row says about the loop that ran."""

import numpy as np
import pytest
from numpy.lib.introspect import opt_func_info

import whichloop
from platforms import needs
from recorded import calls, loops, only

X = np.linspace(1, 2, 600)


@pytest.mark.parametrize(
    ("work", "op", "elements"),
    [
        (lambda: np.add(X, X), "add", 600),
        (lambda: X * 2, "multiply", 600),
        (lambda: np.add.__call__(X, X), "add", 600),
        (lambda: X.sum(), "add.reduce", 600),
        (lambda: np.sum(X), "add.reduce", 600),
        (lambda: np.add.accumulate(X), "add.accumulate", 599),
        (lambda: np.add.reduceat(X, [0, 300]), "add.reduceat", 598),
        (lambda: np.multiply.outer(X[:3], X), "multiply.outer", 1800),
        (lambda: np.divmod(X, 2), "divmod", 600),
        (lambda: X @ X, "matmul", 600),
    ],
)
def test_every_way_to_call_is_one_op(work, op, elements):
    loop = only(work)
    assert (loop.op, loop.calls, loop.elements) == (op, 1, elements)
    assert loop.signature.startswith("float64,float64->float64")


def test_at_counts_its_indices():
    bins, at = np.zeros(4), np.array([0, 1, 1])
    loop = only(lambda: np.add.at(bins, at, 1.0))
    assert (loop.op, loop.elements, bins.tolist()) == ("add.at", 3, [1, 2, 0, 0])


def test_calls_that_the_interpreter_has_specialised_are_seen():
    reduce = np.add.reduce

    def work():
        for _ in range(1000):
            np.add(X, X), reduce(X), np.add.reduce(X), np.zeros(3), X.argmax()

    work()
    assert calls(work) == {"add": 1000, "add.reduce": 2000, "zeros": 1000, "argmax": 1000}


@pytest.mark.parametrize(
    ("other", "layout"),
    [(X, "contiguous"), (X.repeat(2)[::2], "strided"), (X[::-1], "reversed"), (2.0, "broadcast")],
)
def test_layout_is_what_the_loop_saw(other, layout):
    loop = only(lambda: X + other)
    assert loop.layout == f"contiguous,{layout}->contiguous"
    assert (loop.cast, loop.buffered, loop.overlap) == (None, False, False)


@needs("Linux")
def test_target_and_symbol_are_those_of_the_dispatched_loop():
    loop = only(lambda: X + X)
    current = opt_func_info("^add$", "float64")["add"]["ddd"]["current"]
    assert loop.symbol.startswith("DOUBLE_add")
    assert loop.target == current.partition("(")[0]


def unaligned(values):
    array = np.zeros(values.nbytes + 1, "u1")[1:].view(values.dtype)
    array[:] = values
    return array


@pytest.mark.parametrize("size", [600, 50_000])
@pytest.mark.parametrize(
    ("convert", "cast"),
    [
        (lambda x: x.astype("i4"), "int32->float64"),
        (lambda x: x.astype(">f8"), ">f8->float64"),
        (unaligned, "unaligned float64->float64"),
    ],
)
def test_casts_and_buffering(size, convert, cast):
    x = np.ones(size)
    other = convert(x)
    loop = only(lambda: x + other)
    assert (loop.cast, loop.buffered, loop.elements) == (cast, True, size)


def test_casts_of_outputs_lists_and_reductions():
    out, small = np.empty(600, "f4"), np.ones(600, "i1")
    assert only(lambda: np.add(X, X, out=out)).cast == "float64->float32"
    assert only(lambda: np.sqrt([1.0, 4.0])).cast == "list->float64"
    total = only(small.sum)
    assert (total.cast, total.buffered) == ("int8->int64", True)


def test_overlap():
    x, apart = X.copy(), X.copy()
    assert only(lambda: np.add(x, 1, out=x)).overlap
    assert only(lambda: np.negative(x[1:], out=x[:-1])).overlap
    assert not only(lambda: np.negative(x[:300], out=x[300:])).overlap
    assert not only(lambda: np.negative(x, out=apart)).overlap


def test_inner_length_and_size_path():
    points = np.ones((5000, 3))
    loop = only(lambda: points.sum(axis=1))
    assert (loop.inner_calls, loop.inner, loop.size_path) == (5000, 3, "short")
    assert loop.shapes == "(5000, 3)->(5000,)"
    assert only(lambda: -X).size_path == "medium"
    assert only(lambda: np.negative(points.repeat(3)), "negative").size_path == "large"


def test_repeated_calls_at_one_line_are_told_apart():
    x, out = X.copy(), X.copy()
    others = [X, X[::-1], 2.0, X.astype("f4"), X.astype(">f8"), unaligned(X), X.tolist()]
    variants = [(np.add, other, out) for other in others] + [(np.add, X, x), (np.subtract, X, out)]

    def work():
        for ufunc, other, into in variants * 2:
            for _ in range(3):
                ufunc(x, other, out=into)

    assert [loop.calls for loop in loops(work)] == [6] * len(variants)


def test_sizes_at_one_line_are_told_apart():
    arrays = [np.ones(n) for n in (4, 4, 4000)]
    found = loops(lambda: [-x for x in arrays])
    assert [(loop.calls, loop.inner) for loop in found] == [(2, 4), (1, 4000)]


@pytest.mark.parametrize(
    ("array", "signature"),
    [
        (np.array(["a", "b"]), "str,str->str"),
        (np.array(["a", "b"], "T"), "StringDType,StringDType->StringDType"),
        (np.array([1, 2], object), "object,object->object"),
        (np.array([1, 2], "m8[s]"), "timedelta64,timedelta64->timedelta64"),
        (np.zeros(0), "float64,float64->float64"),
    ],
)
def test_other_dtypes(array, signature):
    assert only(lambda: array + array).signature == signature


def test_a_call_that_raises_is_counted():
    def work():
        with pytest.raises(ValueError, match="broadcast"):
            X + X[:7]

    loop = only(work)
    assert (loop.calls, loop.errors) == (1, 1)


def test_an_override_is_counted_once():
    class Wrapper:
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            return getattr(ufunc, method)(*[X] * len(inputs))

    assert calls(lambda: (np.log(Wrapper()), np.add.reduce(Wrapper()))) == {
        "log": 1,
        "add.reduce": 1,
    }
    assert calls(lambda: np.log(X, out=(Wrapper(),))) == {"log": 1}


def test_a_nested_op_counts_once():
    big = np.ones(100_000)
    outer = np.frompyfunc(lambda _: np.sin(big).size, 1, 1)
    with whichloop.trace() as profile:
        outer(X[:5])
    events = profile.events()
    first, rest = events.iloc[0], events.iloc[1:]
    assert (first.op, first.depth, set(rest.op), set(rest.depth)) == (
        "<lambda> (vectorized)",
        0,
        {"sin"},
        {1},
    )
    assert first.self_ms + rest.self_ms.sum() <= first.duration_ms
    assert profile.op_ms == pytest.approx(events.self_ms.sum(), rel=1e-3)


def test_deep_nesting_loses_no_call():
    down = np.frompyfunc(lambda n: n and down(n - 1), 1, 1)
    assert calls(lambda: down(99)) == {"<lambda> (vectorized)": 100}


def test_the_parts_of_a_row_add_up():
    x, i = np.ones(100_000), np.ones(100_000, "i4")
    for loop, buffers in [(only(lambda: x + x), False), (only(lambda: x + i), True)]:
        assert loop.loop_ms + loop.buffer_ms + loop.dispatch_ms == pytest.approx(loop.self_ms)
        assert loop.loop_ms > 0
        assert buffers or loop.buffer_ms == 0
