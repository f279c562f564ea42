import copy
import pickle
import random
import warnings
from functools import partial

import numpy as np
import pytest
from deap import algorithms, base, creator, tools
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.crossover import Crossover
from pymoo.core.mixed import MixedVariableDuplicateElimination, MixedVariableGA, MixedVariableMating
from pymoo.core.mutation import Mutation
from pymoo.core.problem import ElementwiseProblem
from pymoo.core.repair import Repair
from pymoo.core.variable import Choice, Real
from pymoo.operators.crossover.dex import DEX
from pymoo.operators.crossover.pcx import PCX
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.mutation.rm import ChoiceRandomMutation
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from aos import Fixed, LinearIncrease, Track, Uniform
from aos.adapters.deap import AdaptiveOperator, passing_credit
from aos.adapters.pymoo import AdaptiveCrossover, AdaptiveMutation


class Scatter(Mutation):
    def _do(self, problem, X, random_state, **kwargs):
        return random_state.uniform(problem.xl, problem.xu, X.shape)


class Copy(Crossover):
    def __init__(self, n_parents=2):
        super().__init__(n_parents, 2, prob=1.0)

    def _do(self, problem, X, **kwargs):
        return X


def solve(algorithm, problem="sphere", generations=30, seed=1):
    return minimize(get_problem(problem), algorithm, ("n_gen", generations), seed=seed)


