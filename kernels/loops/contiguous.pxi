# Runs a function over memory: the hot loop, then the rare lanes.

cdef enum:
    # After a rare lane, this many vectors go to a function's wide core, or are taken singly.
    WIDE_STRETCH = 128
    MAX_PENDING = 32
    AHEAD = 8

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

ctypedef V (*Core)(V, V, Row, M *) noexcept nogil
ctypedef Row (*FindRow)(V, V) noexcept nogil
ctypedef V (*Rare)(V, V, M) noexcept nogil
ctypedef Py_ssize_t (*UsualLoop)(const Run *, bint) noexcept nogil
ctypedef Py_ssize_t (*CarefulLoop)(const Run *, Pending *) noexcept nogil

cdef struct Function:
    UsualLoop usual_loop
    CarefulLoop careful_loop
    Rare rare
    bint binary

cdef Function functions[FUNCTIONS]


cdef void set_function(
    int i, UsualLoop usual, CarefulLoop careful, Rare rare, bint binary
) noexcept:
    functions[i].usual_loop, functions[i].careful_loop = usual, careful
    functions[i].rare, functions[i].binary = rare, binary


cdef struct Arguments:
    V x
    V y
    U index

# What a hot loop works from. A row in memory is slow to reach from a vector, so its index is worked
# out AHEAD vectors early, and read back one lane at a time.
cdef struct Source:
    Core core
    FindRow find_row
    bint binary, stepped, looks_ahead
    const Run *run
    Arguments *ring


cdef inline Arguments read_arguments(Source source, Py_ssize_t i) noexcept nogil:
    cdef Arguments found
    found.x = read_at(&source.run.x_reader, i) if source.stepped else load(source.run.x + i)
    found.y = read_at(&source.run.y_reader, i) if source.stepped else load(source.run.y + i)
    found.index = source.find_row(found.x, found.y).index
    return found


cdef inline void read_ahead(Source source, Arguments *place, Py_ssize_t i) noexcept nogil:
    cdef Arguments found = read_arguments(source, i)
    place.index = found.index
    if source.stepped:
        place.x = found.x
    if source.stepped and source.binary:
        place.y = found.y


cdef inline V one_vector(Source source, Py_ssize_t i, int j, M *rare) noexcept nogil:
    """The j-th of the group that starts at element i."""
    cdef Arguments *early = source.ring + <size_t>i // LANES % AHEAD + j
    cdef Arguments found = read_arguments(source, i + j * LANES)
    if source.looks_ahead and source.stepped:
        found.x, found.y = early.x, early.y
    cdef Row row = source.find_row(found.x, found.y)
    if source.looks_ahead:
        row.index = early.index
    cdef M lanes
    cdef V result = source.core(found.x, found.y, row, &lanes)
    rare[0] |= lanes
    return result


cdef inline void store_group(bint streaming, real *out, V a, V b, V c, V d) noexcept nogil:
    store_by(streaming, out, a)
    store_by(streaming, out + LANES, b)
    if GROUP == 4:
        store_by(streaming, out + 2 * LANES, c)
        store_by(streaming, out + 3 * LANES, d)


