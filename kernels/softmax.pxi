# softmax and log_softmax. Every row goes through the same contiguous code, so the order of its sum,
# and hence its result, is the same in any layout.

from libc.stdlib cimport free, malloc

cdef enum:
    TILE = 16  # rows that are gathered together, to use the whole of each cache line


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


cdef int softmax_tiles(bint logarithm, const Rows *rows) noexcept nogil:
    """Copy rows to scratch memory and back, a few columns at a time."""
    cdef Py_ssize_t height = min(<Py_ssize_t>TILE, rows.count), first, start, width, row
    cdef Py_ssize_t pitch = rows.n + LANES  # off a power of two, where rows would share cache sets
    cdef real *scratch = <real *>malloc(height * pitch * sizeof(real))
    if scratch == NULL:
        return -1
    cdef Rows tile
    tile.x = tile.out = <char *>scratch
    tile.x_row = tile.out_row = pitch * sizeof(real)
    tile.n = rows.n
    cdef const real *gathered
    cdef real *part
    for first from 0 <= first < rows.count by TILE:
        tile.count = min(height, rows.count - first)
        for start in range(0, rows.n, 64):
            width = min(64, rows.n - start)
            for row in range(tile.count):
                part = scratch + row * pitch + start
                gathered = gather(
                    part, rows.x + (first + row) * rows.x_row + start * rows.x_step,
                    rows.x_step, width,
                )
                if gathered != part:
                    memcpy(part, gathered, width * sizeof(real))
        softmax_rows(logarithm, &tile)
        for start in range(0, rows.n, 64):
            width = min(64, rows.n - start)
            for row in range(tile.count):
                scatter(
                    scratch + row * pitch + start,
                    rows.out + (first + row) * rows.out_row + start * rows.out_step,
                    rows.out_step, width,
                )
    free(scratch)
    return 0


cdef int softmax(bint logarithm, const Rows *rows) noexcept nogil:
    cdef unsigned flags = read_flags()
    cdef int status = 0
    if rows.x_step == rows.out_step == sizeof(real):
        softmax_rows(logarithm, rows)
    else:
        status = softmax_tiles(logarithm, rows)
    restore_flags(flags)
    return status
