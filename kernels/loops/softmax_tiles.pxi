# Brings rows of any layout to softmax, a tile at a time.

from libc.stdlib cimport free, malloc

cdef enum:
    TILE = 16             # rows that are copied together, to use the whole of each cache line
    STRIP = 256           # columns of a tile that are copied together
    TILE_BYTES = 1 << 19  # of a tile that is read by columns, to stay in the second-level cache


cdef void gather_rows(const Rows *rows) noexcept nogil:
    """Copy x, which is not contiguous, to a contiguous `out`, a strip of columns at a time."""
    cdef Py_ssize_t start, row
    for start from 0 <= start < rows.n by STRIP:
        for row in range(rows.count):
            gather(
                <real *>(rows.out + row * rows.out_row) + start,
                rows.x + row * rows.x_row + start * rows.x_step,
                rows.x_step, min(<Py_ssize_t>STRIP, rows.n - start),
            )


cdef void scatter_rows(const Rows *rows) noexcept nogil:
    """Copy a contiguous x to `out`."""
    cdef Py_ssize_t start, row
    for start from 0 <= start < rows.n by STRIP:
        for row in range(rows.count):
            scatter(
                <real *>(rows.x + row * rows.x_row) + start,
                rows.out + row * rows.out_row + start * rows.out_step,
                rows.out_step, min(<Py_ssize_t>STRIP, rows.n - start),
            )


cdef void softmax_tile(
    bint logarithm, bint by_columns, Rows tile, const Rows *scratch
) noexcept nogil:
    """Work in the output if its layout suits; else in scratch memory, and copy from there."""
    cdef Rows work = tile
    if scratch.out != NULL:
        work.out, work.out_row, work.out_step = scratch.out, scratch.out_row, scratch.out_step
        tile.x, tile.x_row, tile.x_step = scratch.out, scratch.out_row, scratch.out_step
    if by_columns:
        softmax_columns(logarithm, &work)
    else:
        if work.x_step != sizeof(real):
            gather_rows(&work)
            work.x, work.x_row = work.out, work.out_row
        softmax_rows(logarithm, &work)
    if scratch.out == NULL:
        return
    if by_columns and tile.out_step == sizeof(real) and tile.n >= LANES:
        gather_rows(&tile)
        return
    if by_columns:  # copy across the rows
        tile = Rows(tile.x, tile.out, tile.x_step, tile.out_step, tile.n,
                    tile.x_row, tile.out_row, tile.count)
    scatter_rows(&tile)


cdef int softmax(bint logarithm, const Rows *rows) noexcept nogil:
    cdef Py_ssize_t size = sizeof(real), height = TILE, first = 0
    cdef bint by_columns = rows.x_row == size and 4 * rows.count >= LANES
    cdef Rows tile = rows[0], scratch = rows[0]
    if by_columns:
        height = TILE_BYTES // (rows.n * VECTOR_BYTES)
        height = LANES * max(1, min(<Py_ssize_t>COLUMN_VECTORS, height))
    height = min(height, rows.count)
    scratch.out = NULL
    if (rows.out_row if by_columns else rows.out_step) != size:
        # Padded: lines of a power of two bytes would compete for the same cache sets.
        scratch.out_row = size if by_columns else (rows.n + LANES) * size
        scratch.out_step = (height + LANES * (height > LANES)) * size if by_columns else size
        scratch.out = <char *>malloc(max(height * scratch.out_row, rows.n * scratch.out_step))
        if scratch.out == NULL:
            return -1
    cdef unsigned flags = read_flags()
    while first < rows.count:
        tile.x, tile.out = rows.x + first * rows.x_row, rows.out + first * rows.out_row
        tile.count = min(height, rows.count - first)
        softmax_tile(logarithm, by_columns, tile, &scratch)
        first += height
    restore_flags(flags)
    free(scratch.out)
    return 0
