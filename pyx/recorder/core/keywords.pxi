# A call's arguments, and the keywords among them that say what work it does.

cdef enum:  # what an argument is: one of these, or the place of its name in `keyword_names`
    UNNAMED, AXIS, AXES, WHERE, OUT
    IGNORED = 255

cdef tuple keyword_names = (
    None, "axis", "axes", "where", "out", "dtype", "keepdims", "kind", "stable", "kth", "order",
    "side", "mode", "casting", "copy", "size", "shape", "repeats", "minlength", "replace",
    "initial",
)

cdef struct Arguments:
    PyObject **items
    Py_ssize_t positional, count  # `count` includes values given by keyword, where they are listed
    PyObject *keywords  # a tuple of names, a dict, or NULL
    Hook *op  # names the positional ones


cdef inline Arguments unpack(Hook *op, void **second, void *third, void *fourth) noexcept nogil:
    """From the parameters of a C method."""
    cdef Arguments arguments = Arguments(NULL, 0, 0, NULL, op)
    if op.convention & METH_FASTCALL:
        arguments.items = <PyObject **>second[0]
        arguments.positional = arguments.count = <Py_ssize_t>third
        if op.convention & METH_KEYWORDS and fourth:
            arguments.keywords = <PyObject *>fourth
            arguments.count += Py_SIZE(<PyObject *>fourth)
    elif op.convention & METH_VARARGS:
        arguments.items = (<PyTupleObject *>second[0]).ob_item
        arguments.positional = arguments.count = Py_SIZE(<PyObject *>second[0])
        if op.convention & METH_KEYWORDS:
            arguments.keywords = <PyObject *>third
    elif op.convention & METH_O:
        arguments.items, arguments.positional, arguments.count = <PyObject **>second, 1, 1
    return arguments


cdef int name_parameters(Hook *op, names) except -1:
    """Any name that is not in `keyword_names` marks an argument as not to be recorded."""
    for i, name in enumerate(names[:MAX_OPERANDS]):
        op.parameters[i] = keyword_names.index(name) if name in keyword_names else IGNORED
        if op.parameters[i] == AXIS:
            op.axis_at = i
        elif op.parameters[i] == WHERE:
            op.where_at = i
    return 0


cdef inline bint next_keyword(Arguments *arguments, Py_ssize_t *at, PyObject **name,
                              PyObject **value) noexcept:
    if not PyTuple_CheckExact(arguments.keywords):
        return PyDict_Next(arguments.keywords, at, name, value)
    if at[0] == Py_SIZE(arguments.keywords):
        return False
    name[0] = PyTuple_GET_ITEM(arguments.keywords, at[0])
    value[0] = arguments.items[arguments.positional + at[0]]
    at[0] += 1
    return True


cdef inline int keyword_of(PyObject *name, int last) noexcept:
    cdef PyObject *known
    cdef int i
    for i in range(1, last + 1 if PyUnicode_CheckExact(name) else 0):
        known = PyTuple_GET_ITEM(<PyObject *>keyword_names, i)
        if name == known or (PyUnicode_GET_LENGTH(name) == PyUnicode_GET_LENGTH(known)
                             and PyUnicode_Compare(name, known) == 0):
            return i
    return IGNORED


cdef inline bint is_only_out(PyObject *names) noexcept:
    return Py_SIZE(names) == 1 and (
        PyTuple_GET_ITEM(names, 0) == PyTuple_GET_ITEM(<PyObject *>keyword_names, OUT))


cdef bint read_integer(PyObject *item, int64_t *value) noexcept:
    """Runs no __index__ of the program's, and leaves a pending exception alone."""
    cdef int overflow = 0
    cdef PyArray_Descr *descr
    cdef int unused_bits
    if PyLong_CheckExact(item):
        value[0] = PyLong_AsLongLongAndOverflow(item, &overflow)
        return not overflow
    if not is_numpy_integer(item):
        return False
    descr = PyArray_DescrFromScalar(item)
    value[0], unused_bits = 0, 64 - 8 * PyDataType_ELSIZE(descr)
    PyArray_ScalarAsCtype(item, value)
    if descr.kind == b"i":
        value[0] = <int64_t>(<uint64_t>value[0] << unused_bits) >> unused_bits
    Py_XDECREF(<PyObject *>descr)
    return True


cdef int read_integers(PyObject *item, int64_t *values, int count, int depth=2) noexcept:
    """Append the integers of nested tuples and lists, up to MAX_OPERANDS in all. Returns their new
    count, or -1 if there is something else among them, or more."""
    cdef Py_ssize_t i
    if not (depth and (PyTuple_CheckExact(item) or PyList_CheckExact(item))):
        return count + 1 if count < MAX_OPERANDS and read_integer(item, &values[count]) else -1
    for i in range(min(Py_SIZE(item), MAX_OPERANDS + 1)):
        count = read_integers(PySequence_Fast_ITEMS(item)[i], values, count, depth - 1)
        if count < 0:
            break
    return count


cdef uint64_t hash_axes(PyObject *axes) noexcept:
    cdef int64_t values[MAX_OPERANDS]
    cdef int i, count = read_integers(axes, values, 0)
    cdef uint64_t mixed = count + 2
    for i in range(count):
        mixed = mixed * 131 + values[i]
    return mixed


cdef inline uint64_t hash_argument(int keyword, PyObject *value) noexcept:
    if keyword == WHERE:
        return 0 if value == Py_True else 0xD6E8FEB86659FD93ULL
    return (1 if value == Py_None else hash_axes(value)) * 0xA0761D6478BD642FULL


cdef uint64_t hash_named(Arguments *arguments) noexcept:
    cdef uint64_t mixed = 0
    cdef Py_ssize_t at = 0
    cdef PyObject *name
    cdef PyObject *value
    cdef int keyword
    while next_keyword(arguments, &at, &name, &value):
        keyword = keyword_of(name, WHERE)
        if keyword != IGNORED:
            mixed ^= hash_argument(keyword, value)
    return mixed


cdef inline uint64_t hash_keywords(Arguments *arguments) noexcept:
    """Differs between calls that differ in their axes, or in having a mask."""
    cdef uint64_t mixed = hash_named(arguments) if unlikely(arguments.keywords != NULL) else 0
    cdef Py_ssize_t named = min(arguments.positional, <Py_ssize_t>MAX_OPERANDS)
    if arguments.op.axis_at < named:
        mixed ^= hash_argument(AXIS, arguments.items[arguments.op.axis_at])
    if arguments.op.where_at < named:
        mixed ^= hash_argument(WHERE, arguments.items[arguments.op.where_at])
    return mixed
