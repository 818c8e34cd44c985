# Vectors of any type: a loop over a constant number of lanes, which the compiler vectorises.

cdef extern from *:
    """
    typedef void (*Element)(char *, const char *, const char *, const char *);
    typedef struct { char bytes[512]; } __attribute__((aligned(64))) Lanes;

    static CYTHON_INLINE void each_lane(
            Element element, int lanes, char *out, int out_size, const char *x, ptrdiff_t x_step,
            const char *y, ptrdiff_t y_step, const char *z, ptrdiff_t z_step) {
    #ifdef __clang__
    #pragma clang loop vectorize(assume_safety)
    #else
    #pragma GCC ivdep
    #endif
        for (ptrdiff_t i = 0; i < lanes; i++)
            element(out + i * out_size, x + i * x_step, y + i * y_step, z + i * z_step);
    }
    """
    # Computes one result from up to three inputs. It must be inline.
    ctypedef void (*Element)(char *out, const char *x, const char *y, const char *z) noexcept nogil

    bint likely(bint) noexcept nogil

    # Room for 64 values of any type.
    ctypedef struct Lanes:
        char bytes[512]

    # An input may be the output itself, but must not overlap it otherwise. One whose step is not
    # a constant is read element by element.
    void each_lane(
        Element element, int lanes, char *out, int out_size, const char *x, Py_ssize_t x_step,
        const char *y, Py_ssize_t y_step, const char *z, Py_ssize_t z_step,
    ) noexcept nogil

cdef enum:
    LINE = 64  # bytes of a cache line, which is what a loop takes at once on every target


cdef inline void copy_1(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    out[0] = x[0]


cdef inline void copy_2(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    memmove(out, x, 2)


cdef inline void copy_4(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    memmove(out, x, 4)


cdef inline void copy_8(char *out, const char *x, const char *y, const char *z) noexcept nogil:
    memmove(out, x, 8)


cdef inline void copy_lanes(int lanes, char *out, int size, const char *x, int step) noexcept nogil:
    """`step` is a constant too. 0 repeats one value."""
    if size == 1:
        each_lane(copy_1, lanes, out, size, x, step, x, 0, x, 0)
    elif size == 2:
        each_lane(copy_2, lanes, out, size, x, step, x, 0, x, 0)
    elif size == 4:
        each_lane(copy_4, lanes, out, size, x, step, x, 0, x, 0)
    else:
        each_lane(copy_8, lanes, out, size, x, step, x, 0, x, 0)
