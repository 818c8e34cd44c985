# The region and the thread that a call belongs to.

cdef object region_variable = ContextVar("whichloop.region", default=None)
cdef PyObject *regions = NULL  # the variable, once a region has been used


def enter_region(str name):
    """Returns the token for leave_region(). The names of nested regions are joined by "/"."""
    global regions
    regions = <PyObject *>region_variable
    outer = region_variable.get()
    token = region_variable.set(name if outer is None else f"{outer}/{name}")
    note_region(this_thread())
    return token


def leave_region(token):
    try:
        region_variable.reset(token)
    except ValueError:
        pass  # A generator was closed in another context, where the region was never open.
    note_region(this_thread())


cdef inline void note_region(Thread *thread) noexcept nogil:
    """Needs the GIL, so a call that comes without it goes by the last note."""
    cdef PyObject *name = NULL
    if unlikely(regions != NULL) and thread and PyContextVar_Get(regions, NULL, &name) == 0:
        thread.region = 0 if name == Py_None else PyObject_Hash(name) | 1
        Py_XDECREF(name)


cdef str thread_name():
    # threading.current_thread() would run bytecode, and register a thread that Python never made.
    thread = getattr(threading, "_active", {}).get(PyThread_get_thread_ident())
    name = None if thread is None else object.__getattribute__(thread, "__dict__").get("_name")
    return name if type(name) is str else None
