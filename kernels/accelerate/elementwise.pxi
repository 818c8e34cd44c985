# Direct calls of elementwise ufuncs.
#
# A call runs on one of our kernels, in any layout. Where there is none, it runs on NumPy's own
# loop, but only if NumPy would make the very same single call of that loop: the last bits of some
# loops depend on the strides that they are given.

cdef object OUT_KEYWORD = sys.intern("out")
cdef tuple MASKED_NAMES = interned("out where")


cdef inline int common_order(const Plan *plan, const Operand *operands, int first) noexcept nogil:
    """Nonzero if NumPy makes one call of the loop: arrays of one shape, with one axis or order."""
    cdef int order = 0, i
    for i in range(first, plan.operands):
        if operands[i].ndim:
            if not covers(plan, &operands[i]):
                return 0
            if plan.ndim > 1 and (not operands[i].order or (order and operands[i].order != order)):
                return 0
            order = operands[i].order
    return order if plan.ndim > 1 else C_ORDER


cdef inline bint has_other_strides(const Plan *plan, int kind, bint has_out) noexcept nogil:
    """Whether NumPy may give its loop strides that are not the operands', where that matters."""
    if has_out:
        return plan.size == 1 or (plan.ndim == 1 and plan.axes[0].steps[OUT] < 0)
    return not plan.ndim and plan.operands == 2 and kind > DOUBLE


cdef inline void call_loop(
    UFunc *ufunc, int index, char **data, const Py_ssize_t *shape, const Py_ssize_t *steps
) noexcept nogil:
    """Through the ufunc's table, so that a trace sees it."""
    ufunc.functions[index](data, shape, steps, (<void **>ufunc.data)[index] if ufunc.data else NULL)


cdef inline int run_numpy_loop(
    Function *function, const Signature *signature, const Plan *plan, const Operand *operands
) noexcept:
    """Returns the flags that it raised."""
    cdef char *data[OPERANDS]
    cdef Py_ssize_t steps[OPERANDS]
    cdef int i, place
    for i in range(plan.operands):
        place = plan.operands - 1 if i == OUT else i - 1
        data[place] = plan.data[i]
        steps[place] = (
            operands[i].strides[0] if operands[i].ndim == 1
            else kinds[signature.types[i]].size if operands[i].ndim or i == OUT else 0
        )
    cdef Py_ssize_t n = plan.size
    cdef void *state = PyEval_SaveThread() if n > 500 else NULL  # as in NumPy: a loop may be slow
    take_flags()
    call_loop(function.ufunc, signature.loop, data, &n, steps)
    cdef int flags = take_flags()
    if state:
        PyEval_RestoreThread(state)
    return flags


cdef bint clip_is_certain(const Operand *operands) noexcept:
    """Of floats, NumPy's versions differ on NaN bounds, and on a zero that meets the other zero."""
    cdef double bound
    cdef int i
    for i in range(Y, Z + 1):
        if operands[i].ndim:
            return False
        bound = operands[i].value[0]
        if operands[i].kind == FLOAT:
            bound = (<float *>operands[i].data)[0]
        if isnan(bound) or (bound == 0 and not traits.clip_keeps_ties):
            return False
    return True


cdef void plan_half(Job *job) noexcept:
    cdef int i
    job.is_buffered = True
    for i in range(job.plan.operands):
        if job.sizes[i] == 2:
            job.converters[i] = current.arithmetic[from_half_kernel if i else to_half_kernel]
            job.sizes[i] = 4


cdef void swap_inputs(Job *job) noexcept nogil:
    cdef Axis *axis
    cdef int a
    job.is_mirrored = True
    job.plan.data[X], job.plan.data[Y] = job.plan.data[Y], job.plan.data[X]
    job.converters[X], job.converters[Y] = job.converters[Y], job.converters[X]
    for a in range(job.plan.ndim):
        axis = &job.plan.axes[a]
        axis.steps[X], axis.steps[Y] = axis.steps[Y], axis.steps[X]


cdef inline int run_arithmetic(
    Job *job, const Signature *signature, Operand *operands, bint is_fresh
) noexcept:
    """Returns the flags that NumPy would report."""
    cdef int kernel = signature.kernel
    if unlikely(signature.is_half):
        plan_half(job)
    finish_plan(job, operands, 2 * SHORT_ROW * (is_costly[kernel] and not signature.is_half))
    if unlikely(signature.is_mirrored):
        swap_inputs(job)
    if signature.is_exact:
        run_kernel(job, kernel, signature.traced)
        return 0
    cdef bint only_vector = job.plan.size < LEAST_PART
    # Reading the flags takes as long as a short loop. Where that can be run again, they are
    # cleared first only if it ends with some.
    cdef bint are_cleared = reports_flags[kernel] and not (is_fresh and job.plan.size <= 256)
    if are_cleared:
        take_flags(only_vector)
    run_kernel(job, kernel, signature.traced)
    cdef int flags = take_flags(only_vector) & -<int>reports_flags[kernel]
    if unlikely(flags and not are_cleared):
        run_tiles(job)
        flags = take_flags(only_vector)
    return flags


