# arcsin and arccos, from one polynomial on [0, 1/2].

from libc.math cimport asin


cdef inline Pair folded_arcsine(V a, M outer) noexcept nogil:
    """arcsin(a); or, in the `outer` lanes, arcsin(sqrt((1 - a) / 2)), which is arccos(a) / 2."""
    cdef V square = choose(outer, mad(a, -0.5, 0.5), a * a)
    cdef V s = choose(outer, root(square), a)
    cdef V s_lo = fused(-s, s, square) * rough_inverse(mad(s, 2, SMALL))
    return Pair(s, mad(s * square, polynomial(square, ASIN_POLY), choose(outer, s_lo, 0)))


cdef inline V add_quarter_turns(V quarters, V factor, Pair angle) noexcept nogil:
    """quarters * pi / 2 + factor * angle, for a factor that is a power of two."""
    cdef V start = quarters * HALF_PI_HI
    cdef V total = mad(factor, angle.hi, start)
    cdef V error = mad(factor, angle.hi, start - total)
    return total + mad(factor, angle.lo, mad(quarters, HALF_PI_LO, error))


cdef inline V arcsin_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    rare[0] = less(1, a)
    cdef Pair angle = folded_arcsine(a, outer)
    return times_sign(add_quarter_turns(choose(outer, 1, 0), choose(outer, -2, 1), angle), x)


cdef inline V arccos_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    cdef V factor = times_sign(choose(outer, 2, -1), x)
    rare[0] = less(1, a)
    cdef V quarters = choose(outer, mad(factor, -0.5, 1), 1)
    return add_quarter_turns(quarters, factor, folded_arcsine(a, outer))


cdef V arcsin_rare(V x, V y, M lanes) noexcept nogil:
    """Outside the domain; the same for arccos."""
    return each_lane(asin, splat(2), lanes)
