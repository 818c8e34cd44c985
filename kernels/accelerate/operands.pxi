# Reading a call's arguments. Only exact arrays and scalars are taken: anything else may override.

cdef inline int kind_of_array(PyObject *item) noexcept:
    cdef Array *array = <Array *>item
    if Py_TYPE(item) != &PyArray_Type:
        return NO_KIND
    cdef Descr *descr = array.descr
    cdef int kind = descr.type_num
    if unlikely(<unsigned>kind >= TYPE_NUMBERS or array.nd > MAX_AXES
                or array.flags & (~PLAIN_FLAGS | ALIGNED) != ALIGNED):
        return NO_KIND
    if likely(descr == kinds[kind].descr):
        return kind
    # An unpickled array has its own copy of the dtype.
    if (kinds[kind].descr and Py_TYPE(descr) == Py_TYPE(kinds[kind].descr)
            and PyArray_ISNBO(descr.byteorder) and not descr.metadata
            and not PyDataType_HASFIELDS(descr)):
        return kind
    return NO_KIND


cdef inline int kind_of_scalar(PyObject *item) noexcept:
    """Of a NumPy scalar."""
    cdef int i
    for i in range(16):
        if Py_TYPE(item) == kinds[SCALAR_KINDS[i]].descr.typeobj:
            return SCALAR_KINDS[i]
    return NO_KIND


cdef inline bint read_array(PyObject *item, Operand *operand) noexcept:
    cdef Array *array = <Array *>item
    operand.kind = kind_of_array(item)
    if unlikely(operand.kind == NO_KIND):
        return False
    operand.data, operand.ndim = array.data, array.nd
    operand.order = array.flags & (C_ORDER | F_ORDER)
    operand.shape, operand.strides, operand.source = array.dimensions, array.strides, item
    return True


cdef inline bint read_scalar(PyObject *item, Operand *operand) noexcept:
    cdef PyTypeObject *item_type = Py_TYPE(item)
    operand.data, operand.ndim, operand.source = <char *>operand.value, 0, item
    if item_type == &PyFloat_Type:
        operand.kind, operand.value[0] = PYTHON_FLOAT, PyFloat_AS_DOUBLE(item)
    elif item_type == &PyLong_Type:
        operand.kind = PYTHON_INT
        return read_int(item, <int64_t *>operand.data)
    elif item_type == &PyBool_Type:
        operand.kind, operand.data[0] = BOOL, item == TRUE
    elif item_type == &PyComplex_Type:
        operand.kind = PYTHON_COMPLEX
        operand.value[0] = PyComplex_RealAsDouble(item)
        operand.value[1] = PyComplex_ImagAsDouble(item)
    else:
        operand.kind = kind_of_scalar(item)
        if operand.kind == NO_KIND:
            return False
        copy_value(operand.data, value_in(item), kinds[operand.kind].size)
    return True


cdef inline bint read_operand(PyObject *item, Operand *operand) noexcept:
    if Py_TYPE(item) != &PyArray_Type:
        return read_scalar(item, operand)
    if not read_array(item, operand):
        return False
    if unlikely(operand.ndim == 0):
        copy_value(operand.value, operand.data, kinds[operand.kind].size)
        operand.data = <char *>operand.value
    return True


cdef inline bint integer_at(const char *data, int kind, int64_t *value) noexcept nogil:
    """Of a bool or an integer. False if it does not fit."""
    cdef int size = 8 if kind == PYTHON_INT else kinds[kind].size
    cdef bint is_signed = kind == PYTHON_INT or kinds[kind].least < 0
    if size == 8:
        value[0] = (<const int64_t *>data)[0]
    elif size == 4:
        value[0] = (<const int32_t *>data)[0] if is_signed else <int64_t>(<const uint32_t *>data)[0]
    elif size == 2:
        value[0] = (<const int16_t *>data)[0] if is_signed else <int64_t>(<const uint16_t *>data)[0]
    elif kind == BOOL:
        value[0] = data[0] != 0
    else:
        value[0] = (<const int8_t *>data)[0] if is_signed else <int64_t>(<const uint8_t *>data)[0]
    return is_signed or value[0] >= 0


cdef inline bint is_within(double value, double least, double most) noexcept nogil:
    """Whether rounding to a type with these normal limits can neither overflow nor underflow."""
    return not isfinite(value) or value == 0 or least <= fabs(value) <= most


cdef bint convert_other_scalar(Operand *scalar, int kind) noexcept:
    cdef int source = scalar.kind
    cdef double real = scalar.value[0], imaginary = 0
    cdef int64_t whole
    if source == PYTHON_INT or source <= LAST_INTEGER:
        if not integer_at(scalar.data, source, &whole):
            return False
        if is_integer(kind):
            (<int64_t *>scalar.data)[0] = whole  # little-endian
            return kinds[kind].least <= whole <= kinds[kind].most
        if not -(<int64_t>1 << 53) <= whole <= <int64_t>1 << 53:
            return False
        real = whole
    elif source == FLOAT:
        real = (<float *>scalar.data)[0]
    elif source == PYTHON_COMPLEX and (kind == CFLOAT or kind == CDOUBLE):
        imaginary = scalar.value[1]
    elif source != DOUBLE and source != PYTHON_FLOAT:
        return False

    if kind == DOUBLE or kind == CDOUBLE:
        scalar.value[0], scalar.value[1] = real, imaginary
        return True
    if kind == HALF:
        return (source >= TYPE_NUMBERS and is_within(real, 2.0**-14, 65504)
                and PyArray_Pack(kinds[HALF].descr, scalar.data, scalar.source) == 0)
    if (kind != FLOAT and kind != CFLOAT or not is_within(real, FLT_MIN, FLT_MAX)
            or not is_within(imaginary, FLT_MIN, FLT_MAX)):
        return False
    (<float *>scalar.data)[0], (<float *>scalar.data)[1] = real, imaginary
    return True


cdef inline bint convert_scalar(Operand *scalar, int kind) noexcept:
    """False where NumPy might warn or raise, and for conversions that are seldom needed."""
    if not (likely(scalar.kind == kind or (scalar.kind == PYTHON_FLOAT and kind == DOUBLE))
            or are_same(scalar.kind, kind) or convert_other_scalar(scalar, kind)):
        return False
    scalar.kind = kind
    return True


cdef bint read_arguments(
    PyObject **args, Py_ssize_t count, PyObject *keywords, tuple names, int positional,
    PyObject **values,
) noexcept:
    """Put each argument in `values` at the place of its name, and NULL where none was given."""
    cdef Py_ssize_t known = Py_SIZE(<PyObject *>names), i, place
    if count > positional:
        return False
    for i in range(known):
        values[i] = args[i] if i < count else NULL
    for i in range(Py_SIZE(keywords) if keywords else 0):
        for place in range(count, known):
            if items_of(keywords)[i] == items_of(<PyObject *>names)[place]:
                values[place] = args[count + i]
                break
        else:
            return False
    return True


cdef tuple interned(str names):
    """The compiler interns the keywords of a call, so they can be compared by address."""
    return tuple([sys.intern(name) for name in names.split()])


cdef bint is_fast_method(method, bint with_keywords=True) except -1:
    cdef int flags = _recorder.method_flags(method)
    return flags & METH_FASTCALL and (flags & METH_KEYWORDS != 0) == with_keywords
