# Lets a kernel say which path it took. Call import_emit() once when your module loads.

cdef extern from *:
    """
    #ifndef WHICHLOOP_EMIT
    #define WHICHLOOP_EMIT
    typedef struct {
        const char *symbol, *target, *branch, *size_path, *ran;
    } whichloop_path;

    typedef struct whichloop_loop whichloop_loop;

    typedef struct {
        void (*declare)(const whichloop_path *);
        int (*begin)(const char *);
        void (*end)(int, PyObject *, PyObject *);
        const int *tracing;
        const whichloop_loop *(*loop_for)(PyObject *, PyObject *, void *);
        int (*begin_loop)(const whichloop_loop *, const whichloop_path *, char **,
                          const Py_ssize_t *, const Py_ssize_t *, Py_ssize_t);
        void (*end_loop)(void);
        void (*withdraw)(void);
    } whichloop_emit_api;

    static const whichloop_emit_api *whichloop_emit;

    static inline int whichloop_import_emit(void) {
        whichloop_emit = (const whichloop_emit_api *)PyCapsule_Import(
            "whichloop._recorder.emit_api_2", 0);
        return whichloop_emit ? 0 : -1;
    }
    #endif
    """
    # One way through a kernel. The struct and its strings must live as long as the process.
    ctypedef struct Path "whichloop_path":
        const char *symbol     # the kernel's name: "log_float64"
        const char *target     # CPU target, in NumPy's spelling: "X86_V3"
        const char *branch     # stride branch: "contiguous"
        const char *size_path  # "short"
        const char *ran        # "simd512", "simd256", "simd128" or "scalar"

    int import_emit "whichloop_import_emit"() except -1

    # Attach `path` to the op that this thread is in. Needs no GIL; does nothing outside a trace.
    void declare "whichloop_emit->declare"(const Path *path) noexcept nogil

    # A ufunc is an op already. A plain function becomes one between begin() and end(), which need
    # the GIL. `op` must live as long as the process; `operands` is a tuple of the call's arrays.
    int begin "whichloop_emit->begin"(const char *op) noexcept
    void end "whichloop_emit->end"(int token, tuple operands, object result) noexcept

    # Whether any trace is running. While none is, the calls here can be skipped.
    const bint tracing "(*whichloop_emit->tracing)"

    # The rest is for code that takes a ufunc's call, or a method's, and runs a loop of its own.
    ctypedef struct Loop "whichloop_loop"

    # Stands for `function` working on `types`, NumPy's type number for each input and output. Get
    # it once. It is NULL if the process has no hooks left, which begin_loop() accepts.
    const Loop *loop_for "whichloop_emit->loop_for"(
        object ufunc, bytes types, void *function) except? NULL

    # Call it once, before the loop runs, with what NumPy would pass to the first inner call, and
    # with the elements of all inner calls. If it returns true, call end_loop() after the last.
    bint begin_loop "whichloop_emit->begin_loop"(
        const Loop *loop, const Path *path, char **pointers, const Py_ssize_t *dimensions,
        const Py_ssize_t *steps, Py_ssize_t elements) noexcept nogil
    void end_loop "whichloop_emit->end_loop"() noexcept nogil

    # Take back a path or a loop, before leaving the call to NumPy after all.
    void withdraw "whichloop_emit->withdraw"() noexcept nogil
