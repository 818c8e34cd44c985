# log, log2, log10, log1p and power.
#
# x = 2**k m, with m near one of 16 centres in [1, 2). The table's inverse of the centre has so few
# bits that r = m * inverse - 1 is exact. Then log x = k ln 2 - log(inverse) + log(1 + r), in which
# the high parts of the first two terms also add exactly.

from libc.math cimport log, log2, log10, log10l, log1p, pow


# log x = hi + lo + log(1 + r)
cdef struct Reduced:
    V hi
    V lo
    V r


cdef inline Reduced log_reduce(
    V x, int index_bits, const real *inverses, const real *highs, const real *lows
) noexcept nogil:
    cdef int size = 1 << index_bits
    cdef word half_interval = <word>1 << (FRACTION_BITS - index_bits - 1)
    cdef U nudged = bits(x) + half_interval
    cdef U index = nudged >> (FRACTION_BITS - index_bits)
    cdef V k = exponent(from_bits(nudged))
    cdef V m = from_bits(((nudged & ((<word>1 << FRACTION_BITS) - 1)) | bits(1)) - half_interval)
    return Reduced(
        mad(k, LOG_LN2_HI, lookup(highs, index, size)),
        mad(k, LOG_LN2_LO, lookup(lows, index, size)),
        fused(m, lookup(inverses, index, size), -1),
    )


cdef inline Reduced log_start(V x, M *rare) noexcept nogil:
    rare[0] = outside(x, MIN_NORMAL, TOP_BINADE)
    return log_reduce(x, 4, LOG_INVERSE, LOG_HI, LOG_LO)


cdef inline Pair log_finish(Reduced part) noexcept nogil:
    cdef Pair line = ordered_sum(part.hi, part.r)
    return Pair(line.hi, mad(part.r * part.r, polynomial(part.r, LOG_POLY), part.lo + line.lo))


cdef inline V log_core(V x, V y, M *rare) noexcept nogil:
    cdef Pair result = log_finish(log_start(x, rare))
    return result.hi + result.lo


cdef inline V log_times(V x, real factor, real factor_lo, M *rare) noexcept nogil:
    cdef Pair natural = log_finish(log_start(x, rare))
    return fused(natural.hi, factor, mad(natural.lo, factor, natural.hi * factor_lo))


cdef inline V log2_core(V x, V y, M *rare) noexcept nogil:
    return log_times(x, INV_LN2, INV_LN2_LO, rare)


cdef inline V log10_core(V x, V y, M *rare) noexcept nogil:
    return log_times(x, INV_LN10_HI, INV_LN10_LO, rare)


cdef inline V log1p_core(V x, V y, M *rare) noexcept nogil:
    """log(1 + x), corrected for the rounding of the sum. Near zero, x itself is r."""
    cdef V whole = x + 1
    cdef Reduced part = log_start(whole, rare)
    cdef M near_zero = same_bits(part.hi, 0)
    part.r = choose(near_zero, x, part.r)
    part.lo = choose(near_zero, 0, mad(x - (whole - 1), rough_inverse(whole), part.lo))
    cdef Pair result = log_finish(part)
    return with_sign(result.hi + result.lo, x)


cdef inline V power_core(V x, V y, M *rare) noexcept nogil:
    """exp(y log |x|). The logarithm needs as many extra bits as the exponent field has."""
    cdef V base = magnitude(x)
    cdef Reduced part = log_reduce(base, POW_INDEX_BITS, POW_INVERSE, POW_HI, POW_LO)
    cdef V r = part.r
    cdef V minus_half = r * <real>-0.5
    cdef Pair line = ordered_sum(part.hi, r)
    cdef Pair curve = exact_mad(r, minus_half, line.hi)
    cdef Pair logarithm = ordered_sum(
        curve.hi, mad(r * r * r, polynomial(r, POW_POLY), part.lo + line.lo + curve.lo)
    )
    cdef Pair product = exact_product(y, logarithm.hi)
    cdef V result = unscale(exp_scaled(product.hi, mad(y, logarithm.lo, product.lo), True))

    # A negative base needs a whole exponent, whose parity is the last bit of `rounded`.
    cdef V rounded = at_most(magnitude(y), SIXTEENTHS) + ROUNDER
    rare[0] = (
        outside(base, MIN_NORMAL, TOP_BINADE)
        | outside(magnitude(product.hi), 0, EXP_LIMIT)
        | (less(x, 0) & differs(rounded - ROUNDER, magnitude(y)))
    )
    return from_bits(bits(result) ^ (bits(x) & (bits(rounded) << SIGN_SHIFT)))


cdef double precise_log10(double x) noexcept nogil:
    """libm's log10 may be 2 ULP off; its special cases are right, and quicker than log10l's."""
    return log10l(x) if isfinite(x) and x > 0 else log10(x)


cdef V log_rare(V x, V y, M lanes) noexcept nogil:
    return each_lane(log, fold_below(x, 0), lanes)


cdef V log2_rare(V x, V y, M lanes) noexcept nogil:
    return each_lane(log2, fold_below(x, 0), lanes)


cdef V log10_rare(V x, V y, M lanes) noexcept nogil:
    return each_lane(precise_log10, fold_below(x, 0), lanes)


cdef V log1p_rare(V x, V y, M lanes) noexcept nogil:
    return each_lane(log1p, fold_below(x, -1), lanes)


cdef V power_rare(V x, V y, M lanes) noexcept nogil:
    return each_pair(pow, x, y, lanes)
