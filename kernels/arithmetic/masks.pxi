# Boolean indexing, of one row. Y is the mask, which is contiguous.

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t value)


cdef inline void add_truth(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    out[0] = x[0] + (y[0] != 0)


cdef inline void count_true(const Tile *tile) noexcept nogil:
    """Writes a Py_ssize_t to OUT."""
    cdef Py_ssize_t done = 0, total = 0, lines, i
    cdef uint8_t counts[<int>LINE]
    cdef uint32_t part
    while done + LINE <= tile.n:
        lines, part = min((tile.n - done) // LINE, 255), 0
        for i in range(LINE):
            counts[i] = 0
        fold_lanes(add_truth, LINE, 1, 1, <char *>counts, tile.data[Y] + done, LINE, lines)
        for i in range(LINE):
            part += counts[i]
        total += part
        done += lines * LINE
    for i in range(done, tile.n):
        total += tile.data[Y][i] != 0
    (<Py_ssize_t *>tile.data[OUT])[0] = total


cdef inline uint64_t truth_bits(const char *mask) noexcept nogil:
    """A bit for each of 64 bytes."""
    cdef uint64_t low = 0x7f7f7f7f7f7f7f7fULL, word, bits = 0, anything = 0
    cdef int i
    for i in range(8):
        memcpy(&word, mask + 8 * i, 8)
        anything |= word
    if not anything:
        return 0
    for i in range(8):
        memcpy(&word, mask + 8 * i, 8)
        word = (((word & low) + low) | word) & ~low  # the top bit of each byte that is not 0
        bits |= word * 0x0002040810204081ULL >> 56 << 8 * i
    return bits


cdef inline void move_masked(const Tile *tile, int size, bint compress) noexcept nogil:
    """Move `depth` elements between the masked places of one array and a packed one.

    Another thread may change the mask meanwhile, so it is not trusted to hold just that many.
    """
    cdef int whole = X if compress else OUT, packed = OUT if compress else X
    cdef Py_ssize_t step = tile.steps[whole], packed_step = tile.steps[packed]
    cdef Py_ssize_t n = tile.n, left = tile.depth, first, i
    cdef const char *mask = tile.data[Y]
    cdef char *next = tile.data[packed]
    cdef char *start
    cdef char repeated[16]
    cdef uint64_t bits
    for first from 0 <= first < n by 64:
        start, bits = tile.data[whole] + first * step, 0
        if first + 64 <= n:
            bits = truth_bits(mask + first)
        else:
            for i in range(n - first):
                bits |= <uint64_t>(mask[first + i] != 0) << i
        if not ~bits and left >= 64 and step == size and packed_step in (0, size):
            if packed_step:
                memcpy(next if compress else start, start if compress else next, 64 * size)
            else:
                memcpy(repeated, next, size)
                for i in range(64):
                    memcpy(start + i * size, repeated, size)
            next += 64 * packed_step
            left -= 64
            continue
        while bits and left:
            if compress:
                memcpy(next, start + lowest_bit(bits) * step, size)
            else:
                memcpy(start + lowest_bit(bits) * step, next, size)
            next += packed_step
            left -= 1
            bits &= bits - 1
