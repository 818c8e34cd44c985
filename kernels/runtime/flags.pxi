# Floating-point exception flags, as NumPy reads and reports them.

cdef extern from "<fenv.h>" nogil:
    """
    #define REPORTED (FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID)
    #ifdef __SSE2__
    #include <xmmintrin.h>
    #define vector_flags() (_mm_getcsr() & REPORTED)
    #else
    #define vector_flags() fetestexcept(REPORTED)
    #endif
    """
    ctypedef struct fenv_t:
        pass
    int FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INVALID, REPORTED
    int vector_flags()
    int fetestexcept(int)
    int feclearexcept(int)
    int feraiseexcept(int)
    int fegetenv(fenv_t *)
    int fesetenv(const fenv_t *)


cdef inline int take_flags(bint only_vector=False) noexcept nogil:
    """Read and clear them. Arithmetic kernels raise none in the x87 unit, which is slow to ask."""
    cdef int flags = vector_flags() if only_vector else fetestexcept(REPORTED)
    if unlikely(flags):
        feclearexcept(REPORTED)
    return flags


cdef PyObject *report_flags(const char *name, int flags, PyObject *result) noexcept:
    """Warn, raise or call, as np.errstate says. Returns `result`, or drops it and returns NULL."""
    cdef int errors = (
        (NPY_FPE_DIVIDEBYZERO if flags & FE_DIVBYZERO else 0)
        | (NPY_FPE_OVERFLOW if flags & FE_OVERFLOW else 0)
        | (NPY_FPE_UNDERFLOW if flags & FE_UNDERFLOW else 0)
        | (NPY_FPE_INVALID if flags & FE_INVALID else 0)
    )
    if result and PyUFunc_GiveFloatingpointErrors(name, errors) < 0:
        Py_DECREF(result)
        return NULL
    return result
