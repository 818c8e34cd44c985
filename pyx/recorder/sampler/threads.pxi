# Open and close the threads' accounts. All of this needs `store.lock`, and where it links an
# account to the recorder's thread, `threads.lock` too.

cdef enum:
    MOST_ACCOUNTS = 4096
    MOST_STATES = 1 << 16  # that are visited; a torn list may lead in a circle


cdef void set_state(Account *account, uintptr_t state, Thread *thread) noexcept nogil:
    """The thread has begun to run Python, or has ceased to. Its time counts from now."""
    cdef Sample total = Sample(NULL, NULL, account.name, 0, 0, 0, account.thread, OUTSIDE_OPS, 0)
    account.state, account.ident = state, word_at(state + WL_STATE_THREAD) if state else 0
    account.outside_ops = interned(&store.samples, &total, sizeof(total)) if state else NULL
    account.clocks = clocks_of(thread, wl_thread_cpu(account.thread, WL_EXACT_CPU))
    account.unassigned = account.off_cpu = account.off_cpu_outside = account.sharer_count = 0
    account.signalled_at, account.was_blocked = account.clocks.cpu, False
    if accounts.starter == account and not state:
        accounts.starter = NULL


cdef Thread *linked_thread(Account *account) noexcept nogil:
    """The recorder has one only for a thread that has run an op."""
    cdef Thread *thread = threads.first
    if not account.link.thread and account.threads_seen != threads.seen:
        account.threads_seen = threads.seen
        while thread and thread.native_id != <uint64_t>account.thread:
            thread = thread.next
        if thread:
            thread.link, account.link.thread = &account.link, thread
    return account.link.thread


cdef Account *open_account(int thread, uintptr_t state, Record *name) noexcept nogil:
    cdef Account *account = account_of(thread)
    if not account and accounts.count < MOST_ACCOUNTS:
        account = accounts.spare
        if account:
            accounts.spare = account.next
            memset(account, 0, sizeof(Account))
        else:
            account = <Account *>allocate(&store.arena, sizeof(Account))
        if account:
            account.thread, account.timer, account.perf = thread, -1, -1
            account.next = accounts.first
            publish(<void **>&accounts.first, account)
            accounts.count += 1
    if account:
        account.name, account.link.ended = name, 0
        set_state(account, state, linked_thread(account))
    return account


cdef void close_account(Account *account) noexcept nogil:
    """Its timers must be closed already."""
    cdef Account **link = &accounts.first
    settle(account)
    while link[0] != account:
        link = &link[0].next
    link[0], account.next, accounts.spare = account.next, accounts.spare, account
    accounts.count -= 1
    if account.link.thread:
        account.link.thread.link = NULL
    if accounts.starter == account:
        accounts.starter = NULL


cdef void settle(Account *account) noexcept nogil:
    """Bring its totals up to this moment, or to the thread's end."""
    cdef Clocks clocks
    if not account.state:
        return
    clocks = clocks_of(linked_thread(account), wl_thread_cpu(account.thread, WL_EXACT_CPU))
    if account.link.ended:
        if account.outside_ops:
            account.outside_ops.count = 1
        clocks.now, clocks.in_ops = account.link.ended, account.link.op_ticks
        clocks.cpu = account.clocks.cpu + <int64_t>(
            (clocks.now - account.clocks.now) * accounts.ns_per_tick * (not account.was_blocked))
    if clocks.cpu >= 0:
        advance(account, &clocks)
    share_cpu_time(account)
    if account.was_blocked:
        assign_waiting(account, account.blocked_at, &account.clocks, 0)


cdef void assign_waiting(Account *account, Sample sample, Clocks *clocks,
                         int count) noexcept nogil:
    """The thread's unassigned time off the CPU. If it is in an op, that has the time already."""
    cdef int64_t ns = max(account.off_cpu, 0), outside = account.off_cpu_outside
    account.off_cpu -= ns
    account.off_cpu_outside = 0
    if sample.kind == WAITING:
        ns = max(min(ns, outside, account.unassigned), 0)
        account.unassigned -= ns if sample.stack and add_sample(sample, ns, count) else 0
    elif sample.stack and clocks.call_start:
        hold_for_op(account, sample, clocks.call_start, ns)


cdef uintptr_t state_of(int thread) noexcept nogil:
    """A new state has its creator's id at first, so the oldest is the right one."""
    cdef uintptr_t state = <uintptr_t>PyInterpreterState_ThreadHead(PyInterpreterState_Main())
    cdef uintptr_t found = 0
    cdef int _visit
    for _visit in range(MOST_STATES):
        if not state:
            break
        found = state if word_at(state + WL_STATE_NATIVE_THREAD) == <uintptr_t>thread else found
        state = word_at(state + WL_STATE_NEXT)
    return found
