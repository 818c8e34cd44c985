# sinh, cosh and tanh, from the exponential. Near zero, sinh and cosh use a polynomial instead.

cdef inline V half_exp_sum(V a, real quarter) noexcept nogil:
    """(exp(a) ± exp(-a)) / 2 for quarter = ±1/4, where the second term is much the smaller."""
    cdef Scaled e = exp_scaled(a, a, False)
    cdef V scale = power_of_two(e.index) * 0.5
    return scale + mad(scale, e.excess, splat(quarter) / mad(scale, e.excess, scale))


cdef inline V sinh_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef V square = a * a
    cdef V near_zero = mad(a * square, polynomial(square, SINH_POLY), a)
    rare[0] = less(EXP_LIMIT, a)
    return times_sign(choose(less(a, 1), near_zero, half_exp_sum(a, -0.25)), x)


cdef inline V cosh_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef V square = a * a
    cdef V near_zero = mad(square, polynomial(square, COSH_POLY), 1)
    rare[0] = less(EXP_LIMIT, a)
    return choose(less(a, 0.75), near_zero, half_exp_sum(a, 0.25))


cdef V cosh_rare(V x, V y, M lanes) noexcept nogil:
    """So far out, cosh is exp(|x|) / 2."""
    cdef V a = magnitude(x)
    cdef M infinite = is_infinite(x)
    cdef V safe = at_most(choose(lanes & ~infinite, a, 1), EXP_SATURATED)
    cdef Scaled e = exp_scaled(safe, safe, False)
    e.index -= 1 << TABLE_BITS
    return choose(infinite, a, unscale_widely(e, safe))


cdef V sinh_rare(V x, V y, M lanes) noexcept nogil:
    return times_sign(cosh_rare(x, y, lanes), x)


cdef inline V tanh_by_pieces(V a) noexcept nogil:
    """The intervals are evenly spaced in the bits of 2 a + 2: a quarter of the table per binade."""
    cdef U index = bits(mad(a, 2, 2)) >> (FRACTION_BITS - TABLE_BITS + 2)
    return piece(TANH_TABLE, TANH_COLUMNS, index, a)


cdef inline V tanh_by_expm1(V a) noexcept nogil:
    """e / (e + 2) for e = expm1(2 a). Where e is large, its own error hardly matters."""
    cdef Pair e = expm1_pair(a + a, False)
    e = ordered_sum(e.hi, e.lo)
    cdef Pair below = ordered_sum(at_least(e.hi, 2), at_most(e.hi, 2))
    cdef V inverse = 1 / below.hi
    cdef V q = e.hi * inverse
    cdef V residual = mad(-q, below.lo + e.lo, fused(-q, below.hi, e.hi) + e.lo)
    return mad(residual, inverse, q)


cdef inline V tanh_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), TANH_SATURATED)
    rare[0] = no_lanes()
    return with_sign(tanh_by_pieces(a) if SINGLE else tanh_by_expm1(a), x)
