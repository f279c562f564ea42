"""Intervals for the benchmarks' figures."""

import numpy as np


def bootstrap(statistic, results, draws=1000, seed=0):
    """A statistic with the two ends of its 95% interval. The last axis of `results` is resampled."""
    runs = results.shape[-1]
    resamples = np.random.default_rng(seed).integers(runs, size=(draws, runs))
    low, high = np.quantile([statistic(results[..., some]) for some in resamples], [0.025, 0.975], axis=0)
    return statistic(results), low, high
