# The maths kernels as ufuncs. An inner loop picks the stride branch and size path.

cdef extern from "Python.h":
    void no_memory "PyErr_NoMemory"()  # NumPy looks for an exception after each loop

cdef dict docstrings = {}  # of the elementwise functions, by name, in slot order
cdef int argument_counts[FUNCTIONS]
cdef Loop loops[SLOTS]
cdef void *slot_numbers[SLOTS]
cdef char[4] UNARY_TYPES = [cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE]
cdef char[6] BINARY_TYPES = [
    cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE
]
ROW_FUNCTIONS = {
    "softmax": "exp(x) / sum(exp(x)) along `axis`, by default the last.",
    "log_softmax": "x - log(sum(exp(x))) along `axis`, by default the last.",
}


cdef inline Py_ssize_t itemsize(int slot) noexcept nogil:
    return 8 if slot & 1 else 4


cdef inline Span span_of(
    int slot, char **args, const Py_ssize_t *shape, const Py_ssize_t *steps
) noexcept nogil:
    cdef int out = argument_counts[slot >> 1]
    return Span(
        args[0], args[out - 1], args[out], steps[0], steps[out - 1], steps[out], shape[0], False
    )


cdef inline bint feeds_back(const Span *span, const char *source, Py_ssize_t step) noexcept nogil:
    """Whether an output is a later element's input, as in reduce and accumulate."""
    return step == span.out_step and span.out == source + step and span.n > 1


cdef inline Branch branch_of(const Span *span, Py_ssize_t size) noexcept nogil:
    if feeds_back(span, span.x, span.x_step) or feeds_back(span, span.y, span.y_step):
        return SEQUENTIAL
    if span.n == 1 or span.x_step == span.y_step == span.out_step == size:
        return IN_PLACE if span.out == span.x or span.out == span.y else CONTIGUOUS
    if span.x_step == 0 or span.y_step == 0:
        return BROADCAST
    if labs(span.x_step) == labs(span.y_step) == labs(span.out_step) == size:
        return REVERSED
    return STRIDED


cdef inline void run(int slot, Span *span, Branch branch) noexcept nogil:
    cdef const Target *target = current
    cdef const MathKernels *kernels = target.maths[slot & 1]
    cdef Size size = size_of(span.n * itemsize(slot))
    cdef Runner runner = kernels.strided
    if branch == CONTIGUOUS or branch == IN_PLACE:
        runner = kernels.contiguous if size == SHORT else kernels.aligned_stores
    elif branch == SEQUENTIAL:
        runner = kernels.sequential
    elif span.x_step == span.y_step == 0:
        runner = kernels.constant
    span.streaming = size == LARGE and span.out != span.x and span.out != span.y
    if can_share(span):
        size = THREADED
        share(runner, slot >> 1, span)
    else:
        runner(slot >> 1, span)
    declare(&target.paths[slot][<int>branch][<int>size])


cdef void elementwise_loop(
    int slot, char **args, const Py_ssize_t *shape, const Py_ssize_t *steps
) noexcept nogil:
    cdef Span span = span_of(slot, args, shape, steps)
    run(slot, &span, branch_of(&span, itemsize(slot)))


cdef void rows_loop(
    char **args, const Py_ssize_t *shape, const Py_ssize_t *steps, void *data
) noexcept nogil:
    cdef int slot = <size_t>data
    cdef const Target *target = current
    cdef Rows rows = Rows(
        args[0], args[1], steps[0], steps[1], shape[0], steps[2], steps[3], shape[1]
    )
    if rows.n == 0 or rows.count == 0:
        return
    if target.maths[slot & 1].softmax(slot >= LOG_SOFTMAX, &rows) < 0:
        with gil:
            no_memory()
    cdef Span row = Span(
        rows.x, rows.x, rows.out, rows.x_step, rows.x_step, rows.out_step, rows.n, False
    )
    cdef Branch branch = branch_of(&row, itemsize(slot))
    declare(&target.paths[slot][<int>branch][<int>size_of(rows.n * itemsize(slot))])


cdef int add_function(str name, str meaning, int arguments, Loop single, Loop double_) except -1:
    cdef int function = len(docstrings)
    docstrings[name] = f"{meaning}, element by element, within 1 ULP."
    argument_counts[function] = arguments
    loops[2 * function], loops[2 * function + 1] = single, double_
    return 0


def function_names():
    """In slot order."""
    return [*docstrings, *ROW_FUNCTIONS]


def make_ufunc(str name):
    cdef int function = function_names().index(name), slot
    cdef bint by_rows = name in ROW_FUNCTIONS
    cdef int arguments = 1 if by_rows else argument_counts[function]
    for slot in range(2 * function, 2 * function + 2):
        slot_numbers[slot] = <void *><size_t>slot
        if by_rows:
            loops[slot] = rows_loop
    return cnp.PyUFunc_FromFuncAndDataAndSignature(
        <cnp.PyUFuncGenericFunction *>&loops[2 * function], &slot_numbers[2 * function],
        &BINARY_TYPES[0] if arguments == 2 else &UNARY_TYPES[0], 2, arguments, 1,
        cnp.PyUFunc_None, <char *>keep(name), <char *>keep((docstrings | ROW_FUNCTIONS)[name]), 0,
        <char *>"(n)->(n)" if by_rows else <char *>NULL,
    )
