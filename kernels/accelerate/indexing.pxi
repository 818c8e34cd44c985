# getitem and setitem. Any index that is wrong goes to NumPy, which raises the error.

cdef enum:
    NOT_BASIC, ELEMENT, VIEW

cdef struct View:
    Operand operand
    Py_ssize_t shape[MAX_AXES]
    Py_ssize_t strides[MAX_AXES]

cdef Counts *getitem_counts = counts_of("getitem")
cdef Counts *setitem_counts = counts_of("setitem")

ctypedef int (*SetItem)(PyObject *, PyObject *, PyObject *) noexcept


cdef bint read_numpy_index(PyObject *item, int64_t *value) noexcept:
    cdef int kind = kind_of_scalar(item)
    return is_integer(kind) and integer_at(value_in(item), kind, value)


cdef inline bint read_index(PyObject *item, int64_t *value) noexcept:
    if likely(Py_TYPE(item) == &PyLong_Type):
        return read_int(item, value)
    return read_numpy_index(item, value)


cdef inline bint read_bound(PyObject *item, int64_t n, int64_t *bound) noexcept:
    """Of a slice that runs forwards. `bound` holds the default."""
    if item != NONE:
        if unlikely(not read_index(item, bound)):
            return False
        bound[0] = max(bound[0] + n, 0) if bound[0] < 0 else min(bound[0], n)
    return True


cdef bint read_stepped_slice(
    PySliceObject *item, Py_ssize_t n, int64_t *start, int64_t *step, int64_t *length
) noexcept:
    cdef int64_t stop
    if not read_index(item.step, step) or not step[0] or not -(1 << 24) < step[0] < 1 << 24:
        return False
    start[0], stop = 0 if step[0] > 0 else n, n if step[0] > 0 else -n - 1
    if not ((item.start == NONE or read_index(item.start, start))
            and (item.stop == NONE or read_index(item.stop, &stop))):
        return False
    length[0] = PySlice_AdjustIndices(n, <Py_ssize_t *>start, <Py_ssize_t *>&stop, step[0])
    return True


cdef inline bint add_slice(
    View *view, PySliceObject *item, Py_ssize_t n, Py_ssize_t stride
) noexcept:
    cdef int64_t start = 0, stop = n, step = 1, length
    if likely(item.step == NONE):
        if unlikely(not (read_bound(item.start, n, &start) and read_bound(item.stop, n, &stop))):
            return False
        length = stop - start
    elif not read_stepped_slice(item, n, &start, &step, &length):
        return False
    if unlikely(length <= 0):
        start, step, length = 0, 1, 0
    view.operand.data += start * stride
    return add_view_axis(view, length, stride * step)


cdef inline bint add_view_axis(View *view, Py_ssize_t n, Py_ssize_t stride) noexcept:
    if unlikely(view.operand.ndim == MAX_AXES):
        return False
    view.shape[view.operand.ndim], view.strides[view.operand.ndim] = n, stride
    view.operand.ndim += 1
    return True


cdef Py_ssize_t axes_indexed(PyObject **items, Py_ssize_t count) noexcept:
    """Or more than any array has, if there is another ellipsis."""
    cdef Py_ssize_t axes = 0, i
    for i in range(count):
        axes += MAX_AXES + 1 if items[i] == ELLIPSIS else items[i] != NONE
    return axes


cdef inline int apply_basic_index(Array *array, PyObject *key, View *view) noexcept:
    cdef bint is_tuple = Py_TYPE(key) == &PyTuple_Type, has_ellipsis = False
    cdef PyObject **items = items_of(key) if is_tuple else &key
    cdef Py_ssize_t count = Py_SIZE(key) if is_tuple else 1, axis = 0, i, end
    cdef int64_t index
    view.operand.data, view.operand.ndim = array.data, 0
    for i in range(count):
        if unlikely(items[i] == NONE):
            if not add_view_axis(view, 1, 0):
                return NOT_BASIC
        elif unlikely(items[i] == ELLIPSIS):
            end, has_ellipsis = array.nd - axes_indexed(items + i + 1, count - i - 1), True
            if end < axis:
                return NOT_BASIC
            while axis < end:
                if not add_view_axis(view, array.dimensions[axis], array.strides[axis]):
                    return NOT_BASIC
                axis += 1
        elif unlikely(axis == array.nd):
            return NOT_BASIC
        elif Py_TYPE(items[i]) == &PySlice_Type:
            if unlikely(not add_slice(
                    view, <PySliceObject *>items[i], array.dimensions[axis], array.strides[axis])):
                return NOT_BASIC
            axis += 1
        else:
            if unlikely(not read_index(items[i], &index)):
                return NOT_BASIC
            index += array.dimensions[axis] if index < 0 else 0
            if unlikely(<uint64_t>index >= <uint64_t>array.dimensions[axis]):
                return NOT_BASIC
            view.operand.data += index * array.strides[axis]
            axis += 1
    while axis < array.nd:
        if unlikely(not add_view_axis(view, array.dimensions[axis], array.strides[axis])):
            return NOT_BASIC
        axis += 1
    view.operand.shape, view.operand.strides = view.shape, view.strides
    return VIEW if view.operand.ndim else NOT_BASIC if has_ellipsis else ELEMENT


