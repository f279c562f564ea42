"""Constraints in a loop that knows only costs: every infeasible candidate costs more than any feasible one.

So whatever compares costs follows Deb's (2000) rules, and prefers the smaller of two violations.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from aos.parts import Floats

INFEASIBLE = 1e100
"""A cost from here on stands for a violation."""
_UNIT = 1e150
"""The cost of a violation of 1."""
_LEAST_VIOLATION, _MOST_VIOLATION = 1e-49, 1e100


def feasible_first(costs: ArrayLike, violations: ArrayLike) -> Floats:
    """The costs that a problem with constraints gives to the loop.

    Return them from `evaluate`, and give the problem the attribute `is_constrained = True`. Feasible
    candidates then rank by their cost, ahead of the others, which rank by their violation. Results and traces
    show costs and violations apart.

    Parameters
    ----------
    costs
        A cost for each candidate. From 1e100 on, it counts as infinite.
    violations
        By how much each breaks its constraints: 0 or less if it is feasible.

    Examples
    --------
    >>> feasible_first([5, -9, 7, 0], [0, 2, 0, 0.1]).argsort().tolist()
    [0, 2, 3, 1]
    """
    costs, violations = np.asarray(costs, float), np.asarray(violations, float)
    ranked = _UNIT * np.clip(violations, _LEAST_VIOLATION, _MOST_VIOLATION)
    ranked = np.where(violations <= 0, np.where(costs < INFEASIBLE, costs, math.inf), ranked)
    return np.where(np.isnan(ranked), math.inf, ranked)


def costs_of(ranked: ArrayLike) -> Floats:
    """The costs again, with +inf for an infeasible candidate."""
    return np.where(np.less(ranked, INFEASIBLE), ranked, math.inf)


def violations_of(ranked: ArrayLike) -> Floats:
    return np.where(np.less(ranked, INFEASIBLE), 0.0, np.divide(ranked, _UNIT))


def plain_gains(gains: ArrayLike) -> Floats:
    """A difference that involves an infeasible cost, as one of violations. It would drown all later gains."""
    return np.where(np.abs(gains) < math.sqrt(INFEASIBLE), gains, np.divide(gains, _UNIT))


def outcome_of(problem: object, row: ArrayLike, ranked: float) -> tuple[float, float]:
    """The cost and the violation of the best candidate. A problem may know more than its rank tells."""
    if not getattr(problem, "is_constrained", False):
        return ranked, 0.0
    if hasattr(problem, "outcome") and (known := problem.outcome(row)):
        return known
    return float(costs_of(ranked)), float(violations_of(ranked))
