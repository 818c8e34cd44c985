# A trace's books: exact totals by key, and a ring of the latest events.
#
# A call goes into the totals and the ring in one step, so the ring may overwrite freely.

cdef enum:
    HUGE_PAGE = 2 << 20
    LARGEST_SPARE = 16 << 20

cdef enum:  # flags of a key
    BUFFERED = 1
    OVERLAP = 2
    FAILED = 4
    VARIANT_SHIFT = 3  # two bits for the kind of index

# Whole words, built in registers: narrow stores that are read back wide stall the CPU.
cdef struct Key:
    uint64_t hooks  # op, method, loop and BLAS routine, 16 bits each
    PyObject *code
    PyObject *library_code
    uint64_t offsets
    uint64_t region
    uint64_t dtypes
    const Path *path
    uint64_t shape  # thread 24, layouts 16, flags 12, size class 6, inner class 6 bits

cdef struct Row:
    Key key
    int64_t first, calls, own, elements, inner_calls, allocated
    int64_t resample_at  # the value of `own` at which to describe a call anew
    int64_t timed, timed_elements
    int64_t faults, fault_calls
    int64_t blas_calls
    double flops
    PyObject *details  # Details, or NULL for the overflow row and a thread unknown to Python


@cython.final
cdef class Details:
    """What a row keeps in Python objects. A typical call is pickled, so that not even a small
    integer's reference count changes."""
    cdef object codes, region, thread_name, sample, observations


cdef struct Event:
    uint32_t row
    uint16_t depth, part
    int64_t start, duration, own, elements, inner_calls
    uint32_t writes
    uint32_t reads[3]

cdef extern from *:
    """
    #define WL_CHECK_SIZE(pointer, size) { _Static_assert(sizeof *(pointer) == size, "size"); }
    """
    void check_size "WL_CHECK_SIZE"(Event *, int)

check_size(<Event *>NULL, 64)  # one cache line, laid out as naming reads it

cdef struct Ledger:
    int64_t started
    int64_t tracer  # ticks of the tracer's own
    void *memory
    Row *rows  # row 0 takes what does not fit
    uint32_t row_count, max_rows
    uint32_t *table  # open addressing; holds row numbers
    uint64_t table_mask
    Event *ring
    uint64_t ring_size, ring_next, events
    PyObject *details  # a list that owns those of the rows


cdef inline size_t ledger_bytes(Ledger *ledger) noexcept nogil:
    return (ledger.ring_size * sizeof(Event) + (ledger.max_rows + <size_t>1) * sizeof(Row)
            + (ledger.table_mask + 1) * sizeof(uint32_t) + HUGE_PAGE)


# The memory of the last trace's two ledgers, kept so that the next need not fault it in again.
cdef Ledger spare_ledgers[2]


