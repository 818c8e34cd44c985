# hypot and cbrt.

cdef inline V hypot_core(V x, V y, Row row, M *rare) noexcept nogil:
    """For sides a >= b, the sum is a a + b b or, if a < 2 b, 2 a b + (a - b)**2. The square that is
    rounded first is then at most a fifth of the sum, which bounds the error at 0.9 ULP."""
    cdef V a = at_least(magnitude(x), magnitude(y)), b = at_most(magnitude(y), magnitude(x))
    cdef V least = at_most(a - b, b)
    cdef V total = fused(a, at_least(a, b + b), least * least)
    rare[0] = outside(total, SMALL, MAX_FINITE) & differs(a + b, 0)
    return root(total)


cdef inline V hypot_wide(V x, V y, Row row, M *rare) noexcept nogil:
    """Scaled into range and back. An infinite side wins over a NaN."""
    cdef V size = magnitude(x) + magnitude(y)
    cdef V scale = choose(less(size, 1 / HYPOT_REACH), HYPOT_SCALE, 1)
    scale = choose(less(HYPOT_REACH, size), 1 / HYPOT_SCALE, scale)
    cdef V result = hypot_core(x * scale, y * scale, row, rare) * crude_quotient(1, scale)
    cdef M unbounded = is_infinite(x) | is_infinite(y)
    rare[0] = is_infinite(result) & ~unbounded
    return choose(unbounded, <real>INFINITY, result)


cdef V hypot_rare(V x, V y, M lanes) noexcept nogil:
    """It overflows."""
    return opaque(only(lanes, MAX_FINITE)) * 2


cdef inline V cbrt_core(V x, V y, Row row, M *rare) noexcept nogil:
    """x z**2 (1 - t)**(-2/3), where z is near |x|**(-1/3) and t = 1 - |x| z**3. So few bits of z
    are kept that its cube is exact."""
    cdef V a = magnitude(x)
    cdef V z = scale_bits(a, -1.0 / 3, CBRT_OFFSET), t
    if not SINGLE:
        t = mad(-(a * z), z * z, 1)
        z = mad(z * t, polynomial(t, CBRT_GUESS_POLY), z)
    z = from_bits(bits(z) & ~<word>0 << FRACTION_BITS + 1 - (FRACTION_BITS + 1) // 3)
    cdef V square = z * z
    t = fused(-a, square * z, 1)
    rare[0] = outside(a, MIN_NORMAL, TOP_BINADE / 4)
    return fused(x, square, x * square * t * polynomial(t, CBRT_POLY))


cdef inline V cbrt_wide(V x, V y, Row row, M *rare) noexcept nogil:
    """Scaled into range and back. Zeros, infinities and NaNs are their own roots."""
    cdef V a = magnitude(x)
    cdef M edge = outside(a, MIN_SUBNORMAL, MAX_FINITE), unused
    cdef M tiny = less(a, MIN_NORMAL), huge = less(TOP_BINADE / 4, a)
    cdef V safe = choose(edge, 1, choose(tiny, from_subnormal(a, CBRT_UNIT), a))
    safe = from_bits(bits(safe) - bits(only(huge, 4 * MIN_NORMAL)))  # an eighth
    cdef V scale = with_sign(choose(tiny, CBRT_SCALE, choose(huge, 2, 1)), x)
    rare[0] = no_lanes()
    return choose(edge, x, cbrt_core(safe, y, row, &unused) * scale)
