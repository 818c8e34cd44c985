# arcsinh, arccosh and arctanh, each as log(1 + v) for a pair v.

cdef inline V log1p_of_pair(Pair v, V doublings) noexcept nogil:
    cdef Pair result = long_log1p(v, doublings)
    return result.hi + result.lo


cdef inline V log1p_or_far(Pair v, V a) noexcept nogil:
    """Where a**2 may overflow, the result is log(2 a), which is log(1 + a / 8) + 4 log 2."""
    cdef M far = less(ROOT_OF_LARGE, a)
    v = Pair(choose(far, a * 0.125, v.hi), choose(far, 0, v.lo))
    return choose(is_infinite(a), a, log1p_of_pair(v, only(far, 4)))


cdef inline Pair arcsinh_argument(V a) noexcept nogil:
    """a + sqrt(a**2 + 1) - 1"""
    cdef V s = root(mad(a, a, 1))
    cdef V excess = s - 1
    cdef V residual = mad(-excess, excess, fused(a, a, -(excess + excess)))
    cdef Pair v = ordered_sum(a, excess)
    return Pair(v.hi, mad(residual, crude_quotient(0.5, s), v.lo))


cdef inline Pair arccosh_argument(V x) noexcept nogil:
    """sqrt(x**2 - 1) + x - 1"""
    cdef Pair square = exact_product(x, x)
    cdef V below = square.hi - 1
    cdef V s = root(below + square.lo)
    cdef Pair v = ordered_sum(s, x - 1)
    return Pair(v.hi, mad(fused(-s, s, below) + square.lo, crude_quotient(0.475, s), v.lo))


cdef inline V arcsinh_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(ROOT_OF_LARGE, magnitude(x))
    return with_sign(log1p_of_pair(arcsinh_argument(magnitude(x)), splat(-0.0)), x)


cdef inline V arcsinh_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = no_lanes()
    return with_sign(log1p_or_far(arcsinh_argument(magnitude(x)), magnitude(x)), x)


cdef inline V arccosh_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = outside(x, 1, ROOT_OF_LARGE)
    return log1p_of_pair(arccosh_argument(x), splat(-0.0))


cdef inline V arccosh_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(x, 1)
    return log1p_or_far(arccosh_argument(x), x)


cdef inline V arctanh_core(V x, V y, Row row, M *rare) noexcept nogil:
    """v = 2 a / (1 - a), and the result is halved."""
    cdef V a = magnitude(x)
    cdef Pair below = ordered_sum(splat(1), -a)
    cdef V inverse = 1 / below.hi
    cdef V v = (a + a) * inverse
    cdef V v_lo = mad(-v, below.lo, fused(-v, below.hi, a + a)) * inverse
    rare[0] = less(below.hi, MIN_NORMAL)
    return log1p_of_pair(Pair(v, v_lo), splat(-0.0)) * with_sign(splat(0.5), x)


cdef V arctanh_rare(V x, V y, M lanes) noexcept nogil:
    """One division gives the results and flags: ±1 / 0 at the poles, 0 / 0 beyond them."""
    cdef V above = choose(lanes, choose(same_bits(magnitude(x), 1), x, 0), 1)
    return above / choose(lanes, 0, 1)
