# float16 to float32 and back, in integer arithmetic, so that every target has it.

cdef union FloatBits:
    float value
    uint32_t bits

cdef enum:
    REBIAS = (127 - 15) << 23
    INFINITE = 0x7f800000
    HALF_INFINITE = 0x7c00
    HALF_NORMAL = 0x38800000  # the least normal float16, as a float32
    HALF_OVERFLOWS = 0x477ff000  # the least float32 that rounds to infinity

cdef extern from *:
    """
    static void raise_by_squaring(float value) {
        volatile float factor = value;
        factor = factor * factor;
    }
    """
    void raise_by_squaring(float value) noexcept nogil


cdef inline void widen_half(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    cdef uint32_t half = (<const uint16_t *>x)[0], size = half & 0x7fff
    cdef FloatBits subnormal
    subnormal.value = <float><int32_t>size * <float>(2.0**-24)
    cdef uint32_t normal = (size << 13) + (2 * REBIAS if size >= HALF_INFINITE else REBIAS)
    (<uint32_t *>out)[0] = (subnormal.bits if size < 0x400 else normal) | (half & 0x8000) << 16


cdef inline uint32_t subnormal_shift(uint32_t size) noexcept nogil:
    """By how many bits the significand is longer than that of the subnormal float16."""
    return min(<uint32_t>126 - (min(size, <uint32_t>HALF_NORMAL) >> 23), <uint32_t>31)


cdef inline void narrow_half(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    cdef uint32_t bits = (<const uint32_t *>x)[0], size = bits & 0x7fffffff
    cdef bint tiny = size < HALF_NORMAL
    cdef uint32_t shift = subnormal_shift(size)
    cdef uint32_t digits = (size & 0x7fffff) | 0x800000 if tiny else size - REBIAS
    cdef uint32_t to_even = (<uint32_t>1 << shift - 1) - 1 + (digits >> shift & 1)
    cdef uint32_t rounded = (digits + to_even) >> shift
    cdef uint32_t nan = HALF_INFINITE | max(size >> 13 & 0x3ff, <uint32_t>1)
    cdef uint32_t half = nan if size > INFINITE else min(rounded, <uint32_t>HALF_INFINITE)
    (<uint16_t *>out)[0] = half | (bits >> 16 & 0x8000)


cdef inline void note_flags(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    """Bit 0 is for overflow, and bit 1 for underflow."""
    cdef uint32_t size = (<const uint32_t *>y)[0] & 0x7fffffff
    cdef uint32_t lost = ((size & 0x7fffff) | 0x800000) << 32 - subnormal_shift(size)
    cdef uint32_t overflow = size - HALF_OVERFLOWS < <uint32_t>(INFINITE - HALF_OVERFLOWS)
    cdef uint32_t underflow = (size - 1 < <uint32_t>(HALF_NORMAL - 1)) & (lost != 0)
    (<uint32_t *>out)[0] = (<const uint32_t *>x)[0] | overflow | underflow << 1


cdef inline void from_half(const Tile *tile) noexcept nogil:
    map_tile(widen_half, 4, 2, 0, 0, tile, False)


cdef inline void to_half(const Tile *tile) noexcept nogil:
    """X is contiguous, over the rows too."""
    cdef Py_ssize_t n = tile.n * tile.rows, whole = n - n % 16, i
    cdef uint32_t found[16]
    map_tile(narrow_half, 2, 4, 0, 0, tile, False)
    for i in range(16):
        found[i] = 0
    fold_lanes(note_flags, 16, 4, 4, <char *>found, tile.data[X], LINE, whole // 16)
    fold_lanes(note_flags, 1, 4, 4, <char *>found, tile.data[X] + 4 * whole, 4, n - whole)
    for i in range(1, 16):
        found[0] |= found[i]
    if found[0] & 1:
        raise_by_squaring(1e30)
    if found[0] & 2:
        raise_by_squaring(1e-30)
