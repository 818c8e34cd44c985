# Runs a function over memory: the hot loop, the rare lanes, and a buffer for other strides.

cdef enum:
    BACKLOG = 32   # vectors with rare lanes that the hot loop can note before it must stop
    BLOCK = 512    # elements in a buffer: three of them stay in the first-level cache

cdef struct Run:
    const real *x
    const real *y
    real *out
    Py_ssize_t n

cdef struct Unfinished:
    V x
    V y
    M lanes
    real *out

cdef struct Backlog:
    int count
    Unfinished vectors[BACKLOG]

ctypedef V (*Core)(V, V, M *) noexcept nogil
ctypedef V (*Rare)(V, V, M) noexcept nogil
ctypedef Py_ssize_t (*Sweep)(const Run *, Backlog *) noexcept nogil

cdef struct Function:
    Sweep sweep
    Rare rare
    bint binary

cdef Function functions[FUNCTIONS]


cdef inline void note(Backlog *backlog, V x, V y, M lanes, real *out) noexcept nogil:
    cdef Unfinished *vector = &backlog.vectors[backlog.count]
    vector.x, vector.y, vector.lanes, vector.out = x, y, lanes, out
    backlog.count += lane_set(lanes) != 0


cdef inline Py_ssize_t sweep(Core core, bint binary, const Run *run, Backlog *backlog) noexcept nogil:
    """Apply `core` until the end or a full backlog, and return the number of elements done.

    The loop calls nothing, so constants and tables stay in registers. It takes two vectors at a
    time, and the compiler interleaves their chains of dependent instructions.
    """
    cdef const real *x = run.x
    cdef const real *y = run.y
    cdef real *out = run.out
    cdef Py_ssize_t n = run.n, i = 0
    cdef V x0, x1, y0, y1, first, second
    cdef M rare0, rare1, live
    while i + 2 * LANES <= n:
        x0, x1 = load(x + i), load(x + i + LANES)
        y0 = load(y + i) if binary else x0
        y1 = load(y + i + LANES) if binary else x1
        first, second = core(x0, y0, &rare0), core(x1, y1, &rare1)
        store(out + i, first)
        store(out + i + LANES, second)
        i += 2 * LANES
        if seldom(lane_set(rare0 | rare1)):
            note(backlog, x0, y0, rare0, out + i - 2 * LANES)
            note(backlog, x1, y1, rare1, out + i - LANES)
            if backlog.count > BACKLOG - 2:
                return i
    while i < n:
        live = first_lanes(n - i)
        x0 = load_lanes(x + i, live, 0.5)
        y0 = load_lanes(y + i, live, 0.5) if binary else x0
        store_lanes(out + i, live, core(x0, y0, &rare0))
        if seldom(lane_set(rare0)):
            note(backlog, x0, y0, rare0, out + i)
        i += LANES
    return n


cdef void apply(int function, const real *x, const real *y, real *out, Py_ssize_t n) noexcept nogil:
    cdef Run run
    cdef Backlog backlog
    cdef Unfinished *vector
    cdef Py_ssize_t done = 0
    cdef unsigned flags
    cdef int i
    while done < n:
        backlog.count = 0
        flags = read_flags()
        run = Run(x + done, y + done, out + done, n - done)
        done += functions[function].sweep(&run, &backlog)
        restore_flags(flags)
        for i in range(backlog.count):
            vector = &backlog.vectors[i]
            store_lanes(
                vector.out, vector.lanes, functions[function].rare(vector.x, vector.y, vector.lanes)
            )


cdef void contiguous(int function, const Span *span) noexcept nogil:
    apply(function, <real *>span.x, <real *>span.y, <real *>span.out, span.n)


cdef void aligning(int function, const Span *span) noexcept nogil:
    """For contiguous operands of many vectors: no store is to straddle two cache lines."""
    cdef Py_ssize_t head = -<size_t>span.out % VECTOR_BYTES // sizeof(real)
    cdef real *x = <real *>span.x
    cdef real *y = <real *>span.y
    cdef real *out = <real *>span.out
    apply(function, x, y, out, head)
    apply(function, x + head, y + head, out + head, span.n - head)


cdef const real *gather(real *buffer, const char *p, Py_ssize_t step, Py_ssize_t n) noexcept nogil:
    """n elements in a row: where they are if they are contiguous, else copied to `buffer`."""
    cdef const real *source = <const real *>p
    cdef Py_ssize_t size = sizeof(real), whole = n - n % LANES, i
    if step == size:
        return source
    if step == -size:
        for i from 0 <= i < whole by LANES:
            store(buffer + i, reverse(load(source - i - (LANES - 1))))
    elif step == 2 * size:
        for i from 0 <= i < whole by LANES:
            store(buffer + i, load_alternate(source + 2 * i))
    elif step == 0:
        for i from 0 <= i < whole by LANES:
            store(buffer + i, splat(source[0]))
    else:
        for i from 0 <= i < whole by LANES:
            store(buffer + i, load_strided(p + i * step, step))
    for i in range(whole, n):
        buffer[i] = (<const real *>(p + i * step))[0]
    return buffer


cdef void scatter(const real *buffer, char *p, Py_ssize_t step, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t size = sizeof(real), whole = 0, i
    if step == -size:
        whole = n - n % LANES
        for i from 0 <= i < whole by LANES:
            store(<real *>p - i - (LANES - 1), reverse(load(buffer + i)))
    for i in range(whole, n):
        (<real *>(p + i * step))[0] = buffer[i]


cdef void buffered(int function, const Span *span) noexcept nogil:
    cdef V x_buffer[BLOCK / LANES]
    cdef V y_buffer[BLOCK / LANES]
    cdef V out_buffer[BLOCK / LANES]
    cdef const real *x = NULL
    cdef const real *y = NULL
    cdef char *out
    cdef Py_ssize_t start, n
    for start from 0 <= start < span.n by BLOCK:
        n = min(<Py_ssize_t>BLOCK, span.n - start)
        if span.x_step or not start:
            x = gather(<real *>x_buffer, span.x + start * span.x_step, span.x_step, n)
        if not functions[function].binary:
            y = x
        elif span.y_step or not start:
            y = gather(<real *>y_buffer, span.y + start * span.y_step, span.y_step, n)
        out = span.out + start * span.out_step
        if span.out_step == sizeof(real):
            apply(function, x, y, <real *>out, n)
        else:
            apply(function, x, y, <real *>out_buffer, n)
            scatter(<real *>out_buffer, out, span.out_step, n)


cdef void constant(int function, const Span *span) noexcept nogil:
    """Every input is broadcast: compute one value and repeat it."""
    cdef real value
    cdef Py_ssize_t i
    apply(function, <real *>span.x, <real *>span.y, &value, 1)
    if span.out_step == sizeof(real):
        gather(<real *>span.out, <char *>&value, 0, span.n)
    else:
        for i in range(span.n):
            (<real *>(span.out + i * span.out_step))[0] = value


cdef void sequential(int function, const Span *span) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(span.n):
        apply(
            function, <real *>(span.x + i * span.x_step), <real *>(span.y + i * span.y_step),
            <real *>(span.out + i * span.out_step), 1,
        )
