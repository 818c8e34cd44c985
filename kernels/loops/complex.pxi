# Runs the functions of complex numbers over memory, in any layout.

cdef void complex_absolute(int hypot, const Span *span) noexcept nogil:
    """hypot of the parts. Like NumPy's, it raises no flag."""
    cdef Span parts = span[0]
    cdef unsigned flags = read_flags()
    parts.y += sizeof(real)
    strided(hypot, &parts)
    restore_flags(flags)


cdef inline void store_complex(real *out, Complex z) noexcept nogil:
    store(out, zip_lower(z.re, z.im))
    store(out + LANES, zip_upper(z.re, z.im))


cdef void complex_exp_vectors(const V *x, const V *y, real *out, Py_ssize_t count) noexcept nogil:
    cdef M rare[BLOCK / LANES]
    cdef M any_rare = no_lanes()
    cdef Py_ssize_t i, j
    cdef Complex z
    cdef unsigned flags = read_flags(), left
    for i in range(count):
        store_complex(out + 2 * LANES * i, complex_exp_core(x[i], y[i], &rare[i]))
        any_rare |= rare[i]
    restore_flags(flags)
    for i in range(count if lane_set(any_rare) else 0):
        left = lane_set(rare[i])
        if left:
            z = complex_exp_rare(x[i], y[i], rare[i])
        while left:
            j = lowest_bit(left)
            left &= left - 1
            out[2 * (LANES * i + j)], out[2 * (LANES * i + j) + 1] = lane(z.re, j), lane(z.im, j)


cdef void complex_exp(int unused, const Span *span) noexcept nogil:
    cdef V buffers[4][BLOCK / LANES]
    cdef real *results = <real *>buffers[2]
    cdef Py_ssize_t size = 2 * sizeof(real), start, n, count, i
    cdef char *out
    cdef bint is_direct
    for start from 0 <= start < span.n by BLOCK:
        n, out = min(<Py_ssize_t>BLOCK, span.n - start), span.out + start * span.out_step
        count, is_direct = (n + LANES - 1) // LANES, span.out_step == size and n % LANES == 0
        for i in range(2):
            buffers[i][count - 1] = splat(0)
            copy_in(<real *>buffers[i], span.x + start * span.x_step + i * sizeof(real),
                    span.x_step, n)
        complex_exp_vectors(buffers[0], buffers[1], <real *>out if is_direct else results, count)
        for i in range(0 if is_direct else n):
            memcpy(out + i * span.out_step, results + 2 * i, size)