@pytest.mark.parametrize(("algorithm", "problem"), [(GA, "sphere"), (NSGA2, "zdt1"), (GA, "g1")])
def test_pymoo_learns_to_avoid_a_useless_mutation(algorithm, problem):
    result = solve(algorithm(pop_size=30, mutation=AdaptiveMutation([PM(), Scatter()])), problem, 120)
    history = result.algorithm.mating.mutation.controller.history().query("operator == 'PM'")
    assert history["step"].max() >= 118 * 30 and history["share"].tail(len(history) // 2).mean() > 0.8


def moead(**operators):
    shares = np.linspace(0, 1, 20)
    return MOEAD(np.column_stack([shares, 1 - shares]), 5, **operators)


@pytest.mark.parametrize("seed", [1, 6])  # with 6, the tiny mutation has the first successes
def test_moead_learns_too_and_takes_a_horizon(seed):
    mutation = AdaptiveMutation([PM(), PM(eta=1e5)])
    # Not DEX, which repairs its children without the seed.
    crossover = AdaptiveCrossover([SBX(), PCX()], angle=LinearIncrease(), horizon=2 * 49 * 20)
    mating = solve(moead(mutation=mutation, crossover=crossover), "zdt1", 50, seed).algorithm.mating
    calls = mating.mutation.summary()["calls"]
    assert calls["PM"] > 2 * calls["PM #2"] > 0
    assert mating.crossover.summary()["successes"].min() > 0
    assert mating.crossover.controller.theta == pytest.approx(np.pi / 4, abs=0.01)


def test_crossovers_of_other_shapes_give_each_mating_the_same_number_of_children():
    class First(Crossover):
        def _do(self, problem, X, **kwargs):
            assert len(X) == self.n_parents
            return X[:1]

    algorithm = solve(GA(pop_size=6), generations=1).algorithm
    matings, parents = np.arange(6).reshape(2, 3), algorithm.pop.get("X")
    for first in (First(3, 1, prob=1.0), First(2, 1, prob=1.0)):
        crossover = AdaptiveCrossover([first, Copy(), First(3, 1, prob=1.0)], seed=1)
        assert (crossover.n_parents, crossover.n_offsprings) == (3, 2)
        for _ in range(5):
            children = crossover.do(algorithm.problem, algorithm.pop, matings, algorithm=algorithm)
            assert np.array_equal(children.get("X"), parents[[0, 3, 1, 4]])


def test_sbx_pcx_and_de_share_a_pool():
    result = solve(GA(pop_size=30, crossover=AdaptiveCrossover([SBX(), PCX(), DEX()])))
    assert result.algorithm.mating.crossover.summary()["successes"].min() > 0


def test_prob_takes_the_place_of_each_operators_own_and_leaves_yours_alone():
    algorithm, own = solve(GA(pop_size=400), generations=1).algorithm, Scatter(prob=0.5)
    mutation, pop = AdaptiveMutation([own], prob=0.25), algorithm.pop
    children = mutation.do(
        algorithm.problem, pop, False, algorithm=algorithm, random_state=np.random.default_rng(1)
    )
    assert (children.get("X") != pop.get("X")).any(axis=1).mean() == pytest.approx(0.25, abs=0.06)
    assert own.prob.value == 0.5


class Copying(Repair):
    def __init__(self, change):
        super().__init__()
        self.change = change

    def do(self, problem, pop, **kwargs):
        return type(pop).new(X=pop.get("X") * self.change)


def test_children_that_come_back_as_copies_are_credited_as_if_they_had_not():
    plain, copied = (
        solve(GA(pop_size=30, mutation=AdaptiveMutation([PM(), Scatter()]), repair=repair))
        for repair in (None, Copying(1.0))
    )
    assert copied.algorithm.mating.mutation.summary().equals(plain.algorithm.mating.mutation.summary())


def test_pymoo_says_once_that_changed_copies_cannot_be_credited():
    with pytest.warns(UserWarning, match="AdaptiveMutation cannot credit its operators") as said:
        solve(GA(pop_size=30, mutation=AdaptiveMutation([PM(), Scatter()]), repair=Copying(0.999)))
    assert len(said) == 1


def test_mixed_variables_are_credited():
    class Bowl(ElementwiseProblem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = sum(x[name] ** 2 for name in "abcdef") + (x["one"] != "p") + (x["two"] != "q")

    choices = {name: Choice(options=list("pqrs")) for name in ("one", "two")}
    problem = Bowl(vars={name: Real(bounds=(-5, 5)) for name in "abcdef"} | choices)
    mutations = {
        Real: AdaptiveMutation([PM(), PM(eta=1e5)], selector=Uniform()),
        Choice: AdaptiveMutation([ChoiceRandomMutation()]),
    }
    mating = MixedVariableMating(mutation=mutations, eliminate_duplicates=MixedVariableDuplicateElimination())
    with warnings.catch_warnings(action="error"):
        result = minimize(problem, MixedVariableGA(30, mating=mating), ("n_gen", 40), seed=1)
    table = result.algorithm.mating.mutation[Real].summary()
    assert table["successes"].min() > 30 and table["gain_per_cost"]["PM"] > table["gain_per_cost"]["PM #2"]


def test_a_schedule_follows_pymoos_own_progress():
    result = solve(
        GA(pop_size=40, mutation=AdaptiveMutation([PM(), Scatter()], angle=LinearIncrease())), generations=20
    )
    assert result.algorithm.mating.mutation.controller.theta == pytest.approx(np.pi / 2 * 19 / 20)


@pytest.mark.parametrize("theta, favoured", [(0, "Scatter"), (np.pi / 2, "PM")])
def test_the_angle_steers_between_large_steps_and_good_ones(theta, favoured):
    result = solve(GA(pop_size=30, mutation=AdaptiveMutation([PM(), Scatter()], angle=Fixed(theta))))
    assert result.algorithm.mating.mutation.summary()["calls"].idxmax() == favoured


def test_pymoo_counts_discarded_duplicates_as_failures():
    result = solve(GA(pop_size=30, crossover=AdaptiveCrossover([Copy(), SBX()]), mutation=Mutation()))
    summary = result.algorithm.mating.crossover.controller.summary()
    assert summary["successes"]["Copy"] == 0 < summary["calls"]["Copy"] < summary["calls"]["SBX"] / 2


def test_pymoo_children_come_in_the_order_of_a_plain_crossover():
    algorithm = solve(GA(pop_size=10), generations=1).algorithm
    matings = np.arange(10).reshape(5, 2)
    plain, adaptive = (
        crossover.do(algorithm.problem, algorithm.pop, matings, algorithm=algorithm).get("X")
        for crossover in (Copy(), AdaptiveCrossover([Copy(), Copy()]))
    )
    assert np.array_equal(plain, adaptive)


def test_the_seed_of_pymoo_repeats_the_run_with_both_operators():
    mutation = AdaptiveMutation([PM(), Scatter()])  # pymoo's GaussianMutation repairs without the seed
    algorithm = GA(pop_size=20, crossover=AdaptiveCrossover([SBX(eta=2), SBX(eta=30)]), mutation=mutation)
    first, again, other = (solve(algorithm, generations=8, seed=seed).pop.get("X") for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: AdaptiveMutation([SBX()]), "Mutation"),
        (lambda: AdaptiveMutation([PM()], prob=2), "prob"),
        (lambda: solve(moead(mutation=AdaptiveMutation([PM()], angle=LinearIncrease())), "zdt1"), "horizon="),
        (lambda: AdaptiveOperator([tools.mutInversion], angle=LinearIncrease()), "horizon="),
        (lambda: evolve(AdaptiveOperator([lambda one: one]), PLUS), "<lambda> must return a tuple"),
        (lambda: evolve(AdaptiveOperator([lambda one: None]), PLUS), "<lambda> must return a tuple"),
        (lambda: AdaptiveOperator(["mutGaussian"]), "function"),
    ],
)
def test_what_cannot_work_is_refused(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()


def gaussian(sigma):
    mutation = partial(tools.mutGaussian, mu=0, sigma=sigma, indpb=0.3)
    mutation.label = str(sigma)
    return mutation


def evolve(mutation, loop, weights=(-1.0,), mate=None, seed=1):
    """The lowest sum of squares in the last population."""
    random.seed(seed)
    fitness = type("Fitness", (base.Fitness,), {"weights": weights})
    individual = creator.MetaCreator("Individual", list, {"fitness": fitness})
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda x: tuple(-weight * np.dot(x, x) for weight in weights))
    toolbox.register("select", tools.selTournament, tournsize=6)
    toolbox.register("mate", mate or partial(tools.cxUniform, indpb=0.5))
    toolbox.register("mutate", mutation)
    population = [individual(random.uniform(-5, 5) for _ in range(10)) for _ in range(20)]
    loop(population, toolbox, ngen=50, verbose=False)
    return min(np.dot(x, x) for x in population)


