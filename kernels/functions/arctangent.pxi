# arctan and arctan2. Both fold their argument into the first octant.

from libc.math cimport atan2


cdef inline V octant_angle(V small, V large, V quarters) noexcept nogil:
    """quarters * pi / 2 + arctan(small / large).

    With c the table's nearest step to the ratio, the angle is arctan(c) + arctan(t), where
    t = (small - c large) / (large + c small) has an exact numerator and is at most half a step.
    """
    cdef V z = at_most(mad(small, rough_inverse(large), TABLE_ROUNDER), ATAN_LAST_ROW)
    cdef V c = z - TABLE_ROUNDER
    cdef V above = fused(-c, large, small)
    cdef Pair below = exact_mad(c, small, large)
    cdef V inverse = 1 / below.hi
    cdef V t = above * inverse
    cdef V residual = mad(-t, below.lo, fused(-t, below.hi, above))
    cdef V square = t * t
    cdef Pair line = ordered_sum(mad(quarters, HALF_PI_HI, entry(ATAN_TABLE, bits(z), 0)), t)
    cdef V lows = mad(residual, inverse, mad(quarters, HALF_PI_LO, entry(ATAN_TABLE, bits(z), 1)))
    return line.hi + mad(square * t, polynomial(square, ATAN_POLY), lows + line.lo)


cdef inline V arctan_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), ATAN_SATURATED)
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
