# arcsin and arccos, from one polynomial on [0, 1/2].

cdef inline Pair folded_arcsine(V x, V a, M outer) noexcept nogil:
    """arcsin x for |x| = a, less ±HALF_PI_HI in the `outer` lanes. There it comes from
    arccos a = 2 arcsin(s / 2), for s = sqrt(2 - 2 a). The polynomial's variable is four times the
    square of either sine."""
    cdef V twice = a + a
    cdef V square = 2 - twice
    cdef V s = root(square)
    cdef V lo = mad(fused(s, s, -square), crude_quotient(0.475, s), HALF_PI_LO)
    square = at_most(twice * twice, square)
    s = choose(outer, from_bits(bits(s) ^ (~bits(x) & SIGN)), x)
    lo = only(outer, times_sign(lo, x))
    return Pair(s, mad(s * square, polynomial(square, ASIN_POLY), lo))


cdef inline V arcsin_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    cdef Pair angle = folded_arcsine(a, a, outer)
    cdef Pair total = ordered_sum(only(outer, HALF_PI_HI), angle.hi)
    rare[0] = less(1, a)
    return with_sign(total.hi + (total.lo + angle.lo), x)


cdef inline V arccos_core(V x, V y, Row row, M *rare) noexcept nogil:
    """A quarter turn less the arcsine. In the outer lanes, that starts from 0 or half a turn."""
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    cdef Pair angle = folded_arcsine(x, a, outer)
    cdef V start = HALF_PI_HI - only(outer, with_sign(splat(HALF_PI_HI), x))
    cdef V total = start - angle.hi
    rare[0] = less(1, a)
    return total + ((start - total - angle.hi) + (HALF_PI_LO - angle.lo))
