"""Loops that the interpreter runs."""

import math

import numpy as np
import pandas as pd
import xarray as xr
from scipy import interpolate, optimize, sparse, spatial, stats
from sklearn import linear_model, metrics

rng = np.random.default_rng(0)
r = rng.random


def _frame(n, keys=5):
    return pd.DataFrame({"x": r(n), "y": r(n), "key": rng.integers(0, keys, n)})


def stencil_by_index():
    u = r((300, 300))
    yield "python-loop"
    v = u.copy()
    for i in range(1, 299):
        for j in range(1, 299):
            v[i, j] = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])


def chained_indices():
    u = r((600, 600))
    yield "python-loop"
    for i in range(600):
        for j in range(600):
            if u[i][j] > 0.5:
                u[i][j] = 1


def comprehension_with_math():
    x = r(400_000)
    yield "python-loop"
    return np.array([math.exp(-each) for each in x])


def scalars_through_ufuncs():
    x = r(50_000)
    yield "small-calls"
    return [np.exp(-each) * np.sin(each) for each in x]


def items_by_ndenumerate():
    u = r((400, 400))
    yield "python-loop"
    return sum(value * i for (i, _), value in np.ndenumerate(u))


def function_mapped():
    def clip(value):
        return 0.0 if value < 0.5 else value * 2

    x = r(400_000)
    yield "python-loop"
    return np.fromiter(map(clip, x), float)


def counted_by_hand():
    labels = rng.integers(0, 100, 300_000)
    yield "python-loop"
    counts = np.zeros(100, int)
    for label in labels:
        counts[label] += 1


def walk_by_single_draws():
    yield "python-loop"
    place, path = 0.0, []
    while len(path) < 60_000:
        place += rng.normal()
        path.append(place)


def pixels_of_three_colours():
    image = r((150, 150, 3))
    yield "python-loop"
    gray = np.empty((150, 150))
    for i in range(150):
        for j in range(150):
            red, green, blue = image[i, j]
            gray[i, j] = 0.3 * red + 0.6 * green + 0.1 * blue


def builtin_max():
    x = r(1_000_000)
    yield "python-loop"
    return max(x) - min(x)


def builtin_sum_of_series():
    series = pd.Series(r(1_500_000))
    yield "python-loop"
    return sum(series > 0.5)


def counter_of_array():
    from collections import Counter

    labels = rng.integers(0, 100, 600_000)
    yield "python-loop"
    return Counter(labels)


def vectorize_as_decorator():
    @np.vectorize
    def step(x, y):
        return x if x > y else 0.0

    x = r(300_000)
    yield "python-loop"
    return step(x, 0.5)


def from_python_function():
    x, step = r(400_000), np.frompyfunc(lambda x: x if x > 0.5 else 0.0, 1, 1)
    yield "python-loop"
    return step(x).astype(float)


def vectorized_lookup():
    labels, table = rng.integers(0, 100, 500_000), {i: -i for i in range(100)}
    yield "python-loop"
    return np.vectorize(table.get)(labels)


def along_axis_of_numpy_function():
    x = r((10_000, 20))
    yield "python-loop"
    return np.apply_along_axis(np.linalg.norm, 1, x)


def rows_in_for_statement():
    frame = _frame(3000)
    yield "python-loop"
    for i, row in frame.iterrows():
        frame.at[i, "y"] = row.x * 2


def rows_by_position():
    frame = _frame(2000)
    yield "python-loop"
    return [frame.iloc[i]["x"] for i in range(len(frame))]


def cells_by_column():
    frame = _frame(3000)
    yield "python-loop"
    total = 0
    for i in range(len(frame)):
        total += frame["x"][i] * frame.y[i]


def rows_as_records():
    frame = _frame(60_000)
    yield "python-loop"
    return [row["x"] * row["y"] for row in frame.to_dict("records")]


def rows_applied_by_position():
    frame = _frame(10_000)
    yield "python-loop"
    return frame.apply(lambda row: row.x + row.y, 1)


def rows_applied_raw():
    frame = _frame(20_000)
    yield "python-loop"
    return frame.apply(np.sum, axis="columns", raw=True)


def values_to_series():
    series = pd.Series(r((1500, 3)).tolist())
    yield "python-loop"
    return series.apply(pd.Series)


def dates_by_lambda():
    series = pd.Series(pd.date_range("2020", periods=60_000, freq="h"))
    yield "python-loop"
    return series.apply(lambda time: time.year)


def dates_parsed_one_by_one():
    texts = pd.Series(pd.date_range("2020", periods=400).strftime("%Y-%m-%d"))
    yield "python-loop"
    return texts.apply(pd.to_datetime)


def groups_by_named_lambda():
    frame = _frame(20_000, 1500)
    yield "python-loop"
    return frame.groupby("key").agg(spread=("x", lambda s: s.max() - s.min()))


def groups_filtered():
    frame = _frame(20_000, 2000)
    yield "python-loop"
    return frame.groupby("key").filter(lambda group: len(group) > 9)


def groups_in_for_statement():
    frame = _frame(20_000, 1000)
    yield "python-loop"
    return {key: group["x"].mean() for key, group in frame.groupby("key")}


