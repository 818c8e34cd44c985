# Lets a kernel say which path it took. Call import_emit() once when your module loads.

cdef extern from *:
    """
    #ifndef WHICHLOOP_EMIT
    #define WHICHLOOP_EMIT
    typedef struct {
        const char *symbol, *target, *branch, *size_path, *ran;
    } whichloop_path;

    typedef struct {
        void (*declare)(const whichloop_path *);
        int (*begin)(const char *);
        void (*end)(int, PyObject *, PyObject *);
    } whichloop_emit_api;

    static const whichloop_emit_api *whichloop_emit;

    static inline int whichloop_import_emit(void) {
        whichloop_emit = (const whichloop_emit_api *)PyCapsule_Import(
            "whichloop._recorder.emit_api_1", 0);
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
