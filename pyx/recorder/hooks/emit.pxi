# The recorder's side of whichloop/emit.pxd.

cdef struct EmitApi:
    void (*declare)(const Path *) noexcept nogil
    int (*begin)(const char *) noexcept
    void (*end)(int, tuple, object) noexcept
    const bint *tracing
    Hook *(*loop_for)(object, bytes, void *) except? NULL
    bint (*begin_loop)(Hook *, const Path *, char **, const Py_ssize_t *, const Py_ssize_t *,
                       Py_ssize_t) noexcept nogil
    void (*end_loop)() noexcept nogil
    void (*withdraw)() noexcept nogil


cdef void declare(const Path *path) noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.thread.paused:
        call.path = path


cdef int begin(const char *name) noexcept:
    """Returns the index of the op's hook, or 0 if the call is not recorded."""
    if not running.count:
        return 0
    cdef Hook *op = hook_for(NULL, NULL, op_label(name.decode("utf-8", "replace"), "function"),
                             <void *>name)
    return op.index if op and start_call(op) else 0


cdef void end(int token, tuple operands, object result) noexcept:
    cdef Call *call = current_call() if token else NULL
    if not call:
        return
    cdef Outcome outcome = stop_clock(call, token, False)
    cdef Arguments arguments = Arguments(NULL, 0, 0, NULL, <Hook *>wl_hooks[token])
    if operands is not None:
        arguments.items = (<PyTupleObject *>operands).ob_item
        arguments.positional = arguments.count = len(operands)
    finish_function(call, &outcome, PLAIN, NULL, &arguments, <PyObject *>result)


cdef Hook *loop_for(ufunc, bytes types, void *function) except? NULL:
    if types is None or len(types) != as_ufunc(ufunc).nargs:
        raise ValueError(f"a loop of {ufunc.__name__} needs a type number for each operand")
    return loop_hook(<PyUFuncObject *>ufunc, types, function)


cdef bint begin_loop(Hook *loop, const Path *path, char **pointers, const Py_ssize_t *dimensions,
                     const Py_ssize_t *steps, Py_ssize_t elements) noexcept nogil:
    cdef Call *call = current_call()
    if not call or not loop or call.loop or call.thread.paused:
        return False
    note_any_first_entry(call, loop, pointers, dimensions, steps)
    call.route, call.path, call.elements = DIRECTLY, path, elements
    call.inner_calls = 1 if elements <= dimensions[0] else elements // max(dimensions[0], 1)
    if loop.nin < min(loop.nargs, MAX_OPERANDS) and steps[loop.nin]:
        expect_faults(call, elements * loop.sizes[loop.nin])
    if not is_timed(call.thread, call.inner_calls * work_of(loop, dimensions) >= ALWAYS_TIMED):
        return False
    call.timed = -ticks() - costs.clock
    return True


cdef void end_loop() noexcept nogil:
    cdef Call *call = current_call()
    if call and call.route == DIRECTLY:
        call.timed += ticks()
        call.timed_elements = call.inner_calls if call.loop.style else call.elements


cdef void withdraw() noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.thread.paused:
        call.loop, call.path, call.route = NULL, NULL, THROUGH_NUMPY
        call.inner_calls = call.elements = call.timed = call.timed_elements = 0


cdef EmitApi emit_api = EmitApi(
    declare, begin, end, &threads.recorded, loop_for, begin_loop, end_loop, withdraw)
# A later version only adds members, so one struct serves extensions built against either.
emit_api_1 = PyCapsule_New(&emit_api, "whichloop._recorder.emit_api_1", NULL)
emit_api_2 = PyCapsule_New(&emit_api, "whichloop._recorder.emit_api_2", NULL)
