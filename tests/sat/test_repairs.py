import numpy as np
import pytest

from ea import Brood, ChildGain, Population, evolve
from ea.real import cec2005, paper_crossovers
from sat import read
from sat.problem import SatProblem
from sat.repairs import Repairs


@pytest.mark.parametrize(
    ("child", "quality"),
    [
        ([0, 0, 0, 0, 0, 0], 0),
        ([1, 0, 0, 0, 0, 0], (1 / 4) ** 5 * (9 / 73) ** 3),
        (
            [0, 1, 0, 0, 0, 0],
            (3 / 4) ** 5 * (9 / 73) ** 3,
        ),  # it breaks a clause of weight 50, which plays no part
        ([1, 1, 0, 0, 0, 0], (9 / 265) ** 3),
        ([0, 0, 1, 0, 0, 0], 0),
        ([1, 0, 1, 1, 1, 1], (9 / 73) ** 3),  # against the other individual
    ],
)
def test_repairs_by_hand(tmp_path, child, quality):
    path = tmp_path / "small.wcnf"
    path.write_text("p wcnf 6 4\n1 1 0\n3 2 0\n50 -2 0\n7 -3 4 5 6 0\n")
    problem = SatProblem(read(path))
    rows = problem.prepare(np.array([[0] * 6, [1] * 6, child]))
    costs = problem.evaluate(rows)
    population, brood = Population(problem, rows[:2], costs[:2]), Brood(rows[2:], costs=costs[2:])
    assert Repairs().before(population, brood) == pytest.approx(
        (quality, ChildGain().before(population, brood)[1])
    )


def test_repairs_need_a_formula():
    with pytest.raises(ValueError, match="needs a SAT problem"):
        evolve(cec2005(9, 10), paper_crossovers(), budget=100, gain=Repairs())
