import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import entropy, rankdata
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import mutual_info_score

from analysis import Observer, dependencies
from analysis.observer.clustering import converge, k_means
from analysis.observer.distances import squared_distances
from aos.randomness import Stream
from ea import ReplaceAll, evolve
from ea.real import Generation, cec2005

seeds = st.integers(0, 10**6)


def rastrigin(x):
    return (x * x - 10 * np.cos(2 * np.pi * x) + 10).sum(axis=1)


def snapshots_of(positions, costs, **options):
    observer = Observer(**{"seed": 1, **options})
    observer.observe(positions, costs)
    return observer.snapshots()


def random_search(size=300, seed=0):
    positions = np.random.default_rng(seed).uniform(-5, 5, (size, 10))
    return positions, rastrigin(positions)


def oracle_bins(values):
    values = np.asarray(values, float)
    return np.minimum(9, 10 * (values - values.min()) // (np.ptp(values) or 1)).astype(int)


def oracle_dependency(hits, feature):
    activity, binned = (np.repeat(oracle_bins(values), hits) for values in (hits, feature))
    uncertainty = entropy(np.bincount(activity))
    return mutual_info_score(activity, binned) / uncertainty if uncertainty else math.nan


def oracle_nodes(positions, costs, labels):
    members = [labels == label for label in np.unique(labels)]
    distance = [np.linalg.norm(positions[m] - positions[m].mean(axis=0), axis=1).mean() for m in members]
    return [m.sum() for m in members], [costs[m].mean() for m in members], distance


def oracle_pull(previous, costs, new):
    ranks = (rankdata(-costs) - 1) / (len(costs) - 1)
    among = cdist(previous, previous) + np.diag(np.full(len(costs), np.inf))
    a, b = (np.mean([ranks[row == row.min()].mean() for row in d]) for d in (cdist(new, previous), among))
    return 2 * (a - b)


def test_dependencies_by_hand():
    # Hits fall in two bins of weights 1/4 and 3/4. Fitness tells them apart, and distance does not.
    assert dependencies([1, 1, 3, 3], [0, 0, 9, 9], [1, 2, 1, 2]) == pytest.approx((1, 0))


@given(seeds, st.integers(1, 25))
def test_dependencies_equal_scikit_learns_mutual_information(seed, nodes):
    rng = np.random.default_rng(seed)
    hits, fitness, distance = rng.integers(1, 22, nodes), rng.normal(size=nodes), rng.integers(0, 11, nodes)
    expected = oracle_dependency(hits, fitness), oracle_dependency(hits, distance)
    assert dependencies(hits, fitness, distance) == pytest.approx(expected, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("factor", [0.37, 100, 1e6])
def test_dependencies_do_not_change_with_the_unit_of_hits(factor):
    hits, fitness, distance = np.array([1, 2, 2, 7, 12, 14]), [3, 3, 5, 1, 1, 9], [4, 2, 2, 4, 7, 7]
    assert dependencies(factor * hits, fitness, distance) == pytest.approx(
        dependencies(hits, fitness, distance)
    )


@given(seeds, st.integers(1, 600), st.integers(1, 9), st.sampled_from([2, 3, None]))
def test_squared_distances_equal_scipys(seed, genes, size, values):
    rng, shape = np.random.default_rng(seed), (2 * size, genes)
    rows = rng.integers(values, size=shape, dtype=np.uint8) if values else rng.normal(size=shape)
    distances, unit, _ = squared_distances(rows, size)
    assert distances * unit**2 == pytest.approx(cdist(rows[:size], rows, "sqeuclidean"), rel=1e-12)


def test_dependencies_drop_empty_nodes_and_take_any_float():
    fitness = [-1.7e308, -1.7e308, 1.7e308, 1.7e308, math.nan]
    assert dependencies([1, 1, 3, 3, 0], fitness, [1, 2, 1, 2, math.nan]) == pytest.approx((1, 0))


@pytest.mark.parametrize(
    "features",
    [([1, 2], [1], [1, 2]), ([], [], []), (1, 2, 3), ([-1, 2], [1, 2], [1, 2]), ([1], [math.inf], [1])],
)
def test_dependencies_refuse_what_is_not_a_set_of_nodes(features):
    with pytest.raises(ValueError, match="every node"):
        dependencies(*features)


@pytest.mark.parametrize("genes", [2, 10, 300])
@pytest.mark.parametrize("seed", range(5))
def test_k_means_equals_scikit_learns_from_the_same_start(seed, genes):
    positions = np.random.default_rng(seed).normal(size=(100, genes))
    distances = cdist(positions, positions, "sqeuclidean")
    expected = KMeans(25, init=positions[:25], n_init=1, tol=0).fit_predict(positions)
    assert converge(distances, distances[:25].argmin(axis=0), 25).tolist() == expected.tolist()


def test_k_means_starts_from_individuals_drawn_evenly_without_replacement():
    distances = np.ones((4, 4)) - np.eye(4)
    state = Stream(1).state
    partitions = [k_means(distances, 2, state) for _ in range(3000)]
    # Ties go to the first centre, so the second is alone: individual k is that in k of the six pairs.
    assert np.mean(partitions, axis=0) == pytest.approx(np.arange(4) / 6, abs=0.03)
    assert sorted(k_means(distances, 4, state)) == [0, 1, 2, 3]


def test_twins_among_the_centres_leave_empty_nodes_so_that_a_mutant_is_seldom_a_node():
    positions = np.tile(np.append(np.zeros(80), np.arange(1, 21))[:, None], (200, 1))
    # A quarter of the 20 mutants are drawn. k-means++ would give each of them a node.
    assert snapshots_of(positions, positions[:, 0]).nodes.mean() == pytest.approx(1 + 20 / 4, abs=0.4)


def test_on_rastrigin_fd_exceeds_gd_as_the_paper_found():
    observer = Observer()
    options = {"population_size": 100, "replacement": ReplaceAll(), "observer": observer}
    evolve(cec2005(9, 10), [Generation("Heur-0.2-0.025-4")], budget=100_000, seed=1, **options)
    assert observer.means()["gd"] < observer.means()["fd"] < 0.35


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_equals_the_definitions(seed):
    positions, costs = random_search(200, seed)
    clustering = KMeans(25, n_init=1, random_state=seed)
    snapshot = snapshots_of(positions, costs, clustering=clustering, distance="euclidean").iloc[1]
    previous, new = positions[:100], positions[100:]
    hits, fitness, distance = oracle_nodes(new, costs[100:], clustering.fit_predict(new))
    ranks, among = rankdata(costs[100:]), cdist(new, new, "sqeuclidean")
    leads = [(among[k] - among[k + 1])[k + 2 : k + 10].sum() for k in range(98)]
    expected = {
        "evaluation": 200,
        "fd": oracle_dependency(hits, fitness),
        "gd": oracle_dependency(hits, distance),
        "fitness_entropy": entropy(np.bincount(oracle_bins(fitness), hits), base=2),
        "distance_entropy": entropy(np.bincount(oracle_bins(distance), hits), base=2),
        "pull": oracle_pull(previous, costs[:100], new),
        "spread": np.linalg.norm(new - new.mean(axis=0), axis=1).mean(),
        "novelty": cdist(new, previous).min(axis=1).mean() / np.sort(cdist(previous, previous))[:, 1].mean(),
        "copies": 0,
        "progress": np.sign(costs[:100, None] - costs[100:]).mean(),
        "best": costs.min(),
        "nodes": 25,
        "standing": np.sign(costs[:20, None] - costs[100:]).mean(),
        "excess": np.sort(costs[100:])[50] - costs.min(),
        "locality": np.polyfit(ranks, ranks[np.argsort(among)[:, 1]], 1)[0],
        "attraction": np.cov(np.sign(-np.diff(costs[100:-1])), np.sign(leads), bias=True)[0, 1],
        "remoteness": np.linalg.norm(positions[costs.argmin()] - new.mean(axis=0))
        / new.var(axis=0).sum() ** 0.5,
    }
    assert snapshot[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


@given(seeds, st.integers(1, 200))
def test_pull_averages_ties_and_bits_read_as_numbers_do(seed, genes):
    rng = np.random.default_rng(seed)
    bits, costs = rng.integers(0, 2, (60, genes), np.uint8), rng.integers(0, 4, 60)
    snapshots = snapshots_of(bits, costs, period=20, nodes=5)
    assert snapshots.pull[2] == pytest.approx(oracle_pull(bits[20:40], costs[20:40], bits[40:]), abs=1e-12)
    pd.testing.assert_frame_equal(snapshots, snapshots_of(bits.astype(float), costs, period=20, nodes=5))


def test_bytes_above_one_and_later_floats_are_read_as_numbers():
    positions, costs = random_search()
    positions[:150] = np.round(positions[:150] + 5)
    observer = Observer(seed=1)
    observer.observe(positions[:150].astype(np.uint8), costs[:150])
    observer.observe(positions[150:], costs[150:])
    pd.testing.assert_frame_equal(observer.snapshots(), snapshots_of(positions, costs))


@pytest.mark.parametrize("kind", ["real", "bits"])
def test_random_search_reads_chance_and_no_pull(kind):
    positions, costs = random_search(20_000)
    if kind == "bits":
        positions = np.random.default_rng(0).integers(0, 2, (20_000, 1000), np.uint8)
        costs = positions.sum(axis=1)
    means = snapshots_of(positions, costs).mean()
    assert abs(means.pull) < 0.04
    assert means.fd == pytest.approx(means.fd_chance, abs=0.04)
    assert means.gd == pytest.approx(means.gd_chance, abs=0.05)


def test_a_real_dependency_reads_above_chance():
    sizes = np.tile([2, 6], 12)
    positions = np.repeat(np.arange(24.0), sizes)[:, None]
    (snapshot,) = snapshots_of(positions, -np.repeat(sizes, sizes), period=96).itertuples()
    assert snapshot.fd == pytest.approx(1) and snapshot.fd_chance < 0.15


@pytest.mark.parametrize("clustering", [None, KMeans(25, n_init=1)])
@pytest.mark.parametrize("ulps", [0, 8])
def test_a_collapsed_population_shows_no_structure(ulps, clustering):
    positions, costs = random_search(1)
    noise = 1 + np.random.default_rng(0).integers(-ulps, ulps + 1, (200, 11)) * 2.0**-52
    last = snapshots_of(positions * noise[:, :10], costs * noise[:, 10], clustering=clustering).iloc[1]
    assert last[["fd", "gd", "fd_chance", "gd_chance"]].isna().all()
    assert last[["nodes", "spread", "pull", "copies"]].tolist() == pytest.approx([1, 0, 0, 1], abs=1e-12)


def test_rounding_noise_does_not_split_a_few_distinct_points():
    rng = np.random.default_rng(0)
    positions = random_search(3)[0][np.repeat([0, 1, 2], [60, 30, 10])] * (1 + 1e-15 * rng.random((100, 10)))
    (snapshot,) = snapshots_of(positions, np.full(100, 0.1)).itertuples()
    assert (snapshot.nodes, snapshot.fd, snapshot.gd) == (3, 0, 0)


@pytest.mark.parametrize("failure", [math.nan, math.inf])
def test_failed_evaluations_count_as_the_worst(failure):
    positions, costs = random_search(200)
    failed = np.arange(200) % 5 == 0
    snapshots = snapshots_of(positions, np.where(failed, failure, costs))
    worst = np.repeat(np.where(failed, 0, costs).reshape(2, 100).max(axis=1), 100)
    assert snapshots.fd.tolist() == snapshots_of(positions, np.where(failed, worst, costs)).fd.tolist()
    assert snapshots.pull[1] == snapshots_of(positions, np.where(failed, 1e9, costs)).pull[1]
    assert snapshots.best[1] == costs[~failed].min()
    only_failures = snapshots_of(positions, np.full(200, failure)).iloc[1]
    assert only_failures[["fd", "pull", "best"]].tolist() == pytest.approx([0, 0, math.inf], abs=1e-12)


@pytest.mark.parametrize(("scale", "shift"), [(2.0**1000, 0), (2.0**-900, 0), (1, 1e8)])
def test_scale_and_origin_do_not_matter(scale, shift):
    positions, costs = random_search()
    plain, moved = snapshots_of(positions, costs), snapshots_of(positions * scale + shift, costs * scale)
    moved[["spread", "best", "excess"]] /= scale
    pd.testing.assert_frame_equal(plain, moved)


@given(st.lists(st.integers(0, 70), max_size=40), st.integers(1, 4))
def test_neither_batches_nor_pickling_change_the_snapshots(cuts, stride):
    positions, costs = random_search(75)
    observer = Observer(10, 1, nodes=4, stride=stride)
    for rows in np.split(np.arange(75), sorted(cuts)):
        observer.observe(positions[rows], costs[rows])
        observer = pickle.loads(pickle.dumps(observer))
    whole = snapshots_of(positions.tolist(), costs.tolist(), period=10, nodes=4, stride=stride)
    assert observer.snapshots().equals(whole)


def test_a_stride_leaves_out_snapshots_but_not_the_best():
    positions, costs = random_search(1250)
    columns = ["evaluation", "pull", "spread", "progress", "best"]
    every, some = (snapshots_of(positions, costs, stride=n, distance="euclidean") for n in (1, 5))
    assert some.evaluation.tolist() == [100, 200, 700, 1200] and set(some.stride) == {5}
    assert some[columns].equals(every.loc[[0, 1, 6, 11], columns].reset_index(drop=True))


@pytest.mark.parametrize(
    ("genes", "dtype", "stride"), [(256, float, 1), (1000, float, 8), (16_384, bool, 1), (10**6, bool, 20)]
)
def test_the_default_stride_follows_the_width(genes, dtype, stride):
    assert snapshots_of(np.zeros((2, genes), dtype), [1, 2], period=2).stride.tolist() == [stride]


def test_only_an_observer_without_a_seed_adopts_the_runs():
    def fd(own, adopted):
        observer = Observer(seed=own)
        observer.adopt_seed(np.random.SeedSequence(adopted))
        observer.observe(*random_search())
        return observer.means()["fd"]

    assert fd(None, 1) == fd(None, 1) != fd(None, 2)
    assert fd(3, 1) == fd(3, 2)


def test_outliers_of_a_clusterer_are_nodes_of_their_own():
    positions = np.array([0, 0.1, 0.2, 5, 9.0])[:, None]
    assert snapshots_of(positions, np.ones(5), period=5, clustering=DBSCAN(0.3, min_samples=2)).nodes[0] == 3


def test_means_leave_out_what_is_undefined():
    observer = Observer(seed=1)
    assert observer.snapshots().empty and np.isnan(list(observer.means().values())).all()
    observer.observe(*random_search())
    observer.observe(np.ones((100, 10)), np.ones(100))
    assert observer.means() == pytest.approx(observer.snapshots()[["fd", "gd", "pull"]].mean().to_dict())


@pytest.mark.parametrize(
    ("positions", "costs", "cause"),
    [
        (np.ones((2, 10)), np.ones(3), "shapes"),
        (np.ones(10), 1.0, "shapes"),
        (np.ones((1, 1)), np.ones(1), "10 genes until now"),
        ([[1, 2], [3]], [1, 2], "rows of one length"),
        (np.full((100, 10), math.nan), np.ones(100), "finite"),
    ],
)
def test_bad_individuals_are_refused(positions, costs, cause):
    observer = Observer()
    observer.observe(*random_search(1))
    with pytest.raises(ValueError, match=cause):
        observer.observe(positions, costs)


@pytest.mark.parametrize(
    "option",
    [
        {"period": 1},
        {"period": 1e9},
        {"nodes": 0},
        {"stride": 0},
        {"clustering": KMeans},
        {"distance": "taxi"},
    ],
)
def test_bad_options_are_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        Observer(**option)


def test_importing_the_observer_loads_no_heavy_library():
    code = "import sys, analysis; sys.exit(bool({'pandas', 'sklearn', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_individuals_with_no_genes_are_one_point():
    observer = Observer(period=10)
    observer.observe(np.zeros((20, 0), np.uint8), np.zeros(20))
    assert observer.snapshots()["spread"].tolist() == [0, 0]


def test_costs_may_come_as_slices_of_a_series():
    observer, costs = Observer(period=10), pd.Series(np.arange(10.0, 0, -1))
    for k in range(10):
        observer.observe(np.full((1, 2), float(k)), costs.iloc[k : k + 1])
    assert observer.snapshots()["best"].tolist() == [1]
