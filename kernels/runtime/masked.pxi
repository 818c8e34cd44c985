# Runs a job only where its last operand, a mask, is true: `where=` of a ufunc.
#
# NumPy calls its loop once for each run of chosen elements. Where runs are short, these are packed
# into buffers instead, for one call.

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t value)

cdef enum:
    SHORT_MASKED_ROW = 4
    LONG_MASKED_ROW = 64
    # The mean length of runs and gaps from which they are long. A maths kernel costs more to call.
    LONG_RUN = 6
    LONG_MATHS_RUN = 128


cdef inline void move_along(Tile *tile, const Py_ssize_t *steps, Py_ssize_t by) noexcept nogil:
    cdef int i
    for i in range(OPERANDS):
        tile.data[i] += by * steps[i]


cdef inline uint64_t eight_bytes(const char *start) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, start, 8)
    return word


cdef inline int estimate_edges(const char *mask, Py_ssize_t n) noexcept nogil:
    """For n under 256."""
    cdef uint64_t ones = 0x0101010101010101ULL, edges = 0
    cdef Py_ssize_t i
    for i from 0 <= i < n - 8 by 8:
        edges += (eight_bytes(mask + i) ^ eight_bytes(mask + i + 1)) & ones
    return edges * ones >> 56


cdef inline char *next_true(char *mask, char *end) noexcept nogil:
    while mask + 32 <= end and not (eight_bytes(mask) | eight_bytes(mask + 8)
                                    | eight_bytes(mask + 16) | eight_bytes(mask + 24)):
        mask += 32
    while mask + 8 <= end:
        if eight_bytes(mask):
            return mask + lowest_bit(eight_bytes(mask)) // 8  # little-endian
        mask += 8
    while mask < end and not mask[0]:
        mask += 1
    return mask


cdef void map_runs(const Job *job, Tile row, int mask) noexcept nogil:
    cdef char *end = row.data[mask] + row.n
    cdef char *start = next_true(row.data[mask], end)
    cdef char *stop
    while start < end:
        move_along(&row, row.steps, start - row.data[mask])
        stop = <char *>memchr(start + 1, 0, end - start - 1)
        row.n = (stop if stop else end) - start
        job.kernel(&row)
        start = next_true(start + row.n, end)


cdef void map_packed(const Job *job, const Tile *row, int mask) noexcept nogil:
    cdef char room[<int>ROOM]
    cdef char *buffers = room + -<uintptr_t>room % 64
    cdef Tile packed = row[0], transfer = row[0]
    cdef int i
    transfer.data[Y], transfer.data[OUT] = row.data[mask], <char *>&packed.n
    current.arithmetic[count_true_kernel](&transfer)
    transfer.depth = packed.n
    if not packed.n:
        return
    for i in range(mask):
        if i == OUT or row.steps[i]:
            packed.data[i], packed.steps[i] = buffers, job.sizes[i]
            buffers += BUFFER * job.sizes[i]
        if i != OUT and row.steps[i]:
            copy_operand(&transfer, OUT, &packed, i)
            copy_operand(&transfer, X, row, i)
            current.arithmetic[job.movers[i]](&transfer)
    job.kernel(&packed)
    copy_operand(&transfer, OUT, row, OUT)
    copy_operand(&transfer, X, &packed, OUT)
    current.arithmetic[job.movers[OUT]](&transfer)


cdef void map_masked_row(const Job *job, Tile row) noexcept nogil:
    cdef int mask = job.plan.operands - 1
    cdef Py_ssize_t sampled = min(row.n, <Py_ssize_t>BUFFER // 4)
    cdef char gathered[<int>BUFFER]
    cdef Tile transfer = row
    if row.steps[mask] != 1:
        copy_operand(&transfer, X, &row, mask)
        row.data[mask], row.steps[mask] = gathered, 1
        copy_operand(&transfer, OUT, &row, mask)
        current.arithmetic[kinds[BOOL].copy](&transfer)
    if estimate_edges(row.data[mask], sampled) * job.long_run <= sampled:
        map_runs(job, row, mask)
    else:
        map_packed(job, &row, mask)


cdef void map_masked(const Job *job, const Tile *tile) noexcept nogil:
    """For a tile that fits the buffers. It is walked along its longer side."""
    cdef Tile row = tile[0]
    cdef Py_ssize_t _row
    cdef int i
    for i in range(OPERANDS if tile.rows > tile.n else 0):
        row.steps[i], row.row_steps[i] = tile.row_steps[i], tile.steps[i]
    row.n, row.rows = max(tile.n, tile.rows), 1
    for _row in range(min(tile.n, tile.rows)):
        map_masked_row(job, row)
        move_along(&row, row.row_steps, 1)


cdef inline bint is_worth_masking(const Plan *plan) noexcept nogil:
    """NumPy is faster on many rows of middling length, or with one truth value for each."""
    cdef const Axis *row = &plan.axes[0]
    return plan.size <= BUFFER or (row.steps[plan.operands - 1] != 0 and (
        row.n >= LONG_MASKED_ROW or plan.ndim == 2 and row.n <= SHORT_MASKED_ROW))
