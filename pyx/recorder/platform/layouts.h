/* Where the interpreter keeps what the sampler copies. It follows frames.h. */
#include <stddef.h>

#define WL_STATE_NEXT offsetof(PyThreadState, next)
#define WL_STATE_THREAD offsetof(PyThreadState, thread_id)
#define WL_STATE_NATIVE_THREAD offsetof(PyThreadState, native_thread_id)
#define WL_STATE_CONTEXT offsetof(PyThreadState, context)

typedef struct { uintptr_t previous, code, instruction; int in_generator, copy; } wl_frame_fields;
typedef struct {
    uintptr_t file, name, line_table;
    int64_t size, first_traceable; /* in bytes */
    int first_line, arguments, is_alive;
} wl_code_fields;

/* In a free-threaded Python, a thread may run its own copy of the bytecode. Copy 0 is the code's. */
#if defined(WL_FRAME) && defined(Py_GIL_DISABLED) && PY_VERSION_HEX >= 0x030E0000
#define WL_COPY(frame) (frame)->tlbc_index
#define WL_CODE_COPIES offsetof(PyCodeObject, co_tlbc)
#define WL_FIRST_COPY offsetof(_PyCodeArray, entries)
#else
#define WL_COPY(frame) 0
#define WL_CODE_COPIES 0
#define WL_FIRST_COPY 0
#endif

/* The allocator links freed blocks through their first word, and leaves the type as it was. That
 * word is the count of references, except in a free-threaded Python, whose counts can be huge. */
#ifdef Py_GIL_DISABLED
#define WL_IS_ALIVE(object) (Py_REFCNT(object) > 0)
#else
#define WL_IS_ALIVE(object) (Py_REFCNT(object) > 0 && Py_REFCNT(object) <= 0xFFFFFFFF)
#endif

#ifdef WL_FRAME
#define WL_FRAME_BYTES offsetof(_PyInterpreterFrame, localsplus)
#define WL_CODE_BYTES offsetof(PyCodeObject, co_code_adaptive)

/* A state leads to its current frame in one step or in two. */
#if PY_VERSION_HEX >= 0x030D0000
#define WL_STATE_FRAME offsetof(PyThreadState, current_frame)
#define WL_SECOND_STEP -1
#else
#define WL_STATE_FRAME offsetof(PyThreadState, cframe)
#define WL_SECOND_STEP (int)offsetof(_PyCFrame, current_frame)
#endif

/* These two read a copy, and follow no pointer in it. */
static inline wl_frame_fields wl_fields_of_frame(const void *copy) {
    const _PyInterpreterFrame *frame = copy;
#if PY_VERSION_HEX >= 0x030E0000
    uintptr_t code = frame->f_executable.bits & ~(uintptr_t)3;
#elif PY_VERSION_HEX >= 0x030D0000
    uintptr_t code = (uintptr_t)frame->f_executable;
#else
    uintptr_t code = (uintptr_t)frame->f_code;
#endif
    return (wl_frame_fields){(uintptr_t)frame->previous, code, (uintptr_t)wl_frame_instruction(frame),
                             frame->owner == FRAME_OWNED_BY_GENERATOR, WL_COPY(frame)};
}

static inline wl_code_fields wl_fields_of_code(const void *copy) {
    const PyCodeObject *code = copy;
    return (wl_code_fields){
        (uintptr_t)code->co_filename, (uintptr_t)code->co_qualname, (uintptr_t)code->co_linetable,
        2 * ((PyVarObject *)code)->ob_size, 2 * (int64_t)code->_co_firsttraceable,
        code->co_firstlineno, code->co_argcount, WL_IS_ALIVE((PyObject *)code)};
}
#else
#define WL_FRAME_BYTES 0
#define WL_CODE_BYTES 0
#define WL_STATE_FRAME 0
#define WL_SECOND_STEP -1
#define wl_fields_of_frame(copy) ((wl_frame_fields){0})
#define wl_fields_of_code(copy) ((wl_code_fields){0})
#endif

/* From a copy of a str's header: the bytes of a character, or 0 if they do not follow it. */
static inline int wl_character_bytes(const PyASCIIObject *text) {
    return text->state.compact ? text->state.kind : 0;
}

static inline size_t wl_text_offset(const PyASCIIObject *text) {
    return text->state.ascii ? sizeof(PyASCIIObject) : sizeof(PyCompactUnicodeObject);
}

#define WL_BYTES_OFFSET offsetof(PyBytesObject, ob_sval)
#define WL_TYPE_OFFSET offsetof(PyObject, ob_type)
#define WL_SIZE_OFFSET offsetof(PyVarObject, ob_size)
#define WL_ITEM_SIZE_OFFSET offsetof(PyTypeObject, tp_itemsize)
#define WL_HEADER_BYTES sizeof(PyObject)
