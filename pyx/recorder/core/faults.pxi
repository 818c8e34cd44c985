# The page faults of a call.

cdef enum:
    # Reading the fault counter twice costs about as much as filling 32 kB. Smaller calls go
    # uncounted. Those below ALWAYS_COUNTED are sampled, ever more thinly as their site repeats.
    NEVER_COUNTED = 64 << 10
    ALWAYS_COUNTED = 16 << 20
    FAULT_SITES = 4096

cdef uint16_t fault_counts[FAULT_SITES]  # by call site and size


cdef void forget_fault_sites() noexcept nogil:
    memset(fault_counts, 0, sizeof(fault_counts))


cdef void decide_on_faults(Call *call, size_t size) noexcept nogil:
    cdef Site site = find_site(PyGILState_GetThisThreadState(), False)
    cdef uint16_t *count = &fault_counts[
        scramble(<void *>(<uintptr_t>site.library_code + (site.offset << 20)
                          + (site.library_offset << 8) + bit_length(size))) % FAULT_SITES]
    cdef uint32_t weight = 1 + min(<size_t>count[0] // 4, ALWAYS_COUNTED // size)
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
