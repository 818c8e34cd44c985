# Integer matrix products, for which there is no BLAS. They wrap around, so the order is free.
#
# OUT has `rows` rows and n columns, and X has `depth` columns.

cdef enum:
    PANEL_DEPTH = 128
    PANEL_BYTES = 128  # of each row of a panel


cdef inline integer *at(
    const Tile *tile, int operand, Py_ssize_t row, Py_ssize_t column, integer *unused
) noexcept nogil:
    return <integer *>(
        tile.data[operand] + row * tile.row_steps[operand] + column * tile.steps[operand]
    )


cdef inline void by_dot_products(const Tile *tile, integer *unused) noexcept nogil:
    cdef Py_ssize_t x_step = tile.steps[X], y_step = tile.row_steps[Y], row, column, k
    cdef const char *x
    cdef const char *y
    cdef integer total
    for row in range(tile.rows):
        for column in range(tile.n):
            x, y = <char *>at(tile, X, row, 0, unused), <char *>at(tile, Y, 0, column, unused)
            total = 0
            if x_step == y_step == sizeof(integer):
                for k in range(tile.depth):
                    total += (<const integer *>x)[k] * (<const integer *>y)[k]
            else:
                for k in range(tile.depth):
                    total += (<integer *>(x + k * x_step))[0] * (<integer *>(y + k * y_step))[0]
            at(tile, OUT, row, column, unused)[0] = total


cdef inline void by_panel(
    const Tile *tile, Py_ssize_t first_k, Py_ssize_t first_column, integer *unused
) noexcept nogil:
    """Copy a panel of Y to the first-level cache, and add its products with every row of X."""
    cdef Py_ssize_t lanes = PANEL_BYTES // sizeof(integer), row, k, j
    cdef Py_ssize_t depth = min(<Py_ssize_t>PANEL_DEPTH, tile.depth - first_k)
    cdef Py_ssize_t width = min(lanes, tile.n - first_column)
    cdef Lanes panel_room[PANEL_DEPTH * PANEL_BYTES / 512]
    cdef Lanes sums_room
    cdef integer *panel = <integer *>panel_room
    cdef integer *sums = <integer *>sums_room.bytes
    cdef integer *out
    cdef integer factor
    for k in range(depth):
        for j in range(lanes):
            panel[k * lanes + j] = 0
        for j in range(width):
            panel[k * lanes + j] = at(tile, Y, first_k + k, first_column + j, unused)[0]
    for row in range(tile.rows):
        for j in range(lanes):
            sums[j] = 0
        for k in range(depth):
            factor = at(tile, X, row, first_k + k, unused)[0]
            for j in range(lanes):
                sums[j] += factor * panel[k * lanes + j]
        for j in range(width):
            out = at(tile, OUT, row, first_column + j, unused)
            out[0] = sums[j] + (out[0] if first_k else 0)


cdef inline void multiply_matrices(const Tile *tile, integer *unused) noexcept nogil:
    cdef Py_ssize_t lanes = PANEL_BYTES // sizeof(integer), k, column
    if tile.n < 8 or tile.depth < 4 or tile.rows < 2:
        by_dot_products(tile, unused)
        return
    for k from 0 <= k < tile.depth by PANEL_DEPTH:
        for column from 0 <= column < tile.n by lanes:
            by_panel(tile, k, column, unused)
