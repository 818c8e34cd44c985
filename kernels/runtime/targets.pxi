# The kernels of each CPU target, and the paths through them that a trace shows.

# A slot is one maths function in one float type: 2 * function, plus 1 for float64.
cdef enum:
    SOFTMAX = 2 * FUNCTIONS
    LOG_SOFTMAX = SOFTMAX + 2
    SLOTS = LOG_SOFTMAX + 2
    MEDIUM_BYTES = 1 << 14  # of output: aligning the stores pays from here
    LARGE_BYTES = 1 << 24   # the operands would not fit a last-level cache

cdef enum Branch:
    CONTIGUOUS, IN_PLACE, STRIDED, REVERSED, BROADCAST, SEQUENTIAL, BRANCHES

cdef enum Size:
    SHORT, MEDIUM, LARGE, THREADED, SIZES

cdef const char *BRANCH_NAMES[<int>BRANCHES]
BRANCH_NAMES[:] = ["contiguous", "in place", "strided", "reversed", "broadcast", "sequential"]
cdef const char *SIZE_NAMES[<int>SIZES]
SIZE_NAMES[:] = ["short", "medium", "large", "threaded"]

cdef struct Target:
    MathKernels *maths[2]
    bint replaces_maths
    Path paths[SLOTS][<int>BRANCHES][<int>SIZES]

# Targets, and the strings in their paths, are never freed: a call or a trace may still hold them.
cdef const Target *current = NULL
cdef list kept = []


cdef const char *keep(str text) except NULL:
    cdef bytes encoded = text.encode()
    kept.append(encoded)
    return encoded


cdef inline Size size_of(Py_ssize_t n_bytes) noexcept nogil:
    return SHORT if n_bytes < MEDIUM_BYTES else MEDIUM if n_bytes < LARGE_BYTES else LARGE


def load_target(str name, float32, float64, bint replaces_maths):
    """Join a target's capsules into a handle for select_target()."""
    cdef Target *target = <Target *>calloc(1, sizeof(Target))
    if target == NULL:
        raise MemoryError
    cdef Path path
    cdef int slot, branch, size
    for slot, (capsule, types) in enumerate([(float32, "ff->f"), (float64, "dd->d")]):
        target.maths[slot] = <MathKernels *>PyCapsule_GetPointer(capsule, "whichloop.kernels")
        address = _recorder.loop_address(np.power, np.power.types.index(types))
        target.maths[slot].numpy_power = <Loop><uintptr_t>address
    target.replaces_maths = replaces_maths
    path.target = keep(name)
    path.ran = keep(f"simd{8 * target.maths[0].vector_bytes}")
    names = function_names()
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
    update_patches()
