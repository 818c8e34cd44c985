# Measure the tracer's own cost, by tracing a ufunc that does nothing.

cdef enum:
    CALIBRATION_ROUNDS = 9
    CALIBRATION_CALLS = 256

ctypedef PyObject *(*Vectorcall)(PyUFuncObject *, PyObject **, size_t, PyObject *) noexcept

cdef PyUFuncGenericFunction idle_loop_entry
cdef int idle_inner_calls


cdef void idle_loop(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                    void *data) noexcept nogil:
    pass


cdef PyObject *idle_ufunc(PyUFuncObject *ufunc, PyObject **args, size_t count,
                          PyObject *kwnames) noexcept:
    cdef char *pointers[3]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t length = 8
    cdef int i
    for i in range(3):
        pointers[i], steps[i] = PyArray_BYTES(<PyArrayObject *>args[i]), 8
    for i in range(idle_inner_calls):
        idle_loop_entry(pointers, &length, steps, NULL)
    return args[2]


cdef (double, double) time_idle(Ledger *ledger, void *entry, void *loop_entry, int inner_calls,
                                PyUFuncObject *ufunc, tuple arrays) noexcept:
    """The fewest ticks that a call took, in all and between its own clock reads."""
    global idle_loop_entry, idle_inner_calls
    cdef double whole = 1e18, inside = 1e18
    cdef int64_t start, own
    cdef int _round, _call
    idle_loop_entry, idle_inner_calls = <PyUFuncGenericFunction>loop_entry, inner_calls
    for _round in range(CALIBRATION_ROUNDS):
        own, start = ledger.rows[1].own, ticks()
        for _call in range(CALIBRATION_CALLS):
            (<Vectorcall>entry)(ufunc, (<PyTupleObject *>arrays).ob_item, 2, NULL)
        whole = min(whole, <double>(ticks() - start) / CALIBRATION_CALLS)
        inside = min(inside, <double>(ledger.rows[1].own - own) / CALIBRATION_CALLS)
    return whole, inside


cdef int calibrate() except -1:
    """Call it while no trace runs."""
    global active_recordings
    numpy = sys.modules["numpy"]
    arrays = (numpy.zeros(8), numpy.zeros(8), numpy.zeros(8))
    cdef PyUFuncObject ufunc
    cdef Hook *op = hook_for(<void *>on_ufunc, <void *>idle_ufunc, ("idle",))
    cdef Hook *loop = hook_for(<void *>on_loop, <void *>idle_loop, ("idle",))
    cdef Thread *thread = this_thread()
    cdef Ledger ledger
    cdef int64_t start, shortest = 1 << 62
    cdef int _round, _read
    if not thread:
        raise MemoryError
    memset(&ledger, 0, sizeof(ledger))
    ufunc.nin, ufunc.ntypes, op.ready, op.ready_loops = 2, 1, &ufunc, 1
    loop.nin, loop.nargs, loop.dimensions, loop.steps = 2, 3, 1, 3
    details = []
    open_ledger(&ledger, NULL, 64, 4, details)
    ledgers[0], active_recordings = &ledger, 1
    paused, thread.paused = thread.paused, 0

    bare = time_idle(&ledger, <void *>idle_ufunc, <void *>idle_loop, 1, &ufunc, arrays)[0]
    whole, inside = time_idle(&ledger, op.stub, loop.stub, 1, &ufunc, arrays)
    bare_many = time_idle(&ledger, <void *>idle_ufunc, <void *>idle_loop, 65, &ufunc, arrays)[0]
    many = time_idle(&ledger, op.stub, loop.stub, 65, &ufunc, arrays)[0]
    for _round in range(CALIBRATION_ROUNDS):
        start = ticks()
        for _read in range(CALIBRATION_CALLS):
            ticks()
        shortest = min(shortest, ticks() - start)

    active_recordings, thread.paused = 0, paused
    close_ledger(&ledger, NULL)
    per_inner_call = max((many - whole - (bare_many - bare)) / 64, 0.0)
    costs.per_inner_call = <int64_t>(per_inner_call * COST_SCALE)
    costs.inside = <int64_t>max(inside - bare - per_inner_call, 0.0)
    costs.outside = <int64_t>max(whole - inside, 0.0)
    costs.clock = shortest // CALIBRATION_CALLS
    return 0
