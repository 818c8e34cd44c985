# The kinds of pointer that can be patched: how each is found, and what must follow a write to it.

cdef int check_ufunc_layout() except -1:
    """A NumPy newer than the build's could move these fields, so compare them with its answers."""
    cdef PyUFuncObject *ufunc
    bind_numpy()
    for name in ("add", "modf", "matmul"):
        public = getattr(sys.modules["numpy._core._multiarray_umath"], name)
        ufunc = <PyUFuncObject *>public
        # Pointers are followed only once the numbers around them have proved right.
        if not (Py_TYPE(<PyObject *>ufunc) == &PyUFunc_Type
                and PyUFunc_Type.tp_vectorcall_offset == <char *>&ufunc.vectorcall - <char *>ufunc
                and (ufunc.nin, ufunc.nargs, ufunc.ntypes, ufunc.core_enabled)
                == (public.nin, public.nargs, public.ntypes, public.signature is not None)
                and library_of(ufunc.name) and strcmp(ufunc.name, name.encode()) == 0
                and library_of(ufunc.functions) and library_of(ufunc.types)
                and library_of(unhooked(ufunc.functions[0]))
                and 0 <= ufunc.types[0] < NPY_NTYPES_LEGACY):
            raise RuntimeError(
                f"the ufuncs of NumPy {sys.modules['numpy'].__version__} are not laid out as "
                "whichloop expects, so it cannot hook them: upgrade whichloop, or rebuild it "
                "against this NumPy")
    return 0


cdef PyUFuncObject *as_ufunc(ufunc) except NULL:
    bind_numpy()
    if Py_TYPE(<PyObject *>ufunc) != &PyUFunc_Type:
        raise TypeError(f"expected a ufunc, not {type(ufunc).__name__}")
    return <PyUFuncObject *>ufunc


cdef PyUFuncObject *with_loop(ufunc, int index) except NULL:
    if not 0 <= index < as_ufunc(ufunc).ntypes:
        raise IndexError(f"{ufunc.__name__} has no loop {index}")
    return <PyUFuncObject *>ufunc


cdef int find_loop(PyUFuncObject *ufunc, const char *types) noexcept nogil:
    """Of two loops with one signature, NumPy only ever runs or replaces the first. -1 if none."""
    cdef int index
    for index in range(ufunc.ntypes):
        if memcmp(ufunc.types + index * ufunc.nargs, types, ufunc.nargs) == 0:
            return index
    return -1


def loop_address(ufunc, int index):
    """The address of a loop, beneath all of whichloop's patches."""
    return <uintptr_t>unhooked(with_loop(ufunc, index).functions[index])


cdef int write_loop(PyUFuncObject *ufunc, int index, void *function) except -1:
    # Some NumPy versions cache the pointer, so it has to go through their API.
    cdef void *old = ufunc.functions[index]
    cdef int types[64]
    cdef int i
    for i in range(ufunc.nargs):
        types[i] = ufunc.types[index * ufunc.nargs + i]
    if PyUFunc_ReplaceLoopBySignature(ufunc, <PyUFuncGenericFunction>function, types, NULL) < 0:
        PyErr_Clear()
    elif (ufunc.nargs == 3 and NPY_BYTE <= types[0] <= NPY_ULONGLONG and types[0] == types[1]
          and types[2] == NPY_BOOL):
        retarget_int_comparisons(ufunc, types[0], old, function)
    return 0


cdef int retarget_int_comparisons(PyUFuncObject *ufunc, int type_number, void *old,
                                  void *new) except -1:
    """The methods that compare with a Python int keep a copy of the loop, which NumPy's API
    misses. Their layout is private, so the copy is recognised by its value."""
    cdef void **words
    cdef Py_ssize_t i
    if not ufunc._loops or not PyDict_CheckExact(ufunc._loops):
        return 0  # This NumPy looks the loop up at each call.
    for dtypes, method in (<dict>ufunc._loops).values():
        for i in range(2):
            if (<PyObject *>dtypes[i] == python_int_dtype and dtypes[1 - i] is not None
                    and (<PyArray_DTypeMeta *>dtypes[1 - i]).type_num == type_number):
                break
        else:
            continue
        words = <void **><PyObject *>method
        for i in range(Py_TYPE(<PyObject *>method).tp_basicsize // <Py_ssize_t>sizeof(void *)):
            if words[i] == old:
                publish(&words[i], new)
    return 0


cdef int retarget_subclasses(type base, void *old, void *new) except -1:
    """Subclasses hold their own copies of the indexing slots."""
    cdef PyMappingMethods *slots
    for subclass in type.__subclasses__(base):
        slots = (<PyTypeObject *>subclass).tp_as_mapping
        if slots and slots.mp_subscript == old:
            slots.mp_subscript = new
        if slots and slots.mp_ass_subscript == old:
            slots.mp_ass_subscript = new
        retarget_subclasses(<type>subclass, old, new)
    return 0


cdef PyMethodDef *definition_of(function, patched=()) except? NULL:
    """The definition behind a builtin, a method descriptor or a Cython function; else NULL.
    One whose function's address is in `patched` need not be checked again."""
    cdef PyTypeObject *kind = Py_TYPE(<PyObject *>function)
    cdef PyMethodDef *definition
    if kind == &PyMethodDescr_Type:
        return (<PyMethodDescrObject *>function).d_method
    if kind == &PyCFunction_Type:
        return (<PyCFunctionObject *>function).m_ml
    if strstr(kind.tp_name, "cython_function_or_method"):
        # This layout is private to Cython, so trust only a pointer that proves right.
        definition = (<PyCFunctionObject *>function).m_ml
        if <uintptr_t>&definition.ml_meth in patched or (
                library_of(definition) and library_of(definition.ml_name)
                and strcmp(definition.ml_name, function.__name__.encode()) == 0):
            return definition
    return NULL


cdef void *on_hash(PyCFunctionObject *function, void *b, void *c, void *d, void *e,
                   Hook *hook) noexcept:
    """CPython hashes a builtin by its C function. This keeps the value while that is patched."""
    cdef PyCFunctionObject unpatched = function[0]
    cdef PyMethodDef definition = function.m_ml[0]
    definition.ml_meth = unhooked(definition.ml_meth)
    unpatched.m_ml = &definition
    return hook.original(&unpatched, b, c, d, e)


cdef PyDataMemAllocator *default_allocator() except NULL:
    return &(<PyDataMem_Handler *>PyCapsule_GetPointer(
        <object>PyDataMem_DefaultHandler, "mem_handler")).allocator
