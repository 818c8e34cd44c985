# The vector layer. Cython takes V, U and M for scalars, and the C compiler applies their operators
# lane by lane. Here a scalar may stand for any V argument; elsewhere, splat() it.

cdef extern from "simd/vector.h" nogil:
    ctypedef double real                # float or double
    ctypedef unsigned long long word    # an integer of the same width
    ctypedef double V                   # LANES reals
    ctypedef unsigned long long U       # LANES words
    ctypedef unsigned int M             # LANES truth values; combine with &, | and ~

    enum:
        SINGLE
        LANES
        GROUP                           # vectors that the hot loop takes at once: 2 or 4
        VECTOR_BYTES
        HAS_FMA
        TABLES_IN_MEMORY                # and so large; or else in registers
        FRACTION_BITS
        BIAS
        SIGN_SHIFT
    const word SIGN

    bint seldom(bint condition)
    int lowest_bit "__builtin_ctz"(unsigned value)

    V splat(real a)
    U bits(V a)
    V from_bits(U a)
    real lane(V a, int i)
    V reverse(V a)
    V zip_lower(V a, V b)               # a[0], b[0], a[1], b[1]...
    V zip_upper(V a, V b)
    real max_of_lanes(V a)
    real sum_of_lanes(V a)              # adds the upper half to the lower, again and again

    V load(const real *p)
    V load_strided(const char *p, Py_ssize_t step)
    V load_lanes(const real *p, M mask, V fill)
    V load_some(const real *p, Py_ssize_t n, real fill)    # the first n lanes, at most
    V load_repeating(const real *p, Py_ssize_t n)          # with the first one as the fill
    void store(real *p, V a)
    void store_by(bint streaming, real *p, V a)     # streaming skips the caches; p is aligned
    void end_streaming()
    void store_some(real *p, Py_ssize_t n, V a)
    void store_lanes(real *p, M mask, V a)

    # A row of a table for each lane.
    ctypedef struct Row:
        U index
    Row row_at(U index, int shift, int bits)        # by this many bits, from `shift` up
    V entry(const real *table, Row row, int column)
    V by_parity(const real *table, U index, int column)     # of a table with two rows

    # Reads vectors of elements `step` bytes apart. With a step of 0, p must hold a whole vector.
    ctypedef struct Reader:
        pass
    bint can_read(Py_ssize_t step)
    Reader reader(const char *p, Py_ssize_t step)
    V read_at(const Reader *reader, Py_ssize_t element)

    V mad(V a, V b, V c)                # a * b + c, rounded once or twice
    V fused(V a, V b, V c)              # a * b + c with an exact product; slow on the baseline
    V polynomial(V x, const real *coefficients)     # a whole array, lowest power first
    V root(V a)
    V nearest(V a)                      # whole number
    V rough_quotient(V a, V b)          # a / b to 14 bits or more
    V exponent(V a)                     # a = 2**exponent * mantissa, with the mantissa in [1, 2)
    V times_power_of_two(V a, V k)      # for a whole k at which 2**k is normal
    V mantissa(V a)
    M cannot_split(V a)                 # where those two fail: at least if a <= 0 or infinite
    V scale_bits(V a, float slope, float offset)    # of each 32 bits, read as an integer
    V at_most(V a, V limit)             # a NaN in `a` passes through
    V at_least(V a, V limit)

    M less(V a, V b)                    # false for NaN
    M differs(V a, V b)                 # true for NaN
    M same_bits(V a, V b)
    M outside(V a, V low, V high)       # for positive bounds; true for NaN
    M has_sign(V a)                     # true for -0
    M top_bit(U a)                      # the same, and cheaper, but not for only()
    M first_lanes(Py_ssize_t n)
    M no_lanes()
    unsigned lane_set(M mask)           # bit i is lane i
    V choose(M mask, V if_true, V if_false)
    V only(M mask, V a)                 # and 0 in the other lanes

    unsigned read_flags()               # the floating-point exception flags
    void restore_flags(unsigned saved)
    void compute_here(V a, V b, V c, V d)     # has them computed by here, not after the next branch
    V opaque(V a)                       # keeps the arithmetic on `a` on its side of the above
