# Making arrays and scalars. For a small call that is most of the time, so a few dead array objects
# are kept and filled in again. NumPy made each of them, and frees each in the end.

cdef enum:
    SPARES = 16  # for each number of axes
    PLAIN_FLAGS = C_ORDER | F_ORDER | OWNS_DATA | ALIGNED | WRITEABLE

cdef struct Spares:
    int count
    Array *arrays[SPARES]

cdef Spares spares[MAX_AXES + 1]
cdef PyDataMemAllocator *allocator = &(<PyDataMem_Handler *>PyCapsule_GetPointer(
    <object>PyDataMem_DefaultHandler, "mem_handler")).allocator
cdef unsigned tracemalloc_domain = np.lib.tracemalloc_domain
cdef tuple bool_scalars = (np.False_, np.True_)

ctypedef void (*Destructor)(Array *) noexcept


cdef inline int order_of(
    int ndim, const Py_ssize_t *shape, const Py_ssize_t *strides, Py_ssize_t itemsize
) noexcept nogil:
    cdef Py_ssize_t c_step = itemsize, f_step = itemsize
    cdef int order = C_ORDER | F_ORDER, a, b
    if ndim == 1:
        return order if strides[0] == itemsize or shape[0] <= 1 else 0
    for a in range(ndim):
        b = ndim - 1 - a
        if shape[a] != 1 and strides[a] != f_step:
            order &= ~F_ORDER
        if shape[b] != 1 and strides[b] != c_step:
            order &= ~C_ORDER
        f_step *= shape[a]
        c_step *= shape[b]
    return order if c_step else C_ORDER | F_ORDER


cdef inline Array *revive(
    Descr *descr, int ndim, const Py_ssize_t *shape, const Py_ssize_t *strides, char *data,
    int flags,
) noexcept:
    cdef Spares *kept = &spares[ndim]
    cdef int a
    kept.count -= 1
    cdef Array *array = kept.arrays[kept.count]
    PyObject_Init(<PyObject *>array, &PyArray_Type)
    for a in range(ndim):
        array.dimensions[a], array.strides[a] = shape[a], strides[a]
    array.data, array.descr = data, <Descr *>Py_NewRef(<PyObject *>descr)
    array.flags = flags | order_of(ndim, shape, strides, descr.elsize)
    return array


cdef inline Array *new_array(
    Descr *descr, int ndim, const Py_ssize_t *shape, const Py_ssize_t *strides, size_t n_bytes
) noexcept:
    """With one axis or more. NULL, and no exception, if memory is short: NumPy can then say so."""
    cdef PyObject *handler = PyDataMem_GetHandler() if spares[ndim].count and n_bytes else NULL
    cdef Array *array
    cdef char *data
    if likely(handler == PyDataMem_DefaultHandler):
        data = <char *>allocator.malloc(allocator.ctx, n_bytes)
        if unlikely(data != NULL and not spares[ndim].count):  # another thread ran meanwhile
            allocator.free(allocator.ctx, data, n_bytes)
        elif likely(data != NULL):
            array = revive(descr, ndim, shape, strides, data, OWNS_DATA | ALIGNED | WRITEABLE)
            array.mem_handler = handler
            PyTraceMalloc_Track(tracemalloc_domain, <uintptr_t>data, n_bytes)
            return array
    Py_XDECREF(handler)
    Py_NewRef(<PyObject *>descr)
    array = <Array *>PyArray_NewFromDescr(
        &PyArray_Type, descr, ndim, shape, strides if n_bytes else NULL, NULL, 0, NULL)
    if not array:
        PyErr_Clear()
    return array


cdef inline Array *owner_of(Array *array) noexcept:
    """What a view's `base` is to be. NULL if an array on the way has flags that views inherit."""
    while not array.flags & OWNS_DATA and array.base and Py_TYPE(array.base) == &PyArray_Type:
        array = <Array *>array.base
        if unlikely(array.flags & ~PLAIN_FLAGS):
            return NULL
    return array


cdef inline PyObject *new_view(Array *parent, const Operand *view) noexcept:
    cdef Array *owner = owner_of(parent)
    cdef int flags = parent.flags & (ALIGNED | WRITEABLE)
    if unlikely(not owner or not spares[view.ndim].count):
        return new_view_by_numpy(parent, view, owner, flags) if owner else DECLINED
    cdef Array *array = revive(parent.descr, view.ndim, view.shape, view.strides, view.data, flags)
    array.base = Py_NewRef(<PyObject *>owner)
    return <PyObject *>array


