"""What sampling adds to a traced program, and to entering and leaving a trace.

python benchmarks/sampling.py [--rounds N] [PROGRAM ...]

A program is a file with a main(). Runs with and without the sampler take turns in one process, and
each figure is the median ratio of neighbouring runs. Noise hides a percent in those, so the
cost is also measured directly, as the gaps that a thread finds in a second of reading the clock.
"""

import argparse
import contextlib
import io
import runpy
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from attribution import PROGRAMS
from scipy.stats import bootstrap
from tabulate import tabulate

import whichloop


def seconds(work: Callable[[], object], sample: bool) -> float:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), whichloop.trace(sample=sample):
        work()
    return time.perf_counter() - start


def pairs(work: Callable[[], object], rounds: int) -> list[dict[bool, float]]:
    seconds(work, True)
    orders = [(turn % 2 == 0, turn % 2 == 1) for turn in range(rounds)]
    return [{sample: seconds(work, sample) for sample in order} for order in orders]


def spin(sample: bool) -> tuple[float, float]:
    """The shares of a second that short interruptions took, and that other threads computed."""
    others, lost = time.process_time() - time.thread_time(), 0
    with whichloop.trace(sample=sample):
        last = time.perf_counter_ns()
        end = last + 10**9
        while (now := time.perf_counter_ns()) < end:
            lost += now - last if 1000 < now - last < 300_000 else 0
            last = now
    return lost / 1e9, time.process_time() - time.thread_time() - others


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path, default=PROGRAMS)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    rows, every = [], []
    for path in options.programs:
        times = pairs(runpy.run_path(str(path))["main"], options.rounds)
        ratios = [each[True] / each[False] for each in times]
        every += ratios
        rows.append([path.stem, min(each[False] for each in times), statistics.median(ratios)])
    rows.append(["all", None, statistics.median(every)])
    print(tabulate(rows, ["program", "seconds", "with over without"], "github", floatfmt=".3f"))
    low, high = bootstrap([every], statistics.median, method="percentile").confidence_interval
    print(f"95% interval of that median: {low:.3f} to {high:.3f}")
    spins = [(spin(True), spin(False)) for _ in range(5)]
    lost, watching = (statistics.median(on[i] - off[i] for on, off in spins) for i in range(2))
    print(
        f"Samples take {lost:.2%} of a thread's first second; the watcher {watching:.2%} of a core"
    )
    empty = pairs(int, 200)
    for sample in (True, False):
        ms = statistics.median(each[sample] for each in empty) * 1e3
        print(f"An empty trace, sample={sample}: {ms:.2f} ms")


if __name__ == "__main__":
    main()
