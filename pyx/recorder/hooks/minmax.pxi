# The loops behind np.minmax, from NumPy 2.6 on.
#
# A ufunc with two outputs cannot reduce with its own loops. Each of its methods has a function that
# hands out another, which takes both running results, the input, and both results again. That is
# recorded as any reduction's loop is: as the first result, the input, and the first result.

ctypedef int (*ReductionLoop)(void *context, char **pointers, const Py_ssize_t *dimensions,
                              const Py_ssize_t *steps, void *data) noexcept nogil

cdef struct MethodContext:  # the start of NumPy's public PyArrayMethod_Context
    PyObject *caller
    PyObject *method
    PyArray_Descr **descriptors

ctypedef int (*LoopGetter)(MethodContext *context, int aligned, int moves, const Py_ssize_t *steps,
                           void **loop, void **data, int *flags) noexcept

cdef struct Reduction:  # one inner call
    void *context
    char **pointers
    const Py_ssize_t *steps
    void *data
    int status

cdef struct Minmax:
    LoopGetter getter
    Hook *loops[NPY_NTYPES_LEGACY]

cdef Minmax minmax


cdef void run_reduction(char **pointers, const Py_ssize_t *dimensions, const Py_ssize_t *steps,
                        Reduction *call, void *unused, Hook *hook) noexcept nogil:
    call.status = (<ReductionLoop>hook.original)(
        call.context, call.pointers, dimensions, call.steps, call.data)


cdef int on_reduction(void *context, char **pointers, const Py_ssize_t *dimensions,
                      const Py_ssize_t *steps, void *data, Hook *hook) noexcept nogil:
    cdef Reduction call = Reduction(context, pointers, steps, data, 0)
    cdef char *shown[3]
    cdef Py_ssize_t[3] shown_steps = [steps[0], steps[2], steps[3]]
    shown[0], shown[1], shown[2] = pointers[0], pointers[2], pointers[3]
    on_any_loop(shown, dimensions, shown_steps, &call, NULL, <Hook *>hook.context)
    return call.status


cdef Hook *reduction_hook(void *function, PyArray_Descr *descr) except? NULL:
    """Three hooks: what NumPy calls, what is recorded, and the way back to NumPy's arguments."""
    label = {"ufunc": "minimummaximum.reduce", "position": -1, "nin": 2,
             "types": bytes([descr.type_num] * 3), "data": 0}
    cdef Hook *runner = hook_for(<void *>run_reduction, function, None)
    cdef Hook *loop = hook_for(<void *>on_any_loop, runner.stub, label) if runner else NULL
    if not loop:
        return NULL
    loop.nin, loop.nargs, loop.dimensions, loop.steps = 2, 3, 1, 3
    for i in range(3):
        loop.sizes[i] = PyDataType_ELSIZE(descr)
    return hook_for(<void *>on_reduction, function, None, loop)


cdef int on_get_reduction(MethodContext *context, int aligned, int moves, const Py_ssize_t *steps,
                          void **loop, void **data, int *flags) noexcept:
    cdef int status = minmax.getter(context, aligned, moves, steps, loop, data, flags)
    cdef PyArray_Descr *descr = context.descriptors[0]
    if status < 0 or not 0 <= descr.type_num < NPY_NTYPES_LEGACY:
        return status
    cdef Hook **hook = &minmax.loops[descr.type_num]
    cdef TracerWork work
    if not hook[0] or <void *>hook[0].original != loop[0]:
        work = begin_tracer_work()
        try:
            hook[0] = reduction_hook(loop[0], descr)
        except MemoryError:
            hook[0] = NULL  # The call is still timed.
        end_tracer_work(&work)
    if hook[0]:
        loop[0] = hook[0].stub
    return status


cdef list words_after_loops(ufunc):
    """For each method, the address of the word that follows its copy of its loop and loop data."""
    cdef PyUFuncObject *fields = as_ufunc(ufunc)
    cdef void **words
    cdef Py_ssize_t i
    loops = {loop_address(ufunc, i) for i in range(fields.ntypes)} - {0}
    found = []
    for _, method in (<dict>fields._loops).values() if PyDict_CheckExact(fields._loops) else ():
        words = <void **><PyObject *>method
        for i in range(Py_TYPE(<PyObject *>method).tp_basicsize // <Py_ssize_t>sizeof(void *) - 2):
            if <uintptr_t>unhooked(words[i]) in loops:
                found.append(<uintptr_t>&words[i + 2])
    return found


cdef set values_at(list addresses):
    return {(<uintptr_t *><uintptr_t>address)[0] for address in addresses}


cdef int plan_minmax() except -1:
    """A method's layout is private, so the getter is recognised: it is one function of NumPy's for
    all dtypes, in a place that is empty for `divmod`, which has no reduction."""
    members = vars(sys.modules["numpy._core._multiarray_umath"])
    if "minimummaximum" not in members:
        return 0
    places = words_after_loops(members["minimummaximum"])
    getters = values_at(places)
    if len(getters) != 1 or values_at(words_after_loops(members["divmod"])) != {0}:
        return 0
    minmax.getter = <LoopGetter><void *><uintptr_t>getters.pop()
    if library_of(<void *>minmax.getter) == library_of(&PyArray_Type):
        for place in places:  # A wide stub leaves all seven arguments alone.
            tracing.add(<void **><uintptr_t>place, <void *>on_get_reduction, None, NULL, True)
    return 0
