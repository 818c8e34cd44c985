"""Inverses, distances, transforms and convolutions."""

import numpy as np
import pandas as pd
import scipy.fft
import scipy.fftpack
import xarray as xr
from numpy import linalg as la
from scipy import linalg, ndimage, signal, spatial

rng = np.random.default_rng(0)
r = rng.random


def _system(n=700):
    return r((n, n)) + n * np.eye(n), r(n)


def _inverted(matrix):
    return linalg.inv(matrix)


def inverse_dot_method():
    a, b = _system()
    yield "algorithm"
    return la.inv(a).dot(b)


def inverse_in_normal_equations():
    x, y = r((900, 700)), r(900)
    yield "algorithm"
    return np.linalg.inv(x.T @ x) @ x.T @ y


def inverse_in_quadratic_form():
    a, b = _system()
    yield "algorithm"
    precision = np.linalg.inv(a)
    return b.T @ precision @ b


def inverse_of_scipy():
    a, b = _system(900)
    yield "algorithm"
    return np.dot(linalg.inv(a), b)


def inverse_through_helper():
    a, b = _system(900)
    yield "algorithm"
    return _inverted(a) @ b


def inverse_negated():
    a, b = _system()
    yield "algorithm"
    return -np.linalg.inv(a) @ b


def inverse_by_einsum():
    a, b = _system()
    yield "algorithm"
    return np.einsum("ij,j->i", np.linalg.inv(a), b)


def inverse_of_matrix_class():
    a, b = _system()
    a, b = np.matrix(a), np.matrix(b).T
    yield "algorithm"
    return a.I * b


def inverse_in_newton_steps():
    a, x = _system(300)
    yield "algorithm"
    for _ in range(12):
        x = x - np.linalg.inv(a + np.diag(x * x)) @ x


def inverse_in_kernel_regression():
    (a, b), cross = _system(), r((50, 700))
    yield "algorithm"
    inverse = np.linalg.inv(a)
    return cross @ inverse @ b, cross @ inverse @ cross.T


def inverse_by_multi_dot():
    a, b = _system()
    yield "algorithm"
    return la.multi_dot([b, la.inv(a), b])


def pseudoinverse_of_scipy():
    x, y = r((2000, 200)), r(2000)
    yield "algorithm"
    return linalg.pinv(x) @ y


def inverse_for_its_diagonal():
    a, b = _system()
    yield "not algorithm"
    covariance = np.linalg.inv(a)
    return covariance @ b, np.sqrt(np.diag(covariance))


def inverse_used_often():
    a, b = _system(500)
    yield "not algorithm"
    inverse = linalg.inv(a)
    for _ in range(600):
        b = inverse @ b + 1


def fft_of_prime_length():
    x = r(300_007)
    yield "algorithm"
    return np.abs(np.fft.fft(x))


def fft_of_scipy():
    x = r(300_007)
    yield "algorithm"
    return scipy.fft.rfft(x)


def fft_of_scipy_complex():
    x = r((8, 50_021)) + 0j
    yield "algorithm"
    return scipy.fft.ifft(scipy.fft.fft(x, axis=1), axis=1)


def fft_of_fftpack():
    x = r(400_009)
    yield "algorithm"
    return scipy.fftpack.fft(x)


def fft_of_image():
    image = r((1009, 1013))
    yield "algorithm"
    return np.fft.fft2(image)


def fft_of_columns():
    x = r((10_007, 60))
    yield "algorithm"
    return np.fft.rfft(x, axis=0)


def fft_in_hilbert():
    x = r(300_007)
    yield "algorithm"
    return np.abs(signal.hilbert(x))


def fft_in_resample():
    x = r(400_009)
    yield "algorithm"
    return signal.resample(x, 100_000)


def fft_of_good_length():
    x = r(1 << 21)
    yield "not algorithm"
    return scipy.fft.irfft(scipy.fft.rfft(x)), signal.hilbert(x[:500_000])


def autocorrelation():
    x = r(25_000)
    yield "algorithm"
    return np.correlate(x, x, mode="full")[len(x) - 1 :]


def moving_average():
    x = r(300_000)
    yield "algorithm"
    return np.convolve(x, np.ones(2000) / 2000, "valid")


def polynomial_product():
    a, b = r((2, 20_000))
    yield "algorithm"
    return np.polymul(a, b)


def long_fir_filter():
    x, taps = r(200_000), signal.firwin(3001, 0.1)
    yield "algorithm"
    return signal.lfilter(taps, 1.0, x)


def correlation_of_images():
    image, patch = r((200, 200)), r((21, 21))
    yield "algorithm"
    return signal.correlate2d(image, patch, mode="same", boundary="symm")


