"""The loop, on a user's own representation: permutations."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import aos
import ea.trace
from aos.randomness import Stream
from ea import (
    Brood,
    NewRecord,
    Population,
    PopulationChange,
    ReplaceAll,
    ReplaceOldest,
    ReplaceParent,
    ReplaceWorst,
    Search,
    Trace,
    evolve,
    select,
)


class Sorting:
    """The cost of a permutation is the distance of its items from their places."""

    def __init__(self):
        self.seen = []

    def sample(self, n, rng):
        return np.array([rng.permutation(12) for _ in range(n)])

    def evaluate(self, rows):
        costs = abs(rows - np.arange(12)).sum(axis=1).tolist()
        self.seen += costs
        return costs


def swap(population, rng):
    parent = select(population, rng)
    child, places = population.rows[[parent]], rng.integers(12, size=2)
    child[0, places] = child[0, places[::-1]]
    return Brood(child, parent)


def shuffle_three(population, rng):
    return Brood(population.problem.sample(3, rng), parent=[0, 1, 2])


class Range:
    def level(self, rows):
        return float(np.ptp(rows))


class Numbers:
    diversity = Range()


def population_of(*costs):
    costs = np.array(costs, float)
    return Population(Numbers(), costs[:, None].copy(), costs)


def brood_of(*costs, parent=None):
    costs = np.array(costs, float)
    return Brood(costs[:, None].copy(), parent, costs=costs)


def test_evolve_solves_a_users_problem_and_favours_the_useful_operator():
    controller = aos.Controller([swap, shuffle_three])
    result = evolve(Sorting(), controller, budget=6000, seed=1, replacement=ReplaceWorst(), target=0)
    assert result.fun == 0 and list(result.x) == list(range(12)) and result.nfev < 6000
    assert controller.summary().cost_share["swap"] > 0.7


@pytest.mark.parametrize("offspring", [1, 7])
@pytest.mark.parametrize("budget", [5, 30, 31, 101, 102])
def test_the_budget_is_spent_exactly(budget, offspring):
    problem = Sorting()
    result = evolve(problem, [shuffle_three], budget=budget, offspring=offspring, seed=1)
    assert len(problem.seen) == result.nfev == budget
    assert result.fun == min(problem.seen)
    assert len(result.trace) == max(budget - 30, 0)


def test_the_trace_tells_of_each_child_across_chunks(monkeypatch):
    monkeypatch.setattr(ea.trace, "CHUNK_ROWS", 50)
    problem, means = Sorting(), {}
    controller = aos.Controller([swap, shuffle_three], selector=aos.Uniform(), angle=aos.LinearIncrease())

    def watch(search):
        means[search.evaluations] = search.population.costs.mean()

    trace = evolve(problem, controller, budget=400, seed=1, callback=watch).trace
    assert list(trace.evaluation) == list(range(31, 401))
    assert list(trace.cost) == problem.seen[30:]
    assert list(trace.best) == list(np.minimum.accumulate(problem.seen))[30:]
    swaps = trace[trace.operator == "swap"]
    assert len(swaps) == controller.summary().calls["swap"]
    assert list(swaps.angle) == approx(list((swaps.evaluation - 1) / 400 * math.pi / 2))
    assert list(swaps.mean_cost) == approx([means[evaluation] for evaluation in swaps.evaluation])


def test_a_long_trace_is_thinned_in_memory_and_whole_in_a_sink(monkeypatch):
    monkeypatch.setattr(ea.trace, "CHUNK_ROWS", 50)
    chunks = []
    evolve(Sorting(), [swap], budget=1003, seed=1, trace=Trace(chunks.append))
    whole = pd.concat(chunks).set_index("evaluation")
    thinned = evolve(Sorting(), [swap], budget=1003, seed=1, trace=Trace(most_rows=200)).trace.set_index(
        "evaluation"
    )
    assert len(whole) == 973
    assert list(thinned.index) == [*range(32, 1003, 8), 1003]
    pd.testing.assert_frame_equal(thinned, whole.loc[thinned.index])


def test_a_seed_repeats_exactly_and_another_does_not():
    first, again, other = (
        evolve(Sorting(), [swap, shuffle_three], budget=500, seed=s).trace for s in (1, 1, 2)
    )
    assert first.equals(again) and not first.equals(other)


def test_a_controllers_own_seed_wins_over_the_runs():
    def choices(run_seed, own_seed):
        controller = aos.Controller([swap, shuffle_three], selector=aos.Uniform(), seed=own_seed)
        return list(evolve(Sorting(), controller, budget=200, seed=run_seed).trace.operator)

    assert choices(1, 7) == choices(2, 7)
    assert choices(1, None) != choices(2, None)


def test_an_observer_sees_every_individual_in_order():
    class Recorder(list):
        def observe(self, positions, costs):
            self.extend(costs)

    problem, recorder = Sorting(), Recorder()
    evolve(problem, [swap, shuffle_three], budget=100, seed=1, observer=recorder)
    assert recorder == problem.seen


def test_a_pickled_search_goes_on_exactly():
    search = evolve(
        Sorting(), [swap, shuffle_three], budget=600, seed=1, callback=lambda s: s.evaluations > 99
    ).search
    twin = pickle.loads(pickle.dumps(search))
    for each in (search, twin):
        ea.evolution.run(each)
    assert twin.evaluations == 600 and twin.trace.table().equals(search.trace.table())


def test_a_batch_passes_over_an_operator_that_waits_for_its_costs():
    class Waiting:
        ready, learnt = True, 0

        def __call__(self, population, rng):
            assert self.ready
            self.ready = False
            return swap(population, rng)

        def learn(self, brood):
            self.ready, self.learnt = True, self.learnt + len(brood.costs)

    waiting = Waiting()
    trace = evolve(Sorting(), [waiting, swap], budget=200, offspring=5, seed=1).trace
    assert waiting.learnt == (trace.operator == "Waiting").sum() > 0
    assert evolve(Sorting(), [Waiting()], budget=50, offspring=5).nfev == 50


def test_operators_may_come_and_go_during_a_run():
    def change_pool(search):
        if search.evaluations == 50:
            search.controller.add(shuffle_three)
            search.controller.remove(swap)

    trace = evolve(Sorting(), [swap], budget=80, seed=1, callback=change_pool).trace
    assert list(trace.operator) == ["swap"] * 20 + ["shuffle_three"] * 30


def test_nan_costs_count_as_worst_and_are_counted():
    class Patchy(Sorting):
        def evaluate(self, rows):
            return np.where(rows[:, 0] % 2, math.nan, super().evaluate(rows))

    result = evolve(Patchy(), [swap, shuffle_three], budget=500, seed=1)
    assert result.x[0] % 2 == 0 and np.isfinite(result.trace.mean_cost).all()
    assert result.search.failures > np.isinf(result.trace.cost).sum() > 0
    assert np.isfinite(result.search.controller.history().credit).all()


def test_a_time_limit_ends_a_run_with_no_budget_and_drives_its_progress():
    evolve(Sorting(), [swap], budget=40)
    result = evolve(Sorting(), [swap], budget=None, time_limit=0.2)
    assert 0 < result.search.population.progress < 1


@pytest.mark.parametrize(
    ("replacement", "brood", "expected"),
    [
        (ReplaceOldest(), brood_of(9, 8, 7, 6), [6, 8, 7]),
        (ReplaceOldest(), brood_of(9, 8), [9, 8, 1]),
        (ReplaceWorst(), brood_of(9, 2, 2.5), [2.5, 2, 1]),
        (ReplaceParent(), brood_of(2, 2, parent=[2, 0]), [2, 5, 1]),
        (ReplaceParent(), brood_of(4, parent=1), [3, 4, 1]),
        (ReplaceAll(), brood_of(7, 8, 9), [7, 8, 9]),
        (ReplaceAll(), brood_of(7), [7, 5, 1]),
    ],
)
def test_replacements(replacement, brood, expected):
    population = population_of(3, 5, 1)
    replacement(population, brood)
    assert list(population.costs) == list(population.rows[:, 0]) == expected


@pytest.mark.parametrize(
    ("gain", "child", "expected"),
    [
        (PopulationChange(), 0, (1, 1)),
        (PopulationChange(), 9, (-2, 4)),
        (NewRecord(), 0.5, (1, 0)),
        (NewRecord(), 1, (0, 0)),
    ],
)
def test_gains(gain, child, expected):
    population, brood = population_of(3, 5, 1), brood_of(child)
    noted = gain.before(population, brood)
    ReplaceOldest()(population, brood)
    population.settle(brood.rows, brood.costs)
    assert gain.after(population, noted) == approx(expected)


def test_the_mean_cost_leaves_failures_out_and_does_not_overflow():
    assert population_of(1, math.inf, 3).mean_cost == 2
    assert population_of(1.5e308, math.inf, 1.5e308).mean_cost == approx(1.5e308)


@pytest.mark.parametrize(
    ("size", "other_than", "expected"),
    [
        (1, -1, [1 / 3] * 3),
        (2, -1, [3 / 9, 1 / 9, 5 / 9]),
        (3, -1, [7 / 27, 1 / 27, 19 / 27]),
        (2, 0, [0, 0.25, 0.75]),
    ],
)
def test_tournaments_are_won_as_often_as_counting_says(size, other_than, expected):
    population, rng = population_of(3, 5, 1), Stream(1)
    winners = [select(population, rng, size, other_than) for _ in range(10_000)]
    assert np.bincount(winners) / 10_000 == approx(expected, abs=0.015)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 0}, "budget"),
        ({"budget": None}, "nothing would end"),
        ({"population_size": 0}, "population_size"),
        ({"controller": ["swap"]}, "cannot be the operator"),
        ({"controller": [lambda population, rng: population.rows[:1]]}, "must return Brood"),
        ({"controller": [lambda population, rng: Brood(population.rows[0])]}, "a row for each child"),
        ({"controller": [lambda population, rng: Brood(population.rows[:2], costs=[1])]}, "one cost each"),
        (
            {
                "controller": [lambda population, rng: Brood(population.rows[:1])],
                "replacement": ReplaceParent(),
            },
            "parent=",
        ),
        ({"controller": [lambda population, rng: Brood([[1]])]}, r"a brood needs rows of shape \(12,\)"),
        ({"controller": [lambda population, rng: Brood(population.rows[:1] + 0.5)]}, "cannot hold"),
        ({"initial": list(range(12))}, "initial needs rows"),
        ({"initial": np.full((1, 12), 0.5)}, "cannot hold"),
        ({"replacement": lambda population, brood: population.replace_all(brood.rows, [1, 2])}, "one cost"),
        ({"replacement": lambda population, brood: population.replace_all(brood.rows[:0], [])}, "one row"),
        ({"problem": type("Measured", (Sorting,), {"diversity": np.ptp})()}, "no level method"),
        ({"problem": object()}, "sample or evaluate"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        evolve(**{"problem": Sorting(), "controller": [swap], "budget": 50, **options})


def test_the_first_population_starts_with_the_given_rows():
    [brood] = Search(Sorting(), [swap], budget=50, initial=np.arange(12)[None]).ask()
    assert list(brood.rows[0]) == list(range(12)) and len(brood.rows) == 30


@pytest.mark.parametrize("replacement", [ReplaceWorst(), ReplaceParent()])
def test_a_child_that_ties_enters_so_that_a_plateau_can_be_crossed(replacement):
    population = population_of(3, 5, 1)
    replacement(population, Brood(np.array([[77.0]]), parent=1, costs=np.array([5.0])))
    assert list(population.rows[:, 0]) == [3, 77, 1]


def test_a_brood_costs_its_number_of_children_unless_it_states_its_work():
    def dear(population, rng):
        return Brood(population.rows[:1], work=7)

    controller = aos.Controller([swap, shuffle_three, dear], selector=aos.Uniform())
    search = Search(problem := Sorting(), controller, budget=None, offspring=40, seed=1)
    for _ in range(2):
        broods = search.ask()
        for brood in broods:
            brood.costs = problem.evaluate(brood.rows)
        search.tell(broods)
    work = controller.summary()["calls"].to_numpy() * [1, 3, 7]
    assert work.all() and controller.summary()["cost_share"].to_numpy() == approx(work / work.sum())


def test_an_operator_does_not_learn_from_a_brood_that_the_budget_cut():
    sizes = []

    def three(population, rng):
        return shuffle_three(population, rng)

    three.learn = lambda brood: sizes.append(len(brood.costs))
    assert evolve(Sorting(), [three], budget=37).nfev == 37 and sizes == [3, 3]


def test_a_child_is_evaluated_as_the_population_will_hold_it():
    class Squares:
        def sample(self, n, rng):
            return rng.random((n, 1), np.float32)

        def evaluate(self, rows):
            return rows[:, 0].astype(float)

    def shrink(population, rng):
        return Brood(population.rows[:1].astype(float) / 3)

    population = evolve(Squares(), [shrink], budget=40, seed=1).search.population
    assert list(population.costs) == list(population.rows[:, 0])


def test_the_oldest_go_in_turn_whatever_the_sizes_of_the_broods():
    population, entered = population_of(0, 1, 2, 3, 4), list(range(5))
    for size in (2, 2, 2, 1, 3, 5, 7, 1):
        newcomers = range(len(entered), len(entered) + size)
        entered += newcomers
        ReplaceOldest()(population, brood_of(*newcomers))
        assert sorted(population.costs) == sorted(population.rows[:, 0]) == entered[-5:]


def test_a_brood_may_be_a_view_of_the_population():
    def copy_two(population, rng):
        return Brood(population.rows[:2][::-1])

    problem = Sorting()
    result = evolve(problem, [copy_two], budget=5, population_size=3, seed=1, replacement=ReplaceOldest())
    assert result.search.population.costs.tolist() == problem.evaluate(result.search.population.rows)


def test_a_replacement_with_a_memory_starts_each_run_afresh():
    class Counting:
        def reset(self):
            self.broods = 0

        def __call__(self, population, brood):
            self.broods += 1

    replacement = Counting()
    for _ in range(2):
        evolve(Sorting(), [swap], budget=50, replacement=replacement)
    assert replacement.broods == 20


def test_a_trace_refuses_a_second_run():
    trace = Trace()
    evolve(Sorting(), [swap], budget=50, trace=trace)
    with pytest.raises(ValueError, match="another run"):
        evolve(Sorting(), [swap], budget=50, trace=trace)


def test_each_child_of_a_batch_keeps_the_angle_that_it_was_made_under():
    made, replaced = [], []

    def operator(population, rng):
        made.append(population.theta)
        return Brood(population.problem.sample(1, rng))

    controller = aos.Controller([operator], angle=aos.LinearIncrease())
    options = {"offspring": 10, "replacement": lambda population, brood: replaced.append(population.theta)}
    trace = evolve(Sorting(), controller, budget=100, **options).trace
    assert trace["angle"].tolist() == made == replaced == approx(np.arange(30, 100) / 100 * math.pi / 2)
