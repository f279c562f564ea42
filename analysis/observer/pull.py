"""How a block of individuals relates to the block before it. These measures are ours."""

import math
from typing import NamedTuple

import numpy as np

from analysis.observer.distances import Floats, number_at, ordinal
from aos.compiled import kernel, summing_kernel

_NEARLY_ONE = 1 + 1e-9
"""Distances within this factor are equal: scaling the genes leaves rounding errors in them."""


class Neighbours(NamedTuple):
    """What the next block is compared with.

    `ranks` run from 0 (worst) to 1 (best), ties averaged. Each individual's nearest other one has the mean
    rank `baseline` and the mean distance `spacing`, and for a share `copies` it is the same point. `locality`
    is the slope of its rank against the individual's own.
    """

    costs: Floats
    ranks: Floats
    baseline: float
    spacing: float
    copies: float
    locality: float


def neighbours(distances: Floats, unit: float, costs: Floats) -> Neighbours:
    """From the squared distances of a block to itself, which are the first columns."""
    ranks = np.empty(len(costs))
    _beaten(costs, costs, ranks)
    ranks = 0.5 + ranks / (2 * len(costs) - 2)
    baseline, spacing, copies, locality = _nearest(distances, 0, ranks)
    return Neighbours(costs.copy(), ranks, baseline, spacing * unit, copies, locality)


def pull(previous: Neighbours, distances: Floats, unit: float, costs: Floats) -> tuple[float, float, float]:
    """Pull, novelty and progress, from a block's squared distances to itself and then to the previous one.

    With a the mean rank of each new individual's nearest previous one, pull = 2(a − baseline). Novelty is
    the mean distance to that one, over the previous block's spacing. Progress is the chance that a new
    individual beats a previous one, less the chance of the reverse.
    """
    followed, distance, _, _ = _nearest(distances, len(costs), previous.ranks)
    novelty = distance * unit / previous.spacing if previous.spacing else math.inf if distance else 0.0
    return 2 * (followed - previous.baseline), novelty, lead(costs, previous.costs)


def lead(costs: Floats, others: Floats) -> float:
    """The chance that one of `costs` beats one of the `others`, less the chance of the reverse."""
    return _beaten(costs, others, np.empty(len(costs))) / (len(costs) * len(others))


@kernel
def _beaten(costs: Floats, others: Floats, margins: Floats) -> int:
    """For each cost, the others that it beats less those that beat it. Returns the sum."""
    total = 0
    for i in range(len(costs)):
        margin = 0
        for j in range(len(others)):
            margin += int(costs[i] < others[j]) - int(costs[i] > others[j])
        margins[i] = margin
        total += margin
    return total


@summing_kernel
def _nearest(distances: Floats, first: int, ranks: Floats) -> tuple[float, float, float, float]:
    """Of each row's nearest other one, from column `first` on: the last four fields of `Neighbours`.

    The ranks of equally near ones are averaged.
    """
    size = len(ranks)
    mean_rank, mean_distance, copies, covariance, variance = 0.0, 0.0, 0.0, 0.0, 0.0
    for i in range(size):
        distances[i, i] = math.inf  # until its row is done, so that none is its own nearest
    for i in range(size):
        row, lowest = distances[i, first:], ordinal(math.inf)
        for j in range(size):
            lowest = min(lowest, ordinal(row[j]))
        least, total, ties = number_at(lowest), 0.0, 0.0
        for j in range(size):
            tied = 1.0 if row[j] <= least * _NEARLY_ONE else 0.0
            total += tied * ranks[j]
            ties += tied
        mean_rank += total / ties
        mean_distance += math.sqrt(least)
        copies += least == 0.0
        covariance += (ranks[i] - 0.5) * (total / ties - 0.5)
        variance += (ranks[i] - 0.5) ** 2
        distances[i, i] = 0.0
    return mean_rank / size, mean_distance / size, copies / size, covariance / variance
