# Short cuts past the Python code around NumPy's functions, which for a small array is most of the
# time. A trace needs to see the calls within, so they are not taken during one.

cdef struct Wrapper:
    Reduction *reduction
    bint is_mean

cdef Wrapper wrappers[REDUCTIONS + 1]
cdef Counts *mean_counts = counts_of("mean")
cdef tuple WRAPPER_KEYWORDS = interned("axis keepdims")


cdef inline PyObject *reduce_for(
    const Wrapper *wrapper, PyObject *array, PyObject **args, Py_ssize_t count, PyObject *keywords
) noexcept:
    cdef PyObject *given[2]
    if (tracing or not read_arguments(args, count, keywords, WRAPPER_KEYWORDS, 1, given)
            or not (is_absent(given[1], FALSE) or given[1] == TRUE)):
        return DECLINED
    cdef PyObject *result = reduce_array(
        wrapper.reduction, array, given[0] if given[0] else NONE, given[1] == TRUE, wrapper.is_mean)
    if result != DECLINED:  # or else it is counted further on
        (mean_counts if wrapper.is_mean else wrapper.reduction.counts).taken += 1
    return result


cdef PyObject *on_reducing_function(PyObject *function, PyObject **args, size_t nargsf,
                                    PyObject *keywords, void *unused, Replaced *hook) noexcept:
    cdef Py_ssize_t count = PyVectorcall_NARGS(nargsf)
    cdef PyObject *result = DECLINED
    if count:
        result = reduce_for(<Wrapper *>hook.context, args[0], args + 1, count - 1, keywords)
    if result != DECLINED:
        return result
    return (<FastCall>hook.original)(function, args, nargsf, keywords)


cdef PyObject *on_reducing_method(PyObject *array, PyObject **args, Py_ssize_t count,
                                  PyObject *keywords, void *unused, Replaced *hook) noexcept:
    cdef PyObject *result = reduce_for(<Wrapper *>hook.context, array, args, count, keywords)
    if result != DECLINED:
        return result
    return (<FastCall>hook.original)(array, args, count, keywords)


cdef PyObject *on_dispatch(PyObject *function, PyObject **args, size_t nargsf, PyObject *keywords,
                           void *unused, Replaced *hook) noexcept:
    """Plain arrays and scalars override nothing, so call the context: the function in C."""
    cdef Py_ssize_t count = PyVectorcall_NARGS(nargsf), i
    cdef PyObject *implementation = <PyObject *>hook.context
    cdef bint is_plain = not keywords and count == (2 if implementation == numpy_dot else 3)
    cdef Operand scalar
    for i in range(count if is_plain else 0):
        is_plain &= Py_TYPE(args[i]) == &PyArray_Type or read_scalar(args[i], &scalar)
    if is_plain:
        return PyObject_Vectorcall(implementation, args, nargsf, NULL)
    return (<FastCall>hook.original)(function, args, nargsf, keywords)


cdef tuple c_functions = (_multiarray_umath.dot, _multiarray_umath.where)
cdef PyObject *numpy_dot = items_of(<PyObject *>c_functions)[0]


cdef int patch_dispatcher(patches, function, uintptr_t replacement, uintptr_t context) except -1:
    """Another tool may have put a function of its own in NumPy's place."""
    if type(function) is _multiarray_umath._ArrayFunctionDispatcher:
        address = id(function) + Py_TYPE(<PyObject *>function).tp_vectorcall_offset
        patches.replace_pointer(address, replacement, context)
    return 0


cdef int patch_wrappers(patches) except -1:
    cdef int i
    for i, names in enumerate(["sum", "min amin", "max amax", "all", "any", "mean"]):
        wrappers[i] = Wrapper(&reductions[i % REDUCTIONS], names == "mean")
        for name in names.split():
            patch_dispatcher(patches, getattr(np._core.fromnumeric, name),
                             <uintptr_t>on_reducing_function, <uintptr_t>&wrappers[i])
        method = getattr(np.ndarray, names.split()[0])
        if is_fast_method(method):
            patches.replace_method(method, <uintptr_t>on_reducing_method, <uintptr_t>&wrappers[i])
    for function in c_functions:
        patch_dispatcher(patches, getattr(np._core.multiarray, function.__name__),
                         <uintptr_t>on_dispatch, id(function))
    return 0
