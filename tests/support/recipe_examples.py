"""Data on which to run each recipe. `size` is 1 in the tests, and larger in the benchmark."""

# ruff: noqa: E501

import importlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from whichloop.analysis.advice.causes import CAUSES
from whichloop.analysis.advice.recipes import Recipe

RECIPES = {
    rule.name: (cause.name, rule)
    for cause in CAUSES
    for rule in cause.rules
    if isinstance(rule, Recipe)
}

_IMPORTS = {
    "pd": "import pandas as pd",
    "xr": "import xarray as xr",
    "scipy": "import scipy.fft, scipy.integrate, scipy.interpolate, scipy.linalg, scipy.ndimage, scipy.signal, "
    "scipy.sparse.csgraph, scipy.sparse.linalg, scipy.spatial, scipy.stats",
    "sparse": "from scipy import sparse",
    "spsolve": "from scipy.sparse.linalg import spsolve",
    "solve_ivp": "from scipy.integrate import solve_ivp",
    "morphology": "from skimage import morphology",
    "restoration": "import skimage; from skimage import restoration",
    "concurrent": "import concurrent.futures",
    **{name: f"import {name}" for name in ("math", "numba", "numexpr", "threadpoolctl")},
    **{name: f"import {name}" for name in ("collections", "heapq", "io")},
    **{name: f"import {name}" for name in ("copy", "datetime", "pickle", "statistics")},
}
_FRAME = "frame = pd.DataFrame({{'x': r({0}), 'y': r({0}), 'key': ints({1}, {0})}})".format
_SYSTEM = (
    "matrix = r(20 * size, 20 * size) + 20 * size * np.eye(20 * size); sides = r(20, 20 * size)"
)
_LAPLACIAN = "sparse.diags([-1.0, -1, 4.5, -1, -1], [-m, -1, 0, 1, m], (m * m, m * m), 'csc')"
_FIELD = "field = xr.DataArray(r(30, 6 * size, 40), dims=('time', 'x', 'y'))"
_COVARIANCE = "mean = r(15 * size); covariance = np.cov(r(len(mean), 900))"
_CHAIN = "a, b = r(2, 200_000 * size)"

