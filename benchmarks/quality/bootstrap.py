"""Intervals for the benchmarks' figures."""

import numpy as np
from scipy import stats


def bootstrap(statistic, results, draws=1000, seed=0):
    """A statistic with the two ends of its 95% interval. The last axis of `results` is resampled."""
    runs = results.shape[-1]
    resamples = np.random.default_rng(seed).integers(runs, size=(draws, runs))
    low, high = np.quantile([statistic(results[..., some]) for some in resamples], [0.025, 0.975], axis=0)
    return statistic(results), low, high


def paired_difference(differences, digits=2):
    """The mean with half the width of its 95% interval, in bold if that leaves out 0."""
    mean, margin = np.mean(differences), stats.sem(differences) * stats.t.ppf(0.975, len(differences) - 1)
    text = f"{mean:+.{digits}f} ± {margin:.{digits}f}".replace("-", "−")
    return f"**{text}**" if abs(mean) > margin else text
