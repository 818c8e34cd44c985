# Start and finish a call: time it, take the tracer's cost out, and add it to every trace.

cdef enum:
    MAX_OBSERVATIONS = 16  # for each row
    DESCRIBE_GAP = 2_000_000  # ticks, some hundreds of times what describing a call costs
    # Without a hook on a ufunc's loop the observer sees the whole call. From this many elements
    # on, that is mostly the loop.
    OUTLASTS_DISPATCH = 1 << 18
    LAST_ROWS = 1024
    COST_SCALE = 16  # `per_inner_call` is in ticks / COST_SCALE

# The tracer's own cost in ticks, from calibration.
cdef struct Costs:
    int64_t inside, outside  # of a call's two clock reads
    int64_t per_inner_call
    int64_t clock
    bint is_measured

cdef Costs costs

# The row that a call from some instruction last went to, while only one trace is running.
cdef struct LastRow:
    Mark mark
    Row *row

cdef LastRow last_rows[LAST_ROWS]


cdef inline LastRow *last_row_of(PyThreadState *state, uint64_t hooks) noexcept nogil:
    return &last_rows[(<uintptr_t>wl_current_instruction(state) // 2 + <uint16_t>hooks) % LAST_ROWS]


cdef inline bint may_repeat() noexcept nogil:
    return running.count == 1 and not running.observing


cdef inline Call *start_call(Hook *op) noexcept nogil:
    """Needs the GIL. The caller must go on to stop_clock(), then finish_call() or drop_call()."""
    cdef Call *call = push_call()
    if likely(call != NULL):
        call.start = ticks()
        if likely(call.depth == 1):
            change_overlap(&threads.with_gil, 1, call.start)
        if unlikely(running.observing):
            watch_begin(call, op)
    return call


cdef inline Outcome new_outcome(uint64_t hooks, bint failed, int64_t end) noexcept nogil:
    cdef int flags = FAILED if failed else 0
    return Outcome(hooks, 0, flags, ITEM_OR_VIEW, end, 0, NULL, NULL, False, False)


cdef inline Outcome stop_clock(Call *call, uint64_t hooks, bint failed) noexcept nogil:
    cdef Outcome outcome = new_outcome(hooks, failed, ticks())
    if unlikely(running.observing | watches.open):
        outcome.observed = watch_end(call)
        outcome.end = ticks()
    count_faults(call)
    pop_call(call)
    return outcome


cdef inline void drop_call(Call *call, Outcome *outcome) noexcept nogil:
    """It was no op after all. Its time goes back to whatever made the call."""
    if call.depth == 1:
        change_overlap(&threads.with_gil, -1, outcome.end)
    call.parent.nested += call.nested
    call.state = COUNTED
    if unlikely(call.thread.holds_samples):
        release_samples(call)


cdef inline int64_t fill_event(Event *event, Call *call, Outcome *outcome) noexcept nogil:
    """Returns the ticks that tracing this call cost."""
    event.depth, event.start = call.depth - 1, call.start
    event.duration = max(outcome.end - call.start, 0)
    event.elements, event.inner_calls = outcome.elements, call.inner_calls
    cdef int64_t gross = max(event.duration - call.nested, 0)
    cdef int64_t hooked_calls = 1 if call.route == DIRECTLY else call.inner_calls
    cdef int64_t inside = costs.inside + <int64_t>(
        <uint64_t>(hooked_calls * costs.per_inner_call) // COST_SCALE)
    event.own = max(gross - inside, 1)
    call.parent.nested += event.duration + costs.outside
    call.thread.op_ticks += max(gross, event.own)
    call.state = COUNTED
    return gross - event.own + costs.outside


cdef Row *describe(Totals *totals, Row *row, Key *key, Call *call, Outcome *outcome,
                   Operands *operands, int64_t own) noexcept:
    """Make the key's row if it is NULL and there is room, and keep this call as its typical one.

    A row is described anew each time that its total doubles. So the typical call is drawn by time
    spent, at a cost that grows with the logarithm of the number of calls.
    """
    cdef TracerWork work = begin_tracer_work()
    cdef TypicalCall *typical = draft_typical(
        call, operands, outcome.arguments, outcome.text, outcome.with_values)
    cdef bint is_new = not row
    lock(&threads.lock)
    if is_new and not is_full(totals):
        row = add_row(totals, key, call)
    if row:
        set_typical(totals, row, typical)
        row.describe_at = 2 * (row.own + own) + DESCRIBE_GAP
    unlock(&threads.lock)
    if row and is_new:
        label_row(row)
        expect_frees(outcome.elements, call.allocated)
        call.thread.untimed = 0
    end_tracer_work(&work)
    return row


cdef void label_row(Row *row) noexcept:
    region, name = region_name(), thread_name()
    row.region, row.thread_name = <PyObject *>region, <PyObject *>name
    Py_INCREF(row.region)
    Py_INCREF(row.thread_name)
    row.stack = own_stack()


cdef void keep_observation(Row *row, Outcome *outcome, Call *call) noexcept:
    cdef TracerWork work = begin_tracer_work()
    cdef Hook *op = hook_in(&row.key, OP_BIT)
    if not row.observations:
        observations = []
        row.observations = <PyObject *>observations
        Py_INCREF(row.observations)
    if len(<list>row.observations) < MAX_OBSERVATIONS:
        seen = observer.result()
        if op and op.ready and not call.loop and outcome.elements < OUTLASTS_DISPATCH:
            seen = "its loop is not hooked, and so short a call is mostly NumPy's dispatch"
        (<list>row.observations).append(seen)
    end_tracer_work(&work)


cdef inline bint wants_description(Row *row, int64_t own) noexcept nogil:
    return row.own + own > row.describe_at


cdef inline void begin_flow(Event *event, PyArrayObject *written) noexcept nogil:
    event.reads[0] = event.reads[1] = event.reads[2] = 0
    event.writes = block_of(written)


cdef inline uintptr_t add_read(Event *event, PyArrayObject *array) noexcept nogil:
    """Returns where the array starts; 0 if there is none."""
    if unlikely(not array):
        return 0
    if not event.reads[0]:
        event.reads[0] = block_of(array)
    elif not event.reads[1]:
        event.reads[1] = block_of(array)
    elif not event.reads[2]:
        event.reads[2] = block_of(array)
    return <uintptr_t>PyArray_BYTES(array)


cdef inline int64_t close_event(Event *event, Call *call, Outcome *outcome,
                                uintptr_t starts) noexcept nogil:
    """fill_event(), for a call that holds the GIL. `starts` is the sum of its inputs' addresses."""
    if likely(call.depth == 1):
        change_overlap(&threads.with_gil, -1, outcome.end)
    event.part = scramble(<void *>starts) >> 16
    return fill_event(event, call, outcome)


cdef inline int64_t close_call(Event *event, Call *call, Outcome *outcome,
                               Operands *operands) noexcept nogil:
    cdef uintptr_t starts = 0
    cdef int i, inputs = operands.inputs
    begin_flow(event, operands.arrays[inputs] if inputs < operands.count else NULL)
    for i in range(inputs):
        starts += add_read(event, operands.arrays[i])
    return close_event(event, call, outcome, starts)


cdef Row *add_to_every_trace(Call *call, Key key, Event event, int64_t tracer, Outcome outcome,
                             Operands *operands) noexcept:
    """The structs come by value, so that the usual path can keep them in registers."""
    cdef PyThreadState *state = PyThreadState_Get()
    cdef Site site = find_site(state, True)
    cdef Totals *totals
    cdef Row *row = NULL
    cdef int i
    set_site(&key, &site)
    for i in range(running.count):
        totals = running.totals[i]
        if unlikely(call.start < totals.started):
            continue
        row = find_row(totals, &key)
        if unlikely(wants_description(row, event.own) if row else not is_full(totals)):
            row = describe(totals, row, &key, call, &outcome, operands, event.own)
        if unlikely(outcome.observed) and row:
            keep_observation(row, &outcome, call)
        add_call(totals, row if likely(row != NULL) else overflow_row(totals, key, call), call,
                 &event, tracer)
    if row and may_repeat():
        last_row_of(state, outcome.hooks)[0] = LastRow(mark_of(state, &site), row)
    return row


cdef inline Row *finish_call(Call *call, Outcome *outcome, Operands *operands) noexcept:
    """Returns the call's row in the last trace; NULL if it has none of its own there."""
    cdef PyThreadState *state = PyThreadState_Get()
    cdef LastRow *last = last_row_of(state, outcome.hooks)
    note_region(call.thread)
    cdef Key key = key_of(call, outcome, operands.dtypes)
    cdef Event event
    cdef int64_t tracer = close_call(&event, call, outcome, operands)
    if unlikely(not (is_at(state, &last.mark) and same_but_for_site(&last.row.key, &key))
                or wants_description(last.row, event.own)):
        return add_to_every_trace(call, key, event, tracer, outcome[0], operands)
    add_call(running.totals[0], last.row, call, &event, tracer)
    return last.row
