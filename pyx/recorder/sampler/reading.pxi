# One trace's part of the store, as plain data.

cdef struct Earlier:  # a sample's totals when the trace began
    int64_t ns, count


cdef object read_text(Record *record):
    if not record:
        return None
    cdef Text *text = <Text *>key_in(record)
    try:
        return PyUnicode_FromKindAndData(text.width, text + 1, text.length)
    except SystemError:  # It was torn as it was copied.
        return "?"


cdef dict read_code(Record *record):
    """The fields of whichloop.record.samples.RawCode."""
    cdef Code *code = <Code *>key_in(record)
    cdef Text *table = <Text *>key_in(code.line_table) if code.line_table else NULL
    return {
        "file": read_text(code.file),
        "function": read_text(code.name),
        "first_line": code.first_line,
        "line_table": (<char *>(table + 1))[:table.length] if table else b"",
        "owner": "user" if is_users(record) else "numpy" if code.kind == NUMPY_FILE else "library",
    }


cdef void settle_accounts() noexcept nogil:
    lock_both()
    cdef Account *account = accounts.first
    while account:
        settle(account)
        account = account.next
    unlock_both()


@cython.final
cdef class Samples:
    """What the store gains from begin() on."""

    cdef Arena arena
    cdef Earlier *earlier
    cdef uint32_t earlier_count
    cdef dict places, codes

    def __dealloc__(self):
        release_arena(&self.arena)

    cdef int begin(self) except -1:
        settle_accounts()
        cdef Record *record = store.samples.newest
        if not record:
            return 0
        self.earlier = <Earlier *>allocate(&self.arena, (record.number + 1) * sizeof(Earlier))
        if not self.earlier:
            raise MemoryError
        self.earlier_count = record.number + 1
        while record:
            self.earlier[record.number], record = Earlier(record.ns, record.count), record.older
        return 0

    cdef object read_stack(self, Record *record):
        """Its number in `places`, to which it is added with its callers."""
        cdef Record *each = record
        cdef Place *place
        while each and each.number not in self.places:
            place = <Place *>key_in(each)
            if place.code.number not in self.codes:
                self.codes[place.code.number] = read_code(place.code)
            self.places[each.number] = {
                "caller": place.caller.number if place.caller else None,
                "code": place.code.number,
                "offset": place.offset,
                "receiver": place.receiver,
            }
            each = place.caller
        return record.number if record else None

    cdef dict read(self, list rows, bint sampled):
        """The rows' stacks are addresses, and become numbers too."""
        cdef Record *record = store.samples.newest if sampled else NULL
        cdef Sample *sample
        cdef Earlier before
        self.places, self.codes, samples = {}, {}, []
        for row in rows:
            row["stack"] = self.read_stack(<Record *><uintptr_t>row["stack"])
        while record:
            sample = <Sample *>key_in(record)
            before = Earlier(0, 0)
            if record.number < self.earlier_count:
                before = self.earlier[record.number]
            if record.ns > before.ns or record.count > before.count:
                samples.append({
                    "kind": sample_kind_names[sample.kind],
                    "activity": activity_names[sample.activity],
                    "stack": self.read_stack(sample.stack),
                    "region": read_text(sample.region),
                    "thread": sample.thread,
                    "thread_name": read_text(sample.thread_name),
                    "pc": sample.pc,
                    "caller": sample.caller,
                    "row": sample.row,
                    "ns": max(record.ns - before.ns, 0),
                    "count": record.count - before.count,
                })
            record = record.older
        return {"samples": samples, "places": self.places, "codes": self.codes}


def read_word(uintptr_t address):
    """0 if it cannot be read."""
    cdef uintptr_t word = 0
    return word if wl_read_safely(getpid(), &word, address, sizeof(word)) else 0
