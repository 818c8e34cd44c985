# Entering and leaving accelerate(). This is native, so that no bytecode runs while pointers are
# swapped: no signal handler or other thread can come between.

cdef list open_blocks = []  # of Options
cdef object import_hook = None
cdef object direct_patches = _recorder.Patches()
cdef bint direct_in_force = False


cdef class Options:
    cdef bint exact
    cdef int threads
    cdef object report


cdef int set_direct(bint wanted) except -1:
    """All that keeps NumPy's bits."""
    global direct_in_force
    if wanted and not direct_in_force:
        direct_in_force = True
        follow_promotion_state(direct_patches)
        open_pool(direct_patches)
        start_keeping_arrays(direct_patches)
        direct_patches.replace_indexing(<uintptr_t>on_getitem, <uintptr_t>on_setitem)
        patch_reductions(direct_patches)
        patch_products(direct_patches)
        patch_elementwise(direct_patches)
        patch_scalars(direct_patches)
        patch_where(direct_patches)
        patch_creation(direct_patches)
        patch_wrappers(direct_patches)
    elif direct_in_force and not wanted:
        direct_in_force = False
        direct_patches.undo()
        free_spares()
        close_pool()
    return 0


cdef int update_patches() except -1:
    """Make the process match the open blocks. `exact` is a promise, so any such block wins."""
    cdef Options options
    cdef bint exact = False, was_collecting = PyGC_Disable()  # a finalizer could enter a block
    cdef int threads = 1
    try:
        for options in open_blocks:
            exact |= options.exact
            threads = max(threads, options.threads)
        update_threads(kernel_threads, threads)
        set_maths(bool(open_blocks) and not exact and current.replaces_maths)
        set_direct(bool(open_blocks))
        finders = getattr(sys, "meta_path", None)  # None while the interpreter shuts down
        if open_blocks and finders is not None and import_hook not in finders:
            finders.insert(0, import_hook)
        elif not open_blocks and finders and import_hook in finders:
            finders.remove(import_hook)
    finally:
        if was_collecting:
            PyGC_Enable()
    return 0


def open_reports():
    return [(<Options>options).report for options in open_blocks]


def read_totals():
    return read_counts(), read_pool()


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
        options.report._at_start = read_totals()
        self.entries.append(options)
        open_blocks.append(options)
        try:
            update_patches()
        except BaseException:
            self.leave()
            raise
        options.report._maths = maths_in_force
        return options.report

    def __exit__(self, kind, value, traceback):
        self.leave()

    def __del__(self):
        while self.entries and not is_finalizing():
            self.leave()

    cdef int leave(self) except -1:
        cdef Options options
        if self.entries:
            options = self.entries.pop()
            open_blocks.remove(options)
            update_patches()
            options.report._at_end = read_totals()
        return 0


cdef object is_finalizing = sys.is_finalizing
