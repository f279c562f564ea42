import numpy as np
import pytest

from aos.adapters.rewards import Unit, distance, merits, stride


def column(*costs):
    return np.array(costs, float)[:, None]


def test_with_one_objective_a_child_must_beat_the_member_a_fifth_down_and_a_tie_has_a_fifth():
    members = column(*range(10), np.nan, np.inf)
    assert merits(column(-1, 1, 1.5, 2, 2.5, np.nan), members).tolist() == [1, 0.2, 1, 0.2, 0, 0]


def test_with_several_objectives_it_agrees_with_the_definition_of_dominance():
    def dominates(one, other):
        return all(one <= other) and any(one < other)

    rng, seen = np.random.default_rng(1), set()
    for _ in range(50):
        children, members = rng.integers(5, size=(2, 8, 3)).astype(float)
        expected = [
            any(dominates(child, member) for member in members)
            and not any(all(one <= child) for one in members)
            for child in children
        ]
        assert merits(children, members).tolist() == expected
        seen |= set(expected)
    assert seen == {True, False}


def test_the_first_finite_child_is_ahead():
    assert merits(column(1, np.inf), column(np.inf)).tolist() == [True, False]


def test_constraints_come_first():
    children = np.array([[-9.0, 3], [9, 1], [9, 0], [1, 0]])
    assert merits(children, np.array([[0.0, 2]]), True).tolist() == [0, 1, 1, 1]
    assert merits(children, np.array([[0.0, 2], [5, 0]]), True).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "one, other, expected", [("abcd", "abdc", 2), ("abcde", "aXYZde", 3), ("aa", "aaaa", 2), ("", "ab", 2)]
)
def test_places_that_differ(one, other, expected):
    assert distance(one, other, False) == distance(other, one, False) == expected


def test_a_stride_is_from_the_nearest_input():
    assert stride([3.0, 4.0], [[0.0, 0.0], [30.0, 40.0]], True) == 5
    assert stride([1] * 16, [[0] * 16], False) == 2
    assert stride([np.nan], [[0.0]], True) == 0


def test_the_unit_follows_shrinking_strides_and_lets_a_leap_count():
    unit = Unit()
    assert unit.scaled(np.array([1.0, 0, 100])) == pytest.approx([0.1, 0, 10])
    for _ in range(60):
        unit.scaled(np.array([1e-6]))
    assert unit.scaled(np.array([1e-6] * 99 + [1e-4]))[[0, -1]] == pytest.approx([1, 100], rel=0.02)
