# Which calls the observer watches, and taking its time out of theirs. The recorder comes here only
# while a trace has observe=True, or a watch from one is still open.

include "observer/api.pxi"

cdef enum:
    COUNTED_KINDS = 32768
    PROBES = 8
    # After this many calls of a kind, only the 16th, 64th, 256th and so on are watched. A ufunc's
    # kind is known at its first inner loop; any other op's is only its name and place.
    FIRST_LOOPS = 8
    FIRST_OPS = 32
    # A watch costs milliseconds. After this many in a trace, only a kind's first call is watched,
    # and only from its first place if a replay can stand in, or else from its first few.
    REPEATED_WATCHES = 150
    FIRST_PLACES = 16

cdef struct CallCount:
    uint64_t kind, calls
    int64_t trace

cdef struct Watches:
    int open
    int64_t loaded_ticks, loaded_ns  # for converting between the two
    CallCount watched  # all kinds together
    CallCount counts[COUNTED_KINDS]

cdef ObserverApi *observer = NULL
cdef Watches watches


cdef int bind_observer(capsule) except -1:
    global observer
    observer = <ObserverApi *>PyCapsule_GetPointer(capsule, "whichloop.native._observer.api")
    watches.loaded_ticks, watches.loaded_ns = ticks(), observer.now_ns()
    return 0


cdef inline uint64_t mix(uint64_t kind, uint64_t word) noexcept nogil:
    kind = (kind ^ word) * 0x9E3779B97F4A7C15ULL
    return kind ^ kind >> 29


cdef uint64_t count_call(uint64_t kind, int64_t trace) noexcept nogil:
    """Returns how many calls of the kind there have been, or 0 if the table is full."""
    cdef CallCount *count
    cdef int i
    for i in range(PROBES):
        count = &watches.counts[(kind + i) % COUNTED_KINDS]
        if count.trace != trace:
            count[0] = CallCount(kind, 0, trace)
        if count.kind == kind:
            count.calls += 1
            return count.calls
    return 0


cdef bint is_due(Call *call, uint64_t kind, uint64_t first, uint64_t places) noexcept nogil:
    """Count a call of this kind from this place, and say whether to watch it."""
    cdef Site site = find_site(PyGILState_GetThisThreadState(), False)
    cdef uint64_t calls, anywhere = mix(kind, 0)
    cdef int64_t trace
    cdef bint due = False
    kind = mix(mix(kind, <uintptr_t>site.code), <uint64_t>site.offset << 32 | site.library_offset)
    kind = mix(mix(kind, <uintptr_t>site.library_code), call.thread.serial)
    kind = mix(kind, call.thread.region)  # that of the thread's last op, which needs no GIL
    lock(&threads.lock)
    if running.observing:
        trace = running.totals[running.count - 1].started  # Each new trace counts afresh.
        calls = count_call(kind, trace)
        if watches.watched.trace != trace:
            watches.watched.trace, watches.watched.calls = trace, 0
        if watches.watched.calls < REPEATED_WATCHES:
            due = calls and (calls <= first or (not calls & calls - 1 and bit_length(calls) % 2))
        elif calls == 1:
            due = 0 < count_call(anywhere, trace) <= places
        watches.watched.calls += due
    unlock(&threads.lock)
    return due


cdef void exclude_ticks(Call *call, int64_t cost) noexcept nogil:
    """Take the observer's ticks out of a call's time."""
    call.nested += cost
    call.thread.op_ticks += cost
    threads.tracer_ticks += cost


cdef void exclude_since(Call *call, void *watch, int64_t start) noexcept nogil:
    exclude_ticks(call, ticks() - start)
    if watch:
        observer.take_lost_ns(watch)  # which is in that


cdef int64_t take_lost_ticks(void *watch) noexcept nogil:
    cdef int64_t lost_ns = observer.take_lost_ns(watch)
    if not lost_ns:
        return 0
    return <int64_t>(<double>lost_ns * (ticks() - watches.loaded_ticks)
                     / (observer.now_ns() - watches.loaded_ns))


cdef void *open_watch(Call *call, bint dense_start) noexcept nogil:
    cdef void *watch = observer.open(call, dense_start)
    if watch:
        lock(&threads.lock)
        watches.open += 1
        unlock(&threads.lock)
    return watch


cdef void watch_begin(Call *call, Hook *op) noexcept nogil:
    """An op starts. Only a BLAS call outside any op may come without the GIL."""
    cdef void *outer = observer.find(call.parent)
    cdef void *watch = NULL
    if outer:
        observer.pause(outer)
    if is_due(call, op.index, 1 if op.ready else FIRST_OPS, 1 if op.ready else FIRST_PLACES):
        watch = open_watch(call, not op.ready)
    exclude_since(call, watch, call.start)


cdef void watch_loop(Call *call, Hook *loop, char **pointers, const Py_ssize_t *dimensions,
                     const Py_ssize_t *steps, void *data) noexcept nogil:
    """Run one inner call."""
    cdef void *watch = observer.find(call)
    cdef int64_t start
    cdef uint64_t kind = loop.index << 32
    cdef int i
    if call.inner_calls == 1:
        for i in range(min(loop.dimensions, MAX_DIMENSIONS)):
            kind = mix(kind, bit_length(dimensions[i]))
        for i in range(min(loop.nargs, MAX_OPERANDS)):
            kind = mix(mix(kind, steps[i] == loop.sizes[i]), step_layout(steps[i]))
            kind = mix(kind, pointers[i] == pointers[loop.nargs - 1])
        if is_due(call, kind, FIRST_LOOPS, 1) and not watch:
            start = ticks()
            watch = open_watch(call, False)
            exclude_since(call, watch, start)
    if not watch:
        (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
        return
    observer.enter(watch, pointers[0], steps[0], dimensions[0], loop.style)
    (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
    observer.leave(watch)
    exclude_ticks(call, take_lost_ticks(watch))


cdef bint watch_end(Call *call) noexcept nogil:
    """The op has returned. Says whether there is something for observer.result() to give."""
    cdef void *watch = observer.find(call)
    cdef void *outer = observer.find(call.parent)
    cdef int64_t start
    if watch:
        observer.pause(watch)
        start = ticks()
        exclude_ticks(call, take_lost_ticks(watch))
        observer.close(watch)
        lock(&threads.lock)
        watches.open -= 1
        unlock(&threads.lock)
        exclude_since(call, NULL, start)
    if outer:
        observer.resume(outer)
    return watch != NULL
