# power, as exp(y log |x|). The logarithm needs as many extra bits as the exponent field has, so it
# has a finer table than log, and keeps its r**2 term exactly.

from libc.math cimport pow


cdef inline Pair long_log(V x) noexcept nogil:
    cdef word half_row = <word>1 << (FRACTION_BITS - POW_BITS - 1)
    cdef V nudged = from_bits(bits(x) + half_row)
    cdef Reduced part = log_reduce(
        exponent(nudged), from_bits(bits(mantissa(nudged)) - half_row),
        bits(nudged) >> (FRACTION_BITS - POW_BITS), POW_TABLE, POW_BITS, LOG_OF_2_HI, LOG_OF_2_LO,
    )
    cdef V r = part.r
    cdef Pair line = ordered_sum(part.hi, r)
    cdef Pair curve = exact_mad(r, r * <real>-0.5, line.hi)
    return ordered_sum(
        curve.hi, mad(r * r * r, polynomial(r, POW_POLY), part.lo + line.lo + curve.lo)
    )


cdef inline V power_core(V x, V y, M *rare) noexcept nogil:
    cdef V base = magnitude(x)
    cdef Pair logarithm = long_log(base)
    cdef Pair product = exact_product(y, logarithm.hi)
    cdef V result = unscale(exp_scaled(product.hi, mad(y, logarithm.lo, product.lo), True))

    # A negative base needs a whole exponent, whose parity is the last bit of `rounded`.
    cdef V rounded = at_most(magnitude(y), TABLE_ROUNDER) + ROUNDER
    rare[0] = (
        outside(base, MIN_NORMAL, TOP_BINADE)
        | ~less(magnitude(product.hi), EXP_LIMIT)
        | (less(x, 0) & differs(rounded - ROUNDER, magnitude(y)))
    )
    return from_bits(bits(result) ^ (bits(x) & (bits(rounded) << SIGN_SHIFT)))


cdef V power_rare(V x, V y, M lanes) noexcept nogil:
    """At 0, infinity and NaN, only the exponent's sign and parity matter: ask libm just once."""
    cdef M edge = outside(magnitude(x), from_bits(bits(0) + 1), MAX_FINITE)
    cdef M folded = edge & ~outside(magnitude(y), SMALL, TABLE_ROUNDER)
    cdef V size = choose(folded, magnitude(y), 1)
    cdef V odd = from_bits(bits(size + ROUNDER) & 1)
    cdef M whole = ~differs(size + ROUNDER - ROUNDER, size)
    cdef V typical = choose(whole & ~same_bits(odd, 0), 1, 2)
    return each_pair(pow, x, choose(folded, with_sign(typical, y), y), lanes)
