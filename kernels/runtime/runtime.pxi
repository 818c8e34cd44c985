# The module that joins the targets' kernels to NumPy. The build appends the lists of kernels.
#
# It is one module, so that the C compiler can inline a whole direct call.

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.float cimport DBL_MAX, DBL_MIN, FLT_MAX, FLT_MIN
from libc.math cimport INFINITY, NAN, fabs, isfinite, isnan
from libc.stdint cimport (
    int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t,
)
from libc.stdlib cimport calloc, free, labs, malloc
from libc.string cimport memchr, memcpy, memmove, memset
from whichloop.emit cimport Loop as TracedLoop
from whichloop.emit cimport (
    Path, begin_loop, declare, end_loop, import_emit, loop_for, tracing, withdraw,
)

from interface cimport (
    FUNCTIONS, KERNELS, OPERANDS, OUT, X, Y, Z, Kernel, Loop, MathKernels, Rows, Runner, Span, Tile,
)
from patching cimport Replaced

import gc
import sys

import numpy as np
from numpy._core import _multiarray_umath

from whichloop import _recorder

cnp.import_array()
cnp.import_ufunc()
import_emit()

include "runtime/externs.pxi"
include "runtime/flags.pxi"
include "runtime/targets.pxi"
include "runtime/kinds.pxi"
include "runtime/threads.pxi"
include "runtime/plans.pxi"
include "runtime/driver.pxi"
include "runtime/masked.pxi"
include "runtime/ufuncs.pxi"

include "accelerate/traits.pxi"
include "accelerate/counts.pxi"
include "accelerate/pool.pxi"
include "accelerate/arrays.pxi"
include "accelerate/operands.pxi"
include "accelerate/loops.pxi"
include "accelerate/signatures.pxi"
include "accelerate/results.pxi"
include "accelerate/elementwise.pxi"
include "accelerate/scalars.pxi"
include "accelerate/maths.pxi"
include "accelerate/reduction_plans.pxi"
include "accelerate/reductions.pxi"
include "accelerate/products.pxi"
include "accelerate/where.pxi"
include "accelerate/wrappers.pxi"
include "accelerate/selections.pxi"
include "accelerate/indexing.pxi"
include "accelerate/creation.pxi"
include "accelerate/blocks.pxi"
