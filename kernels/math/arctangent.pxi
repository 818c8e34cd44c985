# arctan and arctan2.
#
# The bits of a = |x| pick a row with a point c near a, whose arctangent is all but exactly a float.
# Then arctan a = arctan c + arctan t, where t = (a - c) / (1 + a c) is a small part of the result.
# The first row has c = 0, and the last one reaches to infinity.

from libc.math cimport atan2


cdef inline U arctan_row(V a) noexcept nogil:
    return bits(at_most(at_least(a, ATAN_FIRST), ATAN_LAST)) >> (FRACTION_BITS - ATAN_ROW_BITS)


cdef inline V arctan_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), LARGE)
    cdef U row = arctan_row(a)
    cdef V c = entry(ATAN_TABLE, row, 0)
    cdef V t = (a - c) / mad(a, c, 1)
    cdef V square = t * t
    rare[0] = no_lanes()
    return with_sign(
        entry(ATAN_TABLE, row, 1) + mad(square * t, polynomial(square, ATAN_POLY), t), x
    )


cdef inline V arctan2_core(V y, V x, M *rare) noexcept nogil:
    """In the first row, t is the whole result, so the quotient's rounding error is kept."""
    cdef V rise = magnitude(y), run = magnitude(x)
    cdef U row = arctan_row(rise * rough_inverse(run))
    cdef V c = entry(ATAN_TABLE, row, 0)
    cdef V above = fused(-c, run, rise), below = mad(c, rise, run)
    cdef V inverse = 1 / below
    cdef V t = above * inverse
    cdef V square = t * t
    cdef V quarters = times_sign(splat(1), x) - 1  # half a turn back if x is negative
    cdef V lows = mad(fused(-t, below, above), inverse, quarters * HALF_PI_LO)
    cdef V rest = t + mad(square * t, polynomial(square, ATAN_POLY), lows)
    cdef V size = rise + run
    rare[0] = less(size, SMALL) | less(LARGE, size) | (less(rise, SMALL) & less(0, rise))
    return with_sign(mad(quarters, HALF_PI_HI, entry(ATAN_TABLE, row, 1)) + rest, y)


cdef V arctan2_rare(V y, V x, M lanes) noexcept nogil:
    return each_pair(atan2, y, x, lanes)
