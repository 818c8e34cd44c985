# What the headers in this folder offer.

cdef extern from "recorder/platform/machine.h" nogil:
    ctypedef unsigned int pthread_key_t
    int pthread_key_create(pthread_key_t *, void (*)(void *) noexcept nogil)
    int pthread_setspecific(pthread_key_t, const void *)
    int pthread_atfork(void *, void *, void (*)() noexcept nogil)
    # The type of a function that is not inlined, so that its caller needs few registers.
    ctypedef void apart "wl_apart"
    void *wl_thread
    bint likely "wl_likely"(bint)
    bint unlikely "wl_unlikely"(bint)
    int64_t ticks "wl_ticks"()
    uint64_t bit_length "wl_bit_length"(uint64_t)
    void lock "wl_lock"(int *)
    bint try_lock "wl_try_lock"(int *, int)
    void unlock "wl_unlock"(int *)
    void publish "wl_publish"(void **, void *)

cdef extern from "recorder/platform/stubs.h" nogil:
    enum: WL_STUBS, WL_STUB_BYTES
    ctypedef void *(*Function "wl_function")(void *, void *, void *, void *, void *) noexcept nogil
    void *wl_hooks[WL_STUBS]
    char *wl_narrow_stubs
    char *wl_wide_stubs
    void *wl_handler_of_6
    void *wl_handler_of_16
    void *wl_handler_of_40

cdef extern from "recorder/platform/frames.h" nogil:
    PyThreadState *wl_attached_state()
    bint wl_frames_readable
    void wl_check_frames()
    void *wl_top_frame(PyThreadState *)
    void *wl_current_instruction(PyThreadState *)
    uint64_t wl_hash_frames(PyThreadState *, int, uint64_t)
    int wl_frames_down_to(PyThreadState *, void *)
    void *wl_frame_below(void *)
    int wl_frame_offset(void *)
    PyObject *wl_frame_code(void *)
    PyObject *wl_code_file(PyObject *)
    int wl_visit_frame(void *, visitproc, void *)

cdef extern from "recorder/platform/system.h":
    ctypedef int (*LibraryFilter "wl_library_filter")(const char *) noexcept
    ctypedef void (*ImportVisitor "wl_import_visitor")(const char *, void **) noexcept

cdef extern from "recorder/platform/system.h" nogil:
    int getpagesize()
    int wl_prefer_huge_pages(void *, size_t)
    int64_t wl_page_faults()
    int64_t wl_heap_holes(char **)
    const char *wl_locate(void *, int *)
    void wl_each_import(LibraryFilter, ImportVisitor)
