"""However traces, explain and accelerate begin and end, every pointer is left as it was."""

import asyncio
import contextlib
import ctypes
import gc
import os
import signal
import threading
import warnings

import numpy as np
import pytest
import scipy.linalg
import scipy.special
from hypothesis import given, settings
from hypothesis import strategies as st

import whichloop
from whichloop.record.pause import paused

X = np.linspace(1, 2, 300)
SQUARE = np.eye(3)


class Subclass(np.ndarray):
    pass


def words(address, count):
    return list((ctypes.c_size_t * count).from_address(address))


def fields_of(item, count):
    """Numbered as after a header of two words. A free-threaded Python's is longer."""
    return words(id(item) + object.__basicsize__ - 16, count)


def pointers():
    """Read straight from memory, so that the recorder's own account of it is not trusted."""
    found = []
    for ufunc in (np.add, np.log, np.sin, np.matmul, scipy.special.erf):
        fields = fields_of(ufunc, 21)
        found += [fields[20], words(fields[4], ufunc.ntypes)]  # its vectorcall, and its loops
    for function in (np.zeros, np.add.reduce, X.sort, np.frompyfunc):
        found += words(fields_of(function, 3)[2], 2)  # the method definition
    for kind in (np.ndarray, Subclass):
        found += words(fields_of(kind, 15)[14], 3)  # the mapping slots
    return [*found, fields_of(np.ufunc, 7)[6], fields_of(type(len), 16)[15]]  # dealloc and hash


def work():
    np.log(X), np.sin(X).sum(), X @ X, scipy.special.erf(X), X.view(Subclass)[[0]]
    scipy.linalg.blas.dgemm(1.0, SQUARE, SQUARE)


CONTEXTS = {
    "trace": whichloop.trace,
    "observe": lambda: whichloop.trace(observe=True),
    "accelerate": lambda: whichloop.accelerate(),
    "region": lambda: whichloop.region("r"),
}


def in_thread(context):
    def run():
        with context():
            work()

    thread = threading.Thread(target=run)
    thread.start()
    return thread.join


def in_generator(context):
    def run():
        with context():
            work()
            yield

    generator = run()
    next(generator)
    return generator.close


def in_cancelled_task(context):
    async def run():
        with context():
            work()
            await asyncio.Event().wait()

    loop = asyncio.new_event_loop()
    task = loop.create_task(run())
    loop.run_until_complete(asyncio.sleep(0))

    def cancel():
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            loop.run_until_complete(task)
        loop.close()

    return cancel


def raising(context):
    with pytest.raises(ZeroDivisionError), context():
        np.frompyfunc(lambda x: work() or 1 / 0, 1, 1)(0)


def interrupted(context):
    with pytest.raises(KeyboardInterrupt), context():
        np.frompyfunc(lambda x: signal.raise_signal(signal.SIGINT), 1, 1)(0)


def explained(context):
    with context():
        assert whichloop.loops_of(np.add, X, X)[0].op == "add"


def forked(context):
    with context(), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # about forking beside threads
        child = os.fork()
        if not child:
            status = 1
            try:
                with whichloop.trace():
                    np.log(X).sum()
                status = 0
            finally:
                os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


WAYS = [in_thread, in_generator, in_cancelled_task, raising, interrupted, explained, forked]
actions = st.tuples(st.sampled_from(WAYS), st.sampled_from(list(CONTEXTS))) | st.integers(0, 9)


def test_the_pointers_that_are_read_are_the_patched_ones():
    before = pointers()
    with whichloop.trace():
        work()
        assert sum(a != b for a, b in zip(before, pointers(), strict=True)) == 20


@settings(max_examples=40)
@given(st.lists(actions, max_size=8))
def test_random_interleavings(plan):
    before, bits = pointers(), np.sin(X).tobytes()
    endings = []
    for action in plan:
        if not isinstance(action, int):
            endings += filter(None, [action[0](CONTEXTS[action[1]])])
        elif endings:
            endings.pop(action % len(endings))()
    for end in endings:
        end()
    assert (pointers(), np.sin(X).tobytes()) == (before, bits)


@pytest.mark.parametrize("name", ["trace", "accelerate"])
def test_an_interrupt_at_any_moment_leaves_no_hook(name):
    before = pointers()
    with CONTEXTS[name]():
        work()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for microseconds in range(1, 1500, 5):
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, microseconds / 1e6)
                while True:
                    with CONTEXTS[name]():
                        np.log(X)
            if pointers() != before:
                gc.collect()
            assert pointers() == before
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_a_pause_whose_exit_is_skipped_ends():
    paused().__enter__()
    with whichloop.trace() as profile:
        np.log(X)
    assert [loop.op for loop in profile.loops] == ["log"]
