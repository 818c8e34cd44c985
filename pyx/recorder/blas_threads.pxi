# How many threads a BLAS library may use. It is asked when a call is described, not when the trace
# is read, since programs limit it for a while.

from posix.dlfcn cimport RTLD_LAZY, dlclose, dlopen, dlsym

cdef extern from "<dlfcn.h>":
    enum: RTLD_NOLOAD

ctypedef int (*ThreadCounter)() noexcept nogil

cdef tuple thread_counter_names = (
    b"scipy_openblas_get_num_threads64_", b"scipy_openblas_get_num_threads",
    b"openblas_get_num_threads64_", b"openblas_get_num_threads", b"flexiblas_get_num_threads",
    b"MKL_Get_Max_Threads", b"bli_thread_get_num_threads",
)
cdef dict thread_counters = {}  # by the index of a routine's hook; 0 where the library has none


cdef uintptr_t find_thread_counter(Hook *routine) noexcept:
    cdef int sealed
    cdef const char *path = wl_locate(<void *>routine.original, &sealed)
    cdef void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD) if path else NULL
    cdef void *counter = NULL
    if library:
        for name in thread_counter_names:
            counter = counter if counter else dlsym(library, name)
        dlclose(library)
    return <uintptr_t>counter


cdef object blas_threads(Hook *routine):
    if routine.index not in thread_counters:
        thread_counters[routine.index] = find_thread_counter(routine)
    cdef ThreadCounter counter = <ThreadCounter><uintptr_t>thread_counters[routine.index]
    return max(counter(), 1) if counter else None
