"""Score advice: is the first cause right, and does following it save what it says?

python benchmarks/advice.py [--cases FILE] [--calls N] [--verbose] [CAUSE ...]
"""

import argparse
import runpy
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

import whichloop

CONTRAST = 1.4  # A case shows on this machine if its twin is this much faster.


def advice_for(code, names, calls):
    with whichloop.trace() as profile:
        for _ in range(calls):
            exec(code, names)
    return profile.advice()


def least_ms(codes, names):
    """Each statement's least time, from runs that take turns."""
    best = [float("inf")] * len(codes)
    for _ in range(5):
        for i, code in enumerate(codes):
            for _ in range(3):
                start = time.perf_counter()
                exec(code, names)
                best[i] = min(best[i], (time.perf_counter() - start) * 1e3)
    return best


def score(case, calls, verbose):
    names = {"np": np, "rng": np.random.default_rng(0)}
    exec(case.setup, names)
    codes = [compile(each, "<case>", "exec") for each in (case.slow, case.fast)]
    slow_ms, fast_ms = least_ms(codes, names)
    slow, fast = (advice_for(code, names, calls) for code in codes)
    if verbose:
        print(case.slow, *slow, f"-- {case.fast}", *fast, "", sep="\n")
    return {
        "statement": case.slow[:40],
        "cause": case.cause,
        "contrast": slow_ms / fast_ms,
        "first advice": slow[0].cause if slow else "",
        "twin's": " ".join(each.cause for each in fast),
        "stated ms": slow[0].total_saving_ms / calls if slow else 0.0,
        "measured ms": slow_ms - fast_ms,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("causes", nargs="*")
    parser.add_argument("--cases", default=Path(__file__).with_name("advice_cases.py"))
    parser.add_argument("--calls", type=int, default=20)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    cases = runpy.run_path(str(options.cases))["CASES"]
    with np.errstate(all="ignore"):
        rows = [
            score(case, options.calls, options.verbose)
            for case in cases
            if case.cause in (options.causes or [case.cause])
        ]
    shown = [row for row in rows if row["contrast"] >= CONTRAST]
    for row in shown:
        row["right"] = row["first advice"] == row["cause"] and row["cause"] not in row["twin's"]
    advised = [row for row in rows if row["first advice"] == row["cause"]]
    for row in advised:
        row["within 2x"] = row["measured ms"] / 2 <= row["stated ms"] <= row["measured ms"] * 2
    print(tabulate(rows, "keys", floatfmt=".3g"))
    print(f"\nNumPy {np.__version__}, {options.calls} calls of each statement")
    print(f"right cause: {sum(r['right'] for r in shown)} of {len(shown)} that show a contrast")
    print(f"faster when followed: {sum(r['contrast'] > 1 for r in advised)} of {len(advised)}")
    print(f"saving within 2x: {sum(r['within 2x'] for r in advised)} of {len(advised)}")


if __name__ == "__main__":
    main()
