# What the recorder uses from C, CPython and NumPy. Objects are bare pointers here, so that the
# hooks count no references.

cdef extern from "Python.h":
    ctypedef struct PyObject
    ctypedef int (*visitproc)(PyObject *, void *) noexcept
    ctypedef int (*LibraryFilter "wl_library_filter")(const char *) noexcept
    ctypedef void (*ImportVisitor "wl_import_visitor")(const char *, void **, int) noexcept

cdef extern from "Python.h" nogil:
    ctypedef struct PyThreadState
    ctypedef struct PyCodeObject
    ctypedef struct PyMappingMethods:
        void *mp_subscript
        void *mp_ass_subscript
    ctypedef struct PyTypeObject:
        const char *tp_name
        Py_ssize_t tp_basicsize
        void *tp_dealloc
        void *tp_hash
        PyMappingMethods *tp_as_mapping
        int (*tp_traverse)(PyObject *, visitproc, void *) noexcept
    ctypedef struct PyMethodDef:
        const char *ml_name
        void *ml_meth
        int ml_flags
    ctypedef struct PyCFunctionObject:
        PyMethodDef *m_ml
    ctypedef struct PyMethodDescrObject:
        PyMethodDef *d_method
    ctypedef struct PyWrapperDescrObject:
        void *d_wrapped
    ctypedef struct PyTupleObject:
        PyObject **ob_item
    ctypedef struct PySliceObject:
        PyObject *start
        PyObject *stop
        PyObject *step

    enum: METH_O, METH_VARARGS, METH_FASTCALL, METH_KEYWORDS, METH_METHOD
    PyObject *Py_None
    PyObject *Py_Ellipsis
    PyTypeObject PyCFunction_Type, PyMethodDescr_Type, PyWrapperDescr_Type
    PyTypeObject *Py_TYPE(PyObject *)
    Py_ssize_t Py_REFCNT(PyObject *)
    Py_ssize_t Py_SIZE(PyObject *)
    void Py_INCREF(PyObject *)
    void Py_XDECREF(PyObject *)
    bint PyBool_Check(PyObject *)
    bint PyCode_Check(PyObject *)
    bint PyComplex_CheckExact(PyObject *)
    bint PyFloat_CheckExact(PyObject *)
    bint PyFunction_Check(PyObject *)
    bint PyModule_Check(PyObject *)
    bint PyType_Check(PyObject *)
    bint PyType_IsSubtype(PyTypeObject *, PyTypeObject *)
    bint PyDict_Next(PyObject *, Py_ssize_t *, PyObject **, PyObject **)
    PyObject *PyModule_GetDict(PyObject *)
    bint PyList_CheckExact(PyObject *)
    bint PyLong_CheckExact(PyObject *)
    bint PySlice_Check(PyObject *)
    bint PyTuple_CheckExact(PyObject *)
    bint PyUnicode_CheckExact(PyObject *)
    bint PyObject_IS_GC(PyObject *)
    PyObject **PySequence_Fast_ITEMS(PyObject *)
    PyObject *PyTuple_GET_ITEM(PyObject *, Py_ssize_t)
    PyObject *_PyType_Lookup(PyTypeObject *, PyObject *)
    Py_ssize_t PyObject_Hash(PyObject *)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    Py_ssize_t PyUnicode_Tailmatch(PyObject *, PyObject *, Py_ssize_t, Py_ssize_t, int)
    int PySlice_Unpack(PyObject *, Py_ssize_t *, Py_ssize_t *, Py_ssize_t *)
    Py_ssize_t PySlice_AdjustIndices(Py_ssize_t, Py_ssize_t *, Py_ssize_t *, Py_ssize_t)
    int PyContextVar_Get(PyObject *, PyObject *, PyObject **)
    int PyCode_Addr2Location(PyCodeObject *, int, int *, int *, int *, int *)
    void PyErr_Clear()
    void PyErr_Fetch(PyObject **, PyObject **, PyObject **)
    void PyErr_Restore(PyObject *, PyObject *, PyObject *)
    int PyGC_Disable()
    int PyGC_Enable()
    PyThreadState *PyThreadState_Get()
    PyThreadState *PyGILState_GetThisThreadState()
    unsigned long PyThread_get_thread_ident()

