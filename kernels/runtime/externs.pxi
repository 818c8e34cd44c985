# CPython's and NumPy's C API, on raw pointers: a direct call has no time for Cython's own checks.

cdef extern from "Python.h":
    ctypedef struct PyTypeObject
    ctypedef struct PyObject:
        pass
    ctypedef struct PyNumberMethods:
        void *nb_add
        void *nb_subtract
        void *nb_multiply
        void *nb_true_divide
        void *nb_power
        void *nb_and
        void *nb_or
        void *nb_xor
        void *nb_rshift
    ctypedef struct PyTypeObject:
        Py_ssize_t tp_basicsize, tp_itemsize, tp_vectorcall_offset
        void *tp_dealloc
        PyNumberMethods *tp_as_number
        PyObject *(*tp_alloc)(PyTypeObject *, Py_ssize_t) noexcept
    ctypedef struct PyTupleObject:
        PyObject *ob_item[1]
    ctypedef struct PyWrapperDescrObject:
        void *d_wrapped
    ctypedef struct PySliceObject:
        PyObject *start
        PyObject *stop
        PyObject *step
    enum:
        METH_FASTCALL, METH_KEYWORDS

    PyObject *NONE "Py_None"
    PyObject *TRUE "Py_True"
    PyObject *FALSE "Py_False"
    PyObject *ELLIPSIS "Py_Ellipsis"
    PyObject *DECLINED "Py_NotImplemented"  # borrowed: a fast path leaves the call to NumPy
    PyTypeObject PyFloat_Type, PyLong_Type, PyBool_Type, PyComplex_Type, PyTuple_Type, PySlice_Type
    PyTypeObject PyType_Type, PyUnicode_Type

    PyTypeObject *Py_TYPE(void *)
    Py_ssize_t Py_SIZE(PyObject *)
    PyObject *Py_NewRef(PyObject *)
    void Py_DECREF(PyObject *)
    void Py_XDECREF(PyObject *)
    PyObject *PyObject_Init(PyObject *, PyTypeObject *)
    PyObject *PyObject_Vectorcall(PyObject *, PyObject **, size_t, PyObject *)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    PyObject *PyDict_GetItem(object, PyObject *)
    double PyFloat_AS_DOUBLE(PyObject *)
    double PyComplex_RealAsDouble(PyObject *)
    double PyComplex_ImagAsDouble(PyObject *)
    Py_ssize_t PySlice_AdjustIndices(Py_ssize_t, Py_ssize_t *, Py_ssize_t *, Py_ssize_t)
    int PyContextVar_Get(object, PyObject *, PyObject **)
    PyObject *PyErr_Occurred()
    void PyErr_Clear()
    int PyGC_Disable()
    int PyGC_Enable()
    void no_memory "PyErr_NoMemory"()
    void *PyEval_SaveThread()
    void PyEval_RestoreThread(void *)
    int PyTraceMalloc_Track(unsigned, uintptr_t, size_t)
    int PyTraceMalloc_Untrack(unsigned, uintptr_t)
    void *PyObject_Malloc(size_t)
    void *PyMem_RawMalloc(size_t)
    void PyMem_RawFree(void *)

cdef extern from "numpy/arrayobject.h":
    enum:
        BOOL "NPY_BOOL"
        LONG "NPY_LONG"
        INT32 "NPY_INT32"
        INT64 "NPY_INT64"
        UINT8 "NPY_UINT8"
        LAST_INTEGER "NPY_ULONGLONG"
        HALF "NPY_HALF"
        FLOAT "NPY_FLOAT"
        DOUBLE "NPY_DOUBLE"
        CFLOAT "NPY_CFLOAT"
        CDOUBLE "NPY_CDOUBLE"
        TYPE_NUMBERS "NPY_NTYPES_LEGACY"
        C_ORDER "NPY_ARRAY_C_CONTIGUOUS"
        F_ORDER "NPY_ARRAY_F_CONTIGUOUS"
        OWNS_DATA "NPY_ARRAY_OWNDATA"
        ALIGNED "NPY_ARRAY_ALIGNED"
        WRITEABLE "NPY_ARRAY_WRITEABLE"
        NPY_FPE_DIVIDEBYZERO, NPY_FPE_OVERFLOW, NPY_FPE_UNDERFLOW, NPY_FPE_INVALID

    ctypedef struct Descr "PyArray_Descr":
        PyTypeObject *typeobj
        char byteorder
        int type_num
        Py_ssize_t elsize
        PyObject *metadata
    ctypedef struct Array "PyArrayObject_fields":
        char *data
        int nd
        Py_ssize_t *dimensions
        Py_ssize_t *strides
        PyObject *base
        Descr *descr
        int flags
        PyObject *weakreflist
        void *_buffer_info
        PyObject *mem_handler
    ctypedef struct PyDataMemAllocator:
        void *ctx
        void *(*malloc)(void *, size_t) noexcept
        void (*free)(void *, void *, size_t) noexcept
    ctypedef struct PyDataMem_Handler:
        PyDataMemAllocator allocator
    ctypedef struct PyArray_ArrFuncs:
        void (*dotfunc)(
            void *, Py_ssize_t, void *, Py_ssize_t, void *, Py_ssize_t, void *
        ) noexcept nogil

    PyTypeObject PyArray_Type
    PyObject *PyDataMem_DefaultHandler
    PyObject *PyDataMem_GetHandler()
    PyArray_ArrFuncs *PyDataType_GetArrFuncs(Descr *)
    bint PyArray_ISNBO(char)
    bint PyDataType_HASFIELDS(Descr *)
    int PyArray_Pack(Descr *, void *, PyObject *)
    PyObject *PyArray_NewFromDescr(
        PyTypeObject *, Descr *, int, const Py_ssize_t *, const Py_ssize_t *, void *, int,
        PyObject *,
    )

cdef extern from "numpy/ufuncobject.h":
    ctypedef struct UFunc "PyUFuncObject":
        const char *name
        Loop *functions
        const void *data
    int PyUFunc_GiveFloatingpointErrors(const char *, int)

cdef extern from * nogil:
    """
    /* False if the exact int `item` does not fit. */
    static CYTHON_INLINE int read_int(PyObject *item, int64_t *value) {
        int overflow;
    #if PY_VERSION_HEX >= 0x030C0000
        if (PyUnstable_Long_IsCompact((PyLongObject *)item)) {
            *value = PyUnstable_Long_CompactValue((PyLongObject *)item);
    #else
        if ((size_t)(Py_SIZE(item) + 1) < 3) {
            *value = Py_SIZE(item) * (int64_t)((PyLongObject *)item)->ob_digit[0];
    #endif
            return 1;
        }
        *value = PyLong_AsLongLongAndOverflow(item, &overflow);
        return !overflow;
    }
    """
    bint read_int(PyObject *item, int64_t *value)
    bint likely(bint)
    bint unlikely(bint)
    int leading_zeros "__builtin_clzll"(uint64_t)
    bint overflows "__builtin_mul_overflow"(Py_ssize_t, Py_ssize_t, Py_ssize_t *)

# A vectorcall, or a method that takes keywords by the fast convention.
ctypedef PyObject *(*FastCall)(PyObject *, PyObject **, size_t, PyObject *) noexcept


cdef inline PyObject **items_of(PyObject *sequence) noexcept:
    return (<PyTupleObject *>sequence).ob_item
