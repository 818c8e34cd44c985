# The maths kernels as ufuncs. An inner loop picks the stride branch and size path.

cdef dict meanings = {}  # of the elementwise functions of reals, by name, in slot order
cdef int argument_counts[SLOTS / 2]
argument_counts[COMPLEX_EXP >> 1] = argument_counts[COMPLEX_ABSOLUTE >> 1] = 1

cdef enum:  # the kernels for simple exponents
    SQUARE, RECIPROCAL, SQRT, POWER_OF_HALF, COPY
cdef int simple_powers[2][5]
cdef int power_function = -1, hypot_function = -1

ROW_FUNCTIONS = {
    "softmax": "exp(x) / sum(exp(x)) along `axis`, by default the last.",
    "log_softmax": "x - log(sum(exp(x))) along `axis`, by default the last.",
}


cdef inline Py_ssize_t itemsize(int slot) noexcept nogil:
    return 8 if slot & 1 else 4


cdef inline Py_ssize_t input_size(int slot) noexcept nogil:
    return itemsize(slot) << (COMPLEX_EXP <= slot < SOFTMAX)


cdef inline Py_ssize_t output_size(int slot) noexcept nogil:
    return itemsize(slot) << (COMPLEX_EXP <= slot < COMPLEX_ABSOLUTE)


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


cdef inline Branch branch_of(const Span *span, int slot) noexcept nogil:
    cdef Py_ssize_t size = input_size(slot), out_size = output_size(slot)
    if feeds_back(span, span.x, span.x_step) or feeds_back(span, span.y, span.y_step):
        return SEQUENTIAL
    if span.n == 1 or (span.x_step == span.y_step == size and span.out_step == out_size):
        return IN_PLACE if span.out == span.x or span.out == span.y else CONTIGUOUS
    if span.x_step == 0 or span.y_step == 0:
        return BROADCAST
    if labs(span.x_step) == labs(span.y_step) == size and labs(span.out_step) == out_size:
        return REVERSED
    return STRIDED


cdef inline bint independent(const Span *span, const char *source, Py_ssize_t step) noexcept nogil:
    cdef const char *source_end = source + (span.n - 1) * step
    cdef const char *out_end = span.out + (span.n - 1) * span.out_step
    return (
        (source == span.out and step == span.out_step)
        or max(source, source_end) < min(<const char *>span.out, out_end)
        or max(<const char *>span.out, out_end) < min(source, source_end)
    )


cdef inline bint is_order_free(const Span *span) noexcept nogil:
    """NumPy lets an input run ahead of the output that overwrites it, which fixes the order."""
    return span.n == 1 or (
        span.out_step != 0
        and independent(span, span.x, span.x_step) and independent(span, span.y, span.y_step)
    )


cdef struct SharedSpan:
    void *runner
    int function
    const Span *span


cdef void run_part_of_span(const void *work, int part, int parts) noexcept nogil:
    cdef const SharedSpan *shared = <const SharedSpan *>work
    cdef Span span = shared.span[0]
    cdef Py_ssize_t start = part_start(span.n, part, parts)
    span.n = part_start(span.n, part + 1, parts) - start
    span.x += start * span.x_step
    span.y += start * span.y_step
    span.out += start * span.out_step
    (<Runner>shared.runner)(shared.function, &span)


cdef bint run_simple_power(int slot, const Span *span, bint as_sqrt) noexcept nogil:
    """Plain arithmetic for one exponent throughout, with the bits that the power kernel gives."""
    cdef double y = (<double *>span.y)[0] if slot & 1 else (<float *>span.y)[0]
    cdef int simple = (
        SQUARE if y == 2 else RECIPROCAL if y == -1 else COPY if y == 1 or y == 0
        else -1 if y != 0.5 else SQRT if as_sqrt else POWER_OF_HALF
    )
    cdef double double_one = 1
    cdef float single_one = 1
    cdef Tile tile
    if simple < 0 or not is_order_free(span):
        return False
    memset(&tile, 0, sizeof(Tile))
    tile.data[OUT], tile.steps[OUT], tile.n, tile.rows = span.out, span.out_step, span.n, 1
    tile.data[X], tile.steps[X] = span.x, span.x_step
    if y == 0:
        tile.data[X], tile.steps[X] = <char *>&double_one if slot & 1 else <char *>&single_one, 0
    if tile.data[X] != span.out or simple != COPY:
        current.arithmetic[simple_powers[slot & 1][simple]](&tile)
    cdef bint is_dense = span.x_step == span.out_step == itemsize(slot)
    declare_kernel(
        simple_powers[slot & 1][simple], CONTIGUOUS if is_dense else STRIDED,
        span.n * itemsize(slot),
    )
    return True


