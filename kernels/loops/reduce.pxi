# Folds the values of X into the running results in OUT, of which `size` is the size in bytes.

cdef inline void fold_once(
    Element step, int lanes, int size, int x_size, char *results, const char *x
) noexcept nogil:
    each_lane(step, lanes, results, size, results, size, x, x_size, x, 0)


cdef inline void fold_lanes(
    Element step, int lanes, int size, int x_size, char *out, const char *x, Py_ssize_t x_step,
    Py_ssize_t count,
) noexcept nogil:
    """Fold `count` runs of contiguous values, `x_step` bytes apart, into `lanes` results."""
    cdef Lanes results
    cdef Py_ssize_t i
    copy_lanes(lanes, results.bytes, size, out, size)
    for i in range(count):
        fold_once(step, lanes, size, x_size, results.bytes, x + i * x_step)
    copy_lanes(lanes, out, size, results.bytes, size)


cdef inline void reduce_columns(
    Element step, int size, int x_size, const Tile *tile
) noexcept nogil:
    """A result for each column. It meets its values in the order of the rows, as in NumPy."""
    cdef Py_ssize_t n = tile.n, x_row = tile.row_steps[X], first, rows, i
    cdef Py_ssize_t x_step = tile.steps[X], out_step = tile.steps[OUT]
    cdef int lanes = LINE // size, few = lanes // 4
    cdef Py_ssize_t band = 4 if n * x_size > 2048 else 16  # rows that are read side by side
    cdef char *out = tile.data[OUT]
    cdef const char *x
    for first from 0 <= first < tile.rows by band:
        x, rows, i = tile.data[X] + first * x_row, min(band, tile.rows - first), 0
        if x_step == x_size and out_step == size:
            while i + lanes <= n:
                fold_lanes(step, lanes, size, x_size, out + i * size, x + i * x_size, x_row, rows)
                i += lanes
            while i + few <= n:
                fold_lanes(step, few, size, x_size, out + i * size, x + i * x_size, x_row, rows)
                i += few
        while i < n:
            fold_lanes(step, 1, size, x_size, out + i * out_step, x + i * x_step, x_row, rows)
            i += 1


cdef inline void halve(Element merge, int half, int lanes, int size, char *results) noexcept nogil:
    if half < lanes:
        fold_once(merge, half, size, size, results, results + half * size)


cdef inline void fold_contiguous(
    Element step, Element merge, int size, int x_size, int lanes, char *out, const char *x,
    Py_ssize_t n, const char *identity,
) noexcept nogil:
    """Two sets of results take turns, so that neither waits for its last step."""
    cdef Lanes even, odd
    cdef Py_ssize_t i = 0
    copy_lanes(lanes, even.bytes, size, identity, 0)
    copy_lanes(lanes, odd.bytes, size, identity, 0)
    while i + 2 * lanes <= n:
        fold_once(step, lanes, size, x_size, even.bytes, x + i * x_size)
        fold_once(step, lanes, size, x_size, odd.bytes, x + (i + lanes) * x_size)
        i += 2 * lanes
    if i + lanes <= n:
        fold_once(step, lanes, size, x_size, even.bytes, x + i * x_size)
        i += lanes
    fold_once(merge, lanes, size, size, even.bytes, odd.bytes)
    halve(merge, 32, lanes, size, even.bytes)
    halve(merge, 16, lanes, size, even.bytes)
    halve(merge, 8, lanes, size, even.bytes)
    halve(merge, 4, lanes, size, even.bytes)
    halve(merge, 2, lanes, size, even.bytes)
    halve(merge, 1, lanes, size, even.bytes)
    fold_lanes(step, 1, size, x_size, out, x + i * x_size, x_size, n - i)
    merge(out, out, even.bytes, x)


cdef inline void fold_strided(
    Element step, Element merge, int size, char *out, const char *x, Py_ssize_t x_step,
    Py_ssize_t n, const char *identity,
) noexcept nogil:
    cdef uint64_t a = 0, b = 0, c = 0, d = 0  # room for four results
    cdef Py_ssize_t i
    memcpy(&a, identity, size)
    b = c = d = a
    for i in range(n // 4):
        step(<char *>&a, <char *>&a, x, x)
        step(<char *>&b, <char *>&b, x + x_step, x)
        step(<char *>&c, <char *>&c, x + 2 * x_step, x)
        step(<char *>&d, <char *>&d, x + 3 * x_step, x)
        x += 4 * x_step
    for i in range(n % 4):
        step(<char *>&a, <char *>&a, x + i * x_step, x)
    merge(<char *>&a, <char *>&a, <char *>&b, x)
    merge(<char *>&c, <char *>&c, <char *>&d, x)
    merge(<char *>&a, <char *>&a, <char *>&c, x)
    merge(out, out, <char *>&a, x)


cdef inline void reduce_rows(
    Element step, Element merge, int size, int x_size, const Tile *tile
) noexcept nogil:
    """A result for each row, for operations whose order is free. Y points to their identity.

    `merge` joins two results.
    """
    cdef Py_ssize_t n = tile.n, x_step = tile.steps[X], row
    cdef Py_ssize_t out_row = tile.row_steps[OUT], x_row = tile.row_steps[X]
    cdef int lanes = LINE // x_size
    cdef const char *identity = tile.data[Y]
    cdef const char *x = tile.data[X] + min((n - 1) * x_step, 0)
    cdef char *out = tile.data[OUT]
    x_step = max(x_step, -x_step)
    for row in range(tile.rows):
        if n < 8:
            fold_lanes(step, 1, size, x_size, out, x, x_step, n)
        elif x_step == x_size and n >= 2 * lanes:
            fold_contiguous(step, merge, size, x_size, lanes, out, x, n, identity)
        else:
            fold_strided(step, merge, size, out, x, x_step, n, identity)
        out += out_row
        x += x_row
