# Where a call came from: the user's line, and the nearest line outside NumPy.

cdef enum:
    NUMPY_FILE = 0  # and whichloop's own
    LIBRARY_FILE = 1
    USER_FILE = 2
    FILE_CACHE = 1024

cdef struct Site:
    PyObject *code
    PyObject *library_code
    uint32_t offset, library_offset
    void *frame  # the user's, while the call lasts

# By which a site is recognised again, at a fraction of the cost of finding it.
cdef struct Mark:
    uint64_t hash
    int frames

cdef struct Files:
    PyObject *numpy_roots  # path prefixes, as a tuple of str
    PyObject *library_roots
    # Each entry owns a file name and has its kind in the low bits: one word, so that a thread
    # without the GIL can read it.
    uintptr_t kinds[FILE_CACHE]

cdef Files files
cdef uint64_t mark_seed = 1  # Changing it makes every mark void.


def set_roots(tuple numpy, tuple library):
    """Say which paths are NumPy's and which are other libraries'. Call it once, before tracing."""
    files.numpy_roots, files.library_roots = <PyObject *>numpy, <PyObject *>library
    Py_INCREF(files.numpy_roots)
    Py_INCREF(files.library_roots)
    wl_check_frames()


cdef bint is_under(PyObject *file, PyObject *roots) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(Py_SIZE(roots) if roots else 0):
        if PyUnicode_Tailmatch(file, PyTuple_GET_ITEM(roots, i), 0, 1 << 30, -1) == 1:
            return True
    return False


cdef int classify_file(PyObject *file, uintptr_t *entry, bint has_gil) noexcept nogil:
    cdef int kind = (NUMPY_FILE if is_under(file, files.numpy_roots)
                     else LIBRARY_FILE if is_under(file, files.library_roots) else USER_FILE)
    cdef PyObject *evicted = <PyObject *>(entry[0] & ~<uintptr_t>3)
    if has_gil and PyUnicode_CheckExact(file):
        Py_INCREF(file)
        entry[0] = <uintptr_t>file | kind
        Py_XDECREF(evicted)
    return kind


cdef inline int file_kind(PyObject *file, bint has_gil) noexcept nogil:
    cdef uintptr_t *entry = &files.kinds[(<uintptr_t>file >> 4) % FILE_CACHE]
    cdef uintptr_t kind = entry[0] ^ <uintptr_t>file
    return classify_file(file, entry, has_gil) if unlikely(kind > 3) else <int>kind


cdef inline Site find_site(PyThreadState *state, bint has_gil) noexcept nogil:
    """With no user code on the stack, the nearest line outside NumPy stands for both."""
    cdef Site site = Site(NULL, NULL, 0, 0, NULL)
    cdef void *frame = wl_top_frame(state) if state else NULL
    cdef int kind
    while frame:
        kind = file_kind(wl_code_file(wl_frame_code(frame)), has_gil)
        if kind == USER_FILE or (kind == LIBRARY_FILE and not site.code):
            site.code, site.offset = wl_frame_code(frame), wl_frame_offset(frame)
            if not site.library_code:
                site.library_code, site.library_offset = site.code, site.offset
            if kind == USER_FILE:
                site.frame = frame
                break
        frame = wl_frame_below(frame)
    return site


cdef inline Mark mark_of(PyThreadState *state, const Site *site) noexcept nogil:
    """It holds while something keeps the site's code, and so its instructions, alive."""
    cdef int frames = wl_frames_down_to(state, site.frame)
    return Mark(wl_hash_frames(state, frames, mark_seed), frames)


cdef inline bint is_at(PyThreadState *state, const Mark *mark) noexcept nogil:
    return wl_hash_frames(state, mark.frames, mark_seed) == mark.hash


cdef void void_marks() noexcept nogil:
    global mark_seed
    mark_seed = mark_seed * 6364136223846793005ULL + 1


cdef tuple place_of(PyObject *code, int offset):
    return (<object>code, offset) if code else None


def position(code, int offset):
    """The line, column, end line and end column of the instruction at `offset`; -1 if unknown."""
    cdef int line, column, end_line, end_column
    if not PyCode_Check(<PyObject *>code):
        raise TypeError("expected a code object")
    PyCode_Addr2Location(<PyCodeObject *>code, offset, &line, &column, &end_line, &end_column)
    return line, column, end_line, end_column
