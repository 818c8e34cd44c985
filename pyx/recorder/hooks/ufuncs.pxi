# Hooks on ufuncs: the call and the methods.

cdef enum:  # styles of the method hooks
    REDUCE, REDUCEAT, OUTER, AT

cdef object array_ufunc = sys.intern("__array_ufunc__")


cdef void prepare_ufunc(PyUFuncObject *ufunc, Hook *op) noexcept:
    """Hook a ufunc's loops when it is first called, and again when it has gained some."""
    if not tracing.applied:
        return
    cdef TracerWork work = begin_tracer_work()
    try:
        if not runs_python(ufunc):
            hook_loops(ufunc)
        op.ready, op.ready_loops = ufunc, ufunc.ntypes
    except MemoryError:
        pass  # The call is still timed.
    end_tracer_work(&work)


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
            outcome.layouts |= step_layout(call.steps[i]) << LAYOUT_BITS * i


cdef inline void read_buffering(Call *call, Outcome *outcome, Operands *operands) noexcept nogil:
    """For a call whose operands are the loop's, in the same order."""
    cdef int i
    for i in range(min(operands.count, call.loop.nargs) if call.loop else 0):
        if unlikely(is_elsewhere(operands.arrays[i], call.pointers[i])):
            outcome.flags |= BUFFERED


cdef Row *finish_ufunc(Call *call, Outcome outcome, Arguments *arguments, int nin,
                       uint64_t keywords, PyObject *result) noexcept:
    cdef Operands operands
    if not call.loop and is_overridden(arguments.items, arguments.count):
        drop_call(call, &outcome)
        return NULL
    outcome.arguments = arguments
    add_inputs(&operands, arguments.items, nin)
    add_results(&operands, result)
    read_loop(call, &outcome, &operands)
    read_buffering(call, &outcome, &operands)
    if arguments.count > nin and outputs_overlap(&operands):
        outcome.flags |= OVERLAP
    operands.dtypes ^= keywords
    return finish_call(call, &outcome, &operands)


cdef inline bint repeats_last(Call *call, Outcome *outcome, Hook *op, PyObject **args, int nin,
                              bint has_out, PyObject *result) noexcept:
    if nin == 2:
        return add_repeat(call, outcome, op, args, 2, has_out, result)
    return add_repeat(call, outcome, op, args, 1, has_out, result)


cdef apart finish_any_ufunc(Call *call, int64_t end, bint observed, Hook *op, PyObject **args,
                            Py_ssize_t given, PyObject *kwnames, int nin,
                            PyObject *result) noexcept:
    cdef Outcome outcome = new_outcome(op.index, not result, end)
    cdef Py_ssize_t count = given + (Py_SIZE(kwnames) if kwnames else 0)
    cdef Arguments arguments = Arguments(args, given, count, kwnames, op)
    cdef uint64_t keywords = hash_named(&arguments) if kwnames and not is_only_out(kwnames) else 0
    outcome.observed = observed
    cdef Row *row = finish_ufunc(call, outcome, &arguments, min(given, nin), keywords, result)
    if row and result and call.loop and call.loop.is_plain and not keywords:
        remember_call(op, row, call, args, nin, count > nin, result)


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
    cdef int nin = ufunc.nin
    cdef bint has_out = given > nin or kwnames != NULL
    if not (likely(call.loop != NULL and result != NULL and call.loop.is_plain)
            and (likely(not kwnames) or is_only_out(kwnames))
            and repeats_last(call, &outcome, op, args, nin, has_out, result)):
        finish_any_ufunc(call, outcome.end, outcome.observed, op, args, given, kwnames, nin, result)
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
    operands.dtypes ^= hash_keywords(outcome.arguments)
    finish_call(call, outcome, &operands)
