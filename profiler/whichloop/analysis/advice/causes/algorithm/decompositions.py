"""Decompositions that are larger or more general than the program needs."""

from __future__ import annotations

from whichloop.analysis.advice.places import Place, largest
from whichloop.analysis.advice.recipes import recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.shapes import inputs_of, size_of

_MANY_VECTORS = 300
_SLOW_DECOMPOSITION_MS = 20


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
