"""Every fast path does just what NumPy does, on awkward operands and on every target."""

import operator

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from awkward import ANY, COMMON, INTEGERS, check_against_numpy
from whichloop import kernels

TARGETS = kernels.available_targets()
CRASHES_COMPARING = np.lib.NumpyVersion(np.__version__) < "2.3.0"  # with an int out of range
WITH_KERNELS = [
    *("add", "subtract", "multiply", "divide", "square", "negative", "reciprocal", "sqrt"),
    *("absolute", "minimum", "maximum", "less", "less_equal", "greater", "greater_equal", "equal"),
    *("not_equal", "logical_and", "logical_or", "logical_xor", "logical_not", "bitwise_and"),
    *("bitwise_or", "bitwise_xor", "invert"),
]
WITHOUT = [
    *("power", "floor_divide", "remainder", "left_shift", "right_shift", "floor", "isnan", "sign"),
    *("exp", "sin", "log", "arctan2", "hypot", "fmax", "ldexp", "conjugate", "positive", "signbit"),
]


@pytest.fixture(params=TARGETS)
def check(request):
    """Each target gets seeds of its own."""
    first_seed = 10_000_000 * TARGETS.index(request.param)
    with kernels.use_target(request.param):
        yield lambda *given, **more: check_against_numpy(*given, first_seed=first_seed, **more)


def ufunc_case(draw, names, shape=None, codes=ANY):
    ufunc = getattr(np, draw.choice(names))
    shape, code = shape or draw.shape(), draw.choice(codes)
    if "logical" in ufunc.__name__ and draw.chance(0.8):
        code = "?"
    inputs = [draw.operand(shape, code) for _ in range(ufunc.nin)]
    if ufunc in (np.power, np.left_shift):  # as objects, these would never end
        inputs = [3 if isinstance(x, int) and x == 2**70 else x for x in inputs]
    if ufunc in (np.logical_xor, np.bitwise_xor, np.not_equal):
        # For a bool that is stored as 2, NumPy's own answer here depends on the position.
        for buffer in (*draw.memory, *inputs):
            if isinstance(buffer, np.ndarray) and buffer.dtype == bool and buffer.flags.writeable:
                buffer[...] = buffer.view("u1") != 0
    if CRASHES_COMPARING and ufunc.types[-2].endswith("?"):
        inputs = [3 if isinstance(x, int) and not -128 <= x < 128 else x for x in inputs]
    if draw.chance(0.6):
        return ufunc, inputs
    arrays = [x for x in inputs if isinstance(x, np.ndarray) and x.shape == shape]
    is_test = ufunc.types[0].endswith("?") and ufunc.types[-2].endswith("?")
    if is_test and any(isinstance(x, int) for x in inputs):
        arrays = []  # NumPy 2.0 crashes if it must cast such a result
    if arrays and draw.chance(0.5):
        out = draw.overlapping(draw.choice(arrays))
    else:
        out = draw.array(shape, "?" if is_test else code)
    if draw.chance(0.5):
        return ufunc, [*inputs, out]
    return ufunc, inputs, {"out": draw.choice([out, out, (out,), None, ...])}


def test_ufuncs_with_kernels(check):
    taken = check(lambda draw: ufunc_case(draw, WITH_KERNELS), 1500)
    assert min(taken[name] for name in WITH_KERNELS) > 5


def test_ufuncs_that_borrow_numpys_loop(check):
    taken = check(lambda draw: ufunc_case(draw, WITHOUT), 300)
    assert sum(taken.values()) > 50


