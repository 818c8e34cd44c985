# sin, cos and tan.
#
# |x| = k steps + r, with the step in three floats and r as a pair; past TRIG_LIMIT, with as many
# bits of pi as x needs. The table has a row for each step of a half turn, shifted a little to where
# the sine and cosine are both all but exactly floats. The addition formulas do the rest.

from libc.string cimport memcpy

cdef extern from *:
    ctypedef unsigned long long uint128 "unsigned __int128"

cdef enum:  # the table's columns
    SINE, COSINE, SHIFT

cdef struct Angle:
    U steps  # k, in the lowest bits
    Pair r


cdef inline Angle reduce_near(V x, int extra_steps, M *rare) noexcept nogil:
    cdef V a = magnitude(x)
    cdef V z = mad(a, INV_STEP, ROUNDER + extra_steps)
    cdef V k = z - (ROUNDER + extra_steps)
    cdef Pair second = exact_product(k, splat(-STEP_2))
    cdef Angle angle
    angle.steps = bits(z)
    angle.r = ordered_sum(fused(k, -STEP_1, a) - entry(TRIG_TABLE, angle.steps, SHIFT), second.hi)
    angle.r.lo += mad(k, -STEP_3, second.lo)
    rare[0] = less(TRIG_LIMIT, a)
    return angle


cdef inline uint64_t turn_bits(int start) noexcept nogil:
    """64 bits of 1 / (2 pi), counted from 64 places before the point."""
    cdef const uint64_t *words = &INV_TURN_BITS[start >> 6]
    return words[0] << (start & 63) | words[1] >> 1 >> (~start & 63)


cdef inline uint128 turn_fraction(double x) noexcept nogil:
    """The 128 bits after the point of |x| / (2 pi). Bits that make only whole turns are skipped."""
    cdef uint64_t pattern
    memcpy(&pattern, &x, 8)
    cdef uint64_t whole = (pattern << 12 >> 12) | <uint64_t>1 << 52
    cdef int start = (pattern << 1 >> 53) - 1075 + 64
    cdef uint128 fraction = <uint128>whole * turn_bits(start + 64)
    fraction += <uint128>(whole * turn_bits(start)) << 64
    if SINGLE:  # 64 bits are enough
        return fraction >> 64 << 64
    return fraction + (<uint128>whole * turn_bits(start + 128) >> 64)


cdef Angle reduce_far(V x, int extra_steps, M lanes) noexcept nogil:
    cdef real parts[3][LANES]  # whole steps, and the rest of a step as a pair
    cdef unsigned left = lane_set(lanes & ~is_infinite(x))
    cdef uint128 fraction
    cdef double top, middle = -0.0, rest = -0.0  # adding -0 costs nothing
    cdef int i
    for i in range(3):
        store(parts[i], splat(0))
    while left:
        i = lowest_bit(left)
        left &= left - 1
        fraction = turn_fraction(lane(x, i))
        parts[0][i] = <int>((fraction >> 126 - TABLE_BITS) + 1 >> 1)
        fraction <<= TABLE_BITS + 1
        if SINGLE:
            top = <int64_t>(fraction >> 64) * 2.0**-64
        else:
            top = (<int64_t>(fraction >> 64) >> 11) * 2.0**-53
            middle = <int64_t>(<uint64_t>(fraction >> 11) >> 11) * 2.0**-106
            rest = <int64_t>(<uint64_t>fraction & 0x3fffff) * 2.0**-128
        parts[1][i] = top + middle
        parts[2][i] = top - parts[1][i] + middle + rest
    cdef V not_finite = choose(lanes, x, 0) * 0  # NaN and "invalid" for an infinity
    cdef V step = load(parts[1]) + not_finite
    cdef Angle angle
    angle.steps = bits(load(parts[0]) + (ROUNDER + extra_steps))
    cdef Pair r = exact_product(step, splat(STEP_1))
    angle.r = exact_sum(r.hi, -entry(TRIG_TABLE, angle.steps, SHIFT))
    angle.r.lo += r.lo + mad(step, STEP_2, load(parts[2]) * STEP_1)
    return angle


cdef inline Angle choose_angle(M lanes, Angle a, Angle b) noexcept nogil:
    a.steps = bits(choose(lanes, from_bits(a.steps), from_bits(b.steps)))
    a.r = Pair(choose(lanes, a.r.hi, b.r.hi), choose(lanes, a.r.lo, b.r.lo))
    return a


cdef inline Pair turned(V value, V slope, Pair r) noexcept nogil:
    """value cos r + slope sin r"""
    cdef V square = r.hi * r.hi
    cdef Pair line = exact_mad(slope, r.hi, value)
    cdef V curve = mad(
        slope * r.hi, polynomial(square, SIN_POLY), value * polynomial(square, COS_POLY)
    )
    return Pair(line.hi, mad(square, curve, mad(slope, r.lo, line.lo)))


cdef inline Pair long_sine(Angle angle) noexcept nogil:
    """Of the angle less its half turns."""
    cdef V sine = entry(TRIG_TABLE, angle.steps, SINE)
    return turned(sine, entry(TRIG_TABLE, angle.steps, COSINE), angle.r)


cdef inline Pair long_cosine(Angle angle) noexcept nogil:
    cdef V sine = entry(TRIG_TABLE, angle.steps, SINE)
    return turned(entry(TRIG_TABLE, angle.steps, COSINE), -sine, angle.r)


cdef inline V with_half_turns(V value, Angle angle) noexcept nogil:
    return times_sign(value, from_bits(angle.steps << (SIGN_SHIFT - TABLE_BITS)))


cdef inline V sine_of(Angle angle) noexcept nogil:
    cdef Pair sine = long_sine(angle)
    return with_half_turns(sine.hi + sine.lo, angle)


cdef inline V tangent_of(Angle angle) noexcept nogil:
    """(s + c tan r) / (c - s tan r)."""
    cdef V r = angle.r.hi
    cdef V sine = entry(TRIG_TABLE, angle.steps, SINE)
    cdef V cosine = entry(TRIG_TABLE, angle.steps, COSINE)
    cdef V square = r * r
    cdef V excess = mad(square * r, polynomial(square, TAN_POLY), angle.r.lo)
    cdef Pair above = exact_mad(cosine, r, sine)
    cdef Pair below = exact_mad(-sine, r, cosine)
    above.lo = mad(cosine, excess, above.lo)
    below.lo = mad(-sine, excess, below.lo)
    cdef V inverse = 1 / (below.hi + below.lo)
    cdef V q = (above.hi + above.lo) * inverse
    return mad(mad(-q, below.lo, fused(-q, below.hi, above.hi) + above.lo), inverse, q)


cdef inline V sin_core(V x, V y, M *rare) noexcept nogil:
    return times_sign(sine_of(reduce_near(x, 0, rare)), x)


cdef inline V cos_core(V x, V y, M *rare) noexcept nogil:
    return sine_of(reduce_near(x, 1 << TABLE_BITS - 1, rare))


cdef inline V tan_core(V x, V y, M *rare) noexcept nogil:
    return times_sign(tangent_of(reduce_near(x, 0, rare)), x)


cdef V sin_rare(V x, V y, M lanes) noexcept nogil:
    return times_sign(sine_of(reduce_far(x, 0, lanes)), x)


cdef V cos_rare(V x, V y, M lanes) noexcept nogil:
    return sine_of(reduce_far(x, 1 << TABLE_BITS - 1, lanes))


cdef V tan_rare(V x, V y, M lanes) noexcept nogil:
    return times_sign(tangent_of(reduce_far(x, 0, lanes)), x)
