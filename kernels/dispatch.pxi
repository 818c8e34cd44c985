# The ufuncs' inner loops.

cdef inline Py_ssize_t itemsize(int slot) noexcept nogil:
    return 8 if slot & 1 else 4


cdef inline Span span_of(
    int slot, char **args, const npy_intp *shape, const npy_intp *steps
) noexcept nogil:
    cdef int out = current.kernels[0].arguments[slot >> 1]
    return Span(
        args[0], args[out - 1], args[out], steps[0], steps[out - 1], steps[out], shape[0], False
    )


cdef inline bint feeds_back(const Span *span, const char *source, Py_ssize_t step) noexcept nogil:
    """Whether an output is a later element's input, as in reduce and accumulate."""
    return step == span.out_step and span.out == source + step and span.n > 1


cdef inline Branch branch_of(const Span *span, Py_ssize_t size) noexcept nogil:
    if feeds_back(span, span.x, span.x_step) or feeds_back(span, span.y, span.y_step):
        return SEQUENTIAL
    if span.n == 1 or span.x_step == span.y_step == span.out_step == size:
        return IN_PLACE if span.out == span.x or span.out == span.y else CONTIGUOUS
    if span.x_step == 0 or span.y_step == 0:
        return BROADCAST
    if labs(span.x_step) == labs(span.y_step) == labs(span.out_step) == size:
        return REVERSED
    return STRIDED


cdef inline Size size_of(Py_ssize_t n_bytes) noexcept nogil:
    return SHORT if n_bytes < MEDIUM_BYTES else MEDIUM if n_bytes < LARGE_BYTES else LARGE


cdef inline void run(int slot, Span *span, Branch branch) noexcept nogil:
    cdef const Target *target = current
    cdef const Kernels *kernels = target.kernels[slot & 1]
    cdef Size size = size_of(span.n * itemsize(slot))
    cdef Runner runner = kernels.strided
    if branch == CONTIGUOUS or branch == IN_PLACE:
        runner = kernels.contiguous if size == SHORT else kernels.aligning
    elif branch == SEQUENTIAL:
        runner = kernels.sequential
    elif span.x_step == span.y_step == 0:
        runner = kernels.constant
    span.streaming = size == LARGE and span.out != span.x and span.out != span.y
    if can_share(span):
        size = THREADED
        share(runner, slot >> 1, span)
    else:
        runner(slot >> 1, span)
    declare(&target.paths[slot][<int>branch][<int>size])


cdef void elementwise_loop(
    char **args, const npy_intp *shape, const npy_intp *steps, void *data
) noexcept nogil:
    cdef int slot = <size_t>data
    cdef Span span = span_of(slot, args, shape, steps)
    run(slot, &span, branch_of(&span, itemsize(slot)))


cdef void rows_loop(
    char **args, const npy_intp *shape, const npy_intp *steps, void *data
) noexcept nogil:
    cdef int slot = <size_t>data
    cdef const Target *target = current
    cdef Rows rows = Rows(
        args[0], args[1], steps[0], steps[1], shape[0], steps[2], steps[3], shape[1]
    )
    if rows.n == 0 or rows.count == 0:
        return
    if target.kernels[slot & 1].softmax(slot >> 1 > FUNCTIONS, &rows) < 0:
        with gil:
            no_memory()
    cdef Span row = Span(
        rows.x, rows.x, rows.out, rows.x_step, rows.x_step, rows.out_step, rows.n, False
    )
    cdef Branch branch = branch_of(&row, itemsize(slot))
    declare(&target.paths[slot][<int>branch][<int>size_of(rows.n * itemsize(slot))])
