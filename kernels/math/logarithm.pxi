# log, log2, log10 and log1p.
#
# x = 2**k m, and the top bits of m pick a row. Its inverse of m has so few bits that
# r = m * inverse - 1 is exact. Then log x = k log 2 - log(inverse) + log(1 + r), in which the high
# parts of the first two terms also add exactly.

from libc.math cimport log, log2, log10, log10l

# log x = hi + lo + log(1 + r), in the table's base
cdef struct Reduced:
    V hi
    V lo
    V r


cdef inline Reduced log_reduce(
    V k, V m, U index, const real *table, int index_bits, real two_hi, real two_lo
) noexcept nogil:
    cdef V hi = lookup(table, index, index_bits, 0), lo = lookup(table, index, index_bits, 1)
    cdef V r = fused(m, lookup(table, index, index_bits, 2), -1)
    if two_hi == 1:
        return Reduced(k + hi, lo, r)
    return Reduced(mad(k, two_hi, hi), mad(k, two_lo, lo), r)


cdef inline Reduced log_start(
    V x, const real *table, real two_hi, real two_lo, M *rare
) noexcept nogil:
    cdef V m = mantissa(x)
    rare[0] = cannot_split(x)
    return log_reduce(
        exponent(x), m, bits(m) >> (FRACTION_BITS - TABLE_BITS), table, TABLE_BITS, two_hi, two_lo
    )


cdef inline V log_finish(Reduced part) noexcept nogil:
    return part.hi + (part.r + mad(part.r * part.r, polynomial(part.r, LOG_POLY), part.lo))


cdef inline V log_core(V x, V y, M *rare) noexcept nogil:
    return log_finish(log_start(x, LOG_TABLE, LOG_OF_2_HI, LOG_OF_2_LO, rare))


cdef inline V log2_core(V x, V y, M *rare) noexcept nogil:
    cdef Reduced part = log_start(x, LOG2_TABLE, 1, 0, rare)
    return part.hi + fused(part.r, LOG2_SLOPE, mad(part.r, polynomial(part.r, LOG2_POLY), part.lo))


cdef inline V log10_core(V x, V y, M *rare) noexcept nogil:
    cdef Reduced part = log_start(x, LOG10_TABLE, LOG10_OF_2_HI, LOG10_OF_2_LO, rare)
    cdef V rest = mad(part.r, polynomial(part.r, LOG10_POLY), part.lo)
    return part.hi + fused(part.r, LOG10_SLOPE, rest)


cdef inline V log1p_core(V x, V y, M *rare) noexcept nogil:
    """log(1 + x), corrected for the rounding of the sum. Near zero, x itself is r."""
    cdef V whole = x + 1
    cdef Reduced part = log_start(whole, LOG_TABLE, LOG_OF_2_HI, LOG_OF_2_LO, rare)
    cdef M near_zero = same_bits(part.hi, 0)
    part.r = choose(near_zero, x, part.r)
    part.lo = choose(near_zero, part.lo, mad(x - (whole - 1), rough_inverse(whole), part.lo))
    return with_sign(log_finish(part), x)


cdef inline Pair long_log1p(Pair v) noexcept nogil:
    """log(1 + v) for v >= 0, with a few bits to spare. The row is that of 1 + v, but r is formed
    from v itself."""
    cdef V whole = v.hi + 1, k = exponent(whole)
    cdef U row = bits(whole) >> (FRACTION_BITS - TABLE_BITS)
    cdef V inverse = from_bits(
        bits(entry(LOG_TABLE, row, 2)) + bits(1.0) - (bits(whole) & bits(<real>INFINITY)))
    cdef Pair product = exact_product(v.hi, inverse)
    cdef V r = product.hi + (inverse - 1), r_lo = mad(v.lo, inverse, product.lo)
    cdef Pair line = ordered_sum(mad(k, LOG_OF_2_HI, entry(LOG_TABLE, row, 0)), r)
    cdef V lows = mad(k, LOG_OF_2_LO, entry(LOG_TABLE, row, 1)) + line.lo + r_lo
    return Pair(line.hi, mad(r, mad(r, polynomial(r, LOG_POLY), -r_lo), lows))


cdef V log_edges(Unary for_subnormals, V x, M lanes) noexcept nogil:
    """One division gives the results and flags: -1 / 0 for zero, 0 / 0 below it."""
    cdef M zero = same_bits(magnitude(x), 0)
    cdef M negative = ~(same_bits(x, magnitude(x)) | is_nan(x))
    cdef M subnormal = lanes & ~zero & ~outside(x, 0, MIN_NORMAL)
    cdef V above = choose(lanes, choose(zero, -1, choose(negative, 0, x)), 1)
    cdef V result = above / choose(lanes & (zero | negative), 0, 1)
    if lane_set(subnormal):
        return choose(subnormal, each_lane(for_subnormals, x, subnormal), result)
    return result


cdef double precise_log10(double x) noexcept nogil:
    return log10(x) if SINGLE else log10l(x)  # log10 may be 2 ULP off


cdef V log_rare(V x, V y, M lanes) noexcept nogil:
    return log_edges(log, x, lanes)


cdef V log2_rare(V x, V y, M lanes) noexcept nogil:
    return log_edges(log2, x, lanes)


cdef V log10_rare(V x, V y, M lanes) noexcept nogil:
    return log_edges(precise_log10, x, lanes)


cdef V log1p_rare(V x, V y, M lanes) noexcept nogil:
    return log_edges(log, x + 1, lanes)
