"""More slow programs of kinds that people have reported in public. Each returns (slow, fast).

Only the cause is the report's: the code is written anew. The cases and their causes are
model-labelled.
"""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import xarray as xr
from scipy import fft, linalg, optimize, signal, sparse, special
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

rng = np.random.default_rng(0)


def log_of_each_state():
    """myokit/myokit 332. A simulation joins each step's samples to the log of each state."""
    times, rates = np.linspace(0, 1, 200), dict(zip("abcd", rng.random(4), strict=True))

    def slow():
        log = {name: np.zeros(0) for name in rates}
        for step in range(600):
            for name, rate in rates.items():
                log[name] = np.concatenate((log[name], np.exp(-rate * (times + step))))
        return log

    def fast():
        log = {name: np.empty((600, len(times))) for name in rates}
        for step in range(600):
            for name, rate in rates.items():
                log[name][step] = np.exp(-rate * (times + step))
        return {name: each.ravel() for name, each in log.items()}

    return slow, fast


def rank_before_solving():
    """EURAC-EEBgroup/pyBuildingEnergy PR 12. Each step checks its matrix's rank, by an SVD."""
    walls, weather = rng.random((90, 90)), rng.random((200, 90))

    def simulate(check):
        for outside in weather:
            matrix = walls + np.diag(90 + outside)
            if check and np.linalg.matrix_rank(matrix) < len(matrix):
                raise ValueError("singular")
            state = np.linalg.solve(matrix, outside)
        return state

    return lambda: simulate(True), lambda: simulate(False)


def smoothing_parameter():
    """sakaiando/macroframe-forecast PR 60. An optimiser's loss inverts a matrix for one vector."""
    series = rng.normal(size=300).cumsum()
    second = np.diff(np.eye(300), 2, axis=0)
    penalty = second.T @ second

    def best(trend):
        def loss(level):
            smooth = trend(np.exp(level))
            return np.var(series - smooth) + 50 * np.var(np.diff(smooth, 2))

        return optimize.minimize_scalar(loss, bounds=(0, 9), options={"xatol": 1e-9}).x

    def slow():
        return best(lambda weight: np.linalg.inv(np.eye(300) + weight * penalty) @ series)

    def fast():
        values, vectors = np.linalg.eigh(penalty)
        return best(lambda weight: vectors @ (series @ vectors / (1 + weight * values)))

    return slow, fast


def posterior_variance():
    """optuna/optuna PR 6296. A Gaussian process keeps the inverse of its kernel matrix."""
    x, y = rng.random((2, 900))
    kernel = np.exp(-np.abs(x[:, None] - x)) + 0.1 * np.eye(900)
    cross = np.exp(-np.abs(x - 0.5))

    class Process:
        def fit(self):
            self.inverse = np.linalg.inv(kernel)
            self.weights = self.inverse @ y
            return self

        def posterior(self, k):
            return k @ self.weights, 1 - k @ self.inverse @ k

    def fast():
        factor = linalg.cho_factor(kernel)
        return cross @ linalg.cho_solve(factor, y), 1 - cross @ linalg.cho_solve(factor, cross)

    return lambda: Process().fit().posterior(cross), fast


def product_for_each_parameter():
    """AMICI-dev/AMICI PR 1718. The same product is formed for each parameter's sensitivity."""
    first, second = rng.random((2, 300, 300))
    direct = rng.random((40, 300))

    def slow():
        columns = []
        for number in range(len(direct)):
            columns.append(direct[number] + first.dot(second)[:, number])
        return columns

    def fast():
        chained = first.dot(second)
        return [direct[number] + chained[:, number] for number in range(len(direct))]

    return slow, fast


def factorials_at_each_step():
    """pnkraemer/probdiffeq 461. A preconditioner works out the same factorials at each step."""
    steps = rng.random(1500) + 0.1

    def preconditioner(dt, order):
        powers = np.arange(order, -1, -1)
        return dt**powers / special.factorial(powers)

    def fast():
        powers = np.arange(5, -1, -1)
        scales = special.factorial(powers)
        return [dt**powers / scales for dt in steps]

    return lambda: [preconditioner(dt, 5) for dt in steps], fast


def triangles_for_each_row():
    """leon-vv/Traceon 58. Each row of a matrix works out all triangles' areas and points anew."""
    triangles, targets = rng.random((4000, 3, 3)), rng.random((150, 3))

    def geometry(corners):
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        return np.linalg.norm(normals, axis=1) / 2, corners.mean(axis=1).T.copy()

    def row(target, areas, points):
        x, y, z = points - target[:, None]
        return areas / np.sqrt(x * x + y * y + z * z)

    def fast():
        known = geometry(triangles)
        return [row(target, *known) for target in targets]

    return lambda: [row(target, *geometry(triangles)) for target in targets], fast


