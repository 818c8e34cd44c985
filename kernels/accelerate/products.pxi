# matmul and dot. Floats go to NumPy's own loops, and so to the same BLAS routines with the same
# arguments. Integers get a kernel.

cdef enum:
    SHORT_VECTOR = 1024  # elements that fit a buffer on the stack

cdef Function *matmul_function = function_of(np.matmul)
cdef Counts *dot_counts = counts_of("dot")


cdef void on_integer_matmul(char **args, const Py_ssize_t *shape, const Py_ssize_t *steps,
                            void *data, void *unused, Replaced *hook) noexcept nogil:
    cdef int kind = <size_t>hook.context, kernel = kinds[kind].matmul, i, place
    cdef Py_ssize_t matrix
    cdef Tile tile
    tile.rows, tile.depth, tile.n = shape[1], shape[2], shape[3]
    for matrix in range(shape[0]):
        for place in range(3):
            i = (place + 1) % 3  # NumPy has the output last
            tile.data[i] = args[place] + matrix * steps[place]
            tile.row_steps[i], tile.steps[i] = steps[3 + 2 * place], steps[4 + 2 * place]
        current.arithmetic[kernel](&tile)
    declare_kernel(kernel, BUFFERED, tile.rows * tile.n * kinds[kind].size)


cdef inline Py_ssize_t core_step(const Operand *operand, int axis) noexcept nogil:
    """As NumPy passes it to a generalized ufunc's loop."""
    return operand.strides[axis] if operand.shape[axis] != 1 else 0


cdef inline PyObject *multiply_matrices(Operand *operands, int *flags) noexcept:
    """Of arrays with one or two axes. Not of float16, whose loop raises x87 flags."""
    cdef const Operand *x = &operands[X]
    cdef const Operand *y = &operands[Y]
    if not (0 < x.ndim <= 2 and 0 < y.ndim <= 2 and x.kind == y.kind != HALF
            and x.shape[x.ndim - 1] == y.shape[0]):
        return DECLINED
    cdef const Signature *signature = signature_for(matmul_function, operands, 2)
    cdef Py_ssize_t rows = x.shape[0] if x.ndim == 2 else 1, depth = y.shape[0]
    cdef Py_ssize_t columns = y.shape[1] if y.ndim == 2 else 1, size = 0
    if not signature or overflows(rows, columns, &size) or not 0 < size < <Py_ssize_t>1 << 40:
        return DECLINED
    cdef int kind = signature.types[OUT], ndim = x.ndim + y.ndim - 2
    cdef Py_ssize_t itemsize = kinds[kind].size
    cdef Py_ssize_t[2] shape = [rows, columns], strides = [columns * itemsize, itemsize]
    cdef Array *result = NULL
    if ndim:
        result = new_array(kinds[kind].descr, ndim, &shape[2 - x.ndim], &strides[2 - x.ndim],
                           size * itemsize)
        if not result:
            return DECLINED

    cdef char *out = result.data if result else <char *>operands[OUT].value
    cdef char *data[3]
    data[0], data[1], data[2] = x.data, y.data, out
    cdef Py_ssize_t[4] sizes = [1, rows, depth, columns]
    cdef Py_ssize_t[9] steps = [
        0, 0, 0,
        core_step(x, 0) if x.ndim == 2 else 0, core_step(x, x.ndim - 1),
        core_step(y, 0), core_step(y, 1) if y.ndim == 2 else 0,
        strides[0] if rows != 1 else 0, itemsize if columns != 1 else 0,
    ]
    cdef void *state = PyEval_SaveThread() if size >= HOLDS_GIL // (depth + 1) else NULL
    take_flags(True)
    call_loop(matmul_function.ufunc, signature.loop, data, sizes, steps)
    flags[0] = take_flags(True)
    if state:
        PyEval_RestoreThread(state)
    if unlikely(PyErr_Occurred() != NULL):
        Py_XDECREF(<PyObject *>result)
        return NULL
    return <PyObject *>result if result else new_scalar(kind, out)


cdef PyObject *on_matmul(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords,
                         void *unused, Replaced *hook) noexcept:
    cdef Operand operands[OPERANDS]
    cdef PyObject *result = DECLINED
    cdef int flags = 0
    if (PyVectorcall_NARGS(nargsf) == 2 and not keywords and read_array(args[0], &operands[X])
            and read_array(args[1], &operands[Y])):
        result = multiply_matrices(operands, &flags)
    if was_taken(matmul_function.counts, result):
        return report_flags("matmul", flags, result) if unlikely(flags) else result
    return (<FastCall>hook.original)(ufunc, args, nargsf, keywords)


