"""Sorting and searching sets."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy import argsort as order_of
from scipy import spatial, stats

rng = np.random.default_rng(0)
r = rng.random


def _ranking(scores):
    return np.argsort(-scores, kind="stable")


def top_by_method():
    scores = r((20, 100_000))
    yield "algorithm"
    return scores.argsort(1)[:, ::-1][:, :5]


def top_by_alias():
    scores = r(2_000_000)
    yield "algorithm"
    return order_of(scores)[-10:][::-1]


def top_through_helper():
    scores = r(500_000)
    yield "algorithm"
    return _ranking(scores)[:10].tolist()


def top_through_attribute():
    class Index:
        def rank(self, scores):
            self.order = np.argsort(scores)

        def best(self, k):
            return self.order[:k]

    scores, index = r(2_000_000), Index()
    yield "algorithm"
    index.rank(scores)
    return index.best(10)


def top_of_columns():
    scores = r((50_000, 20))
    yield "algorithm"
    return np.argsort(scores, axis=0)[:5, :]


def top_in_comprehension():
    scores = r((100, 20_000))
    yield "algorithm"
    return [list(np.argsort(row)[::-1])[:3] for row in scores]


def top_of_sorted_values():
    scores = r(1_000_000)
    yield "algorithm"
    ordered = scores[np.argsort(scores)]
    return ordered[:10]


def top_by_take():
    scores = r((20, 100_000))
    yield "algorithm"
    return np.take(np.argsort(scores), range(5), axis=1)


def top_by_flip():
    scores, k = r((20, 100_000)), 4
    yield "algorithm"
    order = np.flip(np.argsort(scores, axis=1), axis=1)
    return order[:, 0:k]


def kth_by_name():
    scores, k = r((40, 100_000)), 20
    yield "algorithm"
    return np.sort(scores, axis=1)[:, k]


def least_by_argsort():
    scores = r(2_000_000)
    yield "algorithm"
    return scores.argsort()[0]


def threshold_sorted_in_place():
    scores = r(4_000_000)
    yield "algorithm"
    scores.sort()
    return scores[int(0.95 * len(scores))]


def median_by_sort():
    scores = r(4_000_000)
    yield "algorithm"
    ordered, n = np.sort(scores), len(scores)
    return (ordered[n // 2 - 1] + ordered[n // 2]) / 2


def top_by_sorted():
    scores = r(300_000).tolist()
    yield "algorithm"
    return sorted(scores, reverse=True)[:10]


def top_of_series():
    series = pd.Series(r(1_000_000))
    yield "algorithm"
    return series.sort_values(ascending=False).index[:10]


def top_of_frame():
    frame = pd.DataFrame({"a": r(500_000), "b": r(500_000)})
    yield "algorithm"
    ranked = frame.sort_values("a", ascending=False).reset_index(drop=True)
    return ranked.iloc[:10]


def top_of_series_argsort():
    series = pd.Series(r(1_000_000))
    yield "algorithm"
    return series.argsort()[:10]


def top_of_data_array():
    field = xr.DataArray(r((20, 100_000)), dims=("a", "b"))
    yield "algorithm"
    return field.argsort(axis=-1).isel(b=slice(0, 5))


def neighbours_by_sort():
    points, labels = r((1200, 20)), rng.integers(0, 3, 1200)
    yield "algorithm"
    nearest = np.argsort(spatial.distance.cdist(points, points), axis=1)
    return labels[nearest[:, 1:6]]


def sort_used_whole():
    scores = r(1_000_000)
    yield "not algorithm"
    order = _ranking(scores)
    return order[:10], np.cumsum(scores[order])


def sort_returned():
    scores = r(1_000_000)
    yield "not algorithm"
    return np.argsort(scores)


def sort_split_in_two():
    scores, n = r(1_000_000), 800_000
    yield "not algorithm"
    order = np.argsort(scores)
    return scores[order[:n]]


def sort_of_each_row_used():
    scores = r((20, 100_000))
    yield "not algorithm"
    ordered = np.sort(scores, axis=1)
    return [ordered[i] @ scores[i] for i in range(20)]


def ranks():
    scores = r(500_000)
    yield "not algorithm"
    return stats.rankdata(scores)[:10]


def unique_rows_with_counts():
    pixels = rng.integers(0, 40, (100_000, 3), np.uint8)
    yield "algorithm"
    return np.unique(pixels, axis=0, return_counts=True)


def unique_columns():
    edges = rng.integers(0, 400, (2, 100_000))
    yield "algorithm"
    return np.unique(edges, return_inverse=True, axis=1)


def unique_float_rows():
    vertices = r((80_000, 3)).round(1)
    yield "algorithm"
    return np.unique(vertices, axis=0, return_index=True)


def unique_of_text_column():
    series = pd.Series(rng.integers(0, 500, 150_000).astype(str), dtype=object)
    yield "algorithm"
    return np.unique(series, return_counts=True)


def isin_of_series():
    names = pd.Series(rng.integers(0, 9999, 10_000).astype(str), dtype=object)
    wanted = [str(n) for n in range(400)]
    yield "algorithm"
    return np.isin(names, wanted, invert=True)


def isin_of_data_array():
    names = xr.DataArray(rng.integers(0, 9999, 10_000).astype(str).astype(object))
    wanted = np.arange(400).astype(str).astype(object)
    yield "algorithm"
    return names.isin(wanted)


def difference_of_objects():
    a, b = (rng.integers(0, 9999, n).astype(str).astype(object) for n in (5000, 1500))
    yield "algorithm"
    return np.setdiff1d(a, b)


def membership_in_array():
    a, b = rng.integers(0, 10**6, 3000), rng.integers(0, 10**6, 100_000)
    yield "algorithm"
    return [each for each in a if each in b]


def position_of_each():
    ids = rng.permutation(100_000)
    yield "algorithm"
    return [np.where(ids == each)[0][0] for each in range(2000)]


def isin_of_numbers():
    a, b = r(500_000), r(5000)
    yield "not algorithm"
    return np.isin(a, b)
