# Sample a thread that is on the CPU. This runs in its signal handler.
#
# The kernel's tick finds it in user code or in the kernel, in proportion to the time in each, but
# only a few hundred times a second. perf_event_open adds samples of user code between the ticks.

cdef enum:
    MOST_IMAGES = 24
    SEARCHED_WORDS = 256  # of the C stack, for the caller of the C library
    LOCK_TRIES = 20_000
    LONGEST_GAP_NS = 20_000_000  # that one sample of an op stands for

cdef struct Range:
    uintptr_t start, end

cdef struct Images:
    Range interpreter
    Range runtime[MOST_IMAGES]  # the C library and its kin, whose time is their callers'
    int count

cdef Images images
cdef const char *RUNTIME_NAMES[15]
RUNTIME_NAMES[:] = [
    "libc.", "libc-", "libm.", "libm-", "libmvec", "libpthread", "librt", "libstdc++", "libgcc_s",
    "ld-", "linux-vdso", "libtcmalloc", "libjemalloc", "libmimalloc", "libasan"]


cdef void note_image(const char *path, uintptr_t start, uintptr_t end) noexcept nogil:
    cdef const char *name = strrchr(path, b"/") + 1 if strchr(path, b"/") else path
    cdef int i
    if start <= <uintptr_t><void *>PyInterpreterState_Main() < end:
        images.interpreter = Range(start, end)
    for i in range(sizeof(RUNTIME_NAMES) // sizeof(name)):
        if (name[0] == b"l" and strstr(name, RUNTIME_NAMES[i]) == name
                and images.count < MOST_IMAGES):
            images.runtime[images.count] = Range(start, end)
            images.count += 1


cdef void find_images() noexcept nogil:
    images.count = 0
    wl_each_image(note_image)


cdef inline bint in_interpreter(uintptr_t address) noexcept nogil:
    return images.interpreter.start <= address < images.interpreter.end


cdef bint in_runtime(uintptr_t address) noexcept nogil:
    cdef int i
    for i in range(images.count):
        if images.runtime[i].start <= address < images.runtime[i].end:
            return True
    return False


cdef uintptr_t runtime_caller(const Interruption *seen) noexcept nogil:
    """The first return address on the stack that leads out of the C library, or 0. An unwinder
    would take locks that the interrupted code may hold."""
    cdef uintptr_t words[SEARCHED_WORDS + 1]
    cdef unsigned char code[8]
    cdef uintptr_t word
    cdef int i, count = SEARCHED_WORDS
    while count and not copy_from(seen.sp, words + 1, 8 * count):  # the stack may end sooner
        count //= 4
    words[0] = seen.link
    for i in range(count + 1):
        word = words[i]
        if (word >> 16 and not word >> 48 and word - seen.sp + (1 << 20) > 8 << 20
                and not in_runtime(word) and copy_from(word - 8, code, 8)
                and wl_ends_in_call(code)):
            return word
    return 0


cdef bint tick_was_in_kernel(Account *account) noexcept nogil:
    cdef int64_t whole = wl_thread_cpu(account.thread, WL_ALL_CPU) - account.all_ticks
    cdef int64_t user = wl_thread_cpu(account.thread, WL_USER_CPU) - account.user_ticks
    account.all_ticks += whole
    account.user_ticks += user
    return 2 * user < whole


cdef void locate(Sample *sample, const Interruption *seen) noexcept nogil:
    sample.pc = seen.pc
    if in_runtime(seen.pc):
        sample.caller = runtime_caller(seen)


cdef inline bint is_interpreters(const Sample *sample) noexcept nogil:
    return in_interpreter(sample.caller if sample.caller else sample.pc)


cdef void tell_python_apart(Sample *sample) noexcept nogil:
    """From other compiled code. The interpreter's system calls stay with that."""
    if (sample.kind == NATIVE and is_interpreters(sample)
            and not (sample.caller and sample.activity == IN_KERNEL)):
        sample.kind, sample.activity, sample.pc, sample.caller = PYTHON, COMPUTING, 0, 0


cdef void sample_helper(Account *account, const Interruption *seen, int activity) noexcept nogil:
    cdef int64_t cpu = wl_thread_cpu(account.thread, WL_EXACT_CPU)
    cdef int64_t ns = min(cpu - account.clocks.cpu, LONGEST_GAP_NS)
    cdef Sample sample
    account.clocks.cpu = cpu
    if accounts.starter and not is_left_out(&accounts.starter.clocks):
        sample = sample_of(accounts.starter, HELPER, activity)
        locate(&sample, seen)
        if sample.stack:
            add_sample(sample, ns, 1)


cdef inline bint is_left_out(Clocks *clocks) noexcept nogil:
    return not clocks.is_outside and not clocks.call_start


cdef void sample_python_thread(Account *account, const Interruption *seen,
                               int activity) noexcept nogil:
    cdef Thread *thread = <Thread *>wl_thread
    cdef Clocks clocks = clocks_of(thread, wl_thread_cpu(account.thread, WL_EXACT_CPU))
    cdef int64_t gap = min(clocks.cpu - account.signalled_at, LONGEST_GAP_NS)
    cdef Sample sample
    cdef Record *record = NULL
    advance(account, &clocks)
    account.signalled_at, account.is_silent = clocks.cpu, False
    if not is_left_out(&clocks):
        sample = sample_of(account, NATIVE if clocks.is_outside else IN_OP, activity)
        locate(&sample, seen)
        if not is_interpreters(&sample):
            accounts.starter, accounts.starter_seen = account, clocks.now
        tell_python_apart(&sample)
        if sample.stack and clocks.is_outside:
            record = record_of(sample)
        elif sample.stack:
            if activity == COMPUTING and thread.current.loop and not thread.current.in_timed_loop:
                sample.activity, sample.pc, sample.caller = DISPATCHING, 0, 0  # or a short loop
            hold_for_op(account, sample, clocks.call_start, gap)
            thread.holds_samples = True
    if record:
        record.count += 1
        # Only ticks see the kernel, so a tick there stands for all the time since the last tick.
        account.sharer_count = 0 if activity == IN_KERNEL else account.sharer_count
        account.sharers[account.sharer_count] = record
        account.sharer_count += 1
    if seen.from_timer or account.sharer_count == MOST_SHARERS:
        share_cpu_time(account)


cdef void on_signal(const Interruption *seen) noexcept nogil:
    """If the lock is held, perhaps by this very thread, the time goes to the next sample."""
    if not try_lock(&store.lock, LOCK_TRIES):
        return
    cdef Account *account = account_of(wl_thread_id())
    cdef uintptr_t state = <uintptr_t>PyGILState_GetThisThreadState() if account else 0
    cdef int activity
    if account:
        begin_copying(False)
        activity = IN_KERNEL if seen.from_timer and tick_was_in_kernel(account) else COMPUTING
        if state != account.state and (not state or top_frame_of(state)):
            set_state(account, state, <Thread *>wl_thread)
        if account.state:
            sample_python_thread(account, seen, activity)
        else:
            sample_helper(account, seen, activity)
    unlock(&store.lock)