cdef inline bint can_use_kernel(Function *function, const Signature *signature) noexcept:
    return signature.kernel >= 0 and has_numpys_loop(
        &signature.check, function.ufunc, signature.loop)


cdef inline bint read_output(PyObject *out, Operand *operand, int kind) noexcept:
    return (read_array(out, operand) and are_same(operand.kind, kind) and operand.ndim
            and (<Array *>out).flags & WRITEABLE)


cdef inline PyObject *call_directly(
    Function *function, Operand *operands, int inputs, PyObject *out
) noexcept:
    """The inputs have been read into `operands`. `out` may be NULL."""
    cdef const Signature *signature = signature_for(function, operands, inputs)
    cdef Job job
    cdef Plan *plan = &job.plan
    if unlikely(not signature or not convert_inputs(&job, operands, signature.types, inputs + 1)):
        return DECLINED
    cdef int kind = signature.types[OUT]
    if out and unlikely(not read_output(out, &operands[OUT], kind)):
        return DECLINED
    if unlikely(not (broadcast(plan, operands, OUT, inputs + 1) if out
                     else broadcast(plan, operands, X, inputs + 1))):
        return DECLINED

    cdef bint has_kernel = can_use_kernel(function, signature) and not (
        unlikely(function.is_clip) and not signature.is_exact and not clip_is_certain(operands))
    cdef int order = 0
    if (not has_kernel or plan.ndim > 1) and not job.is_buffered:
        order = common_order(plan, operands, OUT if out else X)
    if not has_kernel and has_other_strides(plan, signature.types[X], out != NULL):
        order = 0
    if unlikely(not has_kernel and not order and not (signature.slot >= 0 and maths_in_force)):
        return DECLINED
    if unlikely(order == F_ORDER):
        reverse_axes(plan)
    elif not order:
        sort_axes(plan)

    cdef PyObject *result = NULL
    if out:
        if unlikely(not covers(plan, &operands[OUT])
                    or not is_safe_to_write(plan, operands, has_kernel)):
            return DECLINED
        result = Py_NewRef(out)
    elif likely(plan.ndim):
        result = <PyObject *>new_result(plan, kind)
        if unlikely(not result):
            return DECLINED
        operands[OUT].ndim, operands[OUT].kind = 0, kind
    else:
        plan.data[OUT], operands[OUT].ndim = <char *>operands[OUT].value, 0

    cdef int flags
    if likely(has_kernel):
        flags = run_arithmetic(&job, signature, operands, not out)
    elif order:
        flags = run_numpy_loop(function, signature, plan, operands)
        if unlikely(PyErr_Occurred() != NULL):
            Py_XDECREF(result)
            return NULL
    else:
        flags = run_maths(&job, signature, operands)
    if unlikely(not result):
        result = new_scalar(kind, operands[OUT].value)
    return report_flags(function.ufunc.name, flags, result) if unlikely(flags) else result


cdef PyObject *call_masked(
    Function *function, Operand *operands, PyObject **rest, Py_ssize_t count, PyObject *keywords
) noexcept:
    """With `out` and `where`, which are the `rest` of the arguments after the inputs."""
    cdef int mask = X + function.inputs, i
    cdef PyObject *given[2]
    cdef Job job
    cdef Plan *plan = &job.plan
    if not (mask < OPERANDS and read_arguments(
                rest, count, keywords, MASKED_NAMES, function.takes_positional_out, given)
            and given[0] and given[1] and read_array(given[1], &operands[mask])
            and operands[mask].kind == BOOL):
        return DECLINED
    cdef const Signature *signature = signature_for(function, operands, function.inputs)
    if not (signature and convert_inputs(&job, operands, signature.types, mask)
            and not job.is_buffered and not signature.is_half
            and read_output(given[0], &operands[OUT], signature.types[OUT])
            and broadcast(plan, operands, OUT, mask + 1) and covers(plan, &operands[OUT])
            and is_safe_to_write(plan, operands, False)):
        return DECLINED
    cdef bint has_kernel = can_use_kernel(function, signature)
    sort_axes(plan)
    merge_axes(plan)
    if not (has_kernel or signature.slot >= 0 and maths_in_force) or not is_worth_masking(plan):
        return DECLINED
    job.is_buffered = job.is_masked = True
    job.long_run = LONG_RUN if has_kernel else LONG_MATHS_RUN
    job.movers[OUT] = kinds[signature.types[OUT]].expand
    for i in range(X, mask):
        job.movers[i] = kinds[signature.types[i]].compress
    cdef int flags = (run_arithmetic(&job, signature, operands, False) if has_kernel
                      else run_maths(&job, signature, operands))
    cdef PyObject *result = Py_NewRef(given[0])
    return report_flags(function.ufunc.name, flags, result) if flags else result


