# The start of an arithmetic module, which is compiled once for each target. The build appends the
# kernels of operations.py.

from cpython.pycapsule cimport PyCapsule_New
from cython cimport floating
from libc.math cimport fabs, sqrt
from libc.stdint cimport (
    int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
)
from libc.string cimport memcpy, memmove

from interface cimport KERNELS, OUT, X, Y, Z, Kernel, Tile

ctypedef fused integer:
    int8_t
    int16_t
    int32_t
    int64_t

# Variables, since Clang turns a test for these constants back into a comparison of floats.
cdef uint32_t minus_infinity_32 = 0xff800000U
cdef uint64_t minus_infinity_64 = 0xfff0000000000000ULL


cdef inline bint is_minus_infinity(const floating *x) noexcept nogil:
    """By its bits: the compiler may make `==` a comparison that raises a flag for NaN."""
    if floating is float:
        return (<const uint32_t *>x)[0] == minus_infinity_32
    else:
        return (<const uint64_t *>x)[0] == minus_infinity_64


include "simd/lanes.pxi"
include "loops/map.pxi"
include "loops/reduce.pxi"

cdef Kernel table[KERNELS]
kernels = PyCapsule_New(table, "whichloop.kernels", NULL)
