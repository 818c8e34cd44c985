# erf: a polynomial for each of a table's intervals.

cdef inline V piece(const real *table, int columns, U index, V x) noexcept nogil:
    """A row holds a centre at which the function is all but exactly a float, that float, the slope,
    and a polynomial for the rest. The two leading terms are summed exactly."""
    cdef V r = x - entry(table, index, 0)
    cdef Pair line = exact_mad(entry(table, index, 2), r, entry(table, index, 1))
    cdef V rest = entry(table, index, columns - 1)
    cdef int column
    for column in range(columns - 2, 2, -1):
        rest = mad(rest, r, entry(table, index, column))
    return line.hi + mad(rest, r, line.lo)


cdef inline V erf_core(V x, V y, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), ERF_SATURATED)
    rare[0] = no_lanes()
    return with_sign(piece(ERF_TABLE, ERF_COLUMNS, bits(mad(a, ERF_DENSITY, ROUNDER)), a), x)
