# The start of a maths module, which is compiled once for each target and float type. The build
# appends the functions of functions.py.

from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

from interface cimport FUNCTIONS, MathKernels, Rows, Span

include "simd/vector.pxi"
include "math/constants/names.pxi"
include "math/common.pxi"
include "math/reduction.pxi"
include "loops/contiguous.pxi"
include "loops/strided.pxi"
include "math/softmax.pxi"
include "loops/softmax_tiles.pxi"
include "math/complex_exponential.pxi"
include "loops/complex.pxi"

cdef MathKernels table
table.vector_bytes = VECTOR_BYTES
table.contiguous = contiguous
table.aligned_stores = aligned_stores
table.strided = strided
table.constant = constant
table.sequential = sequential
table.complex_exp = complex_exp
table.complex_absolute = complex_absolute
table.softmax = softmax
kernels = PyCapsule_New(&table, "whichloop.kernels", NULL)
