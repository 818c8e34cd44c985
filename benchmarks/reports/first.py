"""Slow programs of kinds that people have reported in public. Each returns (slow, fast).

Only the cause is the report's: the code is written anew. The cases and their causes are
model-labelled.
"""

import cmath
import math

import numpy as np
import pandas as pd
import xarray as xr
from scipy import integrate, ndimage, signal, spatial, special, stats
from sklearn.ensemble import RandomForestClassifier

rng = np.random.default_rng(0)


def sound_profile():
    """marcuskd/pyram 6. One loop over depths fills four arrays an element at a time."""
    speed, density, loss = 1 + rng.random((3, 40_000))

    def slow():
        water, bed, scale = np.zeros(len(speed)), np.zeros(len(speed), complex), speed.copy()
        for i in range(len(speed)):
            water[i] = (50 / speed[i]) ** 2 - 4.0
            bed[i] = ((50 / speed[i]) * (1 + 0.02j * loss[i])) ** 2 - 4.0
            scale[i] = np.sqrt(density[i] * speed[i] / 1.5)
        return water, bed, scale

    def fast():
        wave = 50 / speed
        return wave**2 - 4, (wave * (1 + 0.02j * loss)) ** 2 - 4, np.sqrt(density * speed / 1.5)

    return slow, fast


def fixed_design_matrix():
    """lightkurve/lightkurve PR 1559. Each frame inverts the same small design matrix."""
    frames = rng.random((5000, 9))
    x, y = np.mgrid[-1:2, -1:2].reshape(2, -1)
    design = np.column_stack([x**0, x, y, x * x, x * y, y * y]).astype(float)

    def fit(frame):
        projector = np.linalg.inv(design.T @ design) @ design.T
        return projector @ frame

    def slow():
        return [fit(frame) for frame in frames]

    def fast():
        projector = np.linalg.inv(design.T @ design) @ design.T
        return [projector @ frame for frame in frames]

    return slow, fast


def quantile_by_column():
    """sappelhoff/pyprep PR 86. apply_along_axis runs a quantile for each column."""
    data = rng.random((40, 2500))

    def slow():
        return np.apply_along_axis(lambda v: np.quantile(v[~np.isnan(v)], 0.75), 0, data)

    def fast():
        return np.quantile(data, 0.75, axis=0)

    return slow, fast


def events_of_each_object():
    """cheind/py-motmetrics PR 61. The frame of events is filtered once for each object."""
    events = pd.DataFrame({"id": rng.integers(0, 400, 200_000), "hit": rng.random(200_000)})

    def slow():
        return {key: len(events[events.id == key]) for key in np.sort(events.id.unique())}

    def fast():
        return events.groupby("id").size().to_dict()

    return slow, fast


def column_by_column():
    """litz-lab/scarab-infra PR 122. A table of statistics gets its columns one at a time."""
    columns = {f"run {i}": rng.random(300).tolist() for i in range(1200)}

    def slow():
        table = pd.DataFrame({"stat": range(300)})
        for name, values in columns.items():
            table[name] = values
        return table

    def fast():
        return pd.DataFrame({"stat": range(300), **columns})

    return slow, fast


def lookups_by_label():
    """tum-ens/urbs PR 140. A rule looks its parameters up with loc, for each time step."""
    index = pd.MultiIndex.from_product([list("NSEW"), ["gas", "wind", "coal"]])
    table = pd.DataFrame(rng.random((12, 2)), index, ["cap", "cost"])

    def slow():
        return [t * table.loc[key]["cap"] for t in range(200) for key in index]

    def fast():
        caps = table["cap"].to_dict()
        return [t * caps[key] for t in range(200) for key in index]

    return slow, fast


def truncated_normal():
    """gem/oq-engine PR 8347. scipy.stats.truncnorm is asked for a few values at a time."""
    levels = rng.uniform(-3, 3, (500, 20))

    def slow():
        return [stats.truncnorm.sf(each, -3, 3) for each in levels]

    def fast():
        top = special.ndtr(3)
        return [(top - special.ndtr(each)) / (2 * top - 1) for each in levels]

    return slow, fast


def solver_for_each_step():
    """seong-hun/fym 84. A simulation sets solve_ivp up anew for each control step."""

    def motion(t, y):
        return [y[1], -y[0]]

    def slow():
        state = [1.0, 0.0]
        for _ in range(800):
            state = integrate.solve_ivp(motion, (0, 0.01), state).y[:, -1]
        return state

    def fast():
        state = [1.0, 0.0]
        for _ in range(800):
            state = integrate.odeint(motion, state, (0, 0.01), tfirst=True)[-1]
        return state

    return slow, fast


