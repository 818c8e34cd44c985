# The seam to the observer, and the choice of which calls it watches. The recorder comes here only
# while a trace has observe=True, or a watch from one is still open.

from whichloop.native._observer import api as observer_capsule

include "observer/api.pxi"

cdef enum:
    TALLIES = 32768
    PROBES = 8
    # After this many calls of a kind, only the 16th, 64th, 256th and so on are watched. A ufunc's
    # kind is known at its first inner loop; any other op's is only its name and place.
    FIRST_LOOPS = 8
    FIRST_OPS = 32
    # A watch costs milliseconds. After this many in a trace, only a kind's first call is watched.
    REPEATED_WATCHES = 500

cdef struct Tally:
    uint64_t kind, calls
    int64_t trace

cdef ObserverApi *observer = <ObserverApi *>PyCapsule_GetPointer(
    observer_capsule, "whichloop.native._observer.api")
cdef Tally tallies[TALLIES]
cdef Tally watched  # all kinds together
cdef int open_watches = 0
cdef int64_t loaded_ticks = ticks(), loaded_ns = observer.now_ns()


cdef inline uint64_t stir(uint64_t kind, uint64_t word) noexcept nogil:
    kind = (kind ^ word) * 0x9E3779B97F4A7C15ULL
    return kind ^ kind >> 29


cdef bint is_due(Call *call, uint64_t kind, uint64_t first) noexcept nogil:
    """Count a call of this kind from this place, and say whether to watch it."""
    cdef Site site = find_site(PyGILState_GetThisThreadState(), False)
    cdef uint64_t calls = 0
    cdef int64_t trace
    cdef Tally *tally
    cdef bint due = False
    cdef int i
    kind = stir(stir(kind, <uintptr_t>site.code), <uint64_t>site.offset << 32 | site.library_offset)
    kind = stir(stir(kind, <uintptr_t>site.library_code), call.thread.serial)
    kind = stir(kind, call.thread.region)  # that of the thread's last op, which needs no GIL
    lock(&shared_lock)
    if observing:
        trace = ledgers[active_recordings - 1].started  # Each new trace counts afresh.
        for i in range(PROBES):
            tally = &tallies[(kind + i) % TALLIES]
            if tally.trace != trace:
                tally[0] = Tally(kind, 0, trace)
            if tally.kind == kind:
                tally.calls += 1
                calls = tally.calls
                break
        if watched.trace != trace:
            watched.trace, watched.calls = trace, 0
        due = calls == 1 or (calls and watched.calls < REPEATED_WATCHES and (
            calls <= first or (not calls & calls - 1 and bit_length(calls) % 2)))
        watched.calls += due
    unlock(&shared_lock)
    return due


cdef void charge(Call *call, int64_t cost) noexcept nogil:
    """Take the observer's ticks out of a call's time."""
    global aside_ticks
    call.nested += cost
    aside_ticks += cost


cdef void charge_since(Call *call, void *watch, int64_t start) noexcept nogil:
    charge(call, ticks() - start)
    if watch:
        observer.take_lost_ns(watch)  # which is in that


cdef int64_t take_lost_ticks(void *watch) noexcept nogil:
    cdef int64_t lost_ns = observer.take_lost_ns(watch)
    if not lost_ns:
        return 0
    return <int64_t>(<double>lost_ns * (ticks() - loaded_ticks) / (observer.now_ns() - loaded_ns))


cdef void *open_watch(Call *call, bint creeps) noexcept nogil:
    global open_watches
    cdef void *watch = observer.open(call, creeps)
    if watch:
        lock(&shared_lock)
        open_watches += 1
        unlock(&shared_lock)
    return watch


cdef void watch_begin(Call *call, Hook *op) noexcept nogil:
    """An op starts. Only a BLAS call outside any op may come without the GIL."""
    cdef void *outer = observer.find(call.parent)
    cdef void *watch = NULL
    if outer:
        observer.pause(outer)
    if is_due(call, op.index, 1 if op.ready else FIRST_OPS):
        watch = open_watch(call, not op.ready)
    charge_since(call, watch, call.start)


cdef void watch_loop(Call *call, Hook *loop, char **pointers, const Py_ssize_t *dimensions,
                     const Py_ssize_t *steps, void *data) noexcept nogil:
    """Run one inner call."""
    cdef void *watch = observer.find(call)
    cdef int64_t start
    cdef uint64_t kind = loop.index << 32
    cdef int i
    if call.inner_calls == 1:
        for i in range(min(loop.dimensions, MAX_DIMENSIONS)):
            kind = stir(kind, bit_length(dimensions[i]))
        for i in range(min(loop.nargs, MAX_OPERANDS)):
            kind = stir(stir(kind, steps[i] == loop.sizes[i]), step_layout(steps[i]))
            kind = stir(kind, pointers[i] == pointers[loop.nargs - 1])
        if is_due(call, kind, FIRST_LOOPS) and not watch:
            start = ticks()
            watch = open_watch(call, False)
            charge_since(call, watch, start)
    if not watch:
        (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
        return
    observer.enter(watch, pointers[0], steps[0], dimensions[0], loop.style)
    (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
    observer.leave(watch)
    charge(call, take_lost_ticks(watch))


cdef bint watch_end(Call *call) noexcept nogil:
    """The op has returned. Says whether there is something for watch_result() to collect."""
    global open_watches
    cdef void *watch = observer.find(call)
    cdef void *outer = observer.find(call.parent)
    cdef int64_t start
    if watch:
        observer.pause(watch)
        start = ticks()
        charge(call, take_lost_ticks(watch))
        observer.close(watch)
        lock(&shared_lock)
        open_watches -= 1
        unlock(&shared_lock)
        charge_since(call, NULL, start)
    if outer:
        observer.resume(outer)
    return watch != NULL


cdef object watch_result(Call *call):
    """What was observed, to be kept with the call's row."""
    return observer.result()
