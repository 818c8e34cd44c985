# The layouts of a row's key and of an event. Nothing else knows where their fields lie.

cdef enum:  # flags of a key
    BUFFERED = 1
    OVERLAP = 2
    FAILED = 4
    OVERFLOWED = 8

cdef enum:  # kinds of index
    ITEM_OR_VIEW, SLICE, FANCY, MASK

cdef tuple index_kind_names = (None, "slice", "fancy", "mask")

cdef enum:  # Key.hooks: where the index of each hook starts, and ends
    OP_BIT = 0
    METHOD_BIT = 16
    LOOP_BIT = 32
    BLAS_BIT = 48
    HOOK_BITS = 16

cdef enum:  # Key.traits: each field ends where the next starts
    INNER_CLASS_BIT = 0
    SIZE_CLASS_BIT = 6
    FLAGS_BIT = 12
    INDEX_KIND_BIT = 22
    LAYOUTS_BIT = 24
    THREAD_BIT = 40

# Whole words, built in registers: narrow stores that are read back wide stall the CPU.
cdef struct Key:
    uint64_t hooks
    PyObject *code
    PyObject *library_code
    uint64_t offsets
    uint64_t region
    uint64_t dtypes  # and the hash of the arguments that tell calls apart
    const Path *path
    uint64_t traits

# What a hook has found out about a call that has returned.
cdef struct Outcome:
    uint64_t hooks, layouts, flags, index_kind
    int64_t end, elements
    Arguments *arguments
    PyObject *text
    bint with_values, observed


cdef inline uint64_t method_hooks(Hook *op, Hook *method) noexcept nogil:
    """Outcome.hooks for a ufunc's method. For any other op it is the index of its hook."""
    return op.index << OP_BIT | method.index << METHOD_BIT


cdef inline Key key_of(Call *call, Outcome *outcome, uint64_t dtypes) noexcept nogil:
    """Without its site."""
    cdef uint64_t inner = call.elements
    cdef uint64_t hooks = outcome.hooks
    if unlikely(call.inner_calls > 1):
        inner //= call.inner_calls
    if call.loop:
        hooks |= call.loop.index << LOOP_BIT
    if unlikely(call.blas != NULL):
        hooks |= call.blas.index << BLAS_BIT
    return Key(
        hooks, NULL, NULL, 0, call.thread.region, dtypes, call.path,
        call.thread.serial << THREAD_BIT | outcome.layouts << LAYOUTS_BIT
        | outcome.index_kind << INDEX_KIND_BIT | outcome.flags << FLAGS_BIT
        | bit_length(outcome.elements) << SIZE_CLASS_BIT | bit_length(inner) << INNER_CLASS_BIT)


cdef inline void set_site(Key *key, const Site *site) noexcept nogil:
    key.code, key.library_code = site.code, site.library_code
    key.offsets = <uint64_t>site.offset << 32 | site.library_offset


cdef inline Hook *hook_in(const Key *key, int bit) noexcept nogil:
    return <Hook *>wl_hooks[key.hooks >> bit & (1 << HOOK_BITS) - 1]


cdef inline uint64_t trait(const Key *key, int bit, int end) noexcept nogil:
    return key.traits >> bit & (<uint64_t>1 << end - bit) - 1


cdef inline Key overflow_key(const Key *key) noexcept nogil:
    """Only the op and whether it failed, so that there is a bounded number of these."""
    cdef uint64_t op = key.hooks & (<uint64_t>1 << LOOP_BIT) - 1
    return Key(op if op else key.hooks, NULL, NULL, 0, 0, 0, NULL,
               key.traits & FAILED << FLAGS_BIT | OVERFLOWED << FLAGS_BIT)


cdef inline uint64_t hash_key(const Key *key) noexcept nogil:
    """Its top bits. The words that are left out seldom tell two keys apart on their own."""
    return (
        (<uint64_t>key.code + key.offsets + key.region) * 0x9E3779B97F4A7C15ULL
        + (key.hooks + key.dtypes) * 0xD6E8FEB86659FD93ULL
        + key.traits * 0xA0761D6478BD642FULL) >> 43


