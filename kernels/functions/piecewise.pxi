# erf: a polynomial for each of a table's intervals.

cdef inline Pair piece(const real *table, int columns, U index, V r) noexcept nogil:
    """The row's polynomial at r from its centre, with the two leading terms summed exactly."""
    cdef Pair line = exact_mad(entry(table, index, 1), r, entry(table, index, 0))
    cdef V rest = entry(table, index, columns - 1)
    cdef int column
    for column in range(columns - 2, 1, -1):
        rest = mad(rest, r, entry(table, index, column))
    return Pair(line.hi, line.lo + rest)


cdef inline V erf_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), ERF_SATURATED)
    cdef V z = mad(a, ERF_DENSITY, ROUNDER)
    cdef Pair result = piece(ERF_TABLE, ERF_COLUMNS, bits(z), mad(z - ROUNDER, -ERF_WIDTH, a))
    rare[0] = no_lanes()
    return with_sign(result.hi + result.lo, x)
