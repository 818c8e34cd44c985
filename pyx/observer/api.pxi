# What whichloop.native._observer offers the recorder, through the capsule `api`.
# Each thread has a stack of watches. An `owner` is any address that stands for one op.

from libc.stdint cimport int64_t

ctypedef struct ObserverApi:
    # Start to sample this thread. Returns the watch, or NULL if there is none. `dense_start`
    # samples the first microseconds more often, for an op that will have no inner loop.
    void *(*open)(void *owner, bint dense_start) noexcept nogil
    void *(*find)(void *owner) noexcept nogil
    # Around each inner loop. From the first on, only what runs inside one counts.
    void (*enter)(void *watch, char *operand, Py_ssize_t stride, int64_t length,
                  bint has_core) noexcept nogil
    void (*leave)(void *watch) noexcept nogil
    # Around a nested op.
    void (*pause)(void *watch) noexcept nogil
    void (*resume)(void *watch) noexcept nogil
    # The time that traps have taken from the thread since it last asked.
    int64_t (*take_lost_ns)(void *watch) noexcept nogil
    void (*close)(void *watch) noexcept nogil
    # Of the watch that this thread closed last: the fields of native.evidence.Observation, or as a
    # str the reason why it saw nothing.
    object (*result)()
    int64_t (*now_ns)() noexcept nogil
