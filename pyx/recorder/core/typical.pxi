# A row's typical call, as plain bytes: keeping one makes no Python object, changes no reference
# count and calls no malloc. It becomes named fields when the recording is read.

cdef enum:
    KEPT_VALUES = 128
    MAX_KEYWORDS = 8
    MAX_TEXT = 200
    # Each operand has values, a shape, strides and two names. The rest is under 8 kB.
    MAX_TYPICAL_BYTES = MAX_OPERANDS * (KEPT_VALUES * MAX_ITEM + 16 * 64 + 2 * MAX_TEXT) + 16384

cdef enum:  # what a keyword's value is
    NO_VALUE, TRUTH, INTEGER, INTEGERS, REAL, TEXT

# Bytes that follow a TypicalCall, counted from its start. `at` is 0 if there are none.
cdef struct Span:
    uint16_t at, size

cdef struct TypicalOperand:
    Span type_name, item_type, dtype, values, shape, strides
    bint unaligned
    Py_ssize_t itemsize

cdef struct TypicalKeyword:
    unsigned char keyword, position, kind
    Span value

cdef struct TypicalCall:
    uint32_t size, capacity  # in bytes, with all that follows
    int inputs, count, keyword_count
    int overwritten_operand, blas_threads
    Span dimensions, steps, addresses, overwritten, text, mnk
    TypicalOperand operands[MAX_OPERANDS]
    TypicalKeyword keywords[MAX_KEYWORDS]

# Where a call is described before its size is known. The GIL guards it.
cdef union Draft:
    TypicalCall call
    char room[MAX_TYPICAL_BYTES]

cdef Draft draft

ctypedef int (*ThreadCounter)() noexcept nogil


cdef Span reserve(TypicalCall *typical, size_t size) noexcept nogil:
    cdef Span span = Span(typical.size, size)
    typical.size += (size + 7) & ~<size_t>7
    return span


cdef Span keep(TypicalCall *typical, const void *data, size_t size) noexcept nogil:
    cdef Span span = reserve(typical, size)
    if size:  # An array without axes has no shape to point to.
        memcpy(<char *>typical + span.at, data, size)
    return span


cdef Span keep_name(TypicalCall *typical, const char *name) noexcept nogil:
    return keep(typical, name, min(strlen(name), <size_t>MAX_TEXT))


cdef Span keep_text(TypicalCall *typical, PyObject *text) noexcept:
    encoded = (<str>text)[:MAX_TEXT].encode("utf-8", "replace")
    return keep(typical, <char *>encoded, len(encoded))


cdef inline bint is_number(PyArray_Descr *descr) noexcept:
    # Other packages' dtypes have the number -1, and items of any size.
    return 0 <= descr.type_num <= NPY_CLONGDOUBLE or descr.type_num == NPY_HALF


cdef const char *last_name(const char *dotted) noexcept nogil:
    cdef const char *dot = strrchr(dotted, b".")
    return dot + 1 if dot else dotted


cdef Span keep_dtype(TypicalCall *typical, PyArray_Descr *descr) noexcept:
    """What np.dtype() accepts for a number; for the rest, the name of a type."""
    cdef char code[16]
    if is_number(descr):
        snprintf(code, 16, "%c%c%d", descr.byteorder, descr.kind, <int>PyDataType_ELSIZE(descr))
        return keep_name(typical, code)
    if not 0 <= descr.type_num < NPY_NTYPES_LEGACY:
        return keep_name(typical, last_name(Py_TYPE(<PyObject *>descr).tp_name))
    return keep_name(typical, descr.typeobj.tp_name)


cdef Span keep_values(TypicalCall *typical, PyArrayObject *array) noexcept:
    """Evenly spread values in C order, shifted so as not to fall into one column."""
    cdef Py_ssize_t size = size_of(array), itemsize = PyArray_ITEMSIZE(array)
    cdef Py_ssize_t count = min(size, KEPT_VALUES), i, flat
    cdef Span span = reserve(typical, count * itemsize)
    cdef char *item
    cdef int axis
    cdef bint in_order = PyArray_FLAGS(array) & NPY_ARRAY_C_CONTIGUOUS
    cdef Py_ssize_t gap = size // KEPT_VALUES, spare = size % KEPT_VALUES
    for i in range(count):
        flat = i * gap + i * spare // KEPT_VALUES + (i * 79 % 128 * gap >> 7) if gap else i
        item = PyArray_BYTES(array) + (flat * itemsize if in_order else 0)
        for axis in range(-1 if in_order else PyArray_NDIM(array) - 1, -1, -1):
            item += flat % PyArray_DIMS(array)[axis] * PyArray_STRIDES(array)[axis]
            flat //= PyArray_DIMS(array)[axis]
        memcpy(<char *>typical + span.at + i * itemsize, item, itemsize)
    return span


