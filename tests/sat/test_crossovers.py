"""Every crossover code against a slow reading of its definition, and the counts and entropy that follow."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import aos
from aos.randomness import Stream
from ea import Brood, Population, evolve
from sat import Formula, random_formula, read
from sat.crossovers import PAPER_CODES, Crossover, crossovers
from sat.problem import SatProblem

PREFIXES = [f"{a}{b}" for a in range(5) for b in range(5)] + ["50", "60"]
ALL_CODES = [f"{prefix}{c}{d}" for prefix in PREFIXES for c in range(1, 6) for d in range(1, 6)]


def is_true(literal, values):
    return values.get(abs(literal)) == (literal > 0)


def satisfies(values, clause):
    return any(is_true(literal, values) for literal in clause)


def options(which, clauses):
    """Every list of clauses that a digit may pick: 0 none, 1 all, 2 any one, 3 a shortest, 4 a longest."""
    if which == 0 or not clauses:
        return [[]]
    if which == 1:
        return [clauses]
    size = {3: min, 4: max}[which](map(len, clauses)) if which > 2 else None
    return [[clause] for clause in clauses if size in (None, len(clause))]


def partial_children(code, clauses, weights, a, b):
    """Every way in which the two stages may set variables."""
    first, mend, third, keep = map(int, code)

    def changes(parent, literal):
        after = {**parent, abs(literal): literal > 0}
        return [
            w * (satisfies(after, c) - satisfies(parent, c)) for c, w in zip(clauses, weights, strict=True)
        ]

    def gain(literal):
        return sum(changes(a, literal) + changes(b, literal))

    def breaks(literal):
        return -sum(min(change, 0) for change in changes(a, literal) + changes(b, literal))

    def frequency(literal):
        return sum(literal in clause for clause in clauses)

    def true_in(count):
        return [clause for clause in clauses if satisfies(a, clause) + satisfies(b, clause) == count]

    def with_true(child, literals):
        return {abs(x): x > 0 for x in literals} | child

    def each_best(literals, merit):
        top = max(map(merit, literals), default=None)
        return [[x] for x in literals if merit(x) == top] or [[]]

    def mendings(child, clause):
        if mend == 1 or (mend == 2 and not satisfies(child, clause)):
            return each_best(clause, gain)
        return {3: [clause], 4: each_best(clause, lambda x: -frequency(x))}.get(mend, [[]])

    def keepings(child, clause):
        unset = [x for x in clause if abs(x) not in child and not satisfies(child, clause)]
        if keep == 2:
            return each_best([x for x in unset if is_true(x, a) or is_true(x, b)], lambda x: -breaks(x))
        every = {3: [clause], 4: each_best(unset, lambda x: -frequency(-x)), 5: [[-x for x in clause]]}
        return every.get(keep, [[]])

    start = {v: not a[v] for v in a if a[v] == b[v]} if first == 6 else {}
    for clause in true_in(1) if first == 5 else []:
        parent = a if satisfies(a, clause) else b
        start = with_true(start, [x if is_true(x, parent) else -x for x in clause])
    for to_mend, to_keep in itertools.product(
        options(first if first < 5 else 0, true_in(0)), options(third - 1, true_in(2))
    ):
        children = [start]
        for choices, clause in [(mendings, c) for c in to_mend] + [(keepings, c) for c in to_keep]:
            children = [
                with_true(child, literals) for child in children for literals in choices(child, clause)
            ]
        yield from children


def check_against_oracle(code, seed):
    rng = Stream(seed)
    clauses = [
        [int(v * rng.choice([-1, 1])) for v in rng.permutation(14)[: rng.integers(1, 5)] + 1]
        for _ in range(20)
    ]
    weights = rng.integers(1, 9, len(clauses)).tolist()
    problem = SatProblem(Formula.from_clauses(clauses, weights))
    rows = problem.sample(2, rng)
    brood = Crossover(code)(Population(problem, rows, problem.evaluate(rows)), rng)
    a, b, child = (dict(enumerate(problem.assignment(row).tolist(), 1)) for row in (*rows, brood.rows[0]))

    assert any(
        all(child[v] == partial[v] if v in partial else child[v] in (a[v], b[v]) for v in used)
        for used in [{abs(x) for clause in clauses for x in clause}]
        for partial in partial_children(code, clauses, weights, a, b)
    )
    assert list(brood.rows[0, problem.n_genes :]) == [sum(is_true(x, child) for x in c) for c in clauses]
    assert brood.costs[0] == sum(w for c, w in zip(clauses, weights, strict=True) if not satisfies(child, c))


def test_every_code_agrees_with_the_oracle():
    for seed, code in enumerate(ALL_CODES):
        check_against_oracle(code, seed)


@pytest.mark.parametrize("code", PAPER_CODES)
@settings(max_examples=15)
@given(seed=st.integers(0, 2**32))
def test_the_papers_codes_agree_with_the_oracle(code, seed):
    check_against_oracle(code, seed)


def test_unset_variables_come_from_either_parent_by_a_fair_coin():
    problem, rng = SatProblem(random_formula(200, 2000, seed=1)), Stream(1)
    rows = problem.prepare(np.array([[0] * 200, [1] * 200]))
    population = Population(problem, rows, problem.evaluate(rows))
    children = np.array([Crossover("0011")(population, rng).rows[0, :200] for _ in range(400)])
    assert abs(children.mean(axis=0) - 0.5).max() < 0.1
    assert abs(np.corrcoef(children.T) - np.eye(200)).max() < 0.25


@pytest.mark.parametrize("code", [35, "35", "0010", "5111", "7011", "1161", "11111", None])
def test_other_codes_are_refused(code):
    with pytest.raises(ValueError, match="no crossover code"):
        Crossover(code)


@pytest.mark.parametrize(
    "formula",
    [
        random_formula(40, 170, seed=2),
        Formula.from_clauses([[1, 1, -2], [3, -3], [], [-1, 5], [2], [-5, -2]], n_variables=9),
        Formula.from_clauses([range(1, 257), *([v] for v in range(1, 257))]),
        Formula.from_clauses([[1, 2], [-1], [-2], [3]], weights=[float("inf"), 0.25, 0.5, 0]),
        Formula.from_clauses([[1, -1], []]),
    ],
    ids=["random", "untidy", "256 true literals", "weighted", "nothing to search"],
)
def test_costs_and_entropy_stay_true_over_a_run(formula):
    problem = SatProblem(formula)

    def check(search):
        population = search.population
        assert list(population.costs[-3:]) == [
            formula.cost(problem.assignment(r)) for r in population.rows[-3:]
        ]
        ones = problem.genes(population.rows).mean(axis=0)
        expected = stats.entropy([ones, 1 - ones], base=2).mean() if ones.size else 0
        assert population.diversity == pytest.approx(expected, abs=1e-12)

    controller = aos.Controller(crossovers(), selector=aos.Uniform())
    result = evolve(problem, controller, budget=200, seed=1, population_size=8, callback=check)
    assert result.fun == formula.cost(problem.assignment(result.x))


def test_signed_literals_are_not_taken_for_values():
    with pytest.raises(ValueError, match="signed literals"):
        SatProblem(Formula.from_clauses([[1, 2, 3]])).prepare(np.array([[1, -2, 3]]))


@pytest.mark.parametrize("knows_cost", [False, True])
@pytest.mark.parametrize("whole_row", [False, True])
def test_a_plain_python_operator_need_not_keep_the_counts(whole_row, knows_cost):
    problem = SatProblem(random_formula(30, 120, seed=1))

    def flip(population, rng):
        child = (population.rows if whole_row else problem.genes(population.rows))[[0]]
        child[0, rng.integers(problem.n_genes)] ^= 1
        return Brood(child, costs=problem.evaluate(child) if knows_cost else None)

    population = evolve(problem, [flip, Crossover("1111")], budget=200, seed=1).search.population
    assert list(population.costs) == [problem.formula.cost(problem.assignment(r)) for r in population.rows]


@pytest.mark.parametrize("name", ["random-500", "3bitadd_31", "par16-1-c"])
def test_the_bandit_obeys_both_extreme_angles(data, name):
    problem = SatProblem(read(data / "sat" / f"{name}.cnf"))
    spread, focused = (
        evolve(problem, controller, budget=3000, seed=1).trace
        for theta in (0, "pi/2")
        for controller in [
            aos.Controller(
                crossovers(), selector=aos.DynamicBandit(), impact=aos.MeanImpact(30), angle=aos.Fixed(theta)
            )
        ]
    )
    assert (spread.operator == "6011").mean() > 0.8
    assert spread.diversity.min() > 0.9
    assert focused.diversity[-500:].mean() < 0.15


def test_entropy_swings_with_the_epochs():
    controller = aos.Controller(
        crossovers(), selector=aos.DynamicBandit(), impact=aos.MeanImpact(30), angle=aos.AlwaysMoving()
    )
    trace = evolve(SatProblem(random_formula(500, 2125, seed=1)), controller, budget=10_000, seed=1).trace
    ends = [epoch[-300:].mean() for epoch in np.array_split(trace.diversity.to_numpy(), 6)]
    assert (np.diff(ends) * [-1, 1, -1, 1, -1] > 0.4).all()
