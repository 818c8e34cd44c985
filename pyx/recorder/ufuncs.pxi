# Hooks on ufuncs: the call, the methods, and the inner loops.

cdef enum:  # styles of the method hooks
    REDUCE, REDUCEAT, OUTER, AT

cdef enum:
    ALWAYS_TIMED = 2048  # from this inner length on, two clock reads are cheap

cdef object array_ufunc = sys.intern("__array_ufunc__")


cdef void save_overwritten(Call *call, Hook *loop, int operand) noexcept nogil:
    """Keep a few values of an input that is about to become the output."""
    cdef Py_ssize_t i, n = call.dimensions[0], itemsize = loop.sizes[operand]
    cdef Py_ssize_t count = min(n, 1 + n // 256, MAX_SAVED) if itemsize <= MAX_ITEM else 0
    cdef Py_ssize_t step = call.steps[operand] * (n // count if count > 1 else 0)
    cdef char *item = call.pointers[operand]
    for i in range(count):
        if itemsize == 8:
            memcpy(call.saved + i * 8, item + i * step, 8)
        else:
            memcpy(call.saved + i * itemsize, item + i * step, itemsize)
    call.saved_operand, call.saved_count = operand, count


cdef inline void note_first_entry(Call *call, Hook *loop, int out, int nargs, char **pointers,
                                  const Py_ssize_t *dimensions,
                                  const Py_ssize_t *steps) noexcept nogil:
    cdef int i
    call.loop, call.saved_count = loop, 0
    call.dimensions[0] = dimensions[0]
    for i in range(min(nargs, MAX_OPERANDS)):
        call.pointers[i], call.steps[i] = pointers[i], steps[i]
    if 0 < out < min(nargs, MAX_OPERANDS) and not loop.style and steps[out]:
        expect_faults(call, dimensions[0] * loop.sizes[out])
        i = 0 if pointers[0] == pointers[out] else out - 1
        if unlikely(pointers[i] == pointers[out]):
            save_overwritten(call, loop, i)


cdef void note_any_first_entry(Call *call, Hook *loop, char **pointers,
                               const Py_ssize_t *dimensions,
                               const Py_ssize_t *steps) noexcept nogil:
    cdef int i
    note_first_entry(call, loop, loop.nin, loop.nargs, pointers, dimensions, steps)
    for i in range(min(loop.dimensions, MAX_DIMENSIONS)):  # a gufunc's core has more of both
        call.dimensions[i] = dimensions[i]
    for i in range(min(loop.steps, MAX_STEPS)):
        call.steps[i] = steps[i]


cdef inline size_t work_of(Hook *loop, const Py_ssize_t *dimensions) noexcept nogil:
    cdef size_t work = dimensions[0]
    cdef int i
    for i in range(1, loop.dimensions if unlikely(loop.style) else 1):
        work *= dimensions[i]
    return work


cdef inline bint is_timed(Thread *thread, bint is_long) noexcept nogil:
    """Long inner calls all are; of the short ones, about one in 64."""
    thread.untimed -= 1
    if unlikely(thread.untimed < 0):
        thread.untimed = 32 + draw(thread) % 64
        return True
    return is_long


cdef void time_loop(Call *call, Hook *loop, char **pointers, const Py_ssize_t *dimensions,
                    const Py_ssize_t *steps, void *data) noexcept nogil:
    cdef int64_t n = dimensions[0], nested = call.nested, start = ticks()
    if unlikely(observing):
        watch_loop(call, loop, pointers, dimensions, steps, data)
    else:
        (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
    cdef int64_t spent = ticks() - start - (call.nested - nested) - costs.clock
    # One short call in which the thread lost the CPU must not stand for dozens.
    if n >= ALWAYS_TIMED or loop.style or not call.timed_elements or (
            spent * call.timed_elements < 16 * (call.timed + 16 * costs.clock) * n):
        call.timed += spent
        call.timed_elements += 1 if loop.style else n


cdef void on_loop(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                  void *data, void *unused, Hook *loop) noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.loop and not call.thread.paused:
        # Constant counts let the compiler unroll the usual cases.
        if loop.steps == 3 and loop.nin == 2:
            note_first_entry(call, loop, 2, 3, pointers, dimensions, steps)
        elif loop.steps == 2 and loop.nin == 1:
            note_first_entry(call, loop, 1, 2, pointers, dimensions, steps)
        else:
            note_any_first_entry(call, loop, pointers, dimensions, steps)
    if call and call.loop == loop:
        call.inner_calls += 1
        call.elements += dimensions[0]
        if unlikely(is_timed(call.thread, work_of(loop, dimensions) >= ALWAYS_TIMED) or observing):
            time_loop(call, loop, pointers, dimensions, steps, data)
            return
    (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)


cdef void prepare_ufunc(PyUFuncObject *ufunc, Hook *op) noexcept:
    """Hook a ufunc's loops when it is first called, and again when it has gained some."""
    if not patched:
        return
    cdef Aside aside = step_aside()
    try:
        if not runs_python(ufunc):
            hook_loops(ufunc, <void *>on_loop)
        op.ready, op.ready_loops = ufunc, ufunc.ntypes
    except MemoryError:
        pass  # The call is still timed.
    step_back(&aside)


cdef inline bint runs_python(PyUFuncObject *ufunc) noexcept nogil:
    """Whether np.frompyfunc made it. All of those share one table of loops."""
    return strstr(ufunc.name, " (vectorized)") != NULL


cdef bint overrides(PyObject *item) noexcept:
    if PyArray_CheckExact(item):
        return False
    # The call may have raised, and a look-up that misses its cache clears a pending exception.
    cdef PyObject *error[3]
    PyErr_Fetch(&error[0], &error[1], &error[2])
    cdef PyObject *method = _PyType_Lookup(Py_TYPE(item), <PyObject *>array_ufunc)
    cdef PyObject *default = _PyType_Lookup(&PyArray_Type, <PyObject *>array_ufunc)
    PyErr_Restore(error[0], error[1], error[2])
    return method != NULL and method != default


cdef bint is_overridden(PyObject **args, Py_ssize_t count) noexcept:
    """Whether NumPy handed the call to the __array_ufunc__ of an argument, or of one in out=."""
    cdef Py_ssize_t i, j
    for i in range(count):
        if overrides(args[i]):
            return True
        for j in range(min(Py_SIZE(args[i]), MAX_OPERANDS) if PyTuple_CheckExact(args[i]) else 0):
            if overrides(PyTuple_GET_ITEM(args[i], j)):
                return True
    return False


cdef inline void read_loop(Call *call, Outcome *outcome, Operands *operands) noexcept nogil:
    cdef int i
    if not call.loop or call.loop.style:
        outcome.layouts, outcome.elements = array_layouts(operands), largest(operands, 0)
        return
    outcome.elements, outcome.with_values = call.elements, not outcome.flags & FAILED
    for i in range(min(call.loop.nargs, MAX_OPERANDS)):
        if unlikely(call.steps[i] != call.loop.sizes[i]):
            outcome.layouts |= step_layout(call.steps[i]) << 2 * i


cdef inline void read_buffering(Call *call, Outcome *outcome, Operands *operands) noexcept nogil:
    """For a call whose operands are the loop's, in the same order."""
    cdef int i
    for i in range(min(operands.count, call.loop.nargs) if call.loop else 0):
        if unlikely(is_elsewhere(operands.arrays[i], call.pointers[i])):
            outcome.flags |= BUFFERED


cdef uint32_t finish_ufunc(Call *call, Outcome outcome, PyObject **args, int nin, Py_ssize_t count,
                           PyObject *result) noexcept:
    cdef Operands operands
    if not call.loop and is_overridden(args, count):
        drop_call(call, &outcome)
        return 0
    add_inputs(&operands, args, nin)
    add_results(&operands, result)
    read_loop(call, &outcome, &operands)
    read_buffering(call, &outcome, &operands)
    if count > nin and outputs_overlap(&operands):
        outcome.flags |= OVERLAP
    return finish_call(call, &outcome, &operands)


cdef PyObject *on_ufunc(PyUFuncObject *ufunc, PyObject **args, size_t nargsf, PyObject *kwnames,
                        void *unused, Hook *op) noexcept:
    if unlikely(op.ready != ufunc or op.ready_loops != ufunc.ntypes):
        prepare_ufunc(ufunc, op)
    cdef Call *call = start_call(op)
    cdef PyObject *result = <PyObject *>op.original(ufunc, args, <void *>nargsf, kwnames, NULL)
    if unlikely(not call):
        return result
    cdef Outcome outcome = stop_clock(call, op.index, not result)

    cdef Py_ssize_t given = PyVectorcall_NARGS(nargsf)
    cdef Py_ssize_t count = given + (Py_SIZE(kwnames) if kwnames else 0)
    cdef int nin = min(given, ufunc.nin)
    cdef bint is_usual = (likely(call.loop != NULL and result != NULL) and not call.loop.style
                          and nin + 1 == call.loop.nargs)
    if likely(is_usual) and (post_repeat(call, &outcome, args, 2, count, result) if nin == 2
                             else nin == 1 and post_repeat(call, &outcome, args, 1, count, result)):
        return result
    cdef uint32_t row = finish_ufunc(call, outcome, args, nin, count, result)
    if row and is_usual and nin <= 2:
        remember_call(op.index, row, call, args, nin, count, result)
    return result


cdef void finish_ufunc_method(Call *call, Outcome *outcome, int style, PyObject **args,
                              Py_ssize_t count, PyObject *result) noexcept:
    cdef Operands operands
    if not call.loop and is_overridden(args, count):
        drop_call(call, outcome)
        return
    add_inputs(&operands, args, min(count, 1 if style == REDUCE else 3 if style == AT else 2))
    add_results(&operands, args[0] if style == AT and count else result)
    read_loop(call, outcome, &operands)
    if style == AT:
        outcome.with_values = False
        if not call.loop and count > 1:
            outcome.elements = size_of(operands.arrays[1]) if operands.arrays[1] else 1
    else:
        if style == OUTER:
            read_buffering(call, outcome, &operands)
        elif call.loop and count:
            # A reduction's loop takes the running result, the input, and the running result.
            if is_elsewhere(operands.arrays[0], call.pointers[1]):
                outcome.flags |= BUFFERED
            call.saved_count = 0
        if outputs_overlap(&operands):
            outcome.flags |= OVERLAP
    finish_call(call, outcome, &operands)
