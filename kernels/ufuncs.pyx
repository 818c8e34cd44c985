# cython: cdivision=True, auto_pickle=False
"""The kernels as ufuncs: picks each call's stride branch and size path on the current target."""

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdlib cimport calloc, labs
from numpy cimport npy_intp
from whichloop.emit cimport Path, declare, import_emit

from interface cimport FUNCTIONS, Kernels, Rows, Span

cdef extern from "Python.h":
    void no_memory "PyErr_NoMemory"()  # NumPy looks for an exception after each loop

cnp.import_array()
cnp.import_ufunc()
import_emit()

ctypedef void (*Loop)(char **, const npy_intp *, const npy_intp *, void *) noexcept nogil
ctypedef void (*Runner)(int, const Span *) noexcept nogil

# A slot is one function in one float type: 2 * function, plus 1 for float64.
cdef enum:
    SLOTS = 2 * (FUNCTIONS + 2)
    MEDIUM_BYTES = 1 << 14  # of output: aligning the stores pays from here
    LARGE_BYTES = 1 << 24   # the operands would not fit a last-level cache

cdef enum Branch:
    CONTIGUOUS, IN_PLACE, STRIDED, REVERSED, BROADCAST, SEQUENTIAL, BRANCHES

cdef enum Size:
    SHORT, MEDIUM, LARGE, THREADED, SIZES

cdef const char *BRANCH_NAMES[BRANCHES]
BRANCH_NAMES[:] = ["contiguous", "in place", "strided", "reversed", "broadcast", "sequential"]
cdef const char *SIZE_NAMES[SIZES]
SIZE_NAMES[:] = ["short", "medium", "large", "threaded"]

cdef struct Target:
    const Kernels *kernels[2]
    Path paths[SLOTS][<int>BRANCHES][<int>SIZES]

# Targets, and the strings in their paths, are never freed: a call or a trace may still hold them.
cdef const Target *current = NULL
cdef list kept = []
cdef char[4] UNARY_TYPES = [cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE]
cdef char[6] BINARY_TYPES = [
    cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_FLOAT, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE, cnp.NPY_DOUBLE
]
cdef Loop loops[SLOTS]
cdef void *slot_numbers[SLOTS]

include "threads.pxi"
include "dispatch.pxi"
include "stand_ins.pxi"
include "blocks.pxi"


cdef const char *keep(str text) except NULL:
    cdef bytes encoded = text.encode()
    kept.append(encoded)
    return encoded


cdef list names_in(const Kernels *kernels):
    return [kernels.names[i].decode() for i in range(FUNCTIONS)] + ["softmax", "log_softmax"]


def load_target(str name, float32, float64):
    """Join a target's two capsules into a handle for select_target()."""
    cdef Target *target = <Target *>calloc(1, sizeof(Target))
    if target == NULL:
        raise MemoryError
    target.kernels[0] = <Kernels *>PyCapsule_GetPointer(float32, "whichloop.kernels")
    target.kernels[1] = <Kernels *>PyCapsule_GetPointer(float64, "whichloop.kernels")
    cdef Path path
    cdef int slot, branch, size
    path.target = keep(name)
    path.ran = keep(f"simd{8 * target.kernels[0].vector_bytes}")
    names = names_in(target.kernels[0])
    for slot in range(SLOTS):
        path.symbol = keep(f"{names[slot // 2]}_float{64 if slot % 2 else 32}")
        for branch in range(<int>BRANCHES):
            for size in range(<int>SIZES):
                path.branch, path.size_path = BRANCH_NAMES[branch], SIZE_NAMES[size]
                target.paths[slot][branch][size] = path
    return <size_t>target


def select_target(size_t handle):
    global current
    current = <Target *>handle


def function_names():
    """In slot order. A target must have been selected."""
    return names_in(current.kernels[0])


def make_ufunc(str name, str doc):
    cdef int function = function_names().index(name), slot
    cdef bint by_rows = function >= FUNCTIONS
    cdef int arguments = 1 if by_rows else current.kernels[0].arguments[function]
    for slot in range(2 * function, 2 * function + 2):
        loops[slot] = rows_loop if by_rows else elementwise_loop
        slot_numbers[slot] = <void *><size_t>slot
    return cnp.PyUFunc_FromFuncAndDataAndSignature(
        <cnp.PyUFuncGenericFunction *>&loops[2 * function], &slot_numbers[2 * function],
        &BINARY_TYPES[0] if arguments == 2 else &UNARY_TYPES[0], 2, arguments, 1,
        cnp.PyUFunc_None, <char *>keep(name), <char *>keep(doc), 0,
        <char *>"(n)->(n)" if by_rows else <char *>NULL,
    )
