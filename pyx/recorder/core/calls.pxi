# The calls that each thread has in flight.
#
# They live in the thread's arena, not on the C stack, which a greenlet may swap out beneath us.

cdef enum:
    MAX_DIMENSIONS = 8
    MAX_STEPS = 24
    MAX_SAVED = 64  # values
    MAX_ITEM = 32  # bytes

cdef enum:  # how a call reaches its inner loop
    THROUGH_NUMPY
    DIRECTLY  # it runs a loop of its own, and says so
    AS_ROUTINE  # it is a BLAS call outside any other op

cdef enum:  # a call's state
    COUNTED  # its time is in its thread's `op_ticks`
    ENDED
    OPEN

cdef struct Thread
cdef struct Burst

# The sampler's hold on a thread, which outlives it.
cdef struct ThreadLink:
    Thread *thread
    int64_t ended, op_ticks  # set when the thread ends

cdef struct Call:
    Thread *thread
    Call *parent
    Call *child  # kept for reuse
    int depth  # 0 for the root, which stands for "in no op"
    int state
    int64_t start

    Hook *loop
    Hook *blas
    const Path *path
    int64_t nested  # ticks that belong to nested ops or to the tracer
    int64_t inner_calls, elements
    int64_t timed, timed_elements  # the inner calls that were timed
    int64_t allocated
    int route
    bint in_timed_loop
    int64_t fault_weight  # how many calls this one's page faults stand for; -1 if not counted

    int64_t faults_before
    int64_t blas_calls  # these three are valid once `blas` is set
    double flops
    int64_t mnk[3]

    # What the first inner call received; valid once `loop` is set.
    char *pointers[MAX_OPERANDS]
    Py_ssize_t dimensions[MAX_DIMENSIONS]
    Py_ssize_t steps[MAX_STEPS]
    int saved_operand, saved_count  # values of an input that the loop overwrote
    char saved[MAX_SAVED * MAX_ITEM]

cdef struct Thread:
    Call *current
    uint64_t serial
    uint64_t native_id  # the system's, as threading.get_native_id() gives it
    uint64_t region  # as last seen with the GIL held
    uint64_t random
    int paused
    int untimed  # short inner calls still to go before one is timed
    int64_t op_ticks  # its time in ops, and paused
    int64_t paused_at, paused_cpu
    bint holds_samples  # that wait for the end of an op to learn their row
    bint in_untimed_call  # of a burst
    Burst *bursts  # NULL until it makes a brief BLAS call
    ThreadLink *link
    Thread *next
    Thread *previous
    Call root
    Arena arena  # holds this struct and its calls

# How much of the threads' time in ops was concurrent.
cdef struct Overlap:
    int64_t active, since, total

cdef struct Threads:
    int lock  # guards all that threads touch without the GIL
    bint recorded  # whether any trace is running
    Overlap with_gil, without_gil
    int64_t tracer_ticks  # of TracerWork, over all traces
    int64_t paused_cpu  # ns, over all traces
    Thread *first
    uint64_t seen
    pthread_key_t key

cdef Threads threads


cdef int64_t nanoseconds(int clock) noexcept nogil:
    cdef timespec now
    clock_gettime(clock, &now)
    return <int64_t>now.tv_sec * 1_000_000_000 + now.tv_nsec


cdef void free_thread(void *pointer) noexcept nogil:
    global wl_thread
    cdef Thread *thread = <Thread *>pointer
    cdef Arena arena = thread.arena
    lock(&threads.lock)
    add_bursts_of(thread)
    if thread.link:
        thread.link[0] = ThreadLink(NULL, ticks(), thread.op_ticks)
    (&thread.previous.next if thread.previous else &threads.first)[0] = thread.next
    if thread.next:
        thread.next.previous = thread.previous
    unlock(&threads.lock)
    publish(&wl_thread, NULL)
    release_arena(&arena)


cdef void after_fork() noexcept nogil:
    """The other threads are gone, wherever they were."""
    threads.lock = 0
    threads.with_gil.active = wl_thread != NULL and (<Thread *>wl_thread).current.depth > 0
    threads.without_gil.active = 0
    threads.first = <Thread *>wl_thread
    if wl_thread:
        threads.first.native_id = PyThread_get_thread_native_id()
        threads.first.next = threads.first.previous = NULL


pthread_key_create(&threads.key, free_thread)
pthread_atfork(NULL, NULL, after_fork)


