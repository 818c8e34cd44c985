# Hooks on array[index] and array[index] = value.

cdef struct Index:
    PyObject **items
    Py_ssize_t count
    int kind


cdef inline bint is_plain(PyObject *item) noexcept nogil:
    return item == Py_None or PyLong_CheckExact(item) or is_numpy_integer(item)


cdef inline int kind_of_item(PyObject *item) noexcept nogil:
    if PyLong_CheckExact(item):
        return ITEM_OR_VIEW
    if PySlice_Check(item) or item == Py_Ellipsis or item == Py_None or PyUnicode_CheckExact(item):
        return SLICE
    if PyArray_CheckExact(item) or not is_numpy_integer(item):
        if PyArray_Check(item):
            return MASK if PyArray_TYPE(<PyArrayObject *>item) == NPY_BOOL else FANCY
        return MASK if PyBool_Check(item) else FANCY
    return ITEM_OR_VIEW


cdef inline Index read_index(PyObject **index) noexcept nogil:
    cdef Index result = Index(index, 1, ITEM_OR_VIEW)
    cdef Py_ssize_t i
    if PyTuple_CheckExact(index[0]):
        result.items, result.count = (<PyTupleObject *>index[0]).ob_item, Py_SIZE(index[0])
    for i in range(result.count):
        result.kind = max(result.kind, kind_of_item(result.items[i]))
    return result


cdef inline bint read_bound(PyObject *bound, Py_ssize_t default, Py_ssize_t length,
                            Py_ssize_t *value) noexcept nogil:
    """For None and Python's ints, at a fraction of what PySlice_Unpack costs."""
    cdef int overflow = 0
    value[0] = default
    if PyLong_CheckExact(bound):
        value[0] = PyLong_AsLongLongAndOverflow(bound, &overflow)
        value[0] = max(value[0] + length, 0) if value[0] < 0 else min(value[0], length)
        return not overflow
    return bound == Py_None


cdef Py_ssize_t slice_length(PyObject *item, Py_ssize_t length) noexcept nogil:
    cdef PySliceObject *bounds = <PySliceObject *>item
    cdef Py_ssize_t start, stop, step
    if bounds.start == bounds.stop == bounds.step == Py_None:
        return length
    if (bounds.step == Py_None and read_bound(bounds.start, 0, length, &start)
            and read_bound(bounds.stop, length, length, &stop)):
        return max(stop - start, 0)
    if not (is_plain(bounds.start) and is_plain(bounds.stop) and is_plain(bounds.step)):
        return length  # Asking would run the program's __index__ a second time.
    if PySlice_Unpack(item, &start, &stop, &step) < 0:
        PyErr_Clear()
        return 0
    return PySlice_AdjustIndices(length, &start, &stop, step)


cdef Py_ssize_t selected(PyArrayObject *array, Index *index) noexcept nogil:
    """How many elements an index of integers and slices selects."""
    cdef Py_ssize_t i, size = 1
    cdef int axis = 0, ndim = PyArray_NDIM(array), implied = ndim
    cdef PyObject *item
    if ndim == index.count == 1 and PySlice_Check(index.items[0]):
        return slice_length(index.items[0], PyArray_DIMS(array)[0])
    for i in range(index.count):
        implied -= PySlice_Check(index.items[i]) or kind_of_item(index.items[i]) == ITEM_OR_VIEW
    if implied < 0:
        return 0
    for i in range(index.count + 1):
        item = index.items[i] if i < index.count else Py_Ellipsis
        if item == Py_Ellipsis:
            while implied:
                size *= PyArray_DIMS(array)[axis]
                axis, implied = axis + 1, implied - 1
        elif PySlice_Check(item):
            size *= slice_length(item, PyArray_DIMS(array)[axis])
            axis += 1
        else:
            axis += kind_of_item(item) == ITEM_OR_VIEW
    return size


cdef inline void gather(Operands *operands, Outcome *outcome, PyObject *array,
                        Index *index) noexcept nogil:
    clear_operands(operands)
    add_operand(operands, array)
    add_arrays(operands, index.items, min(index.count, MAX_OPERANDS - 3), NULL)
    outcome.index_kind = max(index.kind, SLICE)


cdef PyObject *on_getitem(PyObject *array, PyObject *key, void *c, void *d, void *e,
                          Hook *op) noexcept:
    cdef Index index = read_index(&key)
    cdef Call *call = start_call(op) if index.kind >= FANCY else NULL
    if not call:
        return <PyObject *>op.original(array, key, c, d, e)
    cdef PyObject *result = <PyObject *>op.original(array, key, c, d, e)
    cdef Outcome outcome = stop_clock(call, op.index, not result)
    cdef Operands operands
    if copied_nothing(call, result):
        drop_call(call, &outcome)
        return result
    gather(&operands, &outcome, array, &index)
    add_results(&operands, result)
    outcome.layouts, outcome.elements = array_layouts(&operands), largest(&operands, 1)
    finish_call(call, &outcome, &operands)
    return result


cdef int on_setitem(PyObject *array, PyObject *key, PyObject *value, void *d, void *e,
                    Hook *op) noexcept:
    cdef Index index = read_index(&key)
    cdef bint one_item = (index.kind == ITEM_OR_VIEW
                          and index.count >= PyArray_NDIM(<PyArrayObject *>array))
    cdef Py_ssize_t size = 0
    if not one_item and index.kind <= SLICE:
        size = selected(<PyArrayObject *>array, &index)
    cdef Call *call = start_call(op) if value and not one_item else NULL
    if not call:
        return <int><intptr_t>op.original(array, key, value, d, e)
    expect_faults(call, size * PyArray_ITEMSIZE(<PyArrayObject *>array))
    cdef int status = <int><intptr_t>op.original(array, key, value, d, e)
    cdef Outcome outcome = stop_clock(call, op.index, status < 0)
    cdef Operands operands
    gather(&operands, &outcome, array, &index)
    add_operand(&operands, value)
    operands.inputs = operands.count
    outcome.elements = size if index.kind <= SLICE else largest(&operands, 1)
    add_results(&operands, array)
    outcome.layouts = array_layouts(&operands)
    finish_call(call, &outcome, &operands)
    return status


cdef int plan_indexing() except -1:
    return tracing.add_indexing(<void *>on_getitem, op_label("getitem", "index"),
                                <void *>on_setitem, op_label("setitem", "index"), NULL)
