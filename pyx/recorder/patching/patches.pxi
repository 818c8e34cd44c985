# The owners of patches. Each belongs to one layer, and they come and go in any order.

cdef tuple INDEXING_METHODS = ("__getitem__", "__setitem__")
cdef list patch_owners = []  # those that have patches


@cython.final
cdef class Patches:
    """Functions put in place of NumPy's, beneath any trace, each at once and until undo().

    A function is given by its address, and is called as pyx/patching.pxd says. Each distinct
    function and context uses up a hook for good, so a context should be the same every time.
    Each method returns the addresses of the functions that lie beneath all of our layers.
    """

    cdef int layer
    cdef bint applied
    cdef dict pointers  # Patch by address
    cdef Patch loops  # linked, since a growing list would call malloc during a trace

    def __cinit__(self):
        self.layer, self.applied, self.pointers = ACCELERATION, True, {}

    def __init__(self):
        check_ufunc_layout()

    def replace_pointer(self, uintptr_t address, uintptr_t function, uintptr_t context=0):
        """Replace the function that `address` points to. It may take up to five arguments."""
        self.add(<void **>address, <void *>function, None, <void *>context)
        return <uintptr_t>unhooked((<void **>address)[0])

    def replace_slot(self, type kind not None, uintptr_t address, str name, uintptr_t function,
                     uintptr_t context=0):
        """The same for a slot of `kind`, and for the special method `name` if that wraps it."""
        self.add_slot(
            <PyTypeObject *>kind, <void **>address, name, <void *>function, None, <void *>context)
        return <uintptr_t>unhooked((<void **>address)[0])

    def replace_call(self, ufunc, uintptr_t function, uintptr_t context=0):
        """Replace a ufunc's vectorcall."""
        address = <uintptr_t>&as_ufunc(ufunc).vectorcall
        original = self.replace_pointer(address, function, context)
        if address in self.pointers:
            (<Patch>self.pointers[address]).ufunc = ufunc
        return original

    def replace_loop(self, ufunc, int index, uintptr_t function, uintptr_t context=0):
        cdef void *original = unhooked(with_loop(ufunc, index).functions[index])
        self.add_loop(
            ufunc, index, hook_for(<void *>function, original, None, <void *>context, self.layer))
        return <uintptr_t>original

    def replace_method(self, method, uintptr_t function, uintptr_t context=0):
        """Replace the C function of a builtin or a method descriptor, whose calling convention
        method_flags() gives."""
        method_flags(method)
        cdef void *original = unhooked(definition_of(method).ml_meth)
        self.add_method(definition_of(method),
                        hook_for(<void *>function, original, None, <void *>context, self.layer))
        return <uintptr_t>original

    def replace_indexing(self, uintptr_t getitem, uintptr_t setitem, uintptr_t context=0):
        """Replace the indexing of ndarray and of its subclasses. 0 leaves a slot as it is."""
        self.add_indexing(<void *>getitem, None, <void *>setitem, None, <void *>context)
        cdef PyMappingMethods *slots = PyArray_Type.tp_as_mapping
        return <uintptr_t>unhooked(slots.mp_subscript), <uintptr_t>unhooked(slots.mp_ass_subscript)

    def replace_allocator(self, uintptr_t malloc, uintptr_t calloc, uintptr_t realloc,
                          uintptr_t free, uintptr_t context=0):
        """Replace the functions of NumPy's default data allocator. 0 leaves one as it is."""
        cdef PyDataMemAllocator *allocator = default_allocator()
        # Threads without the GIL allocate too, so what takes blocks back comes first.
        self.add(<void **>&allocator.free, <void *>free, None, <void *>context)
        self.add(<void **>&allocator.realloc, <void *>realloc, None, <void *>context)
        self.add(<void **>&allocator.calloc, <void *>calloc, None, <void *>context)
        self.add(<void **>&allocator.malloc, <void *>malloc, None, <void *>context)
        return (<uintptr_t>unhooked(allocator.malloc), <uintptr_t>unhooked(allocator.calloc),
                <uintptr_t>unhooked(allocator.realloc), <uintptr_t>unhooked(allocator.free))

    def undo(self):
        """Take every function out again. The object can then be used anew."""
        self.suspend()
        self.pointers.clear()
        self.applied = True
        if self in patch_owners:
            patch_owners.remove(self)

    cdef int register(self) except -1:
        if self not in patch_owners:
            patch_owners.append(self)
        return 0

    cdef bint add(self, void **address, void *function, label, void *context=NULL,
                  bint is_wide=False, bint is_inherited=False) except -1:
        if not function or <uintptr_t>address in self.pointers:
            return False
        cdef Hook *hook = hook_for(
            function, unhooked(address[0]), label, context, self.layer, is_wide)
        return self.add_hook(address, hook, is_inherited)

    cdef bint add_hook(self, void **address, Hook *hook, bint is_inherited=False) except -1:
        if not hook or <uintptr_t>address in self.pointers:
            return False
        cdef Patch patch = Patch.__new__(Patch)
        cdef int sealed
        self.register()
        wl_locate(address, &sealed)
        patch.address, patch.hook, patch.is_inherited = address, hook, is_inherited
        patch.sealed_page = <uintptr_t>address & -<intptr_t>getpagesize() if sealed else 0
        self.pointers[<uintptr_t>address] = patch
        if self.applied and not self.would_hide_another(patch):
            unsealed = {}
            patch.apply(<PyObject *>self, unsealed)
            seal(unsealed)
        return True

    cdef bint would_hide_another(self, Patch patch) except -1:
        """Whether another tool has covered a higher layer, so that we cannot get beneath that."""
        cdef Hook *top = hook_behind(patch.read())
        cdef Patches other
        for other in patch_owners:
            if (other.layer > self.layer and other.applied
                    and <uintptr_t>patch.address in other.pointers):
                return not top or top.layer <= self.layer
        return False

    cdef int add_loop(self, ufunc, int index, Hook *hook) except -1:
        cdef Patch patch = Patch.__new__(Patch)
        if hook:
            self.register()
            patch.ufunc, patch.loop, patch.hook, patch.next = ufunc, index, hook, self.loops
            self.loops = patch
            patch.apply(<PyObject *>self, None)
        return 0

    cdef int add_method(self, PyMethodDef *definition, Hook *hook) except -1:
        self.add_slot(&PyCFunction_Type, <void **>&PyCFunction_Type.tp_hash, "__hash__",
                      <void *>on_hash, None, NULL)
        return self.add_hook(<void **>&definition.ml_meth, hook)

    cdef int add_slot(self, PyTypeObject *kind, void **address, str name, void *function, label,
                      void *context) except -1:
        """Patch a type's slot, and the special method that wraps it."""
        if self.add(address, function, label, context, False, name in INDEXING_METHODS):
            wrapper = (<object>kind).__dict__.get(name)
            if Py_TYPE(<PyObject *>wrapper) == &PyWrapperDescr_Type:
                self.add(&(<PyWrapperDescrObject *>wrapper).d_wrapped, function, label, context)
        return 0

    cdef int add_indexing(self, void *getitem, get_label, void *setitem, set_label,
                          void *context) except -1:
        cdef PyMappingMethods *slots = PyArray_Type.tp_as_mapping
        self.add_slot(&PyArray_Type, <void **>&slots.mp_subscript, "__getitem__", getitem,
                      get_label, context)
        return self.add_slot(&PyArray_Type, <void **>&slots.mp_ass_subscript, "__setitem__",
                             setitem, set_label, context)

    cdef int remove(self, void **address) except -1:
        cdef Patch patch = self.pointers.pop(<uintptr_t>address, None)
        if patch is not None:
            unsealed = {}
            patch.undo(<PyObject *>self, unsealed)
            seal(unsealed)
        return 0

    cdef int resume(self) except -1:
        cdef Patch patch
        cdef dict unsealed = {}
        self.applied = True
        for patch in self.pointers.values():
            patch.apply(<PyObject *>self, unsealed)
        return seal(unsealed)

    cdef int suspend(self) except -1:
        """Undo all, last first, and keep all but the loops for resume()."""
        cdef Patch patch
        cdef dict unsealed = {}
        self.applied = False
        while self.loops is not None:
            patch, self.loops = self.loops, self.loops.next
            patch.undo(<PyObject *>self, None)
        for patch in reversed(self.pointers.values()):
            patch.undo(<PyObject *>self, unsealed)
        retire_hooks(<PyObject *>self)
        return seal(unsealed)


def method_flags(method):
    """The METH_ flags of a builtin or a method descriptor."""
    cdef PyMethodDef *definition = definition_of(method)
    if not definition or definition.ml_flags & METH_METHOD:
        raise TypeError(f"{method!r} is not a C function that can be replaced")
    return definition.ml_flags


def patched_pointers():
    """How many pointers lead into whichloop now. None do outside trace() and accelerate()."""
    cdef Patches owner
    cdef Patch patch
    cdef int count = 0
    for owner in patch_owners:
        for patch in owner.pointers.values():
            count += hook_behind(patch.read()) != NULL
        patch = owner.loops
        while patch is not None:
            count, patch = count + 1, patch.next
    return count
