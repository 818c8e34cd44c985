# Runs a kernel over a plan of any number of axes, a tile of the two innermost at a time.

cdef enum:
    SHORT_ROW = 8  # elements; shorter rows are walked across, so that each loop is long
    BAND = 256  # rows that are walked across together, and stay in the first-level cache
    BUFFER = 512  # elements
    # In bytes: four operands of 8, or two complex ones. It lies on the stack, which may be small.
    ROOM = 32 * BUFFER + 64
    CLASHING_STEP = 2048  # bytes; elements so far apart compete for a few sets of the cache
    STRIP = 32  # columns
    HOLDS_GIL = 8192  # elements; a shorter call ends before another thread could start

cdef struct Job:
    Plan plan
    Kernel kernel
    Py_ssize_t depth  # for the tile
    char is_reduction, is_buffered
    char is_mirrored  # X and Y have changed places
    char is_masked  # if buffered: the last operand is a mask; see masked.pxi
    int movers[OPERANDS]  # if masked: the kernels that pack each input, and unpack the output
    int long_run  # if masked: see LONG_RUN
    Kernel converters[OPERANDS]  # if buffered: to or from a buffer, or NULL to do without one
    int sizes[OPERANDS]  # of the kernel's elements
    int shared_axis  # along which threads may divide the work, or -1


cdef void map_rows(Kernel kernel, const Tile *tile, int operands) noexcept nogil:
    """For a kernel whose elements are independent, so that their order is free."""
    cdef Tile part = tile[0]
    cdef bint is_flat = True
    cdef Py_ssize_t first
    cdef int i
    for i in range(operands):
        is_flat &= tile.row_steps[i] == tile.steps[i] * tile.n
    if is_flat:
        part.n, part.rows = tile.n * tile.rows, 1
    if is_flat or tile.n >= SHORT_ROW or tile.rows <= tile.n:
        kernel(&part)
        return
    for first from 0 <= first < tile.rows by BAND:
        for i in range(operands):
            part.data[i] = tile.data[i] + first * tile.row_steps[i]
            part.steps[i], part.row_steps[i] = tile.row_steps[i], tile.steps[i]
        part.n, part.rows = min(<Py_ssize_t>BAND, tile.rows - first), tile.n
        kernel(&part)


cdef inline void copy_operand(Tile *to, int place, const Tile *source, int operand) noexcept nogil:
    to.data[place] = source.data[operand]
    to.steps[place], to.row_steps[place] = source.steps[operand], source.row_steps[operand]


cdef void map_buffered(const Job *job, const Tile *tile) noexcept nogil:
    """For a tile that fits the buffers."""
    cdef char room[<int>ROOM]
    cdef char *buffers = room + -<uintptr_t>room % 64
    cdef Tile inner = tile[0], transfer = tile[0]
    cdef int i
    for i in range(job.plan.operands):
        if not job.converters[i]:
            continue
        inner.data[i], inner.steps[i] = buffers, job.sizes[i]
        buffers += BUFFER * job.sizes[i]
        inner.row_steps[i] = tile.n * job.sizes[i]
        if i != OUT:
            copy_operand(&transfer, OUT, &inner, i)
            copy_operand(&transfer, X, tile, i)
            map_rows(job.converters[i], &transfer, 2)
    map_rows(job.kernel, &inner, job.plan.operands)
    if job.converters[OUT]:
        copy_operand(&transfer, OUT, tile, OUT)
        copy_operand(&transfer, X, &inner, OUT)
        job.converters[OUT](&transfer)


