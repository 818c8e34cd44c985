# Shares one large call between threads. They start and end within the call, so no pool or lock is
# left for a fork to inherit.

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    int pthread_create(pthread_t *, const void *, void *(*)(void *) noexcept nogil, void *)
    int pthread_join(pthread_t, void **)

cdef extern from "<fenv.h>" nogil:
    int FE_ALL_EXCEPT
    int fetestexcept(int)
    int feraiseexcept(int)

cdef enum:
    MOST_THREADS = 64
    LEAST_SHARE = 1 << 16  # elements; fewer would not pay for starting a thread

cdef struct Share:
    Runner runner
    int function
    Span span
    int flags
    pthread_t thread
    bint started

MAX_THREADS = MOST_THREADS
cdef int thread_count = 1, kernel_threads = 1, block_threads = 1


def set_threads(int count):
    global thread_count, kernel_threads
    kernel_threads, thread_count = count, max(count, block_threads)


cdef void set_block_threads(int count) noexcept:
    global thread_count, block_threads
    block_threads, thread_count = count, max(count, kernel_threads)


cdef inline bint independent(const Span *span, const char *source, Py_ssize_t step) noexcept nogil:
    """NumPy lets an input run ahead of the output that overwrites it, which needs one thread."""
    cdef const char *source_end = source + (span.n - 1) * step
    cdef const char *out_end = span.out + (span.n - 1) * span.out_step
    return (
        (source == span.out and step == span.out_step)
        or max(source, source_end) < min(<const char *>span.out, out_end)
        or max(<const char *>span.out, out_end) < min(source, source_end)
    )


cdef inline bint can_share(const Span *span) noexcept nogil:
    return (
        thread_count > 1 and span.n >= 2 * LEAST_SHARE and span.out_step != 0
        and independent(span, span.x, span.x_step) and independent(span, span.y, span.y_step)
    )


cdef void *work(void *argument) noexcept nogil:
    cdef Share *part = <Share *>argument
    part.runner(part.function, &part.span)
    part.flags = fetestexcept(FE_ALL_EXCEPT)
    return NULL


cdef void share(Runner runner, int function, const Span *span) noexcept nogil:
    cdef Share parts[MOST_THREADS]
    cdef Py_ssize_t count = min(<Py_ssize_t>thread_count, span.n // LEAST_SHARE), i, start
    cdef Share *part
    for i in range(count):
        part = &parts[i]
        start = span.n // count * i
        part.runner, part.function = runner, function
        part.span = Span(
            span.x + start * span.x_step, span.y + start * span.y_step,
            span.out + start * span.out_step, span.x_step, span.y_step, span.out_step,
            span.n - start if i == count - 1 else span.n // count, span.streaming,
        )
        part.started = i > 0 and pthread_create(&part.thread, NULL, work, part) == 0
    for i in range(count):
        if parts[i].started:
            pthread_join(parts[i].thread, NULL)
            feraiseexcept(parts[i].flags)
        else:
            work(&parts[i])
