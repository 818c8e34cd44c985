# The kinds of operand that fast paths take: NumPy's numeric type numbers, without long double, and
# Python's numbers, which take the type of the other operands.

cdef enum:
    NO_KIND = -1
    PYTHON_INT = TYPE_NUMBERS
    PYTHON_FLOAT = TYPE_NUMBERS + 1
    PYTHON_COMPLEX = TYPE_NUMBERS + 2
    KINDS = TYPE_NUMBERS + 3

cdef struct Kind:
    Descr *descr  # NULL for a type that is not taken
    int size
    int same  # one number for types that differ only in name, as long and long long may
    int64_t least, most  # of an integer
    # Indices of kernels, or -1:
    int copy, compress, expand, take, where, matmul
    int casts[TYPE_NUMBERS]  # to each other type

cdef Kind kinds[KINDS]
cdef int SCALAR_KINDS[16]  # the commonest first
cdef list dtypes = [np.dtype(code) for code in "dlfiD?BILqQbhHFe"]
cdef int count_true_kernel, compress_any_kernel, take_any_kernel, from_half_kernel, to_half_kernel


cdef int list_kernels_by_kind() except -1:
    global count_true_kernel, compress_any_kernel, take_any_kernel, from_half_kernel, to_half_kernel
    cdef Kind *kind
    cdef int i
    for i, dtype in enumerate(dtypes):
        SCALAR_KINDS[i] = dtype.num
        kind = &kinds[SCALAR_KINDS[i]]
        kind.descr, kind.size, kind.same = <Descr *>dtype, dtype.itemsize, np.dtype(dtype.name).num
        if dtype.kind in "iu":
            kind.least, kind.most = np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**63 - 1)
        kind.copy, kind.take = find_kernel("copy", kind.size), find_kernel("take", kind.size)
        kind.compress = find_kernel("compress", kind.size)
        kind.expand = find_kernel("expand", kind.size)
        as_integer = f"int{8 * kind.size}"
        kind.where = -1 if dtype.kind == "c" else find_kernel("where", as_integer)
        kind.matmul = find_kernel("matmul", as_integer) if dtype.kind in "iu" else -1
        for other in dtypes:
            kind.casts[<int>other.num] = find_kernel(f"to_{other.name}", dtype.name)
    count_true_kernel = find_kernel("count_true", "bool")
    compress_any_kernel = find_kernel("compress", "any")
    take_any_kernel = find_kernel("take", "any")
    from_half_kernel = find_kernel("from_half", "float32")
    to_half_kernel = find_kernel("to_half", "float32")
    return 0


cdef inline bint is_integer(int kind) noexcept nogil:
    return BOOL < kind <= LAST_INTEGER


cdef inline bint is_float(int kind) noexcept nogil:
    """Of the two types that have kernels of their own."""
    return kind == FLOAT or kind == DOUBLE


cdef inline bint are_same(int a, int b) noexcept nogil:
    return a == b or (a < TYPE_NUMBERS and kinds[a].same == kinds[b].same)
