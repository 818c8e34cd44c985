# sum, min, max, any and all.

cdef enum:
    LONG_ROW = 640  # from here NumPy's own loops for the least or greatest are as fast, at times

cdef struct Reducer:  # for one type
    short rows, columns  # kernels, or -1
    short loop  # NumPy's own, by its index
    int result
    double identity
    const TracedLoop *traced
    LoopCheck check

cdef struct Reduction:
    PyObject *ufunc
    bint is_sum
    Counts *counts
    Reducer by_kind[TYPE_NUMBERS]

cdef enum:
    SUM, MINIMUM, MAXIMUM, ALL, ANY, REDUCTIONS

cdef Reduction reductions[REDUCTIONS]
cdef tuple REDUCE_KEYWORDS = interned("array axis dtype out keepdims initial where")
cdef object NO_VALUE = np._NoValue
cdef object FIRST_AXIS = 0


cdef int list_reductions() except -1:
    cdef Reduction *reduction
    cdef Reducer *reducer
    for i, ufunc in enumerate([np.add, np.minimum, np.maximum, np.logical_and, np.logical_or]):
        reduction, name = &reductions[<int>i], ufunc.__name__
        reduction.ufunc, reduction.is_sum = <PyObject *>ufunc, i == SUM
        reduction.counts = counts_of(f"{name}.reduce")
        for dtype in dtypes:
            reducer = &reduction.by_kind[<int>dtype.num]
            reducer.columns = find_kernel(f"{name}_columns", dtype.name)
            reducer.rows = find_kernel(f"{name}_rows", dtype.name)
            if reducer.columns < 0:
                continue
            result = ufunc.resolve_dtypes((None, dtype, None), reduction=True)[0]
            reducer.loop = ufunc.types.index(f"{result.char * 2}->{result.char}")
            identity = np.array(identity_of(ufunc, result), result)
            reducer.result, reducer.traced = result.num, traced_loop(ufunc, [result, dtype, result])
            memcpy(&reducer.identity, (<Array *>identity).data, result.itemsize)
    return 0


cdef object identity_of(ufunc, dtype):
    if ufunc.identity is not None:
        return ufunc.identity
    if dtype.kind == "b":
        return ufunc is np.minimum
    if dtype.kind == "f":
        return INFINITY if ufunc is np.minimum else -INFINITY
    return np.iinfo(dtype).max if ufunc is np.minimum else np.iinfo(dtype).min


cdef void extreme_by_numpy(const Reduction *reduction, const Plan *plan, int kind) noexcept:
    """Of one long row, with the very call of its loop that NumPy would make."""
    cdef Py_ssize_t n = plan.size - 1, step = plan.axes[0].steps[X]
    cdef Py_ssize_t[3] steps = [0, step, 0]
    cdef char *data[3]
    data[0], data[1], data[2] = plan.data[OUT], plan.data[X] + step, plan.data[OUT]
    copy_value(plan.data[OUT], plan.data[X], kinds[kind].size)
    with nogil:
        call_loop(<UFunc *>reduction.ufunc, reduction.by_kind[kind].loop, data, &n, steps)


cdef bint sign_of_zero_is_open(const Job *job, int kind, Py_ssize_t results) noexcept:
    """Whether a result is 0 and the input holds -0.0. NumPy's vector order then picks the sign."""
    cdef char *out = job.plan.data[OUT]
    cdef bint has_zero = False
    cdef Py_ssize_t i
    for i in range(results):
        has_zero |= (<float *>out)[i] == 0 if kind == FLOAT else (<double *>out)[i] == 0
    if not has_zero:
        return False
    # As an integer, -0.0 is the least of all.
    cdef int as_integer = INT32 if kind == FLOAT else INT64, a
    cdef const Reducer *least = &reductions[MINIMUM].by_kind[as_integer]
    cdef Job search = job[0]
    cdef double found = least.identity
    cdef int64_t value
    search.kernel = current.arithmetic[least.rows]
    search.plan.data[OUT], search.plan.data[Y] = <char *>&found, <char *>&least.identity
    for a in range(search.plan.ndim):
        search.plan.axes[a].steps[OUT] = 0
    run_job(&search)
    integer_at(<char *>&found, as_integer, &value)
    return value == kinds[as_integer].least


cdef void fill(char *out, Py_ssize_t n, int kind, const void *value) noexcept nogil:
    cdef Tile tile
    if n == 1:
        copy_value(out, value, kinds[kind].size)
        return
    memset(&tile, 0, sizeof(Tile))
    tile.data[OUT], tile.steps[OUT], tile.data[X] = out, kinds[kind].size, <char *>value
    tile.n, tile.rows = n, 1
    current.arithmetic[kinds[kind].copy](&tile)


cdef void divide_sums(char *out, Py_ssize_t n, int kind, double count) noexcept nogil:
    """For a mean. NumPy divides float32 sums in float64 too."""
    cdef Py_ssize_t i
    for i in range(n):
        if kind == FLOAT:
            (<float *>out)[i] = (<float *>out)[i] / count
        else:
            (<double *>out)[i] /= count


