# A trace's lifetime. The first to start hooks NumPy, and the last to stop unhooks it.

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


cdef int64_t recorded_cpu() noexcept:
    return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - threads.paused_cpu


cdef int release_hooks() except -1:
    return 0 if running.count else unhook_everything()


@cython.final
@cython.no_gc_clear
cdef class Recording:
    """One trace. Starting and stopping are atomic: they never release the GIL."""

    cdef Totals totals[2]
    cdef bint observe, sample, is_sampled
    cdef Samples samples
    cdef int thread
    cdef readonly bint running
    cdef (int64_t, int64_t) started, epoch
    cdef int64_t overlap_before, tracer_before, cpu_before
    cdef dict result
    cdef object reader

    def __cinit__(self, uint64_t ring_size, uint32_t max_rows, bint observe, bint sample, reader):
        """`with` yields reader(self)."""
        cdef int i
        if not ring_size or not max_rows:
            raise ValueError("a recording needs room for an event and a row")
        self.observe, self.sample, self.reader, self.samples = observe, sample, reader, Samples()
        for i in range(2):
            open_totals(&self.totals[i], &running.spares[i], ring_size, max_rows)
        self.totals[0].ring[0].row = 0  # Take the first page fault now, and not in the trace.

    def __dealloc__(self):
        if self.running:
            self.detach()
            release_hooks()
        self.close()

    cdef void close(self) noexcept:
        close_totals(&self.totals[0], &running.spares[0])
        close_totals(&self.totals[1], &running.spares[1])

    # These two are native so that no KeyboardInterrupt can fall between them and the block.
    def __enter__(self):
        profile = self.reader(self)
        self.start()
        return profile

    def __exit__(self, kind, value, traceback):
        self.stop()

    cdef start(self):
        if self.running or self.result is not None:
            raise RuntimeError("a trace can be entered only once: call trace() again")
        if running.count == MAX_RECORDINGS:
            raise RuntimeError(f"at most {MAX_RECORDINGS} traces can run at once")
        cdef TracerWork work = begin_tracer_work()
        try:
            if not tracing.applied:
                hook_everything()
            self.samples.begin()
        except BaseException:
            if not running.count:
                unhook_everything()
            raise
        finally:
            end_tracer_work(&work)
        self.running, self.thread = True, PyThread_get_thread_native_id()
        self.is_sampled = self.sample and can_sample()
        if self.is_sampled:
            start_sampling()
        self.cpu_before = recorded_cpu()
        self.overlap_before = threads.with_gil.total + threads.without_gil.total
        self.tracer_before = threads.tracer_ticks
        self.epoch = read_clock(CLOCK_REALTIME)
        self.started = read_clock(CLOCK_MONOTONIC)
        self.totals[0].started = self.totals[1].started = self.started[1]
        lock(&threads.lock)
        running.totals[running.count] = &self.totals[0]
        running.count += 1
        running.observing += self.observe
        threads.recorded = costs.is_measured
        unlock(&threads.lock)
        void_marks()
        if wl_thread:
            (<Thread *>wl_thread).untimed = 0

    cdef int detach(self) except -1:
        cdef int i
        lock(&threads.lock)
        for i in range(running.count):
            if running.totals[i] == &self.totals[0]:
                running.count -= 1
                running.totals[i] = running.totals[running.count]
                break
        running.observing -= self.observe
        threads.recorded = running.count > 0 and costs.is_measured
        unlock(&threads.lock)
        self.running = False
        void_marks()
        if self.is_sampled:
            stop_sampling()
        return 0

    cdef stop(self):
        """Stop, and give back the ring's memory. Stopping again does nothing."""
        if not self.running:
            return
        cdef TracerWork work = begin_tracer_work()
        try:
            clocks = self.read_clocks()
            self.detach()
            self.result = self.read_all(clocks)
            self.close()
            self.samples = None
        finally:
            release_hooks()
            end_tracer_work(&work)

    def read(self):
        """What has been recorded so far, as plain data; None before the start."""
        if not self.running:
            return self.result
        cdef TracerWork work = begin_tracer_work()
        try:
            return self.read_all(self.read_clocks())
        finally:
            end_tracer_work(&work)

    cdef dict read_clocks(self):
        cdef (int64_t, int64_t) now = read_clock(CLOCK_MONOTONIC)
        add_all_bursts()
        settle_accounts()
        return {
            "cpu_ns": max(recorded_cpu() - self.cpu_before, 0),
            "wall_ns": now[0] - self.started[0],
            "wall_ticks": now[1] - self.started[1],
            "started_ticks": self.started[1],
            "epoch_ns": self.epoch[0],
            "epoch_ticks": self.epoch[1],
            "overlap": threads.with_gil.total + threads.without_gil.total - self.overlap_before,
            "tracer": threads.tracer_ticks - self.tracer_before,
        }

    cdef dict read_all(self, dict clocks):
        totals = [read_totals(&self.totals[0]), read_totals(&self.totals[1])]
        return clocks | {
            "totals": totals,
            "sampled": self.samples.read(totals[0]["rows"] + totals[1]["rows"], self.is_sampled),
            "tracer_between_calls": costs.outside,
            "wants_samples": self.sample,
            "has_samples": self.is_sampled,
            "thread": self.thread,
            "ring_size": self.totals[0].ring_size,
            "observe": self.observe,
            "running": self.running,
            "has_sites": bool(wl_frames_readable),
            "out_of_hooks": hook_table.exhausted,
            "sees_blas": blas_imports.sees_numpy,
        }
