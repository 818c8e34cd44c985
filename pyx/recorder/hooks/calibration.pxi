# Measure the tracer's own cost, by tracing a ufunc that does nothing.

cdef enum:
    CALIBRATION_ROUNDS = 9
    CALIBRATION_CALLS = 256

ctypedef PyObject *(*Vectorcall)(PyUFuncObject *, PyObject **, size_t, PyObject *) noexcept

cdef struct IdleUfunc:
    PyUFuncObject ufunc
    PyUFuncGenericFunction loop_entry
    int inner_calls


cdef void idle_loop(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                    void *data) noexcept nogil:
    pass


cdef PyObject *idle_ufunc(IdleUfunc *idle, PyObject **args, size_t count,
                          PyObject *kwnames) noexcept:
    cdef char *pointers[3]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t length = 8
    cdef int i
    for i in range(3):
        pointers[i], steps[i] = PyArray_BYTES(<PyArrayObject *>args[i]), 8
    for i in range(idle.inner_calls):
        idle.loop_entry(pointers, &length, steps, NULL)
    return args[2]


cdef (double, double) time_idle(Totals *totals, void *entry, void *loop_entry, int inner_calls,
                                IdleUfunc *idle, tuple arrays) noexcept:
    """The fewest ticks that a call took, in all and between its own clock reads."""
    cdef double whole = 1e18, inside = 1e18
    cdef int64_t start, own
    cdef int _round, _call
    idle.loop_entry, idle.inner_calls = <PyUFuncGenericFunction>loop_entry, inner_calls
    for _round in range(CALIBRATION_ROUNDS):
        own, start = totals.rows[1].own, ticks()
        for _call in range(CALIBRATION_CALLS):
            (<Vectorcall>entry)(&idle.ufunc, (<PyTupleObject *>arrays).ob_item, 2, NULL)
        whole = min(whole, <double>(ticks() - start) / CALIBRATION_CALLS)
        inside = min(inside, <double>(totals.rows[1].own - own) / CALIBRATION_CALLS)
    return whole, inside


cdef int calibrate() except -1:
    """Call it while no op is being recorded."""
    numpy = sys.modules["numpy"]
    arrays = (numpy.zeros(8), numpy.zeros(8), numpy.zeros(8))
    cdef IdleUfunc idle
    cdef Hook *op = hook_for(<void *>on_ufunc, <void *>idle_ufunc, None)
    cdef Hook *loop = hook_for(<void *>on_loop, <void *>idle_loop, None)
    cdef Thread *thread = this_thread()
    cdef Totals totals
    cdef int64_t start, shortest = 1 << 62
    cdef int _round, _read
    if not thread:
        raise MemoryError
    memset(&totals, 0, sizeof(totals))
    idle.ufunc.nin, idle.ufunc.ntypes, op.ready, op.ready_loops = 2, 1, &idle.ufunc, 1
    loop.nin, loop.nargs, loop.dimensions, loop.steps, loop.is_plain = 2, 3, 1, 3, True
    open_totals(&totals, NULL, 64, 4)
    cdef Totals *first = running.totals[0]
    cdef int count = running.count, observing = running.observing
    running.totals[0], running.count, running.observing, threads.recorded = &totals, 1, 0, True
    paused, op_ticks, thread.paused = thread.paused, thread.op_ticks, 0

    bare = time_idle(&totals, <void *>idle_ufunc, <void *>idle_loop, 1, &idle, arrays)[0]
    whole, inside = time_idle(&totals, op.stub, loop.stub, 1, &idle, arrays)
    bare_many = time_idle(&totals, <void *>idle_ufunc, <void *>idle_loop, 65, &idle, arrays)[0]
    many = time_idle(&totals, op.stub, loop.stub, 65, &idle, arrays)[0]
    for _round in range(CALIBRATION_ROUNDS):
        start = ticks()
        for _read in range(CALIBRATION_CALLS):
            ticks()
        shortest = min(shortest, ticks() - start)

    running.totals[0], running.count, running.observing = first, count, observing
    threads.recorded, thread.paused, thread.op_ticks = False, paused, op_ticks
    close_totals(&totals, NULL)
    per_inner_call = max((many - whole - (bare_many - bare)) / 64, 0.0)
    costs.per_inner_call = <int64_t>(per_inner_call * COST_SCALE)
    costs.inside = <int64_t>max(inside - bare - per_inner_call, 0.0)
    costs.outside = <int64_t>max(whole - inside, 0.0)
    costs.clock, costs.is_measured = shortest // CALIBRATION_CALLS, True
    return 0