EXAMPLES = {
    "one_thread_each": "blocks = r(8, 13 * size, 13 * size)",
    "processes": "task, items = count_up, [100_000 * size] * 4",
    "appended_array": "source = list(r(500 * size, 50))",
    "concatenated_frame": "source = [pd.DataFrame(a) for a in r(40 * size, 200, 6)]",
    "enlarged_frame": "names, source = list('abc'), r(40 * size, 3).tolist()",
    "added_columns": f"{_FRAME(100, 5)}; source = [(f'c{{i}}', r(100)) for i in range(90 * size)]",
    "sparse_insertions": "shape = 500, 500; entries = [(*ints(500, 2), 1.0) for _ in range(90 * size)]",
    "shrinking_array": "a = r(10_000 * size); unwanted = range(0, len(a), 100)",
    "sparse_factors": f"m = 7 * size; matrix = {_LAPLACIAN}; sides = r(12, m * m)",
    "dense_factors": _SYSTEM,
    "least_squares_again": "matrix, sides = r(100 * size, 20), r(50, 100 * size)",
    "once": _SYSTEM,
    "quantiles_one_by_one": "a, levels = r(20_000 * size), list(range(5, 100, 5))",
    "pairwise_forces": "a, b = r(2, 80 * size, 3); weigh = lambda d: 1 / (d + 1)",
    "pairwise_distances": "a, b = r(2, 100 * size, 3)",
    "distances_by_coordinate": "x, y = r(2, 200 * size)",
    "large_kernel": "image, kernel = r(40 * size, 300), r(25, 25)",
    "function_for_each_pair": "points = r(25 * size, 3)",
    "fft_for_short_kernel": "a, kernel = r(100_000 * size), r(40)",
    "small_matrices": "stack = r(10_000 * size, 3, 3) + 2 * np.eye(3)",
    "short_norms": "a = r(100_000 * size, 3)",
    "one_job": "from sklearn.ensemble import RandomForestRegressor as F; batches = r(size, 20, 3); "
    "forest = F(20, random_state=0).fit(r(20, 3), r(20))",
    "broadcast_product": "a, b = r(2, 50 * size, 30)",
    "nearest_of_all_pairs": "a, b = r(2, 400 * size, 3)",
    "mask_for_each_label": "count = 300; a = r(20_000 * size); labels = ints(count, len(a))",
    "mask_for_each_bin": "a, x = r(2, 20_000 * size); edges = np.linspace(0, 1, 200)",
    "mask_for_each_group": _FRAME("20_000 * size", "30 * size"),
    "scan_for_each_point": "a, points = r(5000 * size), r(300 * size)",
    "reduction_of_each_prefix": "a = r(1000 * size)",
    "scattered_sums": "shape = 99, 99; i, j = ints(99, 2, 99_000 * size); weights = r(len(i))",
    "few_of_an_argsort": "a, k = r(2 * size, 50_000), 10",
    "few_of_a_sort": "a, k = r(5 * size, 50_000), 10",
    "few_of_a_sorted_frame": f"{_FRAME('50_000 * size', 5)}; k = 10",
    "unique_rows": "a = ints(30, 8000 * size, 3)",
    "unique_objects": "a = ints(999, 10_000 * size).astype(str).astype(object)",
    "isin_objects": "a, wanted = (ints(9999, n).astype(str).astype(object) for n in (999 * size, 400))",
    "few_of_a_permutation": "n, k = 200_000 * size, 10",
    "inverse_for_product": "a = r(70 * size, 70 * size) + 99 * np.eye(70 * size); b = r(len(a))",
    "pseudoinverse_for_product": "a = r(200 * size, 20 * size); b = r(len(a))",
    "sparse_inverse": f"m = 4 + 2 * size; a = {_LAPLACIAN}; b = r(m * m)",
    "diagonal_of_product": "a, b = r(2, 80 * size, 80 * size)",
    "product_with_diagonal": "a, d = r(80 * size, 80 * size), r(80 * size)",
    "order_of_products": "a, b = r(2, 80 * size, 80 * size); x = r(len(a))",
    "full_svd": "a = r(200 * size, 20)",
    "general_eigensolver": "a = r(40 * size, 30 * size)",
    "awkward_length": "a = r(10_007 * size); n = 2 * len(a)",
    "direct_convolution": "a, b = r(5000 * size), r(1000 * size)",
    "direct_2d_convolution": "image, kernel = r(40 * size, 300), r(15, 15)",
    "whole_footprint": "image = r(30 * size, 200)",
    "keep_float32": "a = r(100 * size, 100 * size).astype('f4')",
    "float32_image": "image = scipy.ndimage.gaussian_filter(r(60 * size, 600), 1)",
    "iterated_rows": _FRAME("400 * size", 5),
    "applied_to_rows": _FRAME("2000 * size", 5),
    "windows_by_group": _FRAME("4000 * size", "100 * size"),
    "function_for_each_group": _FRAME("4000 * size", "100 * size"),
    "function_for_each_window": "series, k = pd.Series(r(300 * size)), 10",
    "function_for_each_value": "series = pd.Series(r(60_000 * size))",
    "string_methods": "series = pd.Series([f'{i}-a' for i in ints(99, 20_000 * size)])",
    "formatted_dates": "times = pd.Series(pd.to_datetime(ints(10**7, 4000 * size), unit='s'))",
    "guessed_dates": "texts = pd.date_range('2020', periods=300 * size, freq='7h')"
    ".strftime('%m/%d/%y %I:%M %p')",
    "cell_by_cell": _FRAME("400 * size", 5),
    "quantile_of_each_cell": _FIELD,
    "point_by_point": f"{_FIELD}; field['x'], field['y'] = range(6 * size), range(40); "
    "xs, ys = ints(6, 2, 50 * size)",
    "function_for_each_cell": _FIELD.replace("40)", "400)"),
    "vectorized": "a = r(50_000 * size)",
    "along_axis": "a = r(2000 * size, 40)",
    "quantile_of_each_row": "a, q = np.where(r(200 * size, 30) < 0.2, np.nan, r(200 * size, 30)), 0.9",
    "parsed_in_python": "lines = [','.join(map(str, row)) for row in r(2000 * size, 8).round(4)]",
    "builtin_on_array": "a = r(200_000 * size)",
    "stepped_in_python": "f = lambda t, y: [y[1], -y[0]]; times = np.arange(15.0 * size); y0 = [1, 0]",
    "function_for_each_pixel": "image = r(10 * size, 100)",
    "statistics_one_by_one": "means, xs = r(2, 30 * size)",
    "sample_by_sample": "from sklearn.linear_model import Ridge; samples = r(150 * size, 5); "
    "model = Ridge().fit(samples, samples[:, 0])",
    "wrapped_arrays": "masked = np.ma.masked_less(r(200 * size, 30), 0.1)",
    "whole_arrays": "a, b = r(2, 70 * size)",
    "plain_numbers": "t, y = 0.5, r(2)",
    "one_call": "series, weights = pd.Series(r(20)), r(150 * size)",
    "stacked": "rows = list(r(2000 * size, 4))",
    "mixed_stack": "numbers, text = r(8000 * size, 12), np.full((8000 * size, 1), 'x', object)",
    "numbers": "a = r(50_000 * size).astype(object)",
    "codes": "a = ints(999, 10_000 * size).astype(str).astype(object)",
    "array_once": "values, rows = r(5000).tolist(), r(30 * size, 5000)",
    "rank_before_solving": "a = r(50 * size, 50 * size) + 99 * np.eye(50 * size); b = r(len(a))",
    "dense_graph": "graph = r(150 * size, 150 * size) < 0.003; masks = r(9, len(graph)) < 0.7",
    "skipping_nan": "field = xr.DataArray(r(30, 60 * size, 400), dims=('time', 'x', 'y'))",
    "kept": "a = r(100_000 * size) * 1j",
    "samples_of_one_covariance": f"{_COVARIANCE}; count = 20",
    "densities_of_one_covariance": f"{_COVARIANCE}; points = r(20, len(mean))",
    "draws_by_one_table": "p = r(5000 * size); p /= p.sum(); count = 200",
    "triangulated_again": "points, fields, wanted = r(300 * size, 2), r(9, 300 * size), r(50, 2) / 2 + 0.25",
    "converted_for_each_product": "matrix = sparse.random(300 * size, 300, 0.05, 'lil', rng=0); vectors = r(40, 300)",
    "converted_list": "source = list(r(100 * size, 20))",
    "reallocated_array": "source = r(2000 * size).tolist()",
    "summed_sparse_terms": "shape = 2000, 2000; terms = [sparse.random(*shape, 1e-4, 'csr', rng=rng) for _ in range(30 * size)]",
    "few_of_a_sorted_list": "items, k = r(50_000 * size).tolist(), 10",
    "few_eigenvectors": "a = r(80 * size, 80 * size); a += a.T; k = 3",
    "few_singular_vectors": "a, k = r(90 * size, 9) @ r(9, 70 * size) + r(90 * size, 70 * size), 3",
    "made_dense": f"m = 4 * size; matrix = {_LAPLACIAN}; b = r(m * m)",
    "sliced_across": "matrix = sparse.random(5000 * size, 500, 0.02, 'csr', rng=0); columns = range(99)",
    "product_for_each_lag": "a, count = r(5000 * size), 500 * size",
    "close_among_all_pairs": "a, b = r(2, 400 * size, 3); radius = 0.05",
    "distance_matrix": "a, b = r(2, 100 * size, 3)",
    "distances_for_each_point": "a, points = r(500 * size, 20), r(300, 20)",
    "search_for_each_item": "items, known = ints(9999, 2, 400 * size).tolist()",
    "list_as_queue": "items = list(range(8000 * size))",
    "least_in_each_turn": "keys = dict(enumerate(r(200 * size).tolist()))",
    "added_lists": "source = r(1000 * size, 2).tolist()",
    "deep_copies": "state = r(3000 * size, 5).tolist()",
    "exact_statistics": "items = r(20_000 * size).tolist()",
    "dates_one_by_one": "texts = [f'{i % 28 + 1:02}/05/{1900 + i // 28 % 300}' for i in range(1500 * size)]",
    "series_for_each_value": "series = pd.Series(r(200 * size, 3).tolist())",
    "parsed_by_line": "text = '\\n'.join(f'{i}, {i / 4}, a' for i in range(5000 * size))",
    "reduction_of_each_group": "field = xr.DataArray(r(300 * size, 4), {'key': ('t', ints(60 * size, 300 * size))}, ('t', 'x'))",
    "counted_in_python": "a = ints(99, 60_000 * size)",
    "filled_by_items": "a = r(50_000 * size)",
    **dict.fromkeys(("numba", "numexpr", "blocking", "threads"), _CHAIN),
}


def count_up(n):
    return sum(i % 7 for i in range(n))


def names_for(name, size, missing=None):
    """`missing` is called with the name of a package that is not installed."""
    rng, recipe = np.random.default_rng(0), RECIPES[name][1]
    names = {
        "np": np,
        "rng": rng,
        "size": size,
        "pool": ThreadPoolExecutor(2),
        "count_up": count_up,
    }
    names |= {"r": lambda *shape: rng.random(shape), "ints": lambda n, *s: rng.integers(0, n, s)}
    text = EXAMPLES[name] + recipe.before + recipe.after
    for word, statement in _IMPORTS.items():
        if f"{word}." in text or f"{word}(" in text:
            package = statement.split()[1].partition(".")[0].strip(",;")
            (missing or importlib.import_module)(package)
            exec(statement, names)
    exec(EXAMPLES[name], names)
    return names
