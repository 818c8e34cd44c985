"""The kernels' values: accuracy, special cases and warnings, on every target of this CPU."""

import warnings

import mpmath
import numpy as np
import pytest

import accuracy
from whichloop import kernels

ELEMENTWISE = accuracy.REAL
IN_NUMPY = [name for name in ELEMENTWISE if hasattr(np, name)]
TARGETS = kernels.available_targets()

pytestmark = pytest.mark.parametrize("dtype", ["float32", "float64"])


@pytest.fixture(params=TARGETS)
def target(request):
    with kernels.use_target(request.param):
        yield


def flags(function, *arguments):
    raised = set()
    with np.errstate(all="call", call=lambda kind, _: raised.add(kind)):
        function(*arguments)
    return raised


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_within_one_ulp_on_hard_cases_and_random_points(name, dtype):
    worst = accuracy.worst_errors(name, accuracy.sampled(name, dtype, 16384), TARGETS)
    assert max(worst.values())[0] <= 1, worst


def complex_of(dtype):
    return np.result_type(dtype, 1j)


@pytest.mark.parametrize("name", accuracy.COMPLEX)
def test_each_part_of_a_complex_function_is_within_one_ulp(name, dtype):
    worst = accuracy.worst_errors(name, accuracy.sampled(name, complex_of(dtype), 16384), TARGETS)
    assert max(worst.values())[0] <= 1, worst


@pytest.mark.parametrize("name", accuracy.COMPLEX)
def test_complex_functions_warn_as_numpy_does(name, dtype, target):
    ours, theirs = getattr(kernels, name), getattr(np, name)
    for z in accuracy.joined(*accuracy.hard_cases("hypot", dtype)):
        expected = flags(theirs, np.array([z]))
        for raised in flags(ours, z), flags(ours, np.insert(np.full(150, 0.5, z.dtype), 70, z)):
            assert raised - {"underflow"} == expected - {"underflow"}, z
            assert raised <= expected or abs(z.imag) < 1e-30, z


def test_logaddexp_is_no_worse_than_numpys_near_its_zero(dtype, target):
    p = np.random.default_rng(0).uniform(0, 1, 20_000)
    x, y = np.log(p).astype(dtype), np.log1p(-p).astype(dtype)
    exact = accuracy.reference("logaddexp", (x, y))
    scale = accuracy.error_scale("logaddexp", (x, y), exact)
    ours, numpys = (accuracy.ulp_errors(f.logaddexp(x, y), exact, scale) for f in (kernels, np))
    assert ours.max() <= min(numpys.max(), 0.5) and ours.mean() <= numpys.mean()


def test_reductions_have_numpys_identities(dtype):
    for name in ("hypot", "logaddexp"):
        for x in np.empty(0, dtype), np.ones((3, 4), dtype):
            expected = getattr(np, name).reduce(x, axis=None)
            assert getattr(kernels, name).reduce(x, axis=None) == pytest.approx(expected)


def test_the_error_measure_notices_errors(dtype):
    exact = np.array([1, 1, 0.0, np.nan, 1, np.inf], np.longdouble)
    result = np.array([1, 1 + 2 * np.finfo(dtype).eps, -0.0, 1, np.nan, np.inf], dtype)
    with np.errstate(invalid="ignore"):
        assert list(accuracy.ulp_errors(result, exact)) == [0, 2, np.inf, np.inf, np.inf, 0]


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "erf"])
def test_against_arbitrary_precision(name, dtype, target):
    closest_to_a_quarter_turn = {"float32": 16367173 * 2.0**72, "float64": 5.319372648326541e255}
    values = [1e-30, 0.3, 1.7, 3.5, np.pi, 355, 1e22, closest_to_a_quarter_turn[dtype]]
    for x in np.array([*values, np.finfo(dtype).max], dtype)[: 6 if name == "erf" else None]:
        result = getattr(kernels, name)(x)
        with mpmath.workprec(200):
            assert abs(getattr(mpmath, name)(float(x)) - float(result)) <= np.spacing(abs(result))


def test_erf_of_values_about_the_least_normal(dtype):
    x = np.random.default_rng(0).uniform(0, 4, 4000).astype(dtype) * np.finfo(dtype).smallest_normal
    assert max(accuracy.worst_errors("erf", [(x,)], TARGETS).values())[0] <= 1


def test_sine_and_tangent_are_odd_and_cosine_is_even(dtype, target):
    x = accuracy.random_values(np.random.default_rng(0), dtype, 8000)
    x = x[np.isfinite(x)]
    for ufunc, sign in (kernels.sin, -1), (kernels.tan, -1), (kernels.cos, 1):
        assert (ufunc(-x) == sign * ufunc(x)).all()


def test_bounded_functions_stay_within_their_bounds(dtype, target):
    x = np.concatenate([np.geomspace(1e-12, 40, 50_000), np.arange(999) * np.pi / 2]).astype(dtype)
    for ufunc in kernels.sin, kernels.cos, kernels.tanh, kernels.erf, kernels.expit:
        assert abs(ufunc(x)).max() <= 1
    assert kernels.cosh(x[:50_000]).min() >= 1


