# Each thread's stack of watches: the functions of ObserverApi, and the signal handler's entry.

cdef int on_trap(const trap *seen) noexcept nogil:
    """Runs in the signal handler."""
    cdef Watch *watch = <Watch *>traps_get_local(TRAPS_OPEN)
    if seen.is_step:
        return on_step(watch, seen) if watch and watch.stepping else TRAP_FOREIGN
    if watch and watch.sampling and watch.sample_count < MAX_SAMPLES:
        on_tick(watch, seen)
    return TRAP_RUN


cdef void enter(
    void *opened, char *operand, Py_ssize_t stride, int64_t length, bint has_core
) noexcept nogil:
    cdef Watch *watch = <Watch *>opened
    if watch.has_loops or not has_timer(watch):
        watch.inside = True
        if not watch.sampling:
            start_sampling(watch)
        return
    stop_sampling(watch)
    watch.has_loops = watch.inside = True
    watch.sample_count, watch.dense_start = 0, has_core
    watch.pause_ns = FIRST_PAUSE_NS
    # A loop with core dimensions (matmul, fft) starts with thousands of steps of set-up.
    if has_core or traps_blocked() or watch != traps_get_local(TRAPS_OPEN):
        start_sampling(watch)
    else:
        watch.repeat_limit = SHORT_REPEAT_STEPS if length <= SHORT else REPEAT_STEPS
        watch.operand, watch.stride = <uintptr_t>operand, stride
        watch.last_ns = traps_now_ns()
        watch.stepping = True
        traps_start_stepping()


cdef void leave(void *watch) noexcept nogil:
    (<Watch *>watch).inside = False
    traps_stop_stepping()


cdef void pause(void *watch) noexcept nogil:
    traps_stop_stepping()
    if (<Watch *>watch).sampling:
        stop_sampling(<Watch *>watch)


cdef void resume(void *opened) noexcept nogil:
    cdef Watch *watch = <Watch *>opened
    watch.resumed += 1
    if watch.resumed <= MAX_RESUMED:
        start_sampling(watch)


cdef int64_t take_lost_ns(void *opened) noexcept nogil:
    cdef Watch *watch = <Watch *>opened
    cdef int64_t taken = watch.taken_ns
    watch.taken_ns = watch.lost_ns
    return watch.taken_ns - taken


cdef bint has_debugger() noexcept nogil:
    cdef char line[256]
    cdef int tracer = 0
    cdef FILE *status = fopen("/proc/thread-self/status", "re")
    if status:
        while fgets(line, sizeof(line), status) and sscanf(line, "TracerPid: %d", &tracer) != 1:
            pass
        fclose(status)
    return tracer != 0


cdef const char *acquire(Watch *watch) noexcept nogil:
    """Get the handler and a timer, or say why not."""
    if traps_blocked():
        return "SIGTRAP is blocked in this thread"
    if has_debugger():
        return "a debugger is attached, and would stop at every step"
    watch.timer = traps_acquire()
    if watch.timer < 0:
        return "the system refused a timer or a signal handler"
    if not steps_are_delivered(watch):
        traps_release(watch.timer, True)
        watch.timer = -1
        return "single steps are not delivered here, as under valgrind"
    return NULL


cdef void *open_watch(void *owner, bint dense_start) noexcept nogil:
    global known_latency_ns
    cdef Watch *watch = <Watch *>calloc(1, sizeof(Watch)) if TRAPS_SUPPORTED else NULL
    if watch:
        watch.owner, watch.outer = owner, <Watch *>traps_get_local(TRAPS_OPEN)
        watch.thread, watch.timer, watch.dense_start = traps_thread(), -1, dense_start
        watch.pause_ns = FIRST_PAUSE_NS
        # Lowered until a tick confirms it: one too long would let every brief op end unseen.
        known_latency_ns = max(MIN_LATENCY_NS, known_latency_ns - known_latency_ns // 4)
        watch.latency_ns = known_latency_ns
        traps_set_local(TRAPS_OPEN, watch)
        watch.refusal = acquire(watch)
        start_sampling(watch)
    return watch


cdef void *find(void *owner) noexcept nogil:
    cdef Watch *watch = <Watch *>traps_get_local(TRAPS_OPEN)
    while watch and watch.owner != owner:
        watch = watch.outer
    return watch


cdef void close_watch(void *opened) noexcept nogil:
    cdef Watch *watch = <Watch *>opened
    cdef Watch *inner = <Watch *>traps_get_local(TRAPS_OPEN)
    watch.sampling = False
    if inner == watch:
        traps_set_local(TRAPS_OPEN, watch.outer)
    else:  # Greenlets can end ops out of order.
        while inner.outer != watch:
            inner = inner.outer
        inner.outer = watch.outer
    if watch.timer >= 0:
        traps_release(watch.timer, has_timer(watch))
    free(traps_get_local(TRAPS_CLOSED))
    traps_set_local(TRAPS_CLOSED, watch)


cdef object result():
    cdef Watch *watch = <Watch *>traps_get_local(TRAPS_CLOSED)
    if watch.refusal:
        return watch.refusal.decode()
    return (
        (<char *>watch.steps)[:8 * watch.step_count],
        watch.complete,
        (<char *>watch.reached)[:sizeof(watch.reached)],  # An int could be one of the program's.
        (<char *>watch.samples)[:8 * watch.sample_count],
        (<char *>watch.weights)[:8 * watch.sample_count],
    )
