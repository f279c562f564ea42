"""Wide bounds, noise, repeated points, many coordinates, and a SciPy user's call."""

import math

import numpy as np
import pytest
from scipy.optimize import Bounds, rosen

from ea import minimize
from ea.real import CMAES, DifferentialEvolution
from ea.real.minimize import memory

BOX = [(-5, 5)] * 3


def sphere(x):
    return float((x - 1) @ (x - 1))


def spied(function):
    def spy(x):
        spy.points.append(x.copy())
        return function(x)

    spy.points = []
    return spy


def noisy(function, seed, deviation=1.0):
    rng = np.random.default_rng(seed)
    return lambda x: function(x) + deviation * rng.normal()


@pytest.mark.parametrize(
    "bounds",
    [
        [(-1e6, 1e6)] * 3,
        [(-1e308, 1e308)] * 3,
        [(None, None), (0, math.inf), (-2, 2)],
        Bounds([-np.inf] * 3, 9),
        None,
    ],
)
def test_wide_bounds_cost_little_more_than_a_box_that_fits(bounds):
    def evaluations(bounds):
        results = [minimize(rosen, bounds, x0=[0, 0, 0], target=1e-8, seed=seed) for seed in range(3)]
        assert all(result.success for result in results)
        return sum(result.nfev for result in results)

    assert evaluations(bounds) < 2 * evaluations(BOX)


@pytest.mark.parametrize(
    ("unit", "x0", "width"), [(1e-9, 3e-9, 1e-2), (1e7, 0, math.inf), (1e7, 0, 1e8), (1, None, 1e6)]
)
def test_the_search_finds_its_own_scale(unit, x0, width):
    start = None if x0 is None else [x0] * 3
    assert minimize(lambda x: rosen(x / unit), [(-width, width)] * 3, x0=start, target=1e-8, seed=1).success


def test_a_wide_box_is_still_searched_far_from_a_local_minimum_at_x0():
    def two_valleys(x):
        return min(math.log1p(x @ x), math.log1p(sphere(x / 5e5) * 1e4) - 5)

    assert minimize(two_valleys, [(-1e6, 1e6)] * 2, x0=[0, 0], seed=1).fun == pytest.approx(-5)


def test_a_bound_holds_where_the_other_is_missing_and_both_need_x0():
    spy = spied(lambda x: x[0] + (x[1] - 1e4) ** 2)
    result = minimize(spy, [(0.5, None), (None, None)], x0=[3, 0], integrality=[1, 0], budget=3000, seed=1)
    assert result.x == pytest.approx([1, 1e4]) and np.min(spy.points, axis=0)[0] == 1
    with pytest.raises(ValueError, match="Give x0"):
        minimize(sphere, [(0, None)])


@pytest.mark.parametrize("controller", [None, [CMAES(), DifferentialEvolution()]])
def test_under_noise_fun_is_unbiased_and_its_error_is_as_stated(controller):
    results = [minimize(noisy(sphere, s), BOX, budget=1500, seed=s, controller=controller) for s in range(40)]
    z = np.array([(result.fun - sphere(result.x)) / result.fun_error for result in results])
    assert abs(z.mean()) < 0.45 and 0.7 < z.std() < 1.4 and {result.nfev for result in results} == {1500}
    assert np.median([sphere(result.x) for result in results]) < (0.4 if controller else 0.05)
    assert all("noisy" in result.message for result in results)


@pytest.mark.parametrize("budget", [1, 2, 20, 21, 22, 23, 70])
@pytest.mark.parametrize("stated", [None, True])
def test_a_noisy_run_spends_its_budget_exactly(budget, stated):
    spy = spied(noisy(sphere, 1))
    assert minimize(spy, BOX, budget=budget, seed=1, noisy=stated).nfev == len(spy.points) == budget


def test_noise_that_hides_at_first_is_found_and_rounding_is_not_taken_for_it():
    assert (
        "noisy"
        in minimize(noisy(lambda x: sphere(x) ** 9, 1, 1e-3), [(-99, 99)] * 3, budget=2000, seed=1).message
    )
    result = minimize(noisy(lambda x: 7 + sphere(x), 1, 1e-14), BOX, budget=2000, seed=1)
    assert "noisy" not in result.message and sphere(result.x) < 1e-12


def test_slight_noise_does_not_end_the_search_for_other_valleys():
    def rastrigin(x):
        return float(x @ x + 10 * (1 - np.cos(2 * np.pi * x)).sum())

    assert all(minimize(noisy(rastrigin, s, 1e-6), BOX, seed=s).fun < 1e-3 for s in range(3))


def test_a_lucky_value_does_not_reach_a_target():
    result = minimize(noisy(sphere, 1), BOX, budget=3000, target=-1, seed=1)
    assert not result.success and result.trace["cost"].min() < -1


def test_a_noisy_run_against_the_clock_also_measures_afresh():
    result = minimize(noisy(sphere, 1), BOX, time_limit=0.2, seed=1)
    assert abs(result.fun - sphere(result.x)) < 5 * result.fun_error


@pytest.mark.parametrize(
    ("bounds", "whole"), [([(0, 1)] * 20, True), ([(1, 2)] * 2, False), ([(-9, 9)] * 3, [1, 1, 0])]
)
def test_no_point_is_evaluated_twice_and_a_longer_run_begins_alike(bounds, whole):
    spies = [spied(sphere), spied(sphere)]
    for spy, budget in zip(spies, (777, 2000), strict=True):
        result = minimize(spy, bounds, integrality=whole, budget=budget, seed=1, noisy=False)
        assert len(np.unique(np.add(spy.points, 0.0), axis=0)) == len(spy.points) == result.nfev == budget
        assert result.trace["cost"].tolist() == list(map(sphere, spy.points))[-len(result.trace) :]
    assert np.array_equal(spies[0].points, spies[1].points[:777])