def colour_for_each_label():
    """scikit-image/scikit-image PR 761. An image is coloured through a mask for each label."""
    labels, colours = rng.integers(0, 900, (300, 300)), rng.random((900, 3))

    def slow():
        image = np.zeros((*labels.shape, 3))
        for label, colour in enumerate(colours):
            mask = labels == label
            image[mask] = colour
        return image

    return slow, lambda: colours[labels]


def palette_by_pixel():
    """martinkersner/train-DeepLab PR 18. Each pixel's colour is looked up in a dict."""
    image = (rng.integers(0, 3, (250, 250, 3)) * 64).astype(np.uint8)
    palette = {tuple(64 * np.array(each)): i for i, each in enumerate(np.ndindex(3, 3, 3))}

    def slow():
        classes = np.zeros(image.shape[:2], np.uint8)
        for i in range(image.shape[0]):
            for j in range(image.shape[1]):
                key = (image[i, j, 0], image[i, j, 1], image[i, j, 2])
                classes[i, j] = palette.get(key, 0)
        return classes

    return slow, lambda: image // 64 @ np.array([9, 3, 1], np.uint8)


def first_of_each_group():
    """pandas-dev/pandas 40041. A lambda takes the first row of each group."""
    frame = pd.DataFrame({"a": rng.integers(0, 3000, 3000).astype(str), "b": range(3000)})
    return lambda: frame.groupby("a").apply(lambda g: g.head(1)), lambda: frame.groupby("a").head(1)


def membership_by_lambda():
    """bytedance/Protenix PR 248. A lambda tests whether each value is in a set."""
    frame, wanted = pd.DataFrame({"id": rng.integers(0, 5000, 600_000)}), set(range(0, 5000, 3))

    def slow():
        return frame[frame["id"].apply(lambda value: value in wanted)]

    return slow, lambda: frame[frame["id"].isin(wanted)]


def model_for_each_customer():
    """CamDavidsonPilon/lifetimes PR 29. A model that takes arrays is applied row by row."""
    data = pd.DataFrame(rng.random((8000, 3)) * 9 + 1, columns=["frequency", "recency", "age"])

    def expected(frequency, recency, age):
        growth = special.hyp2f1(0.2 + frequency, 2.4 + frequency, 2.2 + frequency, 1 / (5 + age))
        return growth / (1 + ((4.4 + age) / (4.4 + recency)) ** (0.2 + frequency))

    def slow():
        return data.apply(lambda r: expected(r["frequency"], r["recency"], r["age"]), axis=1)

    return slow, lambda: expected(*data.to_numpy().T)


def cross_correlation():
    """cokelaer/spectrum PR 73. np.correlate works out all lags of two long signals."""
    x, y = rng.normal(size=(2, 20_000)) + 0j

    def normalised(correlate):
        full = correlate(x, y, mode="full")
        return full / np.sqrt(np.vdot(x, x).real * np.vdot(y, y).real)

    return lambda: normalised(np.correlate), lambda: normalised(signal.correlate)


def one_sample_too_many():
    """eqcorrscan/EQcorrscan 278. A day's recording has one more sample than a round number."""
    trace = rng.normal(size=864_001)

    def low_pass(data):
        spectrum = fft.rfft(data)
        spectrum[len(spectrum) // 4 :] = 0
        return fft.irfft(spectrum, len(data))

    return lambda: low_pass(trace), lambda: low_pass(trace[:-1])


def noise_of_default_dtype():
    """gazprom-neft/seismiqb PR 19. Augmentations widen float32 crops, which are cut back."""
    crops = rng.random((12, 32, 96, 96), np.float32)

    def augmented(dtype):
        batch = []
        for crop in crops:
            scaled = crop * np.linspace(0.9, 1.1, 96, dtype=dtype)
            scaled = (scaled - scaled.mean()) / scaled.std()
            batch.append(np.tanh(scaled).astype(np.float32))
        return batch

    return lambda: augmented(None), lambda: augmented(np.float32)


def weights_of_default_dtype():
    """edubart/arraymancer-demos PR 1. A regression on float32 images has float64 weights."""
    images = rng.random((4096, 200), np.float32)
    labels = (rng.random((1, 200)) > 0.5).astype(np.float32)

    def train(dtype):
        weights = np.zeros((4096, 1), dtype)
        for _ in range(100):
            guess = 1 / (1 + np.exp(-np.dot(weights.T, images)))
            weights = weights - 0.005 * np.dot(images, (guess - labels).T) / 200
        return weights

    return lambda: train(np.float64), lambda: train(np.float32)


def forks_with_threads():
    """evalf/nutils 546. Each forked worker calls a BLAS with threads of its own."""
    blocks = rng.random((8, 160, 160))

    def assemble(threads):
        with threadpool_limits(threads), multiprocessing.get_context("fork").Pool(2) as pool:
            return pool.map(np.linalg.svd, blocks)

    return lambda: assemble(2), lambda: assemble(1)


def text_on_threads():
    """ROCm/Tensile PR 261. Threads write source text, which only one at a time can do."""

    def kernel(number):
        return "\n".join(f"v{i % 64} = v{(i * number) % 64} + {i}" for i in range(60_000))

    def slow():
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(kernel, range(8)))

    return slow, lambda: [kernel(number) for number in range(8)]


