# Describe one call as plain data that holds no reference to the program's objects.

cdef enum:
    SAMPLED_VALUES = 128


cdef inline bint is_number(PyArray_Descr *descr) noexcept:
    # Other packages' dtypes have the number -1, and items of any size.
    return 0 <= descr.type_num <= NPY_CLONGDOUBLE or descr.type_num == NPY_HALF


cdef str dtype_code(PyArray_Descr *descr):
    """What np.dtype() accepts for a number; for the rest, the name of a type."""
    if is_number(descr):
        return f"{descr.byteorder:c}{descr.kind:c}{PyDataType_ELSIZE(descr)}"
    if not 0 <= descr.type_num < NPY_NTYPES_LEGACY:
        return Py_TYPE(<PyObject *>descr).tp_name.decode("utf-8", "replace").rpartition(".")[2]
    return descr.typeobj.tp_name.decode("utf-8", "replace")


cdef bytes values_across(PyArrayObject *array):
    """Evenly spread values in C order, shifted so as not to fall into one column."""
    cdef Py_ssize_t size = size_of(array), itemsize = PyArray_ITEMSIZE(array)
    cdef Py_ssize_t count = min(size, SAMPLED_VALUES), i, flat
    cdef char values[SAMPLED_VALUES * MAX_ITEM]
    cdef char *item
    cdef int axis
    cdef bint in_order = PyArray_FLAGS(array) & NPY_ARRAY_C_CONTIGUOUS
    cdef Py_ssize_t gap = size // SAMPLED_VALUES, spare = size % SAMPLED_VALUES
    for i in range(count):
        flat = i * gap + i * spare // SAMPLED_VALUES + (i * 79 % 128 * gap >> 7) if gap else i
        item = PyArray_BYTES(array) + (flat * itemsize if in_order else 0)
        for axis in range(-1 if in_order else PyArray_NDIM(array) - 1, -1, -1):
            item += flat % PyArray_DIMS(array)[axis] * PyArray_STRIDES(array)[axis]
            flat //= PyArray_DIMS(array)[axis]
        memcpy(values + i * itemsize, item, itemsize)
    return values[:count * itemsize]


cdef tuple describe_scalar(PyObject *item):
    cdef char value[MAX_ITEM]
    cdef PyArray_Descr *descr
    cdef double complex number
    if PyBool_Check(item):
        value[0] = <object>item is True
        return "bool", "|b1", value[:1]
    if PyLong_CheckExact(item):
        if not -2 ** 63 <= <object>item < 2 ** 63:
            return "int", None, None
        whole: int64_t = <object>item
        return "int", "=i8", (<char *>&whole)[:8]
    if PyFloat_CheckExact(item) or PyComplex_CheckExact(item):
        number = <object>item
        if PyFloat_CheckExact(item):
            return "float", "=f8", (<char *>&number)[:8]
        return "complex", "=c16", (<char *>&number)[:16]
    name = Py_TYPE(item).tp_name.decode("utf-8", "replace")
    if not is_numpy_number(item):
        return name, None, None
    descr = PyArray_DescrFromScalar(item)
    code, itemsize = dtype_code(descr), PyDataType_ELSIZE(descr)
    numeric = is_number(descr)
    Py_XDECREF(<PyObject *>descr)
    if not numeric:
        return name, None, None
    PyArray_ScalarAsCtype(item, value)
    return name, code, value[:itemsize]


cdef tuple describe_operand(Operands *operands, int i, bint with_values):
    """The fields of whichloop.record.raw.RawOperand."""
    cdef PyArrayObject *array = operands.arrays[i]
    if not array:
        return describe_scalar(operands.items[i]) + ((), (), 0, True)
    cdef int ndim = PyArray_NDIM(array)
    with_values &= i < operands.inputs and is_number(PyArray_DESCR(array))
    return (
        None,
        dtype_code(PyArray_DESCR(array)),
        values_across(array) if with_values else None,
        integers(PyArray_DIMS(array), ndim),
        integers(PyArray_STRIDES(array), ndim),
        PyArray_ITEMSIZE(array),
        PyArray_FLAGS(array) & NPY_ARRAY_ALIGNED != 0,
    )


cdef tuple integers(const Py_ssize_t *items, int count):
    return tuple([items[i] for i in range(count)])


cdef tuple describe_call(Call *call, Operands *operands, PyObject *text, bint with_values):
    """The fields of whichloop.record.raw.Sample."""
    cdef Hook *loop = call.loop
    cdef int i
    dimensions = steps = addresses = ()
    overwritten = None
    if loop:
        dimensions = integers(call.dimensions, min(loop.dimensions, MAX_DIMENSIONS))
        steps = integers(call.steps, min(loop.steps, MAX_STEPS))
        addresses = integers(<Py_ssize_t *>call.pointers, min(loop.nargs, MAX_OPERANDS))
        if call.saved_count:
            i = call.saved_operand
            overwritten = (i, call.saved[:call.saved_count * loop.sizes[i]])
    return (
        tuple([describe_operand(operands, i, with_values) for i in range(operands.count)]),
        operands.inputs,
        dimensions,
        steps,
        addresses,
        overwritten,
        (<str>text)[:200].encode("utf-8", "replace") if text else None,
        integers(<Py_ssize_t *>call.mnk, 3) if call.blas else (),
        blas_threads(call.blas) if call.blas else None,
    )
