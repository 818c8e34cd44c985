"""Print the advice on ten programs that are already written well, for a reader to judge.

python benchmarks/advice_tuned.py [NAME ...]
"""

import sys

import numpy as np
import pandas as pd
import xarray as xr
from scipy import fft, linalg, ndimage, signal, sparse, spatial
from scipy.sparse.linalg import splu
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import whichloop

rng = np.random.default_rng(0)


def network():
    x = rng.standard_normal((2048, 256), np.float32)
    weights = [rng.standard_normal((256, 256), np.float32) / 16 for _ in range(4)]
    hidden, spare = np.empty_like(x), np.empty_like(x)
    for step in range(12):
        np.multiply(x, 1 + step / 10, out=hidden)
        for each in weights:
            np.matmul(hidden, each, out=spare)
            np.tanh(spare, out=hidden)
    return hidden.mean()


def implicit_heat():
    n = 120
    line = sparse.diags([1.0, -2.0, 1.0], [-1, 0, 1], shape=(n, n))
    factors = splu((sparse.eye(n * n) - sparse.kronsum(line, line)).tocsc())
    field = rng.random(n * n)
    for _ in range(150):
        field = factors.solve(field)
    return field


def newton():
    """The matrix changes in each step, so each solve is needed."""
    matrix, x = rng.random((400, 400)) / 400, np.zeros(400)
    for _ in range(40):
        jacobian = matrix.copy()
        jacobian.flat[::401] += 1 + 3 * x * x
        x = x - np.linalg.solve(jacobian, matrix @ x + x + x**3 - 1)
    return x


def kalman():
    """An inverse that is used many times, and a covariance that is needed whole."""
    states = rng.standard_normal((4000, 500))
    precision = linalg.inv(states.T @ states / len(states))
    total = np.trace(precision)
    for batch in np.split(states, 20):
        total += np.vecdot(batch @ precision, batch).sum()
    return total


def neighbours():
    points = rng.random((80_000, 3))
    distances, _ = spatial.KDTree(points).query(points, k=6)
    return np.histogram(distances[:, 1:], 50)[0]


def spectra():
    samples = rng.standard_normal((32, 1 << 16))
    filtered = signal.sosfilt(signal.butter(4, 0.2, output="sos"), samples)
    smoothed = signal.oaconvolve(filtered, np.hanning(501)[None], "same", axes=1)
    return np.abs(fft.rfft(smoothed)).mean(axis=0)


def sales():
    n = 1_500_000
    shops = pd.Categorical.from_codes(rng.integers(0, 300, n), [f"s{i}" for i in range(300)])
    frame = pd.DataFrame({"shop": shops, "day": rng.integers(0, 365, n), "sum": rng.random(n)})
    frame["share"] = frame["sum"] / frame.groupby("shop", observed=True)["sum"].transform("sum")
    return frame.groupby(["shop", "day"], observed=True)["share"].agg(["mean", "max"])


def ranks():
    """Each sort is used whole."""
    values = rng.random((40, 50_000))
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    return np.cumsum(ordered, axis=1)[:, -1], order[:, :5]


def climate():
    field = xr.DataArray(rng.random((730, 60, 120), np.float32), dims=("day", "lat", "lon"))
    anomaly = field - field.mean("day", skipna=False)
    smooth = ndimage.uniform_filter(anomaly.values, (7, 3, 3))
    return anomaly.std("day", skipna=False), ndimage.label(smooth > 0.08)[1]


def classifier():
    features = rng.standard_normal((60_000, 60))
    labels = features[:, :5].sum(axis=1) + rng.standard_normal(len(features)) > 0
    scaled = StandardScaler().fit_transform(features)
    return [LogisticRegression(C=c).fit(scaled, labels).score(scaled, labels) for c in (0.1, 1, 9)]


PROGRAMS = (
    *(network, implicit_heat, newton, kalman, neighbours),
    *(spectra, sales, ranks, climate, classifier),
)


def main():
    for program in PROGRAMS:
        if program.__name__ in (sys.argv[1:] or [program.__name__]):
            program()
            with whichloop.trace() as profile:
                program()
            items = [each for each in profile.advice() if not each.about_machine]
            print(f"== {program.__name__}: {profile.wall_ms:.0f} ms", *items, sep="\n")


if __name__ == "__main__":
    main()
