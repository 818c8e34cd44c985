# Float sums along a row, in NumPy's order. Fewer than 8 values are added in sequence. Up to 128 go
# to 8 interleaved sums, which are joined as a tree before the values left over are added. A longer
# row is split in two, at a multiple of 8.

cdef inline floating block_sum(
    const floating *x, Py_ssize_t step, bint is_dense, Py_ssize_t n
) noexcept nogil:
    """For 8 to 128 values, `step` elements apart."""
    cdef floating sums[8]
    cdef const floating *x8
    cdef Py_ssize_t whole = n - n % 8, i, j
    sums[:] = [-0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0]  # adding it changes nothing
    for i from 0 <= i < whole by 8:
        if is_dense:
            for j in range(8):
                sums[j] += x[(i + j) * step]
        else:  # spelt out, which keeps the compiler from building vectors
            x8 = x + i * step
            sums[0], sums[1] = sums[0] + x8[0], sums[1] + x8[step]
            sums[2], sums[3] = sums[2] + x8[2 * step], sums[3] + x8[3 * step]
            sums[4], sums[5] = sums[4] + x8[4 * step], sums[5] + x8[5 * step]
            sums[6], sums[7] = sums[6] + x8[6 * step], sums[7] + x8[7 * step]
    cdef floating total = (
        ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]))
    )
    for i in range(whole, n):
        total += x[i * step]
    return total


cdef floating pairwise_sum(const floating *x, Py_ssize_t step, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t half = n // 16 * 8
    if n > 128:
        return pairwise_sum(x, step, half) + pairwise_sum(x + half * step, step, n - half)
    if step == 1:
        return block_sum(x, 1, True, n)
    return block_sum(x, -1, True, n) if step == -1 else block_sum(x, step, False, n)


cdef inline void sum_short_rows(const Tile *tile, Py_ssize_t n, floating *unused) noexcept nogil:
    cdef Py_ssize_t step = tile.steps[X], x_row = tile.row_steps[X], out_row = tile.row_steps[OUT]
    cdef const char *x = tile.data[X]
    cdef char *out = tile.data[OUT]
    cdef floating total
    cdef Py_ssize_t row, i
    for row in range(tile.rows):
        total = (<const floating *>(x + row * x_row))[0]
        for i in range(1, n):
            total += (<const floating *>(x + row * x_row + i * step))[0]
        (<floating *>(out + row * out_row))[0] += total


cdef inline void sum_rows(const Tile *tile, floating *unused) noexcept nogil:
    cdef Py_ssize_t row
    if tile.n == 2:
        sum_short_rows(tile, 2, unused)
    elif tile.n == 3:
        sum_short_rows(tile, 3, unused)
    elif tile.n == 4:
        sum_short_rows(tile, 4, unused)
    elif tile.n < 8:
        sum_short_rows(tile, tile.n, unused)
    else:
        for row in range(tile.rows):
            (<floating *>(tile.data[OUT] + row * tile.row_steps[OUT]))[0] += pairwise_sum(
                <const floating *>(tile.data[X] + row * tile.row_steps[X]),
                tile.steps[X] // <Py_ssize_t>sizeof(floating), tile.n,
            )