cdef uint64_t identity_of(const Key *key) noexcept nogil:
    """A hash of all of it, by which samples find their row in every trace."""
    return hash_words(key, sizeof(Key) // 8)


cdef inline bint same_but_for_site(const Key *a, const Key *b) noexcept nogil:
    return (a.hooks == b.hooks and a.traits == b.traits and a.region == b.region
            and a.dtypes == b.dtypes and a.path == b.path)


cdef inline bint same_key(const Key *a, const Key *b) noexcept nogil:
    return (same_but_for_site(a, b) and a.offsets == b.offsets and a.code == b.code
            and a.library_code == b.library_code)


cdef object label_in(const Key *key, int bit):
    return <object>hook_in(key, bit).label if hook_in(key, bit) else None


cdef dict read_loop_label(const Key *key):
    """A loop that replaces another counts as that one, unless it declared a path of its own."""
    cdef Hook *loop = hook_in(key, LOOP_BIT)
    if not loop:
        return None
    cdef Hook *beneath = hook_behind(<void *>loop.original)
    cdef void *address = beneath.function if beneath and key.path else unhooked(loop.stub)
    return <dict>loop.label | {"address": <uintptr_t>address}


cdef dict read_path(const Path *path):
    return {"symbol": path.symbol, "target": path.target, "branch": path.branch,
            "size_path": path.size_path, "ran": path.ran} if path else None


cdef dict read_key(const Key *key):
    """Fields of whichloop.record.raw.RawRow."""
    cdef uint64_t flags = trait(key, FLAGS_BIT, INDEX_KIND_BIT)
    return {
        "op": label_in(key, OP_BIT),
        "method": label_in(key, METHOD_BIT),
        "loop": read_loop_label(key),
        "blas": label_in(key, BLAS_BIT),
        "path": read_path(key.path),
        "thread": trait(key, THREAD_BIT, 64),
        "operand_layouts": name_layouts(trait(key, LAYOUTS_BIT, THREAD_BIT)),
        "index_kind": index_kind_names[trait(key, INDEX_KIND_BIT, LAYOUTS_BIT)],
        "buffered": flags & BUFFERED != 0,
        "overlap": flags & OVERLAP != 0,
        "failed": flags & FAILED != 0,
        "overflowed": flags & OVERFLOWED != 0,
        "site": place_of(key.code, key.offsets >> 32),
        "library_site": place_of(key.library_code, <uint32_t>key.offsets),
    }


# One cache line. Times are in ticks.
cdef struct Event:
    uint32_t row
    uint16_t depth, part
    int64_t start, duration, own, elements, inner_calls
    uint32_t writes
    uint32_t reads[3]


cdef tuple event_field(Event *event, void *field, str kind, size_t size):
    return f"{kind}{size}", <char *>field - <char *>event


def event_fields():
    """What np.dtype() accepts for an event."""
    cdef Event e
    return {
        "row": event_field(&e, &e.row, "u", sizeof(e.row)),
        "depth": event_field(&e, &e.depth, "u", sizeof(e.depth)),
        "part": event_field(&e, &e.part, "u", sizeof(e.part)),
        "start": event_field(&e, &e.start, "i", sizeof(e.start)),
        "duration": event_field(&e, &e.duration, "i", sizeof(e.duration)),
        "own": event_field(&e, &e.own, "i", sizeof(e.own)),
        "elements": event_field(&e, &e.elements, "i", sizeof(e.elements)),
        "inner_calls": event_field(&e, &e.inner_calls, "i", sizeof(e.inner_calls)),
        "writes": event_field(&e, &e.writes, "u", sizeof(e.writes)),
        "reads": event_field(
            &e, e.reads, f"({sizeof(e.reads) // sizeof(e.reads[0])},)u", sizeof(e.reads[0])),
    }
