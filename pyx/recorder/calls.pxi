# The calls that each thread has in flight.
#
# They live on the heap, not on the C stack, which a greenlet may swap out beneath us.

cdef enum:
    MAX_DIMENSIONS = 8
    MAX_STEPS = 24
    MAX_SAVED = 64  # values
    MAX_ITEM = 32  # bytes

cdef struct Thread

cdef struct Call:
    Thread *thread
    Call *parent
    Call *child  # kept for reuse
    int depth  # 0 for the root, which stands for "in no op"
    bint is_open
    int64_t start

    Hook *loop
    Hook *blas
    const Path *path
    int64_t nested  # ticks that belong to nested ops or to the tracer
    int64_t inner_calls, elements
    int64_t timed, timed_elements  # the inner calls that were timed
    int64_t allocated
    bint is_routine  # a BLAS call outside any other op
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
    uint64_t region  # as last seen with the GIL held
    uint64_t random
    int paused
    int untimed  # short inner calls still to go before one is timed
    Call root

# How much of the threads' time in ops was concurrent.
cdef struct Overlap:
    int64_t active, since, total

cdef int active_recordings = 0
cdef int observing = 0  # recordings with observe=True
cdef Overlap overlap_with_gil, overlap_without_gil
cdef int shared_lock = 0  # guards all that threads touch without the GIL
cdef uint64_t threads_seen = 0
cdef pthread_key_t thread_key


cdef void free_thread(void *thread) noexcept nogil:
    global wl_thread
    cdef Call *call = (<Thread *>thread).root.child
    cdef Call *child
    wl_thread = NULL
    while call:
        child = call.child
        free(call)
        call = child
    free(thread)


cdef void after_fork() noexcept nogil:
    """The other threads are gone, wherever they were."""
    global shared_lock
    shared_lock = 0
    overlap_with_gil.active = wl_thread != NULL and (<Thread *>wl_thread).current.depth > 0
    overlap_without_gil.active = 0


pthread_key_create(&thread_key, free_thread)
pthread_atfork(NULL, NULL, after_fork)


cdef Thread *new_thread() noexcept nogil:
    global threads_seen, wl_thread
    cdef Thread *thread = <Thread *>calloc(1, sizeof(Thread))
    if thread:
        lock(&shared_lock)
        threads_seen += 1
        thread.serial = thread.random = threads_seen
        unlock(&shared_lock)
        thread.current, thread.root.thread, thread.root.is_open = &thread.root, thread, True
        pthread_setspecific(thread_key, thread)
        wl_thread = thread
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
    cdef Call *call = <Call *>calloc(1, sizeof(Call))
    if call:
        call.thread, call.parent, call.depth = parent.thread, parent, parent.depth + 1
        parent.child = call
    return call


cdef inline Call *push_call() noexcept nogil:
    """A cleared call, now this thread's current one; NULL if it is not to be recorded."""
    cdef Thread *thread = this_thread() if active_recordings else NULL
    if unlikely(not thread or thread.paused):
        return NULL
    cdef Call *call = thread.current.child
    if unlikely(not call):
        call = new_call(thread.current)
        if not call:
            return NULL
    call.loop, call.blas, call.path, call.is_routine = NULL, NULL, NULL, False
    call.nested = call.inner_calls = call.elements = call.timed = call.timed_elements = 0
    call.allocated = call.fault_weight = 0
    thread.current, call.is_open = call, True
    return call


cdef inline void pop_call(Call *call) noexcept nogil:
    """Greenlets can end calls in any order, so one stays on the stack until those above it end."""
    cdef Call *top = call.thread.current
    call.is_open = False
    while not top.is_open:
        top = top.parent
    call.thread.current = top


cdef class Pause:
    """Native, so that no KeyboardInterrupt can leave a thread paused."""

    def __enter__(self):
        if not this_thread():
            raise MemoryError
        this_thread().paused += 1

    def __exit__(self, kind, value, traceback):
        if wl_thread and this_thread().paused:
            this_thread().paused -= 1


# Work beside the program's own must not raise into it, drop its exception or run its finalizers.
cdef struct Aside:
    PyObject *kind
    PyObject *value
    PyObject *traceback
    int collecting
    int64_t start


cdef inline Aside step_aside() noexcept:
    cdef Aside aside
    aside.start = ticks()
    PyErr_Fetch(&aside.kind, &aside.value, &aside.traceback)
    aside.collecting = PyGC_Disable()
    return aside


cdef int64_t aside_ticks = 0  # over all traces


cdef inline void step_back(Aside *aside) noexcept:
    global aside_ticks
    if aside.collecting:
        PyGC_Enable()
    PyErr_Restore(aside.kind, aside.value, aside.traceback)
    cdef int64_t spent = ticks() - aside.start
    cdef Call *call = current_call()
    if call or not (wl_thread and (<Thread *>wl_thread).paused):  # else it is no trace's time
        aside_ticks += spent
    if call:
        call.nested += spent
