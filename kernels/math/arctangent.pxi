# arctan and arctan2.
#
# The bits of a = |x| pick a row with a point c near a, whose arctangent is all but exactly a float.
# Then arctan a = arctan c + arctan t, where t = (a - c) / (1 + a c) is a small part of the result.
# The first row has c = 0, and the last one reaches to infinity.

from libc.math cimport atan2


cdef inline Row row_of_slope(V a) noexcept nogil:
    a = at_most(at_least(a, ATAN_FIRST), ATAN_LAST)
    return row_at(bits(a), FRACTION_BITS - ATAN_ROW_BITS, TABLE_BITS)


cdef inline Row arctan_row(V x, V y) noexcept nogil:
    return row_of_slope(magnitude(x))


cdef inline Row arctan2_row(V y, V x) noexcept nogil:
    return row_of_slope(rough_quotient(magnitude(y), magnitude(x)))


cdef inline V arctan_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), LARGE)
    cdef V c = entry(ATAN_TABLE, row, 0)
    cdef V t = (a - c) / mad(a, c, 1)
    cdef V square = t * t
    rare[0] = no_lanes()
    return with_sign(
        entry(ATAN_TABLE, row, 1) + mad(square * t, polynomial(square, ATAN_POLY), t), x
    )


cdef inline V arctan2_core(V y, V x, Row row, M *rare) noexcept nogil:
    """In the first row, t is the whole result, so the quotient's rounding error is kept."""
    cdef V rise = magnitude(y), run = magnitude(x), c = entry(ATAN_TABLE, row, 0)
    cdef V above = fused(-c, run, rise), below = mad(c, rise, run)
    cdef V t = above / below
    cdef V square = t * t
    cdef M left = has_sign(x)  # half a turn back, and then mirrored
    cdef V lows = mad(
        fused(-t, below, above), crude_quotient(0.95, below), only(left, -2 * HALF_PI_LO))
    cdef V rest = t + mad(square * t, polynomial(square, ATAN_POLY), lows)
    cdef V start = entry(ATAN_TABLE, row, 1) + only(left, -2 * HALF_PI_HI)
    rare[0] = less(rise, SMALL) | less(LARGE, rise + run)
    return with_sign(magnitude(start + rest), y)


cdef inline V arctan2_wide(V y, V x, Row row, M *rare) noexcept nogil:
    """Scales both sides into range. Beside an infinite one, a finite one is zero."""
    cdef V size = magnitude(x) + magnitude(y)
    cdef V scale = choose(less(size, SMALL), LARGE, choose(less(LARGE, size), SMALL, 1))
    cdef M unbounded = is_infinite(x) | is_infinite(y)
    scale = choose(unbounded, 0, scale)
    cdef V rise = choose(is_infinite(y), with_sign(splat(1), y), y * scale)
    cdef V run = choose(is_infinite(x) | same_bits(size, 0), with_sign(splat(1), x), x * scale)
    cdef V result = arctan2_core(rise, run, arctan2_row(rise, run), rare)
    rare[0] = less(magnitude(rise), SMALL) & less(0, magnitude(y)) & ~unbounded
    return result


cdef V arctan2_rare(V y, V x, M lanes) noexcept nogil:
    return each_pair(atan2, y, x, lanes)
