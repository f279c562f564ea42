import itertools
import math

import numpy as np
import pytest
from scipy.optimize import OptimizeResult, differential_evolution, rosen

from aos import AlwaysMoving, Controller, Uniform
from ea import Brood, minimize
from ea.real import cec2005, default_operators

BOX = [(-5, 5)] * 4


def sphere(x, centre=1.0):
    return float((x - centre) @ (x - centre))


class Spy:
    def __init__(self, function=sphere):
        self.function, self.points, self.values = function, [], []

    def __call__(self, x):
        self.points.append(x.copy())
        self.values.append(self.function(x))
        return self.values[-1]


def test_the_result_is_the_best_point_that_was_evaluated():
    spy = Spy(rosen)
    result = minimize(spy, BOX, budget=3000, seed=1)
    assert isinstance(result, OptimizeResult) and result.success
    assert result.fun == min(spy.values) < 1e-10
    assert np.array_equal(result.x, spy.points[np.argmin(spy.values)])
    assert result.trace["cost"].tolist() == spy.values[20:]
    counts = result.operators["evaluations"].to_dict() | {"evaluated again": 2}
    assert counts == result.trace["operator"].value_counts().to_dict()
    assert "BFGS" in repr(result)


@pytest.mark.parametrize("budget", [1, 2, 19, 20, 21, 57, 500])
def test_the_budget_is_spent_exactly(budget):
    spy = Spy()
    assert minimize(spy, BOX, budget=budget, seed=1).nfev == len(spy.values) == budget


def test_a_seed_repeats_and_the_default_controller_is_the_plain_one():
    controller = Controller(default_operators())
    first = minimize(rosen, BOX, budget=1000, seed=3)
    for _ in range(2):
        assert minimize(rosen, BOX, budget=1000, seed=3, controller=controller).trace.equals(first.trace)
    assert not minimize(rosen, BOX, budget=1000, seed=4).trace.equals(first.trace)


def test_the_seed_reaches_the_noise_of_a_built_in_function():
    runs = [minimize(cec2005(4, 2), [(-100, 100)] * 2, budget=100, seed=1) for _ in range(2)]
    assert runs[0].trace.equals(runs[1].trace)


def test_another_selector_takes_effect():
    controller = Controller(default_operators(), selector=Uniform())
    calls = minimize(rosen, BOX, budget=5000, seed=1, controller=controller).operators["calls"]
    assert calls.max() < 1.4 * calls.min()


def test_the_budget_goes_to_the_operator_that_suits_the_function():
    def shares(function):
        problem = cec2005(function, 10, noise=False)
        bounds = np.column_stack([problem.lower, problem.upper])
        runs = [
            minimize(problem, bounds, budget=30_000, target=problem.optimum + 1e-8, seed=s) for s in range(3)
        ]
        assert all(run.success for run in runs)
        return sum(run.operators["evaluations"] for run in runs)

    assert [shares(function).idxmax() for function in (5, 9, 3)] == ["CMA-ES", "DE", "BFGS"]


def test_args_follow_x_and_x0_is_evaluated_first():
    assert minimize(sphere, BOX, (2.5,), budget=500, seed=1).x == pytest.approx([2.5] * 4)
    spy = Spy()
    minimize(spy, BOX, x0=[1, 2, 3, 4], budget=30, seed=1)
    assert spy.points[0].tolist() == [1, 2, 3, 4]


def test_x0_leads_to_a_minimum_that_no_random_start_finds():
    def well(x):
        return -math.exp(-sphere(x, 3.0) / 0.001)

    assert minimize(well, BOX, budget=2000, seed=1).fun > -0.5
    assert minimize(well, BOX, x0=[3.02] * 4, budget=2000, seed=1).fun == pytest.approx(-1)


def test_maximize_mirrors_minimize_in_the_users_sign():
    low = minimize(rosen, BOX, budget=3000, seed=1, target=0.5)
    high = minimize(lambda x: -rosen(x), BOX, budget=3000, seed=1, target=-0.5, maximize=True)
    assert (high.fun, high.nfev) == (-low.fun, low.nfev)
    assert high.trace["best"].equals(-low.trace["best"])
    assert np.array_equal(high.population_energies, -low.population_energies)


