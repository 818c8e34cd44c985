# Copies and fills, of any type.

cdef inline void copy_16(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    memcpy(out, x, 16)


cdef inline void copy_reversed(const Tile *tile, int size) noexcept nogil:
    cdef Py_ssize_t lanes = LINE // size, last = tile.n - lanes, row, i, start
    cdef const char *x
    cdef char *out
    for row in range(tile.rows):
        out, x = tile.data[OUT] + row * tile.row_steps[OUT], tile.data[X] + row * tile.row_steps[X]
        for i from 0 <= i < last + lanes by lanes:
            start = min(i, last)
            copy_lanes(lanes, out + start * size, size, x - start * size, -size)


cdef inline void copy(const Tile *tile, int size) noexcept nogil:
    cdef Py_ssize_t row
    if tile.steps[OUT] == tile.steps[X] == size and tile.n * size >= 2048:
        for row in range(tile.rows):
            memcpy(
                tile.data[OUT] + row * tile.row_steps[OUT], tile.data[X] + row * tile.row_steps[X],
                tile.n * size,
            )
    elif size in (4, 8) and tile.steps[OUT] == -tile.steps[X] == size and tile.n >= LINE // size:
        copy_reversed(tile, size)
    elif size == 1:
        map_tile(copy_1, 1, 1, 0, 0, tile, 0)
    elif size == 2:
        map_tile(copy_2, 2, 2, 0, 0, tile, 0)
    elif size == 4:
        map_tile(copy_4, 4, 4, 0, 0, tile, 0)
    elif size == 8:
        map_tile(copy_8, 8, 8, 0, 0, tile, 0)
    else:
        map_strided(copy_16, 1, 16, 0, tile)
