# Hooks on the inner loops of ufuncs.

cdef enum:
    ALWAYS_TIMED = 2048  # from this inner length on, two clock reads are cheap


cdef void save_overwritten(Call *call, Hook *loop, int operand) noexcept nogil:
    """Keep a few values of an input that is about to become the output."""
    cdef Py_ssize_t i, n = call.dimensions[0], itemsize = loop.sizes[operand]
    cdef Py_ssize_t count = min(n, 1 + n // 256, MAX_SAVED) if itemsize <= MAX_ITEM else 0
    cdef Py_ssize_t step = call.steps[operand] * (n // count if count > 1 else 0)
    cdef char *item = call.pointers[operand]
    for i in range(count):
        if itemsize == 8:
            memcpy(call.saved + i * 8, item + i * step, 8)
        else:
            memcpy(call.saved + i * itemsize, item + i * step, itemsize)
    call.saved_operand, call.saved_count = operand, count


cdef inline void note_first_entry(Call *call, Hook *loop, int out, int nargs, char **pointers,
                                  const Py_ssize_t *dimensions,
                                  const Py_ssize_t *steps) noexcept nogil:
    cdef int i
    call.loop, call.saved_count = loop, 0
    call.dimensions[0] = dimensions[0]
    for i in range(min(nargs, MAX_OPERANDS)):
        call.pointers[i], call.steps[i] = pointers[i], steps[i]
    if 0 < out < min(nargs, MAX_OPERANDS) and not loop.style and steps[out]:
        expect_faults(call, dimensions[0] * loop.sizes[out])
        i = 0 if pointers[0] == pointers[out] else out - 1
        if unlikely(pointers[i] == pointers[out]):
            save_overwritten(call, loop, i)


cdef void note_any_first_entry(Call *call, Hook *loop, char **pointers,
                               const Py_ssize_t *dimensions,
                               const Py_ssize_t *steps) noexcept nogil:
    cdef int i
    note_first_entry(call, loop, loop.nin, loop.nargs, pointers, dimensions, steps)
    for i in range(min(loop.dimensions, MAX_DIMENSIONS)):  # a gufunc's core has more of both
        call.dimensions[i] = dimensions[i]
    for i in range(min(loop.steps, MAX_STEPS)):
        call.steps[i] = steps[i]


cdef inline size_t work_of(Hook *loop, const Py_ssize_t *dimensions) noexcept nogil:
    cdef size_t work = dimensions[0]
    cdef int i
    for i in range(1, loop.dimensions if unlikely(loop.style) else 1):
        work *= dimensions[i]
    return work


cdef inline bint is_timed(Thread *thread, bint is_long) noexcept nogil:
    """Long inner calls all are; of the short ones, about one in 64."""
    thread.untimed -= 1
    if unlikely(thread.untimed < 0):
        thread.untimed = 32 + draw(thread) % 64
        return True
    return is_long


cdef void time_loop(Call *call, Hook *loop, char **pointers, const Py_ssize_t *dimensions,
                    const Py_ssize_t *steps, void *data) noexcept nogil:
    cdef int64_t n = dimensions[0], nested = call.nested, start = ticks()
    call.in_timed_loop = True
    if unlikely(running.observing):
        watch_loop(call, loop, pointers, dimensions, steps, data)
    else:
        (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
    call.in_timed_loop = False
    cdef int64_t spent = ticks() - start - (call.nested - nested) - costs.clock
    # One short call in which the thread lost the CPU must not stand for dozens.
    if n >= ALWAYS_TIMED or loop.style or not call.timed_elements or (
            spent * call.timed_elements < 16 * (call.timed + 16 * costs.clock) * n):
        call.timed += spent
        call.timed_elements += 1 if loop.style else n


cdef apart on_any_loop(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                       void *data, void *unused, Hook *loop) noexcept nogil:
    cdef Call *call = current_call()
    if call and not call.loop and not call.thread.paused:
        note_any_first_entry(call, loop, pointers, dimensions, steps)
    if call and call.loop == loop:
        call.inner_calls += 1
        call.elements += dimensions[0]
        if unlikely(is_timed(call.thread, work_of(loop, dimensions) >= ALWAYS_TIMED)
                    or running.observing):
            time_loop(call, loop, pointers, dimensions, steps, data)
            return
    (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)


cdef void on_loop(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                  void *data, void *unused, Hook *loop) noexcept nogil:
    """A short loop that is not timed makes no call here, and so saves no registers."""
    cdef Thread *thread = <Thread *>wl_thread
    cdef Call *call
    cdef int last = loop.nin
    if likely(thread != NULL and thread.untimed > 0 and dimensions[0] < ALWAYS_TIMED
              and loop.is_plain and not running.observing):
        call = thread.current
        if not call.loop and call.depth and not thread.paused and (not steps[last] or (
                pointers[0] != pointers[last] and pointers[last - 1] != pointers[last])):
            call.loop, call.saved_count, call.dimensions[0] = loop, 0, dimensions[0]
            call.pointers[0], call.pointers[1], call.pointers[2] = (
                pointers[0], pointers[1], pointers[last])
            call.steps[0], call.steps[1], call.steps[2] = steps[0], steps[1], steps[last]
        if likely(call.loop == loop):
            thread.untimed -= 1
            call.inner_calls += 1
            call.elements += dimensions[0]
            (<PyUFuncGenericFunction>loop.original)(pointers, dimensions, steps, data)
            return
    on_any_loop(pointers, dimensions, steps, data, unused, loop)


cdef Hook *loop_hook(PyUFuncObject *ufunc, const char *types, void *function) except? NULL:
    """The hook for a loop on these types. Its label has the fields of record.raw.RawLoop."""
    cdef int i, index = find_loop(ufunc, types)
    cdef void *data = ufunc.data[index] if ufunc.data and index >= 0 else NULL
    label = {"ufunc": ufunc.name.decode("utf-8", "replace"), "position": index, "nin": ufunc.nin,
             "types": types[:ufunc.nargs], "data": <uintptr_t>data}
    cdef Hook *hook = hook_for(<void *>on_loop, function, label, data)
    cdef PyArray_Descr *descr
    if hook and not hook.nargs:
        hook.nin, hook.nargs, hook.style = ufunc.nin, ufunc.nargs, ufunc.core_enabled
        hook.dimensions, hook.steps = 1, ufunc.nargs
        hook.is_plain = not ufunc.core_enabled and 2 <= ufunc.nin + 1 == ufunc.nargs <= 3
        if ufunc.core_enabled:
            hook.dimensions += ufunc.core_num_dim_ix
            for i in range(ufunc.nargs):
                hook.steps += ufunc.core_num_dims[i]
        for i in range(min(ufunc.nargs, MAX_OPERANDS)):
            if <unsigned char>types[i] < NPY_NTYPES_LEGACY:
                descr = PyArray_DescrFromType(types[i])
                hook.sizes[i] = PyDataType_ELSIZE(descr)
                Py_XDECREF(<PyObject *>descr)
    return hook


# Loops that were hooked through another ufunc with the same table, as fft and ifft have. From NumPy
# 2.6 on each ufunc also keeps its own copy of the pointer.
cdef set shared_loops = set()


cdef int hook_loops(PyUFuncObject *ufunc) except -1:
    cdef const char *types
    cdef void *function
    cdef int index
    for index in range(ufunc.ntypes):
        types, function = ufunc.types + index * ufunc.nargs, ufunc.functions[index]
        if not function or find_loop(ufunc, types) != index:
            continue
        if tracing_hook(function):
            shared_loops.add((<object>ufunc, index))
            write_loop(ufunc, index, function)
        else:
            tracing.add_loop(<object>ufunc, index, loop_hook(ufunc, types, unhooked(function)))
    return 0


cdef int release_shared_loops() except -1:
    while shared_loops:
        ufunc, index = shared_loops.pop()
        write_loop(<PyUFuncObject *>ufunc, index, (<PyUFuncObject *>ufunc).functions[<int>index])
    return 0