cdef inline PyObject *dot_vectors(Operand *operands, int *flags) noexcept:
    """NumPy copies a reversed vector before it calls BLAS, and so do we."""
    cdef double copies[2][SHORT_VECTOR]
    cdef int kind = operands[X].kind, size = kinds[kind].size, i
    cdef Py_ssize_t n = operands[X].shape[0]
    cdef Py_ssize_t steps[OPERANDS]
    cdef Tile tile
    if n < 2 or operands[Y].shape[0] != n:
        return DECLINED
    for i in range(X, Y + 1):
        steps[i] = operands[i].strides[0]
        if not steps[i] or (steps[i] | <Py_ssize_t>operands[i].data) & (size - 1):
            return DECLINED
        if steps[i] < 0:
            if n * size > <Py_ssize_t>sizeof(copies[0]):
                return DECLINED
            memset(&tile, 0, sizeof(Tile))
            tile.data[OUT], tile.steps[OUT], tile.n, tile.rows = <char *>copies[i - X], size, n, 1
            tile.data[X], tile.steps[X] = operands[i].data, steps[i]
            current.arithmetic[kinds[kind].copy](&tile)
            operands[i].data, steps[i] = tile.data[OUT], size
    cdef PyArray_ArrFuncs *numpys = PyDataType_GetArrFuncs(kinds[kind].descr)
    cdef void *state = PyEval_SaveThread() if n >= HOLDS_GIL else NULL
    take_flags(True)
    numpys.dotfunc(
        operands[X].data, steps[X], operands[Y].data, steps[Y], operands[OUT].value, n, NULL)
    flags[0] = take_flags(True)
    if state:
        PyEval_RestoreThread(state)
    return new_scalar(kind, operands[OUT].value)


cdef inline bint is_blas_ready(const Operand *operand) noexcept nogil:
    """Then dot and matmul ask the same of BLAS."""
    return (
        operand.order & C_ORDER and operand.shape[0] > 1 and operand.shape[operand.ndim - 1] > 1
        and not <uintptr_t>operand.data & (kinds[operand.kind].size - 1)
    )


cdef PyObject *dot_directly(PyObject *x, PyObject *y) noexcept:
    cdef Operand operands[OPERANDS]
    cdef PyObject *result = DECLINED
    cdef int flags = 0
    if not (read_array(x, &operands[X]) and read_array(y, &operands[Y]) and operands[X].ndim
            and operands[Y].ndim and operands[X].kind == operands[Y].kind
            and BOOL != operands[X].kind != HALF):
        return DECLINED
    if is_integer(operands[X].kind):
        result = multiply_matrices(operands, &flags)
    elif operands[X].ndim == operands[Y].ndim == 1:
        result = dot_vectors(operands, &flags)
    elif is_blas_ready(&operands[X]) and is_blas_ready(&operands[Y]) and (
            (<Array *>x).dimensions[0] * (<Array *>y).dimensions[0] < HOLDS_GIL):
        result = multiply_matrices(operands, &flags)
    if unlikely(flags) and result:  # whether dot warns depends on NumPy's version
        Py_DECREF(result)
        withdraw()
        return DECLINED
    return result


cdef PyObject *on_dot(PyObject *owner, PyObject **args, Py_ssize_t count, PyObject *keywords,
                      void *unused, Replaced *hook) noexcept:
    """The context is 1 for the method, whose owner is its first operand."""
    cdef bint is_method = hook.context != NULL
    cdef PyObject *result = DECLINED
    if count == 2 - is_method and not keywords:
        result = dot_directly(owner if is_method else args[0], args[count - 1])
    if was_taken(dot_counts, result):
        return result
    return (<FastCall>hook.original)(owner, args, count, keywords)


cdef int patch_products(patches) except -1:
    patches.replace_call(np.matmul, <uintptr_t>on_matmul)
    for index, types in enumerate(np.matmul.types):
        if types[0] in np.typecodes["AllInteger"]:
            kind = np.dtype(types[0]).num
            patches.replace_loop(np.matmul, index, <uintptr_t>on_integer_matmul, kind)
    for is_method, dot in enumerate([_multiarray_umath.dot, np.ndarray.dot]):
        if is_fast_method(dot):
            patches.replace_method(dot, <uintptr_t>on_dot, is_method)
    return 0
