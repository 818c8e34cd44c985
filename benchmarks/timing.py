"""Side-by-side timing on a noisy machine."""

import statistics
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

Setting = Callable[[], AbstractContextManager[object]]


def interleaved(
    work: Callable[[], object], settings: dict[str, Setting], rounds: int
) -> dict[str, list[float]]:
    """Seconds for `work` under each setting. They take turns, and take turns at going first."""
    times: dict[str, list[float]] = {name: [] for name in settings}
    names = list(settings)
    for turn in range(rounds):
        for name in names[turn % len(names) :] + names[: turn % len(names)]:
            with settings[name]():
                start = time.perf_counter()
                work()
                times[name].append(time.perf_counter() - start)
    return times


def added(times: dict[str, list[float]], name: str, base: str = "plain") -> float:
    """The median of what a setting added, round by round."""
    return statistics.median(a - b for a, b in zip(times[name], times[base], strict=True))


def slowdown(times: dict[str, list[float]], name: str, base: str = "plain") -> float:
    """The median of the ratio, round by round."""
    return statistics.median(a / b for a, b in zip(times[name], times[base], strict=True))