cdef int open_ledger(Ledger *ledger, Ledger *spare, uint64_t ring_size, uint32_t max_rows,
                     list details) except -1:
    ledger.ring_size, ledger.max_rows, ledger.row_count = ring_size, max_rows, 1
    ledger.table_mask = (<uint64_t>2 << bit_length(max_rows - 1)) - 1
    ledger.details = <PyObject *>details
    cdef void *memory
    if spare and spare.memory and spare.ring_size == ring_size and spare.max_rows == max_rows:
        memory, spare.memory = spare.memory, NULL
        if spare.events or spare.row_count > 1:
            memset(spare.rows, 0, spare.row_count * sizeof(Row))
            memset(spare.table, 0, (spare.table_mask + 1) * sizeof(uint32_t))
    else:
        # Freeing a block this large with free() would raise malloc's mmap threshold, and so change
        # how often the program faults.
        memory = mmap(
            NULL, ledger_bytes(ledger), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        if memory == MAP_FAILED:
            raise MemoryError(f"no room for a ring of {ring_size} events and {max_rows} rows")
    ledger.memory = memory
    ledger.ring = <Event *>((<uintptr_t>memory + HUGE_PAGE - 1) & -HUGE_PAGE)
    ledger.rows = <Row *>(ledger.ring + ring_size)
    ledger.table = <uint32_t *>(ledger.rows + max_rows + 1)
    # With small pages, the first lap of the ring would spend more on faults than on the clock.
    wl_prefer_huge_pages(ledger.ring, ring_size * sizeof(Event))
    return 0


cdef void close_ledger(Ledger *ledger, Ledger *spare) noexcept:
    if ledger.memory and spare and ledger_bytes(ledger) <= LARGEST_SPARE:
        close_ledger(spare, NULL)
        spare[0] = ledger[0]
    elif ledger.memory:
        munmap(ledger.memory, ledger_bytes(ledger))
    ledger.memory = NULL


cdef inline uint64_t hash_key(const Key *key) noexcept nogil:
    """Its top bits. The words that are left out seldom tell two keys apart on their own."""
    return (
        (<uint64_t>key.code + key.offsets + key.region) * 0x9E3779B97F4A7C15ULL
        + (key.hooks + key.dtypes) * 0xD6E8FEB86659FD93ULL
        + key.shape * 0xA0761D6478BD642FULL) >> 43


cdef inline bint same_key(const Key *a, const Key *b) noexcept nogil:
    return (a.hooks == b.hooks and a.offsets == b.offsets and a.shape == b.shape
            and a.code == b.code and a.library_code == b.library_code and a.region == b.region
            and a.dtypes == b.dtypes and a.path == b.path)


cdef inline uint32_t *table_entry(Ledger *ledger, const Key *key) noexcept nogil:
    """The entry that holds the key's row number, or the empty one that would."""
    cdef uint64_t at = hash_key(key) & ledger.table_mask
    while unlikely(ledger.table[at] and not same_key(&ledger.rows[ledger.table[at]].key, key)):
        at = (at + 1) & ledger.table_mask
    return &ledger.table[at]


cdef inline bint is_full(Ledger *ledger) noexcept nogil:
    return ledger.row_count > ledger.max_rows


cdef inline uint32_t add_row(Ledger *ledger, const Key *key, Call *call,
                             PyObject *details) noexcept nogil:
    cdef uint32_t number = ledger.row_count
    ledger.rows[number].details = details
    ledger.rows[number].key, ledger.rows[number].first = key[0], call.start
    table_entry(ledger, key)[0] = number
    ledger.row_count += 1
    return number


cdef inline void post(Ledger *ledger, uint32_t number, Call *call, const Event *event,
                      int64_t tracer) noexcept nogil:
    cdef Row *row = &ledger.rows[number]
    row.calls += 1
    row.own += event.own
    row.elements += event.elements
    row.inner_calls += event.inner_calls
    row.allocated += call.allocated
    if unlikely(call.timed_elements):
        row.timed += call.timed
        row.timed_elements += call.timed_elements
    if unlikely(call.fault_weight > 0):
        row.faults += call.faults_before * call.fault_weight
        row.fault_calls += call.fault_weight
    if unlikely(call.blas != NULL):
        row.blas_calls += call.blas_calls
        row.flops += call.flops

    cdef Event *slot = &ledger.ring[ledger.ring_next]
    slot.row, slot.depth, slot.part = number, event.depth, event.part
    slot.start, slot.duration = event.start, event.duration
    slot.own, slot.elements, slot.inner_calls = event.own, event.elements, event.inner_calls
    slot.writes = event.writes
    slot.reads[0], slot.reads[1], slot.reads[2] = event.reads[0], event.reads[1], event.reads[2]
    ledger.ring_next = 0 if ledger.ring_next + 1 == ledger.ring_size else ledger.ring_next + 1
    ledger.events += 1
    ledger.tracer += tracer


cdef dict describe_row(Row *row):
    cdef const Path *path = row.key.path
    cdef Details details = <Details>row.details if row.details else Details()
    return {
        "op": hook_labels[row.key.hooks & 0xFFFF],
        "method": hook_labels[row.key.hooks >> 16 & 0xFFFF],
        "loop": hook_labels[row.key.hooks >> 32 & 0xFFFF],
        "blas": hook_labels[row.key.hooks >> 48],
        "path": (path.symbol, path.target, path.branch, path.size_path, path.ran) if path else None,
        "thread": row.key.shape >> 40,
        "layouts": row.key.shape >> 24 & 0xFFFF,
        "buffered": row.key.shape >> 12 & BUFFERED != 0,
        "overlap": row.key.shape >> 12 & OVERLAP != 0,
        "failed": row.key.shape >> 12 & FAILED != 0,
        "variant": row.key.shape >> 12 + VARIANT_SHIFT & 3,
        "first": row.first,
        "calls": row.calls,
        "own": row.own,
        "elements": row.elements,
        "inner_calls": row.inner_calls,
        "allocated": row.allocated,
        "timed": row.timed,
        "timed_elements": row.timed_elements,
        "faults": row.faults,
        "fault_calls": row.fault_calls,
        "blas_calls": row.blas_calls,
        "flops": row.flops,
        "site": place_of(row.key.code, row.key.offsets >> 32),
        "library_site": place_of(row.key.library_code, <uint32_t>row.key.offsets),
        "region": details.region,
        "thread_name": details.thread_name,
        "sample": details.sample and loads(details.sample),
        "observations": list(details.observations or ()),
    }


cdef tuple read_ledger(Ledger *ledger):
    """The rows, the bytes of the ring, the number of events and the tracer's ticks, as of now."""
    cdef Py_ssize_t i
    lock(&shared_lock)
    try:
        copied = (<char *>ledger.rows)[:ledger.row_count * sizeof(Row)]
        ring = (<char *>ledger.ring)[:min(ledger.events, ledger.ring_size) * sizeof(Event)]
        events, tracer = ledger.events, ledger.tracer
    finally:
        unlock(&shared_lock)
    rows = [describe_row(<Row *><char *>copied + i) for i in range(len(copied) // sizeof(Row))]
    return rows, ring, events, tracer
