# Applies an element function to a tile. All sizes are constants; 0 stands for "no such input".

cdef inline const char *row_of(
    const Tile *tile, int operand, Py_ssize_t row, int size, int lanes, Lanes *repeated
) noexcept nogil:
    """A broadcast value is repeated in a buffer, so that one loop serves it and arrays alike."""
    cdef const char *start = tile.data[operand] + row * tile.row_steps[operand] if size else NULL
    if not size or tile.steps[operand]:
        return start
    if row == 0 or tile.row_steps[operand]:
        copy_lanes(lanes, repeated.bytes, size, start, 0)
    return repeated.bytes


cdef inline void map_contiguous(
    Element element, int out_size, int x_size, int y_size, int z_size, int lanes, const Tile *tile
) noexcept nogil:
    cdef Py_ssize_t n = tile.n, last = n - lanes, row, i, advance, stop
    cdef Py_ssize_t x_step = tile.steps[X]
    cdef Py_ssize_t y_step = tile.steps[Y] if y_size else 0
    cdef Py_ssize_t z_step = tile.steps[Z] if z_size else 0
    cdef Lanes x_repeated, y_repeated, z_repeated
    cdef const char *x
    cdef const char *y
    cdef const char *z
    cdef const char *xs
    cdef const char *ys
    cdef const char *zs
    cdef char *out
    cdef bint in_place
    for row in range(tile.rows):
        out = tile.data[OUT] + row * tile.row_steps[OUT]
        x = row_of(tile, X, row, x_size, lanes, &x_repeated)
        y = row_of(tile, Y, row, y_size, lanes, &y_repeated) if y_size else x
        z = row_of(tile, Z, row, z_size, lanes, &z_repeated) if z_size else x
        i = 0
        if last >= 0:
            # Unless in place, some elements may be done twice: at the start to align the widest
            # operand, and at the end to finish with a whole vector.
            in_place = (out == x) | (out == y) | (out == z)
            advance = lanes
            if n >= 8 * lanes and not in_place:
                if x_size > out_size and x_step:
                    advance -= <size_t>x % LINE // x_size
                else:
                    advance -= <size_t>out % LINE // out_size
            stop = last if advance == lanes else 0
            while True:
                xs, ys, zs = x + i * x_step, y + i * y_step, z + i * z_step
                while likely(i <= stop):
                    each_lane(
                        element, lanes, out + i * out_size, out_size, xs, x_size, ys, y_size,
                        zs, z_size,
                    )
                    xs, ys, zs = xs + lanes * x_step, ys + lanes * y_step, zs + lanes * z_step
                    i += lanes
                if stop != last:
                    i, stop = advance, last
                elif i == n or in_place:
                    break
                else:
                    i = last
        while i + lanes // 4 <= n:
            each_lane(
                element, lanes // 4, out + i * out_size, out_size, x + i * x_step, x_size,
                y + i * y_step, y_size, z + i * z_step, z_size,
            )
            i += lanes // 4
        while i < n:
            element(out + i * out_size, x + i * x_step, y + i * y_step, z + i * z_step)
            i += 1


cdef inline void map_strided(
    Element element, int inputs, int out_size, int gathers, const Tile *tile
) noexcept nogil:
    """Up to `gathers` inputs of a contiguous output, and of its size, are gathered into vectors."""
    cdef int lanes = 8
    cdef Py_ssize_t n = tile.n, out_step = tile.steps[OUT], x_step = tile.steps[X], row, left, i
    cdef Py_ssize_t y_step = tile.steps[Y] if inputs > 1 else 0
    cdef Py_ssize_t z_step = tile.steps[Z] if inputs > 2 else 0
    cdef char *x
    cdef char *y
    cdef char *z
    cdef char *out
    for row in range(tile.rows):
        out = tile.data[OUT] + row * tile.row_steps[OUT]
        x = tile.data[X] + row * tile.row_steps[X]
        y = tile.data[Y] + row * tile.row_steps[Y] if inputs > 1 else x
        z = tile.data[Z] + row * tile.row_steps[Z] if inputs > 2 else x
        left = n
        while gathers and left >= lanes and out_step == out_size:
            if not y_step and not z_step:
                each_lane(element, lanes, out, out_size, x, x_step, y, 0, z, 0)
            elif inputs == 2 and not x_step:
                each_lane(element, lanes, out, out_size, x, 0, y, y_step, z, 0)
            elif inputs == 2 and x_step == y_step == -out_size:
                each_lane(element, lanes, out, out_size, x, -out_size, y, -out_size, z, 0)
            elif inputs <= gathers:
                each_lane(element, lanes, out, out_size, x, x_step, y, y_step, z, z_step)
            else:
                break
            out, x = out + lanes * out_size, x + lanes * x_step
            y, z, left = y + lanes * y_step, z + lanes * z_step, left - lanes
        for i in range(left // 4):
            element(out, x, y, z)
            element(out + out_step, x + x_step, y + y_step, z + z_step)
            element(out + 2 * out_step, x + 2 * x_step, y + 2 * y_step, z + 2 * z_step)
            element(out + 3 * out_step, x + 3 * x_step, y + 3 * y_step, z + 3 * z_step)
            out, x, y, z = out + 4 * out_step, x + 4 * x_step, y + 4 * y_step, z + 4 * z_step
        for i in range(left % 4):
            element(out, x, y, z)
            out, x, y, z = out + out_step, x + x_step, y + y_step, z + z_step


cdef inline bint is_dense(const Tile *tile, int operand, int size) noexcept nogil:
    return size == 0 or tile.steps[operand] == size or tile.steps[operand] == 0


cdef inline void map_tile(
    Element element, int out_size, int x_size, int y_size, int z_size, const Tile *tile,
    int gathers,
) noexcept nogil:
    cdef int lanes = LINE // min(out_size, x_size)
    if (tile.steps[OUT] == out_size and tile.n >= lanes // 4 and is_dense(tile, X, x_size)
            and is_dense(tile, Y, y_size) and is_dense(tile, Z, z_size)):
        map_contiguous(element, out_size, x_size, y_size, z_size, lanes, tile)
    else:
        map_strided(element, 1 + (y_size > 0) + (z_size > 0), out_size, gathers, tile)