def long_kernel_along_axis():
    x, kernel = r((10, 20_000)), r(1501)
    yield "algorithm"
    return ndimage.convolve1d(x, kernel, axis=1)


def correlation_for_each_lag():
    x = r(20_000)
    yield "algorithm"
    return [np.sum(x[: len(x) - lag] * x[lag:]) for lag in range(6000)]


def short_kernel():
    x, image = r(3_000_000), r((500, 500))
    yield "not algorithm"
    return np.convolve(x, [1, 2, 1]), signal.convolve2d(image, r((3, 3))), ndimage.sobel(image)


def recursive_filter():
    x = r(4_000_000)
    yield "not algorithm"
    return signal.lfilter(*signal.butter(4, 0.1), x)


def _lengths(vectors):
    return np.sqrt(np.sum(np.square(vectors), axis=-1))


def distances_by_norm():
    a, b = r((2, 1000, 3))
    yield "algorithm"
    return np.linalg.norm(a[:, np.newaxis] - b, axis=2)


def distances_through_helper():
    a, b = r((2, 500, 30))
    yield "algorithm"
    return _lengths(np.expand_dims(a, 1) - np.expand_dims(b, 0))


def distances_by_einsum():
    a = r((1200, 3))
    yield "algorithm"
    gaps = a[:, None] - a[None]
    return np.einsum("ijk,ijk->ij", gaps, gaps)


def distances_to_centres():
    points, centres = r((20_000, 16)), r((8, 16))
    yield "algorithm"
    for _ in range(3):
        labels = ((points[:, None] - centres) ** 2).sum(2).argmin(1)
        centres = centres + labels[0] / 100


def distances_to_three_centres():
    points, centres = r((300_000, 4)), r((3, 4))
    yield "algorithm"
    return np.linalg.norm(points - centres[:, None], axis=2).argmin(axis=0)


def distances_by_tile():
    a, b = r((2, 500, 20))
    yield "algorithm"
    left, right = np.repeat(a[:, None], len(b), 1), np.tile(b, (len(a), 1, 1))
    return np.sqrt(((left - right) ** 2).sum(-1))


def distances_of_city_blocks():
    a, b = r((2, 600, 20))
    yield "algorithm"
    return np.abs(a[:, None] - b).sum(-1)


def distances_by_largest_gap():
    a, b = r((2, 800, 5))
    yield "algorithm"
    return np.abs(a[:, None] - b).max(-1)


def distances_with_weights():
    (a, b), scales = r((2, 600, 10)), r(10)
    yield "algorithm"
    return np.exp(-0.5 * np.sum(((a[:, None] - b) / scales) ** 2, axis=-1))


def distances_as_mean_square():
    a, b = r((2, 400, 50))
    yield "algorithm"
    return np.mean((a[:, None] - b) ** 2, axis=2)


def distances_in_place():
    a = r((1000, 3))
    yield "algorithm"
    gaps = a[:, None] - a
    gaps *= gaps
    return gaps.sum(axis=-1)


def distances_with_first_axis():
    a = r((3, 1500))
    yield "algorithm"
    return np.sqrt(((a[:, :, None] - a[:, None, :]) ** 2).sum(axis=0))


def distances_by_hypot():
    x, y = r((2, 1500))
    yield "algorithm"
    return np.hypot(np.subtract.outer(x, x), np.subtract.outer(y, y))


def distances_of_data_arrays():
    a, b = (xr.DataArray(r((800, 3)), dims=(name, "xyz")) for name in "ab")
    yield "algorithm"
    return np.sqrt(((a - b) ** 2).sum("xyz"))


def distances_of_scipy():
    a = r((1000, 3))
    yield "algorithm"
    return spatial.distance_matrix(a, a)


def pairs_within_a_radius():
    a = r((4000, 3))
    yield "algorithm"
    return np.argwhere(spatial.distance.cdist(a, a) < 0.02)


def differences_that_are_kept():
    a = r((800, 3))
    yield "not algorithm"
    return np.tanh(a[:, None] - a)


def centred_stack():
    a = r((200, 200, 50))
    yield "not algorithm"
    return ((a - a.mean(axis=0)) ** 2).sum(axis=-1)


def mean_of_each_label():
    labels, values = rng.integers(0, 400, (500, 500)), r((500, 500))
    yield "algorithm"
    return {label: values[labels == label].mean() for label in np.unique(labels)}


def query_of_each_group():
    frame = pd.DataFrame({"key": rng.integers(0, 150, 200_000), "x": r(200_000)})
    yield "algorithm"
    return [frame.loc[frame["key"] == key, "x"].mean() for key in range(150)]
