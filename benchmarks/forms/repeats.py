"""The same work on the same data, and threads."""

from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import numpy as np
import pandas as pd
from scipy import integrate, interpolate, linalg, optimize, signal, sparse, spatial, stats
from scipy.sparse import linalg as sparse_linalg
from sklearn import decomposition, neighbors
from threadpoolctl import threadpool_limits

rng = np.random.default_rng(0)
r = rng.random


def _system(n=300):
    a = r((n, n))
    return a @ a.T + n * np.eye(n), r((25, n))


def _laplacian(m=60):
    return sparse.diags([-1.0, -1, 4.5, -1, -1], [-m, -1, 0, 1, m], (m * m, m * m), "csc")


class _Stepper:
    def __init__(self, matrix, solver):
        self.matrix, self.solver, self.u = matrix, solver, r(matrix.shape[0])

    def step(self):
        self.u = self.solver(self.matrix, self.u)


def solved_in_method():
    stepper = _Stepper(_system()[0], np.linalg.solve)
    yield "repeated-work"
    for _ in range(40):
        stepper.step()


def solved_in_method_by_scipy():
    stepper = _Stepper(_system()[0], linalg.solve)
    yield "repeated-work"
    for _ in range(40):
        stepper.step()


def solved_in_method_sparse():
    stepper = _Stepper(_laplacian(), sparse_linalg.spsolve)
    yield "repeated-work"
    for _ in range(12):
        stepper.step()


def solved_through_helper():
    def advance(matrix, u):
        return linalg.solve(matrix, u, assume_a="pos")

    a, sides = _system()
    yield "repeated-work"
    return [advance(a, b) for b in sides]


def solved_by_keywords():
    a, sides = _system()
    yield "repeated-work"
    return [linalg.solve(b=b, a=a) for b in sides]


def solved_with_matrix_rebuilt():
    a, sides = _system()
    yield "repeated-work"
    u = sides[0]
    for _ in range(30):
        system = np.eye(300) + 0.1 * a
        u = np.linalg.solve(system, u)


def solved_sparse_with_matrix_rebuilt():
    a, u = _laplacian(), r(3600)
    yield "repeated-work"
    for _ in range(12):
        system = sparse.eye(3600) + 0.1 * a
        u = sparse_linalg.spsolve(system.tocsc(), u)


def solved_in_outer_loop():
    a, sides = _system()
    yield "repeated-work"
    for shift in (1, 2):
        shifted = a + shift
        for b in sides:
            np.linalg.solve(shifted, b)


def factorised_each_turn():
    a, sides = _system()
    yield "repeated-work"
    return [linalg.cho_solve(linalg.cho_factor(a), b) for b in sides]


def factorised_in_helper():
    def draw(covariance):
        return np.linalg.cholesky(covariance) @ rng.normal(size=len(covariance))

    a, _ = _system(400)
    yield "repeated-work"
    return [draw(a) for _ in range(30)]


def factorised_by_sampler():
    a, _ = _system(150)
    yield "repeated-work"
    return [rng.multivariate_normal(np.zeros(150), a) for _ in range(20)]


def factorised_by_density():
    a, sides = _system(150)
    yield "repeated-work"
    return [stats.multivariate_normal.logpdf(x, np.zeros(150), a) for x in sides]


def factorised_in_objective():
    a, sides = _system(200)

    def cost(p):
        gap = sides[0] - p[0] * sides[1] - p[1]
        return gap @ np.linalg.inv(a) @ gap

    yield "repeated-work"
    return optimize.minimize(cost, [0.0, 0.0], method="Nelder-Mead", options={"maxfev": 40})


def solved_in_right_hand_side():
    a, sides = _system(200)
    yield "repeated-work"
    return integrate.solve_ivp(lambda t, y: linalg.solve(a, -y), (0, 9000), sides[0], max_step=900)


def exponential_each_step():
    a, u = r((150, 150)) / 150, r(150)
    yield "repeated-work"
    for _ in range(30):
        u = linalg.expm(a * 0.1) @ u


def eigenvectors_in_property():
    class Model:
        def __init__(self, matrix):
            self.matrix = matrix

        @property
        def modes(self):
            return linalg.eigh(self.matrix)[1]

    model = Model(_system(150)[0])
    yield "repeated-work"
    return [model.modes[:, i].sum() for i in range(20)]


def tree_for_each_query():
    def nearest(cloud, point):
        return spatial.KDTree(cloud).query(point)

    cloud, points = r((10_000, 3)), r((30, 3))
    yield "repeated-work"
    return [nearest(cloud, each) for each in points]


def spline_for_each_query():
    x, y, points = np.arange(20_000), r(20_000), r(40)
    yield "repeated-work"
    return [interpolate.CubicSpline(x, y)(each) for each in points]


def triangulated_for_each_field():
    points, fields, wanted = r((3000, 2)), r((8, 3000)), r((200, 2))
    yield "repeated-work"
    return [interpolate.griddata(points, field, wanted) for field in fields]


def fitted_for_each_query():
    x, queries = r((10_000, 5)), r((10, 20, 5))
    yield "repeated-work"
    return [neighbors.NearestNeighbors().fit(x).kneighbors(each) for each in queries]


