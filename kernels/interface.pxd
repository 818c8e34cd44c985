# What each target's modules hand to the runtime, in the capsule `kernels`.

cdef extern from *:
    enum:
        FUNCTIONS  # the build defines these: how many maths functions there are,
        KERNELS    # and how many arithmetic kernels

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
    Runner complex_exp, complex_absolute  # for any layout
    int (*softmax)(bint logarithm, const Rows *rows) noexcept nogil  # -1 when out of memory
    # The runtime fills these in.
    Loop numpy_power
    bint logaddexp_warns_of_nan

cdef enum:  # a kernel's operands
    OUT, X, Y, Z, OPERANDS

# `rows` rows of n elements. Steps are in bytes, and every operand is aligned for its type.
cdef struct Tile:
    char *data[OPERANDS]
    Py_ssize_t steps[OPERANDS]
    Py_ssize_t row_steps[OPERANDS]
    Py_ssize_t n, rows
    Py_ssize_t depth  # a third size, for the kernels that say so

# An arithmetic module's capsule holds an array of these.
ctypedef void (*Kernel)(const Tile *tile) noexcept nogil
