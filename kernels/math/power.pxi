# power, as exp(y log |x|). The logarithm needs as many extra bits as the exponent field has, so it
# has a finer table than log, and keeps its r**2 term exactly.
#
# NumPy turns `x**2`, `x**0.5` and `x**-1` into a product, a root and a quotient. Those exponents
# get the same treatment here, so that a result does not depend on how the call was written.

from libc.math cimport isinf, pow


cdef inline V nudged(V x, int half_rows) noexcept nogil:
    """The rows are centred on their points. The very last one may come out as out of range."""
    return from_bits(bits(x) + (<word>half_rows << FRACTION_BITS - POW_BITS - 1))


cdef inline Row power_row(V x, V y) noexcept nogil:
    return row_at(bits(nudged(x, 1)), FRACTION_BITS - POW_BITS, POW_BITS)


cdef inline Pair long_log(V x, Row row, V shift) noexcept nogil:
    """log(x / 2**shift)"""
    cdef Reduced part = table_terms(
        exponent(nudged(x, 1)) - shift, row, POW_TABLE, LOG_OF_2_HI, LOG_OF_2_LO)
    cdef V r = fused(nudged(mantissa(nudged(x, 1)), -1), part.r, -1)
    cdef Pair line = ordered_sum(part.hi, r)
    cdef Pair curve = exact_mad(r, r * <real>-0.5, line.hi)
    return ordered_sum(
        curve.hi, mad(r * r * r, polynomial(r, POW_POLY), part.lo + line.lo + curve.lo)
    )


cdef inline Pair log_of_power(V x, Row row, V shift, V y) noexcept nogil:
    cdef Pair logarithm = long_log(x, row, shift)
    cdef Pair product = exact_product(y, logarithm.hi)
    return Pair(product.hi, mad(y, logarithm.lo, product.lo))


cdef inline M is_out_of_range(Pair product) noexcept nogil:
    """Without a fused multiply-add, a small term underflows well before the result does."""
    return ~less(magnitude(product.hi), EXP_NORMAL if HAS_FMA else EXP_LIMIT)


cdef inline V power_core(V x, V y, Row row, M *rare) noexcept nogil:
    """For a positive base. One test finds the simple exponents, with all other powers of two."""
    cdef Pair product = log_of_power(x, row, splat(0), y)
    rare[0] = (
        outside(x, MIN_NORMAL, MAX_FINITE)
        | is_out_of_range(product)
        | same_bits(from_bits(bits(y) & bits(MIN_NORMAL) - 1), 0)
    )
    return unscale(exp_of_pair(product))


cdef inline V power_wide(V x, V y, Row row, M *rare) noexcept nogil:
    cdef V base = magnitude(x)
    cdef M tiny = less(base, MIN_NORMAL), edge = outside(base, MIN_SUBNORMAL, MAX_FINITE)
    cdef V normal = choose(tiny, from_subnormal(base, 1), base)
    cdef Pair product = log_of_power(normal, power_row(normal, y), only(tiny, BIAS - 1.0), y)
    cdef V result = choose(edge, base, unscale(exp_of_pair(product)))

    # A negative base needs a whole exponent, whose parity is the last bit of `rounded`.
    cdef V rounded = at_most(magnitude(y), TABLE_ROUNDER) + ROUNDER
    rare[0] = (
        (edge & outside(y, SMALL, LARGE))
        | (~edge & is_out_of_range(product))
        | (has_sign(x) & differs(rounded - ROUNDER, magnitude(y)))
        | same_bits(from_bits((bits(y) - bits(0.5)) & ~(bits(2.0) - bits(0.5))), 0)  # 0.5 or 2
        | same_bits(y, -1)
    )
    return from_bits(bits(result) ^ (bits(x) & (bits(rounded) << SIGN_SHIFT)))


cdef double scalar_power(double x, double y) noexcept nogil:
    """At an infinite exponent the result is exact, but NumPy's flags vary with its own target."""
    if not isinf(y):
        return pow(x, y)
    cdef real values[5]  # apart, since NumPy 2.0.0 takes neighbours for overlapping
    cdef char *args[3]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t n = 1, i
    values[0], values[2] = x, y
    for i in range(3):
        args[i], steps[i] = <char *>&values[2 * i], sizeof(real)
    table.numpy_power(args, &n, steps, NULL)
    return values[4]


cdef V power_by_libm(V x, V y, M lanes) noexcept nogil:
    """Make pairs with one result into one pair, so that libm is asked about them once.

    At 0, infinity and NaN, only the exponent's sign and parity matter. Any other negative base
    with a fractional exponent is invalid.
    """
    cdef M edge = outside(magnitude(x), MIN_SUBNORMAL, MAX_FINITE)
    cdef M moderate = ~outside(magnitude(y), SMALL, TABLE_ROUNDER)
    cdef V size = choose(moderate, magnitude(y), 1)
    cdef M whole = same_bits(size + ROUNDER - ROUNDER, size)
    cdef M odd = whole & ~same_bits(from_bits(bits(size + ROUNDER) & 1), 0)
    cdef M invalid = ~(edge | whole | same_bits(x, magnitude(x)))
    y = choose(edge & moderate, with_sign(choose(odd, 1, 2), y), y)
    return each_pair(scalar_power, choose(invalid, -1, x), choose(invalid, 0.5, y), lanes)


cdef V power_rare(V x, V y, M lanes) noexcept nogil:
    """An operation gets 1 in the lanes that are not its own, where it must raise no flag."""
    cdef M squared = same_bits(y, 2), inverted = same_bits(y, -1)
    cdef M rooted = same_bits(y, 0.5) & ~outside(x, MIN_SUBNORMAL, MAX_FINITE)
    cdef M simple = squared | rooted | inverted
    if not lane_set(simple):
        return power_by_libm(x, y, lanes)
    cdef V factor = opaque(choose(squared, x, 1))
    cdef V result = choose(squared, factor * factor, root(opaque(choose(rooted, x, 1))))
    result = choose(inverted, 1 / opaque(choose(inverted, x, 1)), result)
    return choose(simple, result, power_by_libm(x, y, lanes & ~simple))
