# Find the process's ufuncs. NumPy keeps no list of them, and the garbage collector tracks few.
#
# The first trace walks the whole heap. A later one looks where a new ufunc is likely to be, unless
# enough time has passed to pay for another walk. During a trace, creating a ufunc is hooked.

cdef enum:
    WALK_INTERVAL = 1000  # in multiples of the time that the last whole walk took
    NEARBY = 3  # references to follow from a module's global or a running frame's variable
    NEARBY_VISITS = 1024
    NEARBY_FRAMES = 4
    ALL = 1 << 30

# By address. Those of np.frompyfunc map to None: their closures must be free to die.
cdef dict known_ufuncs = {}
cdef dict op_names = {}  # by ufunc
cdef set seen_modules = set()
cdef int64_t next_walk = 0
cdef PyTypeObject *numba_ufunc = NULL  # holds its ufunc where the collector cannot see it
cdef int64_t visits_left = 0


def name_ufunc(ufunc, str op):
    """Report `ufunc` as `op`, and not under its __name__."""
    with_loop(ufunc, 0)
    op_names[ufunc] = op
    forget_ufunc(<PyUFuncObject *>ufunc)
    adopt(<PyUFuncObject *>ufunc)


cdef int forget_ufunc(PyUFuncObject *ufunc) except -1:
    cdef Patch patch = patches.pop(<uintptr_t>&ufunc.vectorcall, None)
    if patch is not None:
        write_patches((patch,), False)
    known_ufuncs.pop(<uintptr_t>ufunc, None)
    return 0


cdef int adopt(PyUFuncObject *ufunc) except -1:
    cdef void **where = <void **>&ufunc.vectorcall
    cdef bint transient = runs_python(ufunc)
    if is_planned(where) or (transient and not patched):
        return 0
    name = op_names.get(<object>ufunc) or ufunc.name.decode("utf-8", "replace")
    if transient and len(hook_labels) > WL_STUBS // 2:
        name = "(vectorized)"  # A program can make any number of these. Keep hooks for the rest.
    label = (name, "gufunc" if ufunc.core_enabled else "object" if transient else "elementwise",
             0 if transient else <uintptr_t>ufunc)
    cdef Hook *op = hook_for(<void *>on_ufunc, unhooked(where[0]), label)
    if op:
        op.ready = NULL
        known_ufuncs[<uintptr_t>ufunc] = None if transient else <object>ufunc
        add_patch(where, op.stub, False)
        if patched:
            write_patches((patches[<uintptr_t>where],), True)
    return 0


cdef Hook *adopt_aside(PyObject *ufunc) noexcept:
    """From inside a hook. Returns the ufunc's own hook, if it has one now."""
    if not ufunc or Py_TYPE(ufunc) != &PyUFunc_Type or not patched:
        return NULL
    cdef Aside aside = step_aside()
    cdef Patch patch = None
    try:
        adopt(<PyUFuncObject *>ufunc)
        patch = patches.get(<uintptr_t>&(<PyUFuncObject *>ufunc).vectorcall)
    except MemoryError:
        pass  # The ufunc goes untraced.
    step_back(&aside)
    return NULL if patch is None else hook_behind(patch.replacement)


cdef int visit(PyObject *item, void *depth) noexcept:
    """Adopt `item` if it is a ufunc, and look `depth` references further."""
    global visits_left
    cdef PyTypeObject *kind = Py_TYPE(item)
    visits_left -= 1
    if kind == &PyUFunc_Type:
        if <uintptr_t>item not in known_ufuncs:
            adopt(<PyUFuncObject *>item)
    elif depth and visits_left > 0 and PyObject_IS_GC(item):
        if numba_ufunc and PyType_IsSubtype(kind, numba_ufunc):
            inner = getattr(<object>item, "ufunc", None)
            visit(<PyObject *>inner, NULL)
        if <size_t>depth == 1 or not (PyModule_Check(item) or PyType_Check(item)):
            kind.tp_traverse(item, visit, <char *>depth - 1)
    return visits_left <= 0


cdef void look_from(PyObject *item, size_t depth, int64_t visits) noexcept:
    global visits_left
    visits_left = visits
    visit(item, <void *>depth)


