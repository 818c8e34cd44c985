"""Calls that prepare the same operand anew, to apply it to something else each time."""

from __future__ import annotations

from whichloop.analysis.advice.places import Place, largest, own_ms
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import LARGE_PRODUCT

_UNCHANGED = "nothing else changes the matrix between the calls"
_AGAIN = "Each call factorises the same matrix again, for another right-hand side."


def _left(place: Place, each_time: float) -> float:
    """The first call stays as it is."""
    return min(each_time + 1 / (place.calls or 10), 1)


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
def sparse_factors(place: Place, run: Run) -> Match | None:
    return Match(_AGAIN, left=_left(place, 0.07)) if place.keeps("0", "A") else None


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
    row, sides = place.row("linalg.solve"), 1
    if row and row.operands:
        shape = row.operands[0].shape
        if len(shape) != 2 or min(shape) < LARGE_PRODUCT:
            return None
        sides = row.operands[-1].shape[-1] if row.operands[-1].shape[1:] else 1
    # The factors cost as much as solving for a third as many columns as the matrix has.
    solving = 3 * sides / (3 * sides + row.operands[0].shape[0]) if row and row.operands else 0
    return Match(_AGAIN, left=_left(place, 0.1 + solving)) if place.keeps("0", "a") else None


@recipe(
    r"(numpy|scipy)\.linalg\.lstsq|numpy\.(polynomial\.\w+\.)?polyfit",
    how="Solve for all right-hand sides in one call, as the columns of a matrix. np.polyfit takes "
    "columns too.",
    before="[np.linalg.lstsq(matrix, b)[0] for b in sides]",
    after="np.linalg.lstsq(matrix, np.column_stack(sides))[0].T",
    left=0.1,
    assumes="no right-hand side depends on an earlier solution",
)
def least_squares_again(place: Place, run: Run) -> str | None:
    return _AGAIN if place.keeps("0", "a", "x") else None


@recipe(
    r"numpy\.random\.multivariate_normal|scipy\.stats\..*multivariate_normal\w*\.rvs",
    how="Factorise the covariance once, and scale standard normal numbers by it. One call with "
    "size= does the same.",
    before='[rng.multivariate_normal(mean, covariance, method="cholesky") for _ in range(count)]',
    after="""
        factor = np.linalg.cholesky(covariance)
        [mean + factor @ rng.standard_normal(len(mean)) for _ in range(count)]
    """,
    left=0.05,
    assumes="the covariance is positive definite, and other random numbers will do",
)
def samples_of_one_covariance(place: Place, run: Run) -> str | None:
    why = "Each call checks and factorises the same covariance again."
    return why if place.keeps("1", "cov") else None


@recipe(
    r"scipy\.stats\..*multivariate_normal\w*\.(logpdf|pdf|__call__)",
    how="Freeze the distribution once, before the loop, and subtract each mean from the point.",
    before="[scipy.stats.multivariate_normal.logpdf(x, mean, covariance) for x in points]",
    after="""
        normal = scipy.stats.multivariate_normal(cov=covariance)
        [normal.logpdf(x - mean) for x in points]
    """,
    left=0.1,
)
def densities_of_one_covariance(place: Place, run: Run) -> str | None:
    position = "1" if place.function.endswith("__call__") else "2"
    is_large = any(largest(row) >= LARGE_PRODUCT**2 for row in place.rows)
    why = "Each call decomposes the same covariance again."
    return why if is_large and place.keeps(position, "cov") else None


@recipe(
    r"numpy\.random\.choice",
    how="Sum the probabilities up once, and look uniform numbers up in the sums. One call with "
    "size= does the same.",
    before="[rng.choice(len(p), p=p) for _ in range(count)]",
    after="""
        sums = np.cumsum(p)
        [sums.searchsorted(rng.random() * sums[-1], "right") for _ in range(count)]
    """,
    left=0.1,
)
def draws_by_one_table(place: Place, run: Run) -> str | None:
    row = place.row("random.choice")
    if not row or row.keywords.get("replace") == "False" or "size" in row.keywords:
        return None
    why = "Each call checks and sums up the same probabilities again."
    return why if place.keeps("3", "p") and own_ms(row) > 0.02 * row.calls else None


@recipe(
    r"scipy\.interpolate\.griddata",
    how="Triangulate the points once, and interpolate each set of values on that. For the cubic "
    "method, use CloughTocher2DInterpolator.",
    before="[scipy.interpolate.griddata(points, values, wanted) for values in fields]",
    after="""
        mesh = scipy.spatial.Delaunay(points)
        [scipy.interpolate.LinearNDInterpolator(mesh, values)(wanted) for values in fields]
    """,
    left=0.2,
)
def triangulated_again(place: Place, run: Run) -> Match | None:
    if "nearest" in place.text or not place.keeps("0", "points"):
        return None
    return Match("Each call triangulates the same points again.", left=_left(place, 0.15))


@recipe(
    r"numpy\.(nan)?(percentile|quantile)",
    how="Ask for all of them in one call, which orders the data once.",
    before="[np.percentile(a, q) for q in levels]",
    after="np.percentile(a, levels)",
    left=0.3,
)
def quantiles_one_by_one(place: Place, run: Run) -> str | None:
    why = f"Each of {place.calls:,} calls copies and partitions the same data."
    return why if place.keeps("0", "a") else None


@recipe(
    r"scipy\.sparse\.(lil|dok)_\w+\.(__r?(matmul|mul)__|dot)",
    how="Convert the matrix to CSR once, when it has been filled.",
    before="[matrix @ x for x in vectors]",
    after="""
        compressed = matrix.tocsr()
        [compressed @ x for x in vectors]
    """,
    left=0.05,
    assumes=_UNCHANGED,
)
def converted_for_each_product(place: Place, run: Run) -> str | None:
    why = "A LIL or DOK matrix is converted, or gone through in Python, for each product."
    return why if place.is_repeated else None