cdef void run(int slot, Span *span, bint as_sqrt) noexcept nogil:
    """as_sqrt: whether a constant exponent of 0.5 means sqrt, which differs at -0 and -inf."""
    if slot >> 1 == power_function and span.y_step == 0 and run_simple_power(slot, span, as_sqrt):
        return
    cdef Branch branch = branch_of(span, slot)
    cdef const Target *target = current
    cdef const MathKernels *kernels = target.maths[slot & 1]
    cdef Size size = size_of(span.n * output_size(slot))
    cdef Runner runner = kernels.strided
    cdef int function = slot >> 1
    if slot >= COMPLEX_EXP:
        runner = kernels.complex_exp if slot < COMPLEX_ABSOLUTE else kernels.complex_absolute
        function = hypot_function
    elif branch == CONTIGUOUS or branch == IN_PLACE:
        runner = kernels.contiguous if size == SHORT else kernels.aligned_stores
    elif branch == SEQUENTIAL:
        runner = kernels.sequential
    elif span.x_step == span.y_step == 0:
        runner = kernels.constant
    span.streaming = size == LARGE and span.out != span.x and span.out != span.y
    cdef SharedSpan shared = SharedSpan(<void *>runner, function, span)
    cdef int parts = parts_for(span.n)
    if parts > 1 and is_order_free(span) and share(run_part_of_span, &shared, parts):
        size = THREADED
    else:
        runner(function, span)
    declare(&target.paths[slot][<int>branch][<int>size])


cdef void elementwise_loop(
    char **args, const Py_ssize_t *shape, const Py_ssize_t *steps, void *slot
) noexcept nogil:
    cdef Span span = span_of(<size_t>slot, args, shape, steps)
    run(<size_t>slot, &span, False)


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
            no_memory()  # NumPy looks for an exception after each loop
    cdef Span row = Span(
        rows.x, rows.x, rows.out, rows.x_step, rows.x_step, rows.out_step, rows.n, False
    )
    cdef Branch branch = branch_of(&row, slot)
    declare(&target.paths[slot][<int>branch][<int>size_of(rows.n * itemsize(slot))])


cdef int add_function(str name, str meaning, int arguments) except -1:
    global power_function, hypot_function
    cdef int function = len(meanings)
    meanings[name] = meaning
    argument_counts[function] = arguments
    if name == "hypot":
        hypot_function = function
    if name == "power":
        power_function = function
        for i, dtype in enumerate(["float32", "float64"]):
            for j, simple in enumerate(["square", "reciprocal", "sqrt", "power_of_half"]):
                simple_powers[i][j] = find_kernel(simple, dtype)
            simple_powers[i][COPY] = find_kernel("copy", np.dtype(dtype).itemsize)
    return 0


cdef list slot_loops():
    """For each slot, its ufunc's name and its types as in `ufunc.types`."""
    pairs = [(name, ("ff->f", "dd->d") if argument_counts[i] == 2 else ("f->f", "d->d"))
             for i, name in enumerate(meanings)]
    pairs += [("exp", ("F->F", "D->D")), ("absolute", ("F->f", "D->d"))]
    pairs += [(name, ("f->f", "d->d")) for name in ROW_FUNCTIONS]
    return [(name, types) for name, pair in pairs for types in pair]


cdef dict slots_of(str name):
    """By their types."""
    return {types: slot for slot, (each, types) in enumerate(slot_loops()) if each == name}


def function_names():
    return [*meanings, "absolute", *ROW_FUNCTIONS]


cdef extern from *:
    object new_ufunc "PyUFunc_FromFuncAndDataAndSignatureAndIdentity"(
        void *loops, void **data, char *types, int count, int inputs, int outputs, int identity,
        const char *name, const char *doc, int unused, const char *signature, PyObject *value)
    int PyUFunc_IdentityValue

cdef struct UFuncTables:  # a ufunc points to them for good
    void *slots[4]  # first: they are the ufunc's `data`
    Loop loops[4]
    char types[8]
    Function *function


def make_ufunc(str name):
    cdef UFuncTables *tables = <UFuncTables *>allocate_for_good(sizeof(UFuncTables))
    cdef bint by_rows = name in ROW_FUNCTIONS
    slots = slots_of(name)
    for i, slot in enumerate(slots.values()):
        tables.loops[i] = rows_loop if by_rows else elementwise_loop
        tables.slots[i] = <void *><size_t>slot
    codes = "".join(slots).replace("->", "")
    for i, code in enumerate(codes):
        tables.types[i] = np.dtype(code).num
    meaning = meanings.get(name, "The magnitude of a complex number")
    identity = getattr(getattr(np, name, None), "identity", None)
    ufunc = new_ufunc(
        tables.loops, tables.slots, tables.types, len(slots), len(codes) // len(slots) - 1, 1,
        cnp.PyUFunc_None if identity is None else PyUFunc_IdentityValue, keep(name),
        keep(ROW_FUNCTIONS.get(name, f"{meaning}, element by element, within 1 ULP.")), 0,
        <char *>"(n)->(n)" if by_rows else <char *>NULL, <PyObject *>identity,
    )
    if not by_rows:
        call_kernel_directly(ufunc)
    return ufunc
