# The loops that accelerate() puts in place of another library's. They are called with that library's
# `data` pointer, so each slot needs an entry point of its own.

from time import perf_counter_ns

cdef extern from *:
    """
    static void (*whichloop_stand_in)(int, char **, const npy_intp *, const npy_intp *, void *);
    static PyUFuncGenericFunction whichloop_originals[40];
    static npy_intp whichloop_shortest[40];
    #define TEN(f, t) f(t##0) f(t##1) f(t##2) f(t##3) f(t##4) f(t##5) f(t##6) f(t##7) f(t##8) f(t##9)
    #define EACH_SLOT(f) TEN(f, ) TEN(f, 1) TEN(f, 2) TEN(f, 3)
    #define DEFINE_ENTRY(slot) static void whichloop_entry_##slot( \\
        char **args, const npy_intp *shape, const npy_intp *steps, void *data) \\
        { if (shape[0] < whichloop_shortest[slot]) whichloop_originals[slot](args, shape, steps, data); \\
          else whichloop_stand_in(slot, args, shape, steps, data); }
    #define NAME_ENTRY(slot) whichloop_entry_##slot,
    EACH_SLOT(DEFINE_ENTRY)
    static const PyUFuncGenericFunction whichloop_entries[] = {EACH_SLOT(NAME_ENTRY)};
    """
    void (*whichloop_stand_in)(
        int, char **, const npy_intp *, const npy_intp *, void *
    ) noexcept nogil
    const Loop whichloop_entries[]
    Loop originals "whichloop_originals"[]
    npy_intp shortest "whichloop_shortest"[]

cdef enum:
    TRIALS = 7

cdef int power_function = -1


cdef inline bint has_shortcut(int slot, const Span *span) noexcept nogil:
    """NumPy does these scalar exponents by exact arithmetic, which no general power can beat."""
    if slot >> 1 != power_function or span.y_step != 0:
        return False
    cdef double y = (<double *>span.y)[0] if slot & 1 else (<float *>span.y)[0]
    return y == 2 or y == 0.5 or y == 1 or y == 0 or y == -1


cdef void stand_in(
    int slot, char **args, const npy_intp *shape, const npy_intp *steps, void *data
) noexcept nogil:
    cdef Span span = span_of(slot, args, shape, steps)
    cdef Branch branch = branch_of(&span, itemsize(slot))
    if branch == SEQUENTIAL or has_shortcut(slot, &span):
        originals[slot](args, shape, steps, data)
    else:
        run(slot, &span, branch)


whichloop_stand_in = stand_in


cdef int slot_of(str name, str dtype) except -1:
    return 2 * function_names()[:FUNCTIONS].index(name) + (dtype == "float64")


def stand_in_for(str name, str dtype, size_t original, Py_ssize_t least):
    """The address of a loop that runs the kernel.

    It leaves to `original` calls of fewer than `least` elements, and others that it does better.
    """
    global power_function
    cdef int slot = slot_of(name, dtype)
    power_function = slot_of("power", dtype) >> 1
    originals[slot] = <Loop>original
    shortest[slot] = least
    return <size_t>whichloop_entries[slot]


def time_loops(cnp.ufunc ufunc, int index, str dtype, npy_intp n, addresses):
    """Best ns per element of each address as loop `index` of `ufunc`, on n contiguous values."""
    cdef cnp.ndarray values = cnp.PyArray_Arange(n, 2 * n, 1, cnp.NPY_DOUBLE).astype(dtype) / (2 * n)
    cdef cnp.ndarray results = values.copy()
    cdef char *starts[3]
    cdef char *args[3]
    cdef npy_intp steps[3]
    cdef int i, repeats = max(1, 512 // n)
    cdef Loop loop
    for i in range(ufunc.nin + 1):
        starts[i] = cnp.PyArray_BYTES(results if i == ufunc.nin else values)
        steps[i] = cnp.PyArray_ITEMSIZE(values)
    best = [float("inf")] * len(addresses)
    for _ in range(TRIALS):
        for place, address in enumerate(addresses):
            loop = <Loop><size_t>address
            start = perf_counter_ns()
            for i in range(repeats):
                args[:] = starts  # SciPy's loops advance these pointers
                loop(args, &n, steps, ufunc.data[index] if ufunc.data else NULL)
            best[place] = min(best[place], (perf_counter_ns() - start) / (n * repeats))
    return best
