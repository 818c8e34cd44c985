# exp(x + i y) = exp(x) (cos y + i sin y). The factors stay pairs, so each part is rounded once.

cdef extern from "<complex.h>" nogil:
    """
    #undef I
    static void scalar_cexp(double *parts) {
        *(double _Complex *)parts = cexp(*(double _Complex *)parts);
    }
    """
    void scalar_cexp(double *parts)

cdef struct Complex:
    V re
    V im


cdef inline V times_exp(Pair factor, Scaled e) noexcept nogil:
    cdef V scale = power_of_two(e)
    return fused(scale, factor.hi, scale * mad(factor.hi + factor.lo, e.excess, factor.lo))


cdef inline Pair turned(V value, V slope, Pair r) noexcept nogil:
    """value cos r + slope sin r"""
    cdef V square = r.hi * r.hi
    cdef Pair line = exact_mad(slope, r.hi, value)
    cdef V curve = mad(
        slope * r.hi, polynomial(square, SIN_POLY), value * polynomial(square, COS_POLY))
    return Pair(line.hi, mad(square, curve, mad(slope, r.lo, line.lo)))


cdef inline Complex rotated(Scaled e, Angle angle, V y) noexcept nogil:
    """The angle is that of |y|. The table has a row for each step of a half turn, shifted a little
    to where the sine and cosine are both all but exactly floats."""
    cdef Row row = row_at(angle.k, 0, TABLE_BITS)
    cdef V sine = entry(CIRCLE_TABLE, row, 0), cosine = entry(CIRCLE_TABLE, row, 1)
    cdef Pair r = ordered_sum(-entry(CIRCLE_TABLE, row, 2), angle.r)
    r.lo -= angle.overshoot
    cdef V im = times_exp(turned(sine, cosine, r), e)
    cdef V re = times_exp(turned(cosine, -sine, r), e)
    cdef U half_turns = angle.k << (SIGN_SHIFT - TABLE_BITS)
    return Complex(
        times_sign(re, from_bits(half_turns)), times_sign(im, from_bits(half_turns ^ bits(y))))


cdef inline M is_tiny_angle(V y) noexcept nogil:
    return ~outside(magnitude(y), MIN_SUBNORMAL, TINY_ANGLE)


cdef inline Complex complex_exp_core(V x, V y, M *rare) noexcept nogil:
    rare[0] = ~less(magnitude(x), COMPLEX_EXP_LIMIT) | ~less(magnitude(y), TRIG_LIMIT)
    rare[0] |= is_tiny_angle(y)
    return rotated(exp_scaled(x), reduce_near(magnitude(y), TABLE_STEPS), y)


cdef inline V times_any_power_of_two(V a, V k) noexcept nogil:
    cdef V third = mad(k, 1.0 / 3, ROUNDER) - ROUNDER
    a = times_power_of_two(times_power_of_two(a, third), third)
    return times_power_of_two(a, k - (third + third))


cdef Complex finite_complex_exp(V x, V y) noexcept nogil:
    """Works near 1, and then scales: exp(x) may be out of range where the result is not."""
    cdef unsigned flags = read_flags()
    x, y = at_most(at_least(opaque(x), -2 * EXP_SATURATED), 2 * EXP_SATURATED), opaque(y)
    cdef V lift = only(is_tiny_angle(y), ANGLE_LIFT)  # such an angle is still its own sine
    cdef Angle angle = reduce_any(times_power_of_two(magnitude(y), lift), TABLE_STEPS)
    cdef Scaled e = exp_scaled(x)
    cdef V k = mad(x, INV_LN2, ROUNDER) - ROUNDER
    e.index -= bits(k + TABLE_ROUNDER) - bits(TABLE_ROUNDER)
    cdef Complex z = rotated(e, angle, y)
    z, k, lift = Complex(opaque(z.re), opaque(z.im)), opaque(k), opaque(lift)
    restore_flags(flags)
    return Complex(
        times_any_power_of_two(opaque(z.re), k), times_any_power_of_two(opaque(z.im), k - lift))


cdef Complex complex_exp_rare(V x, V y, M lanes) noexcept nogil:
    """Infinities and NaNs go to libm, as NumPy's do, once for each distinct argument."""
    cdef M left = lanes & (is_not_finite(x) | is_not_finite(y)), same
    cdef Complex z = Complex(x, y)
    cdef double parts[2]
    cdef int i
    if lane_set(lanes & ~left):
        z = finite_complex_exp(choose(lanes & ~left, x, 0), choose(lanes & ~left, y, 0))
    while lane_set(left):
        i = lowest_bit(lane_set(left))
        parts[0], parts[1] = lane(x, i), lane(y, i)
        scalar_cexp(parts)
        same = same_bits(x, lane(x, i)) & same_bits(y, lane(y, i))
        z = Complex(choose(same, <real>parts[0], z.re), choose(same, <real>parts[1], z.im))
        left &= ~same
    return z
