"""Linear algebra that works out more than the program uses."""

from __future__ import annotations

from whichloop.analysis.advice.places import Place, is_direct, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_PRODUCT
from whichloop.model.shapes import inputs_of, outputs_of, size_of

_PRODUCTS = r"numpy\.(matmul|dot)"


def _only_multiplies(place: Place, run: Run, row: Loop | None) -> bool:
    """Whether its result is a factor of products with few columns in all, and of nothing else."""
    uses = place.context.uses
    if row is None:
        return uses == ("product",)
    readers, side = run.links.readers(row), min(row.operands[0].shape[-2:], default=0)
    if side < LARGE_PRODUCT or uses not in ((), ("product",)) or not readers:
        return False
    made = len(run.links.sizes([row]))
    if (
        not all(link.reader.about.product for link in readers)
        or sum(x.times for x in readers) > made
    ):
        return False
    results = sum(link.times * size_of(link.reader.operands[-1]) for link in readers)
    return results <= made * largest(row) / 2


@recipe(
    r"(numpy|scipy)\.linalg\.inv",
    how="Solve the system. For b @ inverse, that is np.linalg.solve(a.T, b.T).T.",
    before="np.linalg.inv(a) @ b",
    after="np.linalg.solve(a, b)",
    left=0.35,
)
def inverse_for_product(place: Place, run: Run) -> str | None:
    row = place.row("linalg.inv")
    if row is None and run.loop_around(place) is None and place.calls > 1:
        return None
    why = "It forms a whole inverse, which is only multiplied once."
    return why if _only_multiplies(place, run, row) else None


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


@recipe(
    r"scipy\.sparse\.linalg\.inv",
    how="Solve the system, with scipy.sparse.linalg.factorized(a) if there are several.",
    before="scipy.sparse.linalg.inv(a) @ b",
    after="scipy.sparse.linalg.spsolve(a, b)",
    left=0.02,
)
def sparse_inverse(place: Place, run: Run) -> str | None:
    why = "It solves for each column of a sparse matrix's inverse, which is only multiplied."
    return why if place.context.uses == ("product",) else None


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


@recipe(
    r"numpy\.linalg\.svd",
    how="Ask for the thin decomposition.",
    before="np.linalg.svd(a).S",
    after="np.linalg.svd(a, full_matrices=False).S",
    left=0.1,
    assumes="the program does not use the null space",
)
def full_svd(place: Place, run: Run) -> str | None:
    row = place.row("linalg.svd")
    if not row or not row.operands or largest(row) < max(3 * size_of(row.operands[0]), 10_000):
        return None
    made = max(row.operands, key=size_of).shape
    return f"Of a matrix of shape {row.operands[0].shape} it makes a full basis of shape {made}."


@recipe(
    r"numpy\.linalg\.(eig|eigvals)",
    how="Use the solver for symmetric matrices, eigh or eigvalsh, whose values come in rising "
    "order.",
    before="np.sort(np.linalg.eig(a.T @ a).eigenvalues.real)",
    after="np.linalg.eigh(a.T @ a).eigenvalues",
    left=0.3,
)
def general_eigensolver(place: Place, run: Run) -> str | None:
    row = place.row("linalg.eig", "linalg.eigvals")
    for _ in range(3):  # through a scaling or two
        writers = [link.writer for link in run.links.writers(row)] if row else []
        if any((each.blas or "").endswith("syrk") or each.call == "numpy.cov" for each in writers):
            return "Its matrix is a covariance or a product a.T @ a, and so is symmetric."
        scalings = (w for w in writers if sum(bool(a.shape) for a in inputs_of(w)) == 1)
        row = next((each for each in scalings if each.kind == "elementwise"), None)
    return None
