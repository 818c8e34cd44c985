"""Rank and partition a spatial network with sparse matrices."""

import numpy as np
from scipy import sparse, spatial
from scipy.sparse import csgraph, linalg


def pagerank(links, steps=150):
    walk = sparse.diags(1 / np.maximum(links.sum(axis=1).A1, 1)) @ links
    rank = np.full(links.shape[0], 1 / links.shape[0])
    for _ in range(steps):
        rank = 0.85 * (walk.T @ rank) + 0.15 / rank.size
        rank /= np.abs(rank).sum()
    return rank


def main(size=60_000):
    points = np.random.default_rng(0).random((size, 2))
    triangles = spatial.Delaunay(points).simplices
    rows, columns = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    links = sparse.csr_matrix((np.ones(rows.size), (rows, columns)), shape=(size, size))
    rank = pagerank(links)
    distances = csgraph.dijkstra(links, indices=np.arange(12))
    laplacian = csgraph.laplacian(links + links.T).tocsc() + 1e-3 * sparse.eye(size)
    heat = linalg.splu(laplacian.tocsc()).solve(rank)
    return distances.max() + heat.max()