cdef PyObject *get_by_array(PyObject *array, PyObject *key) noexcept:
    cdef Operand source, index
    if not (read_array(array, &source) and source.ndim and read_array(key, &index) and index.ndim):
        return DECLINED
    if index.kind == BOOL:
        return get_masked(&source, &index)
    return get_by_indices(&source, &index) if is_integer(index.kind) else DECLINED


cdef inline PyObject *get_item(PyObject *array, PyObject *key) noexcept:
    cdef int kind = kind_of_array(array)
    cdef View view
    if unlikely(kind == NO_KIND):
        return DECLINED
    if unlikely(Py_TYPE(key) == &PyArray_Type):
        return get_by_array(array, key)
    cdef int found = apply_basic_index(<Array *>array, key, &view)
    if found == ELEMENT:
        return new_scalar(kind, view.operand.data)
    return new_view(<Array *>array, &view.operand) if found == VIEW else DECLINED


cdef PyObject *on_getitem(PyObject *array, PyObject *key, void *c, void *d, void *e,
                          Replaced *hook) noexcept:
    cdef PyObject *result = get_item(array, key)
    return result if was_taken(getitem_counts, result) else (<Binary>hook.original)(array, key)


cdef PyObject *store(Operand *operands) noexcept:
    """Copy X to OUT. Returns None, borrowed."""
    cdef Operand *value = &operands[X]
    cdef int kind = operands[OUT].kind, kernel = kinds[kind].copy
    cdef Job job
    if not value.ndim and not convert_scalar(value, kind):
        return DECLINED
    cdef bint is_cast = not are_same(value.kind, kind)
    if is_cast:
        kernel = kinds[value.kind].casts[kind]
    if (kernel < 0 or not broadcast(&job.plan, operands, OUT, 2)
            or not covers(&job.plan, &operands[OUT])):
        return DECLINED
    if value.data == operands[OUT].data and moves_with_output(&job.plan, X):
        return DECLINED if is_cast else NONE  # as after `a[i:j] += b`
    if not is_safe_to_write(&job.plan, operands, True):
        return DECLINED
    job.is_buffered = job.is_reduction = job.is_mirrored = job.is_masked = False
    job.sizes[OUT], job.sizes[X] = kinds[kind].size, kinds[value.kind].size
    sort_axes(&job.plan)
    finish_plan(&job, operands, 0)
    if is_cast:
        take_flags()
    run_kernel(&job, kernel, NULL)
    cdef int flags = take_flags() if is_cast else 0
    if unlikely(flags):
        if not report_flags("cast", flags, Py_NewRef(NONE)):
            return NULL
        Py_DECREF(NONE)
    return NONE


cdef inline PyObject *set_item(PyObject *array, PyObject *key, PyObject *value) noexcept:
    """Returns None, borrowed."""
    cdef int kind = kind_of_array(array)
    cdef Operand operands[OPERANDS]
    cdef View view
    if unlikely(kind == NO_KIND or not (<Array *>array).flags & WRITEABLE or not value
                or not read_operand(value, &operands[X])):
        return DECLINED
    if unlikely(Py_TYPE(key) == &PyArray_Type):
        if (read_array(array, &operands[OUT]) and operands[OUT].ndim
                and read_array(key, &operands[Y]) and operands[Y].kind == BOOL):
            return set_masked(&operands[OUT], &operands[Y], &operands[X])
        return DECLINED
    cdef int found = apply_basic_index(<Array *>array, key, &view)
    if found == VIEW:
        operands[OUT].data, operands[OUT].ndim = view.operand.data, view.operand.ndim
        operands[OUT].shape, operands[OUT].strides = view.shape, view.strides
        operands[OUT].kind, operands[OUT].order = kind, 0
        return store(operands)
    if found != ELEMENT or operands[X].ndim or not convert_scalar(&operands[X], kind):
        return DECLINED
    copy_value(view.operand.data, operands[X].data, kinds[kind].size)
    return NONE


cdef int on_setitem(PyObject *array, PyObject *key, PyObject *value, void *d, void *e,
                    Replaced *hook) noexcept:
    cdef PyObject *result = set_item(array, key, value)
    if was_taken(setitem_counts, result):
        return 0 if result else -1
    return (<SetItem>hook.original)(array, key, value)
