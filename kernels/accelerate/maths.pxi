# Puts the maths kernels in place of a library's own loops. A loop is replaced whole, so every way
# into it (any length, mask or cast, `reduce`, `outer`, `at`) gives the same result for a value.

cdef enum:
    SHORT_MATHS_ROW = 768  # bytes; a call of a kernel costs as much as copying these

cdef dict maths_loops = {}  # (ufunc, index of the loop): slot
cdef set replaced_loops = set(), called_directly = set()
cdef bint maths_in_force = False
cdef object maths_patches = _recorder.Patches()

ctypedef PyObject *(*Ternary)(PyObject *, PyObject *, PyObject *) noexcept


def offer_maths(ufunc):
    """Have this function's loops replaced while the maths kernels are in force.

    Returns the names of their input dtypes.
    """
    slots = slots_of(ufunc.__name__)
    for types, slot in slots.items():
        maths_loops[ufunc, ufunc.types.index(types)] = slot
    update_patches()
    return [np.dtype(types[0]).name for types in slots]


cdef int maths_slot(ufunc, int index) except -2:
    return maths_loops.get((ufunc, index), -1)


cdef void on_maths_loop(char **args, const Py_ssize_t *shape, const Py_ssize_t *steps, void *data,
                        void *unused, Replaced *hook) noexcept nogil:
    cdef int slot = <size_t>hook.context
    cdef Span span = span_of(slot, args, shape, steps)
    run(slot, &span, traits.power_takes_sqrt)


cdef void maths_tile(const Tile *tile) noexcept nogil:
    """A maths kernel as one of the driver's. The tile's `depth` is its slot."""
    cdef int y = argument_counts[tile.depth >> 1]
    cdef Py_ssize_t row
    cdef Span span
    for row in range(tile.rows):
        span = Span(
            tile.data[X] + row * tile.row_steps[X], tile.data[y] + row * tile.row_steps[y],
            tile.data[OUT] + row * tile.row_steps[OUT],
            tile.steps[X], tile.steps[y], tile.steps[OUT], tile.n, False,
        )
        run(tile.depth, &span, traits.power_takes_sqrt and not tile.row_steps[y])


