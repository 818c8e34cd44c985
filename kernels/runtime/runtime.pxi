# The module that joins the targets' kernels to NumPy. The build appends the maths functions.

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, labs
from whichloop.emit cimport Path, declare, import_emit

from interface cimport FUNCTIONS, Loop, MathKernels, Rows, Runner, Span

import sys

import numpy as np

from whichloop import _recorder

cnp.import_array()
cnp.import_ufunc()
import_emit()

include "runtime/targets.pxi"
include "runtime/threads.pxi"
include "runtime/ufuncs.pxi"
include "accelerate/maths.pxi"
include "accelerate/blocks.pxi"
