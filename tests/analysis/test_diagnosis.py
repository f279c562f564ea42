import math

import numpy as np
import pandas as pd
import pytest

from analysis import Observer
from analysis.diagnosis import diagnose
from aos import AlwaysMoving, Controller, DynamicBandit
from ea import ReplaceAll, evolve
from ea.real.cec2005 import cec2005
from ea.real.generational import Generation, paper_operators
from sat import random_formula
from sat.crossovers import crossovers
from sat.problem import SatProblem


def observed(problem, operators, budget, seed=5, **options):
    observer = Observer()
    evolve(problem, operators, budget=budget, seed=seed, observer=observer, **options)
    return observer.snapshots()


def generational(algorithm, budget, seed=5):
    operators = [Generation(algorithm)]
    return observed(cec2005(9, 10), operators, budget, seed, population_size=100, replacement=ReplaceAll())


def sphere_snapshots(blocks, **options):
    observer = Observer(seed=1, **options)
    for block in blocks:
        observer.observe(block, (block**2).sum(axis=1))
    return observer.snapshots()


def random_blocks(n):
    return list(np.random.default_rng(0).uniform(-1, 1, (n, 100, 10)))


def closing_in(n):
    """An evolution strategy that converges on the sphere's optimum."""
    rng, centre, blocks = np.random.default_rng(0), np.ones(10), []
    for generation in range(n):
        blocks.append(centre + 0.7**generation * rng.normal(size=(100, 10)))
        centre = blocks[-1][(blocks[-1] ** 2).sum(axis=1).argsort()[:20]].mean(axis=0)
    return blocks


def share(labels, regime):
    return np.mean(np.array(labels) == regime)


def test_random_search_is_diversifying():
    diagnosis = diagnose(sphere_snapshots(random_blocks(50)))
    assert diagnosis.stretches.to_numpy().tolist() == [[0, 5000, "diversifying"]]
    assert diagnosis.cause == "unguided" and diagnosis.advice.startswith("Let cost decide")


@pytest.mark.parametrize(
    ("algorithm", "regime"), [("BLX-0.5-0-1", "drifting"), ("BLX-0.5-0.025-2", "intensifying")]
)
def test_even_weak_selection_is_told_from_none(algorithm, regime):
    assert share(diagnose(generational(algorithm, 6000)).labels, regime) > 0.9


def test_pull_rises_with_the_papers_tournaments():
    pulls = [
        np.mean([generational(f"BLX-0.5-0.025-{size}", 2000, seed).pull.mean() for seed in range(5)])
        for size in (1, 2, 4, 8)
    ]
    assert abs(pulls[0]) < 0.04 and (np.diff(pulls) > 0).all()


def test_a_narrow_search_that_still_improves_has_not_collapsed():
    snapshots = sphere_snapshots(closing_in(40))
    diagnosis = diagnose(snapshots)
    assert snapshots.spread.iloc[-1] < 1e-5 * snapshots.spread[0]
    assert set(diagnosis.labels) == {"intensifying"}
    assert diagnosis.cause == "improving" and "larger budget" in " ".join(diagnosis.sentences)


def test_a_collapse_is_dated_and_priced_in_either_sign():
    blocks = closing_in(21)
    snapshots = sphere_snapshots(blocks + [np.tile(blocks[-1][0], (100, 1))] * 79)
    for best in (snapshots.best, -snapshots.best):
        diagnosis = diagnose(snapshots.assign(best=best))
        assert diagnosis.stretches.to_numpy().tolist() == [
            [0, 2100, "intensifying"],
            [2100, 10_000, "collapsed"],
        ]
        assert diagnosis.cause == "collapsed" and "narrow since evaluation 2,100" in diagnosis.sentences[1]
        assert "last 79% of the run found no new best" in diagnosis.sentences[2]
        assert "undefined in 79% of the snapshots" in diagnosis.account[-1]


def test_a_run_that_has_restarted_is_not_advised_to():
    cycle = closing_in(20) + [np.tile(closing_in(20)[-1][0], (100, 1))] * 10
    once, thrice = (diagnose(sphere_snapshots(cycle * times)) for times in (1, 3))
    assert once.cause == thrice.cause == "collapsed" and "again 2 times" in thrice.sentences[1]
    assert "start again" in once.advice and "start again" not in thrice.advice


