# np.where, without a branch. X is the condition. Floats pass through as integers of their size.

cdef inline void choose(
    integer *out, const char *condition, const integer *y, const integer *z
) noexcept nogil:
    cdef integer if_true = y[0], if_false = z[0]
    out[0] = if_true if condition[0] else if_false


cdef inline void select(const Tile *tile, integer *unused) noexcept nogil:
    cdef int size = sizeof(integer)
    map_tile(<Element>choose[integer], size, 1, size, size, tile, False)
