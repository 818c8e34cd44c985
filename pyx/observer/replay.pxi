# Observing one call or one loop on request, outside any trace.

cdef extern from *:
    int raise_what_the_loop_set "!!PyErr_Occurred"() except 1


cdef void *open_here() except NULL:
    cdef void *watch = open_watch(NULL, False)
    if not watch:
        raise MemoryError() if TRAPS_SUPPORTED else OSError(UNSUPPORTED)
    return watch


def observe_call(function):
    """Call `function()` and sample it. Returns what `ObserverApi.result` does."""
    cdef void *watch = open_here()
    try:
        function()
    finally:
        close_watch(watch)
    return result()


# NumPy's own declaration of this struct has other fields from one release to the next.
cdef extern from "numpy/ufuncobject.h":
    ctypedef struct Ufunc "PyUFuncObject":
        int nargs, ntypes, core_enabled
        cnp.PyUFuncGenericFunction *functions
        void **data
        const char *types


def observe_loop(cnp.ufunc function not None, int index, list operands not None):
    """Call an elementwise loop once on 1-D arrays of its own dtypes, just as they lie in memory."""
    cdef Ufunc *ufunc = <Ufunc *>function
    cdef cnp.PyUFuncGenericFunction loop = NULL
    if 0 <= index < ufunc.ntypes:
        loop = ufunc.functions[index]
    cdef char *pointers[64]
    cdef cnp.npy_intp strides[64]
    cdef cnp.npy_intp length = len(operands[0])
    cdef cnp.ndarray operand
    if not loop or ufunc.core_enabled or len(operands) != ufunc.nargs:
        raise ValueError(f"{function} has no elementwise loop for {len(operands)} operands")
    for i, operand in enumerate(operands):
        if (<object>operand).shape != (length,) or not cnp.PyArray_EquivTypenums(
            cnp.PyArray_TYPE(operand), ufunc.types[index * ufunc.nargs + i]
        ):
            raise ValueError(f"operand {i} does not fit loop {index} of {function}")
        pointers[i] = operand.data
        strides[i] = operand.strides[0]
    cdef void *watch = open_here()
    enter(watch, pointers[0], strides[0], length, False)
    loop(pointers, &length, strides, ufunc.data[index] if ufunc.data else NULL)
    leave(watch)
    close_watch(watch)
    raise_what_the_loop_set()
    return result()
