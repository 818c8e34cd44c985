"""Ops other than ufuncs."""

import sys
import threading

import numpy as np
import pytest
import scipy.linalg

import whichloop
from platforms import needs
from recorded import calls, calls_in, loops, only
from whichloop.record.hooks import OPS

X = np.linspace(1, 2, 600)
M = X.reshape(20, 30)
SQUARE = np.eye(20) + 1
AT = np.arange(0, 600, 3)
MASK = X > 1.5
RNG = np.random.default_rng(0)


STATEMENTS = {
    "where": "np.where(MASK, X, 0)",
    "take": "np.take(X, AT)",
    "put": "np.put(X.copy(), AT, 1)",
    "repeat": "np.repeat(X, 2)",
    "concatenate": "np.stack([X, X])",
    "copy": "X.copy()",
    "astype": "X.astype('f4')",
    "reshape": "M.T.reshape(-1)",
    "ravel": "M.ravel('F')",
    "flatten": "M.flatten()",
    "array": "np.array(X)",
    "asarray": "np.asarray([1.0, 2.0])",
    "ascontiguousarray": "np.ascontiguousarray(M.T)",
    "zeros": "np.zeros(5)",
    "arange": "np.arange(5)",
    "copyto": "np.ones(5)",
    "sort": "np.sort(X)",
    "argsort": "X.argsort()",
    "partition": "np.partition(X, 3)",
    "searchsorted": "np.searchsorted(X, X)",
    "argmax": "np.argmax(X)",
    "argmin": "X.argmin()",
    "nonzero": "np.nonzero(MASK)",
    "bincount": "np.bincount(AT)",
    "interp": "np.interp(X, X, X)",
    "correlate": "np.convolve(X, X[:3])",
    "einsum": "np.einsum('ij,ij', M, M)",
    "dot": "M.dot(M.T)",
    "vdot": "np.vdot(X, X)",
    "inner": "np.inner(X, X)",
    "linalg.solve": "np.linalg.solve(SQUARE, X[:20])",
    "linalg.svd": "np.linalg.svd(M)",
    "fft.rfft": "np.fft.rfft(X)",
    "random.normal": "RNG.normal(size=9)",
    "random.rand": "np.random.rand(9)",
    "tolist": "X.tolist()",
}


@pytest.mark.parametrize(("op", "statement"), STATEMENTS.items())
def test_each_op_has_one_call_with_dtypes_shapes_and_layout(op, statement):
    loop = only(lambda: eval(statement), op)
    assert loop.calls == 1
    assert "64" in loop.signature
    assert loop.shapes
    assert loop.layout
    assert loop.elements > 0


def test_the_list_names_real_functions():
    missing = {
        attribute
        for module, entries in OPS.items()
        for holder, attribute, *_ in entries
        if not hasattr(getattr(sys.modules[module], holder or "", sys.modules[module]), attribute)
    }
    only_in_one_generator = {"integers", "multivariate_hypergeometric", "permuted"}
    only_in_one_generator |= {"rand", "randint", "randn", "random_sample"}
    assert missing - {"_unique_hash"} == only_in_one_generator


def test_views_are_not_ops():
    record = np.zeros(3, "f8,i4")

    def views():
        X[2], X[1:], M[1, 2], M[..., None], M[np.int64(1)], record["f0"], record[["f0"]]
        M.reshape(-1), M.ravel(), M.T.reshape(30, 20), M.T.ravel("K"), X.astype("f8", copy=False)
        np.asarray(X), np.asarray(X, float), np.ascontiguousarray(X), np.array(X, copy=None)
        np.asarray(memoryview(X))

    assert calls(views) == {}


@pytest.mark.parametrize(
    ("index", "detail", "elements"),
    [(MASK, "mask", 600), (AT, "fancy", 200), ([1, 2], "fancy", 2), ((AT, None), "fancy", 200)],
)
def test_getitem(index, detail, elements):
    loop = only(lambda: X[index])
    assert (loop.op, loop.detail, loop.elements) == ("getitem", detail, elements)


@pytest.mark.parametrize(
    ("index", "detail"),
    [
        *((index, "slice") for index in [np.s_[2:9], 3, ..., np.s_[::-3, None, 4], np.s_[..., 5:]]),
        (np.s_[9:2], "slice"),
        ((AT[:5], AT[:5]), "fancy"),
    ],
)
def test_setitem(index, detail):
    m = M.copy()
    loop = only(lambda: m.__setitem__(index, 0))
    assert (loop.op, loop.detail, loop.elements) == ("setitem", detail, M[index].size)


def test_setitem_by_mask_by_cast_and_of_one_item():
    x, whole = X.copy(), np.arange(600)
    assert only(lambda: x.__setitem__(MASK, 0)).detail == "mask"
    assert only(lambda: x.__setitem__(..., whole)).cast == "int64->float64"
    assert calls(lambda: x.__setitem__(3, 0)) == {}


