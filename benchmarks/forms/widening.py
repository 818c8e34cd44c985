"""float32 that becomes float64."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy import sparse

rng = np.random.default_rng(0)


def _single(*shape):
    return rng.random(shape, np.float32)


def _layers(x, weights):
    for _ in range(6):
        x = np.tanh(x @ weights)
    return x


def widened_by_bias():
    x, weights, bias = _single(2000, 256), _single(256, 256), np.zeros(256)
    yield "promotion"
    return _layers(x + bias, weights)


def widened_by_weights():
    x, weights = _single(2000, 256), rng.random((256, 256))
    yield "promotion"
    return _layers(x, weights)


def widened_by_integers():
    x, weights = _single(2000, 256), _single(256, 256)
    yield "promotion"
    return _layers(x * np.arange(256), weights)


def widened_by_mask():
    x, weights = _single(2000, 256), _single(256, 256)
    yield "promotion"
    return _layers(x * np.where(x > 0.5, 1.0, 0.0), weights)


def widened_by_where():
    x, weights = _single(2000, 256), _single(256, 256)
    yield "promotion"
    return _layers(np.where(x > 0.5, x, np.float64(0)), weights)


def widened_by_joining():
    x, weights = _single(2000, 255), _single(256, 256)
    yield "promotion"
    return _layers(np.hstack([x, np.ones((2000, 1))]), weights)


def widened_by_buffer():
    x, weights = _single(2000, 256), _single(256, 256)
    yield "promotion"
    padded = np.zeros((2002, 256))
    padded[1:-1] = x
    return _layers(padded, weights)


def widened_by_einsum():
    x, weights = _single(2000, 256), _single(256, 256)
    yield "promotion"
    return _layers(np.einsum("ij,j->ij", x, np.linspace(0, 1, 256)), weights)


def widened_by_clip():
    x, weights, limits = _single(2000, 256), _single(256, 256), np.array([0.1, 0.9])
    yield "promotion"
    return _layers(np.clip(x, limits[0], limits[1]), weights)


def widened_in_steps():
    u, step = _single(500, 500), np.float64(0.1)
    yield "promotion"
    for _ in range(30):
        u = u + step * np.sin(u)


def widened_to_complex():
    x = _single(64, 16_384)
    yield "promotion"
    return np.abs(np.fft.fft(x * np.hanning(16_384))) ** 2


def widened_small_first():
    x, gain = _single(2000, 256), _single(256)
    weights = _single(256, 256)
    yield "promotion"
    scaled = gain / np.sqrt(256)
    return _layers(x * scaled, weights)


def widened_data_array():
    field = xr.DataArray(_single(100, 90, 180), dims=("t", "lat", "lon"))
    area = xr.DataArray(np.cos(np.linspace(-1, 1, 90)), dims="lat")
    yield "promotion"
    weighted = field * area
    return np.exp(weighted) + np.sin(weighted) ** 2


def widened_frame():
    frame = pd.DataFrame(_single(200_000, 8))
    yield "promotion"
    scaled = frame * np.linspace(1, 2, 8)
    return np.exp(scaled) + np.sin(scaled) ** 2


def widened_by_sparse():
    x, weights = _single(2000, 256), _single(256, 256)
    graph = sparse.random(2000, 2000, 0.001, "csr", rng=0)
    yield "promotion"
    return _layers(graph @ x, weights)


def widened_on_purpose():
    x, weights = _single(2000, 256), rng.random((256, 256))
    yield "not promotion"
    return _layers(x.astype(np.float64), weights)


def summed_in_float64():
    x = _single(40, 500_000)
    yield "not promotion"
    total = np.zeros(500_000)
    for row in x:
        total += row
