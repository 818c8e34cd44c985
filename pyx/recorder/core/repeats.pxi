# A short cut for the commonest event: a line calls a ufunc as it did the last time.
#
# Comparing the raw facts with those of the last call takes half the work of deriving its key. The
# facts must determine the key, and a call for which they might not has none.

cdef enum:
    REPEATS = 256

cdef struct Facts:
    Mark mark
    Hook *op
    Hook *loop
    const Path *path
    uint64_t thread, region, size_class
    Py_ssize_t steps[3]
    uint64_t types[3]
    Row *row

cdef Facts last_facts[REPEATS]


cdef inline Facts *facts_at(PyThreadState *state) noexcept nogil:
    return &last_facts[<uintptr_t>wl_current_instruction(state) // 2 % REPEATS]


cdef inline uint64_t type_of(PyObject *item, char *pointer) noexcept nogil:
    """Of an operand that the loop got at `pointer`; 0 if the facts might not determine its key."""
    cdef PyArrayObject *array = <PyArrayObject *>item
    if unlikely(not PyArray_CheckExact(item)):
        return 0 if is_array(item) else <uintptr_t>Py_TYPE(item)
    if unlikely(pointer != PyArray_BYTES(array)):
        return 0
    cdef PyArray_Descr *dtype = PyArray_DESCR(array)
    return <uint32_t>dtype.type_num << 8 | <unsigned char>dtype.byteorder


cdef inline PyArrayObject *exact_array(PyObject *item) noexcept nogil:
    return <PyArrayObject *>item if likely(PyArray_CheckExact(item)) else NULL


cdef inline uint64_t size_class_of(Call *call, PyObject **args, int nin, bint has_out,
                                   PyObject *result) noexcept nogil:
    cdef PyArrayObject *written = exact_array(result) if has_out else NULL
    return bit_length(call.elements) << 1 | (written != NULL and (
        overlaps(written, exact_array(args[0])) or overlaps(written, exact_array(args[nin - 1]))))


cdef inline bint add_repeat(Call *call, Outcome *outcome, Hook *op, PyObject **args, int nin,
                            bint has_out, PyObject *result) noexcept:
    """Finish the call if it repeats the last one from its place. A constant `nin` unrolls this."""
    cdef PyThreadState *state = PyThreadState_Get()
    cdef Facts *last = facts_at(state)
    cdef Event event
    cdef int i
    note_region(call.thread)
    if unlikely(not is_at(state, &last.mark) or call.loop != last.loop or op != last.op
                or call.thread.serial != last.thread or call.path != last.path
                or call.thread.region != last.region or call.inner_calls != 1 or call.blas != NULL):
        return False
    for i in range(nin + 1):
        if unlikely(call.steps[i] != last.steps[i]
                    or type_of(args[i] if i < nin else result, call.pointers[i]) != last.types[i]):
            return False
    if unlikely(size_class_of(call, args, nin, has_out, result) != last.size_class
                or wants_description(last.row, outcome.end - call.start)):
        return False
    outcome.elements = call.elements
    begin_flow(&event, exact_array(result))
    cdef uintptr_t starts = add_read(&event, exact_array(args[0]))
    if nin == 2:
        starts += add_read(&event, exact_array(args[1]))
    add_call(running.totals[0], last.row, call, &event, close_event(&event, call, outcome, starts))
    return True


cdef void remember_call(Hook *op, Row *row, Call *call, PyObject **args, int nin, bint has_out,
                        PyObject *result) noexcept:
    """The call went to `row`."""
    cdef PyThreadState *state = PyThreadState_Get()
    cdef Facts facts
    cdef int i
    if not (may_repeat() and call.inner_calls == 1 and not call.blas):
        return
    for i in range(nin + 1):
        facts.steps[i] = call.steps[i]
        facts.types[i] = type_of(args[i] if i < nin else result, call.pointers[i])
        if not facts.types[i]:
            return
    facts.mark = last_row_of(state, op.index).mark
    facts.op, facts.loop, facts.path, facts.row = op, call.loop, call.path, row
    facts.thread, facts.region = call.thread.serial, call.thread.region
    facts.size_class = size_class_of(call, args, nin, has_out, result)
    facts_at(state)[0] = facts
