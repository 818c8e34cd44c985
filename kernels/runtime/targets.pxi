# The kernels of each CPU target, and the paths through them that a trace shows.

# A slot is one maths function in one precision: 2 * function, plus 1 for the double one.
cdef enum:
    COMPLEX_EXP = 2 * FUNCTIONS
    COMPLEX_ABSOLUTE = COMPLEX_EXP + 2
    SOFTMAX = COMPLEX_ABSOLUTE + 2
    LOG_SOFTMAX = SOFTMAX + 2
    SLOTS = LOG_SOFTMAX + 2
    MEDIUM_BYTES = 1 << 14  # aligning the stores pays from here
    LARGE_BYTES = 1 << 24   # the operands would not fit a last-level cache

cdef enum Branch:
    CONTIGUOUS, IN_PLACE, BROADCAST, BUFFERED,
    STRIDED, REVERSED, SEQUENTIAL, SHORT_ROWS, INDEXED,  # here arithmetic kernels run scalar
    BRANCHES

cdef enum Size:
    SHORT, MEDIUM, LARGE, THREADED, SIZES

cdef const char *BRANCH_NAMES[<int>BRANCHES]
BRANCH_NAMES[:] = [
    "contiguous", "in place", "broadcast", "buffered",
    "strided", "reversed", "sequential", "short rows", "indexed",
]
cdef const char *SIZE_NAMES[<int>SIZES]
SIZE_NAMES[:] = ["short", "medium", "large", "threaded"]

cdef struct Target:
    MathKernels *maths[2]
    Kernel *arithmetic
    bint replaces_maths
    Path paths[SLOTS + KERNELS][<int>BRANCHES][<int>SIZES]

# Targets, and the strings in their paths, are never freed: a call or a trace may still hold them.
cdef const Target *current = NULL
cdef list kept = []

cdef dict kernel_indices = {}  # of the arithmetic kernels, by (name, type)
cdef dict mirrored_names
cdef bint reports_flags[KERNELS]
cdef bint is_costly[KERNELS]


cdef const char *keep(str text) except NULL:
    cdef bytes encoded = text.encode()
    kept.append(encoded)
    return encoded


cdef inline Size size_of(Py_ssize_t n_bytes) noexcept nogil:
    return SHORT if n_bytes < MEDIUM_BYTES else MEDIUM if n_bytes < LARGE_BYTES else LARGE


cdef int find_kernel(str name, variant) except -2:
    """-1 if there is none."""
    return kernel_indices.get((name, str(variant)), -1)


cdef int index_kernels(str entries, dict mirrored) except -1:
    global mirrored_names
    cdef int index
    mirrored_names = mirrored
    for entry in entries.split(","):
        name, variant, number, reports, costly = entry.split()
        kernel_indices[name, variant] = index = int(number)
        reports_flags[index], is_costly[index] = int(reports), int(costly)
    list_kernels_by_kind()
    list_reductions()
    return 0


cdef bint logaddexp_warns_of_nan() except -1:
    """NumPy's does up to 2.5. Its loop is called here, since a trace would record the ufunc."""
    cdef double values[3]
    cdef char *data[3]
    cdef Py_ssize_t steps[3]
    cdef Py_ssize_t n = 1, i
    for i in range(3):
        values[i], data[i], steps[i] = NAN, <char *>&values[i], sizeof(double)
    ufunc = np.logaddexp
    cdef int index = ufunc.types.index("dd->d")
    take_flags()
    call_loop(<UFunc *>ufunc, index, data, &n, steps)
    return take_flags() != 0


def load_target(str name, float32, float64, arithmetic, bint replaces_maths):
    """Join a target's capsules into a handle for select_target()."""
    cdef Target *target = <Target *>calloc(1, sizeof(Target))
    if target == NULL:
        raise MemoryError
    cdef Path path
    cdef int i, branch, size
    for i, (capsule, types) in enumerate([(float32, "ff->f"), (float64, "dd->d")]):
        target.maths[i] = <MathKernels *>PyCapsule_GetPointer(capsule, "whichloop.kernels")
        address = _recorder.loop_address(np.power, np.power.types.index(types))
        target.maths[i].numpy_power = <Loop><uintptr_t>address
        target.maths[i].logaddexp_warns_of_nan = logaddexp_warns_of_nan()
    target.arithmetic = <Kernel *>PyCapsule_GetPointer(arithmetic, "whichloop.kernels")
    target.replaces_maths = replaces_maths

    symbols = [f"{function}_{np.dtype(types[0])}" for function, types in slot_loops()]
    first_keys = {index: key for key, index in reversed(kernel_indices.items())}
    symbols += ["_".join(first_keys[i]) for i in range(KERNELS)]
    cdef const char *vector = keep(f"simd{8 * target.maths[0].vector_bytes}")
    path.target = keep(name)
    for i, symbol in enumerate(symbols):
        path.symbol = keep(symbol)
        for branch in range(<int>BRANCHES):
            path.ran = <const char *>"scalar" if i >= SLOTS and branch >= <int>STRIDED else vector
            for size in range(<int>SIZES):
                path.branch, path.size_path = BRANCH_NAMES[branch], SIZE_NAMES[size]
                target.paths[i][branch][size] = path
    return <size_t>target


def select_target(size_t handle):
    global current
    current = <Target *>handle
    update_patches()
