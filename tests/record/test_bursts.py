"""Brief BLAS calls that are counted, and of which only some are timed."""

import threading
from collections import Counter

import numpy as np
import scipy.linalg
from scipy.linalg import blas

import whichloop
from platforms import needs

pytestmark = needs("Linux")

MANY = 20_000
X, Y = np.ones(8), np.ones(11)


def dots(count=MANY, x=X):
    for _ in range(count):
        blas.ddot(x, x)


def by(profile, key):
    found = Counter()
    for loop in profile.data.loops:
        if loop.op == "ddot":
            found[key(loop)] += loop.calls
    return found


def test_totals_are_exact():
    with whichloop.trace(sample=False) as profile:
        for x in [X, Y] * MANY:  # of one size class
            blas.ddot(x, x)
    (loop,) = profile.data.loops
    assert (loop.calls, loop.blas_calls) == (2 * MANY, 2 * MANY)
    assert (loop.elements, loop.flops) == (19 * MANY, 38 * MANY)
    assert 0 < loop.untimed_calls == profile.dropped_events < 2 * MANY - 1000
    assert f"{loop.untimed_calls:,} brief BLAS calls" in str(profile)


def test_a_few_calls_and_long_ones_are_all_timed():
    with whichloop.trace(sample=False) as profile:
        dots(999)
        dots(1200, np.ones(200_000))
    assert not any(loop.untimed_calls for loop in profile.data.loops)
    assert profile.dropped_events == 0


def test_each_line_keeps_its_own_calls_from_a_library():
    with whichloop.trace(sample=False) as profile:
        for count in (3000, 1500):
            for _ in range(count):
                scipy.linalg.norm(X)
            scipy.linalg.norm(X)
    found = [loop for loop in profile.data.loops if loop.op == "dnrm2"]
    assert sorted((loop.line, loop.calls) for loop in found) == [
        (found[0].line, 4500),
        (found[0].line + 1, 2),
    ]
    assert found[0].untimed_calls


def test_regions_and_traces_get_only_their_own_calls():
    def run(region, trace):
        with whichloop.region(region), trace as inner:
            dots()
        return inner

    with whichloop.trace(sample=False) as outer:
        dots()
        assert by(outer, lambda loop: loop.region) == {None: MANY}
        inner = run("a", whichloop.trace(sample=False))
        for name in "bc":
            with whichloop.region(name):
                dots()
    dots()
    assert by(inner, lambda loop: loop.region) == {"a": MANY}
    assert by(outer, lambda loop: loop.region) == dict.fromkeys([None, *"abc"], MANY)


def test_threads_that_end_and_threads_that_stay():
    done, leave = threading.Event(), threading.Event()
    ends = threading.Thread(target=dots, name="ends")
    stays = threading.Thread(target=lambda: (dots(), done.set(), leave.wait()), name="stays")
    with whichloop.trace() as profile:
        ends.start(), stays.start()
        ends.join(), done.wait()
    leave.set(), stays.join()
    assert by(profile, lambda loop: loop.thread) == {"ends": MANY, "stays": MANY}
