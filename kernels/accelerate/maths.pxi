# Puts the maths kernels in place of a library's own loops. A loop is replaced whole, so every way
# into it (any length, mask or cast, `reduce`, `outer`, `at`) gives the same result for a value.

cdef dict maths_loops = {}  # (ufunc, index of the loop): slot
cdef dict replaced_loops = {}  # those of them that are in force


def offer_maths(ufunc):
    """Have this function's float loops replaced while the maths kernels are in force."""
    cdef int function = function_names().index(ufunc.__name__)
    for offset, code in enumerate("fd"):
        index = ufunc.types.index(f"{code * ufunc.nin}->{code}")
        maths_loops[ufunc, index] = 2 * function + offset
    update_patches()


cdef int set_maths(bint wanted) except -1:
    if not wanted:
        while replaced_loops:
            _recorder.restore_loop(*replaced_loops.popitem()[0])
        return 0
    for loop, slot in maths_loops.items():
        if loop not in replaced_loops:
            replaced_loops[loop] = slot
            _recorder.replace_loop(*loop, <uintptr_t>loops[<int>slot])
    return 0
