"""Loops that pass over a whole array in each turn, where one pass would do."""

from __future__ import annotations

from whichloop.analysis.advice.causes.algorithm.distances import norms_of
from whichloop.analysis.advice.growth import growth_of
from whichloop.analysis.advice.interpreted import holds_up_loop
from whichloop.analysis.advice.places import Place, Share, is_direct, largest, own_ms
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_LOOP, SMALL_CALL
from whichloop.model.shapes import inputs_of, size_of

_MANY_PASSES = 20
_MOSTLY = 0.6
_OF_A_COMPARISON = 0.25
_MOST_COORDINATES = 1000


def scans(place: Place, run: Run, *ops: str, most: int = 8) -> Loop | None:
    """A row that holds one large, unchanged array against another value in each turn of a loop."""
    row, around = place.row(*ops), run.loop_around(place)
    if not row or not around or not around.varies or place.context.steady:
        return None
    sizes = sorted(map(size_of, inputs_of(row)))
    if row.calls < _MANY_PASSES or len(sizes) != 2 or not sizes[0] <= most < SMALL_CALL < sizes[1]:
        return None
    arrays = [each for each in inputs_of(row) if each.is_array]
    position = max(range(len(arrays)), key=lambda i: size_of(arrays[i]))
    return row if run.links.unchanged(row, position) > _MOSTLY else None


def _large_in_loop(place: Place, run: Run, row: Loop) -> list[Share]:
    """What works on arrays of the scanned size, in the same loop."""
    shares = run.shares_in_loop(place)
    return place.shares + [
        each
        for each in shares
        if isinstance(each.part, Loop) and 4 * largest(each.part) > largest(row)
    ]


def _one_pass(place: Place, run: Run, row: Loop, why: str, cost_in_passes: int) -> Match | None:
    """Sorting or binning pays only if it replaces enough passes over the same data."""
    passes = 1 / max(1 - max(run.links.unchanged(row, i) for i in (0, 1)), 1 / row.calls)
    left = cost_in_passes / passes
    return Match(why, _large_in_loop(place, run, row), max(left, 0.05)) if left < 0.7 else None


def _selects(row: Loop, run: Run, depth: int = 0) -> bool:
    """Whether its mask picks or counts elements, by itself or together with other masks."""
    for reader in (link.reader for link in run.links.readers(row)):
        if reader.detail == "mask" or reader.op in (
            "nonzero",
            "where",
            "count_nonzero",
            "add.reduce",
        ):
            return True
        if reader.dtypes.outputs == ("bool",) and depth < 2 and _selects(reader, run, depth + 1):
            return True
    return False


@recipe(
    r"numpy\.equal",
    how="Sort by label once, and split. For counts, sums and means, np.bincount(labels, a) is "
    "faster still, and scipy.ndimage has other statistics by label.",
    before="[a[labels == label] for label in range(count)]",
    after="""
        order = np.argsort(labels.astype(np.min_scalar_type(count)), kind="stable")
        np.split(a[order], np.searchsorted(labels[order], range(1, count)))
    """,
    left=0.2,
    assumes="the labels count from 0, as np.unique's inverse does",
    exact=True,
)
def mask_for_each_label(place: Place, run: Run) -> Match | None:
    if not (row := scans(place, run, "equal")) or not _selects(row, run):
        return None
    why = f"It compares all {largest(row):,} labels with each in turn, in {row.calls:,} passes."
    return _one_pass(place, run, row, why, cost_in_passes=25)


@recipe(
    r"numpy\.(greater|less)(_equal)?",
    how="Find each element's bin once, and total by bin. Without weights, np.bincount counts.",
    before="[a[(x >= low) & (x < high)].sum() for low, high in zip(edges, edges[1:])]",
    after="np.bincount(np.digitize(x, edges), a, len(edges) + 1)[1:-1]",
    left=0.2,
    assumes="the ranges do not overlap; if they do, sort x once and use np.searchsorted",
)
def mask_for_each_bin(place: Place, run: Run) -> Match | None:
    row = scans(place, run, "greater", "greater_equal", "less", "less_equal")
    joins = [link.reader for link in run.links.readers(row)] if row else []
    if not row or not any(each.op in ("bitwise_and", "logical_and") for each in joins):
        return None
    why = f"It holds all {largest(row):,} values against each range in turn, {row.calls:,} times."
    return _one_pass(place, run, row, why, cost_in_passes=60) if _selects(row, run) else None


