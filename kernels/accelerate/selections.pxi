# Indexing with one array: a boolean mask of the whole shape or of the first axis, or integers
# along that axis.

cdef inline void run_indexed(int kernel, const Tile *tile) noexcept:
    cdef void *state = PyEval_SaveThread() if tile.n * tile.rows >= HOLDS_GIL else NULL
    current.arithmetic[kernel](tile)
    if state:
        PyEval_RestoreThread(state)


cdef inline Py_ssize_t row_bytes(const Operand *array) noexcept:
    """Of one item along the first axis; 0 unless that is contiguous, with no axis of 0 or 1."""
    cdef Py_ssize_t size = kinds[array.kind].size
    cdef int a
    for a in range(array.ndim - 1, 0, -1):
        if array.strides[a] != size or array.shape[a] < 2:
            return 0
        size *= array.shape[a]
    return size


cdef inline Array *new_rows(const Operand *array, int ndim, Py_ssize_t n) noexcept:
    """For n items of its last `ndim - 1` axes. NULL where NumPy is to make it."""
    cdef Descr *descr = (<Array *>array.source).descr
    cdef Py_ssize_t shape[MAX_AXES]
    cdef int a
    if ndim == 1:
        return new_array(descr, 1, &n, &descr.elsize, n * descr.elsize)
    for a in range(ndim):
        shape[a] = array.shape[a] if a else n
    return new_packed(descr, ndim, shape, C_ORDER) if n > 1 else NULL


cdef inline bint plan_mask(Plan *plan, const Operand *array, const Operand *mask) noexcept:
    """The array's first axes, as many as the mask has, become the plan's OUT. At most two stay."""
    cdef Operand leading = array[0]
    cdef int a
    leading.ndim = mask.ndim
    for a in range(mask.ndim):
        if mask.shape[a] != array.shape[a]:
            return False
    if not broadcast(plan, &leading, OUT, 1):
        return False
    merge_axes(plan)
    return plan.ndim <= 2


cdef inline PyObject *count_selected(
    Tile *tile, int whole, const Plan *plan, const Operand *mask
) noexcept:
    """Make the array operand `whole`, and count into `depth`. Returns the contiguous mask."""
    cdef Py_ssize_t count
    cdef PyObject *packed = (Py_NewRef(mask.source) if mask.order & C_ORDER
                             else copy_of(mask, kinds[BOOL].descr, C_ORDER))
    if packed == DECLINED:
        return NULL
    tile.data[Y], tile.data[OUT] = (<Array *>packed).data, <char *>&count
    tile.n, tile.rows = plan.size, 1
    run_indexed(count_true_kernel, tile)
    tile.n, tile.rows, tile.depth = plan.axes[0].n, plan.axes[1].n if plan.ndim > 1 else 1, count
    tile.data[whole], tile.steps[whole] = plan.data[OUT], plan.axes[0].steps[OUT]
    tile.row_steps[whole] = plan.axes[1].steps[OUT] if plan.ndim > 1 else 0
    return packed


cdef PyObject *get_masked(const Operand *array, const Operand *mask) noexcept:
    cdef bint by_rows = mask.ndim == 1 < array.ndim
    cdef Py_ssize_t size = row_bytes(array) if by_rows else kinds[array.kind].size
    cdef int kernel = compress_any_kernel if by_rows else kinds[array.kind].compress
    cdef Plan plan
    cdef Tile tile
    if not (size and (by_rows or mask.ndim == array.ndim) and plan_mask(&plan, array, mask)):
        return DECLINED
    cdef PyObject *packed = count_selected(&tile, X, &plan, mask)
    cdef int ndim = array.ndim if by_rows else 1
    cdef Array *result = new_rows(array, ndim, tile.depth) if packed else NULL
    if result:
        tile.data[OUT], tile.steps[OUT] = result.data, size
        if tile.depth:
            run_indexed(kernel, &tile)
        declare_kernel(kernel, INDEXED, plan.size * size)
    else:
        withdraw()
    Py_XDECREF(packed)
    return <PyObject *>result if result else DECLINED


cdef inline Extent extent_of_row(
    char *data, Py_ssize_t n, Py_ssize_t step, int size
) noexcept nogil:
    return Extent(data + min((n - 1) * step, 0), data + max((n - 1) * step, 0) + size)


cdef PyObject *set_masked(const Operand *array, const Operand *mask, Operand *value) noexcept:
    cdef int size = kinds[array.kind].size, kernel = kinds[array.kind].expand
    cdef Plan plan, of_mask
    cdef Tile tile
    if not ((are_same(value.kind, array.kind) and value.ndim == 1 if value.ndim
             else convert_scalar(value, array.kind))
            and mask.ndim == array.ndim and plan_mask(&plan, array, mask)
            and writes_each_place_once(&plan, size) and broadcast(&of_mask, mask, OUT, 1)):
        return DECLINED
    cdef Extent written = extent_of(&plan, OUT, size)
    cdef Py_ssize_t step = value.strides[0] if value.ndim else 0
    if not (are_apart(written, extent_of(&of_mask, OUT, 1)) and (
            not value.ndim
            or are_apart(written, extent_of_row(value.data, value.shape[0], step, size)))):
        return DECLINED
    cdef PyObject *packed = count_selected(&tile, OUT, &plan, mask)
    cdef bint fits = packed != NULL and (not value.ndim or value.shape[0] == tile.depth)
    if fits:
        tile.data[X], tile.steps[X] = value.data, step
        if tile.depth:
            run_indexed(kernel, &tile)
        declare_kernel(kernel, INDEXED, plan.size * size)
    else:
        withdraw()
    Py_XDECREF(packed)
    return NONE if fits else DECLINED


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
    cdef int cast = kinds[indices.kind].casts[INT64]
    cdef int kernel = take_any_kernel if array.ndim > 1 else kinds[array.kind].take
    cdef Py_ssize_t size = row_bytes(array), n = indices.shape[0]
    if not size or indices.ndim != 1 or (cast < 0 and not are_same(indices.kind, INT64)):
        return DECLINED
    cdef Array *result = new_rows(array, array.ndim, n)
    if not result:
        return DECLINED
    cdef char is_out_of_bounds = False
    cdef Tile tile
    tile.data[OUT], tile.data[X], tile.data[Y] = result.data, array.data, indices.data
    tile.steps[OUT], tile.steps[X], tile.steps[Y] = size, array.strides[0], indices.strides[0]
    tile.data[Z], tile.n, tile.rows, tile.depth = &is_out_of_bounds, n, 1, array.shape[0]
    tile.row_steps[Y] = 0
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
