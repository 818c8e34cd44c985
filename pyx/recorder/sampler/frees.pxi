# Time the freeing of large arrays exactly.
#
# In a program of large ops it is nearly all the time outside them. It is spent in the kernel, which
# only the kernel's few ticks can sample.

cdef enum:
    LEAST_TIMED_FREE = 128 << 10  # bytes
    LEAST_KEPT_FREE_NS = 20_000


cdef apart timed_free(void *context, void *block, size_t size, Hook *hook) noexcept nogil:
    cdef Thread *thread = <Thread *>wl_thread
    cdef int64_t start = ticks()
    thread.paused_at, thread.paused = start, 1  # so that no sample claims this time too
    hook.original(context, block, <void *>size, NULL, NULL)
    cdef int64_t ns = <int64_t>((ticks() - start) * accounts.ns_per_tick)
    cdef Account *account
    cdef Sample sample
    if ns >= LEAST_KEPT_FREE_NS:
        lock(&store.lock)
        account = account_of(thread.native_id)
        if account and account.state:
            begin_copying(False)
            sample = sample_of(account, NATIVE, FREEING)
            account.unassigned -= ns if sample.stack and add_sample(sample, ns, 1) else 0
        unlock(&store.lock)
    thread.paused = 0


cdef void on_free(void *context, void *block, size_t size, void *d, void *e,
                  Hook *hook) noexcept nogil:
    if unlikely(size >= LEAST_TIMED_FREE) and accounts.first and wl_thread and not (
            (<Thread *>wl_thread).paused or (<Thread *>wl_thread).current.depth):
        timed_free(context, block, size, hook)
    else:
        hook.original(context, block, <void *>size, d, e)


cdef bint frees_are_planned = False


cdef void expect_frees(int64_t elements, int64_t allocated) noexcept:
    """Not before the first large array: the hook adds a sixth to the cost of a small call."""
    global frees_are_planned
    if frees_are_planned or max(8 * elements, allocated) < LEAST_TIMED_FREE or not tracing.applied:
        return
    try:
        tracing.add(<void **>&default_allocator().free, <void *>on_free, None)
        frees_are_planned = True
    except MemoryError:
        pass  # They are sampled.
