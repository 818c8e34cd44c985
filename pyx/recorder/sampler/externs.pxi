# What the sampler uses from CPython and from the platform.

from posix.unistd cimport close, getpid

cdef extern from "Python.h" nogil:
    ctypedef struct PyInterpreterState
    ctypedef struct PyASCIIObject:
        Py_ssize_t length
    PyTypeObject PyBytes_Type, PyCell_Type, PyCode_Type, PyUnicode_Type
    PyInterpreterState *PyInterpreterState_Main()
    PyThreadState *PyInterpreterState_ThreadHead(PyInterpreterState *)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject *)
    uint32_t PyUnicode_READ(int, const void *, Py_ssize_t)
    uint32_t PyUnicode_READ_CHAR(PyObject *, Py_ssize_t)

cdef extern from "Python.h":
    str PyUnicode_FromKindAndData(int, const void *, Py_ssize_t)

cdef extern from "recorder/platform/layouts.h" nogil:
    enum: WL_STATE_NEXT, WL_STATE_THREAD, WL_STATE_NATIVE_THREAD, WL_STATE_CONTEXT, WL_STATE_FRAME
    enum: WL_SECOND_STEP, WL_FRAME_BYTES, WL_CODE_BYTES, WL_HEADER_BYTES
    enum: WL_CODE_COPIES, WL_FIRST_COPY
    enum: WL_BYTES_OFFSET, WL_TYPE_OFFSET, WL_SIZE_OFFSET, WL_ITEM_SIZE_OFFSET
    ctypedef struct FrameFields "wl_frame_fields":
        uintptr_t previous, code, instruction
        bint in_generator
        int copy
    ctypedef struct CodeFields "wl_code_fields":
        uintptr_t file, name, line_table
        int64_t size, first_traceable
        int first_line, arguments
        bint is_alive
    FrameFields wl_fields_of_frame(const void *)
    CodeFields wl_fields_of_code(const void *)
    int wl_character_bytes(const PyASCIIObject *)
    size_t wl_text_offset(const PyASCIIObject *)

cdef extern from "recorder/platform/sampling.h" nogil:
    ctypedef unsigned long pthread_t
    int pthread_join(pthread_t, void **)
    int sched_yield()
    int popcount "__builtin_popcount"(unsigned int)

    enum: WL_CAN_SAMPLE, WL_SIGNAL, WL_ALL_CPU, WL_USER_CPU, WL_EXACT_CPU
    enum: WL_UNKNOWN, WL_RUNNABLE, WL_BLOCKED, WL_IN_FUTEX
    ctypedef struct Interruption "wl_interruption":
        uintptr_t pc, sp, link
        bint from_timer

    int wl_thread_id()
    bint wl_thread_exists(int)
    bint wl_read_safely(int, void *, uintptr_t, size_t)
    int64_t wl_thread_cpu(int, int)
    bint wl_has_signal()
    void wl_take_signal(void (*)(const Interruption *) noexcept nogil)
    void wl_return_signal()
    bint wl_blocks_signal()
    int wl_open_timer(int, long)
    void wl_close_timer(int)
    int wl_open_perf(int, uint64_t)
    void wl_set_perf(int, uint64_t)
    void wl_each_thread(void (*)(int) noexcept nogil)
    long wl_thread_count()
    bint wl_leave_descriptors()
    int wl_thread_state(int, uintptr_t *)
    void wl_sleep_while_zero(int *, long)
    void wl_wake(int *)
    void wl_set_and_wake(int *)
    void wl_name_thread(const char *)
    void wl_each_image(void (*)(const char *, uintptr_t, uintptr_t) noexcept nogil)
    bint wl_start_thread(pthread_t *, void *(*)(void *) noexcept nogil)
    bint wl_ends_in_call(const unsigned char *)
