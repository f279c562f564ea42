"""A gain for moves whose worth shows only later."""

from dataclasses import dataclass

from aos.compiled import kernel
from aos.parts import Floats
from ea import ChildGain, Population
from ea.parts import Rows
from sat.problem import SatProblem, false_weight


@dataclass
class Repairs(ChildGain):
    """Quality is r⁵ / (1 + (16f)²)³, against the child's nearest individual. Diversity is `ChildGain`'s.

    r is the share of that individual's false weight that the child makes true, and f the share of the
    variables that it flips. What the child breaks is not held against it: a move that shakes up the false
    clauses, and those alone, is how a search leaves a local optimum. The rule is ours.
    """

    def judge(self, population: Population, row: Rows, cost: float, distances: Floats) -> tuple[float, float]:
        problem = population.problem
        if not isinstance(problem, SatProblem):
            raise ValueError("gain=repairs needs a SAT problem")
        quality = _repairs(population.rows, distances, row, problem.clauses.weights)
        return quality, super().judge(population, row, cost, distances)[1]


@kernel
def _repairs(rows: Rows, distances: Floats, child: Rows, weights: Floats) -> float:
    if len(distances) != len(rows) or not len(weights) <= len(child) == rows.shape[1]:
        raise ValueError("the child and the population must be whole rows of one formula")
    nearest, n_genes = 0, len(child) - len(weights)
    for other in range(len(rows)):
        nearest = other if distances[other] < distances[nearest] else nearest
    before, after = rows[nearest, n_genes:], child[n_genes:]
    false = false_weight(before, before, weights)
    repaired = false - false_weight(before, after, weights)
    return (
        (repaired / false) ** 5 / (1 + (16 * distances[nearest] / n_genes) ** 2) ** 3 if repaired > 0 else 0.0
    )
