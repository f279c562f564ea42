import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

from analysis import Observer
from aos import Controller
from aoslab.cli import main
from ea import Brood, evolve, feasible_first, minimize
from ea.real import ADAPTIVE_DE, Objective
from ea.real.portfolio.quadratic import constrained_step

BOX = [(-3, 3)] * 2
DISC = NonlinearConstraint(lambda x: x[0] ** 2 + x[1] ** 2, -np.inf, 2)


def total(x):
    return x[0] + x[1]


def distance(x):
    return (x[0] - 2) ** 2 + (x[1] - 1) ** 2


@pytest.mark.parametrize(
    ("function", "constraints", "x"),
    [
        (total, DISC, [-1, -1]),
        (total, NonlinearConstraint(DISC.fun, 2, 2), [-1, -1]),
        (total, [DISC, Bounds([0, -np.inf], np.inf)], [0, -math.sqrt(2)]),
        (distance, LinearConstraint([[1, 1]], 1, 1), [1, 0]),
        (distance, LinearConstraint(sparse.csr_array([[1, 1], [1, 0]]), -9, [1, 0.5]), [0.5, 0.5]),
        (distance, {"type": "ineq", "fun": lambda x, top: top - x[0], "args": (1,)}, [1, 1]),
        (distance, LinearConstraint([[1, 1]], -9, 9), [2, 1]),
    ],
)
def test_optima_worked_by_hand(function, constraints, x):
    result = minimize(function, BOX, constraints=constraints, budget=300, seed=1)
    assert result.success and result.maxcv <= 2e-7 and "SQP" in result.operators.index
    assert result.x == pytest.approx(x, abs=1e-5) and result.fun == function(result.x)


def test_an_inequality_is_met_exactly_in_any_way_of_evaluating():
    plain = minimize(total, BOX, constraints=DISC, budget=200, seed=1)
    assert DISC.fun(plain.x) <= 2 and plain.maxcv == 0
    for options in ({"vectorized": True}, {"workers": map}):
        assert minimize(total, BOX, constraints=DISC, budget=200, seed=1, **options).fun == plain.fun
    assert minimize(total, BOX, constraints=DISC, budget=200, seed=1, maximize=True).fun == pytest.approx(2)


def test_whole_coordinates_and_constraints_together():
    result = minimize(
        distance, BOX, constraints=LinearConstraint([[1, 1]], ub=1.5), integrality=[1, 0], budget=800, seed=1
    )
    assert result.fun == pytest.approx(1.25)


def test_constraints_that_cannot_be_met_are_no_success():
    result = minimize(total, BOX, constraints=[DISC, LinearConstraint([[1, 0]], 2, 3)], budget=1500, seed=1)
    # The two violations are equal where x² − 2 = 2 − x.
    assert not result.success and result.maxcv == pytest.approx((5 - math.sqrt(17)) / 2, abs=1e-4)
    assert result.fun == total(result.x) and result.message.startswith("no point met the constraints")
    assert np.isinf(result.trace["best"]).all() and result.trace["violation"].min() == pytest.approx(
        result.maxcv
    )


@pytest.mark.parametrize("is_kept", [False, True])
def test_the_objective_need_not_be_defined_where_the_constraints_are_broken(is_kept):
    gaps = []

    def function(x):
        gaps.append(x[0] - x[1])
        return gaps[-1] - math.log(gaps[-1])

    result = minimize(
        function,
        BOX,
        constraints=LinearConstraint([[1, -1]], 0.01, keep_feasible=is_kept),
        budget=400,
        seed=1,
    )
    assert result.fun == pytest.approx(1) and (min(gaps) >= 0.01) == is_kept
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, constraints=DISC)


@pytest.mark.parametrize(
    ("constraints", "cause"),
    [
        (total, "must be a NonlinearConstraint"),
        (LinearConstraint([[1, 1, 1]], 0, 1), "3 columns for 2"),
        (NonlinearConstraint(total, 1, 0), "lb must not be above"),
        (NonlinearConstraint(total, [0, 0], [1, 1]), "gave 1 values, where 2"),
    ],
)
def test_a_bad_constraint_is_named(constraints, cause):
    with pytest.raises(ValueError, match=cause):
        minimize(total, BOX, constraints=constraints)


def test_a_checkpoint_goes_on_without_evaluating_again_and_knows_its_constraints(tmp_path):
    calls = []

    def counted(x):
        calls.append(x)
        return optimize.rosen(x)

    def run(budget, constraints=DISC, **options):
        return minimize(counted, BOX, constraints=constraints, budget=budget, seed=1, **options)

    run(45, checkpoint=tmp_path / "a")
    resumed = run(600, checkpoint=tmp_path / "a")
    assert len(calls) <= 603 and resumed.trace.equals(run(600).trace)
    for others in (
        (),
        NonlinearConstraint(DISC.fun, -np.inf, 1),
        NonlinearConstraint(lambda x: x[0] + 2, -np.inf, 2),
    ):
        with pytest.raises(ValueError, match="constraints|another objective"):
            run(600, others, checkpoint=tmp_path / "a")


