"""Work that lasts long enough to be sampled, however busy the machine is."""

import time

SECONDS = 0.06


def repeat(work, seconds=SECONDS):
    """Until this thread has had that much CPU time."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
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
