# What a trace keeps: exact totals by key, and a ring of the latest events.
#
# A call goes into the totals and the ring in one step, so the ring may overwrite freely.

cdef enum:
    HUGE_PAGE = 2 << 20
    LARGEST_SPARE = 16 << 20
    OVERFLOW_BUCKETS = 1024
    MAX_RECORDINGS = 256

# It owns its Python objects, those of its key included.
cdef struct Row:
    Key key
    int64_t calls, own, elements, inner_calls, allocated, tracer
    int64_t describe_at  # the value of `own` at which to describe a call anew
    uint32_t number
    int64_t timed, timed_elements
    int64_t faults, fault_calls
    int64_t blas_calls, untimed_calls
    double flops
    int64_t first
    uint64_t native_thread
    PyObject *region
    PyObject *thread_name
    PyObject *observations  # a list, or NULL
    TypicalCall *typical
    Record *stack  # of its first call
    Row *next  # in a bucket of overflow rows

cdef struct Totals:
    int64_t started
    void *memory
    Row *rows  # row 0 takes a call for which there is no memory at all
    uint32_t row_count, max_rows
    uint32_t *table  # open addressing; holds row numbers
    uint64_t table_mask
    Event *ring
    uint64_t ring_size, ring_next, events
    uint64_t untimed_calls  # which have no event
    Arena arena  # for typical calls and overflow rows
    Row **overflow  # buckets of the rows, one for each op, that take the calls beyond max_rows
    uint32_t overflow_count

# Each recording has two Totals. The GIL guards the first. The second takes BLAS calls made outside
# any op, which may come without the GIL, so `threads.lock` guards it.
cdef struct Recordings:
    int count
    int observing  # how many have observe=True
    Totals *totals[MAX_RECORDINGS]  # Changing these three takes both locks.
    Totals spares[2]  # the last trace's memory, so that the next need not fault it in again

cdef Recordings running


cdef inline size_t mapped_bytes(Totals *totals) noexcept nogil:
    return (totals.ring_size * sizeof(Event) + (totals.max_rows + <size_t>1) * sizeof(Row)
            + (totals.table_mask + 1) * sizeof(uint32_t) + HUGE_PAGE)


cdef int open_totals(Totals *totals, Totals *spare, uint64_t ring_size,
                     uint32_t max_rows) except -1:
    totals.ring_size, totals.max_rows, totals.row_count = ring_size, max_rows, 1
    totals.table_mask = (<uint64_t>2 << bit_length(max_rows - 1)) - 1
    if spare and spare.memory and spare.ring_size == ring_size and spare.max_rows == max_rows:
        totals.memory, spare.memory = spare.memory, NULL
        totals.arena, spare.arena.last = spare.arena, NULL
        if spare.events or spare.row_count > 1:
            memset(spare.rows, 0, spare.row_count * sizeof(Row))
            memset(spare.table, 0, (spare.table_mask + 1) * sizeof(uint32_t))
    else:
        totals.memory = map_memory(mapped_bytes(totals))
        if not totals.memory:
            raise MemoryError(f"no room for a ring of {ring_size} events and {max_rows} rows")
    totals.ring = <Event *>((<uintptr_t>totals.memory + HUGE_PAGE - 1) & -HUGE_PAGE)
    totals.rows = <Row *>(totals.ring + ring_size)
    totals.table = <uint32_t *>(totals.rows + max_rows + 1)
    totals.rows[0].key = overflow_key(&totals.rows[0].key)
    # With small pages, the first lap of the ring would spend more on faults than on the clock.
    wl_prefer_huge_pages(totals.ring, ring_size * sizeof(Event))
    return 0


cdef void unmap_totals(Totals *totals) noexcept:
    if totals.memory:
        munmap(totals.memory, mapped_bytes(totals))
    release_arena(&totals.arena)
    totals.memory = NULL


cdef void close_totals(Totals *totals, Totals *spare) noexcept:
    cdef Row *row
    cdef uint32_t i
    for i in range(totals.row_count if totals.memory else 0):
        row = &totals.rows[i]
        Py_XDECREF(row.key.code)
        Py_XDECREF(row.key.library_code)
        Py_XDECREF(row.region)
        Py_XDECREF(row.thread_name)
        Py_XDECREF(row.observations)
    if totals.memory and spare and mapped_bytes(totals) <= LARGEST_SPARE:
        unmap_totals(spare)
        empty_arena(&totals.arena)
        spare[0] = totals[0]
        totals.memory, totals.arena.last = NULL, NULL
    unmap_totals(totals)


cdef inline uint32_t *table_entry(Totals *totals, const Key *key) noexcept nogil:
    """The entry that holds the key's row number, or the empty one that would."""
    cdef uint64_t at = hash_key(key) & totals.table_mask
    while unlikely(totals.table[at] and not same_key(&totals.rows[totals.table[at]].key, key)):
        at = (at + 1) & totals.table_mask
    return &totals.table[at]


cdef inline Row *find_row(Totals *totals, const Key *key) noexcept nogil:
    cdef uint32_t number = table_entry(totals, key)[0]
    return &totals.rows[number] if likely(number != 0) else NULL


cdef inline bint is_full(Totals *totals) noexcept nogil:
    return totals.row_count > totals.max_rows


