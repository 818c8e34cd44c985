# Find the process's ufuncs. NumPy keeps no list of them, and the garbage collector tracks few.
#
# The first trace searches the heap, and during a trace the making of a ufunc is hooked. If one may
# have been made since the last trace, the next takes ufuncs off the vectorcall protocol: every
# call then passes the type's tp_call, where a new ufunc is adopted. That costs a call about what
# the search costs an object, so after as many calls as there were objects it searches again.

cdef enum:
    MOST_YOUNG = 4096  # objects to look through when a trace starts
    MOST_FROZEN_AT_START = 2000  # Python 3.12 begins with some hundreds of its own


@cython.final
cdef class Ufuncs:
    cdef dict known  # by address; those of np.frompyfunc map to None, so that they can die
    cdef dict op_names  # by ufunc
    cdef PyTypeObject *numba_type  # holds its ufunc where the collector cannot see it
    cdef bint all_known
    cdef int64_t calls_until_search
    cdef int64_t objects_searched
    cdef list marker  # made as the last trace ended; young until the collector runs

cdef Ufuncs ufuncs = Ufuncs()
ufuncs.known, ufuncs.op_names = {}, {}


def name_ufunc(ufunc, str op):
    """Report `ufunc` as `op`, and not under its __name__."""
    forget_ufunc(as_ufunc(ufunc))
    ufuncs.op_names[ufunc] = op
    adopt(<PyUFuncObject *>ufunc)


cdef int forget_ufunc(PyUFuncObject *ufunc) except -1:
    tracing.remove(<void **>&ufunc.vectorcall)
    ufuncs.known.pop(<uintptr_t>ufunc, None)
    return 0


cdef int adopt(PyUFuncObject *ufunc) except -1:
    cdef bint transient = runs_python(ufunc)
    if <uintptr_t>ufunc in ufuncs.known or (transient and not tracing.applied):
        return 0
    name = ufuncs.op_names.get(<object>ufunc) or ufunc.name.decode("utf-8", "replace")
    if transient and hook_table.count > WL_STUBS // 2:
        name = "(vectorized)"  # A program can make any number of these. Keep hooks for the rest.
    label = op_label(
        name, "gufunc" if ufunc.core_enabled else "object" if transient else "elementwise",
        0 if transient else <uintptr_t>ufunc)
    cdef void *context = <void *><Py_ssize_t>hash(name) if transient else <void *>ufunc
    cdef Hook *op = hook_for(<void *>on_ufunc, unhooked(ufunc.vectorcall), label, context)
    if op:
        op.ready = NULL
        name_parameters(op, ["input"] * ufunc.nin + ["out"] * (ufunc.nargs - ufunc.nin))
        ufuncs.known[<uintptr_t>ufunc] = None if transient else <object>ufunc
        tracing.add_hook(<void **>&ufunc.vectorcall, op)
    return 0


cdef Hook *adopt_in_hook(PyObject *ufunc) noexcept:
    """Returns the ufunc's own hook, if it has one now."""
    if not ufunc or Py_TYPE(ufunc) != &PyUFunc_Type or not tracing.applied:
        return NULL
    cdef TracerWork work = begin_tracer_work()
    cdef Patch patch = None
    try:
        adopt(<PyUFuncObject *>ufunc)
        patch = tracing.pointers.get(<uintptr_t>&(<PyUFuncObject *>ufunc).vectorcall)
    except MemoryError:
        pass  # The ufunc goes untraced.
    end_tracer_work(&work)
    return NULL if patch is None else patch.hook


cdef int visit(PyObject *item, void *depth) noexcept:
    """Adopt `item` if it is a ufunc, and look `depth` references further."""
    cdef PyTypeObject *kind = Py_TYPE(item)
    if kind == &PyUFunc_Type:
        adopt(<PyUFuncObject *>item)
    elif depth and PyObject_IS_GC(item):
        if ufuncs.numba_type and PyType_IsSubtype(kind, ufuncs.numba_type):
            inner = getattr(<object>item, "ufunc", None)
            visit(<PyObject *>inner, NULL)
        kind.tp_traverse(item, visit, <char *>depth - 1)
    return 0


cdef bint is_heap_frozen() except -1:
    """The search cannot see frozen objects."""
    return gc.get_freeze_count() > MOST_FROZEN_AT_START


cdef int search_heap() except -1:
    holder = getattr(sys.modules.get("numba.np.ufunc._internal"), "_DUFunc", None)
    ufuncs.numba_type = <PyTypeObject *>holder if isinstance(holder, type) else NULL
    cdef list objects = gc.get_objects()
    ufuncs.objects_searched = len(objects)
    while objects:  # Freeing the list at its full size would raise malloc's mmap threshold.
        item = objects.pop()
        visit(<PyObject *>item, <void *>1)
    cdef PyThreadState *state = PyInterpreterState_ThreadHead(PyInterpreterState_Get())
    cdef void *frame
    while state:
        frame = wl_top_frame(state)
        while frame:
            wl_visit_frame(frame, visit, NULL)
            frame = wl_frame_below(frame)
        state = PyThreadState_Next(state)
    ufuncs.all_known = not is_heap_frozen()
    return 0


