# Wrappers that have to be native.

cimport cython


@cython.final
cdef class Interposed:
    """Calls `before(*args, **kwargs)`, the function, and `after(result)`, with no Python frame.

    So a warning from the function still names the program's line.
    """

    cdef object function, before, after
    cdef dict __dict__

    def __init__(self, function, before, after):
        self.function, self.before, self.after = function, before, after

    def __call__(self, *args, **kwargs):
        if self.before is not None:
            self.before(*args, **kwargs)
        result = self.function(*args, **kwargs)
        if self.after is not None:
            self.after(result)
        return result

    def __reduce__(self):
        return self.__name__  # pickled by name, like the function


@cython.final
cdef class Bracketed:
    """A `with` block of `manager`, between two calls. No KeyboardInterrupt can skip its exit."""

    cdef readonly object manager
    cdef object before, after

    def __init__(self, manager, before, after):
        self.manager, self.before, self.after = manager, before, after

    def __enter__(self):
        self.before()
        return self.manager.__enter__()

    def __exit__(self, kind, value, traceback):
        self.manager.__exit__(kind, value, traceback)
        self.after()
