import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import gmean

from analysis import Observer
from analysis.observer.spaces import space_for
from ea import Brood, evolve

seeds = st.integers(0, 10**6)


def squared(positions, distance=None, categories=()):
    space = space_for(distance, categories)
    distances, unit = space.distances(space.rows(positions), len(positions))
    return distances * unit**2


def snapshots_of(positions, costs, **options):
    observer = Observer(20, seed=1, **options)
    observer.observe(positions, costs)
    return observer.snapshots()


@given(seeds, st.integers(1, 12))
def test_numbers_are_stretched_to_the_geometric_mean_of_their_ranges(seed, genes):
    rows = np.random.default_rng(seed).normal(size=(6, genes)) * 10.0 ** np.arange(genes)
    stretched = rows / np.ptp(rows, axis=0) * gmean(np.ptp(rows, axis=0))
    assert squared(rows) == pytest.approx(cdist(stretched, stretched, "sqeuclidean"))


@given(seeds, st.booleans())
def test_no_genes_unit_or_origin_changes_a_snapshot(seed, is_rounded):
    rng = np.random.default_rng(seed)
    positions = rng.normal(size=(200, 4)).cumsum(axis=0)
    positions[:50, 0] = 1.0  # a gene that starts to vary late
    positions, costs = positions.round() if is_rounded else positions, rng.random(200)
    plain = snapshots_of(positions, costs)
    other = snapshots_of(positions * 10.0 ** rng.integers(-6, 7, 4) + [0, 0, 0, 1e-4], costs)
    other["spread"] *= plain["spread"][0] / other["spread"][0]
    # Among whole numbers, rounding breaks ties in k-means and in the signs.
    columns = ["pull", "novelty", "spread", "locality", "remoteness"] if is_rounded else plain.columns
    pd.testing.assert_frame_equal(plain[columns], other[columns], atol=1e-6)


@given(seeds, st.integers(3, 12))
def test_permutations_differ_by_their_broken_links(seed, items):
    rng = np.random.default_rng(seed)
    orders = np.array([10 + rng.permutation(items) for _ in range(12)])
    links = [set(map(frozenset, itertools.pairwise(["start", *order, "end"]))) for order in orders]
    assert squared(orders).tolist() == [[len(one - other) for other in links] for one in links]


def test_a_reversed_stretch_is_a_small_step_whatever_the_items_are():
    assert squared([list("abcdefg"), list("afedcbg")])[0, 1] == 2


def test_categories_differ_or_not_and_weigh_as_much_as_a_whole_range():
    assert squared([[1, 7], [2, 7], [9, 0]], "categories")[0].tolist() == [0, 1, 2]
    assert squared([["a", "b"], ["c", "b"], ["d", "a"]])[0].tolist() == [0, 1, 2]
    for mixed, options in (
        ([["a", 0], ["b", 0], ["a", 4]], {}),
        ([[5, 0], [9, 0], [5, 4]], {"categories": [0]}),
    ):
        assert squared(mixed, **options)[0].tolist() == pytest.approx([0, 16, 16])


def test_rows_that_are_no_permutations_are_refused_as_such():
    with pytest.raises(ValueError, match="same items"):
        squared([[0, 1], [1, 1]], "permutation")


def test_a_distance_function_takes_any_objects_and_sees_them_as_they_were():
    positions, costs = np.random.default_rng(1).random((60, 3)), np.arange(60.0) % 7
    observer, reused = Observer(20, seed=1, distance=lambda a, b: np.linalg.norm(a["x"] - b["x"])), {}
    for position, cost in zip(positions, costs, strict=True):
        reused["x"] = position
        observer.observe([reused], [cost])
    pd.testing.assert_frame_equal(observer.snapshots(), snapshots_of(positions, costs, distance="euclidean"))


class FirstGeneCounts:
    def __init__(self):
        self.diversity = self

    def sample(self, n, rng):
        return np.column_stack([np.zeros(n), rng.random(n)])

    def evaluate(self, rows):
        return rows[:, 1]

    def level(self, rows):
        return 0.5

    def distances(self, rows, row):
        return abs(rows[:, 0] - row[0])


@pytest.mark.parametrize("distance", [None, "scaled"])
def test_a_search_hands_over_its_problems_distance_unless_the_observer_has_one(distance):
    problem, observer = FirstGeneCounts(), Observer(distance=distance)
    evolve(problem, [lambda _, rng: Brood(problem.sample(1, rng))], budget=200, seed=1, observer=observer)
    assert pickle.loads(pickle.dumps(observer)).snapshots()["spread"].any() == bool(distance)
