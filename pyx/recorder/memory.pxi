# Bytes allocated and page faults.

cdef enum:
    # Reading the fault counter twice costs about as much as filling 32 kB. Smaller calls go
    # uncounted. Those below ALWAYS_COUNTED are sampled, ever more thinly as their site repeats.
    NEVER_COUNTED = 64 << 10
    ALWAYS_COUNTED = 16 << 20
    FAULT_SITES = 4096

cdef uint16_t fault_counts[FAULT_SITES]  # by call site and size


cdef void decide_on_faults(Call *call, size_t size) noexcept nogil:
    cdef Site site = find_site(PyGILState_GetThisThreadState(), False)
    cdef uint16_t *count = &fault_counts[
        scramble(<char *>site.library_code + (site.offset << 20) + (site.library_offset << 8)
                 + bit_length(size)) % FAULT_SITES]
    cdef uint32_t weight = 1 + min(count[0] // 4, ALWAYS_COUNTED // size)
    count[0] = min(count[0] + 1, 0xFFFF)
    call.faults_before = wl_page_faults() if draw(call.thread) % weight == 0 else -1
    call.fault_weight = <int64_t>weight if call.faults_before >= 0 else -1


cdef inline void expect_faults(Call *call, size_t size) noexcept nogil:
    """The call is about to write `size` bytes."""
    if unlikely(size >= NEVER_COUNTED) and not call.fault_weight:
        decide_on_faults(call, size)


cdef inline void count_faults(Call *call) noexcept nogil:
    """Leaves the number of the call's own faults in `faults_before`."""
    if unlikely(call.fault_weight > 0):
        call.faults_before = max(wl_page_faults() - call.faults_before, 0)
        call.parent.faults_before += call.faults_before


cdef inline void *note_allocation(void *block, size_t size) noexcept nogil:
    cdef Call *call = current_call()
    generations[scramble(block) >> 16] += 1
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
    cdef PyDataMem_Handler *handler = <PyDataMem_Handler *>PyCapsule_GetPointer(
        <object>PyDataMem_DefaultHandler, "mem_handler")
    plan_hook(<void **>&handler.allocator.malloc, <void *>on_malloc, ("malloc",))
    plan_hook(<void **>&handler.allocator.calloc, <void *>on_calloc, ("calloc",))
    return 0