cdef inline Py_ssize_t groups(
    Core core, FindRow find_row, bint binary, Run run, bint stepped, bint is_usual
) noexcept nogil:
    """The hot loop. It stops short of the first group with a rare lane, and returns how far it got.

    It calls nothing, so constants and tables stay in registers. The vectors are spelt out so that
    the compiler interleaves their chains of dependent instructions.
    """
    cdef Arguments ring[AHEAD]
    cdef Source source = Source(
        core, find_row, binary, stepped, TABLES_IN_MEMORY and is_usual and find_row != no_row, &run,
        &ring[0])
    cdef Py_ssize_t i = 0, last = run.n - GROUP * LANES, j
    cdef V first, second, third, fourth
    cdef M rare
    for j in range(min(run.n // LANES, <Py_ssize_t>AHEAD) if source.looks_ahead else 0):
        read_ahead(source, &ring[j], j * LANES)
    while i <= last:
        rare = no_lanes()
        first = second = third = fourth = one_vector(source, i, 0, &rare)
        if source.looks_ahead:  # interleaved, these would spill registers
            compute_here(first, first, first, first)
        second = one_vector(source, i, 1, &rare)
        if GROUP == 4:
            third = one_vector(source, i, 2, &rare)
            fourth = one_vector(source, i, 3, &rare)
        for j in range(GROUP if source.looks_ahead else 0):
            read_ahead(source, ring + <size_t>i // LANES % AHEAD + j,
                       min(i + AHEAD * LANES, last) + j * LANES)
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


cdef inline Py_ssize_t usual_loop(
    Core core, FindRow find_row, bint binary, const Run *run, bint stepped
) noexcept nogil:
    """Apply `core` up to the first rare lane, and return the number of elements done.

    If `stepped`, the inputs come from the readers, and the last few elements are left.
    """
    if stepped:
        return groups(core, find_row, binary, run[0], True, True)
    cdef Py_ssize_t n = run.n, i = groups(core, find_row, binary, run[0], False, True)
    cdef V a, b, result
    cdef M rare
    if n - i >= GROUP * LANES:
        return i
    while i < n:
        a, b = load_repeating(run.x + i, n - i), load_repeating(run.y + i, n - i)
        result = core(a, b, find_row(a, b), &rare)
        if seldom(lane_set(rare)):
            return i
        store_some(run.out + i, n - i, result)
        i += LANES
    return n


cdef inline Py_ssize_t careful_loop(
    Core core, FindRow find_row, bint is_wide, const Run *whole, Pending *pending
) noexcept nogil:
    """Apply `core` for a stretch, noting its rare lanes, and return the number of elements done."""
    cdef Run run = whole[0]
    cdef Py_ssize_t i = 0
    run.n = min(whole.n, <Py_ssize_t>WIDE_STRETCH * LANES)
    if is_wide:
        i = groups(core, find_row, True, run, False, False)
    cdef Py_ssize_t n = min(run.n, i + MAX_PENDING * LANES)
    cdef RareVector *vector = pending.vectors
    cdef V a, b
    cdef M rare
    while i < n:
        a, b = load_repeating(run.x + i, n - i), load_repeating(run.y + i, n - i)
        store_some(run.out + i, n - i, core(a, b, find_row(a, b), &rare))
        if seldom(n - i < LANES):
            rare &= first_lanes(n - i)
        vector.x, vector.y, vector.lanes, vector.out = a, b, rare, run.out + i
        vector += lane_set(rare) != 0
        i += LANES
    pending.count = vector - pending.vectors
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


cdef void apply_carefully(const Function *function, Run run, unsigned flags) noexcept nogil:
    """From a rare lane to the end of the run. `flags` are those from before its start."""
    cdef Pending pending
    while run.n:
        advance(&run, function.careful_loop(&run, &pending))
        if pending.count:
            restore_flags(flags)
            redo_rare_lanes(function.rare, &pending)
            flags = read_flags()
        advance(&run, function.usual_loop(&run, False))
    restore_flags(flags)


cdef inline void advance(Run *run, Py_ssize_t done) noexcept nogil:
    run.x, run.y, run.out, run.n = run.x + done, run.y + done, run.out + done, run.n - done


cdef inline void apply(
    int function, const real *x, const real *y, real *out, Py_ssize_t n, bint streaming
) noexcept nogil:
    cdef Run run
    cdef unsigned flags = read_flags()
    run.x, run.y, run.out, run.n, run.streaming = x, y, out, n, streaming
    cdef Py_ssize_t done = functions[function].usual_loop(&run, False)
    if seldom(done < n):
        advance(&run, done)
        apply_carefully(&functions[function], run, flags)
    else:
        restore_flags(flags)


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
