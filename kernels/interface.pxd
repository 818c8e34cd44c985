# What each target's module hands to the ufuncs, in the capsule `kernels`.

cdef enum:
    FUNCTIONS = 20  # elementwise ones

# One inner loop of a ufunc. A function of one argument has it as both x and y.
cdef struct Span:
    char *x
    char *y
    char *out
    Py_ssize_t x_step, y_step, out_step
    Py_ssize_t n
    bint streaming  # a contiguous output is to bypass the caches

# The inner loop of a gufunc "(n)->(n)": `count` rows of n elements.
cdef struct Rows:
    char *x
    char *out
    Py_ssize_t x_row, out_row, count
    Py_ssize_t x_step, out_step, n

cdef struct Kernels:
    int vector_bytes
    const char *names[FUNCTIONS]
    int arguments[FUNCTIONS]
    void (*contiguous)(int function, const Span *span) noexcept nogil
    void (*aligning)(int function, const Span *span) noexcept nogil
    void (*strided)(int function, const Span *span) noexcept nogil
    void (*constant)(int function, const Span *span) noexcept nogil
    void (*sequential)(int function, const Span *span) noexcept nogil
    int (*softmax)(bint logarithm, const Rows *rows) noexcept nogil  # -1 when out of memory
