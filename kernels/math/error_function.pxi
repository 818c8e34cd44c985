# erf. A row of the table starts with a centre at which erf is all but exactly a float, and that
# float. The result adds a function of the distance d from the centre.

cdef inline V erf_by_polynomial(Row row, V d) noexcept nogil:
    """For few, wide rows, each of which goes on with the slope and a polynomial for the rest."""
    cdef Pair line = exact_mad(entry(ERF_TABLE, row, 2), d, entry(ERF_TABLE, row, 1))
    cdef V rest = entry(ERF_TABLE, row, ERF_COLUMNS - 1)
    cdef int column
    for column in range(ERF_COLUMNS - 2, 2, -1):
        rest = mad(rest, d, entry(ERF_TABLE, row, column))
    return line.hi + mad(rest, d, line.lo)


cdef inline V erf_by_series(Row row, V d) noexcept nogil:
    """For many narrow rows, which hold only the slope, less 1. The function is the slope, times d,
    times the mean of exp(-2 u s - w s**2) over s in [0, 1], for u = centre * d and w = d**2."""
    cdef V u = entry(ERF_TABLE, row, 0) * d, w = d * d, steeper = entry(ERF_TABLE, row, 2)
    cdef V rest = mad(w, ERF_SERIES_3[0], polynomial(u, ERF_SERIES_2))
    rest = mad(u, polynomial(u, ERF_SERIES_0), w * mad(w, rest, polynomial(u, ERF_SERIES_1)))
    cdef Pair line = ordered_sum(entry(ERF_TABLE, row, 1), d)
    return line.hi + mad(d, mad(steeper + 1, rest, steeper), line.lo)


cdef inline Row erf_row(V x, V y) noexcept nogil:
    cdef V a = at_most(magnitude(x), ERF_SATURATED)
    return row_at(bits(mad(a, ERF_DENSITY, ROUNDER)), 0, ERF_BITS)


cdef inline V erf_core(V x, V y, Row row, M *rare) noexcept nogil:
    cdef V a = at_most(magnitude(x), ERF_SATURATED)
    cdef V d = a - entry(ERF_TABLE, row, 0)
    rare[0] = no_lanes()
    return with_sign(erf_by_series(row, d) if TABLES_IN_MEMORY else erf_by_polynomial(row, d), x)
