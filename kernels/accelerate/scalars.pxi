# Arithmetic on NumPy's scalars, as in a Python loop over an array's elements. NumPy spends most of
# that time on the floating-point flags. Here the result shows that none can have been raised, or
# else the operation is NumPy's.

cdef enum:
    ADD, SUBTRACT, MULTIPLY, DIVIDE, BIT_AND, BIT_OR, BIT_XOR, SHIFT_RIGHT, OPERATORS

cdef Counts *scalar_counts = counts_of("scalar arithmetic")


cdef inline bint read_real(PyObject *item, int kind, double *value) noexcept:
    """A scalar of this float type, or a Python number that becomes one."""
    cdef Operand scalar
    cdef char *data = value_in(item)
    if Py_TYPE(item) != kinds[kind].descr.typeobj:
        if not (read_scalar(item, &scalar) and scalar.kind in (PYTHON_FLOAT, PYTHON_INT)
                and convert_scalar(&scalar, kind)):
            return False
        data = scalar.data
    value[0] = (<double *>data)[0] if kind == DOUBLE else (<float *>data)[0]
    return True


cdef inline PyObject *real_operation(int operation, int kind, PyObject *a, PyObject *b) noexcept:
    """A float32 result that is rounded to float64 first has the same bits."""
    cdef double x, y, result
    if not (read_real(a, kind, &x) and read_real(b, kind, &y)):
        return DECLINED
    result = (
        x + y if operation == ADD else x - y if operation == SUBTRACT
        else x * y if operation == MULTIPLY else x / y
    )
    cdef double least = DBL_MIN if kind == DOUBLE else FLT_MIN
    cdef double most = DBL_MAX if kind == DOUBLE else FLT_MAX
    if unlikely(not least < fabs(result) < most) and not (
            result == 0 and (operation <= SUBTRACT or x == 0 or y == 0)):
        return DECLINED
    cdef double value[2]
    value[0] = result
    if kind == FLOAT:
        (<float *>value)[0] = result
    return new_scalar(kind, value)


cdef inline bint read_whole(PyObject *item, int kind, int64_t *value) noexcept:
    if Py_TYPE(item) == kinds[kind].descr.typeobj:
        return integer_at(value_in(item), kind, value)
    return (Py_TYPE(item) == &PyLong_Type and read_int(item, value)
            and kinds[kind].least <= value[0] <= kinds[kind].most)


cdef inline PyObject *whole_operation(int operation, int kind, PyObject *a, PyObject *b) noexcept:
    cdef int64_t x, y, result, limit = <int64_t>1 << (31 if operation == MULTIPLY else 61)
    if not (read_whole(a, kind, &x) and read_whole(b, kind, &y) and -limit < x < limit
            and -limit < y < limit and (operation != SHIFT_RIGHT or 0 <= y < 8 * kinds[kind].size)):
        return DECLINED
    result = (
        x + y if operation == ADD else x - y if operation == SUBTRACT
        else x * y if operation == MULTIPLY else x & y if operation == BIT_AND
        else x | y if operation == BIT_OR else x ^ y if operation == BIT_XOR else x >> y
    )
    if unlikely(not kinds[kind].least <= result <= kinds[kind].most):
        return DECLINED
    cdef int64_t[2] value = [result, 0]  # little-endian
    return new_scalar(kind, value)


cdef PyObject *scalar_operation(size_t context, PyObject *a, PyObject *b) noexcept:
    cdef int operation = context % OPERATORS, kind = context // OPERATORS
    cdef PyObject *result = (
        real_operation(operation, DOUBLE, a, b) if kind == DOUBLE
        else real_operation(operation, FLOAT, a, b) if kind == FLOAT
        else whole_operation(operation, kind, a, b)
    )
    was_taken(scalar_counts, result)
    return result


cdef PyObject *on_scalar_operator(PyObject *a, PyObject *b, void *c, void *d, void *e,
                                  Replaced *hook) noexcept:
    """It ends in a jump. With a frame of ours on the stack, NumPy would not reuse a temporary."""
    cdef PyObject *result = DECLINED
    if Py_TYPE(b) != &PyArray_Type and weak_promotion:
        result = scalar_operation(<size_t>hook.context, a, b)
    if result != DECLINED:
        return result
    return (<Binary>hook.original)(a, b)


cdef int patch_scalars(patches) except -1:
    cdef PyNumberMethods *slots
    cdef void **places[OPERATORS]
    cdef int kind, operation
    for kind in (DOUBLE, FLOAT, INT64, INT32, UINT8):
        slots = kinds[kind].descr.typeobj.tp_as_number
        places[:] = [
            <void **>&slots.nb_add, <void **>&slots.nb_subtract, <void **>&slots.nb_multiply,
            <void **>&slots.nb_true_divide, <void **>&slots.nb_and, <void **>&slots.nb_or,
            <void **>&slots.nb_xor, <void **>&slots.nb_rshift,
        ]
        for operation in range(OPERATORS):
            if operation <= DIVIDE if is_float(kind) else operation != DIVIDE:
                patches.replace_pointer(<uintptr_t>places[operation], <uintptr_t>on_scalar_operator,
                                        kind * OPERATORS + operation)
    return 0
