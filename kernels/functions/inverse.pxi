# arcsin, arccos, arctan and arctan2.

from libc.math cimport asin, atan2


cdef inline Pair folded_arcsine(V a, M outer) noexcept nogil:
    """arcsin(a), or in the `outer` lanes, where a > 1/2, arcsin(sqrt((1 - a) / 2)) = arccos(a) / 2."""
    cdef V square = choose(outer, mad(a, -0.5, 0.5), a * a)
    cdef V s = choose(outer, root(square), a)
    cdef V s_lo = fused(-s, s, square) * rough_inverse(mad(s, 2, SMALL))
    return Pair(s, mad(s * square, polynomial(square, ASIN_POLY), choose(outer, s_lo, 0)))


cdef inline V turned(V quarters, V factor, Pair angle) noexcept nogil:
    """quarters * pi / 2 + factor * angle, for a factor that is a power of two."""
    cdef V start = quarters * HALF_PI_HI
    cdef V total = mad(factor, angle.hi, start)
    cdef V error = mad(factor, angle.hi, start - total)
    return total + mad(factor, angle.lo, mad(quarters, HALF_PI_LO, error))


cdef inline V arcsin_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    rare[0] = less(1, a)
    return times_sign(turned(choose(outer, 1, 0), choose(outer, -2, 1), folded_arcsine(a, outer)), x)


cdef inline V arccos_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef M outer = less(0.5, a)
    cdef V factor = times_sign(choose(outer, 2, -1), x)
    rare[0] = less(1, a)
    return turned(choose(outer, mad(factor, -0.5, 1), 1), factor, folded_arcsine(a, outer))


cdef V arcsin_rare(V x, V y, M lanes) noexcept nogil:
    """Outside the domain; the same for arccos."""
    return each_lane(asin, splat(2), lanes)


cdef inline V octant_angle(V small, V large, V quarters) noexcept nogil:
    """quarters * pi / 2 + arctan(small / large).

    With c the nearest sixteenth to the ratio, the angle is arctan(c) + arctan(t), where
    t = (small - c large) / (large + c small) has an exact numerator and is at most about 1/32.
    """
    cdef V z = at_most(mad(small, rough_inverse(large), SIXTEENTHS), SIXTEENTHS + <real>0.9375)
    cdef V c = z - SIXTEENTHS
    cdef V above = fused(-c, large, small)
    cdef Pair below = exact_mad(c, small, large)
    cdef V inverse = 1 / below.hi
    cdef V t = above * inverse
    cdef V residual = mad(-t, below.lo, fused(-t, below.hi, above))
    cdef V square = t * t
    cdef Pair line = ordered_sum(mad(quarters, HALF_PI_HI, entry(ATAN_HI, bits(z))), t)
    cdef V lows = mad(residual, inverse, mad(quarters, HALF_PI_LO, entry(ATAN_LO, bits(z))))
    return line.hi + mad(square * t, polynomial(square, ATAN_POLY), lows + line.lo)


cdef inline V arctan_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), LARGE)
    rare[0] = no_lanes()
    return with_sign(octant_angle(at_most(a, 1), at_least(a, 1), choose(less(1, a), -1, 0)), x)


cdef inline V arctan2_core(V rise, V run, M *rare) noexcept nogil:
    cdef M steep = less(magnitude(run), magnitude(rise))
    cdef V small = choose(steep, magnitude(run), magnitude(rise))
    cdef V large = choose(steep, magnitude(rise), magnitude(run))
    cdef V direction = times_sign(splat(1), run)
    rare[0] = outside(large, SMALL, LARGE) | (less(small, SMALL) & less(0, small))
    return with_sign(octant_angle(small, large, choose(steep, -direction, direction - 1)), rise)


cdef V arctan2_rare(V rise, V run, M lanes) noexcept nogil:
    return each_pair(atan2, rise, run, lanes)
