# A short cut for the commonest event: a line of the user's calls a ufunc as it did the last time.
#
# Comparing the raw facts with those of the last call takes half the work of deriving its key. The
# facts must determine the key, and a call for which they might not has none.

cdef enum:
    REPEATS = 256

cdef struct Facts:
    void *instruction
    Hook *loop
    const Path *path
    uint64_t thread, region, size_class
    Py_ssize_t steps[3]
    uint64_t types[3]

cdef struct Repeat:
    Facts facts
    uint64_t op
    Row *row

cdef struct Repeats:
    bint enabled
    Repeat last[REPEATS]  # by instruction

cdef Repeats repeats


cdef void reset_repeats() noexcept:
    """A trace has started or stopped."""
    memset(&repeats, 0, sizeof(repeats))
    repeats.enabled = running.count == 1 and not running.observing


cdef inline bint read_facts(Facts *facts, Call *call, Operands *operands, PyObject **args, int nin,
                            Py_ssize_t count, uint64_t keywords, PyObject *result) noexcept:
    """Fills `operands` only as far as close_call() needs it."""
    cdef PyObject *item
    cdef PyArrayObject *array
    cdef int i
    if unlikely(call.inner_calls != 1 or call.blas != NULL):
        return False
    operands.inputs, operands.count = nin, nin + 1
    for i in range(nin + 1):
        item = args[i] if i < nin else result
        facts.steps[i] = call.steps[i]
        if likely(PyArray_CheckExact(item)):
            array = operands.arrays[i] = <PyArrayObject *>item
            if unlikely(call.pointers[i] != PyArray_BYTES(array)):
                return False
            facts.types[i] = PyArray_DESCR(array).type_num << 8 | PyArray_DESCR(array).byteorder
        elif is_array(item):
            return False
        else:
            operands.arrays[i], facts.types[i] = NULL, <uintptr_t>Py_TYPE(item)
    facts.size_class = bit_length(call.elements) << 1 | (count > nin and outputs_overlap(operands))
    facts.size_class ^= keywords
    facts.loop, facts.thread, facts.path = call.loop, call.thread.serial, call.path
    note_region(call.thread)
    facts.region = call.thread.region
    facts.instruction = wl_current_instruction(PyThreadState_Get())
    return True


cdef inline Repeat *repeat_at(void *instruction) noexcept nogil:
    return &repeats.last[<uintptr_t>instruction // 2 % REPEATS]


cdef inline bint add_repeat(Call *call, Outcome *outcome, PyObject **args, int nin,
                            Py_ssize_t count, uint64_t keywords, PyObject *result) noexcept:
    """Finish the call if it repeats the last one from its place. A constant `nin` unrolls this."""
    cdef Facts now
    cdef Operands operands
    cdef Event event
    cdef int i
    if unlikely(not read_facts(&now, call, &operands, args, nin, count, keywords, result)):
        return False
    cdef Repeat *last = repeat_at(now.instruction)
    if unlikely(now.instruction != last.facts.instruction or now.loop != last.facts.loop
                or now.thread != last.facts.thread or now.path != last.facts.path
                or now.region != last.facts.region or now.size_class != last.facts.size_class
                or outcome.hooks != last.op):
        return False
    for i in range(nin + 1):
        if unlikely(now.steps[i] != last.facts.steps[i] or now.types[i] != last.facts.types[i]):
            return False
    cdef Totals *totals = running.totals[0]
    if unlikely(wants_description(last.row, outcome.end - call.start)):
        return False
    outcome.elements = call.elements
    add_call(totals, last.row, call, &event, close_call(&event, call, outcome, &operands))
    return True


cdef void remember_call(uint64_t op, Row *row, Call *call, PyObject **args, int nin,
                        Py_ssize_t count, uint64_t keywords, PyObject *result) noexcept:
    """The call went to `row`, which keeps its code, and so its instruction, alive."""
    cdef Repeat repeat
    cdef Operands operands
    if (repeats.enabled and is_in_user_code(PyThreadState_Get())
            and read_facts(&repeat.facts, call, &operands, args, nin, count, keywords, result)):
        repeat.op, repeat.row = op, row
        repeat_at(repeat.facts.instruction)[0] = repeat