def test_a_target_stops_the_run_and_a_missed_one_is_no_success():
    reached = minimize(sphere, BOX, budget=5000, target=1e-6, seed=1)
    assert reached.success and reached.fun <= 1e-6 and reached.nfev < 500
    missed = minimize(sphere, BOX, budget=200, target=-1, seed=1)
    assert not missed.success and "before the target" in missed.message


def test_patience_counts_evaluations_since_the_last_improvement():
    spy = Spy(lambda x: max(sphere(x), 1.0))
    result = minimize(spy, BOX, budget=5000, patience=300, seed=1)
    assert 300 <= result.nfev - np.argmin(spy.values) <= 350
    assert "300" in result.message


def test_a_time_limit_stops_inside_a_brood(monkeypatch):
    spy = Spy()
    monkeypatch.setattr("ea.stop.running_time", lambda: len(spy.values))  # each evaluation takes a second
    for limit in (7, 23):
        spy.values.clear()
        result = minimize(spy, BOX, time_limit=limit, seed=1)
        assert (result.nfev, result.fun, result.message) == (
            limit,
            min(spy.values),
            "the time limit was reached",
        )


def stop_by_returning(intermediate_result):
    return intermediate_result.nit == 3


def stop_by_raising(*, intermediate_result):
    if intermediate_result.nit == 3:
        raise StopIteration


@pytest.mark.parametrize("callback", [stop_by_returning, stop_by_raising])
def test_a_callback_stops_the_run_as_it_stops_scipys(callback):
    ours = minimize(rosen, BOX, callback=callback, seed=1)
    theirs = differential_evolution(rosen, BOX, callback=callback, polish=False)
    assert (ours.nit, ours.success, ours.message) == (theirs.nit, theirs.success, theirs.message)


def test_a_callback_sees_the_best_so_far_in_either_form_and_cannot_harm_it():
    seen, old_style = [], []

    def new(intermediate_result):
        seen.append((intermediate_result.x.tolist(), intermediate_result.fun))
        intermediate_result.x[:] = intermediate_result.population[:] = 0

    result = minimize(rosen, BOX, budget=300, seed=1, callback=new)
    minimize(rosen, BOX, budget=300, seed=1, callback=lambda xk, convergence: old_style.append(xk.tolist()))
    assert len(seen) == result.nit and seen[-1] == (result.x.tolist(), result.fun)
    assert [x for x, _ in seen] == old_style


def test_an_observer_sees_every_point_and_changes_nothing():
    class Watcher(list):
        def observe(self, positions, costs):
            self.extend(costs.tolist())

    spy, watcher = Spy(), Watcher()
    watched = minimize(spy, BOX, budget=300, seed=1, observer=watcher)
    assert watcher == spy.values
    assert watched.trace.equals(minimize(sphere, BOX, budget=300, seed=1).trace)


@pytest.mark.parametrize("dimension", [1, 2, 100, 1000])
def test_it_works_from_one_to_a_thousand_dimensions(dimension):
    result = minimize(sphere, [(-5, 5)] * dimension, budget=500 + 20 * dimension, target=1e-8, seed=1)
    assert result.success


def test_ranges_may_differ_by_many_orders_of_magnitude():
    scales = 10.0 ** np.array([-12, -4, 4, 12])
    result = minimize(lambda x: rosen(x / scales), np.outer(scales, [-5, 5]), budget=3000, seed=1)
    assert result.x / scales == pytest.approx(np.ones(4), rel=1e-6)


def test_noisy_and_stepped_functions_are_minimised():
    rng = np.random.default_rng(1)
    noisy = minimize(lambda x: sphere(x) + 0.01 * rng.normal(), BOX, budget=4000, seed=1)
    assert sphere(noisy.x) < 0.02
    assert minimize(lambda x: np.floor(10 * abs(x - 1)).sum(), BOX, budget=3000, seed=1).fun == 0


