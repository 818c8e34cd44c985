"""Sorting, where selecting or hashing would do."""

from __future__ import annotations

import re

from whichloop.analysis.advice.interpreted import samples_in
from whichloop.analysis.advice.links import Link
from whichloop.analysis.advice.places import Place, largest, own_ms
from whichloop.analysis.advice.recipes import recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import FEWEST_SAMPLES
from whichloop.model.shapes import size_of

_LONG = 200  # items along the axis
_FEW = 1 / 8  # of them
_SLOW_DRAW_NS = 300  # for each item drawn, which only shuffling many more explains
_TIES = "the number of items that are used is small, and their order among ties does not matter"


def _items_read(link: Link, run: Run) -> int:
    reader = link.reader
    if reader.about.indices is None:
        return size_of(link.operand)
    if link.position == 0:
        return size_of(reader.operands[-1])
    # What takes other items in this order needs all of it only if those are all used.
    return 0 if run.context_of(reader.site).uses == ("few",) else size_of(link.operand)


def _uses_few(place: Place, run: Run, row: Loop | None) -> str | None:
    if not row or not row.operands:
        return None
    shape, axis = row.operands[0].shape, row.keywords.get("axis", "-1")
    length = (
        shape[int(axis)]
        if axis.lstrip("-").isdigit() and -len(shape) <= int(axis) < len(shape)
        else largest(row)
    )
    if length < _LONG:
        return None
    read = sum(link.times * _items_read(link, run) for link in run.links.readers(row))
    made = len(run.links.sizes([row])) * largest(row)
    uses = place.context.uses
    if read > _FEW * made or (uses != ("few",) and (uses or not read)):
        return None
    return f"It sorts {length:,} items, of which the program goes on to use only a few."


@recipe(
    r"(numpy|pandas\.\w+|xarray\.\w+)\.argsort",
    how="Select the k least with np.argpartition, and sort only those. For the largest, pass -a.",
    before="np.argsort(a, axis=-1)[..., :k]",
    after="""
        best = np.argpartition(a, k - 1, axis=-1)[..., :k]
        order = np.argsort(np.take_along_axis(a, best, axis=-1), axis=-1)
        np.take_along_axis(best, order, axis=-1)
    """,
    left=0.3,
    assumes=_TIES,
)
def few_of_an_argsort(place: Place, run: Run) -> str | None:
    return _uses_few(place, run, place.row("argsort"))


@recipe(
    r"numpy\.sort",
    how="Select the k least with np.partition, and sort only those. For the largest, partition at "
    "-k.",
    before="np.sort(a, axis=-1)[..., :k]",
    after="np.sort(np.partition(a, k - 1, axis=-1)[..., :k], axis=-1)",
    left=0.4,
    assumes="the number of items that are used is small",
    exact=True,
)
def few_of_a_sort(place: Place, run: Run) -> str | None:
    return _uses_few(place, run, place.row("sort"))


@recipe(
    r"pandas\.(DataFrame|Series)\.sort_values",
    how="Select the rows with nsmallest or nlargest.",
    before='frame.sort_values("x").head(k)',
    after='frame.nsmallest(k, "x")',
    left=0.4,
    assumes=_TIES,
)
def few_of_a_sorted_frame(place: Place, run: Run) -> str | None:
    row = place.row("argsort")
    if not row or place.context.uses != ("few",) or largest(row) < 50 * _LONG:
        return None
    why = f"It sorts and copies {largest(row):,} rows, of which only a few are used."
    return why if row.operands[0].dtype.startswith(("float", "int", "datetime")) else None


@recipe(
    r"|(builtins\.)?sorted|list\.sort",
    how="Select the items with heapq.nsmallest or nlargest, which take a key too. For numbers in "
    "an array, np.partition is faster still.",
    before="sorted(items)[:k]",
    after="heapq.nsmallest(k, items)",
    left=0.15,
    assumes="the number of items that are used is small",
    exact=True,
)
def few_of_a_sorted_list(place: Place, run: Run) -> str | None:
    is_sort = re.fullmatch(r"(sorted|\w+\.sort)\(.*\)", place.text) and not place.row("sort")
    if not is_sort or place.context.uses != ("few",) or place.calls_back:
        return None
    why = "It sorts a whole list, of which the program goes on to use only a few items."
    return why if samples_in(place.shares) >= FEWEST_SAMPLES else None


def _sorts(place: Place, *dtypes: str) -> Loop | None:
    row = place.row("sort", "argsort", "unique")
    return row if row and row.operands and row.operands[0].dtype in dtypes else None


@recipe(
    r"numpy\.unique",
    how="Sort the rows by their columns, and keep those that differ from the one before. For small "
    "whole numbers, np.unique of np.ravel_multi_index(a.T, a.max(axis=0) + 1) is faster still.",
    before="np.unique(a, axis=0)",
    after="""
        rows = a[np.lexsort(a.T[::-1])]
        rows[np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]]
    """,
    left=0.3,
    exact=True,
)
def unique_rows(place: Place, run: Run) -> str | None:
    row = _sorts(place, "void")
    why = "With an axis, np.unique sorts records, and compares them field by field in generic code."
    return why if row and largest(row) > _LONG else None


@recipe(
    r"numpy\.unique",
    how="Find them by hashing, and sort only the distinct ones. `codes` is np.unique's inverse, "
    "and np.bincount(codes) its counts.",
    before="np.unique(a)",
    after="""
        codes, distinct = pd.factorize(a, sort=True)
        distinct
    """,
    left=0.15,
    assumes="values repeat, and none is missing",
    exact=True,
)
def unique_objects(place: Place, run: Run) -> str | None:
    row = _sorts(place, "object")
    return f"It sorts all {largest(row):,} objects to find the distinct ones." if row else None


@recipe(
    r"numpy\.(isin|in1d|setdiff1d|intersect1d)|xarray\.\w+\.isin",
    how="Look each item up in a set.",
    before="np.isin(a, wanted)",
    after="""
        lookup = set(wanted)
        np.fromiter((item in lookup for item in a), bool, len(a))
    """,
    left=0.03,
    assumes="the items can be hashed",
    exact=True,
)
def isin_objects(place: Place, run: Run) -> str | None:
    row = place.row()
    if not row or "object" not in row.dtypes.all or row.calls < 8 * min(place.calls, 1):
        return None
    return f"On objects it makes one pass for each wanted value: {row.calls:,} passes in all."


@recipe(
    r"numpy\.random\.(choice|permutation)",
    how="Draw from a Generator, which takes only as many as are asked for.",
    before="len(np.random.choice(n, k, replace=False))",
    after="""
        rng = np.random.default_rng()  # once
        len(rng.choice(n, k, replace=False))
    """,
    left=0.05,
    assumes="other random numbers will do",
)
def few_of_a_permutation(place: Place, run: Run) -> str | None:
    if row := place.row("random.choice"):
        is_few = row.keywords.get("replace") == "False" and "p" not in row.keywords
        is_few = is_few and own_ms(row) * 1e6 > _SLOW_DRAW_NS * row.elements + 2e4 * row.calls
        is_few = is_few and ("random.choice(" in place.text or own_ms(row) > row.calls)
    else:
        row = place.row("random.permutation")
        is_few = bool(row and largest(row) > 10 * _LONG) and place.context.uses == ("few",)
    return "It shuffles all of the items to pick a few." if is_few else None