cdef PyObject *new_view_by_numpy(
    Array *parent, const Operand *view, Array *owner, int flags
) noexcept:
    Py_NewRef(<PyObject *>parent.descr)
    cdef Array *array = <Array *>PyArray_NewFromDescr(
        &PyArray_Type, parent.descr, view.ndim, view.shape, view.strides, view.data, flags, NULL)
    if array:
        array.base = Py_NewRef(<PyObject *>owner)
    return <PyObject *>array


cdef inline void copy_value(void *to, const void *source, int size) noexcept nogil:
    if likely(size == 8):
        memcpy(to, source, 8)
    elif size == 4:
        memcpy(to, source, 4)
    elif size == 1:
        memcpy(to, source, 1)
    elif size == 2:
        memcpy(to, source, 2)
    else:
        memcpy(to, source, 16)


cdef inline char *value_in(PyObject *scalar) noexcept nogil:
    return <char *>(scalar + 1)


cdef inline PyObject *new_scalar(int kind, const void *value) noexcept:
    if kind == BOOL:
        return Py_NewRef(items_of(<PyObject *>bool_scalars)[(<const char *>value)[0] != 0])
    cdef PyTypeObject *scalar_type = kinds[kind].descr.typeobj
    cdef PyObject *scalar
    if likely(traits.known_array_layout):  # there is nothing in it but the value
        scalar = PyObject_Init(<PyObject *>PyObject_Malloc(scalar_type.tp_basicsize), scalar_type)
    else:
        scalar = scalar_type.tp_alloc(scalar_type, 0)
    if scalar:
        copy_value(value_in(scalar), value, kinds[kind].size)
    return scalar


cdef inline bint can_be_kept(Array *array) noexcept:
    if (Py_TYPE(array) != &PyArray_Type or not 0 < array.nd <= MAX_AXES
            or array.flags & ~PLAIN_FLAGS or array.weakreflist or array._buffer_info
            or array.strides != array.dimensions + array.nd):
        return False
    if not array.flags & OWNS_DATA:
        return not array.mem_handler
    return (
        array.mem_handler == PyDataMem_DefaultHandler and array.data != NULL and not array.base
        and <unsigned>array.descr.type_num < TYPE_NUMBERS
        and kinds[array.descr.type_num].descr == array.descr
    )


cdef Destructor numpy_dealloc = NULL


cdef void on_array_death(Array *array, void *b, void *c, void *d, void *e, Replaced *hook) noexcept:
    global numpy_dealloc
    numpy_dealloc = <Destructor>hook.original
    if unlikely(not can_be_kept(array)):
        numpy_dealloc(array)
        return
    cdef PyObject *base = array.base
    cdef PyObject *descr = <PyObject *>array.descr
    cdef size_t n_bytes = array.descr.elsize
    cdef int a
    if array.mem_handler:
        for a in range(array.nd):
            n_bytes *= array.dimensions[a]
        PyTraceMalloc_Untrack(tracemalloc_domain, <uintptr_t>array.data)
        allocator.free(allocator.ctx, array.data, max(n_bytes, <size_t>1))
        Py_DECREF(array.mem_handler)
    array.base = array.mem_handler = NULL
    cdef Spares *kept = &spares[array.nd]
    if likely(kept.count < SPARES):
        kept.arrays[kept.count] = array
        kept.count += 1
    else:
        free_spare(array)
    # Last, since these may run any code.
    Py_DECREF(descr)
    Py_XDECREF(base)


cdef void free_spare(Array *array) noexcept:
    array.data, array.flags = NULL, 0
    array.descr = <Descr *>Py_NewRef(<PyObject *>kinds[DOUBLE].descr)
    numpy_dealloc(array)


cdef int start_keeping_arrays(patches) except -1:
    if traits.known_array_layout:
        patches.replace_slot(
            np.ndarray, <uintptr_t>&PyArray_Type.tp_dealloc, None, <uintptr_t>on_array_death)
    return 0


cdef void free_spares() noexcept:
    cdef int ndim
    for ndim in range(MAX_AXES + 1):
        while spares[ndim].count:
            spares[ndim].count -= 1
            free_spare(spares[ndim].arrays[spares[ndim].count])
