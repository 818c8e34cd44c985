"""Sparse matrices that are treated as dense ones, or against their format."""

from __future__ import annotations

import re

from whichloop.analysis.advice.places import Place, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run

_LARGE_SIDE = 300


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
    if not row or largest(row) < _LARGE_SIDE**2:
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


@recipe(
    r"scipy\.sparse\.csgraph\..*",
    how="Make the graph sparse once, where it is built, and select from it in that form.",
    before="[scipy.sparse.csgraph.connected_components(graph[m][:, m])[0] for m in masks]",
    after="""
        edges = scipy.sparse.csr_array(graph)
        [scipy.sparse.csgraph.connected_components(edges[m][:, m])[0] for m in masks]
    """,
    left=0.2,
    assumes="each node has few neighbours",
    exact=True,
)
def dense_graph(place: Place, run: Run) -> str | None:
    why = "Each call goes through a dense array several times, to make a sparse graph of it."
    is_dense = place.inside(r"^numpy\.ma\.|from_dense|from_masked") > 0.3
    return why if is_dense and place.is_repeated else None
