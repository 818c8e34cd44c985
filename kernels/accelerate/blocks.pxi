# Entering and leaving accelerate(). This is native, so that no bytecode runs while pointers are
# swapped: no signal handler or other thread can come between.

cdef list open_blocks = []  # of Options
cdef object import_hook = None


cdef class Options:
    cdef bint exact
    cdef int threads
    cdef object report


cdef int update_patches() except -1:
    """Make the process match the open blocks. `exact` is a promise, so any such block wins."""
    cdef Options options
    cdef bint exact = False
    cdef int threads = 1
    for options in open_blocks:
        exact |= options.exact
        threads = max(threads, options.threads)
    set_block_threads(threads)
    set_maths(bool(open_blocks) and not exact and current.replaces_maths)
    finders = getattr(sys, "meta_path", None)  # None while the interpreter shuts down
    if finders is None:
        return 0
    if open_blocks and import_hook not in finders:
        finders.insert(0, import_hook)
    elif not open_blocks and import_hook in finders:
        finders.remove(import_hook)
    return 0


def open_reports():
    return [(<Options>options).report for options in open_blocks]


def maths_in_force():
    return bool(replaced_loops)


cdef class Block:
    """`prepare()` runs first, and returns the import hook and the block's report."""

    cdef object prepare
    cdef bint exact
    cdef int threads
    cdef list entries

    def __init__(self, prepare, bint exact, int threads):
        self.prepare, self.exact, self.threads, self.entries = prepare, exact, threads, []

    def __enter__(self):
        global import_hook
        cdef Options options = Options()
        options.exact, options.threads = self.exact, self.threads
        import_hook, options.report = self.prepare()
        self.entries.append(options)
        open_blocks.append(options)
        update_patches()
        options.report.maths = maths_in_force()
        return options.report

    def __exit__(self, kind, value, traceback):
        self.leave()

    def __del__(self):
        while self.entries:
            self.leave()

    cdef int leave(self) except -1:
        if self.entries:
            open_blocks.remove(self.entries.pop())
            update_patches()
        return 0