def test_ufuncs_with_a_mask(check):
    def case(draw):
        ufunc, code = getattr(np, draw.choice(WITH_KERNELS)), draw.choice(COMMON)
        shape = draw.choice([draw.shape(), (draw.randrange(1, 1500),), (3, 70), (2, 3, 600)])
        code = "?" if "logical" in ufunc.__name__ else code
        inputs = [draw.array(shape, code), draw.operand(shape, code, codes=code)][: ufunc.nin]
        if code == "?" or not isinstance(inputs[-1], np.ndarray | np.generic | float):
            inputs = [draw.array(shape, code).view("u1" if code == "?" else code) for _ in inputs]
            inputs = [x != 0 if code == "?" else x for x in inputs]
        mask = draw.array(shape[draw.randrange(2) - 1 :], "?", plain=0.8)
        if mask.flags.writeable and draw.chance(0.7):
            rng = np.random.default_rng(draw.getrandbits(32))
            mask[...] = rng.random(mask.shape) < draw.choice([0, 0.02, 0.9, 0.995, 1])
        is_test = ufunc.types[0].endswith("?") and ufunc.types[-2].endswith("?")
        out = draw.array(shape, "?" if is_test else code, plain=0.7)
        if draw.chance(0.3):
            out = mask if is_test else draw.overlapping(inputs[0])
        if draw.chance(0.3):
            return ufunc, [*inputs, out], {"where": mask}
        return ufunc, inputs, {"where": mask, "out": out}

    assert sum(check(case, 600).values()) > 120


def test_float16_and_mixed_types(check):
    def case(draw):
        shape, pair = draw.shape(), draw.choice(["ee", "ee", draw.choices(COMMON, k=2)])
        ufunc = draw.choice([np.add, np.multiply, np.divide, np.greater, np.subtract])
        return ufunc, [draw.array(shape, pair[0]), draw.operand(shape, pair[1])]

    assert sum(check(case, 300).values()) > 200


def test_every_float16_converts_and_rounds_as_in_numpy(check):
    every = np.arange(1 << 16, dtype="u2").view("e")

    def case(draw):
        ufunc = draw.choice([np.add, np.multiply, np.divide])
        part = slice(start := draw.randrange(1 << 16), start + draw.choice([1, 40, 1 << 16]))
        return ufunc, [every[part], np.roll(every, draw.randrange(1 << 16))[part]]

    assert sum(check(case, 40).values()) >= 40


def test_operands_that_overlap_in_part(check):
    def case(draw):
        n, code = draw.choice([2, 9, 70, 600]), draw.choice(ANY)
        grid = draw.array((n + 4, 4), code)
        flat = draw.array((2 * n + 8,), code, plain=1)
        if draw.chance(0.5):
            views = [grid[(i := draw.randrange(3)) : i + n, draw.randrange(4)] for _ in range(3)]
        else:
            views = [flat[draw.randrange(4) :: draw.choice([1, 1, 2])][:n] for _ in range(3)]
        if draw.chance(0.1):
            views[2] = np.lib.stride_tricks.as_strided(views[2], strides=(0,))
        if draw.chance(0.3):
            return operator.setitem, [views[2], slice(None), views[0]]
        return draw.choice([np.add, np.multiply, np.fmax]), views

    assert sum(check(case, 200).values()) > 20


def test_transposes_whose_rows_are_a_power_of_two(check):
    def case(draw):
        code, rows = draw.choice("dfl"), draw.choice([33, 70])
        turned = draw.array((150, 512), code, plain=1).T[:rows]
        if draw.chance(0.3):
            return np.ndarray.copy, [turned]
        return draw.choice([np.subtract, np.less]), [draw.array((rows, 150), code), turned]

    assert sum(check(case, 12).values()) > 6


def test_arithmetic_on_scalars(check):
    names = ["add", "sub", "mul", "truediv", "and_", "or_", "xor", "rshift"]

    def case(draw):
        code = draw.choice("ddffliB")
        pair = [draw.values(1, code)[0], draw.scalar(code)]
        return getattr(operator, draw.choice(names)), draw.sample(pair, 2)

    assert check(case, 1500)["scalar arithmetic"] > 300