def reduced_for_each_setting():
    x = r((3000, 200))
    yield "repeated-work"
    for level in range(8):
        reduced = decomposition.PCA(20, svd_solver="full").fit_transform(x)
        (reduced > level).sum()


def filter_designed_each_turn():
    pieces = r((200, 300))
    yield "repeated-work"
    return [signal.sosfilt(signal.butter(8, 0.1, output="sos"), each) for each in pieces]


def norms_for_each_query():
    def similarity(table, query):
        return table @ query / np.linalg.norm(table, axis=1)

    table, queries = r((10_000, 100)), r((30, 100))
    yield "repeated-work"
    return [similarity(table, each) for each in queries]


def mean_for_each_item():
    x = r(100_000)
    yield "repeated-work"
    return [(each - x.mean()) / x.std() for each in x[:300]]


def grouped_for_each_key():
    frame = pd.DataFrame({"key": rng.integers(0, 40, 100_000), "x": r(100_000)})
    yield "repeated-work"
    return [frame.groupby("key")["x"].mean()[key] for key in range(40)]


def made_dense_each_turn():
    matrix = sparse.random(1500, 1500, 0.01, "csr", rng=0)
    yield "repeated-work"
    return [matrix.toarray()[i].max() for i in range(30)]


def decomposed_on_three_lines():
    a = r((300, 300))
    yield "repeated-work"
    left = np.linalg.svd(a)[0]
    values = np.linalg.svd(a)[1]
    right = np.linalg.svd(a)[2]
    return left, values, right


def exponential_twice_in_a_line():
    x = rng.normal(size=(2000, 1000)) * 1j
    yield "repeated-work"
    return np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)


def solved_with_new_matrices():
    def advance(matrix, u):
        return linalg.solve(matrix, u)

    a, sides = _system()
    yield "not repeated-work"
    return [advance(a + np.diag(b), b) for b in sides]


def solved_with_matrix_updated():
    def update(matrix, u):
        matrix[0, 0] += u[0]

    a, sides = _system()
    yield "not repeated-work"
    for b in sides:
        u = np.linalg.solve(a, b)
        update(a, u)


def solved_sparse_with_new_matrices():
    class Newton(_Stepper):
        def iterate(self):
            self.matrix.data[0] += self.u[0] ** 2
            self.step()

    stepper = Newton(_laplacian(), sparse_linalg.spsolve)
    yield "not repeated-work"
    for _ in range(12):
        stepper.iterate()


def state_moved_by_method():
    class Cloud:
        def __init__(self):
            self.points = r((10_000, 3))

        def move(self):
            self.points = self.points + 0.1
            return self.points[0]

    cloud = Cloud()
    yield "not repeated-work"
    for i in range(20):
        spatial.KDTree(cloud.points).query(cloud.move() * i)


def drawn_each_turn():
    yield "not repeated-work"
    return [np.linalg.eigvalsh(rng.random((150, 150)))[i] for i in range(40)]


def drawn_by_helper():
    def noise():
        return rng.random(50_000)

    yield "not repeated-work"
    return [np.sort(noise()) * i for i in range(100)]


def each_matrix_of_a_stack():
    stack = r((30, 200, 200))
    yield "not repeated-work"
    return [np.linalg.solve(a, stack[0, 0]) for a in stack], list(map(linalg.det, stack))


def repeated_as_a_benchmark():
    a, sides = _system()
    yield "not repeated-work"
    for _ in range(30):
        linalg.solve(a, sides[0])


def _count(n):
    return sum(i % 7 for i in range(n))


def _run_threads(work, items):
    threads = [Thread(target=work, args=(each,)) for each in items]
    for each in threads:
        each.start()
    for each in threads:
        each.join()


def python_on_threads():
    yield "threads"
    _run_threads(_count, [1_000_000] * 3)


def small_calls_on_a_pool():
    def task(rows):
        return [np.sum(row * row) for row in rows]

    batches = r((4, 10_000, 5))
    yield "threads"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(task, batches))


def python_on_joblib_threads():
    from joblib import Parallel, delayed

    yield "threads"
    Parallel(2, prefer="threads")(delayed(_count)(800_000) for _ in range(4))


def products_on_threads():
    blocks = r((4, 300, 300))
    with threadpool_limits(2):
        yield "threads"
        _run_threads(lambda a: [a @ (a + i) for i in range(15)], blocks)


def scipy_on_a_pool():
    blocks = r((6, 150, 150))
    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        yield "threads"
        list(pool.map(linalg.svd, blocks))


def more_blas_threads_than_cores():
    import os

    a = r((200, 200))
    with threadpool_limits(2 * os.cpu_count()):
        yield "threads"
        np.linalg.qr(a)


def ufuncs_on_a_pool():
    blocks = r((8, 1_000_000))
    yield "not threads"
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(np.sin, blocks))


def products_on_a_pool_of_one_thread_each():
    blocks = r((8, 500, 500))
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        yield "not threads"
        list(pool.map(lambda a: a @ a, blocks))
