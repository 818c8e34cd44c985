# Start and finish a call: time it, take the tracer's cost out, and post it to every ledger.

cdef enum:
    MAX_RECORDINGS = 256
    MAX_OBSERVATIONS = 16  # for each row
    RESAMPLE_GAP = 2_000_000  # ticks, some hundreds of times what describing a call costs
    COST_SCALE = 16  # `per_inner_call` is in ticks / COST_SCALE

# The tracer's own cost in ticks, from calibration.
cdef struct Costs:
    int64_t inside, outside  # of a call's two clock reads
    int64_t per_inner_call
    int64_t clock

cdef Costs costs

# Each recording has two ledgers. The GIL guards the first. The second takes BLAS calls made outside
# any op, which may come without the GIL, so `shared_lock` guards it. Changing this list takes both.
cdef Ledger *ledgers[MAX_RECORDINGS]

# What a hook has found out about a call that has returned.
cdef struct Outcome:
    uint64_t hooks, layouts, flags
    int64_t end, elements
    PyObject *text
    bint with_values, observed


cdef inline Call *start_call(Hook *op) noexcept nogil:
    """Needs the GIL. The caller must go on to stop_clock(), then finish_call() or drop_call()."""
    cdef Call *call = push_call()
    if call:
        call.start = ticks()
        if call.depth == 1:
            change_overlap(&overlap_with_gil, 1, call.start)
        if unlikely(observing):
            watch_begin(call, op)
    return call


cdef inline Outcome stop_clock(Call *call, uint64_t hooks, bint failed) noexcept nogil:
    cdef Outcome outcome = Outcome(
        hooks, 0, FAILED if failed else 0, ticks(), 0, NULL, False, False)
    if unlikely(observing | open_watches):
        outcome.observed = watch_end(call)
        outcome.end = ticks()
    count_faults(call)
    pop_call(call)
    return outcome


cdef inline void drop_call(Call *call, Outcome *outcome) noexcept nogil:
    """It was no op after all. Its time goes back to whatever made the call."""
    if call.depth == 1:
        change_overlap(&overlap_with_gil, -1, outcome.end)
    call.parent.nested += call.nested


cdef inline Key key_of(Call *call, Outcome *outcome, Site *site, uint64_t dtypes) noexcept nogil:
    cdef uint64_t inner = call.elements
    cdef uint64_t hooks = outcome.hooks
    if unlikely(call.inner_calls > 1):
        inner //= call.inner_calls
    if call.loop:
        hooks |= call.loop.index << 32
    if unlikely(call.blas != NULL):
        hooks |= call.blas.index << 48
    return Key(
        hooks, site.code, site.library_code, <uint64_t>site.offset << 32 | site.library_offset,
        call.thread.region, dtypes, call.path,
        call.thread.serial << 40 | outcome.layouts << 24 | outcome.flags << 12
        | bit_length(outcome.elements) << 6 | bit_length(inner))


cdef inline int64_t fill_event(Event *event, Call *call, Outcome *outcome) noexcept nogil:
    """Returns the ticks that tracing this call cost."""
    event.depth, event.start = call.depth - 1, call.start
    event.duration = max(outcome.end - call.start, 0)
    event.elements, event.inner_calls = outcome.elements, call.inner_calls
    cdef int64_t gross = max(event.duration - call.nested, 0)
    cdef int64_t inside = costs.inside + <int64_t>(
        <uint64_t>(call.inner_calls * costs.per_inner_call) // COST_SCALE)
    event.own = max(gross - inside, 1)
    call.parent.nested += event.duration + costs.outside
    return gross - event.own + costs.outside


cdef uint32_t describe(Ledger *ledger, uint32_t number, Key key, Call *call, Outcome outcome,
                       Operands operands, int64_t own) noexcept:
    """Make the key's row if `number` is 0, and keep this call as its typical one.

    A row is described anew each time that its total doubles. So the typical call is drawn by time
    spent, at a cost that grows with the logarithm of the number of calls.
    The structs come by value, so that the usual path can keep them in registers.
    """
    cdef Aside aside = step_aside()
    cdef Details details
    try:
        sample = dumps(describe_call(call, &operands, outcome.text, outcome.with_values))
        if not number:
            details = Details()
            details.codes = (<object>key.code, <object>key.library_code) if key.code else ()
            details.region, details.thread_name = region_variable.get(), thread_name()
            details.observations = []
            (<list>ledger.details).append(details)
            lock(&shared_lock)
            number = 0 if is_full(ledger) else add_row(ledger, &key, call, <PyObject *>details)
            unlock(&shared_lock)
            if not number:
                return 0
            call.thread.untimed = 0
        (<Details>ledger.rows[number].details).sample = sample
        ledger.rows[number].resample_at = 2 * (ledger.rows[number].own + own) + RESAMPLE_GAP
    except MemoryError:
        pass  # The call still counts: in its row if it has one, else in the overflow row.
    finally:
        step_back(&aside)
    return number


cdef void keep_observation(Ledger *ledger, uint32_t number, Call *call) noexcept:
    cdef Aside aside = step_aside()
    cdef list observations = (<Details>ledger.rows[number].details).observations
    if len(observations) < MAX_OBSERVATIONS:
        observations.append(watch_result(call))
    step_back(&aside)


cdef inline bint wants_description(Ledger *ledger, uint32_t number, int64_t own) noexcept nogil:
    if unlikely(not number):
        return not is_full(ledger)
    return ledger.rows[number].own + own > ledger.rows[number].resample_at


cdef inline int64_t close_call(Event *event, Call *call, Outcome *outcome,
                               Operands *operands) noexcept nogil:
    """fill_event(), and the memory that the call read and wrote. Needs the GIL."""
    cdef uintptr_t starts = 0
    cdef int i
    if call.depth == 1:
        change_overlap(&overlap_with_gil, -1, outcome.end)
    event.reads[0] = event.reads[1] = event.reads[2] = 0
    for i in range(operands.inputs):
        if operands.arrays[i]:
            starts += <uintptr_t>PyArray_BYTES(operands.arrays[i])
            if not event.reads[0]:
                event.reads[0] = block_of(operands.arrays[i])
            elif not event.reads[1]:
                event.reads[1] = block_of(operands.arrays[i])
            elif not event.reads[2]:
                event.reads[2] = block_of(operands.arrays[i])
    event.part = scramble(<void *>starts) >> 16
    i = operands.inputs
    event.writes = block_of(operands.arrays[i]) if i < operands.count else 0
    return fill_event(event, call, outcome)


cdef inline uint32_t finish_call(Call *call, Outcome *outcome, Operands *operands) noexcept:
    """Returns the call's row in the last of the ledgers."""
    cdef Site site = find_site(PyThreadState_Get(), True)
    note_region(call.thread)
    cdef Key key = key_of(call, outcome, &site, operands.dtypes)
    cdef Event event
    cdef int64_t tracer = close_call(&event, call, outcome, operands)
    cdef Ledger *ledger
    cdef uint32_t number = 0
    cdef int i
    for i in range(active_recordings):
        ledger = ledgers[i]
        if unlikely(call.start < ledger.started):
            continue
        number = table_entry(ledger, &key)[0]
        if unlikely(wants_description(ledger, number, event.own)):
            number = describe(ledger, number, key, call, outcome[0], operands[0], event.own)
        if unlikely(outcome.observed) and number:
            keep_observation(ledger, number, call)
        post(ledger, number, call, &event, tracer)
    return number
