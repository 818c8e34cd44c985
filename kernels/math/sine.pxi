# sin and cos, by quarter turns. The parity of k picks the coefficients of sin r or of cos r.

cdef inline V sine_of(Angle angle) noexcept nogil:
    """r + (r**3 P - overshoot) or 1 + r**2 (r**2 P - 1/2), with the same instructions. The square
    is corrected for the overshoot, which is all that the cosine needs."""
    cdef V r = angle.r
    cdef M is_cosine = top_bit(angle.k << SIGN_SHIFT)
    cdef V square = fused(r, r, -((r + r) * angle.overshoot)), start = choose(is_cosine, 1, r)
    cdef V rest = by_parity(SINE_TABLE, angle.k, SINE_COLUMNS - 1)
    cdef int column
    for column in range(SINE_COLUMNS - 2, -1, -1):
        rest = mad(rest, square, by_parity(SINE_TABLE, angle.k, column))
    # Negated, so that the sum keeps the sign of a zero.
    rest = mad(start * square, rest, choose(is_cosine, 0.5, angle.overshoot))
    cdef V result = fused(-choose(is_cosine, square, 1), rest, start)
    return times_sign(result, from_bits(angle.k << SIGN_SHIFT - 1))


cdef inline V cosine_of(Angle angle) noexcept nogil:
    angle.k += 1
    return sine_of(angle)


cdef inline V sin_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = is_far(x)
    return sine_of(reduce_near(x, 1))


cdef inline V cos_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = is_far(x)
    return cosine_of(reduce_near(x, 1))


cdef inline V sin_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = is_infinite(x)
    return sine_of(reduce_any(x, 1))


cdef inline V cos_wide(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = is_infinite(x)
    return cosine_of(reduce_any(x, 1))
