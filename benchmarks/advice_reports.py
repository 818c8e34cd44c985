"""Score advice on slow programs that were rebuilt from public reports.

python benchmarks/advice_reports.py [--cases FILE] [--verbose] [NAME ...]

A case is right if its first advice has the model-labelled cause, and its fast twin does not get
that cause.
"""

import argparse
import runpy
import time
import warnings
from pathlib import Path

from tabulate import tabulate

import whichloop


def timed_ms(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def advice_for(work):
    with whichloop.trace() as profile:
        work()
    return [each for each in profile.advice() if not each.about_machine]


def score(case, cause, verbose):
    slow, fast = case()
    slow_ms, fast_ms = (min(timed_ms(each) for _ in range(2)) for each in (slow, fast))
    before, after = advice_for(slow), advice_for(fast)
    if verbose:
        print(f"== {case.__name__}", *before, "-- twin", *after, "", sep="\n")
    twins = [each.cause for each in after]
    return {
        "case": case.__name__,
        "cause": cause,
        "first advice": before[0].cause + " (no fix)" * (not before[0].fix) if before else "",
        "twin's": " ".join(twins),
        "slow ms": slow_ms,
        "twin ms": fast_ms,
        "stated saving": before[0].total_saving_ms if before else 0.0,
        "right": bool(before) and before[0].cause == cause and cause not in twins,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cases", action="append")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = [
        score(case, cause, options.verbose)
        for file in options.cases or sorted(Path(__file__).with_name("reports").glob("*.py"))
        for case, cause in runpy.run_path(str(file))["CAUSES"].items()
        if case.__name__ in (options.names or [case.__name__])
    ]
    print(tabulate(rows, "keys", floatfmt=".1f"))
    print(f"\nright: {sum(row['right'] for row in rows)} of {len(rows)}")


if __name__ == "__main__":
    main()
