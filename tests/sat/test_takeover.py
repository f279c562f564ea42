import math

import numpy as np
import pytest

from ea import Brood, Population, evolve
from ea.real import cec2005, paper_crossovers
from sat import read
from sat.problem import SatProblem
from sat.takeover import Takeover


@pytest.mark.parametrize(
    ("false", "weight", "theta", "offspring", "places_taken"),
    [
        (1, 1, math.pi / 2, 1, 3),
        (2, 1, math.pi / 2, 1, 1),  # one false clause for every 20 variables is not few
        (1, 2, math.pi / 2, 1, 1),
        (1, 1, 1.5, 1, 1),
        (1, 1, math.pi / 2, 2, 1),
    ],
)
def test_a_child_takes_every_place_only_in_a_walk_near_a_solution(
    tmp_path, false, weight, theta, offspring, places_taken
):
    path = tmp_path / "units.wcnf"
    path.write_text("p wcnf 40 40\n" + "".join(f"{weight if v == 40 else 1} {v} 0\n" for v in range(1, 41)))
    problem = SatProblem(read(path))
    rows = problem.prepare(np.arange(40) >= np.array([[false], [5], [9], [30]]))
    costs = problem.evaluate(rows)
    population = Population(problem, rows[:3], costs[:3], offspring)
    population.theta = theta
    population.spacing()
    Takeover()(population, Brood(rows[3:], costs=costs[3:]))
    assert np.count_nonzero((population.rows == rows[3]).all(axis=1)) == places_taken
    fresh = Population(problem, population.rows, problem.evaluate(population.rows))
    assert population.costs == pytest.approx(fresh.costs)
    assert population.spacing() == pytest.approx(fresh.spacing())
    assert population.diversity == pytest.approx(fresh.diversity)


def test_a_takeover_needs_a_formula():
    with pytest.raises(ValueError, match="needs a SAT problem"):
        evolve(cec2005(9, 10), paper_crossovers(), budget=100, replacement=Takeover())