cdef Row *add_row(Totals *totals, const Key *key, Call *call) noexcept nogil:
    """There must be room. It needs the GIL if the key has a call site."""
    cdef Row *row = &totals.rows[totals.row_count]
    row.key, row.number, row.first = key[0], totals.row_count, call.start
    row.native_thread = call.thread.native_id
    Py_XINCREF(key.code)
    Py_XINCREF(key.library_code)
    table_entry(totals, key)[0] = row.number
    totals.row_count += 1
    return row


cdef Row *overflow_row(Totals *totals, Key whole, Call *call) noexcept nogil:
    """The row for a call that has none of its own, once the table is full."""
    cdef Key key = overflow_key(&whole)
    if not totals.overflow:
        totals.overflow = <Row **>allocate(&totals.arena, OVERFLOW_BUCKETS * sizeof(Row *))
        if not totals.overflow:
            return &totals.rows[0]
    cdef Row **link = &totals.overflow[hash_key(&key) % OVERFLOW_BUCKETS]
    while link[0] and not same_key(&link[0].key, &key):
        link = &link[0].next
    if not link[0]:
        link[0] = <Row *>allocate(&totals.arena, sizeof(Row))
        if not link[0]:
            return &totals.rows[0]
        link[0].key, link[0].first = key, call.start
        link[0].number = totals.row_count + totals.overflow_count
        totals.overflow_count += 1
    return link[0]


cdef void set_typical(Totals *totals, Row *row, TypicalCall *typical) noexcept nogil:
    """With no memory for it, the row keeps the one that it has."""
    cdef TypicalCall *kept = row.typical
    typical.capacity = kept.capacity if kept else 0
    if typical.size > typical.capacity:
        typical.capacity = max(typical.size, 2 * typical.capacity)
        kept = <TypicalCall *>allocate(&totals.arena, typical.capacity)
    if kept:
        row.typical = <TypicalCall *>memcpy(kept, typical, typical.size)


cdef inline void add_call(Totals *totals, Row *row, Call *call, const Event *event,
                          int64_t tracer) noexcept nogil:
    row.calls += 1
    row.own += event.own
    row.elements += event.elements
    row.inner_calls += event.inner_calls
    row.allocated += call.allocated
    row.tracer += tracer
    if unlikely(call.timed_elements):
        row.timed += call.timed
        row.timed_elements += call.timed_elements
    if unlikely(call.fault_weight > 0):
        row.faults += call.faults_before * call.fault_weight
        row.fault_calls += call.fault_weight
    if unlikely(call.blas != NULL):
        row.blas_calls += call.blas_calls
        row.flops += call.flops
    if unlikely(call.thread.holds_samples):
        claim_samples(call, identity_of(&row.key))

    cdef Event *slot = &totals.ring[totals.ring_next]
    slot.row, slot.depth, slot.part = row.number, event.depth, event.part
    slot.start, slot.duration = event.start, event.duration
    slot.own, slot.elements, slot.inner_calls = event.own, event.elements, event.inner_calls
    slot.writes = event.writes
    slot.reads[0], slot.reads[1], slot.reads[2] = event.reads[0], event.reads[1], event.reads[2]
    totals.ring_next = 0 if totals.ring_next + 1 == totals.ring_size else totals.ring_next + 1
    totals.events += 1


cdef dict read_row(Row *row):
    """The fields of whichloop.record.raw.RawRow."""
    return read_key(&row.key) | {
        "identity": identity_of(&row.key),
        "stack": <uintptr_t>row.stack,
        "first": row.first,
        "calls": row.calls,
        "own": row.own,
        "elements": row.elements,
        "inner_calls": row.inner_calls,
        "allocated": row.allocated,
        "tracer": row.tracer,
        "timed": row.timed,
        "timed_elements": row.timed_elements,
        "faults": row.faults,
        "fault_calls": row.fault_calls,
        "blas_calls": row.blas_calls,
        "untimed_calls": row.untimed_calls,
        "flops": row.flops,
        "native_thread": row.native_thread or None,
        "region": <object>row.region if row.region else None,
        "thread_name": <object>row.thread_name if row.thread_name else None,
        "typical": read_typical(row.typical) if row.typical else None,
        "observations": list(<object>row.observations) if row.observations else [],
    }


cdef Row *copy_rows(Totals *totals, Arena *arena) noexcept nogil:
    """All rows, by number."""
    cdef Row *rows = <Row *>allocate(
        arena, (totals.row_count + totals.overflow_count) * sizeof(Row))
    cdef Row *row
    cdef int i
    if rows:
        memcpy(rows, totals.rows, totals.row_count * sizeof(Row))
        for i in range(OVERFLOW_BUCKETS if totals.overflow else 0):
            row = totals.overflow[i]
            while row:
                rows[row.number], row = row[0], row.next
    return rows


cdef dict read_totals(Totals *totals):
    """As of now. The rows are copied first, so that other threads need not wait for long."""
    cdef Arena arena = Arena(NULL)
    cdef Row *rows = NULL
    cdef Py_ssize_t i, count
    if not totals.events:
        return {"rows": [], "ring": b"", "calls": 0}
    try:
        lock(&threads.lock)
        try:
            rows, count = copy_rows(totals, &arena), totals.row_count + totals.overflow_count
            ring = (<char *>totals.ring)[:min(totals.events, totals.ring_size) * sizeof(Event)]
            calls = totals.events + totals.untimed_calls
        finally:
            unlock(&threads.lock)
        if not rows:
            raise MemoryError
        return {"rows": [read_row(&rows[i]) for i in range(count)], "ring": ring, "calls": calls}
    finally:
        release_arena(&arena)