def hjorth_parameters():
    """neuromodulation/py_neuromodulation PR 340. Three features each redo the same variances."""
    data = rng.random((16, 200_000))

    def mobility(x):
        return np.sqrt(np.var(np.diff(x)) / np.var(x))

    def slow():
        return [(np.var(x), mobility(x), mobility(np.diff(x)) / mobility(x)) for x in data]

    def fast():
        results = []
        for x in data:
            first = np.diff(x)
            v0, v1, v2 = np.var(x), np.var(first), np.var(np.diff(first))
            results.append((v0, np.sqrt(v1 / v0), np.sqrt(v2 * v0) / v1))
        return results

    return slow, fast


def wide_noise():
    """albumentations-team/albucore 121. float64 noise widens a float32 image, which is cut back."""
    images, noise = rng.random((20, 512, 512, 3), np.float32), rng.normal(0, 0.1, (512, 512, 3))
    narrow = noise.astype(np.float32)

    def noisy(values):
        return [np.clip(image + values, 0, 1).astype(np.float32, copy=False) for image in images]

    return lambda: noisy(noise), lambda: noisy(narrow)


def default_dtype():
    """flatironinstitute/CaImAn PR 944. Arrays of the default dtype widen float32 estimates."""
    shapes, traces = rng.random((8000, 200), np.float32), rng.random((200, 900), np.float32)

    def movie(dtype):
        weighted = shapes * np.ones(200, dtype)
        frames = weighted @ traces
        return frames - frames.mean(axis=0)

    return lambda: movie(None), lambda: movie(np.float32)


def forest_on_threads():
    """scikit-learn/scikit-learn 16143. n_jobs starts threads to predict for a few samples."""
    features = rng.random((300, 8))
    forest = RandomForestClassifier(60, random_state=0).fit(features, features[:, 0] > 0.5)

    def predict(jobs):
        forest.n_jobs = jobs
        return [forest.predict_proba(features[i : i + 4]) for i in range(12)]

    return lambda: predict(2), lambda: predict(1)


def sliced_data_array():
    """pydata/xarray 2799. A loop cuts small tiles out of a DataArray."""
    image = xr.DataArray(rng.random((512, 512)), dims=("y", "x"))

    def tiles(source):
        return [source[i : i + 8, j : j + 8] for i in range(0, 512, 8) for j in range(0, 512, 8)]

    return lambda: tiles(image), lambda: tiles(image.values)


def row_by_row():
    """googlefonts/fontquant PR 10. A table of measurements grows by a row for each point."""
    points = rng.random((500, 3)).tolist()

    def slow():
        table = pd.DataFrame(columns=["x", "y", "width"])
        for point in points:
            table.loc[len(table.index)] = point
        return table

    return slow, lambda: pd.DataFrame(points, columns=["x", "y", "width"])


def values_in_loop():
    """scikit-bio/scikit-bio PR 1512. Each .values puts a frame's blocks together again."""
    frame = pd.concat([pd.Series(rng.random(2000), name=i) for i in range(100)], axis=1)
    frame[0] = frame[0].astype("f4")

    def slow():
        return [frame.values[i].sum() for i in range(400)]

    def fast():
        values = frame.values
        return [values[i].sum() for i in range(400)]

    return slow, fast


def polynomial_object():
    """numpy/numpy 26843. An optimiser's loop evaluates a Polynomial at one number at a time."""
    curve, points = np.polynomial.Polynomial([1, 2, 3]), rng.random(20_000).tolist()
    return lambda: [curve(x) for x in points], lambda: curve(np.array(points))


def autocovariance():
    """statsmodels/statsmodels PR 1196. The FFT's length is twice that of the series."""
    series = rng.normal(size=100_003)

    def covariance(size):
        spectrum = np.fft.fft(series - series.mean(), n=size)
        return np.fft.ifft(spectrum * np.conjugate(spectrum))[: len(series)].real

    return lambda: covariance(2 * len(series)), lambda: covariance(1 << 18)


def fft_for_short_window():
    """stumpy-dev/stumpy 272. A window of 50 is slid along a long series by FFT."""
    window, series = rng.random(50), rng.random(1 << 21)
    return lambda: signal.fftconvolve(window, series), lambda: np.convolve(window, series)


def stack_of_inverses():
    """numpy/numpy 17166. LAPACK is entered for each of many 3 by 3 matrices."""
    matrices = rng.random((200_000, 3, 3)) + np.eye(3)

    def fast():
        a, b, c = np.moveaxis(matrices, -2, 0)
        columns = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=-1)
        return columns / np.vecdot(a, columns[..., 0])[:, None, None]

    return lambda: np.linalg.inv(matrices), fast


