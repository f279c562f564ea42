"""How a block of individuals relates to the block before it. These measures are ours."""

import math
from typing import NamedTuple

import numpy as np

from analysis.distances import Floats
from aos.compiled import kernel


class Neighbours(NamedTuple):
    """What the next block is compared with.

    `ranks` run from 0 (worst) to 1 (best), ties averaged. Each individual's nearest other one has the mean
    rank `baseline` and the mean distance `spacing`, and for a share `copies` it is the same point.
    """

    costs: Floats
    ranks: Floats
    baseline: float
    spacing: float
    copies: float


def neighbours(distances: Floats, unit: float, costs: Floats) -> Neighbours:
    """From the squared distances within one block."""
    ranks = np.empty(len(costs))
    _beaten(costs, costs, ranks)
    ranks = 0.5 + ranks / (2 * len(costs) - 2)
    baseline, spacing, copies = _nearest(distances, ranks, True, np.empty((3, len(costs))))
    return Neighbours(costs.copy(), ranks, baseline, spacing * unit, copies)


def pull(previous: Neighbours, across: Floats, unit: float, costs: Floats) -> tuple[float, float, float]:
    """Pull, novelty and progress, from the squared distances `across[previous, new]`.

    With a the mean rank of each new individual's nearest previous one, pull = 2(a − baseline). Novelty is
    the mean distance to that one, over the previous block's spacing. Progress is the chance that a new
    individual beats a previous one, less the chance of the reverse.
    """
    work = np.empty((3, len(costs)))
    followed, distance, _ = _nearest(across, previous.ranks, False, work)
    novelty = distance * unit / previous.spacing if previous.spacing else math.inf if distance else 0.0
    return (
        2 * (followed - previous.baseline),
        novelty,
        _beaten(costs, previous.costs, work[0]) / len(costs) ** 2,
    )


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


@kernel
def _nearest(distances: Floats, ranks: Floats, others_only: bool, work: Floats) -> tuple[float, float, float]:
    """Of each column's nearest row: the mean rank, the mean distance, and the share at no distance.

    The ranks of equally near rows are averaged.
    """
    size, least, total, count = len(ranks), work[0], work[1], work[2]
    for j in range(size):
        least[j], total[j], count[j] = math.inf, 0.0, 0.0
    for i in range(size):
        itself = i if others_only else -1
        for j in range(size):
            least[j] = min(least[j], math.inf if j == itself else distances[i, j])
    for i in range(size):
        itself, rank = i if others_only else -1, ranks[i]
        for j in range(size):
            tied = 1.0 if (distances[i, j] == least[j]) & (j != itself) else 0.0
            total[j] += tied * rank
            count[j] += tied
    mean_rank, mean_distance, copies = 0.0, 0.0, 0.0
    for j in range(size):
        mean_rank += total[j] / count[j]
        mean_distance += math.sqrt(least[j])
        copies += least[j] == 0.0
    return mean_rank / size, mean_distance / size, copies / size
