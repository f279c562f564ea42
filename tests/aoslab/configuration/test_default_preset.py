"""Every kind of angle steers the default preset."""

import numpy as np
import pytest

from aoslab.configuration.composition import compose
from aoslab.experiment import build
from aoslab.results import ResultFolder
from ea import evolve
from ea.real import ADAPTIVE_DE, cec2005

each_problem = pytest.mark.parametrize("problem", ["random_sat", "cec2005"])


def diversity(problem, *overrides, seed=1):
    config = compose([f"problem={problem}", "observer=none", "target=null", *overrides])
    return build(config).evolve(seed).trace.diversity


@each_problem
def test_diversity_swings_with_the_epochs(problem):
    epochs = np.array_split(diversity(problem, "angle=always_moving").to_numpy(), 6)
    assert (np.diff([epoch[-500:].mean() for epoch in epochs]) * [-1, 1, -1, 1, -1] > 0.4).all()


@each_problem
def test_reactive_goes_back_and_forth_between_its_marks(problem):
    levels = diversity(problem, "angle=reactive").to_numpy()
    sides = np.sign(levels[(levels < 0.2) | (levels > 0.8)] - 0.5)
    assert np.count_nonzero(np.diff(sides)) > 6


@each_problem
def test_track_widens_a_population_again_long_after_it_has_converged(problem):
    targets = [0.85, 0.25, 0.25, 0.85, 0.85, 0.25]
    levels = diversity(problem, "angle=track", f"angle.target={targets}")
    gaps = levels - np.interp(np.linspace(0, 5, len(levels)), range(6), targets)
    assert np.sqrt((gaps[500:].rolling(100).mean() ** 2).mean()) < 0.03


def mean_best(*overrides):
    config = compose(["observer=none", *overrides])
    return np.mean([build(config).evolve(seed).fun for seed in range(3)])


def test_on_a_formula_it_leaves_far_fewer_false_clauses_than_uniform_choice():
    assert mean_best() < 0.6 * min(
        mean_best("selector=uniform"), mean_best("preset=compass", "selector=uniform")
    )


def test_far_from_any_solution_it_still_selects():
    crowded = "problem.variables=100", "problem.clauses=1000", "budget=3000"
    assert mean_best(*crowded) < 1.15 * mean_best(*crowded, "preset=compass", "angle.theta=pi/2")


def test_it_keeps_hard_clauses_that_many_soft_ones_pull_against(tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "independent-set.wcnf"
    edges = [f"h -{a + 1} -{b + 1} 0\n" for a, b in (rng.choice(80, 2, replace=False) for _ in range(400))]
    path.write_text("".join(edges) + "".join(f"1 {v} 0\n" for v in range(1, 81)))
    assert mean_best("problem=dimacs", f"problem.path={path}", "budget=3000") < 65


def test_on_vectors_it_is_the_recipe_that_python_has():
    problem = cec2005(9)
    in_python = evolve(problem, ADAPTIVE_DE.controller(), budget=2000, seed=1, **ADAPTIVE_DE.options())
    assert build(compose(["problem=cec2005", "budget=2000"])).evolve(1).trace.equals(in_python.trace)


def test_on_a_rotated_function_choosing_ends_far_below_uniform_choice():
    line = "problem=cec2005", "problem.function=3", "budget=20000"
    assert mean_best(*line) + 450 < 0.01 * (mean_best(*line, "selector=uniform") + 450)


@pytest.mark.parametrize(("pool", "restarts"), [("de", True), ("[rand/1-0.5-0.9]", True), ("real", False)])
def test_only_differential_evolution_restarts(pool, restarts):
    assert compose(["problem=cec2005", f"operators={pool}"])["replacement"]["restart"] is restarts


def test_on_vectors_a_lower_fixed_angle_keeps_more_diversity():
    levels = [
        np.mean(
            [
                diversity("cec2005", f"angle.theta={theta}", "budget=5000", seed=seed).mean()
                for seed in range(8)
            ]
        )
        for theta in ("0", "pi/4", "pi/2")
    ]
    assert levels == sorted(levels, reverse=True)


@pytest.mark.parametrize(
    ("line", "population", "offspring", "gain"),
    [
        ("", 4, 1, "repairs"),
        ("angle=always_moving", 30, 1, "repairs"),
        ("angle=guided", 30, 1, "repairs"),
        ("problem=cec2005 population=12", 12, 12, "movement"),
        ("problem=cec2005 offspring=1", 40, 1, "movement"),
        ("problem=cec2005 operators=real", 40, 40, "movement"),
        ("problem=cec2005 angle=track", 30, 1, "child"),
        ("problem=cec2005 operators=portfolio", 20, 1, "milestones"),
        ("problem=cec2005 operators=generational", 100, 1, "population_change"),
        ("problem=cec2005 preset=compass", 30, 1, "population_change"),
    ],
)
def test_what_the_preset_brings(line, population, offspring, gain):
    config = compose(line.split())
    assert (config["population"], config["offspring"], config["choices"]["gain"]) == (
        population,
        offspring,
        gain,
    )
    assert build(config).evolve(1, budget=150).nfev == 150


def test_strategies_are_named_one_by_one_beside_other_operators(run):
    run("problem=bbob selector=uniform operators=[rand/2-0.4-1-eig,Current-to-rand/1-.7-0.5,mine.renew]")
    labels = set(ResultFolder("out").table("traces", 1)["operator"])
    assert labels == {"rand/2-0.4-1-eig", "current-to-rand/1-0.7-0.5", "renew"}


def test_patience_ends_a_run_of_the_command(run):
    run("budget=null patience=50")
    trace = ResultFolder("out").table("traces", 1)
    assert trace["evaluation"].iloc[-1] - trace["evaluation"][trace["best"].idxmin()] == 50