def groups_by_numpy_function():
    frame = _frame(20_000, 2000)
    yield "python-loop"
    return frame.groupby("key")["x"].agg(np.ptp)


def groups_in_pivot_table():
    frame = _frame(20_000, 2000)
    yield "python-loop"
    return frame.pivot_table("x", "key", aggfunc=lambda s: s.sum())


def groups_described():
    frame = _frame(20_000, 200)
    yield "python-loop"
    return frame.groupby("key")["x"].describe()


def periods_by_lambda():
    series = pd.Series(r(30_000), pd.date_range("2020", periods=30_000, freq="h"))
    yield "python-loop"
    return series.resample("D").apply(lambda s: s.max() - s.min())


def windows_raw():
    series = pd.Series(r(20_000))
    yield "python-loop"
    return series.rolling(20).apply(np.mean, raw=True)


def groups_of_data_array():
    field = xr.DataArray(r((3000, 4)), {"k": ("t", np.arange(3000) // 10)}, ("t", "x"))
    yield "python-loop"
    return field.groupby("k").map(lambda group: group - group.mean())


def groups_of_data_array_reduced():
    field = xr.DataArray(r((5000, 4)), {"k": ("t", np.arange(5000) // 5)}, ("t", "x"))
    yield "python-loop"
    return field.groupby("k").mean()


def quantile_of_dataset():
    fields = xr.Dataset({"a": (("t", "x"), r((30, 3000)))})
    yield "python-loop"
    return fields.quantile([0.1, 0.9], "t")


def percentile_without_nan():
    x = r((30, 50, 50))
    yield "python-loop"
    return np.nanpercentile(x, 90, axis=0)


def data_array_arithmetic():
    state = xr.DataArray(r(10), {"x": range(10)})
    yield "python-loop"
    for _ in range(500):
        state = state * 0.5 + state.mean()


def series_arithmetic():
    state = pd.Series(r(10))
    yield "python-loop"
    for _ in range(800):
        state = state * 0.5 + state.mean()


def masked_items():
    x = np.ma.masked_less(r(40_000), 0.1)
    yield "python-loop"
    return [x[i] * 2 for i in range(len(x))]


def masked_steps():
    x = np.ma.masked_less(r(20), 0.1)
    yield "python-loop"
    for _ in range(2000):
        x = x * 0.5 + 1 / (x + 1)


def own_quantity_class():
    class Quantity(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            plain = [np.asarray(each) for each in inputs]
            return getattr(ufunc, method)(*plain, **options).view(Quantity)

    x = r(3).view(Quantity)
    yield "python-loop"
    for _ in range(10_000):
        x = x * 0.5 + 1


def sparse_items_read():
    matrix = sparse.random(500, 500, 0.05, "csr", rng=0)
    yield "python-loop"
    return [matrix[i, j] for i in range(60) for j in range(60)]


def sparse_rows_read():
    matrix = sparse.random(2000, 500, 0.05, "csr", rng=0)
    yield "python-loop"
    return [matrix[i].sum() for i in range(2000)]


def correlation_of_each_pair():
    x = r((22, 100))
    yield "python-loop"
    return [[stats.pearsonr(a, b)[0] for a in x] for b in x]


def distance_of_each_pair():
    x = r((130, 10))
    yield "python-loop"
    return [[spatial.distance.euclidean(a, b) for a in x] for b in x]


def interpolated_one_by_one():
    curve, points = interpolate.interp1d(np.arange(100), r(100)), r(5000) * 99
    yield "python-loop"
    return [curve(each) for each in points]


def tree_asked_one_by_one():
    tree, points = spatial.KDTree(r((5000, 3))), r((4000, 3))
    yield "python-loop"
    return [tree.query(each) for each in points]


def scored_one_by_one():
    a, b = r((2, 400, 10))
    yield "python-loop"
    return [metrics.mean_squared_error(x, y) for x, y in zip(a, b, strict=True)]


def predicted_through_helper():
    x = r((1000, 4))
    model = linear_model.LogisticRegression().fit(x, x[:, 0] > 0.5)

    def label(sample):
        return model.predict(sample.reshape(1, -1))[0]

    yield "python-loop"
    return list(map(label, x))


def roots_one_by_one():
    levels = r(3000) + 1
    yield "python-loop"
    return [optimize.brentq(lambda x, c=c: x**3 + np.exp(x) - c, -2, 2) for c in levels]


def loop_over_large_arrays():
    x = r((100, 200_000))
    yield "not python-loop"
    return [np.sin(row).sum() for row in x]


def few_large_groups():
    frame = _frame(2_000_000, 4)
    yield "not python-loop"
    return frame.groupby("key")["x"].apply(lambda s: np.sin(s).sum())


def columns_applied():
    frame = pd.DataFrame(r((500_000, 8)))
    yield "not python-loop"
    return frame.apply(lambda column: np.exp(column) - column.mean())


def result_freed():
    def boxed():
        return r(2_000_000).astype(object)

    yield "not python-loop"
    boxed()


def text_parsed():
    import json

    text = json.dumps([{"a": i, "b": [1.5, 2.5]} for i in range(60_000)])
    yield "not python-loop"
    return json.loads(text)
