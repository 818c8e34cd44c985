# cython: cdivision=True, wraparound=False, binding=False, auto_pickle=False
"""The recorder: hooks that time NumPy's ops, and the totals and ring that they write to.

It is one extension module, so that the C compiler can inline a whole traced call, in several
parts. Each part uses only those above it. No hook runs Python bytecode: a signal handler, a thread
switch or another profiler would see it.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.stdint cimport int64_t, intptr_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset, strchr, strcmp, strstr
from posix.mman cimport (
    MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, mprotect, munmap,
)
from posix.time cimport CLOCK_MONOTONIC, CLOCK_REALTIME, clock_gettime, timespec

from whichloop.emit cimport Path

import gc
import sys
import threading
from _pickle import dumps, loads
from contextvars import ContextVar

include "recorder/externs.pxi"

_import_array()
_import_umath()

include "recorder/patches.pxi"
include "recorder/sites.pxi"
include "recorder/calls.pxi"
include "recorder/labels.pxi"
include "recorder/operands.pxi"
include "recorder/blas_threads.pxi"
include "recorder/samples.pxi"
include "recorder/ledger.pxi"
include "recorder/memory.pxi"
include "recorder/watch.pxi"
include "recorder/finish.pxi"
include "recorder/repeats.pxi"
include "recorder/ufuncs.pxi"
include "recorder/discovery.pxi"
include "recorder/functions.pxi"
include "recorder/indexing.pxi"
include "recorder/blas.pxi"
include "recorder/emit.pxi"
include "recorder/calibration.pxi"
include "recorder/recording.pxi"
