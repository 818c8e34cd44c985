# arcsinh, arccosh and arctanh, each as log(1 + v) for a pair v.

cdef inline V log1p_of_pair(Pair v) noexcept nogil:
    cdef Pair result = long_log1p(v)
    return result.hi + result.lo


cdef inline V arcsinh_core(V x, V y, M *rare) noexcept nogil:
    """v = a + sqrt(a**2 + 1) - 1"""
    cdef V a = magnitude(x)
    cdef V s = root(mad(a, a, 1))
    cdef V excess = s - 1
    cdef V residual = mad(-excess, excess, fused(a, a, -(excess + excess)))
    cdef Pair v = ordered_sum(a, excess)
    v.lo = mad(residual, crude_quotient(0.5, s), v.lo)
    rare[0] = less(ROOT_OF_LARGE, a)
    return with_sign(log1p_of_pair(v), x)


cdef inline V arccosh_core(V x, V y, M *rare) noexcept nogil:
    """v = sqrt(x**2 - 1) + x - 1"""
    cdef Pair square = exact_product(x, x)
    cdef V below = square.hi - 1
    cdef V s = root(below + square.lo)
    cdef Pair v = ordered_sum(s, x - 1)
    v.lo = mad(fused(-s, s, below) + square.lo, crude_quotient(0.475, s), v.lo)
    rare[0] = less(x, 1) | less(ROOT_OF_LARGE, x)
    return log1p_of_pair(v)


cdef inline V arctanh_core(V x, V y, M *rare) noexcept nogil:
    """v = 2 a / (1 - a), and the result is halved."""
    cdef V a = magnitude(x)
    cdef Pair below = ordered_sum(splat(1), -a)
    cdef V inverse = 1 / below.hi
    cdef V v = (a + a) * inverse
    cdef V v_lo = mad(-v, below.lo, fused(-v, below.hi, a + a)) * inverse
    rare[0] = less(below.hi, MIN_NORMAL)
    return log1p_of_pair(Pair(v, v_lo)) * with_sign(splat(0.5), x)


cdef V arccosh_rare(V x, V y, M lanes) noexcept nogil:
    """So far out, it is log(2 x). Below 1 it is invalid."""
    cdef M huge = lanes & ~outside(x, 1, MAX_FINITE), infinite = same_bits(x, <real>INFINITY)
    cdef V safe = choose(huge, x, 1), m = mantissa(safe)
    cdef V result = log_finish(log_reduce(
        exponent(safe) + 1, m, bits(m) >> (FRACTION_BITS - TABLE_BITS), LOG_TABLE, TABLE_BITS,
        LOG_OF_2_HI, LOG_OF_2_LO))
    return choose(infinite, x, result + invalid_in(lanes & ~huge & ~infinite))


cdef V arcsinh_rare(V x, V y, M lanes) noexcept nogil:
    return times_sign(arccosh_rare(magnitude(x), y, lanes), x)


cdef V arctanh_rare(V x, V y, M lanes) noexcept nogil:
    """One division gives the results and flags: ±1 / 0 at the poles, 0 / 0 beyond them."""
    cdef V above = choose(lanes, choose(same_bits(magnitude(x), 1), x, 0), 1)
    return above / choose(lanes, 0, 1)