cdef int look_from_frame(PyObject *item, void *unused) noexcept:
    look_from(item, 1, NEARBY_VISITS * 8)
    look_from(item, NEARBY, NEARBY_VISITS)
    return 0


cdef int look_in_new_modules() except -1:
    cdef Py_ssize_t at
    cdef PyObject *value
    for module in list(sys.modules.values()):
        if PyModule_Check(<PyObject *>module) and id(module) not in seen_modules:
            seen_modules.add(id(module))
            at = 0
            while PyDict_Next(PyModule_GetDict(<PyObject *>module), &at, NULL, &value):
                look_from(value, 0 if PyFunction_Check(value) else NEARBY, 64)
    return 0


cdef int refresh_ufuncs() except -1:
    """Let go of ufuncs that nobody else holds, and follow other tools' patches on the rest."""
    cdef uintptr_t address
    for address in list(known_ufuncs):
        if Py_REFCNT(<PyObject *>address) == 1:
            forget_ufunc(<PyUFuncObject *>address)
        else:
            adopt(<PyUFuncObject *>address)
    return 0


cdef int find_ufuncs() except -1:
    global next_walk, numba_ufunc
    cdef int64_t start = ticks()
    cdef bint whole = start >= next_walk
    holder = getattr(sys.modules.get("numba.np.ufunc._internal"), "_DUFunc", None)
    numba_ufunc = <PyTypeObject *>holder if isinstance(holder, type) else NULL

    for item in gc.get_objects() if whole else gc.get_objects(0) + gc.get_objects(1):
        look_from(<PyObject *>item, 1, ALL if whole else NEARBY_VISITS)
    look_in_new_modules()
    cdef void *frame = wl_top_frame(PyThreadState_Get())
    cdef int frames = 0
    while frame and frames < NEARBY_FRAMES:
        if file_kind(wl_code_file(wl_frame_code(frame)), True) != NUMPY_FILE:
            wl_visit_frame(frame, look_from_frame, NULL)
            frames += 1
        frame = wl_frame_below(frame)
    if whole:
        next_walk = start + WALK_INTERVAL * (ticks() - start)
    return 0


cdef int release_ufuncs() except -1:
    """The last trace has ended, and with it the hook that reports a ufunc's death."""
    cdef uintptr_t address
    cdef Patch patch
    for address, ufunc in list(known_ufuncs.items()):
        patch = patches[<uintptr_t>&(<PyUFuncObject *>address).vectorcall]
        hook_behind(patch.replacement).ready = NULL
        if ufunc is None:
            forget_ufunc(<PyUFuncObject *>address)
    return 0


cdef void on_ufunc_death(PyObject *ufunc, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    cdef Aside aside = step_aside()
    forget_ufunc(<PyUFuncObject *>ufunc)
    step_back(&aside)
    hook.original(ufunc, b, c, d, e)


# NumPy's three constructors differ only in their last arguments.
ctypedef PyObject *(*Constructor)(void *, void *, void *, int, int, int, int, void *, void *, int,
                                  void *, void *) noexcept
cdef Constructor construct_ufunc = <Constructor>PyUFunc_API[42]


cdef PyObject *with_identity(void *loops, void *data, void *types, int ntypes, int nin, int nout,
                             int identity, void *name, void *doc, int unused, void *signature,
                             void *identity_value) noexcept:
    cdef PyObject *ufunc = construct_ufunc(
        loops, data, types, ntypes, nin, nout, identity, name, doc, unused, signature,
        identity_value)
    adopt_aside(ufunc)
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
    cdef int sealed
    plan_hook(<void **>&PyUFunc_Type.tp_dealloc, <void *>on_ufunc_death, ("ufunc.dealloc",))
    if <uintptr_t>&PyUFunc_API[1] not in patches:
        wl_locate(PyUFunc_API, &sealed)
        add_patch(&PyUFunc_API[1], <void *>with_loops, sealed)
        add_patch(&PyUFunc_API[31], <void *>with_signature, sealed)
        add_patch(&PyUFunc_API[42], <void *>with_identity, sealed)
    return 0