def test_subclasses_are_indexed_through_the_hook_only_while_tracing():
    class Before(np.ndarray):
        pass

    masked = np.ma.array(X)
    with whichloop.trace() as profile:

        class During(np.ndarray):
            pass

        X.view(Before)[AT], X.view(During)[AT], masked[AT]
    assert calls_in(profile)["getitem"] == 3


def test_the_text_argument_is_the_detail():
    assert only(lambda: np.einsum("ij->j", M)).detail == "ij->j"
    found = loops(lambda: [X.argsort(kind=kind) for kind in ("stable", "heapsort")])
    assert [loop.detail for loop in found] == ["stable", "heapsort"]


def test_random_keeps_its_own_numpy_calls():
    assert calls(lambda: RNG.choice(100, size=5)) == {"random.choice": 1}


def test_bytes_allocated_include_hidden_copies():
    backwards, vector = M[::-1], X[:30]
    assert only(lambda: np.dot(M, vector)).bytes_allocated == 20 * 8
    assert only(lambda: np.dot(backwards, vector)).bytes_allocated == 20 * 8 + M.nbytes


@needs("Linux")
def test_page_faults_tell_fresh_memory_from_warm():
    x = np.ones(5_000_000)
    out = x.copy()
    assert only(lambda: -x).page_faults >= x.nbytes // 2**21
    assert only(lambda: np.negative(x, out=out)).page_faults < 10
    assert only(lambda: -X).page_faults is None


@needs("Linux")
@pytest.mark.parametrize(
    ("work", "op", "blas", "mnk", "flops"),
    [
        (lambda: SQUARE @ M, "matmul", "dgemm", (20, 30, 20), 24_000),
        (lambda: np.dot(SQUARE, M), "dot", "dgemm", (20, 30, 20), 24_000),
        (lambda: M @ M.T, "matmul", "dsyrk", (20, 20, 30), 12_000),
        (lambda: np.dot(X, X), "dot", "ddot", (600,), 1200),
        (lambda: np.linalg.inv(SQUARE), "linalg.inv", "dgesv", (20, 20), 0),
        (lambda: scipy.linalg.blas.dgemm(1.0, SQUARE, M), "dgemm", "dgemm", (20, 30, 20), 24_000),
    ],
)
def test_blas_is_an_ops_detail_or_an_op(work, op, blas, mnk, flops):
    found = [loop for loop in loops(work) if loop.blas]
    assert [(x.op, x.blas, x.blas_calls, x.mnk, x.flops) for x in found] == [
        (op, blas, 1, mnk, flops)
    ]
    assert found[0].file == __file__


@needs("Linux")
def test_products_without_blas_and_in_batches():
    whole, stack = np.ones((9, 9), int), np.ones((50, 4, 4))
    product = only(lambda: whole @ whole)
    assert (product.blas, product.flops) == (None, 2 * 9**3)
    assert only(lambda: stack @ SQUARE[:4, :4]).blas_calls == 50


@needs("Linux")
def test_blas_results_are_unchanged():
    single, pair = X.astype("f4"), X + 1j

    def work():
        blas = scipy.linalg.blas
        pencil = scipy.linalg.qz(SQUARE, M[:, :20])[0]  # takes over twenty arguments
        return blas.sdot(single, single), blas.zdotc(pair, pair), np.vdot(pair, pair), pencil

    with whichloop.trace() as profile:
        traced = work()
    np.testing.assert_equal(traced, work())
    assert {"sdot", "dgges"} <= set(calls_in(profile))


@needs("Linux")
def test_blas_without_the_gil_is_counted_exactly():
    matrix = np.asfortranarray(SQUARE)

    def work():
        with whichloop.region("worker"):
            for _ in range(3000):
                scipy.linalg.lapack.dgetrf(matrix)

    with whichloop.trace(ring_size=16) as profile:
        threads = [threading.Thread(target=work) for _ in range(3)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
    found = [loop for loop in profile.loops if loop.op == "dgetrf"]
    assert [(loop.calls, loop.region) for loop in found] == [(3000, "worker")] * 3


@needs("Linux")
def test_blas_without_the_gil_follows_regions():
    matrix = np.asfortranarray(SQUARE)
    with whichloop.trace() as profile:
        for name in "aab":
            with whichloop.region(name):
                scipy.linalg.lapack.dgesv(matrix, matrix)
    assert [(loop.region, loop.calls) for loop in profile.loops] == [("a", 2), ("b", 1)]


@needs("Linux")
def test_blas_from_threads_that_python_does_not_know(run_python):
    program = """
        import numpy as np, whichloop
        from sklearn.cluster import KMeans
        x = np.random.default_rng(0).random((4096, 8))
        with whichloop.trace() as profile:
            KMeans(4, init=x[:4], max_iter=1).fit(x)
        print(sum(loop.calls for loop in profile.loops if loop.op == "dgemm"))
    """
    assert run_python(program, OMP_NUM_THREADS="3") == run_python(program, OMP_NUM_THREADS="1")
