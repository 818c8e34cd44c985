# hypot and cbrt.

cdef inline V hypot_core(V x, V y, M *rare) noexcept nogil:
    """For sides a >= b, the sum is a a + b b or, if a < 2 b, 2 a b + (a - b)**2. The square that is
    rounded first is then at most a fifth of the sum, which bounds the error at 0.9 ULP."""
    cdef V a = at_least(magnitude(x), magnitude(y)), b = at_most(magnitude(y), magnitude(x))
    cdef V least = at_most(a - b, b)
    cdef V total = fused(a, at_least(a, b + b), least * least)
    rare[0] = outside(total, SMALL, MAX_FINITE) & differs(a + b, 0)
    return root(total)


cdef V hypot_rare(V x, V y, M lanes) noexcept nogil:
    """Scaled into range and back. An infinite side wins over a NaN."""
    cdef M infinite = is_infinite(x) | is_infinite(y), unused
    cdef unsigned flags = read_flags()
    x, y = opaque(x), opaque(y)
    cdef V scale = choose(less(magnitude(x) + magnitude(y), 1), HYPOT_SCALE, 1 / HYPOT_SCALE)
    cdef V result = opaque(choose(lanes & ~infinite, hypot_core(x * scale, y * scale, &unused), 1))
    scale = opaque(scale)
    restore_flags(flags)
    return choose(infinite, <real>INFINITY, opaque(result) / scale)


cdef inline V cbrt_core(V x, V y, M *rare) noexcept nogil:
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
    rare[0] = outside(a, SMALL, LARGE)
    return fused(x, square, x * square * t * polynomial(t, CBRT_POLY))


cdef V cbrt_rare(V x, V y, M lanes) noexcept nogil:
    cdef M unchanged = outside(magnitude(x), MIN_SUBNORMAL, MAX_FINITE), unused
    cdef V safe = choose(unchanged | ~lanes, 1, x)
    cdef V scale = choose(less(magnitude(safe), 1), CBRT_SCALE, 1 / CBRT_SCALE)
    cdef unsigned flags = read_flags()
    cdef V result = opaque(cbrt_core(opaque(safe) * (scale * scale * scale), y, &unused) / scale)
    restore_flags(flags)
    return choose(unchanged, x, result)
