"""Arrays, frames and sparse matrices that grow."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy import sparse

rng = np.random.default_rng(0)
r = rng.random


class _Log:
    def __init__(self):
        self.times, self.values = np.empty(0), np.empty((0, 8))

    def add(self, time, values):
        self.times = np.append(self.times, time)
        self.values = np.concatenate((self.values, values[None]))


def appended_in_method():
    rows, log = r((4000, 8)), _Log()
    yield "growing-array"
    for time, row in enumerate(rows):
        log.add(time, row)


def appended_a_few_times():
    yield "growing-array"
    values = np.array([])
    for i in range(3000):
        values = np.append(values, [i * 0.5])


def stacked_in_while():
    rows = r((1500, 100))
    yield "growing-array"
    found = rows[0]
    while len(found) < 1500:
        found = np.vstack((found, rows[len(found)]))


def stacked_large_pieces():
    frames = r((24, 300, 300))
    yield "growing-array"
    cube = None
    for frame in frames:
        cube = frame if cube is None else np.dstack([cube, frame])


def stacked_by_index_trick():
    columns = r((400, 1000))
    yield "growing-array"
    table = columns[0]
    for column in columns[1:]:
        table = np.c_[table, column]


def stacked_by_reduce():
    from functools import reduce

    pieces = list(r((400, 1000)))
    yield "growing-array"
    return reduce(lambda a, b: np.hstack([a, b]), pieces)


def stacked_by_reduce_of_function():
    from functools import reduce

    pieces = list(r((400, 1000)))
    yield "growing-array"
    return reduce(np.append, pieces)


def stacked_by_key():
    keys, rows = rng.integers(0, 10, 4000), r((4000, 200))
    yield "growing-array"
    groups = {key: np.empty((0, 200)) for key in range(10)}
    for key, row in zip(keys, rows, strict=True):
        groups[key] = np.vstack([groups[key], row])


def inserted_in_order():
    values = r(6000)
    yield "growing-array"
    ordered = np.empty(0)
    for value in values:
        ordered = np.insert(ordered, np.searchsorted(ordered, value), value)


def copied_into_larger():
    rows = r((1500, 100))
    yield "growing-array"
    table = np.zeros((0, 100))
    for row in rows:
        larger = np.zeros((len(table) + 1, 100))
        larger[:-1], larger[-1] = table, row
        table = larger


def list_converted_each_turn():
    rows = list(r((800, 20)))
    yield "growing-array"
    seen = []
    for row in rows:
        seen.append(row)
        table = np.array(seen)
    return table


def list_joined_each_turn():
    pieces = list(r((300, 2000)))
    yield "growing-array"
    seen = []
    for piece in pieces:
        seen.append(piece)
        joined = np.concatenate(seen)
    return joined


def frames_of_one_row():
    yield "growing-array"
    table = pd.DataFrame()
    for i in range(300):
        row = pd.DataFrame([{"step": i, "name": f"n{i}", "loss": 1 / (i + 1)}])
        table = pd.concat([table, row], ignore_index=True)


def frames_side_by_side():
    columns = [pd.Series(r(2000), name=i) for i in range(200)]
    yield "growing-array"
    table = pd.DataFrame()
    for column in columns:
        table = pd.concat([table, column], axis=1)


def frames_of_text():
    pieces = [pd.DataFrame({"name": ["a", "b"] * 500}) for _ in range(150)]
    yield "growing-array"
    table = pieces[0]
    for piece in pieces:
        table = pd.concat((table, piece))


def series_enlarged():
    yield "growing-array"
    series = pd.Series(dtype=float)
    for i in range(500):
        series[f"k{i}"] = i / 2


def frame_enlarged_by_at():
    yield "growing-array"
    table = pd.DataFrame(columns=["a", "b"], dtype=float)
    for i in range(400):
        table.at[i, "a"] = i / 2


def data_arrays_joined():
    steps = [xr.DataArray(r((1, 60, 60)), {"t": [i]}, ("t", "x", "y")) for i in range(100)]
    yield "growing-array"
    field = steps[0]
    for step in steps[1:]:
        field = xr.concat([field, step], "t")


def sparse_rows_stacked():
    rows = [sparse.random(1, 5000, 0.05, "csr", rng=0)] * 600
    yield "growing-array"
    matrix = rows[0]
    for row in rows:
        matrix = sparse.vstack([matrix, row])


def sparse_entries_added():
    spots = rng.integers(0, 800, (600, 2)).tolist()
    yield "growing-array"
    matrix = sparse.csc_matrix((800, 800))
    for i, j in spots:
        matrix[i, j] += 1


def sparse_rows_assigned():
    rows = r((300, 400)) * (r((300, 400)) < 0.1)
    yield "growing-array"
    matrix = sparse.csr_array((300, 400))
    for i, row in enumerate(rows):
        matrix[i, :] = row


def sparse_terms_summed():
    terms = [sparse.random(3000, 3000, 5e-5, "csr", rng=rng) for _ in range(300)]
    yield "growing-array"
    total = terms[0]
    for term in terms:
        total = total + term


def window_of_one_size():
    values = r(5000)
    yield "not growing-array"
    window = np.zeros(2000)
    for value in values:
        window = np.append(window[1:], value)


def pieces_of_any_size():
    pieces = [r(n) for n in rng.integers(1000, 50_000, 500)]
    yield "not growing-array"
    return [np.concatenate([[0], piece]).sum() for piece in pieces]


def pieces_by_rising_size():
    pieces = [r(100 * n) for n in range(1, 400)]
    yield "not growing-array"
    return [np.concatenate([piece, piece]).sum() for piece in pieces]


def doubled_when_full():
    rows = r((3000, 500))
    yield "not growing-array"
    table = np.empty((1, 500))
    for i, row in enumerate(rows):
        if i == len(table):
            table = np.concatenate([table, np.empty_like(table)])
        table[i] = row
