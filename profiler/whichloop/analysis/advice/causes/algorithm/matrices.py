"""Linear algebra that works out more than the program uses."""

from __future__ import annotations

import re

from whichloop.analysis.advice.links import Link
from whichloop.analysis.advice.places import Place, is_direct, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_PRODUCT
from whichloop.model.shapes import inputs_of, outputs_of, size_of

_MANY_VECTORS = 300
_SLOW_DECOMPOSITION_MS = 20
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
    if side < LARGE_PRODUCT or uses not in ((), ("product",)) or not readers:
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
    "stands to its right first, and stack several right-hand sides as columns.",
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


def _parts_used(place: Place, run: Run, row: Loop | None) -> bool:
    """Whether the program takes only a few of the vectors of a large decomposition."""
    if place.context.uses != ("few",):
        return False
    if row is None:
        return place.ms > _SLOW_DECOMPOSITION_MS * max(place.calls, 1)
    read = max((size_of(link.operand) for link in run.links.readers(row)), default=0)
    return min(row.operands[0].shape) >= _MANY_VECTORS and 8 * read <= size_of(row.operands[0])


@recipe(
    r"(numpy|scipy)\.linalg\.eigh",
    how="Ask for only those that are used, counted from the least. For a few of the largest, "
    "scipy.sparse.linalg.eigsh(a, k) may be faster still.",
    before="np.abs(np.linalg.eigh(a).eigenvectors[:, -k:])",
    after="np.abs(scipy.linalg.eigh(a, subset_by_index=[len(a) - k, len(a) - 1])[1])",
    left=0.45,
    assumes="few vectors are used, and their signs do not matter",
)
def few_eigenvectors(place: Place, run: Run) -> str | None:
    why = "It works out all eigenvectors, of which the program goes on to use only a few."
    is_whole = "subset" not in place.text
    return why if is_whole and _parts_used(place, run, place.row("linalg.eigh")) else None


@recipe(
    r"(numpy|scipy)\.linalg\.svd",
    how="Work out only the largest, which svds gives in rising order.",
    before="""
        u, s, vh = np.linalg.svd(a, full_matrices=False)
        u[:, :k] * s[:k] @ vh[:k]
    """,
    after="""
        u, s, vh = scipy.sparse.linalg.svds(a, k)
        u * s @ vh
    """,
    left=0.3,
    assumes="few vectors are used, and those of the largest values",
)
def few_singular_vectors(place: Place, run: Run) -> str | None:
    why = "It works out all singular vectors, of which the program goes on to use only a few."
    return why if _parts_used(place, run, place.row("linalg.svd")) else None


@recipe(
    r"scipy\.sparse\.\w+\.(toarray|todense)",
    how="Keep the matrix sparse: it has products and sums, and scipy.sparse.linalg has solvers.",
    before="np.linalg.solve(matrix.toarray(), b)",
    after="scipy.sparse.linalg.spsolve(matrix, b)",
    left=0.1,
    assumes="nearly all of its entries are zero",
)
def made_dense(place: Place, run: Run) -> Match | None:
    row = place.row("zeros")
    if not row or largest(row) < _MANY_VECTORS**2:
        return None
    readers = [link.reader for link in run.links.readers(row) if link.reader.site != place.site]
    if not readers or not all(r.about.matrices or r.op == "linalg.solve" for r in readers):
        return None
    why = f"It writes a sparse matrix out in shape {row.operands[-1].shape}, to solve or multiply."
    return Match(why, place.shares + run.shares_of(*readers))


@recipe(
    r"scipy\.sparse\.cs[rc]_\w+\.(__getitem__|getcol|getrow)",
    how="Convert it once to the format that stores what is taken together: CSC for columns, and "
    "CSR for rows.",
    before="[matrix[:, [j]].sum() for j in columns]",
    after="""
        by_columns = matrix.tocsc()
        [by_columns[:, [j]].sum() for j in columns]
    """,
    left=0.2,
)
def sliced_across(place: Place, run: Run) -> str | None:
    across = r"\[ ?: ?,|getcol" if ".csr" in place.function else r"\[[^,:]+(, ?: ?)?\]$|getrow"
    is_scan = re.search(across, place.text) and place.inside("csr_(column_index|submatrix)") > 0.5
    why = "Taking a column of a CSR matrix, or a row of a CSC one, goes through all of its entries."
    return why if is_scan and place.is_repeated else None
