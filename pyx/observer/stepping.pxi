# Stepping through the start of a loop, one instruction at a time.

cdef int steps_arrive = -1  # not yet tried


cdef int end_stepping(Watch *watch) noexcept nogil:
    watch.lost_ns += traps_now_ns() - watch.last_ns
    watch.stepping = False
    if watch.inside:
        start_sampling(watch)
    else:
        watch.complete = True
    return TRAP_RUN


cdef int on_step(Watch *watch, const trap *seen) noexcept nogil:
    # The stack pointer is part of the place, so that going deeper into a recursion counts as new.
    cdef uint64_t place = ((seen.address ^ seen.stack << 20) * 0x9E3779B97F4A7C15ULL) >> 48
    cdef unsigned char bit = 1 << (place & 7)
    cdef int i, k, repeat_limit
    if not watch.inside:
        return end_stepping(watch)
    watch.steps[watch.step_count] = seen.address
    watch.step_count += 1
    watch.steps_since_new = watch.steps_since_new + 1 if watch.seen[place >> 3] & bit else 0
    watch.seen[place >> 3] |= bit
    k = watch.reached[0] != 0
    for i in range(TRAP_REGISTERS):
        if not watch.reached[k] and seen.registers[i] == watch.operand + (k + 1) * watch.stride:
            watch.reached[k] = watch.step_count
    repeat_limit = watch.repeat_limit
    if watch.reached[0] and not watch.reached[1]:
        repeat_limit = SHORT_REPEAT_STEPS
    if seen.can_step and watch.step_count < MAX_STEPS and watch.steps_since_new < repeat_limit:
        return TRAP_STEP
    return end_stepping(watch)


cdef bint steps_are_delivered(Watch *watch) noexcept nogil:
    global steps_arrive
    if steps_arrive < 0:
        watch.stepping = True
        traps_start_stepping()
        traps_stop_stepping()
        steps_arrive = watch.complete
        watch.stepping = watch.complete = False
    return steps_arrive
