# The watcher: a thread that finds the others, gives them timers, and samples those that wait.
#
# A blocked thread must not be signalled, since its system call would fail. But its frames stand
# still, so they can be read from here.

cdef enum:
    # Short traces are sampled densely and long ones cheaply: the period is this share of the age.
    AGE_OVER_PERIOD = 50
    SHORTEST_PERIOD_NS = 500_000
    LONGEST_WATCH_NS = 4_000_000
    LONGEST_QUIET_WATCH_NS = 14_000_000  # A look costs tens of microseconds of some thread's core.
    LONGEST_PERF_NS = 16_000_000
    TIMER_NS = 3_000_000
    PERF_AGE_NS = 4_000_000  # Opening the first event can take milliseconds.
    MOST_PERF_EVENTS = 64
    LEAST_WAIT_NS = 50_000
    SILENT_NS = 100_000_000  # on the CPU without a signal: it blocks them, or is in a system call
    STARTER_NS = 20_000_000
    PAUSE_PER_THREAD_NS = 40_000  # With thousands of threads, the watcher looks less often.

cdef struct Watcher:
    pthread_t handle
    int thread, stopping
    bint is_running, has_files, has_signal, must_list, perf_refused
    int perf_events
    long thread_count
    int64_t started, period  # ticks of the latest trace's start; ns
    int64_t stirred  # ticks at which a thread last started, or began a wait
    int64_t hastened
    int64_t loaded_ticks, loaded_ns
    int64_t fixed_period  # for checks; 0 otherwise
    bint avoids_perf

cdef Watcher watcher
watcher.loaded_ns = nanoseconds(CLOCK_MONOTONIC)
watcher.loaded_ticks = ticks()


cdef void measure_ticks() noexcept nogil:
    cdef int64_t before = ticks(), ns = nanoseconds(CLOCK_MONOTONIC), after = ticks()
    if not accounts.ns_per_tick or 10_000 * (after - before) < before - watcher.loaded_ticks:
        accounts.ns_per_tick = <double>(ns - watcher.loaded_ns) / (after - watcher.loaded_ticks)


cdef inline void lock_both() noexcept nogil:
    lock(&threads.lock)
    lock(&store.lock)


cdef inline void unlock_both() noexcept nogil:
    unlock(&store.lock)
    unlock(&threads.lock)


cdef void find_thread(int thread) noexcept nogil:
    if thread != watcher.thread and not account_of(thread):
        lock_both()
        begin_copying(False)
        if not account_of(thread):
            open_account(thread, state_of(thread), NULL)
        unlock_both()


cdef void disarm(Account *account) noexcept nogil:
    if account.timer >= 0:
        wl_close_timer(account.timer)
    if account.perf >= 0:
        close(account.perf)
        watcher.perf_events -= 1
    account.timer = account.perf = -1


