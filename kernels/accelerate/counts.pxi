# How many calls of each function were taken, and how many were left to NumPy.

cdef struct Counts:
    uint64_t taken, left

cdef dict counts_by_name = {}  # the address of each


cdef Counts *counts_of(str name) except NULL:
    if name not in counts_by_name:
        counts_by_name[name] = <uintptr_t>allocate_for_good(sizeof(Counts))
    return <Counts *><uintptr_t>counts_by_name[name]


cdef void *allocate_for_good(size_t size) except NULL:
    """Zeroed, and never freed: another thread may still be in a call when the block ends."""
    cdef void *block = calloc(1, size)
    if not block:
        raise MemoryError
    return block


cdef inline bint was_taken(Counts *counts, PyObject *result) noexcept:
    if likely(result != DECLINED):
        counts.taken += 1
        return True
    counts.left += 1
    return False


def read_counts():
    """(taken, left) by name, since the process began."""
    found = {}
    for name, address in counts_by_name.items():
        found[name] = (<Counts *><uintptr_t>address).taken, (<Counts *><uintptr_t>address).left
    return found
