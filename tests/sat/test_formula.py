import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from sat import Formula, random_formula

ROWS = st.lists(
    st.tuples(
        st.lists(st.integers(-6, 6).filter(bool), max_size=5), st.sampled_from([0, 1, 5, 0.25, math.inf])
    )
)


@given(ROWS, st.lists(st.booleans(), min_size=7, max_size=7))
def test_the_formula_and_its_cleaned_form_cost_what_the_false_clauses_weigh(rows, values):
    formula = Formula.from_clauses([clause for clause, _ in rows], [weight for _, weight in rows], 7)
    hard = 1 + sum(weight for _, weight in rows if weight < math.inf)
    expected = sum(
        min(w, hard) for clause, w in rows if not any(values[abs(x) - 1] == (x > 0) for x in clause)
    )
    assert formula.cost(values) == expected

    clean = formula.clauses
    clauses = [clean.literals[a:b].tolist() for a, b in zip(clean.starts, clean.starts[1:], strict=False)]
    false = [not any(values[clean.variables[x >> 1]] != x & 1 for x in clause) for clause in clauses]
    assert clean.constant + clean.weights[false].sum() == expected
    assert all(len({x >> 1 for x in clause}) == len(clause) > 0 for clause in clauses)
    assert set(clean.literals >> 1) == set(range(len(clean.variables)))
    for literal in range(2 * len(clean.variables)):
        listed = clean.occurrences[clean.occurrence_starts[literal] : clean.occurrence_starts[literal + 1]]
        assert listed.tolist() == [number for number, clause in enumerate(clauses) if literal in clause]


@pytest.mark.parametrize(
    "assignment", [[True], [True] * 3, [[True, True]], [1, -2], [0.5, 1], ["0", "1"], None]
)
def test_an_assignment_must_be_one_boolean_for_each_variable(assignment):
    with pytest.raises(ValueError, match="assignment"):
        Formula.from_clauses([[1, -2]]).cost(assignment)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Formula.from_clauses([[1, 0]]),
        lambda: Formula.from_clauses([[1.5]]),
        lambda: Formula.from_clauses([[-3]], n_variables=2),
        lambda: Formula.from_clauses([[1]], [1, 2]),
        lambda: Formula.from_clauses([[1]], [-1]),
        lambda: Formula.from_clauses([[1]], [math.nan]),
        lambda: Formula(1, np.ones(2, np.int32), np.array([0, 3], np.uint32)),
        lambda: Formula(1, np.ones(2, np.int32), np.array([0, 9, 2], np.uint32)),
        lambda: Formula(1, [1], [0, 1]),
        lambda: Formula.from_clauses([[1]]).literals.fill(9),
        lambda: random_formula(2, 5, k=3),
        lambda: random_formula(5, 0),
        lambda: random_formula(5, 10**9),
    ],
)
def test_nothing_that_would_take_a_kernel_out_of_bounds_is_accepted(build):
    with pytest.raises(ValueError):
        build()


def test_random_clauses_are_uniform_over_distinct_variables_and_signs():
    counts = Counter(map(tuple, random_formula(4, 20_000, 3, seed=1).literals.reshape(-1, 3).tolist()))
    assert all(len(set(map(abs, clause))) == 3 for clause in counts)
    assert len(counts) == 4 * 3 * 2 * 2**3
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_seed_fixes_the_random_formula():
    first, again, other = (random_formula(50, 200, seed=seed).literals.tolist() for seed in (1, 1, 2))
    assert first == again != other