cdef int64_t perf_period_of(Account *account, int64_t age) noexcept nogil:
    """These samples are costly, and ops are timed exactly: the more time in those, the fewer."""
    cdef double outside = account.outside_ops.ns if account.outside_ops else age
    cdef double period = max(age // AGE_OVER_PERIOD, SHORTEST_PERIOD_NS)
    return <int64_t>min(period * max(age / (outside + 1), 1.0), <double>LONGEST_PERF_NS)


cdef void arm(Account *account, bint has_run, int64_t age) noexcept nogil:
    cdef int64_t period = watcher.fixed_period or perf_period_of(account, age)
    if not watcher.has_signal or account.blocks_signal:
        disarm(account)
        return
    if account.timer < 0:
        tick_was_in_kernel(account)
        account.timer = wl_open_timer(account.thread, TIMER_NS)
    if account.perf >= 0 and not 2 * account.perf_period < 3 * period < 4 * account.perf_period:
        account.perf_period = period
        wl_set_perf(account.perf, period)
    elif (account.perf < 0 and has_run and age > PERF_AGE_NS and not watcher.perf_refused
          and period < LONGEST_PERF_NS // 2 and watcher.perf_events < MOST_PERF_EVENTS):
        account.perf, account.perf_period = wl_open_perf(account.thread, period), period
        watcher.perf_events += account.perf >= 0
        watcher.perf_refused = account.perf < 0 and wl_thread_exists(account.thread)


cdef int activity_of(Account *account, int64_t cpu) noexcept nogil:
    cdef uintptr_t word = 0
    cdef int state = wl_thread_state(account.thread, &word) if watcher.has_files else WL_UNKNOWN
    if state == WL_UNKNOWN:
        return BLOCKED if wl_thread_cpu(account.thread, WL_EXACT_CPU) == cpu else COMPUTING
    # Of the interpreter's locks, only the GIL lies in its own image.
    return COMPUTING if state == WL_RUNNABLE else WITHOUT_GIL if in_interpreter(word) else BLOCKED


cdef void watch_python_thread(Account *account, int64_t cpu) noexcept nogil:
    cdef bint is_still = account.was_blocked and cpu == account.watched_cpu
    lock_both()
    cdef Thread *thread = linked_thread(account)
    cdef Clocks clocks = clocks_of(thread, cpu)
    if not account.link.ended:
        advance(account, &clocks)
    if clocks.call_start and account.off_cpu > LEAST_WAIT_NS:
        thread.holds_samples = True
    unlock_both()
    cdef bint is_silent = (account.is_silent or account.timer < 0 and not watcher.has_signal
                           or account.blocks_signal or cpu - account.signalled_at > SILENT_NS)
    if account.link.ended or (account.off_cpu < LEAST_WAIT_NS and not is_silent):
        account.was_blocked &= is_still
        return

    cdef int activity = account.blocked_at.activity if is_still else activity_of(account, cpu)
    cdef int kind = WAITING if clocks.is_outside else IN_OP
    lock(&store.lock)
    begin_copying(False)
    if is_still:
        assign_waiting(account, account.blocked_at, &clocks, 1)
    elif word_at(account.state + WL_STATE_THREAD) != account.ident:
        set_state(account, 0, NULL)  # It has left Python.
    elif activity != COMPUTING:
        account.blocked_at, watcher.stirred = sample_of(account, kind, activity), clocks.now
        assign_waiting(account, account.blocked_at, &clocks, 1)
        # A thread that has not run since its last signal, or the start, has started no work.
        if (activity == BLOCKED and cpu > account.signalled_at
                and (clocks.now - accounts.starter_seen) * accounts.ns_per_tick > STARTER_NS):
            accounts.starter = account
    elif account.was_blocked:  # the end of the wait that was seen last
        assign_waiting(account, account.blocked_at, &clocks, 0)
    elif account.off_cpu > 3 * watcher.period:  # So long a block would have been seen.
        assign_waiting(account, sample_of(account, kind, WITHOUT_CORE), &clocks, 1)
    elif is_silent and clocks.is_outside:
        sample_silent_thread(account)
    account.was_blocked = activity != COMPUTING
    unlock(&store.lock)


cdef void sample_silent_thread(Account *account) noexcept nogil:
    """Its line can be seen from here, but not its instruction."""
    cdef Sample sample = sample_of(account, NATIVE, COMPUTING)
    cdef Record *record = record_of(sample) if sample.stack else NULL
    if record:
        record.count += 1
        watcher.stirred = ticks()  # These looks are its only samples.
        account.sharers[0], account.sharer_count, account.is_silent = record, 1, True
        share_cpu_time(account)


cdef void watch_threads(int64_t age) noexcept nogil:
    cdef long count = wl_thread_count() if watcher.has_files else -1
    if count >= 0 and (watcher.must_list or count != watcher.thread_count):
        wl_each_thread(find_thread)
    watcher.thread_count, watcher.must_list, watcher.has_signal = count, False, wl_has_signal()
    cdef Account *account = accounts.first
    cdef Account *following
    cdef int64_t cpu
    while account:
        following, cpu = account.next, wl_thread_cpu(account.thread, WL_EXACT_CPU)
        if cpu < 0:
            disarm(account)
            lock_both()
            close_account(account)
            unlock_both()
            watcher.must_list = True  # Another may have taken its place in the count.
        else:
            if account.state:
                watch_python_thread(account, cpu)
            arm(account, account.state and 0 < account.watched_cpu < cpu, age)
            account.watched_cpu = cpu
        account = following


cdef void discount_pause(int64_t start) noexcept nogil:
    """A trace does not age in a pause, so a short program is sampled densely after long imports."""
    cdef int64_t now = ticks()
    watcher.started = min(watcher.started + now - start, now)


cdef int64_t watch_period(int64_t age) noexcept nogil:
    """It is longer while threads only compute, since they then sample themselves."""
    cdef bint is_quiet = (ticks() - watcher.stirred) * accounts.ns_per_tick > age // 4
    if is_quiet:
        return min(max(age // AGE_OVER_PERIOD, 2 * SHORTEST_PERIOD_NS), LONGEST_QUIET_WATCH_NS)
    return min(max(age // AGE_OVER_PERIOD, SHORTEST_PERIOD_NS), LONGEST_WATCH_NS)


cdef void *watch(void *unused) noexcept nogil:
    cdef int64_t age, pause = 2 * SHORTEST_PERIOD_NS
    cdef uint64_t random = ticks()
    watcher.thread = wl_thread_id()
    wl_sleep_while_zero(&watcher.stopping, pause)  # The shortest traces pay for nothing more.
    if not watcher.stopping:
        wl_name_thread("whichloop")
        watcher.has_files = wl_leave_descriptors()
        watcher.must_list, watcher.perf_refused = True, watcher.avoids_perf or not watcher.has_files
    while not watcher.stopping:
        measure_ticks()
        age = <int64_t>((ticks() - watcher.started) * accounts.ns_per_tick)
        pause = watcher.period = max(watch_period(age), accounts.count * PAUSE_PER_THREAD_NS)
        watch_threads(age)
        # Uneven, so as not to keep step with a loop of the program's.
        random = random * 6364136223846793005ULL + 1
        wl_sleep_while_zero(&watcher.stopping, watcher.fixed_period if watcher.fixed_period
                            else pause // 2 + (random >> 24) % pause)
    cdef Account *account = accounts.first
    while account:
        disarm(account)
        account = account.next
    return NULL


cdef void start_watcher() noexcept nogil:
    if not watcher.is_running:
        wl_take_signal(on_signal)
        watcher.stopping = 0
        watcher.is_running = wl_start_thread(&watcher.handle, watch)


cdef void hasten_look() noexcept nogil:
    """So that a new thread gets its timer before it is gone."""
    cdef int64_t least_ns = max(2 * SHORTEST_PERIOD_NS, accounts.count * PAUSE_PER_THREAD_NS)
    if (ticks() - watcher.hastened) * accounts.ns_per_tick > least_ns:
        watcher.hastened = ticks()
        wl_wake(&watcher.stopping)


cdef void stop_watcher() noexcept nogil:
    """It needs no GIL, so the caller may hold that."""
    if watcher.is_running:
        wl_set_and_wake(&watcher.stopping)
        pthread_join(watcher.handle, NULL)
        while wl_thread_exists(watcher.thread):  # The kernel counts it a little longer.
            sched_yield()
    watcher.is_running = False
    wl_return_signal()
