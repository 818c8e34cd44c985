# exp, exp2, expm1 and expit.
#
# x = k ln 2 + r, with k a multiple of 1 / the table size. The table gives 2**k as a float,
# and the logarithm of what rounding took from that float. A polynomial gives exp(r).

# scale * (1 + excess). The scale is a power of two times `base`, and power_of_two() gives it.
cdef struct Scaled:
    U index  # the bits of k + TABLE_ROUNDER, of which the lowest pick the row
    V base
    V excess


cdef inline V power_of_two(Scaled e) noexcept nogil:
    return from_bits(bits(e.base) + (e.index << (FRACTION_BITS - TABLE_BITS)))


cdef inline V exp_steps(V x) noexcept nogil:
    """k + TABLE_ROUNDER"""
    return mad(x, INV_LN2, TABLE_ROUNDER)


cdef inline Row exp_row(V x, V y) noexcept nogil:
    return row_at(bits(exp_steps(x)), 0, TABLE_BITS)


cdef inline Scaled table_power(V rounded, Row row) noexcept nogil:
    """2**k, from k + TABLE_ROUNDER."""
    cdef Scaled e
    e.index, e.base, e.excess = bits(rounded), entry(EXP_TABLE, row, 0), entry(EXP_TABLE, row, 1)
    return e


cdef inline Scaled scaled(V rounded, Row row, V r, V slope) noexcept nogil:
    cdef Scaled e = table_power(rounded, row)
    e.excess = mad(r, slope, e.excess)
    return e


cdef inline V unscale(Scaled e) noexcept nogil:
    cdef V scale = power_of_two(e)
    return mad(scale, e.excess, scale)


cdef inline V unscale_widely(Scaled e, V x) noexcept nogil:
    """As unscale(), in two steps, so that the result may overflow or be subnormal."""
    cdef V half_way = with_sign(splat(EXP_HALF_WAY), x)
    e.index -= bits(half_way + TABLE_ROUNDER) - bits(TABLE_ROUNDER)
    return times_power_of_two(unscale(e), half_way)


cdef inline Scaled exp_at(V x, V x_lo, Row row) noexcept nogil:
    """An x_lo of -0 costs nothing."""
    cdef V k = exp_steps(x) - TABLE_ROUNDER
    cdef V r = mad(k, -LN2_LO, mad(k, -LN2_HI, x)) + x_lo
    return scaled(exp_steps(x), row, r, polynomial(r, EXP_POLY))


cdef inline Scaled exp_scaled(V x) noexcept nogil:
    return exp_at(x, splat(-0.0), exp_row(x, x))


cdef inline Scaled exp_of_pair(Pair x) noexcept nogil:
    return exp_at(x.hi, x.lo, exp_row(x.hi, x.hi))


cdef inline Row exp2_row(V x, V y) noexcept nogil:
    return row_at(bits(x + TABLE_ROUNDER), 0, TABLE_BITS)


cdef inline Scaled exp2_at(V x, Row row) noexcept nogil:
    cdef V rounded = x + TABLE_ROUNDER
    cdef V r = x - (rounded - TABLE_ROUNDER)
    return scaled(rounded, row, r, polynomial(r, EXP2_POLY))


cdef inline V exp_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(EXP_LIMIT, magnitude(x))
    return unscale(exp_at(x, splat(-0.0), row))


cdef inline V exp2_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(EXP2_LIMIT, magnitude(x))
    return unscale(exp2_at(x, row))


# Tails and masks make underflow common, so these two stay in vectors.
cdef inline V exp_widely(V x, M lanes, bint base_two) noexcept nogil:
    cdef real limit = EXP_SATURATED * 3 / 2 if base_two else EXP_SATURATED
    cdef M infinite = is_infinite(x)
    cdef V safe = at_most(at_least(choose(lanes & ~infinite, x, 1), -limit), limit)
    cdef V result = unscale_widely(
        exp2_at(safe, exp2_row(safe, safe)) if base_two else exp_scaled(safe), safe
    )
    return choose(infinite, choose(same_bits(x, <real>INFINITY), x, 0), result)


cdef V exp_rare(V x, V y, M lanes) noexcept nogil:
    return exp_widely(x, lanes, False)


cdef V exp2_rare(V x, V y, M lanes) noexcept nogil:
    return exp_widely(x, lanes, True)


cdef inline Row expm1_row(V x, V y) noexcept nogil:
    return exp_row(at_least(x, EXPM1_FLOOR), y)


cdef inline Pair plus_one(V scale, real one, bint is_moderate) noexcept nogil:
    """A moderate scale is under 1 / eps, so that ±1 is a multiple of its last place."""
    return ordered_sum(splat(one), scale) if is_moderate else exact_sum(splat(one), scale)


cdef inline V expm1_of(V x, Row row, bint is_moderate) noexcept nogil:
    cdef V a = at_least(x, EXPM1_FLOOR)
    cdef V k = exp_steps(a) - TABLE_ROUNDER
    cdef Scaled e = table_power(exp_steps(a), row)
    cdef V r_hi = mad(k, -LN2_HI, a), r_lo = mad(k, -LN2_LO, e.excess)
    cdef V r = r_hi + r_lo, scale = power_of_two(e)
    cdef Pair start = plus_one(scale, -1, is_moderate)
    cdef Pair line = exact_mad(scale, r_hi, start.hi)
    cdef V curve = mad(r * r, polynomial(r, EXPM1_POLY), r_lo)
    return with_sign(line.hi + mad(scale, curve, line.lo + start.lo), x)


cdef inline V expm1_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(EXP_MODERATE, x)
    return expm1_of(x, row, True)


cdef inline V expm1_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(EXP_LIMIT, x)
    return expm1_of(x, row, False)


cdef inline Row expit_row(V x, V y) noexcept nogil:
    return expm1_row(-x, y)


cdef inline V expit_of(V x, Row row, bint is_moderate) noexcept nogil:
    """1 / (1 + exp(-x)), with the denominator as a pair and one Newton step on the quotient."""
    cdef Scaled e = exp_at(at_least(-x, EXPM1_FLOOR), splat(-0.0), row)
    cdef V scale = power_of_two(e)
    cdef Pair below = plus_one(scale, 1, is_moderate)
    below.lo = mad(scale, e.excess, below.lo)
    cdef V q = 1 / (below.hi + below.lo)
    return mad(q, mad(-q, below.lo, fused(-q, below.hi, 1)), q)


cdef inline V expit_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(x, -EXP_MODERATE)
    return expit_of(x, row, True)


cdef inline V expit_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = less(x, -EXP_LIMIT)
    return expit_of(x, row, False)


cdef V expit_rare(V x, V y, M lanes) noexcept nogil:
    """So far down, expit is exp. Like SciPy's, it reports no underflow."""
    cdef unsigned flags = read_flags()
    cdef V result = opaque(exp_rare(opaque(x), y, lanes))
    restore_flags(flags)
    return result
