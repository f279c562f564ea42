"""Statistics of final costs. All but the running time use order alone, so a cost may be infinite."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.05
RESAMPLES = 2000
FEWEST_FOR_AN_INTERVAL = 5  # the whole range of 4 runs holds the median only 88% of the time
MOST_FOR_AN_EXACT_TEST = 60


def median_interval(costs: ArrayLike) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the median (Efron 1979). NaN for under five runs."""
    ordered = np.sort(np.asarray(costs, dtype=float))
    n = len(ordered)
    if n < FEWEST_FOR_AN_INTERVAL:
        return math.nan, math.nan
    # The k-th smallest of n uniform draws is Beta(k, n + 1 − k), so only a resample's middle is drawn.
    rng, k = np.random.default_rng(0), (n + 1) // 2
    lower = rng.beta(k, n + 1 - k, RESAMPLES)
    upper = lower if n % 2 else lower + (1 - lower) * rng.beta(1, n - k, RESAMPLES)
    medians = ordered[(lower * n).astype(int)] / 2 + ordered[(upper * n).astype(int)] / 2
    low, high = np.quantile(medians, [LEVEL / 2, 1 - LEVEL / 2], method="nearest")
    return float(low), float(high)


def superiority(first: ArrayLike, second: ArrayLike) -> float:
    """A₁₂ = P(first < second) + ½ P(first = second) (Vargha and Delaney 2000): 0.5 is no effect."""
    ours, theirs = np.asarray(first), np.sort(np.asarray(second))
    lost = np.searchsorted(theirs, ours, "left") + np.searchsorted(theirs, ours, "right")
    return float(1 - lost.mean() / (2 * len(theirs)))


def rank_test(first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided p of the Mann-Whitney test: exact for small samples without ties, and for tiny ones."""
    from scipy.stats import mannwhitneyu

    total, distinct = len(first) + len(second), len(np.union1d(first, second))
    if distinct == 1:
        return 1.0
    exact = total <= 8 or distinct == total <= MOST_FOR_AN_EXACT_TEST
    return float(mannwhitneyu(first, second, method="exact" if exact else "asymptotic").pvalue)


def stratified_test(samples: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float]:
    """A₁₂ and the two-sided p over several problems, with runs ranked only within a problem.

    Van Elteren's (1960) test: z = Σ w (A₁₂ − ½) / √(Σ w² Var A₁₂), where w = nm / (n + m + 1).
    """
    shift = variance = weights = 0.0
    for first, second in samples:
        pairs, total = len(first) * len(second), len(first) + len(second)
        ties = np.unique(np.concatenate([first, second]), return_counts=True)[1].astype(float)
        weight = pairs / (total + 1)
        shift += weight * (superiority(first, second) - 0.5)
        variance += weight**2 * (total + 1 - (ties**3 - ties).sum() / (total * (total - 1))) / (12 * pairs)
        weights += weight
    p = math.erfc(abs(shift) / math.sqrt(2 * variance)) if variance > 0 else 1.0
    return 0.5 + shift / weights, p


def holm(p_values: ArrayLike, family: int) -> np.ndarray:
    """Holm's (1979) corrected p-values, for some of a family of hypotheses. The rest count as p = 1."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * (family - np.arange(len(p))))
    return np.minimum(corrected, 1.0)


def test(samples: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float]:
    """A₁₂ and the two-sided p, from a pair of samples for each problem."""
    if len(samples) > 1:
        return stratified_test(samples)
    return superiority(*samples[0]), rank_test(*samples[0])


@cache
def least_p(sizes: tuple[tuple[int, int], ...]) -> float:
    """The p of samples of these sizes if, on each problem, every run of one beats every run of the other."""
    return test([(np.arange(n), n + np.arange(m)) for n, m in sizes])[1]


def runs_needed(family: int, problems: int = 1) -> int:
    """The fewest runs of each setting on each problem with which a test can find a difference at all."""
    return next(runs for runs in count(1) if family * least_p(((runs, runs),) * problems) <= LEVEL)


def expected_running_time(times: ArrayLike, evaluations: ArrayLike) -> float:
    """All runs' evaluations short of the target, over the runs that reached it (Hansen et al. 2009).

    `times` is NaN for a run that never did, and all its `evaluations` then count.
    """
    missed = np.isnan(np.asarray(times, dtype=float))
    if missed.all():
        return math.inf
    return float(np.where(missed, evaluations, times).sum() / (~missed).sum())
