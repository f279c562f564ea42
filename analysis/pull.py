"""How a block of individuals relates to the block before it. These measures are ours."""

import math

import numpy as np

from analysis.distances import Floats
from aos.compiled import kernel, summing_kernel


def pull(across: Floats, earlier: Floats, costs: Floats) -> tuple[float, float, float]:
    """Pull, novelty and progress, from squared distances: `across[previous, new]` and among the previous.

    The previous individuals get ranks from 0 (worst) to 1 (best). With a the mean rank of each new
    individual's nearest previous one, and b that of each previous individual's nearest other,
    pull = 2(a − b). Novelty is the mean distance from a new individual to its nearest previous one.
    Progress is P(a new one beats a previous one) − P(the reverse). `costs` holds both blocks' costs.
    """
    ranks, work = np.empty(len(earlier)), np.empty((3, len(earlier)))
    progress = _rank(costs, ranks)
    followed, novelty = _nearest(across, ranks, False, work)
    expected, _ = _nearest(earlier, ranks, True, work)
    return 2 * (followed - expected), novelty, progress


@summing_kernel
def _rank(costs: Floats, ranks: Floats) -> float:
    """Rank the first half of `costs`, ties averaged, and return the second half's progress over it."""
    size, lead = len(ranks), 0
    previous, new = costs[:size], costs[size:]
    for i in range(size):
        margin = 0
        for j in range(size):
            margin += int(previous[j] > previous[i]) - int(previous[j] < previous[i])
            lead += int(new[j] < previous[i]) - int(new[j] > previous[i])
        ranks[i] = 0.5 + 0.5 * margin / (size - 1)
    return lead / (size * size)


@kernel
def _nearest(distances: Floats, ranks: Floats, others_only: bool, work: Floats) -> tuple[float, float]:
    """The mean rank of each column's nearest row, and its mean distance. Equally near rows are averaged."""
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
    mean_rank, mean_distance = 0.0, 0.0
    for j in range(size):
        mean_rank += total[j] / count[j]
        mean_distance += math.sqrt(least[j])
    return mean_rank / size, mean_distance / size
