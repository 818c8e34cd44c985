"""Every stride branch, size path and target gives the same bits, and says that it ran."""

import ctypes
import itertools
import mmap
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import accuracy
import whichloop
from whichloop import kernels

TARGETS = kernels.available_targets()
UFUNCS = [f for name in kernels.__all__ if isinstance(f := getattr(kernels, name), np.ufunc)]
each_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


class Marked(np.ndarray):
    pass


@pytest.fixture(params=TARGETS)
def target(request):
    with kernels.use_target(request.param), np.errstate(all="ignore"):
        yield request.param


def values(n, dtype, rare_share=0.0, seed=0):
    if np.dtype(dtype).kind == "c":
        real = np.finfo(dtype).dtype
        return accuracy.joined(*(values(n, real, rare_share, seed + i) for i in range(2)))
    rng = np.random.default_rng(seed)
    rare = rng.choice([0, np.nan, np.inf, -np.inf, -1e3, -95, 1e30, 1e-40, 1e-310, -2], n)
    return np.where(rng.random(n) < rare_share, rare, rng.uniform(0.01, 1.2, n)).astype(dtype)


def spread(x, step, offset=0):
    """The same values, `step` elements apart."""
    view = np.full(offset + len(x) * abs(step), 7, x.dtype)[offset:][::step]
    view[:] = x
    return view


def declared(call):
    with whichloop.trace() as profile:
        call()
    (loop,) = [loop for loop in profile.loops if loop.op.startswith("kernels.")]
    assert loop.evidence == "declared"
    return loop


@pytest.mark.parametrize(("name", "dtype"), accuracy.CASES)
def test_a_value_does_not_depend_on_layout_position_or_neighbours(name, dtype, target):
    ufunc = getattr(kernels, name)
    parts = [(700, 0), (700, 0.02), (700, 1), (2222, 0)]
    inputs = [
        np.concatenate([values(n, dtype, share, seed) for n, share in parts])
        for seed in range(ufunc.nin)
    ]
    expected = np.array([ufunc(*each) for each in zip(*inputs, strict=True)])
    for step, out_step in [(1, 1), (-1, 1), (2, 1), (-2, 1), (5, 1), (1, -1), (2, 3)]:
        out = spread(np.ones_like(expected), out_step, 1)
        assert_array_equal(ufunc(*(spread(x, step, 3) for x in inputs), out=out), expected)
    first = inputs[0].copy()
    out = first if first.dtype == expected.dtype else first.real
    assert_array_equal(ufunc(first, *inputs[1:], out=out), expected)
    repeated = [np.broadcast_to(x[5], 99) for x in inputs]
    assert_array_equal(ufunc(*repeated), np.full(99, expected[5]))
    if ufunc.nin == 2:
        x, y = inputs
        assert_array_equal(ufunc(x, y[0]), ufunc(x, np.full_like(y, y[0])))
        assert_array_equal(ufunc(x[0], y), ufunc(np.full_like(x, x[0]), y))


@given(
    st.sampled_from(TARGETS),
    st.sampled_from(accuracy.CASES),
    st.integers(1, 1200),
    st.sampled_from([-3, -2, -1, 1, 2, 3]),
    st.sampled_from([-2, -1, 1, 2]),
    st.integers(0, 16),
)
def test_only_the_output_is_written(target, case, n, step, out_step, offset):
    ufunc, x = getattr(kernels, case[0]), values(n, case[1], 0.1)
    with kernels.use_target(target), np.errstate(all="ignore"):
        expected = ufunc(*[x] * ufunc.nin)
        out = spread(np.ones(n + 16, expected.dtype), out_step, offset)[:n]
        out.base[:] = 7
        assert_array_equal(ufunc(*[spread(x, step)] * ufunc.nin, out=out), expected)
    out[:] = 7
    assert (out.base == 7).all()


