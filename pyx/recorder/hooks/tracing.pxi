# The patches of the tracing layer. They are planned once, and applied while any trace runs.

cdef Patches tracing = Patches.__new__(Patches)
tracing.layer, tracing.applied = TRACING, False


cdef inline Hook *tracing_hook(void *pointer) noexcept nogil:
    cdef Hook *hook = hook_behind(pointer)
    return hook if hook and hook.owner == <PyObject *>tracing else NULL


cdef dict op_label(str name, str kind, uintptr_t ufunc=0):
    """The fields of whichloop.record.raw.RawOp."""
    return {"name": name, "kind": kind, "ufunc_id": ufunc}
