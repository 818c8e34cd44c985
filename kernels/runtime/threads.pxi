# A pool of threads that share large calls. They start at the first such call, and end when the
# thread count returns to 1, or just before a fork: the child then inherits no lock, and Python
# sees no extra thread to warn of.

cdef extern from "<pthread.h>" nogil:
    """
    #define atomic_read(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
    #define atomic_write(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)
    #ifdef __x86_64__
    #define relax() __builtin_ia32_pause()
    #else
    #define relax() __asm__ volatile("yield")
    #endif

    /* The sampler tells waiting from work by this name. */
    __attribute__((noinline, used)) static void wl_pool_spin(int *counter, int nonzero, int polls) {
        while (polls-- && (atomic_read(counter) != 0) != nonzero) relax();
    }
    """
    void wl_pool_spin(int *counter, bint nonzero, int polls)
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_mutex_t:
        pass
    ctypedef struct pthread_cond_t:
        pass
    ctypedef void (*ForkHandler)() noexcept nogil
    int pthread_create(pthread_t *, const void *, void *(*)(void *) noexcept nogil, void *)
    int pthread_join(pthread_t, void **)
    int pthread_atfork(ForkHandler, ForkHandler, ForkHandler)
    int pthread_mutex_init(pthread_mutex_t *, const void *)
    int pthread_mutex_lock(pthread_mutex_t *)
    int pthread_mutex_trylock(pthread_mutex_t *)
    int pthread_mutex_unlock(pthread_mutex_t *)
    int pthread_cond_init(pthread_cond_t *, const void *)
    int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *)
    int pthread_cond_broadcast(pthread_cond_t *)
    int sched_yield()
    int atomic_read(int *)
    void atomic_write(int *, int)

cdef enum:
    THREAD_LIMIT = 64
    LEAST_PART = 1 << 16  # elements; fewer would not pay for waking a thread
    POLLS = 2000  # before a thread sleeps: large calls tend to follow each other closely

ctypedef void (*Task)(const void *work, int part, int parts) noexcept nogil

cdef struct ThreadPool:
    pthread_mutex_t in_use  # held for a whole shared call, and to start or stop the threads
    pthread_t threads[THREAD_LIMIT]
    int started

    pthread_mutex_t lock  # guards the rest
    pthread_cond_t changed
    Task task
    const void *work
    fenv_t environment  # the caller's rounding mode
    int parts, unclaimed, unfinished, flags, stopping

cdef ThreadPool workers
cdef int thread_count = 1, kernel_threads = 1, block_threads = 1
MAX_THREADS = THREAD_LIMIT


cdef void wait_for(int *counter, bint nonzero) noexcept nogil:
    """With the lock held. Also returns when the threads are to stop."""
    if (counter[0] != 0) != nonzero:
        pthread_mutex_unlock(&workers.lock)
        wl_pool_spin(counter, nonzero, POLLS)
        pthread_mutex_lock(&workers.lock)
    while (counter[0] != 0) != nonzero and not workers.stopping:
        pthread_cond_wait(&workers.changed, &workers.lock)


cdef void run_parts(bint is_worker) noexcept nogil:
    """With the lock held. The caller claims parts too, so it never waits for a thread to wake."""
    cdef int part
    while workers.unclaimed:
        part = workers.parts - workers.unclaimed
        atomic_write(&workers.unclaimed, workers.unclaimed - 1)
        pthread_mutex_unlock(&workers.lock)
        if is_worker:
            fesetenv(&workers.environment)
        workers.task(workers.work, part, workers.parts)
        pthread_mutex_lock(&workers.lock)
        if is_worker:
            workers.flags |= take_flags()
        atomic_write(&workers.unfinished, workers.unfinished - 1)
        if is_worker and not workers.unfinished:
            pthread_cond_broadcast(&workers.changed)


cdef void *serve(void *unused) noexcept nogil:
    pthread_mutex_lock(&workers.lock)
    while not workers.stopping:
        wait_for(&workers.unclaimed, True)
        run_parts(True)
    pthread_mutex_unlock(&workers.lock)
    return NULL


cdef inline int parts_for(Py_ssize_t elements) noexcept nogil:
    return 1 if likely(elements < 2 * LEAST_PART) else min(elements // LEAST_PART, thread_count)


cdef inline Py_ssize_t part_start(Py_ssize_t n, int part, int parts) noexcept nogil:
    cdef Py_ssize_t start = n // parts * part + min(n % parts, part)
    return start - start % 64 if part < parts and n >= 1024 * parts else start


cdef bint share(Task task, const void *work, int parts) noexcept nogil:
    """Run the parts on the pool's threads. If it is in use, do nothing and return False."""
    if pthread_mutex_trylock(&workers.in_use):
        return False
    while workers.started < min(parts, thread_count) - 1 and not pthread_create(
            &workers.threads[workers.started], NULL, serve, NULL):
        workers.started += 1
    pthread_mutex_lock(&workers.lock)
    fegetenv(&workers.environment)
    workers.task, workers.work, workers.parts, workers.flags = task, work, parts, 0
    atomic_write(&workers.unfinished, parts)
    atomic_write(&workers.unclaimed, parts)
    pthread_cond_broadcast(&workers.changed)
    run_parts(False)
    wait_for(&workers.unfinished, False)
    feraiseexcept(workers.flags)
    pthread_mutex_unlock(&workers.lock)
    pthread_mutex_unlock(&workers.in_use)
    return True


cdef void stop_workers() noexcept nogil:
    """Leaves the pool in use. Whoever holds it now needs no GIL to let go."""
    pthread_mutex_lock(&workers.in_use)
    pthread_mutex_lock(&workers.lock)
    workers.stopping = True
    pthread_cond_broadcast(&workers.changed)
    pthread_mutex_unlock(&workers.lock)
    while workers.started:
        workers.started -= 1
        pthread_join(workers.threads[workers.started], NULL)
    workers.stopping = False


cdef void release_workers() noexcept nogil:
    pthread_mutex_unlock(&workers.in_use)


cdef void update_threads(int for_kernels, int for_blocks) noexcept:
    global thread_count, kernel_threads, block_threads
    cdef int before = thread_count
    kernel_threads, block_threads = for_kernels, for_blocks
    thread_count = max(for_kernels, for_blocks)
    if thread_count < before:
        stop_workers()
        release_workers()


def set_threads(int count):
    update_threads(count, block_threads)


pthread_mutex_init(&workers.in_use, NULL)
pthread_mutex_init(&workers.lock, NULL)
pthread_cond_init(&workers.changed, NULL)
pthread_atfork(stop_workers, release_workers, release_workers)