def test_clip_outer_and_where(check):
    def case(draw):
        shape, code = draw.shape(), draw.choice(ANY)
        if draw.chance(0.35):
            bounds = [
                draw.scalar(code) if draw.chance(0.7) else draw.operand(shape, code) for _ in "ab"
            ]
            return np.clip, [draw.array(shape, code), *bounds]
        if draw.chance(0.7):
            condition = draw.operand(shape, "?")
            return np.where, [condition, draw.operand(shape, code), draw.operand(shape, code)]
        ufunc = draw.choice([np.add, np.multiply, np.greater, np.minimum, np.hypot])
        return ufunc.outer, [draw.operand(draw.shape(40), code) for _ in "ab"]

    taken = check(case, 500)
    assert min(taken[name] for name in ("clip", "where", "add.outer")) > 1


def reduction_case(draw, shape=None):
    name = draw.choice(["sum", "sum", "sum", "mean", "min", "max", "any", "all"])
    code = "?" if name in ("any", "all") and draw.chance(0.9) else draw.choice(ANY + "ffdd" * 3)
    array = draw.array(shape or draw.shape(10_000), code)
    if array.size and array.ndim < 3 and not shape and draw.chance(0.15):
        array = sliding_window_view(array, [min(n, draw.choice([2, 3, 9])) for n in array.shape])
    elif draw.chance(0.03):
        array = np.broadcast_to(array[..., None], (*array.shape, 3))
    keywords = {}
    if draw.chance(0.8):
        axes = draw.sample(range(array.ndim), draw.randint(1, array.ndim))
        odd = draw.choice([None, (), array.ndim, (0, 0), True, np.int64(0)])
        keywords["axis"] = draw.choice(
            [axes[0], axes[0] - array.ndim, tuple(axes), tuple(axes), odd]
        )
    if draw.chance(0.3):
        keywords["keepdims"] = draw.chance(0.8)
    if draw.chance(0.05):
        keywords.update(
            [draw.choice([("dtype", "d"), ("dtype", None), ("initial", 1), ("out", None)])]
        )
    ufuncs = {
        "sum": np.add,
        "min": np.minimum,
        "max": np.maximum,
        "any": np.logical_or,
        "all": np.logical_and,
    }
    way = draw.choice(
        [getattr(np, name), getattr(np.ndarray, name), getattr(ufuncs.get(name), "reduce", np.var)]
    )
    return way, [array], keywords


def test_reductions(check):
    taken = check(reduction_case, 1000)
    names = ["add", "minimum", "maximum", "logical_or", "logical_and"]
    assert min(taken["mean"], *(taken[f"{name}.reduce"] for name in names)) > 10


def test_sums_with_a_small_buffer(check):
    def add_up(array, axis):
        with np.errstate():
            np.setbufsize(32)
            return array.sum(axis)

    def case(draw):
        return add_up, [draw.array(draw.shape(), draw.choice("fd")), draw.choice([None, 0, -1])]

    assert check(case, 100)["add.reduce"] > 20


def test_products(check):
    def case(draw):
        m, k, n = (draw.choice([0, 1, 1, 2, 3, 3, 5, 8, 17, 40, 140]) for _ in "mkn")
        code = draw.choice(ANY + "dfD")
        x = draw.array(draw.choice([(k,), (k,), (m, k), (m, k), (2, m, k)]), code)
        y = draw.array(draw.choice([(k,), (k, n)]), code if draw.chance(0.95) else "d")
        function = draw.choice([np.matmul, np.matmul, np.dot, np.ndarray.dot])
        return function, [x, x.T if draw.chance(0.1) else y]

    taken = check(case, 500)
    assert min(taken["matmul"], taken["dot"]) > 40


def basic_index(draw, shape):
    def bound(n):
        value = draw.choice([None, draw.randint(-n - 2, n + 2), draw.randint(0, n), 2**70])
        return np.int64(value) if draw.chance(0.1) and value not in (None, 2**70) else value

    def item(n):
        if draw.chance(0.45):
            index = draw.randint(-n, n - (not draw.chance(0.05))) if n else 0
            return np.dtype(draw.choice("lihB")).type(index % 128) if draw.chance(0.2) else index
        if draw.chance(0.03):
            return draw.choice([True, np.True_, 1.0, [0], np.array(0), slice(0, 1, 0)])
        return slice(bound(n), bound(n), draw.choice([None, None, None, 1, 2, -1, -3, 2**40]))

    items = [item(n) for n in (*shape, 3)][: len(shape) + draw.choice([0] * 8 + [-1, -1, 1])]
    for extra in draw.choices([None, ...], k=draw.choice([0, 0, 0, 1, 1, 2])):
        items.insert(draw.randint(0, len(items)), extra)
    return items[0] if len(items) == 1 and draw.chance(0.8) else tuple(items)