@pytest.mark.parametrize("integrality", [True, [True, False, True, False], [1, 0, 0, 0]])
def test_integer_coordinates_are_whole_and_optimal(integrality):
    centre, whole = np.array([1.3, -2.2, 40.6, 9.9]), np.broadcast_to(integrality, 4).astype(bool)
    spy = Spy(lambda x: sphere(x, centre))
    result = minimize(
        spy, [(-5.5, 5.5), (-9, 9), (0, 100), (0, 9.95)], integrality=integrality, budget=4000, seed=1
    )
    assert result.x == pytest.approx(np.where(whole, [1, -2, 41, 9], centre), abs=1e-5)
    assert not np.any(np.array(spy.points)[:, whole] % 1)


def test_a_users_operator_earns_a_share_if_it_helps():
    def towards_needle(population, rng):
        return Brood([3 + (population.best_row - 3) * 0.7])

    def needle(x):
        return min(1.0 + sphere(x) / 1000, 100 * sphere(x, 3.0) ** 0.5)

    def jump(population, rng):
        return Brood([3 + rng.normal(size=4) * 1e-3])

    assert minimize(needle, BOX, budget=600, seed=1).fun >= 1
    result = minimize(
        needle, BOX, budget=600, seed=1, controller=[*default_operators(), jump, towards_needle]
    )
    assert result.fun < 1e-10
    assert result.operators["successes"].idxmax() == "towards_needle"


def test_tiny_records_and_blind_guesses_get_little_of_the_budget():
    steps = itertools.count(1)

    def creep(population, rng):
        return Brood([[next(steps), *population.best_row[1:]]])

    def guess(population, rng):
        return Brood(population.problem.sample(1, rng))

    def slope(x):  # every creeping step is a record
        return sphere(x[1:]) - 1e-9 * x[0] * (x[0] % 1 == 0 and x[0] < 1e6)

    pool = [*default_operators(), creep, guess]
    shares = minimize(slope, [(0.5, 1e6), *BOX], budget=10_000, seed=1, controller=pool).operators["share"]
    assert shares["creep"] < 0.1 and shares["guess"] < 0.02


@pytest.mark.parametrize(
    "options",
    [
        *({"budget": value} for value in (0, -1, 2.5, "10", math.inf)),
        *({"x0": value} for value in ([1, 2], [0, 0, 0, 6], [0, 0, 0, math.nan], "best")),
        *({"workers": value} for value in (0, -2, 1.5, "2")),
        *({"callback": value} for value in (1, lambda result: None)),
        *({"integrality": value} for value in ([True, False], [0, 2, 3, 1], "yes")),
        {"seed": -1},
        {"args": 3},
        {"noisy": "yes"},
        {"tol": -1},
        {"rng": 1, "seed": 1},
        {"maxiter": 5, "budget": 5},
        *({"init": value} for value in ("best", [[1, 2]], [[0, 0, 0, math.nan]])),
        *({name: 0} for name in ("strategy", "mutation", "recombination", "polish", "disp", "updating")),
        {"target": math.nan},
        {"patience": 0},
        {"time_limit": 0},
        {"maximize": "no"},
        {"vectorized": "no"},
        {"checkpoint": True},
        {"observer": "kmeans"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_bad_keyword_is_refused_by_name_before_any_evaluation(options):
    spy = Spy()
    with pytest.raises(ValueError, match=next(iter(options))):
        minimize(spy, BOX, **options)
    assert not spy.values


def test_an_angle_is_refused_rather_than_ignored():
    with pytest.raises(ValueError, match="angle"):
        minimize(sphere, BOX, controller=Controller(default_operators(), angle=AlwaysMoving()))


def test_a_whole_number_at_its_best_does_not_stall_the_other_coordinates():
    centre, bounds = np.array([1.3, -2.2, 40.6, 9.9]), [(-5, 5), (-9, 9), (0, 100), (0, 10)]
    for seed in range(20):
        result = minimize(sphere, bounds, args=(centre,), integrality=[1, 0, 0, 0], budget=1000, seed=seed)
        assert result.x == pytest.approx([1, -2.2, 40.6, 9.9], abs=1e-5)
