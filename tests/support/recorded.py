"""Trace a function, for tests that look at a few rows."""

from collections import Counter

import whichloop


def loops(work):
    with whichloop.trace() as profile:
        work()
    return profile.loops


def only(work, op=None):
    [loop] = [loop for loop in loops(work) if op in (None, loop.op)]
    return loop


def calls_in(profile):
    counts = Counter()
    for loop in profile.loops:
        counts[loop.op] += loop.calls
    return counts


def calls(work):
    with whichloop.trace() as profile:
        work()
    return calls_in(profile)