def test_basic_indexing(check):
    def case(draw):
        code = draw.choice(ANY)
        array = draw.array(draw.shape(), code)
        index = basic_index(draw, array.shape)
        if draw.chance(0.4):
            return operator.getitem, [array, index]
        try:
            place = array[index]
        except (IndexError, ValueError):
            place = array
        if isinstance(place, np.ndarray) and draw.chance(0.1):
            return operator.setitem, [array, index, draw.overlapping(place)]
        return operator.setitem, [array, index, draw.operand(place.shape, code)]

    taken = check(case, 1200)
    assert min(taken["getitem"], taken["setitem"]) > 100


def test_masks_and_index_arrays(check):
    def case(draw):
        code = draw.choice(ANY)
        array = draw.array(draw.shape(), code, plain=0.7)
        if draw.chance(0.3):
            rows = draw.choice([(), (), draw.shape(30)])
            array = draw.array((draw.choice([1, 99, 100, 130]), *rows), code, plain=0.7)
            shape = draw.shape(300, draw.choice([1, 1, None]))
            return operator.getitem, [array, draw.array(shape, draw.choice(INTEGERS))]
        shape = draw.choice([array.shape] * 20 + [array.shape[:1]] * 8 + [array.shape[:2]])
        mask = draw.array(shape if draw.chance(0.97) else draw.shape(), "?", plain=0.6)
        if mask.flags.writeable and draw.chance(0.4):
            mask[draw.randrange(len(mask) + 1) :] = draw.chance(0.5)
        if draw.chance(0.5):
            return operator.getitem, [array, mask]
        return operator.setitem, [array, mask, draw.operand((np.count_nonzero(mask),), code)]

    taken = check(case, 600)
    assert min(taken["getitem"], taken["setitem"]) > 40


def test_new_arrays(check):
    def dtype(draw):
        named = np.dtype(draw.choice(ANY))
        odd = draw.choice([float, int, bool, complex, None, "U3", ">f8", "f7", object])
        return draw.choice([named, named.type, named.name, named.char, named.str[1:], odd])

    def empty(*given, **more):
        array = np.empty(*given, **more)
        array.fill(0)
        return array

    def case(draw):
        if draw.chance(0.6):
            array = draw.array(draw.shape(), draw.choice(ANY))
            if draw.chance(0.1):
                array = np.broadcast_to(
                    array[..., None, :], (*array.shape[:-1], 3, array.shape[-1])
                )
            if draw.chance(0.4):
                return np.ndarray.copy, [array, *draw.choice([[], [], [], ["K"]])]
            return np.ndarray.astype, [array, draw.choice([dtype(draw), "d", array.dtype])]
        odd = draw.choice([(), -1, (-2, -3), True, 2.0, [2, 3], (2**40, 2**40), (1,) * 9])
        shape = draw.choice([draw.shape(), draw.shape(), 7, np.int8(5), odd])
        function = draw.choice([np.zeros, empty])
        if draw.chance(0.3):
            return function, [shape, dtype(draw)]
        return function, [shape], draw.choice([{}, {"dtype": dtype(draw)}, {"order": "F"}])

    taken = check(case, 600)
    assert min(taken[name] for name in ("copy", "astype", "empty", "zeros")) > 20


def test_threads_change_nothing(check):
    def case(draw):
        shape = draw.choice([(200_001,), (3, 70_000), (70_000, 3), (60, 50, 70), (450, 450)])
        if draw.chance(0.5):
            return reduction_case(draw, shape)
        return ufunc_case(draw, WITH_KERNELS[:14], shape, "ddfie")

    assert sum(check(case, 24, threads=3).values()) > 4
