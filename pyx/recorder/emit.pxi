# The recorder's side of whichloop/emit.pxd.

cdef struct EmitApi:
    void (*declare)(const Path *) noexcept nogil
    int (*begin)(const char *) noexcept
    void (*end)(int, tuple, object) noexcept


cdef void declare(const Path *path) noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.thread.paused:
        call.path = path


cdef int begin(const char *name) noexcept:
    """Returns the index of the op's hook, or 0 if the call is not recorded."""
    if not active_recordings:
        return 0
    cdef Hook *op = hook_for(NULL, NULL, (name.decode("utf-8", "replace"), "function", 0))
    return op.index if op and start_call(op) else 0


cdef void end(int token, tuple operands, object result) noexcept:
    cdef Call *call = current_call() if token else NULL
    if not call:
        return
    cdef Outcome outcome = stop_clock(call, token, False)
    cdef Arguments arguments = Arguments(NULL, 0, 0)
    if operands is not None:
        arguments = Arguments((<PyTupleObject *>operands).ob_item, len(operands), len(operands))
    finish_function(call, &outcome, PLAIN, NULL, &arguments, <PyObject *>result)


cdef EmitApi emit_api = EmitApi(declare, begin, end)
emit_api_1 = PyCapsule_New(&emit_api, "whichloop._recorder.emit_api_1", NULL)
