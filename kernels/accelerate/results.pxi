# Where an elementwise call writes: a new array laid out as NumPy would, or one that it was given.

cdef inline Array *new_result(Plan *plan, int kind) noexcept:
    """Its axes lie in memory in the plan's order. NULL if memory is short."""
    cdef Py_ssize_t shape[MAX_AXES]
    cdef Py_ssize_t strides[MAX_AXES]
    cdef Py_ssize_t step = kinds[kind].size
    cdef Axis *axis
    cdef int a
    for a in range(plan.ndim):
        axis = &plan.axes[a]
        shape[axis.position], strides[axis.position], axis.steps[OUT] = axis.n, step, step
        step *= axis.n
    cdef Array *array = new_array(kinds[kind].descr, plan.ndim, shape, strides, step)
    if likely(array != NULL):
        plan.data[OUT] = array.data
    return array


cdef void reverse_axes(Plan *plan) noexcept nogil:
    cdef int a
    for a in range(1, plan.ndim):
        move_axis(plan, a, 0)


cdef inline bint is_safe_to_write(
    const Plan *plan, const Operand *operands, bint may_interleave
) noexcept nogil:
    """Whether the order of the elements is free: each input is the output, or clear of it."""
    cdef int size = kinds[operands[OUT].kind].size, i
    cdef Extent written = extent_of(plan, OUT, size)
    cdef Py_ssize_t step, offset
    if not operands[OUT].order and not writes_each_place_once(plan, size):
        return False
    for i in range(X, plan.operands):
        if not operands[i].ndim or are_apart(
                written, extent_of(plan, i, kinds[operands[i].kind].size)):
            continue
        if kinds[operands[i].kind].size != size or not moves_with_output(plan, i):
            return False
        if plan.data[i] != plan.data[OUT]:  # as two columns of one matrix may be
            step = labs(plan.axes[0].steps[OUT])
            if not (may_interleave and plan.ndim == 1 and step):
                return False
            offset = labs(plan.data[i] - plan.data[OUT]) % step
            if not size <= offset <= step - size:
                return False
    return True


cdef inline bint convert_inputs(Job *job, Operand *operands, const signed char *types,
                                int count) noexcept:
    """Convert the scalars now, and plan to convert arrays on the way. False if one cannot be."""
    cdef int i, cast
    job.is_buffered = job.is_reduction = job.is_mirrored = job.is_masked = False
    for i in range(count):
        job.converters[i], job.sizes[i] = NULL, kinds[types[i]].size
        if i == OUT:
            continue
        if not operands[i].ndim:
            if not convert_scalar(&operands[i], types[i]):
                return False
        elif unlikely(not are_same(operands[i].kind, types[i])):
            cast = kinds[operands[i].kind].casts[types[i]]
            if cast < 0:
                return False
            job.converters[i], job.is_buffered = current.arithmetic[cast], True
    return True


cdef void join_short_rows(Job *job, const Operand *operands) noexcept:
    """Have operands go through buffers, in which their rows follow each other."""
    cdef const Axis *axes = &job.plan.axes[0]
    cdef int i
    for i in range(job.plan.operands):
        if not job.converters[i] and axes[1].steps[i] != axes[0].n * axes[0].steps[i]:
            job.converters[i] = current.arithmetic[kinds[operands[i].kind].copy]
            job.is_buffered = True


cdef inline void finish_plan(Job *job, const Operand *operands, int joined_below) noexcept:
    """joined_below: for a costly kernel, the length of row below which copying pays."""
    if unlikely(job.plan.ndim and job.plan.axes[0].steps[OUT] < 0):
        flip_axes(&job.plan)
    merge_axes(&job.plan)
    if unlikely(job.plan.ndim > 2):
        lengthen_tiles(&job.plan)
    if job.plan.ndim > 1 and job.plan.axes[0].n < joined_below and not job.is_masked:
        join_short_rows(job, operands)