cdef bint is_new_loop_table(PyObject *item) except -1:
    """Whether it is the list or dict of (dtypes, method) of a ufunc that is not known."""
    cdef PyObject *first = NULL
    cdef Py_ssize_t at = 0
    cdef uintptr_t address
    if PyDict_CheckExact(item):
        PyDict_Next(item, &at, NULL, &first)
    elif PyList_CheckExact(item) and Py_SIZE(item):
        first = PySequence_Fast_ITEMS(item)[0]
    if not (first and PyTuple_CheckExact(first) and Py_SIZE(first) == 2
            and PyTuple_GET_ITEM(first, 1)
            and strstr(Py_TYPE(PyTuple_GET_ITEM(first, 1)).tp_name, "ArrayMethod")):
        return False
    for address in ufuncs.known:
        if (<PyUFuncObject *>address)._loops == item:
            return False
    return True


cdef bint may_have_new_ufuncs() except -1:
    """A ufunc made since the marker has a table of loops, which is young if the marker is."""
    cdef bint marker_is_young = False
    if gc.get_count()[0] > MOST_YOUNG:
        return True
    for item in gc.get_objects(0):
        marker_is_young |= item is ufuncs.marker
        if Py_TYPE(<PyObject *>item) == &PyUFunc_Type or is_new_loop_table(<PyObject *>item):
            return True
    return not marker_is_young


cdef void intercept_calls(bint on) noexcept:
    ufuncs.calls_until_search = ufuncs.objects_searched if on else 0
    PyUFunc_Type.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL
    if on:
        PyUFunc_Type.tp_flags ^= Py_TPFLAGS_HAVE_VECTORCALL


cdef int find_ufuncs() except -1:
    """The first trace has started."""
    cdef uintptr_t address
    for address in [each for each in ufuncs.known if Py_REFCNT(<PyObject *><uintptr_t>each) == 1]:
        forget_ufunc(<PyUFuncObject *>address)
    if not ufuncs.objects_searched:
        search_heap()
    elif ufuncs.all_known and may_have_new_ufuncs():
        ufuncs.all_known = False
    intercept_calls(not ufuncs.all_known)
    return 0


cdef int release_ufuncs() except -1:
    """The last trace has ended, and with it the hook that reports a ufunc's death."""
    cdef uintptr_t address
    intercept_calls(False)
    for address in [each for each, ufunc in ufuncs.known.items() if ufunc is None]:
        forget_ufunc(<PyUFuncObject *>address)
        ufuncs.all_known = False
    ufuncs.marker = []
    return 0


cdef void search_in_hook() noexcept:
    cdef TracerWork work = begin_tracer_work()
    try:
        if not is_heap_frozen():
            search_heap()
    except Exception:
        pass  # Calls go on being intercepted.
    intercept_calls(not ufuncs.all_known)
    end_tracer_work(&work)


cdef void *on_type_call(PyObject *ufunc, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    if (Py_TYPE(ufunc) == &PyUFunc_Type
            and unlikely(not tracing_hook((<PyUFuncObject *>ufunc).vectorcall))):
        adopt_in_hook(ufunc)
    if ufuncs.calls_until_search:
        ufuncs.calls_until_search -= 1
        if unlikely(not ufuncs.calls_until_search):
            search_in_hook()
    return hook.original(ufunc, b, c, d, e)


cdef void on_ufunc_death(PyObject *ufunc, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    cdef TracerWork work = begin_tracer_work()
    forget_ufunc(<PyUFuncObject *>ufunc)
    end_tracer_work(&work)
    hook.original(ufunc, b, c, d, e)


# NumPy's three constructors differ only in their last arguments.
ctypedef PyObject *(*Constructor)(void *, void *, void *, int, int, int, int, void *, void *, int,
                                  void *, void *) noexcept
cdef Constructor construct_ufunc


cdef PyObject *with_identity(void *loops, void *data, void *types, int ntypes, int nin, int nout,
                             int identity, void *name, void *doc, int unused, void *signature,
                             void *identity_value) noexcept:
    cdef PyObject *ufunc = construct_ufunc(
        loops, data, types, ntypes, nin, nout, identity, name, doc, unused, signature,
        identity_value)
    adopt_in_hook(ufunc)
    return ufunc


cdef PyObject *with_signature(void *loops, void *data, void *types, int ntypes, int nin, int nout,
                              int identity, void *name, void *doc, int unused,
                              void *signature) noexcept:
    return with_identity(
        loops, data, types, ntypes, nin, nout, identity, name, doc, unused, signature, NULL)


cdef PyObject *with_loops(void *loops, void *data, void *types, int ntypes, int nin, int nout,
                          int identity, void *name, void *doc, int unused) noexcept:
    return with_signature(loops, data, types, ntypes, nin, nout, identity, name, doc, unused, NULL)


cdef int plan_ufunc_lifetimes() except -1:
    global construct_ufunc
    construct_ufunc = <Constructor>PyUFunc_API[42]
    tracing.add(<void **>&PyUFunc_Type.tp_dealloc, <void *>on_ufunc_death, None)
    tracing.add_slot(&PyUFunc_Type, <void **>&PyUFunc_Type.tp_call, "__call__",
                     <void *>on_type_call, None, NULL)
    tracing.add(&PyUFunc_API[1], <void *>with_loops, None, NULL, True)
    tracing.add(&PyUFunc_API[31], <void *>with_signature, None, NULL, True)
    tracing.add(&PyUFunc_API[42], <void *>with_identity, None, NULL, True)
    return 0
