"""The same costly call, or the same factorisation, on data that has not changed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Place, is_direct
from whichloop.analysis.advice.recipes import Match, Recipe, recipe, recipes_in
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_PRODUCT
from whichloop.model.shapes import inputs_of

_FEWEST_CALLS = 3
_MOSTLY = 0.6
_UNCHANGED = "nothing else changes the matrix between the calls"


def _is_repeated(place: Place, run: Run) -> bool:
    """By a loop whose turns differ, or by a library. A benchmark repeats its calls on purpose."""
    if around := run.loop_around(place):
        return around.varies
    stack = place.shares[0].stack
    owners = [frame.owner for frame in stack[: [f.site for f in stack].index(place.site)]]
    return "user" in owners and owners[-1] == "library"


def _has_steady_matrix(place: Place, run: Run) -> bool:
    if not place.context.steady_first or 0 < place.calls < _FEWEST_CALLS:
        return False
    if place.context.loops:
        return True
    # The matrix comes from outside the function, so see whether one is made as often as it is used.
    makers = (
        each.calls
        for each in run.places.values()
        if re.match(r"scipy\.sparse\.(?!linalg)", each.function) and "matmul" not in each.function
    )
    is_stepped = _is_repeated(place, run) or not place.context.steady
    return is_stepped and 2 * max(makers, default=0) < max(place.calls, 1)


@recipe(
    r"scipy\.sparse\.linalg\.spsolve",
    how="Factorise it once, before the loop, and solve with the factors.",
    before="[spsolve(matrix, b) for b in sides]",
    after="""
        solve = scipy.sparse.linalg.factorized(matrix.tocsc())
        [solve(b) for b in sides]
    """,
    left=0.15,
    assumes=_UNCHANGED,
)
def sparse_factors(place: Place, run: Run) -> str | None:
    why = "Each call factorises the matrix again, though the loop only changes the right-hand side."
    return why if _has_steady_matrix(place, run) else None


def _solves_again(place: Place, run: Run) -> Match | None:
    row = place.row("linalg.solve", "linalg.lstsq")
    if row is None:
        is_same = bool(place.context.loops) and _has_steady_matrix(place, run)
    else:
        shape = row.operands[0].shape
        is_same = len(shape) == 2 and min(shape) >= LARGE_PRODUCT and row.calls >= _FEWEST_CALLS
        is_same = is_same and place.context.steady_first and _is_repeated(place, run)
        is_same = is_same and (bool(place.context.loops) or run.links.unchanged(row, 0) > _MOSTLY)
    why = "Each call factorises the same matrix again, for another right-hand side."
    return Match(why, left=0.1 + 1 / (row.calls if row else 10)) if is_same else None


@recipe(
    r"(numpy|scipy)\.linalg\.solve",
    how="Factorise it once, before the loop, and solve with the factors.",
    before="[np.linalg.solve(matrix, b) for b in sides]",
    after="""
        factors = scipy.linalg.lu_factor(matrix)
        [scipy.linalg.lu_solve(factors, b, check_finite=False) for b in sides]
    """,
    left=0.15,
    assumes=_UNCHANGED,
)
def dense_factors(place: Place, run: Run) -> Match | None:
    return _solves_again(place, run)


@recipe(
    r"(numpy|scipy)\.linalg\.lstsq|numpy\.polyfit",
    how="Solve for all right-hand sides in one call, as the columns of a matrix. np.polyfit takes "
    "columns too.",
    before="[np.linalg.lstsq(matrix, b)[0] for b in sides]",
    after="np.linalg.lstsq(matrix, np.column_stack(sides))[0].T",
    left=0.1,
    assumes="no right-hand side depends on an earlier solution",
)
def least_squares_again(place: Place, run: Run) -> str | None:
    context = place.context
    is_same = context.loops and context.varies and context.steady_first and not context.steady
    why = f"Each of {place.calls:,} calls factorises the same matrix again."
    return why if is_same and place.calls >= _FEWEST_CALLS else None


once = Recipe(
    name="once",
    how="Work it out once, before the loop, and keep the result.",
    before="[np.linalg.inv(matrix) @ b for b in sides]",
    after="""
        kept = np.linalg.inv(matrix)
        [kept @ b for b in sides]
    """,
    left=0.1,
    assumes="nothing else changes its inputs, or writes to its result",
    exact=True,
)
# Calls whose result follows from their arguments alone.
_PURE = (
    r"scipy\.(interpolate|spatial|linalg|sparse|signal|ndimage|fft|special)\.(?!.*__(set|call)).*"
    r"|scipy\.stats\.(gaussian_kde|\w+\.__call__|rankdata)"
    r"|pandas\.(read_\w+|to_datetime|merge|\w+\.(merge|sort_values|unique|set_index|corr|describe))"
    r"|pandas\.\w+\.(values|to_numpy|tolist|to_dict|isin|mean|std|sum|max|min|median|quantile)"
    r"|numpy\.(load|loadtxt|genfromtxt|meshgrid|linspace|unique|isin|cov|corrcoef|median|std|var"
    r"|(nan)?(percentile|quantile)|linalg\.\w+|array|asarray|sort)|xarray\.open_\w+"
)


def _in_steady_loop(place: Place) -> bool:
    context = place.context
    return bool(context.loops) and context.steady and context.varies


def _repeats(run: Run) -> dict[int, float]:
    """By the id of a row, the share of its calls that had the inputs of an earlier call."""

    def is_known(row: Loop) -> bool:
        """Scalars are not recorded with each call, so the source has to vouch for them."""
        inputs, context = inputs_of(row), run.context_of(row.site)
        has_scalars = any(not each.is_array for each in inputs) or bool(row.keywords.get("arg1"))
        is_vouched = context.steady and bool(context.loops)
        return 0 < len(inputs) <= 3 and not row.about.draws and (is_vouched or not has_scalars)

    known = [is_known(row) for row in run.row_of]
    calls: Counter[int] = Counter()
    repeats: Counter[int] = Counter()
    for steps in run.links.threads:
        results: dict[object, int] = {}
        values: dict[int, int] = {}  # by block: the step that first gave what it holds
        for order, (number, writes, reads, part) in enumerate(steps):
            row, first = id(run.row_of[number]), order
            if known[number] and any(reads):
                inputs = (values.get(block, -block) for block in reads)
                first = results.setdefault((row, part, *inputs), order)
            calls[row] += 1
            repeats[row] += first != order
            if writes:
                values[writes] = first + 1
    return {row: repeats[row] / count for row, count in calls.items()}


def _same_results(run: Run) -> Iterator[Finding]:
    repeats: dict[int, float] | None = None
    for place in run.places.values():
        row = place.row()
        if _in_steady_loop(place) and re.fullmatch(_PURE, place.function) and place.calls != 1:
            left = 1 / place.calls if place.calls else once.left
            why = "Each turn of the loop makes this call again, and changes none of its arguments."
            yield once.finding(place.site, place.function, why, place.shares, left)
            continue
        if not row or not is_direct(row) or row.calls < _FEWEST_CALLS or place.calls_back:
            continue
        is_scratch = row.about.copies or row.about.stores or row.about.converts
        if is_scratch or not _is_repeated(place, run):
            continue
        if place.context.loops and not place.context.varies:
            continue
        repeats = _repeats(run) if repeats is None else repeats
        # A NumPy function of several ops repeats itself only if its last one does.
        if (share := min(repeats.get(id(each), 0) for each in (row, place.rows[-1]))) > _MOSTLY:
            why = f"{share:.0%} of its {row.calls:,} calls read the same data as an earlier one."
            yield once.finding(place.site, row.op, why, place.shares, 1 - share)


@recipe(
    r"numpy\.(nan)?(percentile|quantile)",
    how="Ask for all of them in one call, which orders the data once.",
    before="[np.percentile(a, q) for q in levels]",
    after="np.percentile(a, levels)",
    left=0.3,
)
def quantiles_one_by_one(place: Place, run: Run) -> str | None:
    context = place.context
    is_same = context.loops and context.varies and context.steady_first and not context.steady
    why = f"Each of {place.calls:,} calls copies and partitions the same data."
    return why if is_same and place.calls >= _FEWEST_CALLS else None


CAUSE = Cause("repeated-work", [_same_results, *recipes_in(globals())])
