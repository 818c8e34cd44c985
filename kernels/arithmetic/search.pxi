# any and all along rows. A row ends at the first value that decides it.

cdef inline bint holds(const char *x, Py_ssize_t step, Py_ssize_t n, bint truth) noexcept nogil:
    cdef Py_ssize_t done = 0, i
    cdef uint8_t found
    while step == 1 and done + 4 * LINE <= n:
        found = 0
        for i in range(4 * LINE):
            found |= <uint8_t>x[done + i] if truth else <uint8_t>(x[done + i] == 0)
        if found:
            return True
        done += 4 * LINE
    while done < n:
        found = 0
        if step == 1 and done + 16 <= n:
            for i in range(16):
                found |= (x[done + i] != 0) == truth
        else:
            for i in range(done, min(done + 16, n)):
                found |= (x[i * step] != 0) == truth
        if found:
            return True
        done += 16
    return False


cdef inline void search_rows(const Tile *tile, bint truth) noexcept nogil:
    """A result becomes `truth` if its row holds that value."""
    cdef Py_ssize_t n = tile.n, step = tile.steps[X], row
    cdef Py_ssize_t out_row = tile.row_steps[OUT], x_row = tile.row_steps[X]
    cdef const char *x = tile.data[X]
    cdef char *out = tile.data[OUT]
    for row in range(tile.rows):
        if out[row * out_row] != truth:
            out[row * out_row] = holds(x + row * x_row, step, n, truth) == truth