def eigenvalues_by_layer():
    """LDEO-CREW/Pythonic-DISORT 6. np.linalg.eig is called for each layer's small matrix."""
    layers = rng.random((5000, 4, 4))
    return lambda: [np.linalg.eig(each) for each in layers], lambda: np.linalg.eig(layers)


def local_contrast():
    """scipy/scipy 8916. generic_filter calls a Python function for each pixel."""
    image = rng.random((200, 200))

    def slow():
        return ndimage.generic_filter(image, lambda near: np.sum(np.abs(near - near[4])), 3)

    def fast():
        padded = np.pad(image, 1, "symmetric")
        shifts = (padded[i : i + 200, j : j + 200] for i in range(3) for j in range(3))
        return sum(np.abs(each - image) for each in shifts)

    return slow, fast


def kth_neighbours():
    """polsys/ennemi PR 56. Each point's third neighbour is found without a tree."""
    x, y = rng.random((2, 5000))

    def slow():
        distances = np.empty(len(x))
        for i in range(len(x)):
            gaps = np.maximum(np.abs(x - x[i]), np.abs(y - y[i]))
            distances[i] = np.partition(gaps, 3)[3]
        return distances

    def fast():
        points = np.column_stack([x, y])
        return spatial.cKDTree(points).query(points, [4], p=np.inf)[0].ravel()

    return slow, fast


def integrand_with_arrays():
    """astropy/astropy PR 3814. The integrand of quad sums three masses with NumPy."""
    masses = np.array([0.0, 0.1, 0.2])
    plain = masses.tolist()

    def with_arrays(z):
        return 1 / np.sqrt(0.3 * (1 + z) ** 3 + np.sum((1 + (masses / (1 + z)) ** 1.83) ** 0.54))

    def with_numbers(z):
        first, second, third = plain
        total = (1 + (first / (1 + z)) ** 1.83) ** 0.54 + (1 + (second / (1 + z)) ** 1.83) ** 0.54
        total += (1 + (third / (1 + z)) ** 1.83) ** 0.54
        return 1 / math.sqrt(0.3 * (1 + z) ** 3 + total)

    def distances(integrand):
        return [integrate.quad(integrand, 0, z)[0] for z in np.linspace(0.1, 3, 800)]

    return lambda: distances(with_arrays), lambda: distances(with_numbers)


def pixel_by_pixel():
    """henryseg/spherical_image_editing PR 1. Each pixel is mapped through the sphere in Python."""
    image = rng.random((200, 400))

    def slow():
        result = np.empty_like(image)
        for i in range(200):
            for j in range(400):
                z = 2 * cmath.rect(math.tan(math.pi * (i + 0.5) / 400), math.pi * j / 200)
                row, column = math.atan(abs(z)) * 400 / math.pi, cmath.phase(z) * 200 / math.pi
                result[i, j] = image[int(row), round(column)]
        return result

    def fast():
        i, j = np.ogrid[:200, :400]
        rows = np.arctan(2 * np.tan(np.pi * (i + 0.5) / 400)) * 400 / np.pi
        return image[rows.astype(int), j]

    return slow, fast


def scene_and_psf():
    """davidwhogg/TheThresher 32. A scene is convolved directly with a large kernel."""
    scene, kernel = rng.random((160, 160)), rng.random((27, 27))

    def slow():
        return signal.convolve(scene, kernel, "valid", method="direct")

    return slow, lambda: signal.fftconvolve(scene, kernel, "valid")


CAUSES = {
    sound_profile: "python-loop",
    fixed_design_matrix: "repeated-work",
    quantile_by_column: "python-loop",
    events_of_each_object: "algorithm",
    column_by_column: "growing-array",
    lookups_by_label: "python-loop",
    truncated_normal: "python-loop",
    solver_for_each_step: "python-loop",
    hjorth_parameters: "repeated-work",
    wide_noise: "promotion",
    default_dtype: "promotion",
    forest_on_threads: "threads",
    sliced_data_array: "python-loop",
    row_by_row: "growing-array",
    values_in_loop: "repeated-work",
    polynomial_object: "python-loop",
    autocovariance: "algorithm",
    fft_for_short_window: "algorithm",
    stack_of_inverses: "short-loop",
    eigenvalues_by_layer: "small-calls",
    local_contrast: "python-loop",
    kth_neighbours: "algorithm",
    integrand_with_arrays: "python-loop",
    pixel_by_pixel: "python-loop",
    scene_and_psf: "algorithm",
}
