# Start and stop the sampler, and keep it out of the way of calls that it would disturb.

cdef struct Sampler:
    int users  # traces that sample
    int holds  # calls in progress that need the watcher to be gone
    bint is_planned

cdef Sampler sampler


def tune_sampler(int64_t period_ns=0, bint avoid_perf=False):
    """For checks: sample at a fixed period, or as where perf_event_open is forbidden."""
    watcher.fixed_period, watcher.avoids_perf = period_ns, avoid_perf


cdef bint can_sample() noexcept:
    cdef uintptr_t word = 0
    copier.pid = getpid()
    return (WL_CAN_SAMPLE and wl_frames_readable
            and wl_read_safely(copier.pid, &word, <uintptr_t>&watcher, sizeof(word)))


cdef int open_accounts_of(threads_by_ident, int only) except -1:
    """For the `threading.Thread`s in a dict; with `only`, for the one that has that id."""
    cdef Record *text
    cdef int thread, me = wl_thread_id()
    for each in list(threads_by_ident.values()):
        fields = object.__getattribute__(each, "__dict__")
        is_me, name = fields.get("_ident") == PyThread_get_thread_ident(), fields.get("_name")
        thread = me if is_me else fields.get("_native_id") or 0
        if thread and only in (0, thread):
            lock_both()
            begin_copying(False)
            text = copy_str(<uintptr_t><PyObject *>name)
            open_account(
                thread, <uintptr_t>PyThreadState_Get() if is_me else state_of(thread), text)
            unlock_both()
    return 0


cdef void enter_thread() noexcept:
    """Make sure that this thread has an account, also if `threading` does not know it."""
    this_thread()  # so that its end is timed
    lock_both()
    begin_copying(False)
    cdef Account *account = account_of(wl_thread_id())
    if not (account and account.state):
        account = open_account(wl_thread_id(), <uintptr_t>PyThreadState_Get(), NULL)
    watcher.stirred = ticks()
    if account:
        account.blocks_signal = wl_blocks_signal()
        accounts.starter = accounts.starter if accounts.starter else account
    unlock_both()


cdef void resume_sampler() noexcept:
    if not sampler.users or sampler.holds:
        return
    if not accounts.first:
        measure_ticks()
        find_images()
        try:
            open_accounts_of(getattr(threading, "_active", {}), 0)
        except Exception:
            pass  # The watcher finds them, without their names.
    enter_thread()
    start_watcher()


cdef void hold_sampler() noexcept:
    """Take no samples until `holds` is lowered, and resume_sampler() is called."""
    sampler.holds += 1
    stop_watcher()


cdef void start_sampling() noexcept:
    if not sampler.users:
        watcher.started = ticks()
    sampler.users += 1
    resume_sampler()


cdef void stop_sampling() noexcept:
    sampler.users -= 1
    if not sampler.users:
        stop_watcher()
        lock_both()
        forget_accounts()
        unlock_both()


cdef void forget_accounts() noexcept nogil:
    while accounts.first:
        if accounts.first.link.thread:
            accounts.first.link.thread.link = NULL
        accounts.first = accounts.first.next
    accounts.spare = accounts.starter = NULL
    accounts.count = 0


cdef void forget_samples() noexcept:
    """The last trace has ended."""
    lock(&store.lock)
    forget_code()
    empty_store()
    unlock(&store.lock)


cdef void sampler_after_fork() noexcept nogil:
    """A child has neither the watcher nor the timers."""
    store.lock = sampler.holds = watcher.is_running = watcher.perf_events = 0
    copier.pid = getpid()
    forget_accounts()
    wl_return_signal()


pthread_atfork(NULL, NULL, sampler_after_fork)


cdef void *without_watcher(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """Python warns of a fork beside another thread, and unshare and setns fail beside one."""
    cdef int pid = getpid()
    hold_sampler()
    cdef void *result = hook.original(a, b, c, d, e)
    sampler.holds -= pid == getpid()
    cdef TracerWork work = begin_tracer_work()
    resume_sampler()
    end_tracer_work(&work)
    return result


cdef void *on_set_handler(void *module, PyObject **args, Py_ssize_t count, void *d, void *e,
                          Hook *hook) noexcept:
    """signal.signal(). A program that handles our signal must get none from us."""
    if count and PyLong_CheckExact(args[0]) and <object>args[0] == WL_SIGNAL:
        return without_watcher(module, args, <void *>count, d, e, hook)
    return hook.original(module, args, <void *>count, d, e)


cdef void *on_set_mask(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """signal.pthread_sigmask(). Nor must a thread that blocks it find it pending."""
    cdef bint blocked = wl_blocks_signal()
    cdef void *result = hook.original(a, b, c, d, e)
    cdef TracerWork work
    if sampler.users and wl_blocks_signal() != blocked:
        work = begin_tracer_work()
        if not blocked:
            stop_watcher()
        resume_sampler()
        end_tracer_work(&work)
    return result


cdef void *on_thread_start(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """get_native_id(), which each `threading.Thread` calls as it starts. It may be gone, with its
    name, before the watcher looks."""
    cdef TracerWork work
    if accounts.first:
        work = begin_tracer_work()
        this_thread()
        try:
            open_accounts_of(getattr(threading, "_limbo", {}), wl_thread_id())
        except Exception:
            pass
        if wl_blocks_signal():  # The watcher may have found it first, and given it a timer.
            stop_watcher()
        resume_sampler()
        hasten_look()
        end_tracer_work(&work)
    return hook.original(a, b, c, d, e)


cdef int plan_sampler() except -1:
    if sampler.is_planned:
        return 0
    sampler.is_planned = True
    tracing.add(<void **>&PyCode_Type.tp_dealloc, <void *>on_code_death, None)
    for name in ("fork", "forkpty", "unshare", "setns"):
        plan_function(getattr(posix, name, None), <void *>without_watcher, None)
    plan_function(_signal.signal, <void *>on_set_handler, None)
    plan_function(_signal.pthread_sigmask, <void *>on_set_mask, None)
    return plan_function(getattr(_thread, "get_native_id", None), <void *>on_thread_start, None)
