# What the functions share.
#
# Each function has a core, `NAME_core(x, y, row, &rare)`, which has no branches. It marks in `rare`
# the lanes that it cannot do; it may return anything for them, and may raise any floating-point
# flag. A function of its own finds the table row, so that the hot loop can have it ready in time.
#
# Some have a second core, `NAME_wide`, which is slower, marks fewer lanes, and gives the same bits
# in the others. `NAME_rare(x, y, lanes)` redoes the lanes that are left, and raises the flags that
# the user is to see.

from libc.math cimport INFINITY, NAN

ctypedef double (*Unary)(double) noexcept nogil
ctypedef double (*Binary)(double, double) noexcept nogil


# The value hi + lo, for about twice the precision.
cdef struct Pair:
    V hi
    V lo


cdef inline V magnitude(V x) noexcept nogil:
    return from_bits(bits(x) & ~SIGN)


cdef inline V times_sign(V value, V x) noexcept nogil:
    return from_bits(bits(value) ^ (bits(x) & SIGN))


cdef inline V with_sign(V value, V x) noexcept nogil:
    """For a value that is positive, or has that sign already."""
    return from_bits(bits(value) | (bits(x) & SIGN))


cdef inline M is_infinite(V x) noexcept nogil:
    return same_bits(magnitude(x), <real>INFINITY)


cdef inline M is_nan(V x) noexcept nogil:
    return outside(magnitude(x), 0, <real>INFINITY)


cdef inline M is_not_finite(V x) noexcept nogil:
    return outside(magnitude(x), 0, MAX_FINITE)


cdef inline V invalid_in(M lanes) noexcept nogil:
    """NaN and the flag "invalid" in these lanes, and 0 in the others."""
    return opaque(choose(lanes, <real>INFINITY, 0)) * 0


cdef V invalid_rare(V x, V y, M lanes) noexcept nogil:
    """For lanes that are outside the function's domain."""
    return invalid_in(lanes)


cdef inline V crude_quotient(real above, V below) noexcept nogil:
    """Up to an eighth too large, and exact if `below` is a power of two. Finite for zero."""
    return from_bits(bits(above) + bits(1.0) - bits(below))


cdef inline V from_subnormal(V a, real unit) noexcept nogil:
    """a * unit / MIN_NORMAL, for a power of two. A product of subnormals is slow on many CPUs."""
    return from_bits(bits(a) | bits(unit)) - unit


cdef inline Row no_row(V x, V y) noexcept nogil:
    return row_at(bits(0.0), 0, TABLE_BITS)


cdef inline Pair ordered_sum(V a, V b) noexcept nogil:
    """a + b exactly, if |a| >= |b| or a is a multiple of b's last place."""
    cdef V total = a + b
    return Pair(total, (a - total) + b)


cdef inline Pair exact_sum(V a, V b) noexcept nogil:
    cdef V total = a + b
    cdef V part = total - a
    return Pair(total, (a - (total - part)) + (b - part))


cdef inline Pair exact_product(V a, V b) noexcept nogil:
    cdef V product = a * b
    return Pair(product, fused(a, b, -product))


cdef inline Pair exact_mad(V a, V b, V c) noexcept nogil:
    """a * b + c, if c is zero or the result is within a factor of about two of it."""
    cdef V total = mad(a, b, c)
    return Pair(total, fused(a, b, c - total))


cdef inline V by_libm(Unary unary, Binary binary, V x, V y, M lanes) noexcept nogil:
    """One call for each distinct argument: rare values tend to be one value, repeated."""
    cdef V result = x
    cdef M same
    cdef int i
    cdef real value
    while lane_set(lanes):
        i = lowest_bit(lane_set(lanes))
        value = binary(lane(x, i), lane(y, i)) if unary == NULL else unary(lane(x, i))
        same = same_bits(x, lane(x, i)) & same_bits(y, lane(y, i))
        result = choose(same, value, result)
        lanes &= ~same
    return result


cdef V each_lane(Unary function, V x, M lanes) noexcept nogil:
    return by_libm(function, NULL, x, x, lanes)


cdef V each_pair(Binary function, V x, V y, M lanes) noexcept nogil:
    return by_libm(NULL, function, x, y, lanes)
