# What the recorder uses from CPython and NumPy. Objects are bare pointers here, so that the
# hooks count no references.

cdef extern from "Python.h":
    ctypedef struct PyObject
    ctypedef int (*visitproc)(PyObject *, void *) noexcept

cdef extern from "Python.h" nogil:
    ctypedef struct PyThreadState
    ctypedef struct PyInterpreterState
    ctypedef struct PyCodeObject
    ctypedef struct PyMappingMethods:
        void *mp_subscript
        void *mp_ass_subscript
    ctypedef struct PyTypeObject:
        const char *tp_name
        Py_ssize_t tp_basicsize
        void *tp_dealloc
        Py_ssize_t tp_vectorcall_offset
        unsigned long tp_flags
        void *tp_hash
        void *tp_call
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
    enum: Py_TPFLAGS_HAVE_VECTORCALL
    PyObject *Py_None
    PyObject *Py_True
    PyObject *Py_Ellipsis
    PyTypeObject PyCFunction_Type, PyMethodDescr_Type, PyWrapperDescr_Type
    PyTypeObject *Py_TYPE(PyObject *)
    Py_ssize_t Py_REFCNT(PyObject *)
    Py_ssize_t Py_SIZE(PyObject *)
    void Py_INCREF(PyObject *)
    void Py_XINCREF(PyObject *)
    void Py_XDECREF(PyObject *)
    bint PyBool_Check(PyObject *)
    bint PyCode_Check(PyObject *)
    bint PyComplex_CheckExact(PyObject *)
    bint PyFloat_CheckExact(PyObject *)
    bint PyDict_CheckExact(PyObject *)
    bint PyType_Check(PyObject *)
    bint PyType_IsSubtype(PyTypeObject *, PyTypeObject *)
    bint PyDict_Next(PyObject *, Py_ssize_t *, PyObject **, PyObject **)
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
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject *)
    int PyUnicode_Compare(PyObject *, PyObject *)
    long long PyLong_AsLongLongAndOverflow(PyObject *, int *)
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
    PyThreadState *PyThreadState_Next(PyThreadState *)
    PyInterpreterState *PyInterpreterState_Get()
    PyThreadState *PyInterpreterState_ThreadHead(PyInterpreterState *)
    unsigned long PyThread_get_thread_ident()
    unsigned long PyThread_get_thread_native_id()

cdef extern from "numpy/arrayobject.h" nogil:
    ctypedef struct PyArrayObject
    ctypedef struct PyArray_Descr:
        int type_num
        char kind
        char byteorder
        PyTypeObject *typeobj
    ctypedef struct PyArray_DTypeMeta:
        int type_num
    ctypedef struct PyDataMemAllocator:
        void *malloc
        void *calloc
        void *realloc
        void *free
    ctypedef struct PyDataMem_Handler:
        PyDataMemAllocator allocator

    enum: NPY_BOOL, NPY_BYTE, NPY_ULONGLONG, NPY_CLONGDOUBLE, NPY_HALF, NPY_OBJECT
    enum: NPY_NTYPES_LEGACY
    enum: NPY_ARRAY_ALIGNED, NPY_ARRAY_C_CONTIGUOUS, NPY_ARRAY_F_CONTIGUOUS, NPY_ARRAY_OWNDATA
    PyTypeObject PyArray_Type
    PyObject *PyDataMem_DefaultHandler
    PyObject *python_int_dtype "((PyObject *)&PyArray_PyLongDType)"
    int _import_array() except -1
    bint PyArray_Check(PyObject *)
    bint PyArray_CheckExact(PyObject *)
    bint PyArray_DescrCheck(PyObject *)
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
        PyObject *_loops

    PyTypeObject PyUFunc_Type
    void **PyUFunc_API
    int _import_umath() except -1
    int PyUFunc_ReplaceLoopBySignature(
        PyUFuncObject *, PyUFuncGenericFunction, const int *, PyUFuncGenericFunction *)