@each_dtype
def test_nothing_is_read_beyond_an_array(dtype, target):
    page = mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, 3 * page), np.uint8)
    for guard in (0, 2 * page):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + guard), page, 0) == 0
    x = memory[page : 2 * page].view(dtype)
    x[:] = 0
    for n in [*range(1, 70), 256, 511, len(x)]:
        for part in x[:n], x[-n:]:
            for view in part, part[::-1], part[::2], part[::-2], part[1::2], part[-2::-2]:
                assert (kernels.exp(view) == 1).all()
                assert (kernels.power(view, x[-1:]) == 1).all()
                assert np.allclose(kernels.softmax(view) * len(view), 1)
        z = x.view(x.dtype.char.upper())
        for view in z[:n], z[-n:], z[:n][::-1], z[-n:][::-1]:
            assert (kernels.exp(view) == 1).all() and not kernels.absolute(view).any()


@each_dtype
def test_a_direct_call_gives_what_numpys_own_dispatch_gives(dtype):
    grid = values(24, dtype).reshape(4, 6)
    operands = [grid, grid.T.copy().T, grid[::-1], grid[0], grid[0, 0], 1.5, 2, grid.view(Marked)]
    for x, y in itertools.product(operands, repeat=2):
        direct, dispatched = kernels.hypot(x, y), kernels.hypot(x, y, casting="same_kind")
        assert (type(direct), direct.strides) == (type(dispatched), dispatched.strides)
        assert_array_equal(direct, dispatched, strict=True)
    one = np.zeros(1, dtype)
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        assert kernels.log(one, out=one) is one and one[0] == -np.inf
    assert kernels.hypot(3, np.full((1, 1), 4, dtype), one[:, None]) == one == 5
    with pytest.raises(ValueError, match="broadcast"):
        kernels.exp(grid[0], one)
    for out in grid, one:
        out.flags.writeable = False
        with pytest.raises(ValueError, match="read-only"):
            kernels.exp(out, out)


@each_dtype
def test_outputs_that_are_later_inputs(dtype, target):
    x = values(300, dtype)
    running = [x[0]]
    for each in x[1:]:
        running.append(kernels.arctan2(running[-1], each))
    assert_array_equal(kernels.arctan2.accumulate(x), running)
    assert kernels.arctan2.reduce(x) == running[-1]
    for source, out in [(slice(1, None), slice(-1)), (slice(-1), slice(1, None))]:
        y = x.copy()
        assert_array_equal(kernels.log(y[source], out=y[out]), kernels.log(x[source]))


@each_dtype
@pytest.mark.parametrize("ufunc", [kernels.softmax, kernels.log_softmax])
@pytest.mark.parametrize("shape", [(300, 1), (300, 3), (5, 16), (37, 23), (4, 512), (19, 1030)])
def test_softmax_is_the_same_in_any_layout(shape, ufunc, dtype, target):
    x = values(np.prod(shape), dtype, 0.001).reshape(shape) * 5
    expected = ufunc(x)
    for out in None, np.empty(shape[::-1], dtype), np.empty((*shape[::-1], 2), dtype)[..., 0]:
        assert_array_equal(ufunc(x.T.copy(), axis=0, out=out), expected.T)
    assert_array_equal(ufunc(x.T.repeat(2, axis=1)[:, ::2], axis=0), expected.T)
    assert_array_equal(ufunc(x.repeat(2, axis=1)[:, ::2]), expected)
    assert_array_equal(ufunc(x, out=np.empty_like(x)[:, ::-1]), expected)
    assert_array_equal(ufunc(x[3]), expected[3])
    assert_array_equal(ufunc(np.broadcast_to(x[0, 0], 50)), ufunc(np.full(50, x[0, 0])))
    for y in x.copy("F"), x:
        assert_array_equal(ufunc(y, out=y), expected)


