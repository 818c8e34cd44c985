# np.where, without a branch. X is the condition. Floats pass through as integers of their size.

cdef inline void choose(
    integer *out, const char *condition, const integer *y, const integer *z
) noexcept nogil:
    cdef integer if_true = y[0], if_false = z[0]
    out[0] = if_false ^ ((if_true ^ if_false) & -<integer>(condition[0] != 0))


cdef inline void select(const Tile *tile, integer *unused) noexcept nogil:
    map_tile(<Element>choose[integer], sizeof(integer), 1, sizeof(integer), sizeof(integer), tile)
