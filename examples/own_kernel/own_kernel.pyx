"""Another author's kernels, which tell whichloop the path that each call took.

Build with `python setup.py build_ext --inplace`.
"""

cimport numpy as cnp
from whichloop.emit cimport Path, begin, declare, end, import_emit

cnp.import_ufunc()
import_emit()

# The recorder keeps pointers to these, so they live at module level.
cdef Path RELU_CONTIGUOUS = Path("relu_loop", "baseline", "contiguous", "any", "scalar")
cdef Path RELU_STRIDED = Path("relu_loop", "baseline", "strided", "any", "scalar")
cdef Path EARLY_EXIT = Path("first_negative", "baseline", "found", "any", "scalar")
cdef Path FULL_SCAN = Path("first_negative", "baseline", "not found", "any", "scalar")


# A ufunc is traced like any other. Its loop only has to declare.
cdef void relu_loop(
    char **args, cnp.npy_intp *shape, cnp.npy_intp *steps, void *data
) noexcept nogil:
    cdef double *x = <double *>args[0]
    cdef double *out = <double *>args[1]
    cdef cnp.npy_intp i
    if steps[0] == steps[1] == sizeof(double):
        declare(&RELU_CONTIGUOUS)
        for i in range(shape[0]):
            out[i] = max(x[i], 0)
    else:
        declare(&RELU_STRIDED)
        for i in range(shape[0]):
            x, out = <double *>(args[0] + i * steps[0]), <double *>(args[1] + i * steps[1])
            out[0] = max(x[0], 0)


cdef cnp.PyUFuncGenericFunction[1] LOOPS = [<cnp.PyUFuncGenericFunction>relu_loop]
cdef char[2] TYPES = [cnp.NPY_DOUBLE, cnp.NPY_DOUBLE]
relu = cnp.PyUFunc_FromFuncAndData(LOOPS, NULL, TYPES, 1, 1, 1, cnp.PyUFunc_None, "relu", "", 0)


# A plain function becomes an op between begin() and end().
def first_negative(x):
    """The index of the first negative element of a float64 vector, or None."""
    cdef const double[:] values
    cdef Py_ssize_t i
    cdef int token = begin("first_negative")
    try:
        values = x
        for i in range(len(values)):
            if values[i] < 0:
                declare(&EARLY_EXIT)
                return i
        declare(&FULL_SCAN)
    finally:
        end(token, (x,), None)