def test_a_known_optimum_turns_costs_into_errors():
    snapshots = sphere_snapshots(closing_in(20))
    shifted = snapshots.assign(best=snapshots.best - 450)
    assert (
        f"The least error, {snapshots.best.iloc[-1]:.4g},".replace("-", "−")
        in diagnose(shifted, optimum=-450).sentences[2]
    )
    solved = diagnose(sphere_snapshots(closing_in(40)), optimum=0)
    assert "reached the optimum" in solved.sentences[0] and solved.advice is None


def test_an_optimum_that_the_run_has_passed_is_not_used_and_units_do_not_solve_a_run():
    snapshots = sphere_snapshots(closing_in(12))
    for sign in (1, -1):
        diagnosis = diagnose(snapshots.assign(best=sign * snapshots.best), optimum=sign * 0.5)
        assert diagnosis.cause == "improving" and "not taken for the optimum" in diagnosis.account[-1]
    assert diagnose(snapshots.assign(best=snapshots.best * 1e-10, excess=snapshots.excess * 1e-10), 0).advice


@pytest.mark.parametrize("penalty", [math.nan, 1e9])
def test_failures_do_not_hide_an_improving_search(penalty):
    positions, observer = np.vstack(closing_in(20)), Observer(seed=1)
    costs = (positions**2).sum(axis=1)
    costs[np.random.default_rng(1).random(len(costs)) < 0.6] = penalty
    observer.observe(positions, costs)
    assert diagnose(observer.snapshots(), is_steered=penalty > 0).cause == "improving"


def test_the_snapshots_of_release_0_1_get_their_regimes_and_no_cause():
    diagnosis = diagnose(sphere_snapshots(random_blocks(9)).loc[:, :"stride"])
    assert diagnosis.cause is None and diagnosis.sentences[0] == "The run was 100% diversifying."


def watched_run(kind, observer):
    real = kind == "real"
    problem = cec2005(4, 10) if real else SatProblem(random_formula(300, 1280, seed=3))
    angle = AlwaysMoving(epochs=2, start=0)
    controller = Controller(
        paper_operators() if real else crossovers(), selector=DynamicBandit(), angle=angle
    )
    return evolve(problem, controller, budget=4000, seed=1, observer=observer)


@pytest.mark.parametrize("kind", ["real", "SAT"])
def test_the_stretches_follow_the_angle_and_watching_changes_nothing(kind):
    observer = Observer()
    pd.testing.assert_frame_equal(
        watched_run(kind, observer).trace, watched_run(kind, None).trace, check_exact=True
    )
    labels = diagnose(observer.snapshots()).labels
    assert share(labels[:20], "diversifying") > 0.6 and share(labels[22:], "diversifying") == 0


@pytest.mark.parametrize("blocks", [0, 1, 4])
def test_a_short_run_says_that_it_is_short(blocks):
    diagnosis = diagnose(sphere_snapshots(random_blocks(blocks)))
    assert len(diagnosis.labels) == blocks and "too short" in diagnosis.sentences[0] and not diagnosis.cause


def test_a_run_of_failures_or_of_one_point_or_with_a_stride_says_so():
    observer = Observer()
    observer.observe(np.vstack(random_blocks(6)), np.full(600, math.nan))
    assert "finite best" in diagnose(observer.snapshots()).sentences[0]
    assert diagnose(sphere_snapshots(np.ones((6, 100, 3)))).cause == "collapsed"
    assert "one block in 3" in diagnose(sphere_snapshots(random_blocks(20), stride=3)).account[-1]


def test_other_tables_and_several_runs_are_refused():
    snapshots = sphere_snapshots(random_blocks(3))
    with pytest.raises(ValueError, match="no column 'pull'"):
        diagnose(snapshots.drop(columns="pull"))
    with pytest.raises(ValueError, match="one run"):
        diagnose(pd.concat([snapshots, snapshots]))


def test_earlier_selection_is_not_credited_to_a_stretch_without_any():
    labels = diagnose(sphere_snapshots(closing_in(30) + [3 * block for block in random_blocks(12)])).labels
    assert "intensifying" not in labels[32:]


def test_slow_steady_progress_without_pull_is_intensifying():
    blocks = [0.993**generation * block for generation, block in enumerate(random_blocks(200))]
    assert share(diagnose(sphere_snapshots([3 * blocks[0], *blocks])).labels, "intensifying") > 0.7


def test_polishing_is_told_from_the_bulk_of_the_gain():
    snapshots = sphere_snapshots(closing_in(40))
    best = np.append([9.0, 5.0], 1 + 1e-4 / np.arange(1, 39))
    assert "within 0.1% of that by evaluation 300." in diagnose(snapshots.assign(best=best)).sentences[2]
