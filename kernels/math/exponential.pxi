# exp, exp2, expm1 and expit.
#
# x = k ln 2 + r, with k a multiple of 1 / the table size. The table gives 2**k as a float,
# and the logarithm of what rounding took from that float. A polynomial gives exp(r).

cdef inline V power_of_two(U index) noexcept nogil:
    """2**k, from the bits of k + TABLE_ROUNDER, of which the lowest pick the row."""
    return from_bits(bits(entry(EXP_TABLE, index, 0)) + (index << (FRACTION_BITS - TABLE_BITS)))


# scale * (1 + excess), where scale = power_of_two(index).
cdef struct Scaled:
    U index
    V excess


cdef inline Scaled scaled(V rounded, V r, V slope) noexcept nogil:
    cdef Scaled e
    e.index = bits(rounded)
    e.excess = mad(r, slope, entry(EXP_TABLE, e.index, 1))
    return e


cdef inline V unscale(Scaled e) noexcept nogil:
    cdef V scale = power_of_two(e.index)
    return mad(scale, e.excess, scale)


cdef inline V unscale_widely(Scaled e, V x) noexcept nogil:
    """As unscale(), in two steps, so that the result may overflow or be subnormal."""
    cdef V half_way = choose(less(x, 0), -EXP_HALF_WAY, EXP_HALF_WAY)
    e.index -= bits(half_way + TABLE_ROUNDER) - bits(TABLE_ROUNDER)
    return times_power_of_two(unscale(e), half_way)


cdef inline Scaled exp_scaled(V x, V x_lo, bint has_lo) noexcept nogil:
    cdef V z = mad(x, INV_LN2, TABLE_ROUNDER)
    cdef V k = z - TABLE_ROUNDER
    cdef V r = mad(k, -LN2_LO, mad(k, -LN2_HI, x))
    if has_lo:
        r += x_lo
    return scaled(z, r, polynomial(r, EXP_POLY))


cdef inline Scaled exp2_scaled(V x) noexcept nogil:
    cdef V z = x + TABLE_ROUNDER
    cdef V r = x - (z - TABLE_ROUNDER)
    return scaled(z, r, polynomial(r, EXP2_POLY))


cdef inline V exp_core(V x, V y, M *rare) noexcept nogil:
    rare[0] = less(EXP_LIMIT, magnitude(x))
    return unscale(exp_scaled(x, x, False))


cdef inline V exp2_core(V x, V y, M *rare) noexcept nogil:
    rare[0] = less(EXP2_LIMIT, magnitude(x))
    return unscale(exp2_scaled(x))


# Tails and masks make underflow common, so these two stay in vectors.
cdef inline V exp_widely(V x, M lanes, bint base_two) noexcept nogil:
    cdef real limit = EXP_SATURATED * 3 / 2 if base_two else EXP_SATURATED
    cdef M infinite = is_infinite(x)
    cdef V safe = at_most(at_least(choose(lanes & ~infinite, x, 1), -limit), limit)
    cdef V result = unscale_widely(
        exp2_scaled(safe) if base_two else exp_scaled(safe, safe, False), safe
    )
    return choose(infinite, choose(same_bits(x, <real>INFINITY), x, 0), result)


cdef V exp_rare(V x, V y, M lanes) noexcept nogil:
    return exp_widely(x, lanes, False)


cdef V exp2_rare(V x, V y, M lanes) noexcept nogil:
    return exp_widely(x, lanes, True)


cdef inline Pair expm1_pair(V x, bint exact_one) noexcept nogil:
    """exp(x) - 1. Without `exact_one`, the 1 is exact only while exp(x) is in [1/2, 1/eps]."""
    cdef V z = mad(x, INV_LN2, TABLE_ROUNDER)
    cdef V k = z - TABLE_ROUNDER
    cdef V r_hi = mad(k, -LN2_HI, x)
    cdef V r_lo = mad(k, -LN2_LO, entry(EXP_TABLE, bits(z), 1))
    cdef V r = r_hi + r_lo
    cdef V scale = power_of_two(bits(z))
    cdef Pair start = exact_sum(scale, splat(-1))
    cdef Pair line = exact_mad(scale, r_hi, start.hi)
    if exact_one:
        line.lo += start.lo
    return Pair(line.hi, mad(scale, mad(r * r, polynomial(r, EXPM1_POLY), r_lo), line.lo))


cdef inline V expm1_core(V x, V y, M *rare) noexcept nogil:
    rare[0] = less(EXP_LIMIT, x)
    cdef Pair result = expm1_pair(at_least(x, EXPM1_FLOOR), True)
    return with_sign(result.hi + result.lo, x)


cdef inline V expit_core(V x, V y, M *rare) noexcept nogil:
    """1 / (1 + exp(-x)), with the denominator as a pair and one Newton step on the quotient."""
    rare[0] = less(x, -EXP_LIMIT)
    cdef Scaled e = exp_scaled(at_least(-x, EXPM1_FLOOR), x, False)
    cdef V scale = power_of_two(e.index)
    cdef Pair start = ordered_sum(at_least(scale, 1), at_most(scale, 1))
    cdef Pair below = ordered_sum(start.hi, mad(scale, e.excess, start.lo))
    cdef V q = 1 / below.hi
    return mad(q, mad(-q, below.lo, fused(-q, below.hi, 1)), q)


cdef V expit_rare(V x, V y, M lanes) noexcept nogil:
    """So far down, expit is exp. Like SciPy's, it reports no underflow."""
    cdef unsigned flags = read_flags()
    cdef V result = opaque(exp_rare(opaque(x), y, lanes))
    restore_flags(flags)
    return result
