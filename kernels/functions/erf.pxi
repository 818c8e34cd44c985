# erf: a polynomial on each of 16 equal intervals, with its two leading terms summed exactly.

cdef inline V erf_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), ERF_SATURATED)
    cdef V z = mad(a, ERF_INV_WIDTH, ROUNDER)
    cdef V r = mad(z - ROUNDER, -ERF_WIDTH, a)
    cdef Pair line = exact_mad(entry(ERF_TABLE + 16, bits(z)), r, entry(ERF_TABLE, bits(z)))
    cdef V rest = entry(ERF_TABLE + 16 * (ERF_ROWS - 1), bits(z))
    cdef int row
    for row in range(ERF_ROWS - 2, 1, -1):
        rest = mad(rest, r, entry(ERF_TABLE + 16 * row, bits(z)))
    rare[0] = no_lanes()
    return with_sign(line.hi + (line.lo + rest), x)
