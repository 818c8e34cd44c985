# cython: cdivision=True
"""See which instructions a thread executes: step the start of a loop, and sample the rest."""

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdio cimport FILE, fclose, fgets, fopen, sscanf
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy

include "observer/api.pxi"
include "observer/state.pxi"
include "observer/sampling.pxi"
include "observer/stepping.pxi"
include "observer/watches.pxi"
include "observer/replay.pxi"

cdef ObserverApi functions = ObserverApi(
    open_watch, find, enter, leave, pause, resume, take_lost_ns, close_watch, result, traps_now_ns)
api = PyCapsule_New(&functions, "whichloop.native._observer.api", NULL)
cnp.import_array()
if traps_init(on_trap):
    raise ImportError("no thread-local key is left for the observer")
