# cython: cdivision=True, wraparound=False, binding=False, auto_pickle=False
"""The recorder: hooks that time NumPy's ops, and the totals and ring that they write to.

It is one extension module, so that the C compiler can inline a whole traced call, in several
parts. Each part uses only those above it, and keeps its state in one struct or object. No hook
runs Python bytecode: a signal handler, a thread switch or another profiler would see it.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.stdint cimport int64_t, intptr_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.stdio cimport snprintf
from libc.string cimport memchr, memcmp, memcpy, memset, strchr, strcmp, strlen, strrchr, strstr
from posix.time cimport (
    CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME, CLOCK_THREAD_CPUTIME_ID,
    clock_gettime, timespec,
)

from whichloop.emit cimport Path

import _signal
import _thread
import gc
import posix
import sys
import threading
from contextvars import ContextVar

include "recorder/externs.pxi"

# What depends on the CPU, the system or the interpreter's version.
include "recorder/platform/externs.pxi"
include "recorder/platform/numpy.pxi"
include "recorder/platform/arena.pxi"
include "recorder/platform/heap.pxi"
include "recorder/platform/libraries.pxi"

# Putting functions in place of others, for tracing and for acceleration.
include "recorder/patching/hooks.pxi"
include "recorder/patching/targets.pxi"
include "recorder/patching/layers.pxi"
include "recorder/patching/patches.pxi"

# Where a thread is.
include "recorder/core/sites.pxi"
include "recorder/core/calls.pxi"
include "recorder/core/labels.pxi"

# Stacks and sampled time, which rows refer to.
include "recorder/sampler/externs.pxi"
include "recorder/sampler/store.pxi"
include "recorder/sampler/copies.pxi"
include "recorder/sampler/stacks.pxi"
include "recorder/sampler/accounts.pxi"

# From a call to a row and an event.
include "recorder/core/operands.pxi"
include "recorder/core/keywords.pxi"
include "recorder/core/typical.pxi"
include "recorder/core/keys.pxi"
include "recorder/core/totals.pxi"
include "recorder/core/faults.pxi"
include "recorder/core/watches.pxi"
include "recorder/core/finish.pxi"
include "recorder/core/repeats.pxi"
include "recorder/core/bursts.pxi"

# What is hooked.
include "recorder/hooks/tracing.pxi"
include "recorder/hooks/allocator.pxi"
include "recorder/hooks/loops.pxi"
include "recorder/hooks/ufuncs.pxi"
include "recorder/hooks/minmax.pxi"
include "recorder/hooks/discovery.pxi"
include "recorder/hooks/functions.pxi"
include "recorder/hooks/indexing.pxi"
include "recorder/hooks/blas.pxi"
include "recorder/hooks/blas_imports.pxi"
include "recorder/hooks/emit.pxi"
include "recorder/hooks/calibration.pxi"

# Taking samples.
include "recorder/sampler/threads.pxi"
include "recorder/sampler/signals.pxi"
include "recorder/sampler/frees.pxi"
include "recorder/sampler/watcher.pxi"
include "recorder/sampler/control.pxi"
include "recorder/sampler/reading.pxi"

include "recorder/hooks/install.pxi"
include "recorder/recording.pxi"