cdef Thread *new_thread() noexcept nogil:
    global wl_thread
    cdef Arena arena = Arena(NULL)
    cdef Thread *thread = <Thread *>allocate(&arena, sizeof(Thread))
    if thread:
        thread.arena, thread.native_id = arena, PyThread_get_thread_native_id()
        thread.current, thread.root.thread, thread.root.state = &thread.root, thread, OPEN
        lock(&threads.lock)
        threads.seen += 1
        thread.serial = thread.random = threads.seen
        thread.next, threads.first = threads.first, thread
        if thread.next:
            thread.next.previous = thread
        unlock(&threads.lock)
        pthread_setspecific(threads.key, thread)
        publish(&wl_thread, thread)
    return thread


cdef inline Thread *this_thread() noexcept nogil:
    return new_thread() if unlikely(not wl_thread) else <Thread *>wl_thread


cdef inline Call *current_call() noexcept nogil:
    cdef Thread *thread = <Thread *>wl_thread
    return thread.current if thread and thread.current.depth else NULL


cdef inline uint32_t draw(Thread *thread) noexcept nogil:
    thread.random = thread.random * 6364136223846793005ULL + 1
    return thread.random >> 32


cdef inline void change_overlap(Overlap *overlap, int change, int64_t now) noexcept nogil:
    if unlikely(overlap.active > 1):
        overlap.total += (overlap.active - 1) * (now - overlap.since)
    overlap.active += change
    overlap.since = now


cdef Call *new_call(Call *parent) noexcept nogil:
    cdef Call *call = <Call *>allocate(&parent.thread.arena, sizeof(Call))
    if call:
        call.thread, call.parent, call.depth = parent.thread, parent, parent.depth + 1
        parent.child = call
    return call


cdef inline Call *push_call() noexcept nogil:
    """A cleared call, now this thread's current one; NULL if it is not to be recorded."""
    cdef Thread *thread = this_thread() if threads.recorded else NULL
    if unlikely(not thread or thread.paused):
        return NULL
    cdef Call *call = thread.current.child
    if unlikely(not call):
        call = new_call(thread.current)
        if not call:
            return NULL
    call.loop, call.blas, call.path, call.route = NULL, NULL, NULL, THROUGH_NUMPY
    call.nested = call.inner_calls = call.elements = call.timed = call.timed_elements = 0
    call.allocated = call.fault_weight = 0
    thread.current, call.state = call, OPEN
    return call


cdef inline void pop_call(Call *call) noexcept nogil:
    """Greenlets can end calls in any order, so one stays on the stack until those above it end."""
    cdef Call *top = call.thread.current
    call.state = ENDED
    top = call.parent if likely(top == call) else top
    while unlikely(top.state != OPEN):
        top = top.parent
    call.thread.current = top


cdef class Pause:
    """For one `with` block. Native, so that no KeyboardInterrupt can leave a thread paused."""

    cdef Thread *paused_thread

    def __enter__(self):
        cdef Thread *thread = this_thread()
        if not thread:
            raise MemoryError
        if not thread.paused:
            thread.paused_at, thread.paused_cpu = ticks(), nanoseconds(CLOCK_THREAD_CPUTIME_ID)
        thread.paused += 1
        self.paused_thread = thread

    def __exit__(self, kind, value, traceback):
        end_pause(self.paused_thread)
        self.paused_thread = NULL

    def __dealloc__(self):
        # From Python 3.14 on, an interrupt just after __enter__ skips __exit__.
        end_pause(self.paused_thread)


cdef void end_pause(Thread *thread) noexcept:
    if thread == NULL or thread != <Thread *>wl_thread or not thread.paused:
        return
    if thread.paused == 1 and not thread.current.depth:
        threads.paused_cpu += max(nanoseconds(CLOCK_THREAD_CPUTIME_ID) - thread.paused_cpu, 0)
        thread.op_ticks += ticks() - thread.paused_at
        discount_pause(thread.paused_at)
    thread.paused -= 1


# Work beside the program's own must not raise into it, drop its exception or run its finalizers.
cdef struct TracerWork:
    PyObject *kind
    PyObject *value
    PyObject *traceback
    int collecting
    int64_t start


cdef inline TracerWork begin_tracer_work() noexcept:
    cdef TracerWork work
    work.start = ticks()
    PyErr_Fetch(&work.kind, &work.value, &work.traceback)
    work.collecting = PyGC_Disable()
    return work


cdef inline void end_tracer_work(TracerWork *work) noexcept:
    if work.collecting:
        PyGC_Enable()
    PyErr_Restore(work.kind, work.value, work.traceback)
    cdef int64_t spent = ticks() - work.start
    cdef Call *call = current_call()
    if call or not (wl_thread and (<Thread *>wl_thread).paused):  # else it is no trace's time
        threads.tracer_ticks += spent
    if call:
        call.nested += spent
