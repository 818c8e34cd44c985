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


cdef inline Reduced table_terms(
    V k, Row row, const real *table, real two_hi, real two_lo
) noexcept nogil:
    """The terms from the table, with the inverse in place of r."""
    cdef V hi = entry(table, row, 0), inverse = entry(table, row, 1), lo
    if TABLES_IN_MEMORY:  # the low part fills the bits that the inverse does not need
        lo = from_bits(bits(inverse) << INVERSE_BITS)
        inverse = from_bits(bits(inverse) & ~(~<word>0 >> INVERSE_BITS))
    else:
        lo = entry(table, row, 2)
    if two_hi == 1:
        return Reduced(k + hi, lo, inverse)
    return Reduced(mad(k, two_hi, hi), mad(k, two_lo, lo), inverse)


cdef inline Row log_row(V x, V y) noexcept nogil:
    """Only AVX-512 splits a subnormal number, whose own bits would give the wrong row."""
    cdef V normal = mantissa(x) if VECTOR_BYTES == 64 else x
    return row_at(bits(normal), FRACTION_BITS - TABLE_BITS, TABLE_BITS)


cdef inline Reduced log_start(
    V x, Row row, const real *table, real two_hi, real two_lo, M *rare
) noexcept nogil:
    cdef Reduced part = table_terms(exponent(x), row, table, two_hi, two_lo)
    part.r = fused(mantissa(x), part.r, -1)
    rare[0] = cannot_split(x)
    return part


cdef inline V log_finish(Reduced part) noexcept nogil:
    return part.hi + (part.r + mad(part.r * part.r, polynomial(part.r, LOG_POLY), part.lo))


cdef inline V log_core(V x, V y, Row row, M *rare) noexcept nogil:
    return log_finish(log_start(x, row, LOG_TABLE, LOG_OF_2_HI, LOG_OF_2_LO, rare))


cdef inline V log_of_normal(V x) noexcept nogil:
    cdef M unused
    return log_core(x, x, log_row(x, x), &unused)


cdef inline V log2_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef Reduced part = log_start(x, row, LOG2_TABLE, 1, 0, rare)
    return part.hi + fused(part.r, LOG2_SLOPE, mad(part.r, polynomial(part.r, LOG2_POLY), part.lo))


cdef inline V log10_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef Reduced part = log_start(x, row, LOG10_TABLE, LOG10_OF_2_HI, LOG10_OF_2_LO, rare)
    cdef V rest = mad(part.r, polynomial(part.r, LOG10_POLY), part.lo)
    return part.hi + fused(part.r, LOG10_SLOPE, rest)


cdef inline Row log1p_row(V x, V y) noexcept nogil:
    return row_at(bits(x + 1), FRACTION_BITS - TABLE_BITS, TABLE_BITS)


cdef inline Reduced log1p_terms(V x, Row row, V doublings) noexcept nogil:
    """With the inverse of all of 1 + x, so that r can be formed from x itself."""
    cdef V whole = x + 1
    cdef Reduced part = table_terms(
        exponent(whole) + doublings, row, LOG_TABLE, LOG_OF_2_HI, LOG_OF_2_LO)
    part.r = from_bits(bits(part.r) + bits(1.0) - (bits(whole) & bits(<real>INFINITY)))
    return part


cdef inline V log1p_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef Reduced part = log1p_terms(x, row, splat(-0.0))
    cdef V r = fused(x, part.r, part.r - 1)
    cdef Pair line = ordered_sum(part.hi, r)
    rare[0] = outside(x + 1, MIN_NORMAL, 1 / MIN_NORMAL)
    return with_sign(line.hi + mad(r * r, polynomial(r, LOG_POLY), part.lo + line.lo), x)


cdef inline Pair long_log1p(Pair v, V doublings) noexcept nogil:
    """log(1 + v) + doublings * log 2 for v >= 0, with a few bits to spare. Adding -0 is free."""
    cdef Reduced part = log1p_terms(v.hi, log1p_row(v.hi, v.hi), doublings)
    cdef Pair product = exact_product(v.hi, part.r)
    cdef V r = product.hi + (part.r - 1), r_lo = mad(v.lo, part.r, product.lo)
    cdef Pair line = ordered_sum(part.hi, r)
    cdef V lows = part.lo + r_lo + line.lo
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
    cdef M huge = lanes & ~outside(x, 1 / MIN_NORMAL, MAX_FINITE)
    cdef V result = log_edges(log, x + 1, lanes & ~huge)
    if lane_set(huge):
        return choose(huge, log_of_normal(choose(huge, x, 1)), result)
    return result
