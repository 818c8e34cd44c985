# sinh, cosh and tanh.

cdef inline Row cosh_row(V x, V y) noexcept nogil:
    return exp_row(magnitude(x), y)


cdef inline Scaled half_exp(V a, Row row) noexcept nogil:
    cdef Scaled e = exp_at(a, splat(-0.0), row)
    e.index -= 1 << TABLE_BITS
    return e


cdef inline V sinh_core(V x, V y, Row row, M *rare) noexcept nogil:
    """h - 1 / (4 h) for h = exp(|x|) / 2, or a polynomial where that would cancel."""
    cdef V a = magnitude(x)
    cdef V square = x * x
    cdef V near_zero = mad(a * square, polynomial(square, SINH_POLY), a)
    cdef Scaled e = half_exp(a, row)
    cdef V scale = power_of_two(e)
    cdef V far = scale + mad(scale, e.excess, splat(-0.25) / unscale(e))
    rare[0] = less(EXP_LIMIT, a)
    return with_sign(choose(less(a, 1), near_zero, far), x)


cdef inline V cosh_core(V x, V y, Row row, M *rare) noexcept nogil:
    """h + q for q = 1 / (4 h). The low part of h counts 1 - 4 q**2 times, and 1 - 2 q will do."""
    cdef Scaled e = half_exp(magnitude(x), row)
    cdef V scale = power_of_two(e)
    cdef Pair h = exact_mad(scale, e.excess, scale)
    cdef V q = splat(0.25) / h.hi
    rare[0] = less(EXP_LIMIT, magnitude(x))
    return h.hi + mad(h.lo, mad(q, -2, 1), q)


cdef V cosh_rare(V x, V y, M lanes) noexcept nogil:
    """So far out, cosh is exp(|x|) / 2."""
    cdef V a = magnitude(x)
    cdef M infinite = is_infinite(x)
    cdef V safe = at_most(choose(lanes & ~infinite, a, 1), EXP_SATURATED)
    return choose(infinite, a, unscale_widely(half_exp(safe, exp_row(safe, y)), safe))


cdef V sinh_rare(V x, V y, M lanes) noexcept nogil:
    return times_sign(cosh_rare(x, y, lanes), x)


cdef inline Row tanh_row(V x, V y) noexcept nogil:
    """A quarter of the table for each binade."""
    cdef V spread = mad(at_most(magnitude(x), TANH_SATURATED), TANH_DENSITY, 2)
    return row_at(bits(spread), FRACTION_BITS - TABLE_BITS + 2, TABLE_BITS)


cdef inline V tanh_core(V x, V y, Row row, M *rare) noexcept nogil:
    """A row has a centre whose tanh is all but exactly a float T. At a distance d from it, the
    result is T + (1 - T**2) t / (1 + T t) for t = tanh d. The continued fraction of t is cut off at
    d N / (N + d**2 M), so one division gives all that the tangent line leaves."""
    cdef V a = at_most(magnitude(x), TANH_SATURATED)
    cdef V d = a - entry(TANH_TABLE, row, 0), value = entry(TANH_TABLE, row, 1)
    cdef V square = d * d, slope = fused(-value, value, 1)
    cdef V n = polynomial(square, TANH_N)
    cdef V above = mad(d, polynomial(square, TANH_M), value * n)
    cdef Pair line = exact_mad(slope, d, value)
    rare[0] = no_lanes()
    return with_sign(line.hi + mad(-(slope * square), above / mad(d, above, n), line.lo), x)
