# Copy the interpreter's objects without trusting a pointer.
#
# A thread may be interrupted with a frame half made, and another thread's frames move on as they
# are read. So memory is read through the kernel, and names are copied at first sight: the objects
# may be gone when the trace is read. All of this needs `store.lock`.

cdef enum:
    WINDOW_BYTES = 2048
    LONGEST_TEXT = 1 << 20  # in bytes; a module's line table is the longest
    CODE_SLOTS = 8192

cdef struct Window:
    uintptr_t start, end
    uint64_t words[WINDOW_BYTES >> 3]

cdef struct Text:  # a key in store.texts; its bytes follow
    uint32_t length, width

cdef struct Code:  # a key in store.codes
    Record *file
    Record *name
    Record *line_table
    int first_line, kind

cdef struct KnownCode:
    uintptr_t address
    Record *code
    int size, first_traceable
    bint is_library_method

cdef struct Copier:
    bint trusts  # the frames are this thread's own, and it is not interrupted
    int pid, latest
    Window windows[2]  # frames lie side by side, but for generators' and those on the C stack
    bint knows_code
    KnownCode known[CODE_SLOTS]
    uint64_t text[(LONGEST_TEXT >> 3) + 2]

cdef Copier copier


cdef inline void begin_copying(bint trusts) noexcept nogil:
    copier.trusts = trusts
    copier.windows[0].end = copier.windows[1].end = 0


cdef inline bint copy_from(uintptr_t address, void *to, size_t size) noexcept nogil:
    if address < 4096:
        return False
    if copier.trusts:
        memcpy(to, <void *>address, size)
        return True
    return wl_read_safely(copier.pid, to, address, size)


cdef uintptr_t word_at(uintptr_t address) noexcept nogil:
    """0 if it cannot be read."""
    cdef uintptr_t word = 0
    return word if copy_from(address, &word, 8) else 0


cdef inline bint has_type(uintptr_t address, PyTypeObject *kind) noexcept nogil:
    return word_at(address + WL_TYPE_OFFSET) == <uintptr_t>kind


cdef const void *copy_of_frame(uintptr_t address) noexcept nogil:
    """Its callers mostly lie just below it, so they are copied too, as far as its page goes."""
    cdef uintptr_t end = address + WL_FRAME_BYTES
    cdef Window *window
    cdef int i
    if copier.trusts:
        return <void *>address
    if address % 8 or end < address:
        return NULL
    for i in range(2):
        window = &copier.windows[i]
        if window.start <= address and end <= window.end:
            copier.latest = i
            return <char *>window.words + (address - window.start)
    copier.latest ^= 1
    window = &copier.windows[copier.latest]
    window.start, window.end = max(end - WINDOW_BYTES, address & ~<uintptr_t>4095), end
    if end > WINDOW_BYTES and copy_from(window.start, window.words, end - window.start):
        return <char *>window.words + (address - window.start)
    window.end = 0
    return NULL


cdef Record *copy_text(uintptr_t address, size_t length, int width) noexcept nogil:
    if length > LONGEST_TEXT // 4 * (4 // width):
        return NULL
    cdef size_t words = 1 + (length * width + 7) // 8
    copier.text[words - 1] = 0
    (<Text *>copier.text)[0] = Text(length, width)
    if length and not copy_from(address, copier.text + 1, length * width):
        return NULL
    return interned(&store.texts, copier.text, 8 * words)


cdef Record *copy_str(uintptr_t address) noexcept nogil:
    cdef PyASCIIObject header
    if not (has_type(address, &PyUnicode_Type) and copy_from(address, &header, sizeof(header))):
        return NULL
    cdef int width = wl_character_bytes(&header)
    if width != 1 and width != 2 and width != 4:
        return NULL
    return copy_text(address + wl_text_offset(&header), header.length, width)


cdef Record *copy_bytes(uintptr_t address) noexcept nogil:
    if not has_type(address, &PyBytes_Type):
        return NULL
    return copy_text(address + WL_BYTES_OFFSET, word_at(address + WL_SIZE_OFFSET), 1)


cdef bint starts_with_any(Record *file, PyObject *roots) noexcept nogil:
    cdef Text *text = <Text *>key_in(file)
    cdef PyObject *root
    cdef Py_ssize_t i, at, length
    for i in range(Py_SIZE(roots) if roots else 0):
        root = PyTuple_GET_ITEM(roots, i)
        length, at = PyUnicode_GET_LENGTH(root), 0
        while at < min(length, <Py_ssize_t>text.length) and (
                PyUnicode_READ(text.width, text + 1, at) == PyUnicode_READ_CHAR(root, at)):
            at += 1
        if at == length:
            return True
    return False


cdef bint names_method(Record *name) noexcept nogil:
    """As "Class.method", and not "function.<locals>.wrapper"."""
    cdef Text *text = <Text *>key_in(name)
    return (text.width == 1 and memchr(text + 1, c".", text.length) != NULL
            and memchr(text + 1, c"<", text.length) == NULL)


cdef inline KnownCode *known_slot(uintptr_t address) noexcept nogil:
    return &copier.known[scramble(<void *>address) % CODE_SLOTS]


cdef KnownCode *copy_code(uintptr_t address) noexcept nogil:
    """NULL if it is no living code object. Equal code, compiled again and again, is kept once."""
    cdef KnownCode *known = known_slot(address)
    cdef uint64_t header[64]
    if known.address == address and known.code:
        return known
    if not (has_type(address, &PyCode_Type) and copy_from(address, header, WL_CODE_BYTES)):
        return NULL
    cdef CodeFields fields = wl_fields_of_code(header)
    if not fields.is_alive:
        return NULL
    cdef Code code = Code(copy_str(fields.file), copy_str(fields.name), NULL, fields.first_line, 0)
    if not (code.file and code.name):
        return NULL
    code.line_table = copy_bytes(fields.line_table)
    code.kind = (NUMPY_FILE if starts_with_any(code.file, files.numpy_roots) else
                 LIBRARY_FILE if starts_with_any(code.file, files.library_roots) else USER_FILE)
    known[0] = KnownCode(
        address, interned(&store.codes, &code, sizeof(code)), fields.size, fields.first_traceable,
        code.kind == LIBRARY_FILE and fields.arguments > 0 and names_method(code.name))
    copier.knows_code = True
    return known if known.code else NULL


cdef void on_code_death(PyObject *code, void *b, void *c, void *d, void *e, Hook *hook) noexcept:
    """Other code may get this address."""
    known_slot(<uintptr_t>code).address = 0
    hook.original(code, b, c, d, e)


cdef void forget_code() noexcept nogil:
    if copier.knows_code:
        memset(copier.known, 0, sizeof(copier.known))
    copier.knows_code = False
