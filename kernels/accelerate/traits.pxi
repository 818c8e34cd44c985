# What depends on NumPy's version, build or CPU. whichloop/kernels/_traits.py finds it out, and a
# fast path that rests on a missing trait steps aside.

cdef struct Traits:
    bint known_array_layout  # of array and scalar objects, so that we can fill them in
    bint libc_allocator  # NumPy's free() takes blocks from posix_memalign()
    bint huge_pages
    bint ellipsis_out  # `out=...` is allowed
    bint ties_take_second  # in minimum and maximum, of 0.0 and -0.0
    bint clip_keeps_ties
    bint power_takes_sqrt  # for a constant exponent of 0.5
    bint sums_match  # along rows that fit NumPy's buffer, and down columns
    bint long_sums_match  # along longer rows too

cdef Traits traits


def set_traits(dict found):
    global traits
    traits = found


# NumPy 2.0 and 2.1 can be switched back to their old rules for Python's numbers, at any time.
cdef bint weak_promotion = True
cdef object promotion_state = getattr(_multiarray_umath, "_get_promotion_state", None)

ctypedef PyObject *(*Binary)(PyObject *, PyObject *) noexcept


cdef void read_promotion_state() noexcept:
    global weak_promotion
    weak_promotion = promotion_state() == "weak"


cdef PyObject *on_set_promotion_state(PyObject *module, PyObject *state, void *c, void *d, void *e,
                                      Replaced *hook) noexcept:
    cdef PyObject *result = (<Binary>hook.original)(module, state)
    if result:
        read_promotion_state()
    return result


cdef int follow_promotion_state(patches) except -1:
    if promotion_state:
        read_promotion_state()
        patches.replace_method(
            _multiarray_umath._set_promotion_state, <uintptr_t>on_set_promotion_state)
    return 0


def raw_allocator_is_libc():
    """A block that Python's raw allocator has just taken back is then the next that libc gives."""
    cdef void *block = PyMem_RawMalloc(1000)
    cdef uintptr_t address = <uintptr_t>block
    PyMem_RawFree(block)
    cdef volatile uintptr_t hidden = <uintptr_t>malloc  # or the compiler would drop the call
    block = (<void *(*)(size_t) noexcept nogil>hidden)(1000)
    cdef bint is_same = <uintptr_t>block == address
    free(block)
    return is_same


def array_layout_is_known():
    """Whether an array is just the fields that we fill, with its shape and strides in one block."""
    sample = np.empty((2, 3))
    cdef Array *array = <Array *>sample
    return (
        PyArray_Type.tp_basicsize == sizeof(Array) and not PyArray_Type.tp_itemsize
        and not gc.is_tracked(sample) and array.strides == array.dimensions + 2
        and array.mem_handler != NULL
        and all([each.type.__basicsize__ <= sizeof(PyObject) + max(each.itemsize, 8)
                 for each in dtypes])
    )