def test_a_small_box_ends_the_run_unless_there_is_noise():
    result = minimize(sphere, [(0, 4)] * 2, integrality=True, seed=1)
    assert (result.nfev, result.fun, result.message) == (26, 0, "every point within the bounds was evaluated")
    result = minimize(noisy(sphere, 1), [(0, 1)] * 2, integrality=True, budget=2000, seed=1)
    assert result.nfev == 2000 and result.x.tolist() == [1, 1]


def test_the_memory_agrees_with_a_dict_and_forgets_when_it_is_full(monkeypatch):
    monkeypatch.setattr(memory, "MOST_POINTS", 8192)
    rng, table, known = np.random.default_rng(0), memory.Memory(), {}
    for _ in range(300):
        rows = rng.integers(-12, 12, (rng.integers(1, 200), 3)) * rng.choice([-1.0, 1.0])
        if len(known) + len(rows) > 8192:
            known.clear()
        before = len(known)
        expected = [known.setdefault(tuple(row), len(known)) for row in rows.tolist()]
        places = table.places(rows)
        assert list(range(before, len(known)) if places is None else places) == expected
        table.costs.fromlist([0.0] * (len(known) - before))


def test_thousands_of_coordinates_are_taken_in_blocks():
    result = minimize(sphere, [(-5, 5)] * 1500, budget=25_000, seed=1)
    assert result.fun < 1e-3


def test_scipys_seeds_and_arguments():
    def run(**options):
        return minimize(lambda x, a, b: (x[0] - a) ** 2 + b, BOX, args=np.array([2, 3]), budget=60, **options)

    assert run(rng=5).fun == run(seed=5).fun == pytest.approx(3, abs=0.5)
    for kind in (np.random.default_rng, np.random.RandomState):
        shared = kind(1)
        first, second = run(rng=shared).x, run(rng=shared).x
        assert np.array_equal(first, run(rng=kind(1)).x) and not np.array_equal(first, second)
    assert minimize(sphere, BOX, maxiter=9, popsize=4).nfev == 120
    with pytest.raises(TypeError, match="bugdet"):
        minimize(sphere, BOX, bugdet=5)


def test_init_gives_the_first_points():
    spy, points = spied(sphere), np.random.default_rng(0).uniform(-6, 6, (33, 3))
    minimize(spy, BOX, init=points, x0=[0, 0, 0], budget=40)
    assert np.array_equal(spy.points[:34], [[0, 0, 0], *points.clip(-5, 5)])
    for name, size in (("latinhypercube", 20), ("sobol", 32)):
        minimize(spy := spied(sphere), BOX, init=name, budget=size, seed=1)
        strata = np.sort((np.array(spy.points) + 5) / 10 * size // 1, axis=0)
        assert (strata == np.arange(size)[:, None]).all()


def test_tol_ends_a_run_whose_values_agree_and_running_out_first_is_no_success():
    result = minimize(lambda x: 5 + rosen(x), BOX, tol=1e-6, seed=1)
    energies = result.population_energies
    assert result.success and result.nfev < 3000 and energies.std() <= 1e-6 * energies.mean()
    short = minimize(rosen, BOX, atol=1e-12, budget=100, seed=1)
    assert not short.success and "before the values agreed" in short.message


@pytest.mark.parametrize("limits", [{"budget": 60}, {"budget": 500}, {"budget": 2000, "patience": 200}])
@pytest.mark.parametrize("stated", [None, True])
def test_under_noise_a_short_run_does_not_lose_a_good_x0(limits, stated):
    result = minimize(noisy(rosen, 1, 0.01), [(-5, 5)] * 10, x0=[1] * 10, seed=1, noisy=stated, **limits)
    assert rosen(result.x) < 0.1


def test_a_noisy_run_goes_on_until_fresh_values_are_on_target():
    results = [minimize(noisy(sphere, seed, 3), BOX, target=1, seed=seed) for seed in range(10)]
    assert all(sphere(result.x) < 1.5 and 40 < result.nfev < 20_000 for result in results)
    assert sum(result.success for result in results) >= 7
    rng = np.random.default_rng(2)
    assert not minimize(
        lambda x: float(rng.random() < 0.3), BOX, target=0.1, budget=600, noisy=True, seed=2
    ).success


def test_failures_and_slight_noise_leave_the_usual_pool_at_work():
    rng = np.random.default_rng(0)
    flaky = [
        minimize(lambda x: math.nan if rng.random() < 0.3 else sphere(x), BOX, budget=900, seed=s)
        for s in range(8)
    ]
    assert not any("noisy" in result.message for result in flaky)
    result = minimize(lambda x: rosen(x) * (1 + 1e-7 * rng.normal()), BOX, budget=900, seed=1)
    assert "noisy" in result.message and result.fun < 1e-3


def test_huge_values_are_not_taken_for_violations():
    def shares(scale):
        def rugged(x):
            return scale * (x @ x + 10 * (1 - np.cos(6 * x)).sum())

        return minimize(rugged, BOX * 2, budget=9000, seed=1).operators["evaluations"].tolist()

    assert shares(2.0**400) == shares(1.0)
