# What the sampler keeps: texts, code, stacks and samples, each once and in bounded memory.
#
# All traces that overlap share it. A record never moves or changes, but for a sample's totals, so
# it can be read without the lock. Nothing here calls malloc, which a signal handler must not.

cdef enum:
    BUCKETS = 8192
    # Past three quarters of its budget a table takes only what is needed to keep time on its line.
    TEXT_BUDGET = 16 << 20
    CODE_BUDGET = 4 << 20
    PLACE_BUDGET = 16 << 20
    SAMPLE_BUDGET = 8 << 20

cdef struct Record:  # its key follows
    Record *next  # in its bucket
    Record *older
    uint32_t number, size
    int64_t ns, count

cdef struct Table:
    Record *buckets[BUCKETS]
    Record *newest
    size_t spent, budget

cdef struct Store:
    int lock  # taken after `threads.lock`; a signal handler only tries it
    Arena arena
    Table texts, codes, places, samples

cdef Store store
store.texts.budget, store.codes.budget = TEXT_BUDGET, CODE_BUDGET
store.places.budget, store.samples.budget = PLACE_BUDGET, SAMPLE_BUDGET


cdef inline void *key_in(const Record *record) noexcept nogil:
    return <void *>(record + 1)


cdef inline bint is_crowded(const Table *table) noexcept nogil:
    return 4 * table.spent > 3 * table.budget


cdef uint64_t hash_words(const void *words, size_t count) noexcept nogil:
    cdef uint64_t mixed = count, word
    cdef size_t i
    for i in range(count):
        memcpy(&word, <const char *>words + 8 * i, 8)
        mixed = (mixed ^ word) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
    return mixed


cdef Record *interned(Table *table, const void *key, size_t size, bint may_add=True) noexcept nogil:
    """The record with this key, which is whole words; NULL if it has none and there is no room."""
    cdef Record **bucket = &table.buckets[hash_words(key, min(size // 8, <size_t>32)) % BUCKETS]
    cdef Record *record = bucket[0]
    while record != NULL and (record.size != size or memcmp(key_in(record), key, size)):
        record = record.next
    cdef size_t cost = (sizeof(Record) + size + 63) & ~<size_t>63
    if record or not may_add or table.spent + cost > table.budget:
        return record
    record = <Record *>allocate(&store.arena, cost)
    if record:
        record[0] = Record(
            bucket[0], table.newest, table.newest.number + 1 if table.newest else 0, size, 0, 0)
        memcpy(key_in(record), key, size)
        table.spent += cost
        publish(<void **>bucket, record)
        publish(<void **>&table.newest, record)
    return record


cdef void empty_table(Table *table) noexcept nogil:
    if table.newest:
        memset(table.buckets, 0, sizeof(table.buckets))
        table.newest, table.spent = NULL, 0


cdef void empty_store() noexcept nogil:
    empty_table(&store.texts)
    empty_table(&store.codes)
    empty_table(&store.places)
    empty_table(&store.samples)
    empty_arena(&store.arena)
