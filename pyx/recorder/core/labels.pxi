# The region and the thread that a call belongs to.


@cython.final
cdef class Regions:
    cdef object stack, name  # context variables: the open regions, and their names joined

cdef Regions regions = None  # until a region is first used

cdef struct RegionKey:  # for a reader that holds no GIL
    PyObject *variable
    uint64_t hash

cdef RegionKey region_key


cdef class Region:
    """Generators may leave regions in any order, so each takes only itself off the stack."""

    cdef readonly str name

    def __init__(self, name):
        if not isinstance(name, str):
            raise TypeError(f"a region's name must be a str, not {type(name).__name__}")
        self.name = str.__str__(name)

    def __enter__(self):
        global regions
        if regions is None:
            stack = ContextVar("whichloop.open_regions", default=())
            name = ContextVar("whichloop.region", default=None)
            regions = Regions()
            regions.stack, regions.name = stack, name
            region_key.hash = hash(name)
            publish(<void **>&region_key.variable, <PyObject *>name)
        set_regions(regions.stack.get() + (self,))

    def __exit__(self, kind, value, traceback):
        cdef tuple stack = regions_open()
        cdef Py_ssize_t i
        for i in range(len(stack) - 1, -1, -1):
            if stack[i] is self:
                set_regions(stack[:i] + stack[i + 1:])
                break


def regions_open():
    return () if regions is None else regions.stack.get()


cdef int set_regions(tuple stack) except -1:
    regions.name.set("/".join([(<Region>each).name for each in stack]) if stack else None)
    regions.stack.set(stack)
    note_region(this_thread())
    return 0


cdef inline void note_region(Thread *thread) noexcept nogil:
    """Needs the GIL, so a call that comes without it goes by the last note."""
    cdef PyObject *name = NULL
    if unlikely(regions is not None) and thread and PyContextVar_Get(
            <PyObject *>regions.name, NULL, &name) == 0:
        thread.region = 0 if name == Py_None else PyObject_Hash(name) | 1
        Py_XDECREF(name)


cdef inline void note_region_if_attached(Thread *thread, PyThreadState *state) noexcept nogil:
    if unlikely(regions is not None) and state and state == wl_attached_state():
        note_region(thread)


cdef str region_name():
    return None if regions is None else regions.name.get()


cdef str thread_name():
    # threading.current_thread() would run bytecode, and register a thread that Python never made.
    thread = getattr(threading, "_active", {}).get(PyThread_get_thread_ident())
    name = None if thread is None else object.__getattribute__(thread, "__dict__").get("_name")
    return name if type(name) is str else None