cdef void map_in_blocks(const Job *job, const Tile *tile) noexcept nogil:
    cdef Py_ssize_t height = max(BUFFER // tile.n, 1), row, column
    cdef Tile block = tile[0]
    cdef int i
    for row from 0 <= row < tile.rows by height:
        for column from 0 <= column < tile.n by BUFFER:
            block.n = min(<Py_ssize_t>BUFFER, tile.n - column)
            block.rows = min(height, tile.rows - row)
            for i in range(job.plan.operands):
                block.data[i] = tile.data[i] + row * tile.row_steps[i] + column * tile.steps[i]
            if job.is_masked:
                map_masked(job, &block)
            else:
                map_buffered(job, &block)


cdef bint clashes_in_cache(const Tile *tile, int operands) noexcept nogil:
    """As the transpose of a matrix does whose rows are a power of two long."""
    cdef int i
    for i in range(operands):
        if tile.steps[i] and not tile.steps[i] % CLASHING_STEP and 0 < labs(tile.row_steps[i]) < 64:
            return True
    return False


cdef void map_in_strips(const Job *job, const Tile *tile) noexcept nogil:
    cdef Tile strip = tile[0]
    cdef Py_ssize_t column
    cdef int i
    for column from 0 <= column < tile.n by STRIP:
        strip.n = min(<Py_ssize_t>STRIP, tile.n - column)
        for i in range(job.plan.operands):
            strip.data[i] = tile.data[i] + column * tile.steps[i]
        job.kernel(&strip)


cdef inline void run_tile(const Job *job, const Tile *tile) noexcept nogil:
    if unlikely(job.is_buffered):
        map_in_blocks(job, tile)
    elif unlikely(tile.n < SHORT_ROW and tile.rows > tile.n and not job.is_reduction):
        map_rows(job.kernel, tile, job.plan.operands)
    elif unlikely(tile.n > 4 * STRIP and tile.rows > STRIP and not job.is_reduction
                  and clashes_in_cache(tile, job.plan.operands)):
        map_in_strips(job, tile)
    else:
        job.kernel(tile)


cdef inline void first_tile(const Job *job, Tile *tile) noexcept nogil:
    cdef const Plan *plan = &job.plan
    cdef int i
    tile.n, tile.rows = plan.axes[0].n, plan.axes[1].n if plan.ndim > 1 else 1
    tile.depth = job.depth
    for i in range(OPERANDS):
        tile.data[i], tile.steps[i] = plan.data[i], plan.axes[0].steps[i]
        tile.row_steps[i] = plan.axes[1].steps[i] if plan.ndim > 1 else 0


cdef void run_tiles(const Job *job) noexcept nogil:
    cdef const Axis *axes = &job.plan.axes[0]
    cdef Py_ssize_t counters[MAX_AXES + 2]
    cdef Tile tile
    cdef int a, i
    first_tile(job, &tile)
    for a in range(2, job.plan.ndim):
        counters[a] = axes[a].n
    while True:
        run_tile(job, &tile)
        for a in range(2, job.plan.ndim):
            counters[a] -= 1
            if counters[a]:
                for i in range(job.plan.operands):
                    tile.data[i] += axes[a].steps[i]
                break
            counters[a] = axes[a].n
            for i in range(job.plan.operands):
                tile.data[i] -= (axes[a].n - 1) * axes[a].steps[i]
        else:
            return


cdef void run_part_of_job(const void *work, int part, int parts) noexcept nogil:
    cdef Job job = (<const Job *>work)[0]
    cdef Axis *axis = &job.plan.axes[job.shared_axis]
    cdef Py_ssize_t start = part_start(axis.n, part, parts)
    cdef int i
    axis.n = part_start(axis.n, part + 1, parts) - start
    for i in range(job.plan.operands):
        job.plan.data[i] += start * axis.steps[i]
    run_tiles(&job)


cdef bint run_large_job(Job *job) noexcept:
    cdef void *state = PyEval_SaveThread()
    cdef int parts = parts_for(job.plan.size), a
    cdef const Axis *axes = job.plan.axes
    job.shared_axis = -1
    for a in range(job.plan.ndim):  # no two threads may add to one result
        if axes[a].steps[OUT] and (
                job.shared_axis < 0 or axes[a].n >= min(axes[job.shared_axis].n, 8 * parts)):
            job.shared_axis = a
    parts = min(parts, axes[job.shared_axis].n) if job.shared_axis >= 0 else 1
    if job.shared_axis == 0 and job.is_reduction and axes[0].n < 64 * parts:
        parts = 1  # they would all read the same cache lines
    cdef bint is_shared = parts > 1 and share(run_part_of_job, job, parts)
    if not is_shared:
        run_tiles(job)
    PyEval_RestoreThread(state)
    return is_shared


cdef inline bint run_job(Job *job) noexcept:
    """With the GIL. Returns whether threads shared it."""
    cdef Tile tile
    if unlikely(job.plan.size >= HOLDS_GIL):
        return run_large_job(job)
    if likely(job.plan.ndim <= 2):
        first_tile(job, &tile)
        run_tile(job, &tile)
    else:
        run_tiles(job)
    return False


cdef void lengthen_tiles(Plan *plan) noexcept nogil:
    """If both axes of a tile are short, bring in the longest. For independent elements only."""
    cdef int longest = 1, a
    for a in range(2, plan.ndim):
        if plan.axes[a].n > plan.axes[longest].n:
            longest = a
    if plan.axes[0].n * plan.axes[1].n < 64:
        move_axis(plan, longest, 1)


cdef Branch branch_of_job(const Job *job) noexcept nogil:
    cdef const Axis *row = &job.plan.axes[0]
    cdef Branch branch = CONTIGUOUS
    cdef int i
    if job.is_buffered:
        return BUFFERED
    if row.n < SHORT_ROW and job.plan.ndim > 1:
        return SHORT_ROWS
    for i in range(job.plan.operands if row.n > 1 else 0):
        if row.steps[i] and labs(row.steps[i]) != job.sizes[i]:
            return STRIDED
        if row.steps[i] < 0:
            branch = REVERSED
        elif i != OUT and branch != REVERSED and not row.steps[i]:
            branch = BROADCAST
        elif i != OUT and branch == CONTIGUOUS and job.plan.data[i] == job.plan.data[OUT]:
            branch = IN_PLACE
    return branch


cdef inline const Path *path_of(
    int row, Branch branch, Py_ssize_t n_bytes, bint is_shared
) noexcept nogil:
    """`row` is a maths kernel's slot, or SLOTS plus an arithmetic kernel's index."""
    return &current.paths[row][<int>branch][<int>(THREADED if is_shared else size_of(n_bytes))]


cdef inline void declare_kernel(int kernel, Branch branch, Py_ssize_t n_bytes) noexcept nogil:
    if unlikely(tracing):
        declare(path_of(SLOTS + kernel, branch, n_bytes, False))


cdef void run_traced_job(Job *job, int row, const TracedLoop *loop) noexcept:
    """Describe the job as NumPy's loop would see it: the inputs first, and then the output."""
    cdef char *pointers[OPERANDS]
    cdef Py_ssize_t steps[OPERANDS]
    cdef Plan *plan = &job.plan
    cdef int count = 3 if job.is_reduction else plan.operands - job.is_masked, place, i
    for place in range(count):
        i = place % 2 if job.is_reduction else (place + 1) % count
        i = X + Y - i if job.is_mirrored and i != OUT else i
        pointers[place], steps[place] = plan.data[i], plan.axes[0].steps[i]
    cdef Branch branch = branch_of_job(job)
    cdef Py_ssize_t n_bytes = plan.size * max(job.sizes[OUT], job.sizes[X])
    cdef bint is_timed = begin_loop(loop, NULL, pointers, &plan.axes[0].n, steps, plan.size)
    cdef bint is_shared = run_job(job)
    if is_timed:
        end_loop()
    declare(path_of(row, branch, n_bytes, is_shared))


cdef inline void run_kernel(Job *job, int kernel, const TracedLoop *loop) noexcept:
    """Run the arithmetic kernel of this index. `loop` is NULL for a call that is no ufunc's."""
    job.kernel = current.arithmetic[kernel]
    if unlikely(tracing):
        run_traced_job(job, SLOTS + kernel, loop)
    else:
        run_job(job)