cdef void keep_scalar(TypicalCall *typical, TypicalOperand *operand, PyObject *item) noexcept:
    cdef int64_t words[MAX_ITEM]
    cdef double parts[2]
    cdef PyArray_Descr *descr
    operand.type_name = keep_name(typical, Py_TYPE(item).tp_name)
    if PyBool_Check(item):
        (<char *>words)[0] = item == Py_True
        operand.dtype, operand.values = keep_name(typical, "|b1"), keep(typical, words, 1)
    elif PyLong_CheckExact(item):
        if read_integer(item, words):
            operand.dtype, operand.values = keep_name(typical, "=i8"), keep(typical, words, 8)
    elif PyFloat_CheckExact(item):
        parts[0] = <object>item
        operand.dtype, operand.values = keep_name(typical, "=f8"), keep(typical, parts, 8)
    elif PyComplex_CheckExact(item):
        parts[0], parts[1] = (<object>item).real, (<object>item).imag
        operand.dtype, operand.values = keep_name(typical, "=c16"), keep(typical, parts, 16)
    elif is_numpy_number(item):
        descr = PyArray_DescrFromScalar(item)
        if is_number(descr):
            PyArray_ScalarAsCtype(item, words)
            operand.dtype = keep_dtype(typical, descr)
            operand.values = keep(typical, words, PyDataType_ELSIZE(descr))
        Py_XDECREF(<PyObject *>descr)


cdef Span keep_item_type(TypicalCall *typical, PyArrayObject *array) noexcept:
    """Of the middle item of an array of objects."""
    cdef char *middle = PyArray_BYTES(array)
    cdef PyObject *item
    cdef int axis
    for axis in range(PyArray_NDIM(array)):
        middle += PyArray_DIMS(array)[axis] // 2 * PyArray_STRIDES(array)[axis]
    memcpy(&item, middle, sizeof(item))
    return keep_name(typical, last_name(Py_TYPE(item if item else Py_None).tp_name))


cdef void keep_array(TypicalCall *typical, TypicalOperand *operand, PyArrayObject *array,
                     bint with_values) noexcept:
    operand.dtype = keep_dtype(typical, PyArray_DESCR(array))
    if with_values and is_number(PyArray_DESCR(array)):
        operand.values = keep_values(typical, array)
    elif PyArray_TYPE(array) == NPY_OBJECT and size_of(array):
        operand.item_type = keep_item_type(typical, array)
    operand.shape = keep(typical, PyArray_DIMS(array), 8 * PyArray_NDIM(array))
    operand.strides = keep(typical, PyArray_STRIDES(array), 8 * PyArray_NDIM(array))
    operand.itemsize = PyArray_ITEMSIZE(array)
    operand.unaligned = not PyArray_FLAGS(array) & NPY_ARRAY_ALIGNED


cdef void keep_keyword(TypicalCall *typical, int keyword, int position, PyObject *item) noexcept:
    """Defaults that NumPy's wrappers spell out are left out. An unnamed argument is kept only if
    it is a number, since it could be the program's data."""
    cdef int64_t values[MAX_OPERANDS]
    cdef double real
    if (keyword == IGNORED or typical.keyword_count == MAX_KEYWORDS
            or (item == Py_None and keyword != AXIS) or (item == Py_True and keyword == WHERE)
            or strcmp(Py_TYPE(item).tp_name, "_NoValueType") == 0):
        return
    cdef TypicalKeyword *kept = &typical.keywords[typical.keyword_count]
    cdef int count = -1 if keyword == WHERE else read_integers(item, values, 0)
    kept.keyword, kept.position = keyword, position
    if item == Py_None:
        kept.kind = NO_VALUE
    elif PyBool_Check(item):
        values[0] = item == Py_True
        kept.kind, kept.value = TRUTH, keep(typical, values, 8)
    elif count >= 0 and read_integer(item, values):
        kept.kind, kept.value = INTEGER, keep(typical, values, 8)
    elif PyFloat_CheckExact(item):
        real = <object>item
        kept.kind, kept.value = REAL, keep(typical, &real, 8)
    elif keyword == UNNAMED:
        return
    elif count >= 0:
        kept.kind, kept.value = INTEGERS, keep(typical, values, 8 * count)
    elif PyUnicode_CheckExact(item):
        kept.kind, kept.value = TEXT, keep_text(typical, item)
    elif PyArray_DescrCheck(item):
        kept.kind, kept.value = TEXT, keep_dtype(typical, <PyArray_Descr *>item)
    elif PyType_Check(item):
        kept.kind, kept.value = TEXT, keep_name(typical, last_name((<PyTypeObject *>item).tp_name))
    elif keyword == OUT or keyword == WHERE or is_array(item):
        kept.kind, kept.value = TEXT, keep_name(typical, "array")
    else:
        kept.kind, kept.value = TEXT, keep_name(typical, last_name(Py_TYPE(item).tp_name))
    typical.keyword_count += 1


