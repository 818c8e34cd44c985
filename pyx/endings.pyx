"""Get a last word in before a fatal signal ends the process. This module does not need NumPy.

The handlers are native, so Python still reports SIG_DFL, and one that the program sets replaces
ours. There is no thread: the callback runs at the main thread's next bytecode or, if none comes,
inside the handler. The interrupted code never resumes, so it only has to hold no lock that the
callback needs. If that goes wrong, a crash or a deadline ends the process by the first signal.
"""

from libc.signal cimport (
    SIG_DFL, SIG_IGN, SIGABRT, SIGALRM, SIGBUS, SIGSEGV, SIGUSR2, sighandler_t,
)
from posix.unistd cimport getpid

include "endings/wrappers.pxi"

cdef extern from "Python.h" nogil:
    int Py_AddPendingCall(int (*function)(void *) noexcept nogil, void *argument)
    int PyGILState_Check()
    void PyErr_Clear()
    int PyGC_Disable()

cdef extern from "endings/signals.h" nogil:
    ctypedef void (*Handler)(int, void *, void *) noexcept nogil
    sighandler_t signals_handler(int number)
    void signals_catch(int number, Handler handler)
    void signals_die_by(int number)
    void signals_alarm_in(long milliseconds, void *context)
    bint signals_may_hold_lock(void *context)
    bint signals_one_python_thread()
    void signals_tell_python_threads(int number)
    unsigned long signals_thread()
    void signals_stop_thread()
    void signals_stop_other_threads()

# How many ticks of a millisecond pass without a bytecode before the handler itself acts.
cdef enum:
    IF_BLOCKED = 3  # the only Python thread waits, or runs native code without the GIL
    IF_HOLDING_GIL = 20  # whichever thread that is
    # No thread was found with the GIL, so this one is not queueing for it, and may begin to.
    IF_THREADED = 60
    WHEREVER = 200

cdef object callback = None
cdef int owner = 0  # the pid; a child that is not followed inherits the handlers too
cdef long deadline_ms = 0
cdef int caught = 0
cdef int ticks = 0
cdef int holds = 0
cdef unsigned long queueing = 0  # the thread whose handler waits for the GIL
cdef bint running = False
cdef unsigned long runner = 0  # the thread that runs the callback


def arm(numbers, on_signal, double seconds, bint override=False):
    """Call `on_signal(number)`, for at most `seconds`, before one of these signals kills us.

    A signal that the program handles is left alone, unless `override`; one that it ignores is.
    """
    global callback, owner, deadline_ms, caught, ticks, holds, queueing, running
    if owner != getpid():
        owner, caught, ticks, holds, queueing, running = getpid(), 0, 0, 0, 0, False
    callback, deadline_ms = on_signal, <long>(seconds * 1000)
    for number in numbers:
        if signals_handler(number) == SIG_DFL or (override and signals_handler(number) != SIG_IGN):
            signals_catch(number, on_fatal)


def disarm(numbers):
    for number in numbers:
        if signals_handler(number) == <sighandler_t>on_fatal:
            signals_catch(number, NULL)


def hold():
    """Put off acting on a signal until `release`, or until the deadline."""
    global holds
    holds += 1


def release():
    global holds
    holds = max(holds - 1, 0)
    if caught and not running:
        at_bytecode(NULL)


def stop_other_threads():
    """For good, at their next line or call. The process must be about to end."""
    signals_stop_other_threads()


def die_by(int number):
    signals_die_by(number)


cdef void on_fatal(int number, void *info, void *context) noexcept nogil:
    global caught
    if owner != getpid():
        signals_die_by(number)
    if not caught:
        caught = number
        signals_catch(SIGALRM, on_tick)
        signals_alarm_in(1, context)
        Py_AddPendingCall(at_bytecode, NULL)


cdef void on_tick(int number, void *info, void *context) noexcept nogil:
    global ticks, queueing
    cdef int step = 100 if running else 1
    ticks += step
    if ticks > deadline_ms:
        signals_die_by(caught)
    signals_alarm_in(step, context)
    if holds or running:
        return
    if ticks >= IF_HOLDING_GIL:
        signals_catch(SIGUSR2, on_nudge)
        signals_tell_python_threads(SIGUSR2)
    cdef int patience = (IF_HOLDING_GIL if PyGILState_Check()
                         else IF_BLOCKED if signals_one_python_thread() else IF_THREADED)
    if not queueing and ticks >= (WHEREVER if signals_may_hold_lock(context) else patience):
        queueing = signals_thread()
        run_in_handler()


cdef void on_nudge(int number, void *info, void *context) noexcept nogil:
    if running or holds or signals_thread() == queueing or not PyGILState_Check():
        return
    if ticks >= WHEREVER or not signals_may_hold_lock(context):
        run_in_handler()


cdef void on_failure(int number, void *info, void *context) noexcept nogil:
    signals_die_by(caught)


cdef void run_in_handler() noexcept nogil:
    global queueing
    signals_catch(SIGSEGV, on_failure)
    signals_catch(SIGBUS, on_failure)
    signals_catch(SIGABRT, on_failure)
    at_bytecode(NULL)
    queueing = 0  # it was held meanwhile


cdef int at_bytecode(void *unused) noexcept with gil:
    global running, runner
    if holds or not caught or owner != getpid():
        return 0
    if running:
        if runner == signals_thread():
            return 0
        signals_stop_thread()
    running = True
    runner = signals_thread()
    PyGC_Disable()
    PyErr_Clear()
    signals_stop_other_threads()
    try:
        callback(caught)
    finally:
        signals_die_by(caught)
    return 0
