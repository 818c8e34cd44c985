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
    cdef V scale = power_of_two(e.index)
    return fused(scale, factor.hi, scale * mad(factor.hi + factor.lo, e.excess, factor.lo))


cdef inline Complex rotated(Scaled e, Angle angle, V y, V sine_scale) noexcept nogil:
    cdef Pair sine = long_sine(angle)
    cdef V im = times_exp(Pair(sine.hi * sine_scale, sine.lo * sine_scale), e)
    cdef V re = times_exp(long_cosine(angle), e)
    return Complex(with_half_turns(re, angle), times_sign(with_half_turns(im, angle), y))


cdef inline M is_tiny_angle(V y) noexcept nogil:
    return ~outside(magnitude(y), MIN_SUBNORMAL, TINY_ANGLE)


cdef inline Complex complex_exp_core(V x, V y, M *rare) noexcept nogil:
    cdef Angle angle = reduce_near(y, 0, rare)
    rare[0] |= ~less(magnitude(x), COMPLEX_EXP_LIMIT) | is_tiny_angle(y) | differs(y, y)
    return rotated(exp_scaled(x, x, False), angle, y, splat(1))


cdef inline V times_any_power_of_two(V a, V k) noexcept nogil:
    cdef V third = mad(k, 1.0 / 3, ROUNDER) - ROUNDER
    a = times_power_of_two(times_power_of_two(a, third), third)
    return times_power_of_two(a, k - (third + third))


cdef Complex finite_complex_exp(V x, V y) noexcept nogil:
    """Works near 1, and then scales: exp(x) may be out of range where the result is not."""
    cdef unsigned flags = read_flags()
    x, y = at_most(at_least(opaque(x), -2 * EXP_SATURATED), 2 * EXP_SATURATED), opaque(y)
    cdef M far
    cdef Angle angle = reduce_near(y, 0, &far)
    if lane_set(far):
        angle = choose_angle(far, reduce_far(y, 0, far), angle)
    cdef Scaled e = exp_scaled(x, x, False)
    cdef V k = mad(x, INV_LN2, ROUNDER) - ROUNDER, lift = choose(is_tiny_angle(y), 64, 0)
    e.index -= bits(k + TABLE_ROUNDER) - bits(TABLE_ROUNDER)
    cdef Complex z = rotated(e, angle, y, times_power_of_two(splat(1), lift))
    z, k = Complex(opaque(z.re), opaque(z.im)), opaque(k)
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
