/* Where the interpreter keeps what the sampler copies. It follows frames.h. */
#include <stddef.h>

#define WL_STATE_NEXT offsetof(PyThreadState, next)
#define WL_STATE_THREAD offsetof(PyThreadState, thread_id)
#define WL_STATE_NATIVE_THREAD offsetof(PyThreadState, native_thread_id)
#define WL_STATE_CONTEXT offsetof(PyThreadState, context)

typedef struct { uintptr_t previous, code, instruction; int in_generator; } wl_frame_fields;
typedef struct {
    uintptr_t file, name, line_table;
    int64_t references, size, first_traceable; /* the last two in bytes */
    int first_line, arguments;
} wl_code_fields;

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
                             frame->owner == FRAME_OWNED_BY_GENERATOR};
}

static inline wl_code_fields wl_fields_of_code(const void *copy) {
    const PyCodeObject *code = copy;
    return (wl_code_fields){
        (uintptr_t)code->co_filename, (uintptr_t)code->co_qualname, (uintptr_t)code->co_linetable,
        Py_REFCNT((PyObject *)code), 2 * ((PyVarObject *)code)->ob_size,
        2 * (int64_t)code->_co_firsttraceable, code->co_firstlineno, code->co_argcount};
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
