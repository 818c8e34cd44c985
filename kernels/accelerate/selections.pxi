# Indexing with one array: a boolean mask of the whole shape, or integers along the only axis.

cdef inline void run_indexed(int kernel, const Tile *tile) noexcept:
    cdef void *state = PyEval_SaveThread() if tile.n >= HOLDS_GIL else NULL
    current.arithmetic[kernel](tile)
    if state:
        PyEval_RestoreThread(state)


cdef inline bint plan_mask(
    Tile *tile, int whole, const Operand *array, const Operand *mask
) noexcept:
    """Make the array operand `whole`, and count the selected elements into `depth`."""
    cdef Py_ssize_t count
    cdef int a
    if mask.ndim != array.ndim or not mask.order & C_ORDER or not (
            array.ndim == 1 or array.order & C_ORDER):
        return False
    tile.n = 1
    for a in range(array.ndim):
        if mask.shape[a] != array.shape[a]:
            return False
        tile.n *= array.shape[a]
    tile.steps[whole] = array.strides[0] if array.ndim == 1 else kinds[array.kind].size
    tile.data[Y], tile.data[OUT] = mask.data, <char *>&count
    run_indexed(count_true_kernel, tile)
    tile.data[whole], tile.depth = array.data, count
    return True


cdef PyObject *get_masked(const Operand *array, const Operand *mask) noexcept:
    cdef Tile tile
    cdef Py_ssize_t size = kinds[array.kind].size
    cdef int kernel = kinds[array.kind].compress
    if not plan_mask(&tile, X, array, mask):
        return DECLINED
    cdef Array *result = new_array(
        (<Array *>array.source).descr, 1, &tile.depth, &size, tile.depth * size)
    if not result:
        return DECLINED
    tile.data[OUT], tile.steps[OUT] = result.data, size
    if tile.depth:
        run_indexed(kernel, &tile)
    declare_kernel(kernel, INDEXED, tile.n * size)
    return <PyObject *>result


cdef inline Extent extent_of_row(
    char *data, Py_ssize_t n, Py_ssize_t step, int size
) noexcept nogil:
    return Extent(data + min((n - 1) * step, 0), data + max((n - 1) * step, 0) + size)


cdef PyObject *set_masked(const Operand *array, const Operand *mask, Operand *value) noexcept:
    cdef Tile tile
    cdef int size = kinds[array.kind].size, kernel = kinds[array.kind].expand
    if not (are_same(value.kind, array.kind) and value.ndim == 1 if value.ndim
            else convert_scalar(value, array.kind)) or not plan_mask(&tile, OUT, array, mask):
        return DECLINED
    tile.data[X], tile.steps[X] = value.data, value.strides[0] if value.ndim else 0
    cdef Extent written = extent_of_row(array.data, tile.n, tile.steps[OUT], size)
    if (value.ndim and value.shape[0] != tile.depth) or not (
            labs(tile.steps[OUT]) >= size
            and are_apart(written, extent_of_row(mask.data, tile.n, 1, 1))
            and are_apart(written, extent_of_row(value.data, tile.depth, tile.steps[X], size))):
        return DECLINED
    if tile.depth:
        run_indexed(kernel, &tile)
    declare_kernel(kernel, INDEXED, tile.n * size)
    return NONE


cdef void take_widened(int kernel, int cast, Tile *tile) noexcept nogil:
    """For indices of another type than int64."""
    cdef int64_t indices[BUFFER]
    cdef Py_ssize_t n = tile.n, first
    cdef Tile widening
    memset(&widening, 0, sizeof(Tile))
    copy_operand(&widening, X, tile, Y)
    widening.data[OUT] = tile.data[Y] = <char *>indices
    widening.steps[OUT] = tile.steps[Y] = sizeof(int64_t)
    widening.rows = 1
    for first from 0 <= first < n by BUFFER:
        widening.n = tile.n = min(<Py_ssize_t>BUFFER, n - first)
        current.arithmetic[cast](&widening)
        current.arithmetic[kernel](tile)
        widening.data[X] += tile.n * widening.steps[X]
        tile.data[OUT] += tile.n * tile.steps[OUT]


cdef PyObject *get_by_indices(const Operand *array, const Operand *indices) noexcept:
    cdef int cast = kinds[indices.kind].casts[INT64], kernel = kinds[array.kind].take
    cdef Py_ssize_t size = kinds[array.kind].size, n = indices.shape[0]
    if array.ndim != 1 or indices.ndim != 1 or (cast < 0 and not are_same(indices.kind, INT64)):
        return DECLINED
    cdef Array *result = new_array((<Array *>array.source).descr, 1, &n, &size, n * size)
    if not result:
        return DECLINED
    cdef char is_out_of_bounds = False
    cdef Tile tile
    tile.data[OUT], tile.data[X], tile.data[Y] = result.data, array.data, indices.data
    tile.steps[OUT], tile.steps[X], tile.steps[Y] = size, array.strides[0], indices.strides[0]
    tile.data[Z], tile.n, tile.depth, tile.row_steps[Y] = &is_out_of_bounds, n, array.shape[0], 0
    if cast < 0:
        run_indexed(kernel, &tile)
    elif n < HOLDS_GIL:
        take_widened(kernel, cast, &tile)
    else:
        with nogil:
            take_widened(kernel, cast, &tile)
    if is_out_of_bounds:
        Py_DECREF(<PyObject *>result)
        return DECLINED
    declare_kernel(kernel, INDEXED, n * size)
    return <PyObject *>result
