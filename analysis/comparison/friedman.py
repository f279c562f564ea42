"""Friedman's test and the critical difference, which take each problem as one observation (Demšar 2006)."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.comparison.statistics import LEVEL


@dataclass(frozen=True)
class Friedman:
    """Whether the settings' mean ranks over the problems differ by more than chance.

    Attributes
    ----------
    statistic, p : float
        Friedman's χ², corrected for ties, and its p-value.
    critical_difference : float
        Two mean ranks differ clearly if they are further apart than this. It is Nemenyi's for all pairs, or
        Bonferroni and Dunn's against a control.
    problems_needed : int
        The fewest problems over which any two mean ranks could be that far apart.
    """

    statistic: float
    p: float
    critical_difference: float
    problems_needed: int


def friedman(ranks: pd.DataFrame, has_control: bool = False) -> Friedman:
    """`ranks` has a row for each of three or more settings, and a column for each problem."""
    from scipy import stats

    k, problems = ranks.shape
    statistic, p = 0.0, 1.0
    if np.ptp(ranks.to_numpy(), axis=0).any():
        statistic, p = stats.friedmanchisquare(*ranks.to_numpy())
    if has_control:
        q = stats.norm.isf(LEVEL / 2 / (k - 1))
    else:
        q = stats.studentized_range.isf(LEVEL, k, np.inf) / math.sqrt(2)
    for_one_problem = q * math.sqrt(k * (k + 1) / 6)
    # Where every problem has the same order, the ranks span k − 1, and χ² is that for each problem.
    needed = max((for_one_problem / (k - 1)) ** 2, stats.chi2.isf(LEVEL, k - 1) / (k - 1))
    return Friedman(float(statistic), float(p), for_one_problem / math.sqrt(problems), math.floor(needed) + 1)


def cliques(mean_ranks: pd.Series, critical_difference: float) -> list[tuple[float, float]]:
    """The first and last mean rank of each longest run of settings that do not differ clearly."""
    ordered = np.sort(mean_ranks.to_numpy())
    ends = np.searchsorted(ordered, ordered + critical_difference, "right") - 1
    return [
        (ordered[first], ordered[last])
        for first, last in enumerate(ends)
        if last > first and (not first or last > ends[first - 1])
    ]
