# The parts of accelerate() that must be native: timing a loop, and entering and leaving a block.
# No bytecode runs while loops are swapped, so no signal handler or other thread can come between.

import sys
from time import perf_counter_ns

from whichloop import _recorder

cdef enum:
    TRIALS = 7

cdef Py_ssize_t open_blocks = 0
cdef object plan_in_force = None
cdef list replaced = []


def time_loops(cnp.ufunc ufunc, int index, str dtype, npy_intp n):
    """Best ns per element of a ufunc's own loop and of the kernel, on n contiguous values."""
    cdef cnp.ndarray values = cnp.PyArray_Arange(n, 2 * n, 1, cnp.NPY_INT).astype(dtype) / (2 * n)
    cdef cnp.ndarray results = values.copy()
    cdef Loop[2] sides = [<Loop><size_t>_recorder.loop_address(ufunc, index), elementwise_loop]
    cdef void *data[2]
    data[0] = ufunc.data[index] if ufunc.data else NULL
    data[1] = <void *><size_t>slot_of(ufunc.__name__, dtype)
    cdef char *starts[3]
    cdef char *args[3]
    cdef npy_intp steps[3]
    cdef int i, side, repeats = max(1, 512 // n)
    for i in range(ufunc.nin + 1):
        starts[i] = cnp.PyArray_BYTES(results if i == ufunc.nin else values)
        steps[i] = cnp.PyArray_ITEMSIZE(values)
    best = [float("inf")] * 2
    for _ in range(TRIALS):
        for side in range(2):
            start = perf_counter_ns()
            for i in range(repeats):
                args[:] = starts  # SciPy's loops advance these pointers
                sides[side](args, &n, steps, data[side])
            best[side] = min(best[side], (perf_counter_ns() - start) / (n * repeats))
    return best


def replace_loops(plan, list loops):
    """Replace each (ufunc, index, dtype, shortest), if `plan` is still in force."""
    if plan is not plan_in_force:
        return
    for ufunc, index, dtype, least in loops:
        address = stand_in_for(ufunc.__name__, dtype, _recorder.loop_address(ufunc, index), least)
        replaced.append((ufunc, index))
        _recorder.replace_loop(ufunc, index, address)


cdef int close_blocks(Py_ssize_t count) except -1:
    global open_blocks, plan_in_force
    open_blocks -= count
    if count and not open_blocks:
        plan, plan_in_force = plan_in_force, None
        while replaced:
            _recorder.restore_loop(*replaced.pop())
        if plan in sys.meta_path:
            sys.meta_path.remove(plan)
    return 0


cdef class Block:
    """The first block to start makes a plan and puts it in force. The last to end undoes it."""

    cdef object make_plan
    cdef Py_ssize_t times_entered

    def __init__(self, make_plan):
        self.make_plan = make_plan

    def __enter__(self):
        global open_blocks, plan_in_force
        plan = None if open_blocks else self.make_plan()  # another block may start meanwhile
        self.times_entered += 1
        open_blocks += 1
        if open_blocks == 1:
            plan_in_force = plan
            replace_loops(plan, plan.loops)
            if plan.awaits_scipy:
                sys.meta_path.insert(0, plan)
        return plan_in_force.report

    def __exit__(self, kind, value, traceback):
        if self.times_entered:
            self.times_entered -= 1
            close_blocks(1)

    def __del__(self):
        count, self.times_entered = self.times_entered, 0
        close_blocks(count)
