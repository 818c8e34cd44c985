# The loops that accelerate() puts in place of another library's. They are called with that library's
# `data` pointer, so each slot needs an entry point of its own.

from time import perf_counter_ns

cdef extern from *:
    """
    static void (*whichloop_stand_in)(int, char **, const npy_intp *, const npy_intp *, void *);
    #define TEN(f, t) f(t##0) f(t##1) f(t##2) f(t##3) f(t##4) f(t##5) f(t##6) f(t##7) f(t##8) f(t##9)
    #define EACH_SLOT(f) TEN(f, ) TEN(f, 1) TEN(f, 2) TEN(f, 3)
    #define DEFINE_ENTRY(slot) static void whichloop_entry_##slot( \\
        char **args, const npy_intp *shape, const npy_intp *steps, void *data) \\
        { whichloop_stand_in(slot, args, shape, steps, data); }
    #define NAME_ENTRY(slot) whichloop_entry_##slot,
    EACH_SLOT(DEFINE_ENTRY)
    static const PyUFuncGenericFunction whichloop_entries[] = {EACH_SLOT(NAME_ENTRY)};
    """
    void (*whichloop_stand_in)(
        int, char **, const npy_intp *, const npy_intp *, void *
    ) noexcept nogil
    const Loop whichloop_entries[]

cdef enum:
    TRIAL_LENGTH = 512
    TRIALS = 9

cdef Loop originals[2 * FUNCTIONS]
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


def stand_in_for(str name, str dtype, size_t original):
    """The address of a loop that runs the kernel, and leaves to `original` what it does better."""
    global power_function
    cdef int slot = slot_of(name, dtype)
    power_function = slot_of("power", dtype) >> 1
    originals[slot] = <Loop>original
    return <size_t>whichloop_entries[slot]


def time_loops(cnp.ufunc ufunc, int index, str dtype, addresses):
    """Best ns per element of each address as loop `index` of `ufunc`, on contiguous values."""
    cdef cnp.ndarray values = cnp.PyArray_Arange(
        0.25, 0.75, 0.5 / TRIAL_LENGTH, cnp.NPY_DOUBLE
    ).astype(dtype)
    cdef cnp.ndarray results = values.copy()
    cdef char *args[3]
    cdef npy_intp steps[3]
    cdef npy_intp n = TRIAL_LENGTH
    cdef int i
    for i in range(ufunc.nin + 1):
        args[i] = cnp.PyArray_BYTES(results if i == ufunc.nin else values)
        steps[i] = cnp.PyArray_ITEMSIZE(values)
    best = [float("inf")] * len(addresses)
    for _ in range(TRIALS):
        for i, address in enumerate(addresses):
            start = perf_counter_ns()
            (<Loop><size_t>address)(args, &n, steps, ufunc.data[index] if ufunc.data else NULL)
            best[i] = min(best[i], (perf_counter_ns() - start) / n)
    return best
