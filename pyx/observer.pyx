# cython: cdivision=True
"""See which instructions a thread executes: step the start of a loop, and sample the rest."""

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdio cimport FILE, fclose, fgets, fopen, sscanf
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy

include "observer/api.pxi"

cdef extern from "observer/traps.h" nogil:
    ctypedef struct trap:
        uint64_t address, stack
        const uint64_t *registers
        bint is_step, in_kernel, can_step

    enum: TRAPS_SUPPORTED, TRAP_REGISTERS, TRAP_FOREIGN, TRAP_RUN, TRAP_STEP
    enum: TRAPS_OPEN, TRAPS_CLOSED

    int traps_init(int (*callback)(const trap *) noexcept nogil)
    void *traps_get_local(int which)
    void traps_set_local(int which, void *value)
    int64_t traps_now_ns() noexcept
    long traps_thread()
    int traps_acquire()
    void traps_release(int timer, bint exists)
    bint traps_blocked()
    void traps_start_stepping()
    void traps_stop_stepping()
    void traps_set_timer(int timer, int64_t ns)

cdef extern from *:
    int raise_what_the_loop_set "!!PyErr_Occurred"() except 1

cdef enum:
    MAX_STEPS = 2048
    MAX_SAMPLES = 1024
    MAX_RESUMED = 64
    SEEN_BYTES = 8192
    # Stepping ends once this many steps have brought no new address. A loop of up to SHORT
    # elements is given longer, so that its tail is seen too.
    PATIENCE = 64
    SHORT = 256
    SHORT_PATIENCE = 256
    # The pause between samples grows with the call, so a call of any length takes a few hundred.
    FIRST_PAUSE_NS = 100
    EARLY_NS = 2000
    # Up to here, an op that has no inner loop to step is crept up on, lest it end unseen.
    CREEP_NS = 500
    CREEP_WEIGHT_NS = 150
    SLOWER_GROWTH_NS = 100000
    JITTER_NS = 400
    MIN_LATENCY_NS = 500
    MAX_LATENCY_NS = 200000

SHORT_LOOP = SHORT
UNSUPPORTED = None if TRAPS_SUPPORTED else "observing needs Linux on x86-64"

cdef struct Watch:
    void *owner
    Watch *outer
    const char *refusal
    long thread
    int timer, resumed
    bint creeps, has_loops, inside, stepping, sampling, paced, complete
    int patience, steps_since_new, step_count, sample_count
    int64_t pause_ns, latency_ns
    int64_t last_ns, lost_ns, taken_ns
    uint64_t registers[TRAP_REGISTERS]
    uint64_t operand, stride  # the first operand
    int reached[2]  # the steps, counted from 1, at which a register pointed at its elements 1 and 2
    unsigned char seen[SEEN_BYTES]  # a bit for each 16-bit hash of a place
    uint64_t steps[MAX_STEPS]
    uint64_t samples[MAX_SAMPLES]
    int64_t weights[MAX_SAMPLES]

cdef int steps_arrive = -1  # not yet tried
# The time from setting the timer to being back in the observed code: 10 us in a virtual machine.
# A tick that comes sooner finds the thread where it was, so each watch feels its way up to it.
cdef int64_t known_latency_ns = MIN_LATENCY_NS


cdef inline bint has_timer(Watch *watch) noexcept nogil:
    return watch.timer >= 0 and watch.thread == traps_thread()  # a forked child has none


cdef void start_sampling(Watch *watch) noexcept nogil:
    watch.sampling, watch.paced = True, False
    if has_timer(watch):
        watch.last_ns = traps_now_ns()
        traps_set_timer(watch.timer, 1)


cdef int end_stepping(Watch *watch) noexcept nogil:
    watch.lost_ns += traps_now_ns() - watch.last_ns
    watch.stepping = False
    if watch.inside:
        start_sampling(watch)
    else:
        watch.complete = True
    return TRAP_RUN


cdef int on_step(Watch *watch, const trap *seen) noexcept nogil:
    # The stack pointer is part of the place, so that going deeper into a recursion is news.
    cdef uint64_t place = ((seen.address ^ seen.stack << 20) * 0x9E3779B97F4A7C15ULL) >> 48
    cdef unsigned char bit = 1 << (place & 7)
    cdef int i, k, patience
    if not watch.inside:
        return end_stepping(watch)
    watch.steps[watch.step_count] = seen.address
    watch.step_count += 1
    watch.steps_since_new = watch.steps_since_new + 1 if watch.seen[place >> 3] & bit else 0
    watch.seen[place >> 3] |= bit
    k = watch.reached[0] != 0
    for i in range(TRAP_REGISTERS):
        if not watch.reached[k] and seen.registers[i] == watch.operand + (k + 1) * watch.stride:
            watch.reached[k] = watch.step_count
    patience = SHORT_PATIENCE if watch.reached[0] and not watch.reached[1] else watch.patience
    if seen.can_step and watch.step_count < MAX_STEPS and watch.steps_since_new < patience:
        return TRAP_STEP
    return end_stepping(watch)


