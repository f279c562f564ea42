"""The gain and the replacement that know how far apart individuals are."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

from aos import Controller, LinearIncrease
from aos.randomness import Stream
from ea import Brood, ChildGain, Population, ReplaceByAngle, evolve
from ea.real import cec2005
from ea.real.generational import paper_operators
from sat import random_formula
from sat.crossovers import crossovers
from sat.problem import SatProblem


class Line:
    def level(self, rows):
        return float(rows.std())

    def distances(self, rows, row):
        return abs(rows[:, 0] - row[0])


class OnALine:
    diversity = Line()


def population_of(places, costs):
    return Population(OnALine(), np.array(places, float)[:, None], np.array(costs, float))


def child_at(place, cost):
    return Brood(np.array([[place]], float), costs=np.array([cost], float))


@pytest.mark.parametrize(
    ("place", "cost", "quality", "diversity"),
    [
        (10, 0, (1 * 6 / 9) ** 2, (25 - 8) / (25 + 8)),
        (2, 2, (0.5 * 1 / 2) ** 2, (5 - 8) / (5 + 8)),
        (1, 0, 0, (4 - 8) / (4 + 8)),
        (10, math.inf, 0, (25 - 8) / (25 + 8)),
    ],
)
def test_child_gain_by_hand(place, cost, quality, diversity):
    # The individuals' mean distance to each other is 8/3.
    population, gain = population_of([0, 1, 4], [1, 2, 3]), ChildGain()
    assert gain.after(population, gain.before(population, child_at(place, cost))) == approx(
        (quality, diversity)
    )


@pytest.mark.parametrize(
    ("theta", "child", "places"),
    [
        (math.pi / 2, (9, 0), [0, 1, 5, 9]),  # the worst goes
        (math.pi / 2, (9, 8), [0, 1, 5, 20]),  # and that may be the child
        (0, (9, 8), [0, 9, 5, 20]),  # of the closest pair, the one that is not the best
        (1.0, (50, 0), [0, 50, 5, 20]),  # cost weighs 0.41, so crowding still counts for more
        (1.11, (5.5, 2.5), [0, 1, 5.5, 20]),  # poor and crowded, though neither the worst nor alone in that
    ],
)
def test_replacement_by_angle(theta, child, places):
    population = population_of([0, 1, 5, 20], [1, 2, 3, 4])
    population.theta = theta
    ReplaceByAngle()(population, child_at(*child))
    assert list(population.rows[:, 0]) == places


@pytest.mark.parametrize(("theta", "places"), [(1.29, [30, 10, 20]), (1.31, [0, 10, 30])])
def test_both_merits_mean_age_below_a_steep_angle_and_cost_above(theta, places):
    population = population_of([0, 10, 20], [1, 2, 3])
    population.theta = theta
    population.ages[:] = 2, 1, 0
    ReplaceByAngle("both")(population, child_at(30, 0))
    assert list(population.rows[:, 0]) == places


def test_by_age_at_a_right_angle_the_oldest_goes():
    population = population_of([0, 1, 5], [1, 2, 3])
    population.theta = math.pi / 2
    for place in (6, 7, 8, 9):
        ReplaceByAngle("age")(population, child_at(place, 99))
    assert list(population.rows[:, 0]) == [9, 7, 8]


@pytest.mark.parametrize("real", [False, True])
def test_the_spacing_stays_true_over_a_run(real):
    problem = cec2005(9, 10) if real else SatProblem(random_formula(50, 260, seed=1))
    operators = paper_operators() if real else crossovers()
    search = evolve(
        problem, operators, budget=400, seed=1, gain=ChildGain(), replacement=ReplaceByAngle()
    ).search
    rows = search.population.rows[:, :50].astype(float)
    expected = cdist(rows, rows) * math.sqrt(12 / 10) / 10 if real else cdist(rows, rows, "cityblock")
    np.fill_diagonal(expected, math.inf)
    assert search.population.spacing() == approx(expected)


def test_the_replacement_is_shown_the_controllers_angle():
    seen = []
    controller = Controller([lambda population, rng: Brood(population.rows[:1])], angle=LinearIncrease())
    options = {"population_size": 1, "replacement": lambda population, brood: seen.append(population.theta)}
    evolve(cec2005(9, 10), controller, budget=4, **options)
    assert seen == approx([math.pi / 8, math.pi / 4, 3 * math.pi / 8])


def test_a_measure_without_distances_is_refused():
    population = Population(object(), Stream(1).random((3, 2)), np.zeros(3))
    with pytest.raises(ValueError, match="distances"):
        ChildGain().before(population, child_at(0, 0))