PLUS = partial(algorithms.eaMuPlusLambda, mu=20, lambda_=20, cxpb=0.2, mutpb=0.8)
SIMPLE = partial(algorithms.eaSimple, cxpb=0.5, mutpb=0.8)
ALWAYS_CROSSED = partial(algorithms.eaSimple, cxpb=1.0, mutpb=0.8)


@pytest.mark.parametrize("loop", [PLUS, SIMPLE, ALWAYS_CROSSED])
@pytest.mark.parametrize("weights", [(-1.0,), (1.0,), (1.0, -1.0)])
def test_deap_learns_to_avoid_a_useless_mutation(loop, weights):
    evolve(mutation := AdaptiveOperator([gaussian(0.1), gaussian(1_000)]), loop, weights)
    calls = mutation.controller.summary()["calls"]
    assert calls.sum() > 700 and calls["0.1"] > 2 * calls["1000"]


@pytest.mark.parametrize("loop", [PLUS, SIMPLE])
def test_deap_learns_of_crossovers_too(loop):
    def explode(first, second):
        first[0] = second[0] = 1e6
        return first, second

    evolve(gaussian(0.1), loop, mate=(mate := AdaptiveOperator([tools.cxTwoPoint, explode])))
    summary = mate.controller.summary()
    assert summary["successes"]["explode"] == 0 < summary["successes"]["cxTwoPoint"]
    assert summary["calls"].idxmax() == "cxTwoPoint"


def test_deap_ends_lower_than_with_uniform_choice():
    def final(**parts):
        steps = [gaussian(sigma) for sigma in (100, 10, 0.5, 0.1, 1e-4, 1e-6)]
        return np.median([evolve(AdaptiveOperator(steps, **parts), PLUS, seed=seed) for seed in range(5)])

    assert final() < final(selector=Uniform())


