# The seam to the observer. The recorder comes here only while a trace has observe=True.


cdef void watch_begin(Call *call, Hook *op) noexcept nogil:
    """An op starts. Only a BLAS call outside any op may come without the GIL."""


cdef void watch_loop(Call *call, Hook *loop, char **pointers, const Py_ssize_t *dimensions,
                     const Py_ssize_t *steps, void *data) noexcept nogil:
    """Run one inner call. Add the ticks that observing cost to `call.nested`."""
    (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)


cdef bint watch_end(Call *call) noexcept nogil:
    """The op has returned. Says whether there is something for watch_result() to collect."""
    return False


cdef object watch_result(Call *call):
    """What was observed, to be kept with the call's row."""
    return None
