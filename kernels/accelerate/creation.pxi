# New arrays: copy, astype, empty and zeros.

cdef Counts *copy_counts = counts_of("copy")
cdef Counts *astype_counts = counts_of("astype")
cdef Counts *creation_counts[2]  # by whether it is filled with zeros
creation_counts[:] = [counts_of("empty"), counts_of("zeros")]
cdef tuple CREATION_KEYWORDS = interned("shape dtype")
cdef dict kinds_by_name = {
    name: np.dtype(name).num for dtype in dtypes
    for name in (dtype.type, dtype.name, dtype.char, dtype.str[1:], bool, int, float, complex)
}


cdef int kind_named(PyObject *name) noexcept:
    """Of a dtype, a type or a string. Hashing anything else could run the program's code."""
    cdef PyObject *found = NULL
    cdef int i
    if Py_TYPE(name) == &PyType_Type or Py_TYPE(name) == &PyUnicode_Type:
        found = PyDict_GetItem(kinds_by_name, name)
        return <int><object>found if found else NO_KIND
    for i in range(16):
        if name == <PyObject *>kinds[SCALAR_KINDS[i]].descr:
            return SCALAR_KINDS[i]
    return NO_KIND


cdef inline Array *new_packed(Descr *descr, int ndim, const Py_ssize_t *shape, int order) noexcept:
    """NULL if it would be empty, or memory is short."""
    cdef Py_ssize_t strides[MAX_AXES]
    cdef Py_ssize_t step = descr.elsize
    cdef int i, a
    for i in range(ndim):
        a = i if order == F_ORDER else ndim - 1 - i
        strides[a] = step
        if unlikely(overflows(step, shape[a], &step) or step <= 0):
            return NULL
    return new_array(descr, ndim, shape, strides, step)


cdef PyObject *copy_of(const Operand *source, Descr *descr, int order) noexcept:
    cdef Operand operands[OPERANDS]
    cdef Array *result = new_packed(descr, source.ndim, source.shape, order)
    if not result:
        return DECLINED
    read_array(<PyObject *>result, &operands[OUT])
    operands[X] = source[0]
    cdef PyObject *stored = store(operands)
    if stored == NONE:
        return <PyObject *>result
    Py_DECREF(<PyObject *>result)
    return stored


cdef inline int kept_order(const Operand *array) noexcept:
    """What order="K" comes to. 0 if that is neither C's nor Fortran's."""
    cdef int a
    if array.order:
        return C_ORDER if array.order & C_ORDER else F_ORDER
    for a in range(1, array.ndim):
        if labs(array.strides[a]) > labs(array.strides[a - 1]):
            return 0
    return C_ORDER


cdef PyObject *on_copy(PyObject *array, PyObject **args, Py_ssize_t count, PyObject *keywords,
                       void *unused, Replaced *hook) noexcept:
    cdef Operand source
    cdef PyObject *result = DECLINED
    if not count and not keywords and read_array(array, &source) and source.ndim:
        result = copy_of(&source, (<Array *>array).descr, C_ORDER)
    if was_taken(copy_counts, result):
        return result
    return (<FastCall>hook.original)(array, args, count, keywords)


cdef PyObject *on_astype(PyObject *array, PyObject **args, Py_ssize_t count, PyObject *keywords,
                         void *unused, Replaced *hook) noexcept:
    cdef Operand source
    cdef PyObject *result = DECLINED
    cdef int kind, order
    if count == 1 and not keywords and read_array(array, &source) and source.ndim:
        kind, order = kind_named(args[0]), kept_order(&source)
        if order and kind != NO_KIND and (
                are_same(kind, source.kind) or kinds[source.kind].casts[kind] >= 0):
            result = copy_of(&source, kinds[kind].descr, order)
    if was_taken(astype_counts, result):
        return result
    return (<FastCall>hook.original)(array, args, count, keywords)


cdef inline PyObject *create(PyObject *given, int kind, bint with_zeros) noexcept:
    """Large zeros are left to NumPy, whose calloc keeps them lazy."""
    cdef bint is_tuple = Py_TYPE(given) == &PyTuple_Type
    cdef PyObject **items = items_of(given) if is_tuple else &given
    cdef Py_ssize_t ndim = Py_SIZE(given) if is_tuple else 1, n_bytes = kinds[kind].size, a
    cdef Py_ssize_t shape[MAX_AXES]
    if not 0 < ndim <= MAX_AXES:
        return DECLINED
    for a in range(ndim):
        if (not read_index(items[a], <int64_t *>&shape[a])
                or overflows(n_bytes, shape[a], &n_bytes) or not 0 < n_bytes < LAZY_FROM):
            return DECLINED
    cdef Array *result = new_packed(kinds[kind].descr, ndim, shape, C_ORDER)
    if not result:
        return DECLINED
    if with_zeros:
        memset(result.data, 0, n_bytes)
    return <PyObject *>result


cdef PyObject *on_creation(PyObject *module, PyObject **args, Py_ssize_t count, PyObject *keywords,
                           void *unused, Replaced *hook) noexcept:
    """The context is 1 for zeros. An allocator of the program's must get the calloc it expects."""
    cdef bint with_zeros = hook.context != NULL
    cdef PyObject *given[2]
    cdef PyObject *result = DECLINED
    cdef int kind
    if count and read_arguments(args, count, keywords, CREATION_KEYWORDS, 2, given):
        kind = DOUBLE if is_absent(given[1], NONE) else kind_named(given[1])
        if kind != NO_KIND and (not with_zeros or has_default_allocator()):
            result = create(given[0], kind, with_zeros)
    if was_taken(creation_counts[with_zeros], result):
        return result
    return (<FastCall>hook.original)(module, args, count, keywords)


cdef inline bint has_default_allocator() noexcept:
    cdef PyObject *handler = PyDataMem_GetHandler()
    Py_XDECREF(handler)
    return handler == PyDataMem_DefaultHandler


cdef int patch_creation(patches) except -1:
    for method, replacement, context in [
        (np.ndarray.copy, <uintptr_t>on_copy, 0),
        (np.ndarray.astype, <uintptr_t>on_astype, 0),
        (_multiarray_umath.empty, <uintptr_t>on_creation, 0),
        (_multiarray_umath.zeros, <uintptr_t>on_creation, 1),
    ]:
        if is_fast_method(method):
            patches.replace_method(method, replacement, context)
    return 0