cdef void keep_keywords(TypicalCall *typical, Arguments *arguments) noexcept:
    cdef Py_ssize_t i, at = 0
    cdef PyObject *name
    cdef PyObject *value
    while arguments.keywords and next_keyword(arguments, &at, &name, &value):
        keep_keyword(typical, keyword_of(name, len(keyword_names) - 1), 0, value)
    for i in range(min(arguments.positional, MAX_OPERANDS)):
        keep_keyword(typical, arguments.op.parameters[i], i, arguments.items[i])


cdef TypicalCall *draft_typical(Call *call, Operands *operands, Arguments *arguments,
                                PyObject *text, bint with_values) noexcept:
    cdef TypicalCall *typical = &draft.call
    cdef Hook *loop = call.loop
    cdef int i
    memset(typical, 0, sizeof(TypicalCall))
    typical.size = sizeof(TypicalCall)
    typical.inputs, typical.count = operands.inputs, operands.count
    for i in range(operands.count):
        if operands.arrays[i]:
            keep_array(typical, &typical.operands[i], operands.arrays[i],
                       with_values and i < operands.inputs)
        else:
            keep_scalar(typical, &typical.operands[i], operands.items[i])
    if loop:
        typical.dimensions = keep(
            typical, call.dimensions, 8 * min(loop.dimensions, MAX_DIMENSIONS))
        typical.steps = keep(typical, call.steps, 8 * min(loop.steps, MAX_STEPS))
        typical.addresses = keep(typical, call.pointers, 8 * min(loop.nargs, MAX_OPERANDS))
        if call.saved_count:
            typical.overwritten_operand = i = call.saved_operand
            typical.overwritten = keep(typical, call.saved, call.saved_count * loop.sizes[i])
    if text:
        typical.text = keep_text(typical, text)
    if arguments:
        keep_keywords(typical, arguments)
    if call.blas:
        typical.mnk = keep(typical, call.mnk, sizeof(call.mnk))
        if call.blas.context:  # Ask now, since programs limit the threads for a while.
            typical.blas_threads = max((<ThreadCounter>call.blas.context)(), 1)
    return typical


cdef bytes bytes_at(TypicalCall *typical, Span span):
    return (<char *>typical + span.at)[:span.size] if span.at else None


cdef str text_at(TypicalCall *typical, Span span):
    return bytes_at(typical, span).decode("utf-8", "replace") if span.at else None


cdef tuple integers_at(TypicalCall *typical, Span span):
    return tuple([(<int64_t *>(<char *>typical + span.at))[i] for i in range(span.size // 8)])


cdef dict read_operand(TypicalCall *typical, TypicalOperand *operand):
    """The fields of whichloop.record.raw.RawOperand."""
    return {
        "type_name": text_at(typical, operand.type_name),
        "dtype": text_at(typical, operand.dtype),
        "values": bytes_at(typical, operand.values),
        "shape": integers_at(typical, operand.shape),
        "strides": integers_at(typical, operand.strides),
        "itemsize": operand.itemsize,
        "aligned": not operand.unaligned,
        "item_type": text_at(typical, operand.item_type),
    }


cdef dict read_keywords(TypicalCall *typical):
    cdef TypicalKeyword kept
    cdef dict keywords = {}
    for kept in typical.keywords[:typical.keyword_count]:
        if kept.kind == REAL:
            value = repr((<double *>(<char *>typical + kept.value.at))[0])
        elif kept.kind == TEXT or kept.kind == NO_VALUE:
            value = text_at(typical, kept.value)
        else:
            value = integers_at(typical, kept.value)
            if kept.kind != INTEGERS:
                value = bool(value[0]) if kept.kind == TRUTH else value[0]
        keywords[keyword_names[kept.keyword] or f"arg{kept.position}"] = value
    return keywords


cdef dict read_typical(TypicalCall *typical):
    """The fields of whichloop.record.raw.TypicalCall."""
    overwritten = bytes_at(typical, typical.overwritten)
    return {
        "operands": [read_operand(typical, &typical.operands[i]) for i in range(typical.count)],
        "inputs": typical.inputs,
        "dimensions": integers_at(typical, typical.dimensions),
        "steps": integers_at(typical, typical.steps),
        "addresses": integers_at(typical, typical.addresses),
        "overwritten": (typical.overwritten_operand, overwritten) if overwritten else None,
        "text": bytes_at(typical, typical.text),
        "mnk": integers_at(typical, typical.mnk),
        "blas_threads": typical.blas_threads or None,
        "keywords": read_keywords(typical),
    }
