"""Linear algebra that works out more than the program uses."""

from __future__ import annotations

from whichloop.analysis.advice.links import Link
from whichloop.analysis.advice.places import Place, is_direct, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_PRODUCT
from whichloop.model.shapes import inputs_of, outputs_of, size_of

_PRODUCTS = r"numpy\.(matmul|dot)"


def _products_of(row: Loop, run: Run) -> list[Link]:
    """What reads its result, looking through a change of sign or scale."""
    found = []
    for link in run.links.readers(row):
        reader = link.reader
        is_scaling = reader.kind == "elementwise" and reader is not row
        is_scaling = is_scaling and sum(bool(each.shape) for each in inputs_of(reader)) == 1
        found += run.links.readers(reader) if is_scaling else [link]
    return found


def _only_multiplies(place: Place, run: Run, row: Loop | None) -> bool:
    """Whether its result is a factor of a product with few columns, and of nothing else."""
    uses = place.context.uses
    if row is None:
        return uses == ("product",)
    readers, side = _products_of(row, run), min(row.operands[0].shape[-2:], default=0)
    if side < LARGE_PRODUCT or not {*uses} <= {"product", "products"} or not readers:
        return False
    made = len(run.links.sizes([row]))
    if not all(x.reader.about.product for x in readers) or sum(x.times for x in readers) > 2 * made:
        return False

    def result_size(product: Loop) -> int:
        """The next product may make it thin, as in inv(x.T @ x) @ x.T @ y."""
        later = [link.reader for link in run.links.readers(product)]
        ends = later if len(later) == 1 and later[0].about.product else []
        return min(size_of(each.operands[-1]) for each in (product, *ends))

    return sum(x.times * result_size(x.reader) for x in readers) <= made * largest(row) / 2


@recipe(
    r"(numpy|scipy)\.linalg\.inv|numpy\.matrix\.(I|getI)",
    how="Solve the system. For b @ inverse, that is np.linalg.solve(a.T, b.T).T. Work out what "
    "stands to its right first, and stack several right-hand sides as columns, or keep "
    "scipy.linalg.lu_factor(a) for them.",
    before="np.linalg.inv(a) @ b",
    after="np.linalg.solve(a, b)",
    left=0.35,
)
def inverse_for_product(place: Place, run: Run) -> str | None:
    row = place.row("linalg.inv")
    if row is None and run.loop_around(place) is None and place.calls > 1:
        return None
    why = "It forms a whole inverse, which is only multiplied."
    return why if _only_multiplies(place, run, row) else None


@recipe(
    r"numpy\.linalg\.(matrix_rank|cond)",
    how="Solve first, and catch the error of a singular matrix. scipy.linalg.solve also warns of "
    "one that is nearly so.",
    before="np.linalg.solve(a, b) if np.linalg.matrix_rank(a) == len(a) else None",
    after="""
        try:
            result = scipy.linalg.solve(a, b)
        except np.linalg.LinAlgError:
            result = None
    """,
    left=0.05,
    assumes="it only guards the solve",
)
def rank_before_solving(place: Place, run: Run) -> str | None:
    if not (row := place.row("linalg.svd")):
        return None
    solves = (r for r in run.rows if r.op in ("linalg.solve", "linalg.inv") and r.operands)
    is_guard = any(
        each.function == row.function and each.operands[0].shape == row.operands[0].shape
        for each in solves
    )
    return "It takes an SVD, which costs several times the solve beside it." if is_guard else None


@recipe(
    r"(numpy|scipy)\.linalg\.pinv",
    how="Solve the least-squares problem.",
    before="np.linalg.pinv(a) @ b",
    after="np.linalg.lstsq(a, b)[0]",
    left=0.5,
)
def pseudoinverse_for_product(place: Place, run: Run) -> str | None:
    row = place.row("matmul", "dot")
    why = "It forms a whole pseudoinverse, which is only multiplied once."
    return why if row and _only_multiplies(place, run, row) else None


def _matrix_product(place: Place) -> Loop | None:
    row = place.row("matmul", "dot")
    if not row or len(inputs_of(row)) != 2 or not outputs_of(row):
        return None
    is_large = all(min(a.shape[-2:] if a.shape[1:] else [0]) > 1 for a in row.operands)
    return row if is_large and min(row.operands[-1].shape[-2:]) >= LARGE_PRODUCT else None


@recipe(
    _PRODUCTS,
    how="Work out the diagonal alone; its sum is the trace.",
    before="np.diag(a @ b)",
    after='np.einsum("ij,ji->i", a, b)',
    left=0.1,
)
def diagonal_of_product(place: Place, run: Run) -> str | None:
    row = _matrix_product(place)
    if not row or place.context.uses != ("diagonal",):
        return None
    return f"It forms a product of shape {row.operands[-1].shape}, and only its diagonal is used."


@recipe(
    _PRODUCTS,
    how="Scale the columns by broadcasting. For np.diag(d) @ a, scale the rows: d[:, None] * a.",
    before="a @ np.diag(d)",
    after="a * d",
    left=0.1,
)
def product_with_diagonal(place: Place, run: Run) -> Match | None:
    row = place.row("matmul", "dot")
    for link in run.links.writers(row) if row and largest(row) >= LARGE_PRODUCT**2 else ():
        maker, shape = run.places.get(link.writer.site), link.operand.shape
        if link.writer.call in ("numpy.diag", "numpy.diagflat") and len(shape) == 2:
            why = f"One factor is a diagonal matrix, stored and multiplied as a full {shape}."
            return Match(why, place.shares + (maker.shares if maker else []))
    return None


@recipe(
    _PRODUCTS,
    how="Multiply in the other order, from the thin factor; np.linalg.multi_dot finds the best.",
    before="a @ b @ x",
    after="a @ (b @ x)",
    left=0.05,
)
def order_of_products(place: Place, run: Run) -> Match | None:
    if not (row := _matrix_product(place)) or place.context.uses not in ((), ("product",)):
        return None
    readers = run.links.readers(row)
    if len(readers) != 1 or readers[0].times > len(run.links.sizes([row])):
        return None
    reader, (m, n) = readers[0].reader, row.operands[-1].shape[-2:]
    if not (reader.about.matrices and is_direct(reader)) or len(row.operands[-1].shape) != 2:
        return None
    inner = row.operands[0].shape[-1]
    thin = size_of(reader.operands[-1]) / (n if readers[0].position else m)
    left = thin * inner * (m + n) / (m * n * (inner + thin))
    if left > 0.25 or size_of(readers[0].operand) != m * n:
        return None
    why = f"It forms a product of shape {(m, n)}, only to multiply that by something thin."
    return Match(why, place.shares + run.shares_of(reader), max(2 * left, 0.05))
