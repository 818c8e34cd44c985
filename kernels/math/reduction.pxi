# Reduces an angle for the trigonometric functions: x = k steps + r. A quarter turn has `steps`
# steps, a power of two.
#
# Up to TRIG_LIMIT, three floats of the step are enough. Past it, the exponent of x picks the bits
# of 1 / (2 pi) that do not just make whole turns.

cdef struct Angle:
    U k  # in the lowest bits
    V r
    V overshoot  # r is too large by this


cdef inline V nearest_step(V x, int steps) noexcept nogil:
    """k + ROUNDER"""
    return mad(x, INV_QUARTER * steps, ROUNDER)


cdef inline Angle reduce_near(V x, int steps) noexcept nogil:
    """A zero keeps its sign."""
    cdef V rounded = nearest_step(x, steps)
    cdef V k = rounded - ROUNDER
    cdef V rest = fused(k, -QUARTER_1 / steps, x)
    cdef Angle angle
    angle.k = bits(rounded)
    angle.r = rest - k * (QUARTER_2 / steps)
    angle.overshoot = mad(k, QUARTER_3 / steps, fused(k, QUARTER_2 / steps, angle.r - rest))
    return angle


cdef inline V fraction(V a) noexcept nogil:
    return a - nearest(a)


cdef inline Angle reduce_far(V x, int steps) noexcept nogil:
    """x is a whole number times a row's power of two, for which the row has the fraction of a turn
    in four floats. Their products with that number are summed exactly where they may cancel."""
    cdef int shift = FRACTION_BITS + TURN_ROW_BITS
    cdef Row row = row_at(bits(x), shift, TURN_BITS)
    cdef V whole = from_bits((bits(x) & (SIGN | (<word>1 << shift) - 1)) + bits(ROUNDER / 3 * 2))
    cdef Pair first = exact_product(whole, entry(TURN_TABLE, row, 0))
    cdef Pair second = exact_product(whole, entry(TURN_TABLE, row, 1))
    cdef Pair third = exact_product(whole, entry(TURN_TABLE, row, 2))
    cdef Pair large = exact_sum(fraction(fraction(first.hi) + fraction(first.lo)),
                                fraction(second.hi))
    cdef Pair small = exact_sum(second.lo, third.hi)
    cdef V rounded = mad(large.hi, 4.0 * steps, ROUNDER)
    cdef Pair turns = exact_sum(mad(rounded - ROUNDER, <real>-0.25 / steps, large.hi), small.hi)
    cdef V lows = mad(whole, entry(TURN_TABLE, row, 3), third.lo) + small.lo + turns.lo
    turns = exact_sum(turns.hi, large.lo)
    cdef Angle angle
    angle.k = bits(rounded)
    cdef Pair r = exact_product(turns.hi, splat(4 * QUARTER_1))
    r.lo = mad(turns.lo + lows, 4 * QUARTER_1, mad(turns.hi, 4 * QUARTER_2, r.lo))
    angle.r = r.hi + r.lo
    angle.overshoot = angle.r - r.hi - r.lo
    return angle


cdef inline M is_far(V x) noexcept nogil:
    return less(TRIG_LIMIT, magnitude(x))


cdef inline Angle reduce_any(V x, int steps) noexcept nogil:
    cdef Angle angle = reduce_near(x, steps), far = reduce_far(x, steps)
    angle.k = bits(choose(is_far(x), from_bits(far.k), from_bits(angle.k)))
    angle.r = choose(is_far(x), far.r, angle.r)
    angle.overshoot = choose(is_far(x), far.overshoot, angle.overshoot)
    return angle
