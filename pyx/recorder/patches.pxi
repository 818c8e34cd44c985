# The owner of every patched pointer: hooks, the undo log, and the loops of ufuncs.

cdef enum:
    MAX_OPERANDS = 8  # described in an event; a call may have more

# A stub and what it stands for. Hooks are never freed or reassigned: another thread, or another
# tool that saved the pointer, may enter a stub long after it was unpatched.
cdef struct Hook:
    void *handler  # first: the stub jumps through it
    Function original
    void *stub
    uint64_t index
    int style  # the handler's own options
    int convention  # of a C method
    int nin, nargs
    int dimensions, steps  # how many of each a loop receives
    Py_ssize_t sizes[MAX_OPERANDS]  # item sizes of a loop; places of a BLAS routine's m, n, k
    PyUFuncObject *ready  # the ufunc whose loops are known to be hooked
    int ready_loops

cdef dict hook_indices = {}
cdef list hook_labels = [None]  # plain data, for naming; index 0 is "no hook"
cdef bint out_of_hooks = False


cdef inline Hook *hook_behind(void *pointer) noexcept nogil:
    """The hook whose stub is `pointer`, or NULL."""
    cdef uintptr_t offset = <uintptr_t>pointer - <uintptr_t>wl_narrow_stubs
    if offset >= WL_STUBS * WL_STUB_BYTES:
        offset = <uintptr_t>pointer - <uintptr_t>wl_wide_stubs
    return <Hook *>wl_hooks[offset // WL_STUB_BYTES] if offset < WL_STUBS * WL_STUB_BYTES else NULL


cdef inline void *unhooked(void *pointer) noexcept nogil:
    cdef Hook *hook = hook_behind(pointer)
    return <void *>hook.original if hook else pointer


cdef Hook *hook_for(void *handler, void *original, tuple label) except? NULL:
    """The hook that runs `handler` in place of `original`, or NULL when none is left."""
    global out_of_hooks
    key = (<uintptr_t>handler, <uintptr_t>original, label)
    index = hook_indices.get(key)
    if index is not None:
        return <Hook *>wl_hooks[<int>index]
    if len(hook_labels) == WL_STUBS:
        out_of_hooks = True
        return NULL
    cdef Hook *hook = <Hook *>calloc(1, sizeof(Hook))
    if not hook:
        raise MemoryError
    hook.handler, hook.original, hook.index = handler, <Function>original, len(hook_labels)
    cdef char *stubs = wl_wide_stubs if handler == wl_wide_handler else wl_narrow_stubs
    hook.stub = stubs + hook.index * WL_STUB_BYTES
    publish(&wl_hooks[hook.index], hook)
    hook_labels.append(label)
    hook_indices[key] = hook.index
    return hook


cdef class Patch:
    """A pointer that holds `replacement` while any trace runs, and `original` otherwise."""
    cdef void **where
    cdef void *original
    cdef void *replacement
    cdef uintptr_t sealed_page  # 0 if `where` is writable

cdef dict patches = {}  # by address
cdef bint patched = False


cdef int add_patch(void **where, void *replacement, bint sealed) except -1:
    cdef Patch patch = Patch.__new__(Patch)
    patch.where, patch.original, patch.replacement = where, unhooked(where[0]), replacement
    patch.sealed_page = <uintptr_t>where & -<intptr_t>getpagesize() if sealed else 0
    patches[<uintptr_t>where] = patch
    return 0


cdef inline bint is_planned(void **where) except -1:
    """Whether `where` has a patch, and still holds what that patch was made for."""
    cdef Patch patch = patches.get(<uintptr_t>where)
    return patch is not None and (
        patched or where[0] == patch.original or where[0] == patch.replacement)


cdef Hook *plan_hook(void **where, void *handler, tuple label) except? NULL:
    """Have `where` lead to `handler` from the next write_patches() on."""
    if is_planned(where):
        return hook_behind((<Patch>patches[<uintptr_t>where]).replacement)
    cdef int sealed
    cdef Hook *hook = hook_for(handler, unhooked(where[0]), label)
    if hook:
        wl_locate(where, &sealed)
        add_patch(where, hook.stub, sealed)
    return hook


cdef int write_patches(batch, bint on) except -1:
    """Apply or undo patches. A pointer that another tool has changed stays as that tool set it."""
    cdef Patch patch
    cdef uintptr_t page
    cdef dict unsealed = {}
    for patch in batch:
        if patch.where[0] != (patch.original if on else patch.replacement):
            continue
        if patch.sealed_page:
            page = patch.sealed_page
            if page not in unsealed:
                unsealed[page] = mprotect(<void *>page, 1, PROT_READ | PROT_WRITE) == 0
            if not unsealed[page]:
                continue
        publish(patch.where, patch.replacement if on else patch.original)
    for page in unsealed:
        mprotect(<void *>page, 1, PROT_READ)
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


# A loop has up to two layers over NumPy's own: a replacement, and a stub over that.

cdef dict hooked_ufuncs = {}  # by address: the ufuncs whose loops may be stubs
cdef dict replaced_loops = {}  # (ufunc, index): (original, replacement)


cdef int write_loop(PyUFuncObject *ufunc, int index, void *function) except -1:
    # Some NumPy versions cache the pointer, so it has to go through their API.
    cdef int types[64]
    cdef int i
    for i in range(ufunc.nargs):
        types[i] = ufunc.types[index * ufunc.nargs + i]
    if PyUFunc_ReplaceLoopBySignature(ufunc, <PyUFuncGenericFunction>function, types, NULL) < 0:
        PyErr_Clear()
    return 0


cdef inline bytes loop_types(PyUFuncObject *ufunc, int index):
    return ufunc.types[index * ufunc.nargs:(index + 1) * ufunc.nargs]


cdef int stub_loop(PyUFuncObject *ufunc, int index, void *function, void *handler) except -1:
    """Make loop `index` run `function` through `handler`."""
    cdef bytes types = loop_types(ufunc, index)
    cdef void *data = ufunc.data[index] if ufunc.data else NULL
    label = (ufunc.name.decode("utf-8", "replace"), index, ufunc.nin, types,
             <uintptr_t>function, <uintptr_t>data)
    cdef Hook *hook = hook_for(handler, function, label)
    cdef PyArray_Descr *descr
    cdef int i
    if hook and not hook.nargs:
        hook.nin, hook.nargs, hook.style = ufunc.nin, ufunc.nargs, ufunc.core_enabled
        hook.dimensions, hook.steps = 1, ufunc.nargs
        if ufunc.core_enabled:
            hook.dimensions += ufunc.core_num_dim_ix
            for i in range(ufunc.nargs):
                hook.steps += ufunc.core_num_dims[i]
        for i in range(min(ufunc.nargs, MAX_OPERANDS)):
            if types[i] < NPY_NTYPES_LEGACY:
                descr = PyArray_DescrFromType(types[i])
                hook.sizes[i] = PyDataType_ELSIZE(descr)
                Py_XDECREF(<PyObject *>descr)
    return write_loop(ufunc, index, hook.stub if hook else function)


cdef int hook_loops(PyUFuncObject *ufunc, void *handler) except -1:
    cdef set seen = set()
    cdef int index
    hooked_ufuncs[<uintptr_t>ufunc] = <object>ufunc
    for index in range(ufunc.ntypes):
        types = loop_types(ufunc, index)
        # Of two loops with one signature, NumPy only ever runs or replaces the first.
        if types not in seen and ufunc.functions[index] and not hook_behind(ufunc.functions[index]):
            stub_loop(ufunc, index, ufunc.functions[index], handler)
        seen.add(types)
    return 0


cdef int unhook_loops() except -1:
    cdef PyUFuncObject *ufunc
    cdef int index
    for each in hooked_ufuncs.values():
        ufunc = <PyUFuncObject *>each
        for index in range(ufunc.ntypes):
            if hook_behind(ufunc.functions[index]):
                write_loop(ufunc, index, unhooked(ufunc.functions[index]))
    hooked_ufuncs.clear()
    return 0


cdef PyUFuncObject *with_loop(ufunc, int index) except NULL:
    if Py_TYPE(<PyObject *>ufunc) != &PyUFunc_Type:
        raise TypeError(f"expected a ufunc, not {type(ufunc).__name__}")
    if not 0 <= index < (<PyUFuncObject *>ufunc).ntypes:
        raise IndexError(f"{ufunc.__name__} has no loop {index}")
    return <PyUFuncObject *>ufunc


cdef int write_beneath_stub(PyUFuncObject *ufunc, int index, void *function) except -1:
    cdef Hook *hook = hook_behind(ufunc.functions[index])
    if hook:
        return stub_loop(ufunc, index, function, hook.handler)
    return write_loop(ufunc, index, function)


def loop_address(ufunc, int index):
    """The address of a loop, beneath all of whichloop's patches."""
    current = <uintptr_t>unhooked(with_loop(ufunc, index).functions[index])
    original, replacement = replaced_loops.get((ufunc, index), (current, current))
    return original if current == replacement else current


def replace_loop(ufunc, int index, uintptr_t address):
    """Run the function at `address` in place of a loop, traced or not, until restore_loop()."""
    replaced_loops[ufunc, index] = (loop_address(ufunc, index), address)
    write_beneath_stub(<PyUFuncObject *>ufunc, index, <void *>address)


def restore_loop(ufunc, int index):
    cdef uintptr_t original = loop_address(ufunc, index)
    write_beneath_stub(<PyUFuncObject *>ufunc, index, <void *>original)
    replaced_loops.pop((ufunc, index), None)


def patched_pointers():
    """How many pointers lead into whichloop now. None do outside trace() and accelerate()."""
    cdef Patch patch
    cdef int count = len(hooked_ufuncs) + len(replaced_loops)
    for patch in patches.values():
        count += patch.where[0] == patch.replacement
    return count