cdef inline bint run_reduction(
    const Reduction *reduction, Job *job, int kind, Py_ssize_t results, bint is_mean
) noexcept:
    """False if NumPy might warn, or give other bits."""
    cdef const Reducer *reducer = &reduction.by_kind[kind]
    cdef Plan *plan = &job.plan
    cdef bint by_rows = not plan.axes[0].steps[OUT], only_vector = plan.size < LEAST_PART
    cdef bint is_extreme = by_rows and is_float(kind) and not reduction.is_sum
    if plan.axes[0].n >= LONG_ROW and (is_extreme or (
            by_rows and is_integer(kind) and not reduction.is_sum and plan.ndim == 1
            and labs(plan.axes[0].steps[X]) > kinds[kind].size == 8)):
        extreme_by_numpy(reduction, plan, kind)
        return True
    plan.data[Y] = <char *>&reducer.identity
    fill(plan.data[OUT], results, reducer.result, &reducer.identity)
    job.is_reduction = True
    job.is_buffered = job.is_mirrored = job.is_masked = False
    take_flags(only_vector)
    run_kernel(job, reducer.rows if by_rows else reducer.columns, reducer.traced)
    if is_mean:
        divide_sums(plan.data[OUT], results, kind, plan.size // results)
    if take_flags(only_vector) and reduction.is_sum:
        return False
    return not (is_extreme and sign_of_zero_is_open(job, kind, results))


cdef PyObject *reduce_array(
    Reduction *reduction, PyObject *array, PyObject *axis, bint keep_axes, bint is_mean
) noexcept:
    cdef Operand operands[OPERANDS]
    cdef Job job
    cdef Plan *plan = &job.plan
    if not read_array(array, &operands[X]):
        return DECLINED
    cdef int kind = operands[X].kind, axes = read_axes(axis, operands[X].ndim)
    cdef const Reducer *reducer = &reduction.by_kind[kind]
    cdef bint of_floats = is_float(kind)
    if (reducer.columns < 0 or not axes or not broadcast(plan, operands, X, 2)
            or not has_numpys_loop(&reducer.check, <UFunc *>reduction.ufunc, reducer.loop)
            or (is_mean and not (of_floats and weak_promotion))
            or (of_floats and not (
                traits.sums_match if reduction.is_sum else traits.ties_take_second))):
        return DECLINED
    cdef Layout layout
    job.sizes[OUT], job.sizes[X] = kinds[reducer.result].size, kinds[kind].size
    sort_axes(plan)
    lay_out_result(plan, axes, keep_axes, job.sizes[OUT], &layout)
    merge_axes(plan)
    cdef Array *joined = NULL
    if plan.axes[0].steps[OUT]:
        bring_in_reduced_axis(plan)
    elif of_floats and (reduction.is_sum or plan.axes[0].n >= LONG_ROW):
        if reduction.is_sum and plan.ndim > 1 and layout.size == 1 and fits_buffer(plan.size):
            joined = join_rows(plan, kind)
        if not rows_stay_whole(plan) or (plan.ndim > 1 and not reduction.is_sum):
            Py_XDECREF(<PyObject *>joined)
            return DECLINED

    cdef Array *result = NULL
    cdef char *out = <char *>operands[OUT].value
    if layout.ndim:
        result = new_array(kinds[reducer.result].descr, layout.ndim, layout.shape, layout.strides,
                           layout.size * job.sizes[OUT])
        out = result.data if result else NULL
    plan.data[OUT] = out
    cdef bint is_certain = out and run_reduction(reduction, &job, kind, layout.size, is_mean)
    Py_XDECREF(<PyObject *>joined)
    if not is_certain:  # NumPy does it again, and warns from its own place
        Py_XDECREF(<PyObject *>result)
        withdraw()
        return DECLINED
    return <PyObject *>result if result else new_scalar(reducer.result, out)


cdef inline bint is_absent(PyObject *value, PyObject *default) noexcept:
    return not value or value == default


cdef PyObject *on_reduce(PyObject *ufunc, PyObject **args, Py_ssize_t count, PyObject *keywords,
                         void *unused, Replaced *hook) noexcept:
    cdef Reduction *reduction = reductions
    cdef PyObject *given[7]
    cdef PyObject *result = DECLINED
    cdef int kind
    while reduction.ufunc != ufunc:
        reduction += 1
        if reduction == &reductions[0] + REDUCTIONS:
            return (<FastCall>hook.original)(ufunc, args, count, keywords)
    if count and read_arguments(args, count, keywords, REDUCE_KEYWORDS, 7, given):
        kind = kind_of_array(given[0])
        if (kind != NO_KIND and is_absent(given[3], NONE)
                and (is_absent(given[4], FALSE) or given[4] == TRUE)
                and is_absent(given[5], <PyObject *>NO_VALUE) and is_absent(given[6], TRUE)
                and is_default_dtype(given[2], reduction.by_kind[kind].result)):
            result = reduce_array(
                reduction, given[0], given[1] if given[1] else <PyObject *>FIRST_AXIS,
                given[4] == TRUE, False)
    if was_taken(reduction.counts, result):
        return result
    return (<FastCall>hook.original)(ufunc, args, count, keywords)


cdef inline bint is_default_dtype(PyObject *dtype, int kind) noexcept:
    return (
        is_absent(dtype, NONE) or dtype == <PyObject *>kinds[kind].descr
        or dtype == <PyObject *>kinds[kind].descr.typeobj
        or (kind == BOOL and dtype == <PyObject *>&PyBool_Type)
    )


def sum_directly(array, axis):
    """For the check against NumPy's order of summation. None if no kernel takes the call."""
    cdef PyObject *result = reduce_array(
        &reductions[SUM], <PyObject *>array, <PyObject *>axis, False, False)
    if result == DECLINED:
        return None
    if not result:
        raise MemoryError
    found = <object>result
    Py_DECREF(result)
    return found


cdef int patch_reductions(patches) except -1:
    if is_fast_method(np.add.reduce):
        patches.replace_method(np.add.reduce, <uintptr_t>on_reduce)
    return 0