def test_each_call_declares_its_target_and_branch(target):
    x, out = values(100, "float64"), np.ones(100)
    loop = declared(lambda: kernels.log(x))
    width = {"X86_V4": "simd512", "X86_V3": "simd256"}.get(target, "simd128")
    assert (loop.op, loop.target, loop.ran) == ("kernels.log", target, width)
    assert (loop.symbol, loop.branch, loop.size_path) == ("log_float64", "contiguous", "short")
    assert declared(lambda: kernels.log(x[::2])).branch == "strided"
    assert declared(lambda: kernels.log(x[::-1], out=out)).branch == "reversed"
    assert declared(lambda: kernels.power(x, 1.5)).branch == "broadcast"
    assert declared(lambda: kernels.exp(out, out=out)).branch == "in place"
    assert declared(lambda: kernels.power.reduce(x)).branch == "sequential"
    assert declared(lambda: kernels.softmax(x.reshape(10, 10), axis=0)).branch == "strided"
    z = x + 1j
    loop = declared(lambda: kernels.absolute(z))
    assert (loop.symbol, loop.branch) == ("absolute_complex128", "contiguous")


@pytest.mark.parametrize("step", [1, -1, 2])
def test_the_size_paths_agree(step, target):
    pattern = values(1001, "float64", 0.002)
    for repeats, size_path in [(10, "medium"), (2100, "large")]:
        x = spread(np.tile(pattern, repeats), step)
        out = np.empty(len(x) + 1)[1:]
        assert declared(lambda x=x, out=out: kernels.exp(x, out=out)).size_path == size_path
        assert (out.view("u8").reshape(repeats, -1) == kernels.exp(pattern).view("u8")).all()


def test_threads_are_opt_in_and_give_the_same_bits_and_warnings():
    x = values(300_001, "float32")
    expected = kernels.log(x)
    assert declared(lambda: kernels.log(x)).size_path == "medium"
    with kernels.use_threads(3):
        assert declared(lambda: kernels.log(x)).size_path == "threaded"
        assert_array_equal(kernels.log(x), expected)
        assert_array_equal(kernels.log(x[::-1]), expected[::-1])
        y = x.copy()
        assert_array_equal(kernels.log(y[1:], out=y[:-1]), expected[1:])
        x[-1] = 0
        with pytest.raises(FloatingPointError, match="divide"), np.errstate(divide="raise"):
            kernels.log(x)


def test_threads_survive_a_fork(run_python):
    run_python("""
        import os, numpy as np
        from whichloop import kernels
        x = np.linspace(0, 1, 500_000)
        with kernels.use_threads(2):
            expected = kernels.sin(x)
            if os.fork() == 0:
                os._exit(int((kernels.sin(x) != expected).any()))
            assert os.wait()[1] == 0
    """)


def test_bad_settings_say_what_is_valid():
    with pytest.raises(ValueError, match=f"'AVX9' is not a target.*{', '.join(TARGETS)}"):
        kernels.use_target("AVX9")
    with pytest.raises(ValueError, match="from 1 to 64"):
        kernels.use_threads(0)


def test_target_blocks_may_end_in_any_order():
    first, second = kernels.use_target(TARGETS[0]), kernels.use_target("baseline")
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert declared(lambda: kernels.exp(1.0)).target == "baseline"
    second.__exit__(None, None, None)
    assert declared(lambda: kernels.exp(1.0)).target == kernels.current_target() == TARGETS[0]


def test_a_target_that_numpy_was_told_to_avoid_is_not_offered(run_python):
    name = "X86_V4" if "X86_V4" in np._core._multiarray_umath.__cpu_features__ else "AVX512_SKX"
    program = "from whichloop import kernels; print(kernels.available_targets())"
    environment = {"NPY_DISABLE_CPU_FEATURES": name} if "X86_V4" in TARGETS else {}
    assert run_python(program, **environment).strip() == str([t for t in TARGETS if t != "X86_V4"])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # before NumPy 2.2, pickle searches
def test_kernels_pickle_as_themselves():
    assert all(pickle.loads(pickle.dumps(ufunc)) is ufunc for ufunc in UFUNCS)