@recipe(
    r"pandas\.\w+\.__eq__",
    how="Let groupby find all groups in one pass. Its own mean, sum and the like are faster still.",
    before='[frame[frame["key"] == key] for key in sorted(set(frame["key"]))]',
    after='[group for key, group in frame.groupby("key")]',
    left=0.2,
    exact=True,
)
def mask_for_each_group(place: Place, run: Run) -> Match | None:
    around = run.loop_around(place)
    in_numpy = place.calls >= _MANY_PASSES and max(map(largest, place.rows)) > SMALL_CALL
    # Arrow's strings are compared outside any op.
    in_arrow = place.inside("^arrow::") > _OF_A_COMPARISON and holds_up_loop(place, run, 0.1)
    if not (around and around.varies and (in_numpy or in_arrow)):
        return None
    selecting = [
        share
        for each in run.places.values()
        if each.context.loops[:1] == place.context.loops[:1] and each.site.file == place.site.file
        if each.site.function == place.site.function and each.function.endswith("__getitem__")
        for share in each.shares
    ]
    passes = f", in {place.calls:,} passes" * in_numpy
    why = f"It compares a whole column with each value in turn{passes}."
    return Match(why, place.shares + selecting) if selecting else None


@recipe(
    r"numpy\.subtract",
    how="Look all the points up at once, in a tree.",
    before="[np.abs(a - point).argmin() for point in points]",
    after="scipy.spatial.KDTree(a.reshape(len(a), -1)).query(points.reshape(len(points), -1))[1]",
    left=0.1,
    assumes="the points are known before the loop, and ties do not matter",
)
def scan_for_each_point(place: Place, run: Run) -> Match | None:
    if not (row := scans(place, run, "subtract", most=10)):
        return None
    rows = [row]
    for each in rows:
        later = (link.reader for link in run.links.readers(each))
        rows += [
            r for r in later if is_direct(r) and len(rows) < 12 and all(r is not x for x in rows)
        ]
        if each.op in ("argmin", "minimum.reduce", "argpartition", "argsort", "partition", "sort"):
            why = f"Each of {row.calls:,} searches for the nearest goes through all the data."
            return Match(why, _large_in_loop(place, run, row))
    return None


@recipe(
    r"numpy\.subtract",
    how='Take the distances of all points at once. cdist\'s other metrics include "sqeuclidean".',
    before="[np.linalg.norm(a - point, axis=1) for point in points]",
    after="scipy.spatial.distance.cdist(points, a)",
    left=0.15,
    assumes="the points are known before the loop, and all distances fit in memory",
)
def distances_for_each_point(place: Place, run: Run) -> Match | None:
    row = scans(place, run, "subtract", most=_MOST_COORDINATES)
    if not row or len(row.operands[-1].shape) != 2 or not (norms := list(norms_of(row, run))):
        return None
    if any(all(link.reader is not each for each in norms) for link in run.links.readers(row)):
        return None
    why = f"Each of {row.calls:,} turns stores one point's differences, only to sum them up."
    return Match(why, run.shares_of(row, *norms))


@recipe(
    r"numpy\.(sum|mean|max|min|amax|amin|prod|std|var|(add|maximum|minimum)\.reduce)",
    how="Accumulate once. np.maximum.accumulate does the same for a running maximum.",
    before="[a[: i + 1].sum() for i in range(len(a))]",
    after="np.cumsum(a)",
    left=0.02,
)
def reduction_of_each_prefix(place: Place, run: Run) -> str | None:
    row = place.row()
    if not row or ":" not in place.text or not (growth := growth_of(place, run)):
        return None
    if growth.calls < 5 * _MANY_PASSES or run.links.unchanged(row, 0) < _MOSTLY:
        return None
    return f"Each of {growth.calls:,} calls goes again through nearly all that the last one did."


@recipe(
    r"numpy\.add\.at",
    how="Count with np.bincount, on flat indices and one column at a time.",
    before="""
        result = np.zeros(shape)
        np.add.at(result, (i, j), weights)
        result
    """,
    after="""
        flat = np.ravel_multi_index((i, j), shape)
        np.bincount(flat, weights, np.prod(shape)).reshape(shape)
    """,
    left=0.6,
)
def scattered_sums(place: Place, run: Run) -> str | None:
    row = place.row("add.at")
    if not row or not row.operands or len(row.operands[0].shape) < 2 or row.cast:
        return None
    is_slow = row.elements > SMALL_CALL * row.calls and own_ms(row) * 1e6 > 3 * row.elements
    return "np.add.at has a fast loop for one axis only." if is_slow else None


@recipe(
    r"xarray\.\w+\.(sum|mean|std|var|prod)",
    how="Pass skipna=False.",
    before='field.sum("time")',
    after='field.sum("time", skipna=False)',
    left=0.3,
    assumes="the data has no NaN",
)
def skipping_nan(place: Place, run: Run) -> str | None:
    rows = [row for row in place.rows if row.op == "isnan" and largest(row) > LARGE_LOOP]
    if not rows or "skipna" in place.text or place.ms < 0.2 * run.work_ms:
        return None
    return "To skip NaN, as it does by default, it tests and copies all of the data first."
