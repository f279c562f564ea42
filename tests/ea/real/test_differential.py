"""The strategies of differential evolution, and the default search that chooses among them."""

import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA

from aos import Controller, Uniform
from aos.randomness import Stream
from ea import Brood, Population, ReplaceParent, ReplaceWorst, Search, SurvivingMovement, evolve
from ea.evolution import run
from ea.real import (
    ADAPTIVE_DE,
    Arithmetic,
    Blend,
    Differential,
    Heuristic,
    InTurn,
    KeepBestChild,
    NonUniformMutation,
    Objective,
    UniformReset,
    cec2005,
    de_operators,
)
from ea.real.operators.differential import STRATEGIES


def population_of(rows, bound=100):
    rows = np.array(rows, float)
    return Population(
        Objective(sum, [(-bound, bound)] * rows.shape[1]), rows, np.arange(len(rows), dtype=float)
    )


@pytest.mark.parametrize(
    ("strategy", "own", "others"),
    [
        ("rand/1", 0, [1, 0.3, -0.3]),
        ("rand/2", 0, [1, 0.3, -0.3, 0.3, -0.3]),
        ("best/1", 0, [0.3, -0.3]),
        ("pbest/1", 0, [0.3, -0.3]),
        ("current-to-pbest/1", 0.7, [0.3, -0.3]),
    ],
)
def test_a_mutant_is_its_formula_over_different_individuals(strategy, own, others):
    """Each individual is an axis of its own, so a child's genes are the weights that they were given."""
    population, operator, rng = population_of(np.eye(7)), Differential(strategy, 0.3, 1), Stream(1)
    for turn in range(70):
        brood = operator(population, rng)
        (weights,), (parent,) = brood.rows, brood.parent
        weights[0] -= {"best/1": 1, "pbest/1": 1, "current-to-pbest/1": 0.3}.get(strategy, 0)
        assert parent == turn % 7 and weights[parent] == approx(own)
        rest = np.delete(weights, parent)
        assert sorted(rest[abs(rest) > 1e-9]) == approx(sorted(others))


def test_current_to_rand_goes_a_uniform_share_of_the_way():
    population, operator, rng = population_of(np.eye(7)), Differential("current-to-rand/1", 2, 1), Stream(1)
    broods = [operator(population, rng) for _ in range(1000)]
    kept = np.array([brood.rows[0, brood.parent[0]] for brood in broods])
    assert np.quantile(kept, [0.1, 0.5, 0.9]) == approx([0.1, 0.5, 0.9], abs=0.05)
    for brood, own in zip(broods, kept, strict=True):
        assert sorted(brood.rows[0]) == approx(sorted([-2, 2, 0, 0, 0, own, 1 - own]))


@pytest.mark.parametrize("strategy", ["pbest/1", "current-to-pbest/1"])
def test_pbest_subtracts_an_individual_that_was_replaced_half_the_time(strategy):
    population, operator, rng = population_of(np.ones((10, 1))), Differential(strategy, 1, 1), Stream(1)
    population.archive()
    ReplaceParent()(population, Brood(np.zeros((10, 1)), range(10), costs=np.zeros(10)))
    assert np.mean([operator(population, rng).rows for _ in range(1000)]) == approx(-0.5, abs=0.05)


@pytest.mark.parametrize(("rate", "changed"), [(0, 1), (0.3, 1 + 0.3 * 19), (1, 20)])
def test_the_crossover_rate_is_the_chance_of_each_further_gene(rate, changed):
    population, rng = population_of(np.random.default_rng(0).random((10, 20))), Stream(1)
    brood = Differential.batch_maker([Differential(CR=rate)])(population, rng, np.zeros(2000, np.int64))
    assert (brood.rows != population.rows[brood.parent]).sum(axis=1).mean() == approx(changed, rel=0.03)


def test_a_gene_that_would_leave_the_box_goes_midway_to_the_bound():
    population, rng = population_of([[0.5]] + [[-1.0], [1.0]] * 4, bound=1), Stream(1)
    broods = [Differential("rand/1", 2, 1)(population, rng) for _ in range(900)][::9]
    assert {brood.rows.item() for brood in broods} == {-1, 1, -0.25, 0.75}


@pytest.mark.parametrize("size", [1, 2, 5, 6])
def test_small_populations_whole_numbers_and_fixed_coordinates_stay_in_bounds(size):
    seen = []
    problem = Objective(lambda x: seen.append(x) or x @ x, [(-3, 3), (2, 2), (0, 1)], integrality=[1, 0, 0])
    options = ADAPTIVE_DE.options() | {"population_size": size}
    evolve(problem, ADAPTIVE_DE.controller(de_operators(STRATEGIES)), budget=333, seed=1, **options)
    whole, fixed, real = np.transpose(seen)
    assert len(seen) == 333 and set(whole) <= set(range(-3, 4)) and set(fixed) == {2}
    assert real.min() >= 0 and real.max() <= 1


class OneByOne(Differential):
    def __call__(self, population, rng):
        return super().__call__(population, rng)


