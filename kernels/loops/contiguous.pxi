# Runs a function over memory: the hot loop, then the rare lanes.

cdef enum:
    MAX_PENDING = 32   # vectors with rare lanes that the hot loop can note before it must stop

cdef struct Run:
    const real *x
    const real *y
    real *out
    Py_ssize_t n
    bint streaming  # only if `out` is aligned
    Reader x_reader, y_reader

cdef struct RareVector:
    V x
    V y
    M lanes
    real *out

cdef struct Pending:
    int count
    RareVector vectors[MAX_PENDING]

ctypedef V (*Core)(V, V, M *) noexcept nogil
ctypedef V (*Rare)(V, V, M) noexcept nogil
ctypedef Py_ssize_t (*VectorLoop)(const Run *, Pending *) noexcept nogil

cdef struct Function:
    VectorLoop vector_loop
    Rare rare
    bint binary

cdef Function functions[FUNCTIONS]


cdef void set_function(int i, VectorLoop loop, Rare rare, bint binary) noexcept:
    functions[i].vector_loop, functions[i].rare, functions[i].binary = loop, rare, binary


cdef inline V one_vector(
    Core core, const Run *run, bint stepped, Py_ssize_t i, M *rare
) noexcept nogil:
    cdef M lanes
    cdef V result
    if stepped:
        result = core(read_at(&run.x_reader, i), read_at(&run.y_reader, i), &lanes)
    else:
        result = core(load(run.x + i), load(run.y + i), &lanes)
    rare[0] |= lanes
    return result


cdef inline void store_group(bint streaming, real *out, V a, V b, V c, V d) noexcept nogil:
    store_by(streaming, out, a)
    store_by(streaming, out + LANES, b)
    if GROUP == 4:
        store_by(streaming, out + 2 * LANES, c)
        store_by(streaming, out + 3 * LANES, d)


cdef inline Py_ssize_t groups(Core core, Run run, bint stepped) noexcept nogil:
    """The hot loop. It stops short of the first group with a rare lane, and returns how far it got.

    It calls nothing, so constants and tables stay in registers. The vectors are spelt out so that
    the compiler interleaves their chains of dependent instructions.
    """
    cdef Py_ssize_t i = 0
    cdef V first, second, third, fourth
    cdef M rare
    while i + GROUP * LANES <= run.n:
        rare = no_lanes()
        first = third = one_vector(core, &run, stepped, i, &rare)
        second = fourth = one_vector(core, &run, stepped, i + LANES, &rare)
        if GROUP == 4:
            third = one_vector(core, &run, stepped, i + 2 * LANES, &rare)
            fourth = one_vector(core, &run, stepped, i + 3 * LANES, &rare)
        compute_here(first, second, third, fourth)
        if seldom(lane_set(rare)):
            break
        if seldom(run.streaming):
            store_group(True, run.out + i, first, second, third, fourth)
        else:
            store_group(False, run.out + i, first, second, third, fourth)
        i += GROUP * LANES
    if run.streaming:
        end_streaming()
    return i


cdef inline Py_ssize_t vector_loop(Core core, const Run *run, Pending *pending) noexcept nogil:
    """Apply `core`, and return the number of elements done.

    Without `pending`, the inputs come from the readers, and only the hot loop runs. With it, they
    are contiguous, and single vectors follow for a stretch, noting their rare lanes.
    """
    if pending == NULL:
        return groups(core, run[0], True)
    cdef const real *x = run.x
    cdef const real *y = run.y
    cdef real *out = run.out
    cdef Py_ssize_t i = groups(core, run[0], False)
    cdef Py_ssize_t n = min(run.n, i + MAX_PENDING * LANES)
    cdef RareVector *vector
    cdef V a, b
    cdef M rare
    while i < n:
        a, b = load_some(x + i, n - i, 0.75), load_some(y + i, n - i, 0.75)
        store_some(out + i, n - i, core(a, b, &rare))
        rare &= first_lanes(n - i)
        if seldom(lane_set(rare)):
            vector = &pending.vectors[pending.count]
            vector.x, vector.y, vector.lanes, vector.out = a, b, rare, out + i
            pending.count += 1
        i += LANES
    return n


cdef void redo_rare_lanes(Rare function, const Pending *pending) noexcept nogil:
    """Redo the rare lanes. They tend to hold one value, such as a mask's, so remember the last."""
    cdef const RareVector *vector
    cdef V x = splat(0), y = x, result = x, redone
    cdef int i, first
    for i in range(pending.count):
        vector = &pending.vectors[i]
        if i and not lane_set(vector.lanes & ~(same_bits(vector.x, x) & same_bits(vector.y, y))):
            store_lanes(vector.out, vector.lanes, result)
            continue
        redone = function(vector.x, vector.y, vector.lanes)
        store_lanes(vector.out, vector.lanes, redone)
        first = lowest_bit(lane_set(vector.lanes))
        x, y = splat(lane(vector.x, first)), splat(lane(vector.y, first))
        result = splat(lane(redone, first))


cdef void apply(
    int function, const real *x, const real *y, real *out, Py_ssize_t n, bint streaming
) noexcept nogil:
    cdef Run run
    cdef Pending pending
    cdef Py_ssize_t done = 0
    cdef unsigned flags
    run.streaming = streaming
    while done < n:
        pending.count = 0
        flags = read_flags()
        run.x, run.y, run.out, run.n = x + done, y + done, out + done, n - done
        done += functions[function].vector_loop(&run, &pending)
        restore_flags(flags)
        if pending.count:
            redo_rare_lanes(functions[function].rare, &pending)


cdef void contiguous(int function, const Span *span) noexcept nogil:
    apply(function, <real *>span.x, <real *>span.y, <real *>span.out, span.n, False)


cdef inline Py_ssize_t until_aligned(const char *out) noexcept nogil:
    return -<size_t>out % VECTOR_BYTES // sizeof(real)


cdef void aligned_stores(int function, const Span *span) noexcept nogil:
    """For contiguous operands of many vectors: no store is to straddle two cache lines."""
    cdef Py_ssize_t head = until_aligned(span.out)
    cdef real *x = <real *>span.x
    cdef real *y = <real *>span.y
    cdef real *out = <real *>span.out
    apply(function, x, y, out, head, False)
    apply(function, x + head, y + head, out + head, span.n - head, span.streaming)