cdef void on_tick(Watch *watch, const trap *seen) noexcept nogil:
    global known_latency_ns
    cdef bint early = watch.pause_ns < EARLY_NS
    cdef bint creeping = watch.creeps and watch.pause_ns < CREEP_NS
    cdef bint moved = memcmp(watch.registers, seen.registers, sizeof(watch.registers)) != 0
    cdef int64_t now = traps_now_ns()
    cdef int64_t weight = CREEP_WEIGHT_NS if creeping else watch.pause_ns + JITTER_NS
    cdef int64_t own = weight if moved and watch.paced else 0
    # A tick that came much later than that was held up by the op itself, in a page fault.
    watch.lost_ns += max(0, min(now - watch.last_ns - own, 4 * known_latency_ns + 10000))
    watch.last_ns = now
    memcpy(watch.registers, seen.registers, sizeof(watch.registers))
    if not watch.paced:
        watch.paced = True  # this tick was set from outside the handler, so it stands for no time
    elif early and not moved and watch.latency_ns < MAX_LATENCY_NS:
        watch.latency_ns += watch.latency_ns // (48 if creeping else 32)
    else:
        if watch.pause_ns == FIRST_PAUSE_NS:
            known_latency_ns = watch.latency_ns
        if early:
            watch.latency_ns -= watch.latency_ns // (6 if creeping else 24)
            watch.latency_ns = max(MIN_LATENCY_NS, watch.latency_ns)
        if not seen.in_kernel and (watch.inside or not watch.has_loops):
            watch.samples[watch.sample_count] = seen.address
            watch.weights[watch.sample_count] = weight
            watch.sample_count += 1
        watch.pause_ns += watch.pause_ns // (16 if watch.pause_ns < SLOWER_GROWTH_NS else 48)
    if watch.sample_count < MAX_SAMPLES:
        traps_set_timer(watch.timer, watch.latency_ns + watch.pause_ns)


cdef int on_trap(const trap *seen) noexcept nogil:
    """Runs in the signal handler."""
    cdef Watch *watch = <Watch *>traps_get_local(TRAPS_OPEN)
    if seen.is_step:
        return on_step(watch, seen) if watch and watch.stepping else TRAP_FOREIGN
    if watch and watch.sampling and watch.sample_count < MAX_SAMPLES:
        on_tick(watch, seen)
    return TRAP_RUN


cdef void stop_sampling(Watch *watch) noexcept nogil:
    watch.sampling = False
    if has_timer(watch):
        traps_set_timer(watch.timer, 0)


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
    watch.sample_count, watch.creeps = 0, has_core
    watch.pause_ns = FIRST_PAUSE_NS
    # A loop with core dimensions (matmul, fft) starts with thousands of steps of set-up.
    if has_core or traps_blocked() or watch != traps_get_local(TRAPS_OPEN):
        start_sampling(watch)
    else:
        watch.patience = SHORT_PATIENCE if length <= SHORT else PATIENCE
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


cdef bint steps_are_delivered(Watch *watch) noexcept nogil:
    global steps_arrive
    if steps_arrive < 0:
        watch.stepping = True
        traps_start_stepping()
        traps_stop_stepping()
        steps_arrive = watch.complete
        watch.stepping = watch.complete = False
    return steps_arrive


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


cdef void *open_watch(void *owner, bint creeps) noexcept nogil:
    global known_latency_ns
    cdef Watch *watch = <Watch *>calloc(1, sizeof(Watch)) if TRAPS_SUPPORTED else NULL
    if watch:
        watch.owner, watch.outer = owner, <Watch *>traps_get_local(TRAPS_OPEN)
        watch.thread, watch.timer, watch.creeps = traps_thread(), -1, creeps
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
        (watch.reached[0] - 1, watch.reached[1] - 1),
        (<char *>watch.samples)[:8 * watch.sample_count],
        (<char *>watch.weights)[:8 * watch.sample_count],
    )


cdef void *open_here() except NULL:
    cdef void *watch = open_watch(NULL, False)
    if not watch:
        raise MemoryError() if TRAPS_SUPPORTED else OSError(UNSUPPORTED)
    return watch


def observe_call(function):
    """Call `function()` and sample it. Returns what `ObserverApi.result` does."""
    cdef void *watch = open_here()
    try:
        function()
    finally:
        close_watch(watch)
    return result()


# NumPy's own declaration of this struct has other fields from one release to the next.
cdef extern from "numpy/ufuncobject.h":
    ctypedef struct Ufunc "PyUFuncObject":
        int nargs, ntypes, core_enabled
        cnp.PyUFuncGenericFunction *functions
        void **data
        const char *types


def observe_loop(cnp.ufunc function not None, int index, list operands not None):
    """Call an elementwise loop once on 1-D arrays of its own dtypes, just as they lie in memory."""
    cdef Ufunc *ufunc = <Ufunc *>function
    cdef cnp.PyUFuncGenericFunction loop = NULL
    if 0 <= index < ufunc.ntypes:
        loop = ufunc.functions[index]
    cdef char *pointers[64]
    cdef cnp.npy_intp strides[64]
    cdef cnp.npy_intp length = len(operands[0])
    cdef cnp.ndarray operand
    if not loop or ufunc.core_enabled or len(operands) != ufunc.nargs:
        raise ValueError(f"{function} has no elementwise loop for {len(operands)} operands")
    for i, operand in enumerate(operands):
        if (<object>operand).shape != (length,) or not cnp.PyArray_EquivTypenums(
            cnp.PyArray_TYPE(operand), ufunc.types[index * ufunc.nargs + i]
        ):
            raise ValueError(f"operand {i} does not fit loop {index} of {function}")
        pointers[i] = operand.data
        strides[i] = operand.strides[0]
    cdef void *watch = open_here()
    enter(watch, pointers[0], strides[0], length, False)
    loop(pointers, &length, strides, ufunc.data[index] if ufunc.data else NULL)
    leave(watch)
    close_watch(watch)
    raise_what_the_loop_set()
    return result()


cdef ObserverApi functions = ObserverApi(
    open_watch, find, enter, leave, pause, resume, take_lost_ns, close_watch, result, traps_now_ns)
api = PyCapsule_New(&functions, "whichloop.native._observer.api", NULL)
cnp.import_array()
if traps_init(on_trap):
    raise ImportError("no thread-local key is left for the observer")
