"""The value of a noisy objective at a point, from evaluations that luck does not flatter."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aos.parts import Floats

CLEAR = 2.0
"""A difference counts once it is so many standard errors."""
_FEWEST_TO_COMPARE = 2

Evaluate = Callable[[Floats], Floats]


class Estimate(NamedTuple):
    """The mean of `size` costs at `x`, with its standard error."""

    x: Floats
    cost: float
    error: float = math.nan
    size: int = 1


def measured(x: Floats, count: int, evaluate: Evaluate) -> Estimate:
    """An evaluation that fails now and then is left out."""
    costs = evaluate(np.tile(x, (count, 1)))
    if not len(costs := costs[np.isfinite(costs)]):
        return Estimate(x, math.inf, size=0)
    with np.errstate(over="ignore"):
        error = costs.std(ddof=1) / math.sqrt(len(costs)) if len(costs) > 1 else math.nan
        return Estimate(x, float(costs.mean()), float(error), len(costs))


def can_compare(count: int) -> int:
    """How many candidates half of `count` evaluations can compare."""
    return count // 2 // _FEWEST_TO_COMPARE


def best_measured(candidates: list[Floats], count: int, evaluate: Evaluate) -> Estimate:
    """Choose among the candidates, of which the first is the favourite, and measure the choice afresh."""
    chosen = candidates[0]
    if len(candidates := candidates[: can_compare(count)]) > 1:
        each = count // 2 // len(candidates)
        favourite, *others = (measured(x, each, evaluate) for x in candidates)
        rival = min(others, key=lambda estimate: estimate.cost)
        doubt = math.hypot(favourite.error, rival.error)
        if rival.cost + CLEAR * (doubt if math.isfinite(doubt) else 0) < favourite.cost:
            chosen = rival.x
        count -= each * len(candidates)
    return measured(chosen, count, evaluate)
