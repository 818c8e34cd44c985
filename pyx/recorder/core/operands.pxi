# Read a call's operands: dtypes, layouts, extents and the identity of their memory.

cdef enum:  # layouts
    CONTIGUOUS, STRIDED, REVERSED, BROADCAST

cdef tuple layout_names = ("contiguous", "strided", "reversed", "broadcast")

cdef enum:
    LAYOUT_BITS = 2  # for each operand

cdef enum:  # a dtype in one byte: NumPy's type number or one of these, then two flags
    OTHER_DTYPE = 40
    PYTHON_FLOAT, PYTHON_INT, NOT_AN_ARRAY
    SWAPPED = 0x40
    UNALIGNED = 0x80

cdef struct Operands:
    int inputs, count
    PyObject *items[MAX_OPERANDS]  # inputs, then outputs
    PyArrayObject *arrays[MAX_OPERANDS]  # NULL where the item is no array
    uint64_t dtypes

cdef struct Extent:
    char *low
    char *high


cdef inline bint is_array(PyObject *item) noexcept nogil:
    if likely(PyArray_CheckExact(item)):
        return True
    # Walking a type's bases is slow, and the size of its instances rules most types out.
    return Py_TYPE(item).tp_basicsize >= PyArray_Type.tp_basicsize and PyArray_Check(item)


cdef inline void clear_operands(Operands *operands) noexcept nogil:
    operands.inputs = operands.count = operands.dtypes = 0


cdef inline void add_operand(Operands *operands, PyObject *item) noexcept nogil:
    cdef PyArrayObject *array = NULL
    cdef uint64_t code
    if unlikely(operands.count == MAX_OPERANDS):
        return
    if is_array(item):
        array = <PyArrayObject *>item
        code = min(<uint32_t>PyArray_TYPE(array), <uint32_t>OTHER_DTYPE)
        if unlikely(PyArray_ISBYTESWAPPED(array)):
            code |= SWAPPED
        if unlikely(not PyArray_FLAGS(array) & NPY_ARRAY_ALIGNED):
            code |= UNALIGNED
    else:
        code = (PYTHON_FLOAT if PyFloat_CheckExact(item)
                else PYTHON_INT if PyLong_CheckExact(item) else NOT_AN_ARRAY)
    operands.items[operands.count], operands.arrays[operands.count] = item, array
    operands.dtypes = operands.dtypes << 8 | code
    operands.count += 1


cdef inline void add_inputs(Operands *operands, PyObject **items, int count) noexcept nogil:
    cdef int i
    clear_operands(operands)
    for i in range(count):
        add_operand(operands, items[i])
    operands.inputs = operands.count


cdef inline void add_results(Operands *operands, PyObject *result) noexcept nogil:
    cdef Py_ssize_t i
    operands.inputs = operands.count
    if unlikely(not result or result == Py_None):
        return
    if unlikely(PyTuple_CheckExact(result)):
        for i in range(Py_SIZE(result)):
            add_operand(operands, PyTuple_GET_ITEM(result, i))
    else:
        add_operand(operands, result)


cdef inline Py_ssize_t size_of(PyArrayObject *array) noexcept nogil:
    cdef Py_ssize_t size = 1
    cdef int axis
    for axis in range(PyArray_NDIM(array)):
        size *= PyArray_DIMS(array)[axis]
    return size


cdef inline Py_ssize_t largest(Operands *operands, int first) noexcept nogil:
    """The size of the largest operand from `first` on."""
    cdef Py_ssize_t size = 0
    cdef int i
    for i in range(first, operands.count):
        if operands.arrays[i] or i >= operands.inputs:
            size = max(size, size_of(operands.arrays[i]) if operands.arrays[i] else 1)
    return size


cdef inline uint64_t step_layout(Py_ssize_t step) noexcept nogil:
    """Of an operand that is not contiguous."""
    return BROADCAST if step == 0 else REVERSED if step < 0 else STRIDED


cdef inline uint64_t array_layout(PyArrayObject *array) noexcept nogil:
    if not array or not PyArray_NDIM(array):
        return BROADCAST
    if PyArray_FLAGS(array) & (NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS):
        return CONTIGUOUS
    return scattered_layout(array)


cdef uint64_t scattered_layout(PyArrayObject *array) noexcept nogil:
    cdef uint64_t layout = STRIDED
    cdef int axis
    for axis in range(PyArray_NDIM(array)):
        if PyArray_DIMS(array)[axis] > 1:
            layout = max(layout, step_layout(PyArray_STRIDES(array)[axis]))
    return layout


cdef inline uint64_t array_layouts(Operands *operands) noexcept nogil:
    cdef uint64_t layouts = 0
    cdef int i
    for i in range(operands.count):
        layouts |= array_layout(operands.arrays[i]) << LAYOUT_BITS * i
    return layouts


cdef tuple name_layouts(uint64_t layouts):
    return tuple([layout_names[layouts >> LAYOUT_BITS * i & (1 << LAYOUT_BITS) - 1]
                  for i in range(MAX_OPERANDS)])


cdef Extent extent_of(PyArrayObject *array) noexcept nogil:
    cdef Extent extent = Extent(PyArray_BYTES(array), PyArray_BYTES(array))
    cdef Py_ssize_t reach
    cdef int axis
    if size_of(array):
        extent.high += PyArray_ITEMSIZE(array)
        for axis in range(PyArray_NDIM(array)):
            reach = (PyArray_DIMS(array)[axis] - 1) * PyArray_STRIDES(array)[axis]
            extent.low += min(reach, 0)
            extent.high += max(reach, 0)
    return extent


cdef inline bint is_elsewhere(PyArrayObject *array, char *pointer) noexcept nogil:
    """Whether a loop that was given `pointer` worked on a buffer or copy, and not on `array`."""
    if not array or likely(pointer == PyArray_BYTES(array)) or not PyArray_NDIM(array):
        return False
    cdef Extent extent = extent_of(array)
    return extent.low < extent.high and not extent.low <= pointer < extent.high


cdef bint extents_meet(PyArrayObject *one, PyArrayObject *other) noexcept nogil:
    cdef Extent a = extent_of(one), b = extent_of(other)
    return a.low < b.high and b.low < a.high


cdef inline bint overlaps(PyArrayObject *written, PyArrayObject *read) noexcept nogil:
    """Whether their ranges of memory meet, which is what loops test."""
    return written != NULL and read != NULL and (written == read or (
        not PyArray_FLAGS(written) & PyArray_FLAGS(read) & NPY_ARRAY_OWNDATA
        and extents_meet(written, read)))


cdef inline bint outputs_overlap(Operands *operands) noexcept nogil:
    cdef int i, o
    for o in range(operands.inputs, operands.count):
        for i in range(operands.inputs):
            if overlaps(operands.arrays[o], operands.arrays[i]):
                return True
    return False


cdef inline PyArrayObject *owner_of(PyArrayObject *array) noexcept nogil:
    while unlikely(PyArray_BASE(array) != NULL) and is_array(PyArray_BASE(array)):
        array = <PyArrayObject *>PyArray_BASE(array)
    return array


# Counts allocations by address, so that a reused address is a new block.
cdef uint16_t generations[1 << 16]


cdef inline void count_block(void *block) noexcept nogil:
    generations[scramble(block) >> 16] += 1


cdef inline uint32_t block_of(PyArrayObject *array) noexcept nogil:
    if not array:
        return 0
    cdef uint32_t scrambled = scramble(PyArray_BYTES(owner_of(array)))
    return (scrambled + 2 * generations[scrambled >> 16]) | 1
