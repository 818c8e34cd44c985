# Boolean indexing. Y is the mask, which is contiguous.

cdef extern from * nogil:
    """
    #ifdef __AVX512F__
    #include <immintrin.h>
    #define MOVES_LINES 1
    #define MOVE_LINE(bits, lanes) \
        if (compress) \
            _mm512_mask_storeu_epi##bits(packed, (1u << __builtin_popcount(lanes)) - 1, \
                _mm512_maskz_compress_epi##bits(lanes, _mm512_loadu_si512(line))); \
        else \
            _mm512_mask_storeu_epi##bits(line, lanes, \
                _mm512_maskz_expandloadu_epi##bits(lanes, packed));
    static CYTHON_INLINE void move_line(
            char *line, char *packed, unsigned m, int size, int compress) {
        if (size == 16) m = (m & 1) * 3 | (m & 2) * 6 | (m & 4) * 12 | (m & 8) * 24;
        if (size == 4) { MOVE_LINE(32, m) } else { MOVE_LINE(64, m) }
    }
    #else
    #define MOVES_LINES 0
    #define move_line(line, packed, m, size, compress)
    #endif
    """
    # Between the chosen elements of a cache line and a packed run. For sizes of 4, 8 and 16.
    bint MOVES_LINES
    void move_line(char *line, char *packed, unsigned chosen, int size, bint compress)
    int lowest_bit "__builtin_ctzll"(uint64_t value)
    int count_bits "__builtin_popcountll"(uint64_t value)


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


cdef struct Packed:
    char *next
    Py_ssize_t step, left


cdef inline void move_64(
    char *start, Py_ssize_t step, uint64_t bits, bint is_whole, Packed *packed, Py_ssize_t size,
    bint compress,
) noexcept nogil:
    """is_whole: whether there are 64 elements side by side, and the packed ones are so or one."""
    cdef int lanes = LINE // size if size in (4, 8, 16) else 0, i
    cdef uint64_t chosen
    if is_whole and not ~bits and packed.left >= 64:
        if packed.step:
            memcpy(packed.next if compress else start, start if compress else packed.next,
                   64 * size)
        else:
            for i in range(64 * size // LINE):
                memcpy(start + i * LINE, packed.next, LINE)
        packed.next += 64 * packed.step
        packed.left -= 64
    elif MOVES_LINES and lanes and is_whole and 2 * size <= count_bits(bits) <= packed.left:
        packed.left -= count_bits(bits)
        for i from 0 <= i < 64 by lanes:
            chosen = bits >> i & (1 << lanes) - 1
            move_line(start + i * size, packed.next, chosen, size, compress)
            packed.next += count_bits(chosen) * packed.step
    else:
        while bits and packed.left:
            if compress:
                memcpy(packed.next, start + lowest_bit(bits) * step, size)
            else:
                memcpy(start + lowest_bit(bits) * step, packed.next, size)
            packed.next += packed.step
            packed.left -= 1
            bits &= bits - 1


cdef inline void move_masked(const Tile *tile, Py_ssize_t size, bint compress) noexcept nogil:
    """Move `depth` elements between the masked places of one array and a packed one.

    Another thread may change the mask meanwhile, so it is not trusted to hold just that many.
    """
    cdef int whole = X if compress else OUT, other = OUT if compress else X
    cdef Packed packed = Packed(tile.data[other], tile.steps[other], tile.depth)
    cdef Py_ssize_t step = tile.steps[whole], n = tile.n, row, first, i
    cdef bint is_dense = step == size and packed.step in (0, size)
    cdef const char *mask
    cdef char *start
    cdef char repeated[<int>LINE]
    cdef uint64_t bits
    if not compress and not packed.step:
        for i from 0 <= i < LINE by size:
            memcpy(repeated + i, packed.next, size)
        packed.next = repeated
    for row in range(tile.rows):
        start, mask = tile.data[whole] + row * tile.row_steps[whole], tile.data[Y] + row * n
        for first from 0 <= first < n by 64:
            if first + 64 <= n:
                bits = truth_bits(mask + first)
            else:
                bits = 0
                for i in range(n - first):
                    bits |= <uint64_t>(mask[first + i] != 0) << i
            move_64(start + first * step, step, bits, is_dense and first + 64 <= n, &packed, size,
                    compress)
