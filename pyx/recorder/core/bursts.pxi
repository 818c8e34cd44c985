# Bursts: very many brief BLAS calls of one size from one site, as coordinate descent makes.
#
# Reading the clock twice takes longer than such a call. So once a thousand have been timed, the
# rest are counted exactly, and only about one in 64 is timed. Their mean stands for the others.

cdef enum:
    BURSTS = 64  # for each thread
    TIMED_FIRST = 1000
    TIMED_AFTER_A_LONG_CALL = 16
    BRIEF_OVER_COST = 32  # A call is brief if it takes less than so many times its tracing.
    MEAN_SCALE = 32  # and so many of the latest timed calls weigh most

cdef struct Untimed:
    int64_t calls, own, elements
    double flops

cdef struct Burst:
    uint64_t kind  # the routine and its size classes
    Mark mark
    int untimed_left, timed
    int64_t mean  # in ticks / MEAN_SCALE, as is Untimed.own
    # Only the thread itself writes `counted`, and without a lock. All else needs `threads.lock`.
    Untimed counted, added
    int64_t last_timed
    Key key


cdef inline uint64_t burst_kind(Hook *routine, const int64_t *mnk) noexcept nogil:
    return routine.index << 16 | bit_length(elements_in(mnk)) << 8 | depth_class(mnk)


cdef inline uint64_t depth_class(const int64_t *mnk) noexcept nogil:
    return bit_length(max(mnk[2], 0))


cdef inline int64_t elements_in(const int64_t *mnk) noexcept nogil:
    return max(mnk[0], 0) * max(mnk[1], 1)


cdef inline Burst *burst_of(Thread *thread, uint64_t kind) noexcept nogil:
    return &thread.bursts[scramble(<void *>kind) // ((<uint64_t>1 << 32) // BURSTS)]


cdef inline bint count_untimed(Thread *thread, Hook *routine, const int64_t *mnk,
                               double flops) noexcept nogil:
    """False if the call is to be timed."""
    cdef uint64_t kind = burst_kind(routine, mnk)
    cdef Burst *burst = burst_of(thread, kind)
    if unlikely(burst.kind != kind or not burst.untimed_left):
        return False
    cdef PyThreadState *state = PyGILState_GetThisThreadState()
    note_region_if_attached(thread, state)
    if unlikely(not is_at(state, &burst.mark) or thread.region != burst.key.region):
        return False
    burst.untimed_left -= 1
    burst.counted.calls += 1
    burst.counted.own += burst.mean
    burst.counted.elements += elements_in(mnk)
    burst.counted.flops += flops
    thread.op_ticks += (<uint64_t>burst.counted.own // MEAN_SCALE
                        - <uint64_t>(burst.counted.own - burst.mean) // MEAN_SCALE)
    return True


cdef void add_burst(Burst *burst) noexcept nogil:
    """Bring the rows of its key up to date. It needs `threads.lock`."""
    cdef Untimed now = burst.counted
    cdef int64_t calls = now.calls - burst.added.calls
    cdef Totals *totals
    cdef Row *row
    cdef int i
    for i in range(running.count if calls else 0):
        totals = running.totals[i] + 1
        row = find_row(totals, &burst.key) if burst.last_timed >= totals.started else NULL
        if row:
            row.calls += calls
            row.blas_calls += calls
            row.untimed_calls += calls
            totals.untimed_calls += calls
            row.own += now.own // MEAN_SCALE - burst.added.own // MEAN_SCALE
            row.elements += now.elements - burst.added.elements
            row.flops += now.flops - burst.added.flops
    burst.added = now


cdef void add_bursts_of(Thread *thread) noexcept nogil:
    cdef int i
    for i in range(BURSTS if thread.bursts else 0):
        add_burst(&thread.bursts[i])


cdef void add_all_bursts() noexcept nogil:
    lock(&threads.lock)
    cdef Thread *thread = threads.first
    while thread:
        add_bursts_of(thread)
        thread = thread.next
    unlock(&threads.lock)


cdef void note_timed(Call *call, const Key *key, Mark mark, int64_t own) noexcept nogil:
    """For a call whose sizes are known, and that has a row in every trace. Needs `threads.lock`."""
    cdef Thread *thread = call.thread
    cdef bint is_brief = own < BRIEF_OVER_COST * (costs.inside + costs.outside)
    if is_brief and not thread.bursts:
        thread.bursts = <Burst *>allocate(&thread.arena, BURSTS * sizeof(Burst))
    if not thread.bursts:
        return
    cdef uint64_t kind = burst_kind(call.blas, call.mnk)
    cdef Burst *burst = burst_of(thread, kind)
    add_burst(burst)
    if burst.kind != kind or burst.mark.hash != mark.hash or burst.key.region != key.region:
        burst.kind, burst.mark, burst.key, burst.timed, burst.mean = kind, mark, key[0], 0, 0
    if is_brief:
        burst.timed = min(burst.timed + 1, TIMED_FIRST)
        burst.mean += own - burst.mean // MEAN_SCALE
    else:
        burst.timed = min(burst.timed, TIMED_FIRST - TIMED_AFTER_A_LONG_CALL)
    burst.untimed_left = 32 + draw(thread) % 64 if burst.timed == TIMED_FIRST else 0
    burst.last_timed = call.start
