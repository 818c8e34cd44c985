# A kernel stands for NumPy's own loop only. Another tool, such as mkl_umath, may put its own there.

cdef extern from "<dlfcn.h>":
    ctypedef struct Dl_info:
        void *dli_fbase
    int dladdr(const void *, Dl_info *)

cdef struct LoopCheck:
    Loop seen
    bint is_numpys


cdef void check_loop(LoopCheck *check, UFunc *ufunc, int index) noexcept:
    cdef Dl_info loop, numpy
    cdef uintptr_t address
    try:
        address = _recorder.loop_address(<object>ufunc, index)
    except MemoryError:
        check.seen, check.is_numpys = NULL, False
        return
    check.seen = ufunc.functions[index]
    check.is_numpys = (dladdr(<void *>address, &loop) and dladdr(&PyArray_Type, &numpy)
                       and loop.dli_fbase == numpy.dli_fbase)


cdef inline bint has_numpys_loop(const LoopCheck *check, UFunc *ufunc, int index) noexcept:
    if unlikely(ufunc.functions[index] != check.seen):
        check_loop(<LoopCheck *>check, ufunc, index)
    return check.is_numpys
