# A trace's lifetime. The first to start hooks NumPy, and the last to stop unhooks it.

cdef bint calibrated = False


cdef (int64_t, int64_t) read_clock(int clock) noexcept:
    """Nanoseconds and ticks at one moment: the closest pair of a few tries."""
    cdef int64_t before, gap, closest = 1 << 62, best_ns = 0, best_ticks = 0
    cdef timespec now
    for _ in range(3):
        before = ticks()
        clock_gettime(clock, &now)
        gap = ticks() - before
        if gap < closest:
            closest, best_ticks = gap, before + gap // 2
            best_ns = <int64_t>now.tv_sec * 1_000_000_000 + now.tv_nsec
    return best_ns, best_ticks


cdef int hook_new_modules() except -1:
    cdef Py_ssize_t planned = len(patches)
    plan_ops()
    plan_blas()
    if patched and len(patches) != planned:
        write_patches(patches.values(), True)
    return 0


cdef PyObject *on_import(void *a, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """An extension module has run."""
    cdef PyObject *result = <PyObject *>hook.original(a, b, c, d, e)
    cdef Aside aside
    if patched and result:
        aside = step_aside()
        try:
            hook_new_modules()
        except MemoryError:
            pass  # The module goes untraced.
        step_back(&aside)
    return result


cdef int hook_everything() except -1:
    global calibrated, patched
    if not calibrated:
        calibrate()
        calibrated = True
    plan_functions()
    plan_indexing()
    plan_allocator()
    plan_ufunc_lifetimes()
    plan_function(sys.modules["_imp"].exec_dynamic, <void *>on_import, ("import",), 0)
    hook_new_modules()
    refresh_ufuncs()
    memset(fault_counts, 0, sizeof(fault_counts))
    patched = True
    write_patches(patches.values(), True)
    follow_indexing(True)
    find_ufuncs()
    return 0


cdef int unhook_everything() except -1:
    global patched
    patched = False
    write_patches(patches.values(), False)
    follow_indexing(False)
    release_ufuncs()
    unhook_loops()
    return 0


@cython.final
@cython.no_gc_clear
cdef class Recording:
    """The books of one trace. Starting and stopping are atomic: they never release the GIL."""

    cdef Ledger books[2]
    cdef tuple details
    cdef bint observe
    cdef readonly bint running
    cdef (int64_t, int64_t) started, epoch
    cdef int64_t overlap_before, aside_before
    cdef dict result
    cdef object reader

    def __cinit__(self, uint64_t ring_size, uint32_t max_rows, bint observe, reader):
        """`with` yields reader(self)."""
        cdef int i
        if not ring_size or not max_rows:
            raise ValueError("a recording needs room for an event and a row")
        self.details, self.observe, self.reader = ([], []), observe, reader
        for i in range(2):
            open_ledger(&self.books[i], &spare_ledgers[i], ring_size, max_rows, self.details[i])
        self.books[0].ring[0].row = 0  # Take the first page fault now, and not in the trace.

    def __dealloc__(self):
        if self.running:
            self.detach()
        self.close()

    cdef void close(self) noexcept:
        close_ledger(&self.books[0], &spare_ledgers[0])
        close_ledger(&self.books[1], &spare_ledgers[1])

    # These two are native so that no KeyboardInterrupt can fall between them and the block.
    def __enter__(self):
        profile = self.reader(self)
        self.start()
        return profile

    def __exit__(self, kind, value, traceback):
        self.stop()

    cdef start(self):
        global active_recordings, observing
        if self.running or self.result is not None:
            raise RuntimeError("a trace can be entered only once: call trace() again")
        if active_recordings == MAX_RECORDINGS:
            raise RuntimeError(f"at most {MAX_RECORDINGS} traces can run at once")
        cdef Aside aside = step_aside()
        try:
            if not patched:
                hook_everything()
        except BaseException:
            unhook_everything()
            raise
        finally:
            step_back(&aside)
        self.running = True
        forget_repeats()
        self.overlap_before = overlap_with_gil.total + overlap_without_gil.total
        self.aside_before = aside_ticks
        self.epoch = read_clock(CLOCK_REALTIME)
        self.started = read_clock(CLOCK_MONOTONIC)
        self.books[0].started = self.books[1].started = self.started[1]
        lock(&shared_lock)
        ledgers[active_recordings] = &self.books[0]
        active_recordings += 1
        observing += self.observe
        unlock(&shared_lock)
        if wl_thread:
            (<Thread *>wl_thread).untimed = 0

    cdef int detach(self) except -1:
        global active_recordings, observing
        cdef int i
        lock(&shared_lock)
        for i in range(active_recordings):
            if ledgers[i] == &self.books[0]:
                active_recordings -= 1
                ledgers[i] = ledgers[active_recordings]
                break
        observing -= self.observe
        unlock(&shared_lock)
        self.running = False
        forget_repeats()
        return 0 if active_recordings else unhook_everything()

    cdef stop(self):
        """Stop, and give back the ring's memory. Stopping again does nothing."""
        if not self.running:
            return
        cdef Aside aside = step_aside()
        try:
            clocks = self.read_clocks()
            self.detach()
            self.result = self.read_books(clocks)
            self.close()
            self.details = None
        finally:
            step_back(&aside)

    def read(self):
        """What has been recorded so far, as plain data; None before the start."""
        if not self.running:
            return self.result
        cdef Aside aside = step_aside()
        try:
            return self.read_books(self.read_clocks())
        finally:
            step_back(&aside)

    cdef dict read_clocks(self):
        cdef (int64_t, int64_t) now = read_clock(CLOCK_MONOTONIC)
        return {
            "wall_ns": now[0] - self.started[0],
            "wall_ticks": now[1] - self.started[1],
            "started_ticks": self.started[1],
            "epoch": self.epoch,
            "overlap": overlap_with_gil.total + overlap_without_gil.total - self.overlap_before,
            "aside": aside_ticks - self.aside_before,
        }

    cdef dict read_books(self, dict clocks):
        return clocks | {
            "ledgers": [read_ledger(&self.books[0]), read_ledger(&self.books[1])],
            "ring_size": self.books[0].ring_size,
            "observe": self.observe,
            "running": self.running,
            "has_sites": wl_frames_readable,
            "out_of_hooks": out_of_hooks,
        }
