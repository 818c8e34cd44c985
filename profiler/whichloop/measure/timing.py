"""Time short pieces of work on a machine that may be busy."""

import time
from collections.abc import Callable, Mapping

Work = Callable[[], object]

# What NumPy raises for code that it refuses, as for a dtype that a function lacks.
REFUSALS = TypeError, ValueError, IndexError, ArithmeticError

_LEAST_NS = 40_000  # of one timed batch
_ROUNDS = 2, 12
_ENOUGH_NS = 4_000_000


def fastest(works: Mapping[str, Work], enough_ns: float = _ENOUGH_NS) -> dict[str, float]:
    """Each work's least time in nanoseconds. They take turns, so that a slow spell hits all."""
    best = {name: _once(work, 1) for name, work in works.items()}
    spent = 0.0
    for done in range(1, _ROUNDS[1] + 1):
        for name, least in best.items():
            count = 1 + int(_LEAST_NS / least)
            each = _once(works[name], count)
            best[name] = min(least, each)
            spent += each * count
        if done >= _ROUNDS[0] and spent > enough_ns:
            break
    return best


def _once(work: Work, count: int) -> float:
    cpu, wall = time.thread_time_ns(), time.perf_counter_ns()
    for _ in range(count):
        work()
    wall, cpu = time.perf_counter_ns() - wall, time.thread_time_ns() - cpu
    # The thread's own clock leaves out time spent waiting for a core.
    return max(cpu if 0 < cpu < wall else wall, 1) / count
