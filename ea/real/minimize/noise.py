"""Notice that an objective is noisy, and end such a run with an estimate that luck does not flatter."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aos.parts import Floats
from ea.real.minimize.objective_check import ROUNDING

RESERVED_SHARE, _MOST_RESERVED = 0.03, 2_000
"""Of the evaluations, for the end of the run: half to choose a point, and half to measure it."""
_FEWEST_TO_COMPARE = 3
_CLEAR = 2.0
"""A point takes the favourite's place if its mean is lower by so many standard errors."""


class Estimate(NamedTuple):
    """The mean of `size` costs at `x`, with its standard error."""

    x: Floats
    cost: float
    error: float = math.nan
    size: int = 1


def is_noise(first: float, second: float) -> bool:
    """Whether two costs of one point differ by more than the order of a sum could explain."""
    return first != second and not abs(first - second) <= ROUNDING * min(abs(first), abs(second))


def reserve(evaluations: float) -> int:
    return math.ceil(min(RESERVED_SHARE * evaluations + 1, _MOST_RESERVED))


def final_estimate(candidates: list[Floats], count: int, evaluate: Callable[[Floats], Floats]) -> Estimate:
    """Choose among the candidates, of which the first is the favourite, and measure the choice afresh."""
    candidates = candidates[: count // 2 // _FEWEST_TO_COMPARE] or candidates[:1]
    chosen = candidates[0]
    if len(candidates) > 1:
        each = count // 2 // len(candidates)
        favourite, *others = (_measured(x, each, evaluate) for x in candidates)
        rival = min(others, key=lambda estimate: estimate.cost)
        doubt = np.nan_to_num(math.hypot(favourite.error, rival.error))
        chosen = rival.x if rival.cost + _CLEAR * doubt < favourite.cost else chosen
        count -= each * len(candidates)
    return _measured(chosen, count, evaluate)


def _measured(x: Floats, count: int, evaluate: Callable[[Floats], Floats]) -> Estimate:
    """An evaluation that fails now and then is left out."""
    costs = evaluate(np.tile(x, (count, 1)))
    if not len(costs := costs[np.isfinite(costs)]):
        return Estimate(x, math.inf, size=0)
    with np.errstate(over="ignore"):
        error = costs.std(ddof=1) / math.sqrt(len(costs)) if len(costs) > 1 else math.nan
        return Estimate(x, float(costs.mean()), float(error), len(costs))
