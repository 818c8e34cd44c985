# Hooks on NumPy's default data allocator.

cdef inline void *note_allocation(void *block, size_t size) noexcept nogil:
    cdef Call *call = current_call()
    count_block(block)
    if call and block:
        call.allocated += size
        expect_faults(call, size)
    return block


cdef void *on_malloc(void *context, void *size, void *c, void *d, void *e,
                     Hook *hook) noexcept nogil:
    return note_allocation(hook.original(context, size, c, d, e), <size_t>size)


cdef void *on_calloc(void *context, void *count, void *size, void *d, void *e,
                     Hook *hook) noexcept nogil:
    return note_allocation(hook.original(context, count, size, d, e), <size_t>count * <size_t>size)


cdef int plan_allocator() except -1:
    tracing.add(<void **>&default_allocator().malloc, <void *>on_malloc, None)
    tracing.add(<void **>&default_allocator().calloc, <void *>on_calloc, None)
    return 0
