# Sampling a thread's instructions with a timer whose pauses grow with the call.

# The time from setting the timer to being back in the observed code: 10 us in a virtual machine.
# A tick that comes sooner finds the thread where it was, so each watch raises its estimate until
# the thread has moved.
cdef int64_t known_latency_ns = MIN_LATENCY_NS


cdef void start_sampling(Watch *watch) noexcept nogil:
    watch.sampling, watch.paced = True, False
    if has_timer(watch):
        watch.last_ns = traps_now_ns()
        traps_set_timer(watch.timer, 1)


cdef void stop_sampling(Watch *watch) noexcept nogil:
    watch.sampling = False
    if has_timer(watch):
        traps_set_timer(watch.timer, 0)


cdef void on_tick(Watch *watch, const trap *seen) noexcept nogil:
    global known_latency_ns
    cdef bint early = watch.pause_ns < EARLY_NS
    cdef bint dense = watch.dense_start and watch.pause_ns < DENSE_NS
    cdef bint moved = memcmp(watch.registers, seen.registers, sizeof(watch.registers)) != 0
    cdef int64_t now = traps_now_ns()
    cdef int64_t weight = DENSE_WEIGHT_NS if dense else watch.pause_ns + JITTER_NS
    cdef int64_t own = weight if moved and watch.paced else 0
    # A tick that came much later than that was held up by the op itself, in a page fault.
    watch.lost_ns += max(0, min(now - watch.last_ns - own, 4 * known_latency_ns + 10000))
    watch.last_ns = now
    memcpy(watch.registers, seen.registers, sizeof(watch.registers))
    if not watch.paced:
        watch.paced = True  # this tick was set from outside the handler, so it stands for no time
    elif early and not moved and watch.latency_ns < MAX_LATENCY_NS:
        watch.latency_ns += watch.latency_ns // (48 if dense else 32)
    else:
        if watch.pause_ns == FIRST_PAUSE_NS:
            known_latency_ns = watch.latency_ns
        if early:
            watch.latency_ns -= watch.latency_ns // (6 if dense else 24)
            watch.latency_ns = max(MIN_LATENCY_NS, watch.latency_ns)
        if not seen.in_kernel and (watch.inside or not watch.has_loops):
            watch.samples[watch.sample_count] = seen.address
            watch.weights[watch.sample_count] = weight
            watch.sample_count += 1
        watch.pause_ns += watch.pause_ns // (16 if watch.pause_ns < SLOWER_GROWTH_NS else 48)
    if watch.sample_count < MAX_SAMPLES:
        traps_set_timer(watch.timer, watch.latency_ns + watch.pause_ns)
