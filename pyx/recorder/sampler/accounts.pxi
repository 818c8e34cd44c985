# Each thread's time, and the samples that it is given to. All of this needs `store.lock`.
#
# A thread's time in ops is known exactly, and so is its time on the CPU. A sample does not stand
# for a fixed period, but for the time outside ops that has passed since the last one. So the parts
# add up, and a line that runs for long is off by at most one period at each end.

cdef enum:  # kinds of sample
    IN_OP, NATIVE, PYTHON, WAITING, HELPER
    OUTSIDE_OPS  # no sample, but the thread's exact time that the three kinds before share. Its
    # count is 1 once the thread has ended.

cdef tuple sample_kind_names = ("op", "native", "python", "waiting", "helper", "outside")

cdef enum:  # what the thread was doing
    COMPUTING, DISPATCHING, IN_KERNEL, FREEING, BLOCKED, WITHOUT_GIL, WITHOUT_CORE

cdef tuple activity_names = (
    "computing", "dispatching", "kernel", "freeing", "blocked", "gil", "descheduled")

cdef enum:
    MOST_SHARERS = 16
    MOST_IN_OP = 64

cdef struct Sample:  # a key in store.samples
    Record *stack
    Record *region
    Record *thread_name
    uintptr_t pc, caller  # `caller` is the return address out of the C library
    uint64_t row
    int thread
    short kind, activity

cdef struct InOp:  # Which row it belongs to is known only when the op ends.
    Sample sample
    int64_t call_start, ns, count

cdef struct Clocks:
    int64_t now, in_ops  # ticks
    int64_t cpu  # ns
    int64_t call_start  # of the op that the thread is in, or 0
    bint is_outside  # of ops, and not paused

cdef struct Account:
    Account *next
    int thread
    ThreadLink link
    Record *name
    uintptr_t state, ident  # `state` is 0 for a thread that runs no Python
    Record *outside_ops
    Clocks clocks  # as last seen
    int64_t unassigned, off_cpu  # ns: outside ops, and off the CPU, that no sample has been given
    int64_t off_cpu_outside  # as much of `off_cpu` as can have been outside ops and pauses
    int64_t signalled_at, all_ticks, user_ticks  # at the last signal; the latter two in ns

    Record *sharers[MOST_SHARERS]  # samples since the kernel's last tick
    int sharer_count, in_op_count
    InOp in_op[MOST_IN_OP]

    # The watcher's own.
    int timer, perf  # -1 without one
    int64_t perf_period, watched_cpu
    uint64_t threads_seen
    bint blocks_signal, is_silent, was_blocked
    Sample blocked_at

cdef struct Accounts:
    Account *first
    Account *spare
    Account *starter  # the Python thread that native threads are taken to work for
    int64_t starter_seen
    int count
    double ns_per_tick
    uint64_t random

cdef Accounts accounts


cdef Account *account_of(int thread) noexcept nogil:
    cdef Account *account = accounts.first
    while account and account.thread != thread:
        account = account.next
    return account


cdef Clocks clocks_of(Thread *thread, int64_t cpu) noexcept nogil:
    """Another thread's needs `threads.lock`. A torn reading is made good by the next."""
    cdef Clocks clocks = Clocks(ticks(), 0, cpu, 0, True)
    if not thread:
        return clocks
    cdef Call *outermost = thread.root.child
    cdef Call *call = thread.current
    clocks.in_ops = thread.op_ticks
    if outermost != NULL and (call.depth > 0 or outermost.state != COUNTED):
        clocks.in_ops += max(clocks.now - outermost.start, 0)
        clocks.call_start, clocks.is_outside = call.start if call.depth else 0, False
    elif thread.paused:
        clocks.in_ops += clocks.now - thread.paused_at
        clocks.is_outside = False
    elif thread.in_untimed_call:
        clocks.is_outside = False
    return clocks


cdef void advance(Account *account, Clocks *clocks) noexcept nogil:
    cdef int64_t passed = clocks.now - account.clocks.now
    if passed <= 0:
        return
    cdef int64_t outside = <int64_t>(
        (passed - clocks.in_ops + account.clocks.in_ops) * accounts.ns_per_tick)
    account.unassigned += outside
    cdef int64_t off = <int64_t>(passed * accounts.ns_per_tick) - (clocks.cpu - account.clocks.cpu)
    account.off_cpu += off
    account.off_cpu_outside += min(off, max(outside, 0))
    account.clocks = clocks[0]
    if account.outside_ops:
        account.outside_ops.ns += outside


