# One patched pointer. Our hooks on it form a chain in order of layer, each passing calls on to the
# next. The chain ends at the first function that is not ours, and nothing beneath that is touched.

from posix.mman cimport mprotect


@cython.final
@cython.no_gc
cdef class Patch:
    cdef void **address  # NULL for a loop, since a ufunc's table moves when it grows
    cdef object ufunc  # kept alive while its pointer is patched
    cdef int loop
    cdef Hook *hook  # the one last put in the chain
    cdef uintptr_t sealed_page  # 0 if the pointer is writable
    cdef bint is_inherited  # by ndarray's subclasses
    cdef Patch next

    cdef inline void *read(self) noexcept:
        if self.address:
            return self.address[0]
        return (<PyUFuncObject *>self.ufunc).functions[self.loop]

    cdef int write(self, void *pointer, dict unsealed) except -1:
        """`unsealed` collects the pages that seal() must make read-only again."""
        cdef void *old = self.read()
        if pointer == old:
            return 0
        if not self.address:
            return write_loop(<PyUFuncObject *>self.ufunc, self.loop, pointer)
        if self.sealed_page:
            page = self.sealed_page
            if page not in unsealed:
                unsealed[page] = mprotect(<void *>self.sealed_page, 1, PROT_READ | PROT_WRITE) == 0
            if not unsealed[page]:
                return 0
        publish(self.address, pointer)
        if self.is_inherited:
            retarget_subclasses(<type>&PyArray_Type, old, pointer)
        return 0

    cdef void *chain_with(self, void *pointer, PyObject *owner) except? NULL:
        cdef Hook *top = hook_behind(pointer)
        if top and (not top.owner or top.owner == owner):  # another tool put an old stub back
            return self.chain_with(<void *>top.original, owner)
        if top and top.layer > self.hook.layer:
            return relink(top, self.chain_with(<void *>top.original, owner))
        cdef Hook *hook = hook_over(self.hook, pointer)
        if not hook:
            return pointer
        self.hook = hook
        return activate(hook, owner)

    cdef int apply(self, PyObject *owner, dict unsealed) except -1:
        return self.write(self.chain_with(self.read(), owner), unsealed)

    cdef int undo(self, PyObject *owner, dict unsealed) except -1:
        self.write(chain_without(self.read(), owner), unsealed)
        if self.is_inherited and not hook_behind(self.read()) and (
                self.read() != unhooked(self.hook.stub)):
            # Another tool has taken ndarray's slot, and left the subclasses' copies to us.
            retarget_subclasses(<type>&PyArray_Type, self.hook.stub, <void *>self.hook.original)
        return 0


cdef void *relink(Hook *top, void *beneath) except? NULL:
    cdef Hook *hook = hook_over(top, beneath)
    return activate(hook, top.owner) if hook else top.stub


cdef void *chain_without(void *pointer, PyObject *owner) except? NULL:
    cdef Hook *top = hook_behind(pointer)
    if not top:
        return pointer
    cdef void *beneath = chain_without(<void *>top.original, owner)
    return beneath if not top.owner or top.owner == owner else relink(top, beneath)


cdef int seal(dict unsealed) except -1:
    for page in unsealed:
        mprotect(<void *><uintptr_t>page, 1, PROT_READ)
    return 0