cdef inline PyObject *call_ufunc(
    Function *function, int inputs, PyObject **args, Py_ssize_t count, PyObject *keywords
) noexcept:
    cdef Operand operands[OPERANDS]
    cdef PyObject *out = NULL
    cdef int i
    if unlikely(count < inputs):
        return DECLINED
    for i in range(inputs):
        if not read_operand(args[i], &operands[X + i]):
            return DECLINED
    if unlikely(keywords != NULL):
        if count != inputs or Py_SIZE(keywords) != 1 or (
                items_of(keywords)[0] != <PyObject *>OUT_KEYWORD):
            return call_masked(function, operands, args + inputs, count - inputs, keywords)
        out = args[inputs]
        if Py_TYPE(out) == &PyTuple_Type and Py_SIZE(out) == 1:
            out = items_of(out)[0]
        elif out == ELLIPSIS and traits.ellipsis_out and operands[X].ndim:
            out = NULL  # it only keeps a result without axes from becoming a scalar
    elif count != inputs:
        if count != inputs + 1 or not function.takes_positional_out:
            return DECLINED
        out = args[inputs]
    return call_directly(function, operands, inputs, NULL if out == NONE else out)


cdef PyObject *on_ufunc(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords,
                        void *unused, Replaced *hook) noexcept:
    cdef Function *function = <Function *>hook.context
    cdef Py_ssize_t count = PyVectorcall_NARGS(nargsf)
    # A constant number of inputs lets the compiler unroll the loops over them.
    cdef PyObject *result = (
        call_ufunc(function, 2, args, count, keywords) if function.inputs == 2
        else call_other_ufunc(function, args, count, keywords)
    )
    if was_taken(function.counts, result):
        return result
    return (<FastCall>hook.original)(ufunc, args, nargsf, keywords)


cdef PyObject *call_other_ufunc(
    Function *function, PyObject **args, Py_ssize_t count, PyObject *keywords
) noexcept:
    if function.inputs == 1:
        return call_ufunc(function, 1, args, count, keywords)
    return call_ufunc(function, 3, args, count, keywords)


cdef PyObject *call_outer(Function *function, PyObject **args) noexcept:
    """The first array gets an axis of length 1 for each axis of the second."""
    cdef Operand operands[OPERANDS]
    cdef Py_ssize_t shape[MAX_AXES]
    cdef Py_ssize_t strides[MAX_AXES]
    cdef Operand *first = &operands[X]
    cdef int a
    if not (read_array(args[0], first) and read_array(args[1], &operands[Y]) and first.ndim
            and operands[Y].ndim and first.ndim + operands[Y].ndim <= MAX_AXES):
        return DECLINED
    for a in range(first.ndim + operands[Y].ndim):
        shape[a], strides[a] = 1, 0
        if a < first.ndim:
            shape[a], strides[a] = first.shape[a], first.strides[a]
    first.shape, first.strides, first.ndim = shape, strides, first.ndim + operands[Y].ndim
    return call_directly(function, operands, 2, NULL)


cdef PyObject *on_outer(PyObject *ufunc, PyObject **args, Py_ssize_t count, PyObject *keywords,
                        void *unused, Replaced *hook) noexcept:
    cdef PyObject *address = PyDict_GetItem(functions, ufunc)
    cdef Function *function = <Function *><uintptr_t><object>address if address else NULL
    cdef PyObject *result = DECLINED
    if function and function.inputs == 2 and function != matmul_function:
        if count == 2 and not keywords:
            result = call_outer(function, args)
        if was_taken(function.outer_counts, result):
            return result
    return (<FastCall>hook.original)(ufunc, args, count, keywords)


cdef list elementwise_ufuncs = list({
    each: None for name, each in vars(_multiarray_umath).items()
    if isinstance(each, np.ufunc) and each.nout == 1 and each.signature is None
    and not name.startswith("_") and any(["d" in types or "l" in types for types in each.types])
})


cdef int patch_elementwise(patches) except -1:
    for ufunc in elementwise_ufuncs:
        patches.replace_call(ufunc, <uintptr_t>on_ufunc, <uintptr_t>function_of(ufunc))
    if is_fast_method(np.add.outer):
        patches.replace_method(np.add.outer, <uintptr_t>on_outer)
    return 0
