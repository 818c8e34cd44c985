# The branches for operands that are not contiguous.

cdef enum:
    BLOCK = 512  # elements in a buffer: three of them stay in the first-level cache


cdef inline Reader reader_for(const char *p, Py_ssize_t step, V *repeated) noexcept nogil:
    if step == 0:
        repeated[0] = splat((<const real *>p)[0])
        return reader(<const char *>repeated, 0)
    return reader(p, step)


cdef void copy_in(real *buffer, const char *p, Py_ssize_t step, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t whole = n - n % LANES, i
    cdef Reader source
    cdef V repeated
    if can_read(step):
        source = reader_for(p, step, &repeated)
        for i from 0 <= i < whole by LANES:
            store(buffer + i, read_at(&source, i))
    else:
        for i from 0 <= i < whole by LANES:
            store(buffer + i, load_strided(p + i * step, step))
    for i in range(whole, n):
        buffer[i] = (<const real *>(p + i * step))[0]


cdef inline const real *gather(
    real *buffer, const char *p, Py_ssize_t step, Py_ssize_t n
) noexcept nogil:
    """n elements in a row: where they are if they are contiguous, else copied to `buffer`."""
    if step == sizeof(real):
        return <const real *>p
    copy_in(buffer, p, step, n)
    return buffer


cdef void scatter(const real *buffer, char *p, Py_ssize_t step, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t size = sizeof(real), whole = n - n % LANES, i, j
    for i from 0 <= i < whole by LANES:
        if step == -size:
            store(<real *>p - i - (LANES - 1), reverse(load(buffer + i)))
        else:
            for j in range(LANES):  # unrolled
                (<real *>(p + (i + j) * step))[0] = buffer[i + j]
    for i in range(whole, n):
        (<real *>(p + i * step))[0] = buffer[i]


cdef inline Py_ssize_t direct(int function, const Span *span, Py_ssize_t start) noexcept nogil:
    """Let the hot loop read the inputs where they are, for as far as it goes."""
    cdef V x_repeated, y_repeated
    cdef Run run
    run.x_reader = reader_for(span.x + start * span.x_step, span.x_step, &x_repeated)
    run.y_reader = reader_for(span.y + start * span.y_step, span.y_step, &y_repeated)
    run.out, run.n = <real *>span.out + start, span.n - start
    run.streaming = span.streaming
    cdef unsigned flags = read_flags()
    start += functions[function].usual_loop(&run, True)
    restore_flags(flags)
    return start


cdef inline void through_buffers(
    int function, const Span *span, Py_ssize_t start, Py_ssize_t n
) noexcept nogil:
    cdef V buffers[3][BLOCK / LANES]
    cdef char *out = span.out + start * span.out_step
    cdef const real *x = gather(<real *>buffers[0], span.x + start * span.x_step, span.x_step, n)
    cdef const real *y = x
    if functions[function].binary:
        y = gather(<real *>buffers[1], span.y + start * span.y_step, span.y_step, n)
    if span.out_step == sizeof(real):
        apply(function, x, y, <real *>out, n, False)
    else:
        apply(function, x, y, <real *>buffers[2], n, False)
        scatter(<real *>buffers[2], out, span.out_step, n)


cdef void strided(int function, const Span *span) noexcept nogil:
    cdef bint readable = (
        span.out_step == sizeof(real) and can_read(span.x_step) and can_read(span.y_step)
    )
    cdef Py_ssize_t start = 0
    if readable and (span.streaming or span.n > 8 * BLOCK):
        start = until_aligned(span.out)
        through_buffers(function, span, 0, start)
    while start < span.n:
        if readable and span.n - start >= 4 * GROUP * LANES:
            start = direct(function, span, start)
        if start < span.n:
            through_buffers(function, span, start, min(<Py_ssize_t>BLOCK, span.n - start))
        start += BLOCK


cdef void constant(int function, const Span *span) noexcept nogil:
    """Every input is broadcast: compute one value and repeat it."""
    cdef real value
    cdef Py_ssize_t i
    apply(function, <real *>span.x, <real *>span.y, &value, 1, False)
    if span.out_step == sizeof(real):
        copy_in(<real *>span.out, <char *>&value, 0, span.n)
    else:
        for i in range(span.n):
            (<real *>(span.out + i * span.out_step))[0] = value


cdef void sequential(int function, const Span *span) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(span.n):
        apply(
            function, <real *>(span.x + i * span.x_step), <real *>(span.y + i * span.y_step),
            <real *>(span.out + i * span.out_step), 1, False,
        )
