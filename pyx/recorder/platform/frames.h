/* Walk the interpreter's own frames, which costs a tenth of making frame objects.
 *
 * The layout comes from the headers of the Python being built for. Reading needs no GIL: a
 * thread's frames stand still while it is in a native call. On a Python that is newer than this
 * file there are no frames, and so no call sites. */
static int wl_frames_readable;

#if PY_VERSION_HEX < 0x03100000 && !defined(WL_NO_FRAMES)
#ifndef Py_BUILD_CORE
#define Py_BUILD_CORE 1
#endif
#if PY_VERSION_HEX >= 0x030E0000
#include "internal/pycore_interpframe.h"
#endif
#include "internal/pycore_frame.h"

static inline void *wl_complete(_PyInterpreterFrame *frame) {
    while (frame && _PyFrame_IsIncomplete(frame)) frame = frame->previous;
    return frame;
}

#define WL_FRAME(frame) ((_PyInterpreterFrame *)(frame))
#define wl_top_frame(state) (wl_frames_readable ? wl_complete(WL_CURRENT(state)) : NULL)
#define wl_frame_below(frame) wl_complete(WL_FRAME(frame)->previous)
#define WL_OFFSET(frame) (2 * _PyInterpreterFrame_LASTI(WL_FRAME(frame)))
#if PY_VERSION_HEX >= 0x030D0000
#define WL_CURRENT(state) (state)->current_frame
#define wl_frame_instruction(frame) ((void *)WL_FRAME(frame)->instr_ptr)
#define wl_frame_code(frame) ((PyObject *)_PyFrame_GetCode(WL_FRAME(frame)))
#else
#define WL_CURRENT(state) (state)->cframe->current_frame
#define wl_frame_instruction(frame) ((void *)WL_FRAME(frame)->prev_instr)
#define wl_frame_code(frame) ((PyObject *)WL_FRAME(frame)->f_code)
#endif

#if PY_VERSION_HEX >= 0x030C0000
#define wl_frame_offset WL_OFFSET
#else
#include "opcode.h"

/* Once specialised, a call runs from the PRECALL before its CALL. It is still the same site. */
static inline int wl_frame_offset(void *frame) {
    switch (_Py_OPCODE(*WL_FRAME(frame)->prev_instr)) {
    case PRECALL_BUILTIN_FAST_WITH_KEYWORDS:
    case PRECALL_METHOD_DESCRIPTOR_FAST_WITH_KEYWORDS:
    case PRECALL_NO_KW_BUILTIN_FAST:
    case PRECALL_NO_KW_BUILTIN_O:
    case PRECALL_NO_KW_METHOD_DESCRIPTOR_FAST:
    case PRECALL_NO_KW_METHOD_DESCRIPTOR_NOARGS:
    case PRECALL_NO_KW_METHOD_DESCRIPTOR_O:
        return WL_OFFSET(frame) + 4;
    }
    return WL_OFFSET(frame);
}
#endif

static inline void *wl_current_instruction(PyThreadState *state) {
    return wl_frames_readable && WL_CURRENT(state) ? wl_frame_instruction(WL_CURRENT(state)) : NULL;
}

/* Of the instructions that the innermost `count` frames are at. */
static inline uint64_t wl_hash_frames(PyThreadState *state, int count, uint64_t hash) {
    _PyInterpreterFrame *frame = wl_frames_readable && state ? WL_CURRENT(state) : NULL;
    for (; frame && count--; frame = frame->previous)
        hash = hash * UINT64_C(0x9E3779B97F4A7C15) + (uintptr_t)wl_frame_instruction(frame);
    return hash;
}

/* Counting `last`, or the end of the stack if that is NULL. */
static int wl_frames_down_to(PyThreadState *state, void *last) {
    _PyInterpreterFrame *frame = wl_frames_readable && state ? WL_CURRENT(state) : NULL;
    int count = 1;
    for (; frame && frame != last; frame = frame->previous) count++;
    return count;
}

/* A patch release could move these fields, so compare them with the public API's answers. */
static void wl_check_frames(void) {
    PyFrameObject *object = PyEval_GetFrame();
    _PyInterpreterFrame *frame = WL_CURRENT(PyThreadState_Get());
    if (!object || object->f_frame != frame) return;
    PyCodeObject *code = PyFrame_GetCode(object);
    wl_frames_readable = wl_frame_code(frame) == (PyObject *)code
                         && WL_OFFSET(frame) == PyFrame_GetLasti(object);
    Py_DECREF(code);
}

/* Visit what a running frame holds, which the garbage collector does not list. */
static int wl_visit_frame(void *frame, visitproc visit, void *arg) {
    Py_VISIT(WL_FRAME(frame)->f_globals);
    for (int i = 0; i < ((PyCodeObject *)wl_frame_code(frame))->co_nlocalsplus; i++) {
#if PY_VERSION_HEX >= 0x030E0000
        _PyStackRef local = WL_FRAME(frame)->localsplus[i];
        if (!PyStackRef_IsNull(local)) Py_VISIT(PyStackRef_AsPyObjectBorrow(local));
#else
        Py_VISIT(WL_FRAME(frame)->localsplus[i]);
#endif
    }
    return 0;
}
#else
#define wl_check_frames()
#define wl_top_frame(state) NULL
#define wl_current_instruction(state) NULL
#define wl_hash_frames(state, count, hash) (hash)
#define wl_frames_down_to(state, last) 1
#define wl_frame_below(frame) NULL
#define wl_frame_offset(frame) 0
#define wl_frame_code(frame) NULL
#define wl_visit_frame(frame, visit, arg) 0
#endif

#define wl_code_file(code) (((PyCodeObject *)(code))->co_filename)

/* The state that holds the GIL, as far as this thread can tell; it may be NULL. */
#if PY_VERSION_HEX >= 0x030D0000
#define wl_attached_state PyThreadState_GetUnchecked
#else
#define wl_attached_state _PyThreadState_UncheckedGet
#endif
