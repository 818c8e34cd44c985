# NumPy's C API, bound on first need: a program can be sampled before it imports NumPy.

cdef bint has_numpy = False


cdef int bind_numpy() except -1:
    global has_numpy
    if not has_numpy:
        _import_array()
        _import_umath()
        has_numpy = True
    return 0