def test_power_of_subnormal_bases(dtype):
    x, y = np.random.default_rng(0).uniform(-1, 1.2, (2, 2000)).astype(dtype)
    x *= np.finfo(dtype).smallest_normal
    assert max(accuracy.worst_errors("power", [(x, y)], TARGETS).values())[0] <= 1


def test_results_that_are_floats_come_out_exactly(dtype, target):
    info = np.finfo(dtype)
    powers = np.arange(info.minexp - info.nmant, info.maxexp)
    assert (kernels.exp2(powers.astype(dtype)) == np.ldexp(1.0, powers)).all()
    assert (kernels.log2(np.ldexp(1.0, powers).astype(dtype)) == powers).all()
    assert list(kernels.log10(np.array([10**n for n in range(11)], dtype))) == list(range(11))
    whole = np.arange(-250, 251).astype(dtype)
    assert (kernels.cbrt(whole * whole * whole) == whole).all()
    assert (kernels.hypot(3 * whole, 4 * whole) == 5 * abs(whole)).all()
    base, exponent = np.meshgrid(np.arange(-15, 16), np.arange(7))
    assert (kernels.power(base.astype(dtype), exponent.astype(dtype)) == base**exponent).all()


@pytest.mark.parametrize("name", IN_NUMPY)
def test_the_same_warnings_as_numpy(name, dtype, target):
    """NumPy's own flags vary with the CPU. Its long double loops are libm's, as C specifies."""
    ours, theirs = getattr(kernels, name), getattr(np, name)
    special = accuracy.special_values(dtype)
    cases = zip(*(grid.ravel() for grid in np.meshgrid(*[special] * ours.nin)), strict=True)
    for case in cases:
        expected = flags(lambda *xs: theirs(*xs, dtype=np.longdouble).astype(dtype), *case)
        if name == "power" and np.isinf(case[1]):  # here the kernel follows this CPU's NumPy
            expected = flags(theirs, *(np.array([x]) for x in case))
        if name == "logaddexp":  # the difference of its arguments may overflow
            expected = flags(theirs, *case)
        usual = 1.5 if name == "arccosh" else 0.5
        among_others = [np.insert(np.full(150, usual, dtype), 70, x) for x in case]
        for raised in flags(ours, *case), flags(ours, *among_others):
            assert raised - {"underflow"} == expected - {"underflow"}, case
            assert raised <= expected or name == "power" or min(map(abs, case)) < 1e-30, case


def test_underflow_is_reported_only_for_a_tiny_result(dtype, target):
    assert flags(kernels.exp, np.array([-1e4], dtype)) == {"underflow"}
    assert flags(kernels.exp, np.array([-np.inf, -85, np.nan], dtype)) == set()
    tiny = np.full(100, np.finfo(dtype).smallest_normal * 16)
    for name in ("sin", "cos", "tan", "expm1", "log1p", "arcsin", "arctan", "sinh", "tanh"):
        assert flags(getattr(kernels, name), tiny) == set()
    for name in ("arcsinh", "arctanh", "cbrt"):
        assert flags(getattr(kernels, name), tiny) == set()


@pytest.mark.parametrize("name", ["erf", "expit"])
def test_the_special_functions_never_warn(name, dtype, target):
    assert flags(getattr(kernels, name), accuracy.special_values(dtype)) == set()


def test_a_warning_reads_like_numpys_and_outlives_later_chunks(dtype, target):
    x = np.ones(50_000, np.int8)  # cast in many chunks
    x[0] = 0
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        kernels.log(x, dtype=dtype)
    assert [str(each.message) for each in caught] == ["divide by zero encountered in log"]


def plain_log_softmax(x, axis):
    x = x.astype(np.longdouble) - x.max(axis, keepdims=True)
    return x - np.log(np.exp(x).sum(axis, keepdims=True))


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (33, 16), (18, 257), (2, 50_001)])
@pytest.mark.parametrize("axis", [0, -1])
def test_softmax_along_an_axis(shape, axis, dtype, target):
    x = (np.random.default_rng(0).normal(size=shape) * 3 + 1000).astype(dtype)
    exact, eps = plain_log_softmax(x, axis), np.finfo(dtype).eps
    assert np.allclose(kernels.softmax(x, axis=axis), np.exp(exact), rtol=8 * eps, atol=0)
    assert np.allclose(kernels.log_softmax(x, axis=axis), exact, rtol=2 * eps, atol=8 * eps)


@pytest.mark.parametrize("n", [3, 40])
def test_softmax_of_masked_and_broken_rows(n, dtype, target):
    x = np.full((5, n), -np.inf, dtype)
    x[:4, :2] = [[7, 7], [0, -95], [0, np.nan], [0, np.inf]]
    result = kernels.softmax(x)
    assert list(result[0]) == [0.5, 0.5] + [0] * (n - 2)
    assert result[1, 1] == kernels.exp(x[1, 1]) > 0
    assert np.isnan(result[2:]).all()
    assert list(kernels.log_softmax(x)[1]) == list(x[1])
    assert np.isnan(kernels.log_softmax(x)[2:]).all()
    assert kernels.softmax(x[:, :0]).shape == (5, 0)
