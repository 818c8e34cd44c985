"""Work on all pairs of two sets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichloop.analysis.advice.places import Place, is_direct, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_LOOP
from whichloop.model.shapes import inputs_of, size_of

_LEAST_SPREAD = 4  # the result's size over that of each input
_SQUARING = "square", "power", "multiply", "absolute", "conjugate"
_SKIPPING_NAN = "isnan", "where"
_MOST_STEPS = 4
_MANY_POINTS = 500
_ALL_DISTANCES = (
    r"scipy\.spatial\.(distance\.)?([cp]dist|distance_matrix)|sklearn\.metrics\..*_distances"
)
_TILING = r"numpy\.(ndarray\.)?(tile|repeat|meshgrid)"


def _pairs_up(row: Loop | None, run: Run, axes: int = 3) -> Loop | None:
    """If it sets two arrays against each other, in at least so many axes."""
    if not row or len(inputs := inputs_of(row)) != 2 or len(row.operands[-1].shape) < axes:
        return None
    tiled = {x.position for x in run.links.writers(row) if re.search(_TILING, x.writer.call or "")}
    spreads = [
        _LEAST_SPREAD if i in tiled else largest(row) / size_of(a)
        for i, a in enumerate(inputs)
        if a.shape and size_of(a)
    ]
    is_spread = len(spreads) == 2 and min(spreads) >= 2 and max(spreads) >= _LEAST_SPREAD
    return row if is_spread and largest(row) >= LARGE_LOOP else None


def _is_sum(row: Loop, axis: int) -> bool:
    if row.op != "add.reduce" or not row.operands:
        return False
    named = row.keywords.get("axis", "").strip("(,)")
    return named in (str(axis), str(len(row.operands[0].shape) + axis))


def norms_of(row: Loop, run: Run, is_squared: bool = False, depth: int = 0) -> Iterator[Loop]:
    """The rows that turn differences into their lengths."""
    shape = row.operands[-1].shape
    for reader in {id(link.reader): link.reader for link in run.links.readers(row)}.values():
        if depth > _MOST_STEPS or not (
            is_direct(reader) or (reader.call or "").startswith("xarray")
        ):
            continue
        arrays = [each for each in inputs_of(reader) if each.shape]
        is_unary = all(each.shape == shape for each in arrays)
        is_scaling = reader.op in ("multiply", "divide") and not (is_unary and arrays[1:])
        if (is_squared and reader.op in ("add.reduce", "maximum.reduce")) or (
            reader.about.product and is_unary and arrays[1:]
        ):
            yield reader
        elif is_scaling and any(size_of(a) > max(shape) for a in arrays if a.shape != shape):
            continue  # A weight for each pair makes it no distance.
        elif is_scaling or (is_unary and reader.op in (*_SQUARING, *_SKIPPING_NAN)):
            squares = is_squared or (reader.op in _SQUARING and not is_scaling)
            if rest := list(norms_of(reader, run, squares, depth + 1)):
                yield from (reader, *rest)


def _weighted_sums(row: Loop, run: Run) -> Iterator[Loop]:
    for link in run.links.readers(row):
        reader = link.reader
        has_weights = any(each.shape[-1:] == (1,) for each in inputs_of(reader))
        if reader.op in ("multiply", "divide") and has_weights and is_direct(reader):
            sums = [each.reader for each in run.links.readers(reader)]
            if sums and all(_is_sum(each, -2) or _is_sum(each, -3) for each in sums):
                yield from (reader, *sums)


def _in_same_function(place: Place, run: Run, *ops: str) -> list[Loop]:
    function = place.site.function
    return [row for row in run.rows if row.op in ops and row.function == function and row.operands]


def _temporary(row: Loop) -> str:
    return f"It stores all pairwise differences, in shape {row.operands[-1].shape}"


@recipe(
    r"numpy\.subtract",
    how="Take the distances from cdist, and the weighted sums from a matrix product.",
    before="""
        difference = b[None, :, :] - a[:, None, :]
        weights = weigh((difference**2).sum(axis=-1))
        (difference * weights[:, :, None]).sum(axis=1)
    """,
    after="""
        weights = weigh(scipy.spatial.distance.cdist(a, b, "sqeuclidean"))
        weights @ b - weights.sum(axis=1)[:, None] * a  # the sum over j of weights * (b[j] - a[i])
    """,
    left=0.06,
    assumes="the points do not lie far from the origin, compared with their distances",
)
def pairwise_forces(place: Place, run: Run) -> Match | None:
    if not (row := _pairs_up(place.row("subtract"), run)):
        return None
    norms, sums = list(norms_of(row, run)), list(_weighted_sums(row, run))
    why = f"{_temporary(row)}, to take their lengths and their weighted sums."
    return Match(why, run.shares_of(row, *norms, *sums)) if norms and sums else None


@recipe(
    r"numpy\.subtract|xarray\.\w+\.__sub__",
    how='Use cdist, whose other metrics include "euclidean", "cityblock" and "chebyshev". Apply '
    "any scales to the points first.",
    before="((a[:, None, :] - b[None, :, :]) ** 2).sum(axis=-1)",
    after='scipy.spatial.distance.cdist(a, b, "sqeuclidean")',
    left=0.12,
)
def pairwise_distances(place: Place, run: Run) -> Match | None:
    if not (row := _pairs_up(place.row("subtract"), run)) or not (
        norms := list(norms_of(row, run))
    ):
        return None
    is_needed = any(all(link.reader is not n for n in norms) for link in run.links.readers(row))
    if is_needed:  # The differences stay, and only taking their lengths is saved.
        return Match(f"{_temporary(row)}, and sums their squares.", run.shares_of(*norms), 0.25)
    return Match(f"{_temporary(row)}, only to sum them up.", run.shares_of(row, *norms))


@recipe(
    r"numpy\.subtract(\.outer)?",
    how='Use cdist on the points as rows. Its other metrics include "sqeuclidean".',
    before="np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)",
    after="""
        points = np.column_stack([x, y])
        scipy.spatial.distance.cdist(points, points)
    """,
    left=0.5,
)
def distances_by_coordinate(place: Place, run: Run) -> Match | None:
    def step(rows: list[Loop], *ops: str) -> list[Loop]:
        readers = [link.reader for row in rows for link in run.links.readers(row)]
        return readers if all(each.op in ops for each in readers) else []

    row = _pairs_up(place.row(), run, axes=2)
    rows = [row] if row else []
    sums = step(squares := step(rows, "square", "power", "multiply"), "add") or step(rows, "hypot")
    others = [link.writer for each in sums for link in run.links.writers(each)]
    differences = [link.writer for each in others for link in run.links.writers(each)]
    differences = differences if squares else others
    if (
        sum(bool(_pairs_up(each, run, axes=2)) for each in {id(d): d for d in differences}.values())
        < 2
    ):
        return None
    rows = [*differences, *others, *squares, *sums, *step(sums, "sqrt")]
    why = "It stores all pairwise differences of each coordinate, only to sum up their squares."
    return Match(why, run.shares_of(*rows))


@recipe(
    r"numpy\.multiply",
    how="Let a matrix product do the summing; np.einsum with optimize=True finds it for any axes.",
    before="(a[:, None, :] * b[None, :, :]).sum(axis=-1)",
    after="a @ b.T",
    left=0.05,
)
def broadcast_product(place: Place, run: Run) -> Match | None:
    if not (row := _pairs_up(place.row("multiply"), run)):
        return None
    sums = [link.reader for link in run.links.readers(row)]
    if not sums or any(each.op != "add.reduce" for each in sums):
        return None
    why = f"It stores all products, in shape {row.operands[-1].shape}, only to sum them."
    return Match(why, run.shares_of(row, *sums))


@recipe(
    _ALL_DISTANCES,
    how="Look the neighbours up in a tree, which also gives their distances.",
    before="scipy.spatial.distance.cdist(a, b).argmin(axis=1)",
    after="scipy.spatial.KDTree(b).query(a)[1]",
    left=0.2,
    assumes="the distance is Euclidean, in no more than about ten dimensions",
)
def nearest_of_all_pairs(place: Place, run: Run) -> Match | None:
    rows = _in_same_function(place, run, "argmin", "minimum.reduce")
    least = [row for row in rows if min(row.operands[0].shape, default=0) >= _MANY_POINTS]
    if place.context.uses != ("extreme",) or not least:
        return None
    why = (
        f"It works out all {largest(least[0]):,} distances, and only the least of each row is used."
    )
    return Match(why, place.shares + run.shares_of(*least))


@recipe(
    _ALL_DISTANCES,
    how="Look the close pairs up in a tree. Within one set, KDTree.query_pairs gives each once.",
    before="np.count_nonzero(scipy.spatial.distance.cdist(a, b) <= radius, axis=1)",
    after="scipy.spatial.KDTree(b).query_ball_point(a, radius, return_length=True)",
    left=0.15,
    assumes="few pairs are that close, in no more than about ten dimensions",
)
def close_among_all_pairs(place: Place, run: Run) -> Match | None:
    rows = _in_same_function(place, run, "less", "less_equal")
    rows = [row for row in rows if largest(row) >= _MANY_POINTS**2]
    if place.context.uses != ("below",) or not rows:
        return None
    why = f"It works out all {largest(rows[0]):,} distances, only to find those below a limit."
    later = (link.reader for row in rows for link in run.links.readers(row))
    return Match(why, place.shares + run.shares_of(*rows, *later))


@recipe(
    r"scipy\.spatial\.distance_matrix",
    how='Use cdist. For another p, its metric is "minkowski".',
    before="scipy.spatial.distance_matrix(a, b)",
    after="scipy.spatial.distance.cdist(a, b)",
    left=0.1,
)
def distance_matrix(place: Place, run: Run) -> str | None:
    why = "distance_matrix stores the differences of all pairs, and sums their powers."
    return why if place.row("subtract") else None