cdef extern from "numpy/arrayobject.h" nogil:
    ctypedef struct PyArrayObject
    ctypedef struct PyArray_Descr:
        int type_num
        char kind
        char byteorder
        PyTypeObject *typeobj
    ctypedef struct PyDataMemAllocator:
        void *malloc
        void *calloc
    ctypedef struct PyDataMem_Handler:
        PyDataMemAllocator allocator

    enum: NPY_BOOL, NPY_CLONGDOUBLE, NPY_HALF, NPY_NTYPES_LEGACY
    enum: NPY_ARRAY_ALIGNED, NPY_ARRAY_C_CONTIGUOUS, NPY_ARRAY_F_CONTIGUOUS, NPY_ARRAY_OWNDATA
    PyTypeObject PyArray_Type
    PyObject *PyDataMem_DefaultHandler
    int _import_array() except -1
    bint PyArray_Check(PyObject *)
    bint PyArray_CheckExact(PyObject *)
    bint PyArray_CheckAnyScalar(PyObject *)
    bint is_numpy_integer "WL_IS_NUMPY_INTEGER"(PyObject *)
    bint is_numpy_number "WL_IS_NUMPY_NUMBER"(PyObject *)
    int PyArray_NDIM(PyArrayObject *)
    int PyArray_FLAGS(PyArrayObject *)
    int PyArray_TYPE(PyArrayObject *)
    bint PyArray_ISBYTESWAPPED(PyArrayObject *)
    char *PyArray_BYTES(PyArrayObject *)
    Py_ssize_t *PyArray_DIMS(PyArrayObject *)
    Py_ssize_t *PyArray_STRIDES(PyArrayObject *)
    Py_ssize_t PyArray_ITEMSIZE(PyArrayObject *)
    PyObject *PyArray_BASE(PyArrayObject *)
    PyArray_Descr *PyArray_DESCR(PyArrayObject *)
    Py_ssize_t PyDataType_ELSIZE(PyArray_Descr *)
    PyArray_Descr *PyArray_DescrFromType(int)
    PyArray_Descr *PyArray_DescrFromScalar(PyObject *)
    void PyArray_ScalarAsCtype(PyObject *, void *)

cdef extern from "numpy/ufuncobject.h" nogil:
    """
    #include "numpy/arrayscalars.h"
    #define WL_IS_NUMPY_INTEGER(o) PyArray_IsScalar(o, Integer)
    #define WL_IS_NUMPY_NUMBER(o) (PyArray_IsScalar(o, Number) || PyArray_IsScalar(o, Bool))
    """
    ctypedef void (*PyUFuncGenericFunction)(
        char **, const Py_ssize_t *, const Py_ssize_t *, void *) noexcept nogil
    ctypedef struct PyUFuncObject:
        int nin, nargs, ntypes, core_enabled, core_num_dim_ix
        int *core_num_dims
        void **functions
        void **data
        const char *name
        const char *types
        void *vectorcall

    PyTypeObject PyUFunc_Type
    void **PyUFunc_API
    int _import_umath() except -1
    int PyUFunc_ReplaceLoopBySignature(
        PyUFuncObject *, PyUFuncGenericFunction, const int *, PyUFuncGenericFunction *)

cdef extern from "recorder/machine.h" nogil:
    ctypedef unsigned int pthread_key_t
    int pthread_key_create(pthread_key_t *, void (*)(void *) noexcept nogil)
    int pthread_setspecific(pthread_key_t, const void *)
    int pthread_atfork(void *, void *, void (*)() noexcept nogil)
    void *wl_thread
    bint likely "wl_likely"(bint)
    bint unlikely "wl_unlikely"(bint)
    int64_t ticks "wl_ticks"()
    uint64_t bit_length "wl_bit_length"(uint64_t)
    void lock "wl_lock"(int *)
    void unlock "wl_unlock"(int *)
    void publish "wl_publish"(void **, void *)

cdef extern from "recorder/stubs.h" nogil:
    enum: WL_STUBS, WL_STUB_BYTES
    ctypedef void *(*Function "wl_function")(void *, void *, void *, void *, void *) noexcept nogil
    void *wl_hooks[WL_STUBS]
    char *wl_narrow_stubs
    char *wl_wide_stubs
    void *wl_wide_handler
    void *wl_wide_enter
    void *wl_wide_leave

cdef extern from "recorder/frames.h" nogil:
    PyThreadState *wl_attached_state()
    bint wl_frames_readable
    void wl_check_frames()
    void *wl_top_frame(PyThreadState *)
    void *wl_current_instruction(PyThreadState *)
    void *wl_frame_instruction(void *)
    void *wl_frame_below(void *)
    int wl_frame_offset(void *)
    PyObject *wl_frame_code(void *)
    PyObject *wl_code_file(PyObject *)
    int wl_visit_frame(void *, visitproc, void *)

cdef extern from "recorder/system.h" nogil:
    int getpagesize()
    int wl_prefer_huge_pages(void *, size_t)
    int64_t wl_page_faults()
    const char *wl_locate(void *, int *)
    void wl_each_import(LibraryFilter, ImportVisitor)
