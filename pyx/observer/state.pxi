# The traps, the limits, and the state of a watch: the observation of one op in one thread.

cdef extern from "observer/traps.h" nogil:
    ctypedef struct trap:
        uint64_t address, stack
        const uint64_t *registers
        bint is_step, in_kernel, can_step

    enum: TRAPS_SUPPORTED, TRAP_REGISTERS, TRAP_FOREIGN, TRAP_RUN, TRAP_STEP
    enum: TRAPS_ON_LINUX, TRAPS_OPEN, TRAPS_CLOSED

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

cdef enum:
    MAX_STEPS = 2048
    MAX_SAMPLES = 1024
    MAX_RESUMED = 64
    SEEN_BYTES = 8192
    # Stepping ends once this many steps have brought no new address. A loop of up to SHORT
    # elements is given longer, so that its tail is seen too.
    REPEAT_STEPS = 64
    SHORT = 256
    SHORT_REPEAT_STEPS = 256
    # The pause between samples grows with the call, so a call of any length takes a few hundred.
    FIRST_PAUSE_NS = 100
    EARLY_NS = 2000
    # An op with no inner loop to step is sampled more densely until the pause reaches this. It
    # could otherwise end before the first tick that finds it at work.
    DENSE_NS = 500
    DENSE_WEIGHT_NS = 150
    SLOWER_GROWTH_NS = 100000
    JITTER_NS = 400
    MIN_LATENCY_NS = 500
    MAX_LATENCY_NS = 200000

SHORT_LOOP = SHORT
LINUX = bool(TRAPS_ON_LINUX)  # false too where the build has switched its Linux parts off
UNSUPPORTED = None if TRAPS_SUPPORTED else "observing needs Linux on x86-64"

cdef struct Watch:
    void *owner
    Watch *outer
    const char *refusal
    long thread
    int timer, resumed
    bint dense_start, has_loops, inside, stepping, sampling, paced, complete
    int repeat_limit, steps_since_new, step_count, sample_count
    int64_t pause_ns, latency_ns
    int64_t last_ns, lost_ns, taken_ns
    uint64_t registers[TRAP_REGISTERS]
    uint64_t operand, stride  # the first operand
    int64_t reached[2]  # the steps, from 1, at which a register pointed at its elements 1 and 2
    unsigned char seen[SEEN_BYTES]  # a bit for each 16-bit hash of a place
    uint64_t steps[MAX_STEPS]
    uint64_t samples[MAX_SAMPLES]
    int64_t weights[MAX_SAMPLES]


cdef inline bint has_timer(Watch *watch) noexcept nogil:
    return watch.timer >= 0 and watch.thread == traps_thread()  # a forked child has none
