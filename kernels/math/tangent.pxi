# tan, by the addition formula. For each step of a half turn, the table has multiples s and c of its
# sine and cosine that are both all but exactly floats. It holds -s, so that the first row adds -0,
# which keeps the sign of a zero.

cdef inline Row tan_row(V x, V y) noexcept nogil:
    return row_at(bits(nearest_step(x, TABLE_STEPS)), 0, TABLE_BITS)


cdef inline V tangent_of(Angle angle, Row row) noexcept nogil:
    """(s + c tan r) / (c - s tan r), with one Newton step on the quotient."""
    cdef V minus_s = entry(TAN_TABLE, row, 0), c = entry(TAN_TABLE, row, 1)
    cdef V r = angle.r, square = r * r
    cdef V excess = mad(square * r, polynomial(square, TAN_POLY), -angle.overshoot)
    cdef Pair below = exact_mad(minus_s, r, c), above
    below.lo = mad(minus_s, excess, below.lo)
    above.hi = mad(c, r, -minus_s)
    above.lo = mad(c, excess, fused(c, r, -(minus_s + above.hi)))
    cdef V q = (above.hi + above.lo) / (below.hi + below.lo)
    cdef V residual = fused(q, below.hi, -above.hi) + mad(q, below.lo, -above.lo)
    return mad(-residual, crude_quotient(0.95, below.hi), q)


cdef inline V tan_core(V x, V y, Row row, M *rare) noexcept nogil:
    rare[0] = is_far(x)
    return tangent_of(reduce_near(x, TABLE_STEPS), row)


cdef inline V tan_wide(V x, V y, Row row, M *rare) noexcept nogil:
    cdef Angle angle = reduce_any(x, TABLE_STEPS)
    rare[0] = is_infinite(x)
    return tangent_of(angle, row_at(angle.k, 0, TABLE_BITS))
