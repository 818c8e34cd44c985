# Indexing one axis with an array of integers.

cdef inline void take(const Tile *tile, Py_ssize_t size) noexcept nogil:
    """X has `depth` elements, and Y holds int64 indices. Z[0] is set if one is out of bounds."""
    cdef Py_ssize_t length = tile.depth, x_step = tile.steps[X], index_step = tile.steps[Y], i
    cdef const char *x = tile.data[X]
    cdef const char *indices = tile.data[Y]
    cdef char *out = tile.data[OUT]
    cdef int64_t index
    for i in range(tile.n):
        index = (<const int64_t *>(indices + i * index_step))[0]
        index += length & index >> 63
        if <uint64_t>index >= <uint64_t>length:
            tile.data[Z][0] = True
            return
        memcpy(out + i * size, x + index * x_step, size)