@pytest.mark.parametrize("seed", range(8))
def test_a_quadratic_step_agrees_with_slsqp(seed):
    rng = np.random.default_rng(seed)
    root, gradient, normals = rng.normal(size=(4, 4)), rng.normal(size=4), rng.normal(size=(3, 4))
    hessian, excesses = root @ root.T + np.eye(4), -normals @ rng.uniform(-0.4, 0.4, 4)
    step, multipliers, mended = constrained_step(
        hessian, gradient, normals, excesses, np.outer([-0.5, 0.5], np.ones(4))
    )
    expected = optimize.minimize(
        lambda d: gradient @ d + d @ hessian @ d / 2,
        np.zeros(4),
        bounds=[(-0.5, 0.5)] * 4,
        constraints=LinearConstraint(normals, ub=-excesses),
        tol=1e-12,
    )
    assert step == pytest.approx(expected.x, abs=1e-5) and mended == 1 and multipliers.min() >= 0


def test_evolve_ranks_feasible_points_first_and_nothing_shows_a_rank_for_a_cost():
    observer, controller = Observer(), ADAPTIVE_DE.controller()
    result = evolve(
        Objective(total, BOX, constraints=DISC),
        controller,
        budget=4000,
        seed=1,
        observer=observer,
        **ADAPTIVE_DE.options(),
    )
    assert result.fun == pytest.approx(-2, abs=1e-4) and result.maxcv == 0
    assert (np.isinf(result.trace["cost"]) == (result.trace["violation"] > 0)).all()
    for table in (result.trace, observer.snapshots(), controller.history()):
        numbers = table.select_dtypes("number").to_numpy(float)
        assert abs(numbers[np.isfinite(numbers)]).max() < 1e9


class Knapsack:
    is_constrained = True
    values, weights = np.array([6, 5, 4, 3, 9, 2, 8, 7]), np.array([5, 4, 3, 1, 8, 2, 6, 7])

    def sample(self, n, rng):
        return np.ones((n, 8), int)

    def evaluate(self, rows):
        return feasible_first(-rows @ self.values, rows @ self.weights - 14)


def test_any_representation_can_have_constraints():
    def flip(population, rng):
        return Brood([population.best_row ^ (rng.random(8) < 0.3)])

    controller = Controller([flip])
    result = evolve(Knapsack(), controller, budget=1500, seed=1)
    assert (result.fun, result.maxcv) == (-20, 0) and controller.summary()["gain_per_cost"].max() < 100
    stuck = evolve(Knapsack(), [flip], budget=30, seed=1)
    assert (stuck.fun, stuck.maxcv) == (math.inf, pytest.approx(22))


def test_aos_run_reports_violations(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("limited.py").write_text(
        "from scipy.optimize import LinearConstraint as L\n"
        "def cost(x): return x @ x\n"
        "near, far = L([[1, 1]], 2, 2), L([[1, 1]], 7, 9)\n"
    )
    line = "run problem=function problem.objective=limited.cost problem.bounds=[[-3,3],[-3,3]] budget=400"
    assert main(f"{line} operators=portfolio problem.constraints=limited.near out=near".split()) == 0
    assert main(f"{line} problem.constraints=limited.far out=far".split()) == 0
    near, far = (pd.read_csv(f"{name}/runs.csv").iloc[0] for name in ("near", "far"))
    assert near["best"] == pytest.approx(2, abs=1e-5) and near["maxcv"] <= 2e-7
    assert far["best"] == math.inf and far["maxcv"] == pytest.approx(1, abs=0.3)
    assert "The run found no feasible point" in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(4))
def test_an_equality_under_noise(seed):
    rng, ball = np.random.default_rng(seed), NonlinearConstraint(lambda x: x @ x, 1, 1)
    result = minimize(
        lambda x: x.sum() + 0.01 * rng.normal(), [(-5, 5)] * 3, constraints=ball, budget=1500, seed=seed
    )
    assert result.success and "noisy" in result.message and result.x.sum() < -math.sqrt(3) + 0.03


def test_a_failure_is_blamed_on_its_cause():
    line = LinearConstraint([[1, 1]], 1, 1)
    assert (
        "it raised ValueError"
        in minimize(
            lambda x: x @ np.ones(4), BOX, constraints=NonlinearConstraint(total, 9, 9), budget=60
        ).message
    )
    undefined = NonlinearConstraint(lambda x: math.nan, 0, 1)
    assert (
        "both the objective and the constraints"
        in minimize(total, BOX, constraints=[line, undefined], budget=60).message
    )


def test_an_equality_is_held_on_its_own_scale_and_is_never_kept_feasible():
    line = LinearConstraint([[1, 1]], 2e-9, 2e-9, keep_feasible=True)
    result = minimize(lambda x: 1e18 * x @ x, [(0, 1e-8)] * 2, constraints=line, budget=200, seed=1)
    assert result.success and 1e9 * result.x == pytest.approx([1, 1], abs=1e-3)
