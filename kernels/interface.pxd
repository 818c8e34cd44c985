# What each target's modules hand to the runtime, in the capsule `kernels`.

cdef extern from *:
    enum:
        FUNCTIONS  # the length of math/functions.py, which the build defines

# A ufunc's inner loop.
ctypedef void (*Loop)(char **, const Py_ssize_t *, const Py_ssize_t *, void *) noexcept nogil

# The operands of one inner loop. A function of one argument has it as both x and y.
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

ctypedef void (*Runner)(int function, const Span *span) noexcept nogil

cdef struct MathKernels:
    int vector_bytes
    Runner contiguous, aligned_stores, strided, constant, sequential
    int (*softmax)(bint logarithm, const Rows *rows) noexcept nogil  # -1 when out of memory
    Loop numpy_power  # the runtime fills this in
