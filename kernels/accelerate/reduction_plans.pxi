# The axes of a reduction, its result's layout, and the order in which values meet.
#
# NumPy's iterator fixes the order of a float sum. If its innermost axis is kept, each result gets
# its values one by one. If that axis is reduced, it gets the pairwise sum of each row.

cdef enum:
    LEAST_BUFFER = 16  # elements, whatever np.setbufsize was told

cdef object error_state = _multiarray_umath._extobj_contextvar
cdef object known_error_state = None
cdef Py_ssize_t known_buffer_size = 0


cdef Py_ssize_t buffer_size() noexcept:
    """np.getbufsize(), or 0 if that fails."""
    global known_error_state, known_buffer_size
    cdef PyObject *state = NULL
    try:
        PyContextVar_Get(error_state, NULL, &state)
        if state != <PyObject *>known_error_state:
            known_buffer_size = _multiarray_umath._get_extobj_dict()["bufsize"]
            known_error_state = <object>state if state else None
        return known_buffer_size
    except MemoryError:
        return 0
    finally:
        Py_XDECREF(state)


cdef inline int read_axes(PyObject *axis, int ndim) noexcept:
    """A bit for each reduced axis, or 0 for anything unusual."""
    cdef bint is_tuple = Py_TYPE(axis) == &PyTuple_Type
    cdef PyObject **items = items_of(axis) if is_tuple else &axis
    cdef int64_t position
    cdef int axes = 0
    cdef Py_ssize_t i
    if axis == NONE:
        return (1 << ndim) - 1
    for i in range(Py_SIZE(axis) if is_tuple else 1):
        if not (Py_TYPE(items[i]) == &PyLong_Type and read_int(items[i], &position)
                and -ndim <= position < ndim):
            return 0
        position += ndim if position < 0 else 0
        if axes >> position & 1:
            return 0
        axes |= 1 << position
    return axes


cdef struct Layout:
    int ndim
    Py_ssize_t size
    Py_ssize_t shape[MAX_AXES]
    Py_ssize_t strides[MAX_AXES]


cdef inline void lay_out_result(
    Plan *plan, int axes, bint keep_axes, int itemsize, Layout *layout
) noexcept nogil:
    cdef int places[MAX_AXES]
    cdef Axis *axis
    cdef bint is_kept
    cdef int a
    layout.ndim, layout.size = 0, 1
    for a in range(plan.ndim):
        places[a] = layout.ndim
        layout.ndim += keep_axes or not axes >> a & 1
    for a in range(plan.ndim):
        axis = &plan.axes[a]
        is_kept = not axes >> axis.position & 1
        if is_kept or keep_axes:
            layout.shape[places[axis.position]] = axis.n if is_kept else 1
            layout.strides[places[axis.position]] = layout.size * itemsize
        if is_kept:
            axis.steps[OUT] = layout.size * itemsize
            layout.size *= axis.n


cdef inline void bring_in_reduced_axis(Plan *plan) noexcept nogil:
    """Make the innermost reduced axis the tile's rows. The reduced axes keep their order."""
    cdef int a = 1
    while a < plan.ndim and plan.axes[a].steps[OUT]:
        a += 1
    if a == plan.ndim:
        add_axis(plan)
    if a > 1:
        move_axis(plan, a, 1)


cdef inline bint fits_buffer(Py_ssize_t n) noexcept:
    return n <= LEAST_BUFFER or n <= buffer_size()


cdef inline bint rows_stay_whole(const Plan *plan) noexcept:
    """Whether NumPy calls its loop once for each row. It may also join rows, or split them."""
    return (plan.ndim == 1 or plan.axes[1].steps[OUT]) and (
        traits.long_sums_match or fits_buffer(plan.axes[0].n))


cdef Array *join_rows(Plan *plan, int kind) noexcept:
    """Copy the whole input to one row, as NumPy would to its buffer. NULL if memory is short."""
    cdef Py_ssize_t size = kinds[kind].size, step = size
    cdef Array *row = new_array(kinds[kind].descr, 1, &plan.size, &size, plan.size * size)
    cdef Job copy
    cdef int a
    if row:
        copy.plan, copy.kernel = plan[0], current.arithmetic[kinds[kind].copy]
        copy.plan.data[OUT], copy.is_reduction, copy.is_buffered = row.data, False, False
        for a in range(plan.ndim):
            copy.plan.axes[a].steps[OUT] = step
            step *= plan.axes[a].n
        run_job(&copy)
        plan.data[X], plan.ndim = row.data, 1
        plan.axes[0].n, plan.axes[0].steps[X] = plan.size, size
    return row
