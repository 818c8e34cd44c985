# Hooks on BLAS and LAPACK routines.
#
# Inside an op, a call is that op's detail. Outside any, it is an op, and may come from a thread
# that does not hold the GIL or that Python has never seen.

cdef enum:  # a routine's style; above these bits, its floating-point operations per m * n * k
    BY_REFERENCE = 1  # Fortran's convention
    ONLY_MOVES = 2
    FLOPS_SHIFT = 2


cdef inline int64_t size_at(Hook *routine, const intptr_t *words, int i) noexcept nogil:
    if i >= routine.dimensions:
        return -1
    cdef intptr_t word = words[routine.sizes[i]]
    # The low half serves 32-bit and 64-bit integers alike.
    return (<uint32_t *>word)[0] if routine.style & BY_REFERENCE else <uint32_t>word


cdef inline double read_sizes(Hook *routine, const intptr_t *words, int64_t *mnk) noexcept nogil:
    """Returns the floating-point operations."""
    cdef uint64_t flops = routine.style >> FLOPS_SHIFT
    cdef int i
    if routine.dimensions == 1:
        mnk[0], mnk[1], mnk[2] = size_at(routine, words, 0), -1, -1
        return <int64_t>flops * mnk[0]
    for i in range(3):
        mnk[i] = size_at(routine, words, i)
        flops *= mnk[i] if mnk[i] >= 0 else 1
    return <int64_t>flops


cdef inline void note_routine(Call *call, Hook *routine, const intptr_t *words) noexcept nogil:
    if not call.blas:
        call.blas_calls, call.flops = 0, 0
    elif routine.style & ONLY_MOVES and not call.blas.style & ONLY_MOVES:
        return
    if call.blas != routine:
        call.blas, call.blas_calls = routine, 0
    call.blas_calls += 1
    call.flops += read_sizes(routine, words, call.mnk)


cdef inline bint is_brief(Call *call) noexcept nogil:
    """Whether a routine takes less time than tracking its overlap with other threads would."""
    return 0 < call.flops < ALWAYS_TIMED


cdef Call *start_routine(Hook *routine, const intptr_t *words) noexcept nogil:
    cdef Call *call = push_call()
    if call:
        call.route = AS_ROUTINE
        note_routine(call, routine, words)
        call.start = ticks()
        if not is_brief(call):
            lock(&threads.lock)
            change_overlap(&threads.without_gil, 1, call.start)
            unlock(&threads.lock)
        if unlikely(running.observing):
            watch_begin(call, routine)
    return call


cdef apart enter_any_routine(Hook *routine, const intptr_t *words, void **token) noexcept nogil:
    cdef Call *call = current_call()
    if not call:
        token[0] = start_routine(routine, words)
    elif not call.thread.paused and call.route != AS_ROUTINE:
        note_routine(call, routine, words)
        # Outside a ufunc, the routine is the op's inner loop, and is timed as one.
        if not call.loop and is_timed(call.thread, call.flops >= ALWAYS_TIMED * call.blas_calls):
            token[0] = call
            call.timed -= ticks() + costs.clock


cdef inline void *enter_routine "wl_enter_routine"(
        void *hook, const intptr_t *words, void **token) noexcept nogil:
    """If it sets `token`, to a call or to the root for an untimed one, leave_routine() follows."""
    cdef Hook *routine = <Hook *>hook
    cdef Thread *thread = <Thread *>wl_thread
    cdef int64_t mnk[3]
    if thread != NULL and thread.bursts != NULL and not (thread.current.depth | thread.paused):
        if thread.in_untimed_call:
            return <void *>routine.original
        if count_untimed(thread, routine, mnk, read_sizes(routine, words, mnk)):
            token[0], thread.in_untimed_call = thread.current, True
            return <void *>routine.original
    enter_any_routine(routine, words, token)
    return <void *>routine.original


cdef void describe_routine(Key key, Call *call, Outcome outcome) noexcept with gil:
    cdef Operands operands
    cdef Totals *totals
    cdef Row *row
    cdef int i
    clear_operands(&operands)
    find_site(PyThreadState_Get(), True)  # Only the GIL's holder can fill the cache of file kinds.
    for i in range(running.count):
        totals = running.totals[i] + 1
        row = find_row(totals, &key)
        if call.start >= totals.started and not row and not is_full(totals):
            row = describe(totals, NULL, &key, call, &outcome, &operands, 0)
        if outcome.observed and row:
            keep_observation(row, &outcome, call)


cdef apart finish_routine(Call *call) noexcept nogil:
    cdef Outcome outcome = stop_clock(call, 0, False)
    cdef PyThreadState *state = PyGILState_GetThisThreadState()
    cdef Site site = find_site(state, False)
    cdef bint needs_gil = False
    cdef Totals *totals
    cdef Event event
    cdef Row *row
    cdef int i, rows = 0
    note_region_if_attached(call.thread, state)
    outcome.elements = elements_in(call.mnk)
    cdef Key key = key_of(call, &outcome, depth_class(call.mnk))
    set_site(&key, &site)
    cdef int64_t tracer = fill_event(&event, call, &outcome)
    event.part = event.writes = event.reads[0] = event.reads[1] = event.reads[2] = 0

    # A new row holds its code objects, and that takes the GIL. A thread that Python does not know
    # has none, and must not wait: the GIL's holder may be waiting for it.
    lock(&threads.lock)
    if not is_brief(call):
        change_overlap(&threads.without_gil, -1, outcome.end)
    for i in range(running.count if state else 0):
        totals = running.totals[i] + 1
        needs_gil |= outcome.observed or not (find_row(totals, &key) or is_full(totals))
    if unlikely(needs_gil):
        unlock(&threads.lock)
        describe_routine(key, call, outcome)
        lock(&threads.lock)
    for i in range(running.count):
        totals = running.totals[i] + 1
        if call.start >= totals.started:
            row = find_row(totals, &key)
            if not row and not state and not is_full(totals):
                row = add_row(totals, &key, call)
            add_call(totals, row if row else overflow_row(totals, key, call), call, &event, tracer)
            rows += row != NULL
    if rows == running.count > 0 and call.blas.dimensions and not running.observing:
        note_timed(call, &key, mark_of(state, &site), event.own)
    unlock(&threads.lock)


cdef inline void leave_routine "wl_leave_routine"(void *token) noexcept nogil:
    cdef Call *call = <Call *>token
    if not call.depth:
        call.thread.in_untimed_call = False
    elif call.route == AS_ROUTINE:
        finish_routine(call)
    else:
        call.timed += ticks()
        call.timed_elements += 1
