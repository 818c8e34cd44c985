# The loops that accelerate() puts in place of another library's. They are called with that
# library's `data` pointer, so each slot needs an entry point of its own. A short call goes from
# there straight back to the original.

cdef extern from *:
    """
    static void (*wl_stand_in)(int, char **, const npy_intp *, const npy_intp *, void *);
    static PyUFuncGenericFunction wl_originals[40];
    static npy_intp wl_shortest[40];
    #define FIVE(f, t, a, b, c, d, e) f(t##a) f(t##b) f(t##c) f(t##d) f(t##e)
    #define TEN(f, tens) FIVE(f, tens, 0, 1, 2, 3, 4) FIVE(f, tens, 5, 6, 7, 8, 9)
    #define EACH_SLOT(f) TEN(f, ) TEN(f, 1) TEN(f, 2) TEN(f, 3)
    #define DEFINE_ENTRY(slot) static void wl_entry_##slot( \\
        char **args, const npy_intp *shape, const npy_intp *steps, void *data) { \\
        if (shape[0] < wl_shortest[slot]) wl_originals[slot](args, shape, steps, data); \\
        else wl_stand_in(slot, args, shape, steps, data); }
    #define NAME_ENTRY(slot) wl_entry_##slot,
    EACH_SLOT(DEFINE_ENTRY)
    static const PyUFuncGenericFunction wl_entries[] = {EACH_SLOT(NAME_ENTRY)};
    """
    void (*wl_stand_in)(int, char **, const npy_intp *, const npy_intp *, void *) noexcept nogil
    const Loop entries "wl_entries"[]
    Loop originals "wl_originals"[]
    npy_intp shortest "wl_shortest"[]

cdef int power_function = -1


cdef inline bint has_shortcut(int slot, const Span *span) noexcept nogil:
    """NumPy does these scalar exponents by plain arithmetic, which no general power can beat."""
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


wl_stand_in = stand_in


cdef int slot_of(str name, str dtype) except -1:
    return 2 * function_names()[:FUNCTIONS].index(name) + (dtype == "float64")


cdef size_t stand_in_for(str name, str dtype, size_t original, npy_intp least) except 0:
    global power_function
    cdef int slot = slot_of(name, dtype)
    power_function = slot_of("power", dtype) >> 1
    originals[slot], shortest[slot] = <Loop>original, least
    return <size_t>entries[slot]