def weight_of_each_edge():
    """networkx/networkx 1214. Each edge's weight is read from a CSR matrix by its indices."""
    matrix = sparse.random(500, 500, 0.025, "csr", rng=0)

    def slow():
        edges = {}
        for i in range(matrix.shape[0]):
            for j in matrix.indices[matrix.indptr[i] : matrix.indptr[i + 1]]:
                edges[i, j] = matrix[i, j]
        return edges

    def fast():
        entries = matrix.tocoo()
        pairs = zip(entries.row.tolist(), entries.col.tolist(), strict=True)
        return dict(zip(pairs, entries.data.tolist(), strict=True))

    return slow, fast


def converted_in_each_step():
    """vispy/vispy PR 1043. A layout converts its adjacency matrix in each step."""
    adjacency = sparse.random(2000, 2000, 0.003, "lil", rng=0)
    start = rng.random(2000)

    def edges(matrix):
        entries = matrix.tocoo()
        return entries.row, entries.col

    def layout(matrix):
        places = start
        for _ in range(80):
            rows, columns = edges(matrix)
            places = places + np.bincount(rows, places[columns] - places[rows], 2000) / 99
        return places

    return lambda: layout(adjacency), lambda: layout(adjacency.tocoo())


def dense_neighbours():
    """cta-observatory/ctapipe PR 826. A graph of a few neighbours each is passed dense."""
    near = sparse.diags([1.0] * 4, [-40, -1, 1, 40], (1800, 1800), "csr").astype(bool)
    dense, masks = near.toarray(), rng.random((10, 1800)) < 0.6

    def islands(matrix):
        return [connected_components(matrix[mask][:, mask], directed=False)[0] for mask in masks]

    return lambda: islands(dense), lambda: islands(near)


def barcodes_by_matching():
    """gaolabtools/scNanoGPS PR 43. Each barcode's row is found by comparing a whole column."""
    table = pd.DataFrame({"id": [f"b{i}" for i in range(5000)], "cell": rng.integers(0, 99, 5000)})
    wanted = table["id"][::12].tolist()

    def slow():
        return {name: table.loc[table["id"] == name, "cell"].values[0] for name in wanted}

    def fast():
        return table.set_index("id")["cell"].loc[wanted].to_dict()

    return slow, fast


def many_small_groups():
    """pydata/xarray 659. The mean of each of many groups is taken in a Python loop."""
    data = xr.Dataset({"a": ("n", np.tile(np.arange(500.0), 2)), "b": ("n", np.arange(1000.0))})
    return lambda: data.groupby("a").mean(), lambda: data.to_pandas().groupby("a").mean()


def sum_that_skips_nan():
    """pydata/xarray 5487. A sum copies all of the data, to skip NaN that are not there."""
    field = xr.DataArray(rng.random((36, 130, 33, 54)), dims=list("abcd"))
    return lambda: field.sum(["b", "c"]), lambda: field.sum(["b", "c"], skipna=False)


def items_for_each_user():
    """benfred/implicit 29. Recommending ranks all items for each user."""
    users, items = rng.random((60, 16), np.float32), rng.random((50_000, 16), np.float32)

    class Model:
        def recommend(self, user, count=10):
            scores = items.dot(users[user])
            best = np.argsort(scores)[::-1]
            return [(item, scores[item]) for item in best[:count]]

    def fast():
        scores = users @ items.T
        return [sorted(np.argpartition(row, -10)[-10:], key=row.item)[::-1] for row in scores]

    return lambda: [Model().recommend(user) for user in range(len(users))], fast


CAUSES = {
    log_of_each_state: "growing-array",
    rank_before_solving: "algorithm",
    smoothing_parameter: "algorithm",
    posterior_variance: "algorithm",
    product_for_each_parameter: "repeated-work",
    factorials_at_each_step: "repeated-work",
    triangles_for_each_row: "repeated-work",
    colour_for_each_label: "algorithm",
    palette_by_pixel: "python-loop",
    first_of_each_group: "python-loop",
    membership_by_lambda: "python-loop",
    model_for_each_customer: "python-loop",
    cross_correlation: "algorithm",
    one_sample_too_many: "algorithm",
    noise_of_default_dtype: "promotion",
    weights_of_default_dtype: "promotion",
    forks_with_threads: "threads",
    text_on_threads: "threads",
    weight_of_each_edge: "python-loop",
    converted_in_each_step: "repeated-work",
    dense_neighbours: "algorithm",
    barcodes_by_matching: "algorithm",
    many_small_groups: "python-loop",
    sum_that_skips_nan: "algorithm",
    items_for_each_user: "algorithm",
}