def test_the_seed_of_deap_repeats_the_run():
    first, again, other = (
        evolve(AdaptiveOperator([gaussian(1), gaussian(0.1)]), PLUS, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other


def copying(individual):
    return (type(individual)(gene + random.gauss(0, 0.1) for gene in individual),)


def explode(first, second):
    first[0] = second[0] = 1e6
    return first, second


ALWAYS_MUTATED = partial(algorithms.eaSimple, cxpb=0.9, mutpb=1.0)


@pytest.mark.parametrize("wrap", [passing_credit, lambda mutation: AdaptiveOperator([mutation])])
def test_credit_passes_through_a_later_operator_that_returns_a_new_individual(wrap):
    with warnings.catch_warnings(action="error"):
        evolve(wrap(copying), ALWAYS_MUTATED, mate=(mate := AdaptiveOperator([tools.cxTwoPoint, explode])))
    successes = mate.summary()["successes"]
    assert successes["explode"] == 0 < successes["cxTwoPoint"]


def test_without_that_deap_says_so_once_and_keeps_no_children():
    with pytest.warns(UserWarning, match="passing_credit") as said:
        evolve(copying, ALWAYS_MUTATED, mate=(mate := AdaptiveOperator([tools.cxTwoPoint, tools.cxOnePoint])))
    assert len(said) == 1 and len(mate._tries) < 50 < 400 < mate.summary()["calls"].sum()


creator.create("TwoCosts", base.Fitness, weights=(-1.0, -1.0))
creator.create("Constrained", base.ConstrainedFitness, weights=(-1.0,))
creator.create("Listed", list, fitness=creator.TwoCosts)


def halve(individual):
    individual[0] /= 2
    return (individual,)


def test_passing_credit_never_gives_two_individuals_one_fitness():
    given = creator.Listed([1.0])
    (child,) = passing_credit(copying)(given)
    child.fitness.values = 1, 2
    assert not given.fitness.valid


def halve_inside(individual):
    individual[0][0] /= 2
    return (individual,)


def drop_largest(individual):
    individual.remove(max(individual))
    return (individual,)


@pytest.mark.parametrize(
    "kind, genes, mutation, cost",
    [
        (list, [64.0], halve, sum),
        (np.ndarray, [64.0], halve, sum),
        (list, [[64.0]], halve_inside, lambda one: one[0][0]),
        (list, range(30), drop_largest, sum),
        (set, range(30), drop_largest, sum),
    ],
)
def test_any_kind_of_individual_earns_by_dominating_with_a_tie_in_one_objective(kind, genes, mutation, cost):
    kind = creator.class_replacers.get(kind, kind)
    individual = creator.MetaCreator("One", kind, {"fitness": creator.TwoCosts})(copy.deepcopy(genes))
    adapter = AdaptiveOperator([mutation])
    for _ in range(21):
        individual.fitness.values = cost(individual), 7
        (individual,) = adapter(individual)
    assert adapter.summary()["successes"].sum() == 20


def test_a_constrained_fitness_earns_by_fewer_violations_and_then_by_cost():
    individual = creator.MetaCreator("One", list, {"fitness": creator.Constrained})([64.0])
    adapter = AdaptiveOperator([halve])
    outcomes = [(True, True), (True, False), (False, True), 5.0, 4.0, (True, False), 9.0]
    for outcome in outcomes:
        if isinstance(outcome, float):
            individual.fitness.values = (outcome,)
        else:
            individual.fitness.constraint_violation = outcome
        (individual,) = adapter(individual)
    assert adapter.summary().iloc[0][["calls", "successes"]].tolist() == [6, 5]  # one of them by a tie


def test_an_adapter_can_be_pickled_in_a_checkpoint():
    adapter, individual = AdaptiveOperator([halve]), creator.Listed([64.0])
    for _ in range(5):
        individual.fitness.values = individual[0], 7
        adapter, (individual,) = pickle.loads(pickle.dumps((adapter, adapter(individual))))
    assert adapter.summary()["successes"].sum() == 4


def test_a_schedule_follows_deaps_generations():
    evolve(
        mutation := AdaptiveOperator([gaussian(0.1), gaussian(1)], angle=LinearIncrease(), horizon=100),
        SIMPLE,
    )
    assert mutation.controller.theta == pytest.approx(np.pi / 4, abs=0.06)


@pytest.mark.parametrize("target", [0.1, 0.25])
def test_track_holds_the_spread_of_deaps_parents(target):
    spreads = []

    def loop(population, toolbox, **options):
        toolbox.register("select", select_and_measure)
        algorithms.eaSimple(population * 3, toolbox, cxpb=0.0, mutpb=1.0, ngen=200, verbose=False)

    def select_and_measure(population, count):
        chosen = tools.selTournament(population, count, 3)
        spreads.append(np.linalg.norm(np.array(chosen) - np.roll(chosen, 1, axis=0), axis=1).mean())
        return chosen

    evolve(AdaptiveOperator([gaussian(0.05), gaussian(1.5)], angle=Track(target)), loop)
    assert np.mean(spreads[80:]) / spreads[0] == pytest.approx(target, rel=0.3)


def test_a_partial_is_named_by_its_function_and_short_arguments():
    pool = [partial(tools.mutFlipBit, indpb=0.1), partial(tools.mutGaussian, sigma=list(range(99)))]
    assert list(AdaptiveOperator(pool).summary().index) == ["mutFlipBit(indpb=0.1)", "mutGaussian"]
