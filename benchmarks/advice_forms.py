"""Score advice on each cause written in many forms, and on sound code that looks like it.

python benchmarks/advice_forms.py [--verbose] [FILE or CASE ...]

A case is a generator in forms/. It makes its data, and then yields the model-labelled cause that
should come first, or "not CAUSE". The rest of it is traced.
"""

import argparse
import inspect
import runpy
import warnings
from pathlib import Path

from tabulate import tabulate

import whichloop


def cases(names):
    for path in sorted(Path(__file__).with_name("forms").glob("*.py")):
        for name, case in runpy.run_path(str(path)).items():
            if inspect.isgeneratorfunction(case) and (not names or {name, path.stem} & {*names}):
                yield case


def score(case, verbose):
    list(case())  # for its imports
    steps = case()
    wanted = next(steps)
    with whichloop.trace() as profile:
        next(steps, None)
    items = [each for each in profile.advice() if not each.about_machine]
    if verbose:
        print(f"== {case.__name__}", *items, "", sep="\n")
    causes = [each.cause + " (no fix)" * (not each.fix) for each in items]
    unwanted = wanted.removeprefix("not ")
    return {
        "case": case.__name__,
        "wanted": wanted,
        "advice": " ".join(causes[:3]),
        "ms": profile.wall_ms,
        "saving": items[0].total_saving_ms if items else 0.0,
        "right": causes[:1] == [wanted] if wanted == unwanted else unwanted not in causes,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = [score(case, options.verbose) for case in cases(options.names)]
    print(tabulate(rows, "keys", floatfmt=".0f"))
    for kind, is_sound in ("slow", False), ("sound", True):
        right = [row["right"] for row in rows if row["wanted"].startswith("not ") == is_sound]
        print(f"{kind} forms: {sum(right)} of {len(right)} right")


if __name__ == "__main__":
    main()
