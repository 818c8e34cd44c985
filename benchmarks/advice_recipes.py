"""Run each recipe's example: is it recognised, and does its fix leave the time that it states?

python benchmarks/advice_recipes.py [--verbose] [NAME ...]
"""

import argparse
import sys
import tempfile
import textwrap
import time
import warnings
from pathlib import Path

from tabulate import tabulate

import whichloop

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from recipe_examples import RECIPES, names_for

SIZE = 10


def runner(code, names, path):
    """From a file, since advice reads the source. The last line's value is used."""
    path.write_text(textwrap.dedent(code).strip() + "\n")
    compiled = compile(path.read_text(), str(path), "exec")
    return lambda: exec(compiled, dict(names))


def least_ms(work):
    times = []
    for _ in range(2):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1e3)
    return min(times)


def advice_for(work):
    with whichloop.trace() as profile:
        work()
    return [each for each in profile.advice() if not each.about_machine]


def score(name, folder, verbose):
    cause, recipe = RECIPES[name]
    names = names_for(name, SIZE)
    slow = runner(recipe.before, names, folder / f"{name}.py")
    fast = runner(recipe.after, names, folder / f"{name}_fixed.py")
    slow_ms, fast_ms = least_ms(slow), least_ms(fast)
    before, after = advice_for(slow), advice_for(fast)
    if verbose:
        print(*before, "-- fixed", *after, "", sep="\n")
    code = textwrap.dedent(recipe.after).strip()
    return {
        "recipe": name,
        "ms": slow_ms,
        "left": fast_ms / slow_ms,
        "stated": recipe.left,
        "first": "this" if before and code in before[0].code else before[0].cause if before else "",
        "once fixed": " ".join(each.cause for each in after),
        "right": bool(before) and before[0].cause == cause,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names or RECIPES:
            try:
                rows.append(score(name, Path(folder), options.verbose))
            except ImportError as error:
                print(f"{name} is left out: {error}")
    print(tabulate(rows, "keys", floatfmt=".2f"))
    near = sum(1 / 2 <= (1 - row["left"]) / (1 - row["stated"]) <= 2 for row in rows)
    print(f"\ncause first: {sum(row['right'] for row in rows)} of {len(rows)}")
    print(f"saving within 2x of the stated one: {near} of {len(rows)}")


if __name__ == "__main__":
    main()