def test_one_kernel_makes_and_credits_a_generation_as_its_operators_would_one_by_one():
    def result(kind):
        pool = [kind(*setting) for setting in itertools.product(STRATEGIES, [0.6], [0, 0.9])]
        controller, broods = Controller(pool, selector=Uniform()), []
        search = Search(cec2005(10), controller, budget=1015, seed=1, **ADAPTIVE_DE.options())
        while asked := search.ask():
            broods.append(len(asked))
            for brood in asked:
                brood.costs = search.problem.evaluate(brood.rows)
            search.tell(asked)
        return search.trace.table(), controller.summary(), max(broods)

    (trace, summary, broods), (slow_trace, slow_summary, slow_broods) = result(Differential), result(OneByOne)
    assert (broods, slow_broods, len(trace)) == (1, 40, 975)
    assert trace["operator"].tolist() == slow_trace["operator"].tolist()
    assert trace["cost"].tolist() == approx(slow_trace["cost"].tolist())
    assert summary[["calls", "successes"]].equals(slow_summary[["calls", "successes"]])
    assert trace["operator"].value_counts().to_dict() == summary["calls"].to_dict()


def test_a_pickled_search_goes_on_as_the_original_does():
    search = Search(cec2005(10), ADAPTIVE_DE.controller(), budget=2000, seed=1, **ADAPTIVE_DE.options())
    run(search, [lambda search: search.evaluations > 900])
    restored = pickle.loads(pickle.dumps(search))
    run(search), run(restored)
    assert restored.trace.table().equals(search.trace.table())


@pytest.mark.parametrize(("function", "ending"), [(9, "-0"), (3, ("-0.95", "-eig"))])
def test_it_finds_the_crossover_that_suits_a_separable_and_a_rotated_function(function, ending):
    controller = ADAPTIVE_DE.controller()
    trace = evolve(cec2005(function), controller, budget=8000, seed=1, **ADAPTIVE_DE.options()).trace
    assert trace["operator"][4000:].str.endswith(ending).mean() > 0.7


def test_an_eigen_crossover_at_a_rate_of_0_steps_along_one_principal_axis_in_units_of_the_box():
    rng, widths = Stream(1), np.array([1, 10, 1e6])
    in_units = rng.normal(size=(30, 3)) @ rng.normal(size=(3, 3)) / 100
    population = Population(Objective(sum, np.outer(widths, [-0.5, 0.5])), in_units * widths, np.zeros(30))
    brood = Differential.batch_maker([Differential(CR=0, eigen=True)])(
        population, rng, np.zeros(90, np.int64)
    )
    steps = PCA().fit(in_units).components_ @ (brood.rows / widths - in_units[brood.parent]).T
    assert ((abs(steps) > 1e-12).sum(axis=0) == 1).all() and (abs(steps) > 1e-12).any(axis=1).all()


@pytest.mark.parametrize("dimension", [4, 201])
def test_at_a_rate_of_1_the_axes_change_nothing(dimension):
    def children(eigen):
        population = population_of(np.random.default_rng(1).random((9, dimension)))
        return Differential(CR=1, eigen=eigen)(population, Stream(1)).rows

    assert children(True) == approx(children(False))


@pytest.mark.parametrize(
    ("operator", "children"),
    [(Arithmetic(0.2), {2, 8}), (Heuristic(0.3), {-3, 3}), (Arithmetic(0.2, rate=0), {0, 10})],
)
def test_in_turn_a_crossover_gives_either_of_its_children_to_each_parent(operator, children):
    population, rng = population_of([[0], [10]]), Stream(1)
    brood = InTurn.batch_maker([InTurn(operator)])(population, rng, np.zeros(40, np.int64))
    assert brood.parent.tolist() == [0, 1] * 20
    assert set(brood.rows[::2, 0].round(9)) == set(brood.rows[1::2, 0].round(9)) == children


def test_in_turn_each_child_comes_from_the_operator_that_was_chosen_for_it():
    population, rng = population_of([[0.0] * 5, [1.0] * 5]), Stream(1)
    population.progress = 0.9
    pool = [InTurn(one) for one in (Blend(0.5), UniformReset(0), NonUniformMutation(1))]
    brood = InTurn.batch_maker(pool)(population, rng, np.arange(900) % 3)
    blended, moves = brood.rows[::3], abs(brood.rows - population.rows[brood.parent])
    assert [blended.min(), blended.max()] == approx([-0.5, 1.5], abs=0.02)
    assert ((moves[1::3] > 0).sum(axis=1) == 1).all() and moves[1::3].max() > 90
    assert (moves[2::3] > 0).all() and moves[2::3].max() < 0.1


def test_a_batch_passes_by_no_method_of_a_subclass():
    calls = Counter()

    class Learning(Differential):
        def learn(self, brood):
            calls["learn"] += 1

    class Waiting(Differential):
        ready = False

    class Noting(SurvivingMovement):
        def after(self, population, noted):
            calls["after"] += 1
            return super().after(population, noted)

    def trace(pool, **options):
        return evolve(cec2005(9, 10), pool, budget=240, seed=1, **ADAPTIVE_DE.options() | options).trace

    trace([Learning()])
    trace([Differential()], gain=Noting())
    assert calls == {"learn": 200, "after": 200}
    assert set(trace([Differential(), Waiting("best/1")])["operator"]) == {"rand/1-0.5-0.9"}
    with pytest.raises(AttributeError):  # a batch would not notice the change
        Differential().F = 0.9


def test_under_evolves_defaults_a_child_must_beat_its_parent():
    trace = evolve(cec2005(1, 10), de_operators(), budget=1_000, seed=1).trace
    assert trace["mean_cost"].diff().max() < 1e-6


def test_each_child_of_a_batch_is_the_best_of_its_own_brood():
    def costs(replacement):
        options = ADAPTIVE_DE.options() | {"replacement": replacement}
        return evolve(cec2005(1, 10), ADAPTIVE_DE.controller(), budget=400, seed=1, **options).trace["cost"]

    assert costs(KeepBestChild()).equals(costs(ReplaceWorst()))