cdef inline Sample sample_of(Account *account, int kind, int activity) noexcept nogil:
    """With no stack if it could not be read."""
    cdef Record *stack = stack_of(account.state)
    return Sample(
        stack, region_of(account.state), account.name, 0, 0, 0, account.thread, kind, activity)


cdef Record *record_of(Sample sample) noexcept nogil:
    """As the table fills, a new sample loses its instruction, then all but its line, then that."""
    cdef Record *record = interned(
        &store.samples, &sample, sizeof(sample), not is_crowded(&store.samples))
    cdef Record *line = sample.stack
    if record:
        return record
    while line and not is_users((<Place *>key_in(line)).code):
        line = (<Place *>key_in(line)).caller
    cdef Place alone
    if line:
        alone = (<Place *>key_in(line))[0]
        alone.caller = NULL
        sample.stack = interned(&store.places, &alone, sizeof(alone))
    sample.pc, sample.caller = (sample.caller if sample.caller else sample.pc) & ~<uintptr_t>63, 0
    if store.samples.spent > SAMPLE_BUDGET // 8 * 7:
        sample.pc, sample.region = 0, NULL
    return interned(&store.samples, &sample, sizeof(sample))


cdef bint add_sample(Sample sample, int64_t ns, int64_t count) noexcept nogil:
    cdef Record *record = record_of(sample)
    if record:
        record.ns += ns
        record.count += count
    return record != NULL


cdef void share_cpu_time(Account *account) noexcept nogil:
    """Give the thread's unassigned time on the CPU to its latest samples, in equal parts."""
    cdef int64_t ns = max(account.unassigned - max(account.off_cpu_outside, 0), 0)
    cdef int i
    for i in range(account.sharer_count):
        account.sharers[i].ns += ns // account.sharer_count
        account.unassigned -= ns // account.sharer_count
    account.sharer_count = 0


cdef void hold_for_op(Account *account, Sample sample, int64_t call_start,
                      int64_t ns) noexcept nogil:
    """When there is no more room, it meets a random one, and the heavier is likelier to stay."""
    cdef InOp *held
    cdef int i
    for i in range(account.in_op_count):
        held = &account.in_op[i]
        if held.call_start == call_start and not memcmp(&held.sample, &sample, sizeof(sample)):
            break
    else:
        accounts.random = accounts.random * 6364136223846793005ULL + 1
        if account.in_op_count < MOST_IN_OP:
            held = &account.in_op[account.in_op_count]
            held.ns = held.count = 0
            account.in_op_count += 1
        else:
            held = &account.in_op[(accounts.random >> 58) % MOST_IN_OP]
        if <int64_t>(accounts.random >> 20) % (held.ns + ns + 1) >= held.ns:
            held.sample, held.call_start = sample, call_start
    held.ns += ns
    held.count += 1


cdef void claim_samples(Call *call, uint64_t row) noexcept nogil:
    """An op has ended, and its thread holds samples. This takes the lock itself."""
    cdef InOp *held
    cdef int i, kept = 0
    lock(&store.lock)
    cdef Account *account = account_of(call.thread.native_id)
    for i in range(account.in_op_count if account else 0):
        held = &account.in_op[i]
        if held.call_start == call.start:
            held.sample.row = row
            add_sample(held.sample, held.ns, held.count)
        elif held.call_start < call.start and call.depth > 1:  # an op that made this call
            account.in_op[kept] = held[0]
            kept += 1
    if account:
        account.in_op_count = kept
    call.thread.holds_samples = kept > 0
    unlock(&store.lock)


cdef void release_samples(Call *call) noexcept nogil:
    """The call was no op after all, as one that __array_ufunc__ takes over, and its thread holds
    samples. They go to the op around it, or else are outside ops. This takes the lock itself."""
    cdef InOp *held
    cdef int i, kept = 0
    lock(&store.lock)
    cdef Account *account = account_of(call.thread.native_id)
    for i in range(account.in_op_count if account else 0):
        held = &account.in_op[i]
        if call.depth > 1:
            if held.call_start == call.start:
                held.call_start = call.parent.start
            kept += 1
        elif held.call_start == call.start:
            held.sample.kind = WAITING if held.sample.activity >= BLOCKED else NATIVE
            tell_python_apart(&held.sample)
            account.unassigned -= held.ns if add_sample(held.sample, held.ns, held.count) else 0
    if account:
        account.in_op_count = kept
    call.thread.holds_samples = kept > 0
    unlock(&store.lock)
