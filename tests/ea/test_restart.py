"""A population that has become one point is drawn anew."""

import numpy as np
import pytest

from ea import ReplaceParent, Search, evolve
from ea.real import ADAPTIVE_DE, Differential, Objective

BOX = [(-5, 5)] * 2


def two_valleys(x):
    """A wide valley whose floor is 1, and a narrow one whose floor is 0."""
    return min(1 + x @ x, 30 * (x - 3) @ (x - 3))


def adaptive_de(function, budget, seed=1, **options):
    options = ADAPTIVE_DE.options() | options
    return evolve(Objective(function, BOX), ADAPTIVE_DE.controller(), budget=budget, seed=seed, **options)


def collapsed(budget=None, **options):
    """A search whose whole first population is the point (1, 1)."""
    options = {"population_size": 4, "initial": np.ones((4, 2)), "seed": 1} | options
    search = Search(
        Objective(sum, BOX),
        [Differential()],
        budget=budget,
        replacement=ReplaceParent(restart=True),
        **options,
    )
    tell(search, search.ask())
    return search


def tell(search, broods):
    for brood in broods:
        brood.costs = search.problem.evaluate(brood.rows)
    search.tell(broods)


def test_restarts_find_the_valley_that_a_single_descent_misses():
    def found(**options):
        return sum(
            adaptive_de(two_valleys, 200_000, seed, target=0.5, **options).fun < 1 for seed in range(4)
        )

    assert found() >= 3 and found(replacement=ReplaceParent()) <= 1


def test_the_best_the_budget_and_the_trace_count_every_population():
    seen = []
    result = adaptive_de(lambda x: seen.append(1 + x @ x) or seen[-1], 12_345)
    restarts, trace = result.search.restarts, result.trace
    assert restarts >= 2 and result.nfev == len(seen) == 12_345
    assert result.fun == min(seen) == 1 + result.x @ result.x
    assert len(trace) == 12_345 - 40 * (1 + restarts)
    assert np.array_equal(trace["cost"], np.array(seen)[trace["evaluation"] - 1])
    assert np.array_equal(trace["best"], np.minimum.accumulate(seen)[trace["evaluation"] - 1])


def test_rounding_errors_in_the_objective_do_not_hold_a_restart_back():
    errors = np.random.default_rng(0)
    assert adaptive_de(lambda x: 1 + x @ x + 1e-13 * errors.random(), 12_345).search.restarts >= 2


def test_a_wide_population_on_a_plateau_goes_on():
    assert adaptive_de(lambda x: 1.0, 400).search.restarts == 0


def test_the_new_population_is_random_and_may_hold_a_new_best():
    search = collapsed(population_size=20, initial=np.ones((20, 2)))
    (brood,) = search.ask()
    assert search.ask() == [] and len(np.unique(brood.rows)) == 40
    tell(search, [brood])
    assert search.population.best_cost == brood.rows.sum(axis=1).min() < 2
    assert (search.restarts, search.best_found_at) == (1, 40) and search.population.diversity > 0.5


@pytest.mark.parametrize("options", [{"budget": 8}, {"population_size": 1}])
def test_there_is_no_restart_without_room_for_a_child_or_for_a_single_individual(options):
    search = collapsed(**options)
    tell(search, search.ask())
    assert search.restarts == 0 and len(search.trace.table()) == 1


def test_a_restart_waits_for_children_that_are_still_out():
    search = collapsed(initial=[[1, 1]] * 3 + [[2, 2]])
    out = search.ask()
    search.population.fill(np.ones(2), 2.0)
    search.population.settle(search.population.rows, search.population.costs)
    assert len(search.ask()[0].rows) == 1
    tell(search, out)
    assert search.restarts == 0 and search.evaluations == 5
