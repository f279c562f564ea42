"""Whether cost steers a search, and which way. These measures are ours, and a run's cause rests on them."""

import math

import numpy as np

from analysis.observer.distances import Floats
from analysis.observer.pull import Neighbours, lead, neighbours
from aos.compiled import summing_kernel

START = 20
"""So many first individuals stand for the start. A hill climber may have done all its climbing in a block."""
_FOLLOWERS = 8


def guidance(block: Neighbours, distances: Floats, start: Floats, best: float) -> tuple[float, ...]:
    """Standing, excess, locality, attraction and remoteness.

    Failed evaluations are left out, since they would pass for noise. `start` has only finite costs.
    """
    costs, remoteness = np.sort(block.costs), _remoteness(distances)
    if costs[-1] == math.inf and len(costs) > 3 and costs[2] < math.inf:
        is_finite = block.costs < math.inf
        distances = distances[np.ix_(is_finite, is_finite.nonzero()[0])]
        block, costs = neighbours(distances, 1.0, block.costs[is_finite]), costs[: len(distances)]
    if (median := costs.item(len(costs) // 2)) == costs.item(-1):  # most have one penalty
        median = costs.item(costs.searchsorted(median) // 2)
    standing = lead(block.costs, start) if len(start) else float(costs[0] < math.inf)
    return standing, median - best, block.locality, _attraction(distances, block.costs), remoteness


@summing_kernel
def _attraction(distances: Floats, costs: Floats) -> float:
    """Of two individuals in a row, whether those that follow lie nearer to the better one.

    It is the covariance of two signs, so a walk, whose next steps always lie nearer to the later one, has 0.
    """
    pairs = len(costs) - 2
    better, nearer, both = 0.0, 0.0, 0.0
    for first in range(pairs):
        margin = 0.0
        for follower in range(first + 2, min(first + 2 + _FOLLOWERS, len(costs))):
            margin += distances[first, follower] - distances[first + 1, follower]
        cost_sign = int(costs[first] > costs[first + 1]) - int(costs[first] < costs[first + 1])
        place_sign = int(margin > 0) - int(margin < 0)
        better, nearer, both = better + cost_sign, nearer + place_sign, both + cost_sign * place_sign
    return both / pairs - better * nearer / pairs**2 if pairs > 0 else math.nan


@summing_kernel
def _remoteness(distances: Floats) -> float:
    """The distance from the block's centroid to the individual of the last column, in the block's radii."""
    size, within, to_last = len(distances), 0.0, 0.0
    for i in range(size):
        to_last += distances[i, distances.shape[1] - 1] / size
        for j in range(size):
            within += distances[i, j]
    squared_radius = within / (2 * size**2)
    return math.sqrt(max(to_last / squared_radius - 1, 0.0)) if to_last else 0.0