cdef int run_maths(Job *job, const Signature *signature, const Operand *operands) noexcept:
    """Returns the flags that it raised."""
    finish_plan(job, operands, SHORT_MATHS_ROW // job.sizes[X])
    job.kernel, job.depth = maths_tile, signature.slot
    take_flags()
    if tracing:
        run_traced_job(job, signature.slot, signature.traced)
    else:
        run_job(job)
    return take_flags()


cdef extern from *:
    ctypedef struct CallableUFunc "PyUFuncObject":
        void *vectorcall
        void **data

cdef FastCall numpys_call = NULL


cdef PyObject *call_into_one_element(Function *function, PyObject **args) noexcept:
    """A direct call declines these for the sake of loops whose bits depend on their strides."""
    cdef Operand operands[OPERANDS]
    cdef Job job
    cdef PyObject *out = args[function.inputs]
    cdef int count = function.inputs + 1, i
    for i in range(function.inputs):
        if not read_operand(args[i], &operands[X + i]):
            return DECLINED
    cdef const Signature *signature = signature_for(function, operands, function.inputs)
    if not (signature != NULL and convert_inputs(&job, operands, signature.types, count)
            and not job.is_buffered and read_output(out, &operands[OUT], signature.types[OUT])
            and broadcast(&job.plan, operands, OUT, count) and job.plan.size == 1
            and covers(&job.plan, &operands[OUT])):
        return DECLINED
    cdef int flags = run_numpy_loop(function, signature, &job.plan, operands)
    return report_flags(function.ufunc.name, flags, Py_NewRef(out)) if flags else Py_NewRef(out)


cdef PyObject *call_kernel(
    PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords
) noexcept:
    cdef Function *function = (<UFuncTables *>(<CallableUFunc *>ufunc).data).function
    cdef Py_ssize_t count = PyVectorcall_NARGS(nargsf)
    cdef PyObject *result = call_other_ufunc(function, args, count, keywords) if (
        function.inputs == 1) else call_ufunc(function, 2, args, count, keywords)
    if result == DECLINED and count + (Py_SIZE(keywords) if keywords else 0) == function.inputs + 1:
        if not keywords or (Py_SIZE(keywords) == 1
                            and items_of(keywords)[0] == <PyObject *>OUT_KEYWORD):
            result = call_into_one_element(function, args)
    return result if result != DECLINED else numpys_call(ufunc, args, nargsf, keywords)


cdef int call_kernel_directly(ufunc) except -1:
    """whichloop.kernels' own ufuncs take the direct calls at all times. Not on a NumPy whose rules
    of promotion can be changed, since nothing follows that outside a block."""
    global numpys_call
    cdef CallableUFunc *fields = <CallableUFunc *>ufunc
    if not promotion_state:
        (<UFuncTables *>fields.data).function = function_of(ufunc)
        numpys_call, fields.vectorcall = <FastCall>fields.vectorcall, <void *>call_kernel
    return 0


cdef PyObject *on_scalar_power(PyObject *x, PyObject *y, PyObject *modulo, void *d, void *e,
                               Replaced *hook) noexcept:
    """`**` on NumPy's float scalars goes straight to libm, past the ufunc's loop."""
    cdef int kind = <size_t>hook.context
    cdef Operand operands[OPERANDS]
    cdef const Signature *signature = NULL
    if modulo == NONE and read_scalar(x, &operands[X]) and read_scalar(y, &operands[Y]):
        signature = signature_for(power_calls, operands, 2)
    if not (signature and signature.types[OUT] == kind and convert_scalar(&operands[X], kind)
            and convert_scalar(&operands[Y], kind)):
        return (<Ternary>hook.original)(x, y, modulo)
    cdef Span span = Span(
        operands[X].data, operands[Y].data, <char *>operands[OUT].value, 0, 0, 0, 1, False)
    take_flags()
    run(2 * power_function + (kind == DOUBLE), &span, False)
    cdef PyObject *numpys
    if unlikely(take_flags()):  # the warning is NumPy's to give
        numpys = (<Ternary>hook.original)(x, y, modulo)
        if not numpys or numpys == DECLINED:
            return numpys
        Py_DECREF(numpys)
    return new_scalar(kind, span.out)


cdef Function *power_calls = function_of(np.power)


cdef int set_maths(bint wanted) except -1:
    global maths_in_force
    cdef PyTypeObject *scalar_type
    if not wanted:
        maths_in_force = False
        replaced_loops.clear()
        called_directly.clear()
        maths_patches.undo()
        return 0
    for loop, slot in maths_loops.items():
        if loop not in replaced_loops:
            replaced_loops.add(loop)
            maths_patches.replace_loop(*loop, <uintptr_t>on_maths_loop, slot)
    for ufunc in {ufunc for ufunc, _ in maths_loops} - called_directly:
        called_directly.add(ufunc)
        if ufunc not in elementwise_ufuncs:  # SciPy's
            maths_patches.replace_call(ufunc, <uintptr_t>on_ufunc, <uintptr_t>function_of(ufunc))
    for kind in () if maths_in_force else (FLOAT, DOUBLE):
        scalar_type = kinds[<int>kind].descr.typeobj
        maths_patches.replace_slot(
            <object>scalar_type, <uintptr_t>&scalar_type.tp_as_number.nb_power, "__pow__",
            <uintptr_t>on_scalar_power, kind)
        reflected = vars(<object>scalar_type)["__rpow__"]
        maths_patches.replace_pointer(
            <uintptr_t>&(<PyWrapperDescrObject *>reflected).d_wrapped, <uintptr_t>on_scalar_power,
            kind)
    maths_in_force = True
    return 0
