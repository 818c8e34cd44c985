# softmax and log_softmax. Every row goes through the same contiguous code, so the order of its sum,
# and hence its result, is the same in any layout.

from libc.stdlib cimport free, malloc

cdef enum:
    TILE = 16  # rows that are gathered together, to use the whole of each cache line
    STRIP = 256  # columns of a tile that are copied together


cdef inline V exp_below_one(V x) noexcept nogil:
    """exp(x) for x <= 0."""
    cdef M far = less(x, -EXP_LIMIT)
    cdef V result = unscale(exp_scaled(x, x, False))
    if seldom(lane_set(far)):
        x = at_least(x, -EXP_SATURATED)
        return choose(far, unscale_widely(exp_scaled(x, x, False), x), result)
    return result


cdef inline void softmax_row(
    bint logarithm, const real *x, real *out, Py_ssize_t n
) noexcept nogil:
    cdef Py_ssize_t whole = (n - 1) // LANES * LANES, start, i
    cdef M live = first_lanes(n - whole)
    cdef V last = load_lanes(x + whole, live, -<real>INFINITY)
    cdef V tops = last, terms, sums
    for i from 0 <= i < whole by LANES:
        tops = at_least(load(x + i), tops)
    cdef real top = max_of_lanes(tops)

    last -= top
    cdef V last_terms = choose(live, exp_below_one(choose(live, last, 0)), 0)
    cdef double total = sum_of_lanes(last_terms)
    for start from 0 <= start < whole by BLOCK:  # short partial sums keep float32's error small
        sums = splat(0)
        for i from start <= i < min(start + BLOCK, whole) by LANES:
            terms = exp_below_one(load(x + i) - top)
            sums += terms
            if not logarithm:
                store(out + i, terms)
        total += sum_of_lanes(sums)

    cdef real norm = log(total) if logarithm else 1 / total
    if logarithm:
        for i from 0 <= i < whole by LANES:
            store(out + i, load(x + i) - top - norm)
        store_lanes(out + whole, live, last - norm)
    else:
        for i from 0 <= i < whole by LANES:
            store(out + i, load(out + i) * norm)
        store_lanes(out + whole, live, last_terms * norm)


cdef void softmax_rows(bint logarithm, const Rows *rows) noexcept nogil:
    cdef Py_ssize_t row
    cdef real *x
    cdef real *out
    for row in range(rows.count):
        x, out = <real *>(rows.x + row * rows.x_row), <real *>(rows.out + row * rows.out_row)
        if logarithm:
            softmax_row(True, x, out, rows.n)
        else:
            softmax_row(False, x, out, rows.n)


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


cdef void softmax_tile(bint logarithm, Rows tile, char *scratch, Py_ssize_t pitch) noexcept nogil:
    """Work in `scratch` if there is any, else in the output, which is then contiguous."""
    cdef Rows work = tile
    if scratch != NULL:
        work.out, work.out_row = scratch, pitch
    if work.x_step != sizeof(real):
        gather_rows(&work)
        work.x, work.x_row = work.out, work.out_row
    softmax_rows(logarithm, &work)
    if scratch != NULL:
        tile.x, tile.x_row = scratch, pitch
        scatter_rows(&tile)


cdef int softmax(bint logarithm, const Rows *rows) noexcept nogil:
    # Rows of a power of two bytes would compete for the same cache sets.
    cdef Py_ssize_t pitch = (rows.n + LANES) * sizeof(real), first
    cdef char *scratch = NULL
    cdef Rows tile = rows[0]
    if rows.out_step != sizeof(real):
        scratch = <char *>malloc(min(<Py_ssize_t>TILE, rows.count) * pitch)
        if scratch == NULL:
            return -1
    cdef unsigned flags = read_flags()
    for first from 0 <= first < rows.count by TILE:
        tile.x, tile.out = rows.x + first * rows.x_row, rows.out + first * rows.out_row
        tile.count = min(<Py_ssize_t>TILE, rows.count - first)
        softmax_tile(logarithm, tile, scratch, pitch)
    restore_flags(flags)
    free(scratch)
    return 0
