# power, as exp(y log |x|). The logarithm needs as many extra bits as the exponent field has, so it
# has a finer table than log, and keeps its r**2 term exactly.
#
# NumPy turns `x**2`, `x**0.5` and `x**-1` into a product, a root and a quotient. Those exponents
# get the same treatment here, so that a result does not depend on how the call was written.

from libc.math cimport isinf, pow


cdef inline Pair long_log(V x, real shift) noexcept nogil:
    """log(x / 2**shift)"""
    cdef word half_row = <word>1 << (FRACTION_BITS - POW_BITS - 1)
    cdef V nudged = from_bits(bits(x) + half_row)
    cdef Reduced part = log_reduce(
        exponent(nudged) - shift, from_bits(bits(mantissa(nudged)) - half_row),
        bits(nudged) >> (FRACTION_BITS - POW_BITS), POW_TABLE, POW_BITS, LOG_OF_2_HI, LOG_OF_2_LO,
    )
    cdef V r = part.r
    cdef Pair line = ordered_sum(part.hi, r)
    cdef Pair curve = exact_mad(r, r * <real>-0.5, line.hi)
    return ordered_sum(
        curve.hi, mad(r * r * r, polynomial(r, POW_POLY), part.lo + line.lo + curve.lo)
    )


cdef inline V shifted_power(V x, real shift, V y, M *rare) noexcept nogil:
    """(x / 2**shift)**y"""
    cdef V base = magnitude(x)
    cdef Pair logarithm = long_log(base, shift)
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


cdef inline M is_simple_exponent(V y) noexcept nogil:
    return same_bits(y, 2) | same_bits(y, 0.5) | same_bits(y, -1)


cdef inline V power_core(V x, V y, M *rare) noexcept nogil:
    cdef V result = shifted_power(x, 0, y, rare)
    rare[0] |= is_simple_exponent(y)
    return result


cdef double scalar_power(double x, double y) noexcept nogil:
    """At an infinite exponent the result is exact, but NumPy's flags vary with its own target."""
    if not isinf(y):
        return pow(x, y)
    cdef real values[3]
    cdef char *args[3]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t n = 1, i
    values[0], values[1] = x, y
    for i in range(3):
        args[i], steps[i] = <char *>&values[i], sizeof(real)
    table.numpy_power(args, &n, steps, NULL)
    return values[2]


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


cdef V general_power_rare(V x, V y, M lanes) noexcept nogil:
    cdef M subnormal = lanes & ~outside(magnitude(x), MIN_SUBNORMAL, MIN_NORMAL), rare
    if not lane_set(subnormal):
        return power_by_libm(x, y, lanes)
    cdef unsigned flags = read_flags()
    cdef V normal = times_power_of_two(choose(subnormal, opaque(x), 1), splat(64))
    cdef V result = shifted_power(normal, 64, opaque(y), &rare)
    cdef M done = same_bits(opaque(choose(subnormal & ~rare, 1, 0)), 1)
    result = opaque(result)
    restore_flags(flags)
    return choose(done, result, power_by_libm(x, y, lanes & ~done))


cdef V power_rare(V x, V y, M lanes) noexcept nogil:
    """An operation gets 1 in the lanes that are not its own, where it must raise no flag."""
    cdef M squared = same_bits(y, 2), inverted = same_bits(y, -1)
    cdef M rooted = same_bits(y, 0.5) & less(0, choose(outside(x, 0, MAX_FINITE), 0, x))
    cdef M simple = squared | rooted | inverted
    if not lane_set(simple):
        return general_power_rare(x, y, lanes)
    cdef V factor = opaque(choose(squared, x, 1))
    cdef V result = choose(squared, factor * factor, root(opaque(choose(rooted, x, 1))))
    result = choose(inverted, 1 / opaque(choose(inverted, x, 1)), result)
    return choose(simple, result, general_power_rare(x, y, lanes & ~simple))
