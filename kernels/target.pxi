# Everything that is compiled once for each target and float type.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t, uint64_t

from interface cimport FUNCTIONS, Kernels, Rows, Span

include "vector.pxi"
include "constants/names.pxi"
include "functions/common.pxi"
include "functions/exponential.pxi"
include "functions/logarithm.pxi"
include "functions/power.pxi"
include "functions/piecewise.pxi"
include "functions/hyperbolic.pxi"
include "functions/trigonometric.pxi"
include "functions/arcsine.pxi"
include "functions/arctangent.pxi"
include "sweep.pxi"
include "strides.pxi"
include "softmax.pxi"
include "tiles.pxi"


cdef Py_ssize_t exp_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(exp_core, run, backlog)


cdef Py_ssize_t exp2_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(exp2_core, run, backlog)


cdef Py_ssize_t expm1_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(expm1_core, run, backlog)


cdef Py_ssize_t log_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(log_core, run, backlog)


cdef Py_ssize_t log2_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(log2_core, run, backlog)


cdef Py_ssize_t log10_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(log10_core, run, backlog)


cdef Py_ssize_t log1p_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(log1p_core, run, backlog)


cdef Py_ssize_t sin_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(sin_core, run, backlog)


cdef Py_ssize_t cos_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(cos_core, run, backlog)


cdef Py_ssize_t tan_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(tan_core, run, backlog)


cdef Py_ssize_t arcsin_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(arcsin_core, run, backlog)


cdef Py_ssize_t arccos_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(arccos_core, run, backlog)


cdef Py_ssize_t arctan_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(arctan_core, run, backlog)


cdef Py_ssize_t arctan2_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(arctan2_core, run, backlog)


cdef Py_ssize_t sinh_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(sinh_core, run, backlog)


cdef Py_ssize_t cosh_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(cosh_core, run, backlog)


cdef Py_ssize_t tanh_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(tanh_core, run, backlog)


cdef Py_ssize_t power_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(power_core, run, backlog)


cdef Py_ssize_t erf_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(erf_core, run, backlog)


cdef Py_ssize_t expit_sweep(const Run *run, Backlog *backlog) noexcept nogil:
    return sweep(expit_core, run, backlog)


cdef Kernels table
cdef int listed = 0


cdef void add(const char *name, int arguments, Sweep hot, Rare rare) noexcept:
    global listed
    table.names[listed] = name
    table.arguments[listed] = arguments
    functions[listed] = Function(hot, rare, arguments == 2)
    listed += 1


add("exp", 1, exp_sweep, exp_rare)
add("exp2", 1, exp2_sweep, exp2_rare)
add("expm1", 1, expm1_sweep, exp_rare)
add("log", 1, log_sweep, log_rare)
add("log2", 1, log2_sweep, log2_rare)
add("log10", 1, log10_sweep, log10_rare)
add("log1p", 1, log1p_sweep, log1p_rare)
add("sin", 1, sin_sweep, sin_rare)
add("cos", 1, cos_sweep, cos_rare)
add("tan", 1, tan_sweep, tan_rare)
add("arcsin", 1, arcsin_sweep, arcsin_rare)
add("arccos", 1, arccos_sweep, arcsin_rare)
add("arctan", 1, arctan_sweep, NULL)
add("arctan2", 2, arctan2_sweep, arctan2_rare)
add("sinh", 1, sinh_sweep, sinh_rare)
add("cosh", 1, cosh_sweep, cosh_rare)
add("tanh", 1, tanh_sweep, NULL)
add("power", 2, power_sweep, power_rare)
add("erf", 1, erf_sweep, NULL)
add("expit", 1, expit_sweep, expit_rare)

table.vector_bytes = VECTOR_BYTES
table.contiguous = contiguous
table.aligning = aligning
table.strided = strided
table.constant = constant
table.sequential = sequential
table.softmax = softmax
kernels = PyCapsule_New(&table, "whichloop.kernels", NULL)
