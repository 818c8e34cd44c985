"""Work that lasts long enough to be sampled, however busy the machine is."""

import sys
import time

SECONDS = 0.06
# Linux's id for a thread's CPU time as counted at the kernel's ticks, on which the timers fire.
TICKS = -4 if sys.platform == "linux" else time.CLOCK_THREAD_CPUTIME_ID
CLOCKS = TICKS, time.CLOCK_THREAD_CPUTIME_ID


def repeat(work, seconds=SECONDS):
    """Until this thread has had that much CPU time, by both clocks: a thread that shares its core
    can run mostly between ticks."""
    for clock, end in [(c, time.clock_gettime(c) + seconds) for c in CLOCKS]:
        while time.clock_gettime(clock) < end:
            work()


def count():
    total = 0
    for number in range(20_000):
        total += number


def interpret(seconds=SECONDS):
    repeat(count, seconds)


def sampled(profile, kind):
    return [each for each in profile.data.samples if each.kind == kind]


def largest(profile, kind):
    """Of those samples that had a core."""
    return max(sampled(profile, kind), key=lambda each: each.ms - each.descheduled_ms)
