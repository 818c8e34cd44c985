"""Estimate a posterior by a Markov chain, then summarise it with scipy.stats."""

import math

import numpy as np
from scipy import stats


def log_density(mean, spread, data):
    scaled = (data - mean) / spread
    return -0.5 * np.dot(scaled, scaled) - data.size * math.log(spread)


def main(steps=50_000):
    rng = np.random.default_rng(0)
    data = rng.normal(3, 2, 2000)
    chain, state, height = [], np.array([0.0, 1.0]), -math.inf
    for _ in range(steps):
        trial = np.abs(state + rng.normal(0, 0.05, 2))
        there = log_density(*trial, data)
        if math.log(rng.random()) < there - height:
            state, height = trial, there
        chain.append(state)
    means = np.array(chain)[2000:, 0]
    density = stats.gaussian_kde(means)(np.linspace(2.8, 3.2, 1200))
    interval = stats.bootstrap([means[::20]], np.median, n_resamples=2000, random_state=0)
    return density.max() + interval.standard_error
