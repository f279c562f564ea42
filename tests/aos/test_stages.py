"""Each stage of the paper's controller, on cases worked by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import aos
from aos.randomness import Stream
from aos.stages.impact import FadingImpact


def started(part, n_operators):
    part.reset(n_operators)
    return part


def choose(selector, n_operators, rng=None, pending=None):
    pending = np.zeros(n_operators) if pending is None else np.array(pending, float)
    return selector.choose(np.ones(n_operators, bool), pending, rng or Stream(0))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (aos.MeanImpact, [(9, -4), (5, -3), (4, -3), (2, -1)]),
        (aos.MaxImpact, [(9, -4), (9, -2), (9, -2), (3, 2)]),
    ],
)
def test_impact_covers_exactly_the_last_window_of_one_operator(kind, expected):
    impact = started(kind(window=3), 2)
    for gains, impacts in zip([(9, -4), (1, -2), (2, -3), (3, 2)], expected, strict=True):
        assert impact.update(1, *map(float, gains)) == approx(np.array([(0, 0), impacts]))


def test_a_mean_of_huge_gains_stays_finite():
    impact = started(aos.MeanImpact(), 1)
    impact.update(0, 1.5e308, 0.0)
    assert impact.update(0, 1.5e308, 0.0)[0, 0] == 1.5e308


@pytest.mark.parametrize(
    ("theta", "expected"),
    [
        (0, [0, 1.5, 0.75]),
        (math.pi / 2, [1.5, 0, 0.75]),
        (math.pi / 6, [0, 0.75 * math.sqrt(3) - 0.75, 0.375 * math.sqrt(3) - 0.375]),
    ],
)
def test_compass_means_diversity_at_zero_and_quality_at_a_right_angle(theta, expected):
    # Normalised, ΔQ is (0.5, −1, −0.25) and ΔD is (−0.5, 1, 0.25).
    impacts = np.array([(4, -0.01), (-8, 0.02), (-2, 0.005)])
    assert started(aos.Compass(), 3).score(0, impacts, theta) == approx(expected)


def test_diversity_counts_for_nothing_at_a_right_angle():
    assert not started(aos.Compass(), 2).score(0, np.array([(0.0, 1.0), (0.0, -1.0)]), math.pi / 2).any()


def test_compass_scales_an_axis_by_its_largest_loss_too():
    impacts = np.array([[-4.0, -2.0], [1.0, 1.0]])
    assert started(aos.Compass(), 2).score(0, impacts, 0.0) == approx([0, 1.5])
    assert started(aos.Compass(), 2).score(0, impacts, math.pi / 2) == approx([0, 1.25])


def test_pareto_scores():
    impacts = np.array([(3, 3), (2, 2), (1, 1), (0, 5), (2, 2), (3, 0)], float)
    assert list(started(aos.ParetoDominance(), 6).score(0, impacts, 0.0)) == [4, 1, 0, 0, 1, 0]
    assert list(started(aos.ParetoRank(), 6).score(0, impacts, 0.0)) == [2, 1, 0, 2, 1, 1]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=12))
def test_pareto_rank_equals_peeling_off_fronts(points):
    left, fronts = set(range(len(points))), []
    while left:
        beaten = {
            a
            for a in left
            for b in left
            if points[b] != points[a] and points[b][0] >= points[a][0] and points[b][1] >= points[a][1]
        }
        fronts.insert(0, left - beaten)
        left = beaten
    expected = [next(rank for rank, front in enumerate(fronts) if a in front) for a in range(len(points))]
    assert list(started(aos.ParetoRank(), len(points)).score(0, np.array(points, float), 0.0)) == expected


def test_projection_hands_quality_on_and_puts_diversity_in_its_units():
    projection = started(aos.Projection(), 1)
    assert projection.score(0, np.array([[-7.0, 0.0]]), math.pi / 4)[0] == -7
    for theta, expected in [(0, 200), (math.pi / 4, 0), (math.pi / 2, -200)]:
        score = started(aos.Projection(), 1).score(0, np.array([[-200.0, 0.01]]), theta)[0]
        assert score == approx(expected, abs=1e-9)


def test_credit_is_divided_by_cost_and_then_by_the_highest():
    credit = started(aos.NormalisedCredit(), 3)
    scores = np.array([2.0, 1.0, 0.0])
    assert credit.assign(0, scores, 8.0) == approx([1, 0.5, 0])
    assert credit.assign(1, scores, 1.0) == approx([0.25, 1, 0])
    assert credit.assign(1, scores, 3.0) == approx([0.5, 1, 0])


def test_an_operators_cost_moves_a_tenth_of_the_way_however_long_its_past():
    credit = started(aos.NormalisedCredit(), 2)
    for index, cost in [(1, 1.0), *[(0, 1.0)] * 50, (0, 11.0)]:
        credits = credit.assign(index, np.ones(2), cost)
    assert credits == approx([0.5, 1])


def test_a_reset_empties_the_credits_period():
    credit = started(aos.NormalisedCredit(period=3), 2)
    credit.assign(0, np.array([1.0, 0.0]), 1.0)
    assert started(credit, 2).assign(0, np.array([1.0, 2.0]), 1.0) == approx([0.5, 1])


@pytest.mark.parametrize(("aggregate", "expected"), [("mean", [0.35, 1]), ("max", [0.5, 1])])
def test_credit_over_a_period(aggregate, expected):
    credit = started(aos.NormalisedCredit(period=2, aggregate=aggregate), 2)
    for scores in ([1.0, 0.0], [1.0, 2.0], [1.0, 5.0]):
        credits = credit.assign(0, np.array(scores), 1.0)
    assert credits == approx(expected)


@pytest.mark.parametrize(
    ("credits", "expected"), [([1, 0.5, 0.5, 0], [0.475, 0.25, 0.25, 0.025]), ([0, 0, 0, 0], [0.25] * 4)]
)
def test_probability_matching_draws_in_proportion_to_credit(credits, expected):
    selector, rng = started(aos.ProbabilityMatching(), 4), Stream(1)
    selector.update(0, np.array(credits, float), 1.0)
    drawn = np.bincount([choose(selector, 4, rng) for _ in range(10_000)]) / 10_000
    assert selector.probabilities == approx(expected)
    assert drawn == approx(expected, abs=0.015)


@pytest.mark.parametrize(("c", "expected"), [(0.84, 0), (0.86, 1)])
def test_the_bandits_bonus(c, expected):
    # 0.9 + c·√(ln 5 / 4) = 0.36 + c·√(ln 5) at c = 0.851
    bandit = started(aos.DynamicBandit(c=c), 2)
    for index, credit in [(0, 1.0), (0, 0.8), (0, 1.0), (0, 0.8), (1, 0.36)]:
        bandit.update(index, np.full(2, credit), 1.0)
    assert choose(bandit, 2) == expected


def test_the_bandit_tries_untried_operators_first_and_a_pending_ask_is_a_try():
    bandit = started(aos.DynamicBandit(), 3)
    bandit.update(0, np.ones(3), 1.0)
    assert {choose(bandit, 3, Stream(seed)) for seed in range(20)} == {1, 2}
    assert {choose(bandit, 3, Stream(seed), pending=[0, 1, 0]) for seed in range(20)} == {2}


def test_page_hinkley_resets_every_operator_after_a_drop():
    # After 20 ones, the k-th zero takes 20/(20 + k) − 0.15 off m: 0.80, 1.56, 2.28, 2.96, 3.61 in all.
    bandit = started(aos.DynamicBandit(), 2)
    bandit.update(1, np.zeros(2), 1.0)
    for credit in [1.0] * 20 + [0.0] * 4:
        bandit.update(0, np.full(2, credit), 1.0)
    assert bandit.resets == 0
    bandit.update(0, np.zeros(2), 1.0)
    assert bandit.resets == 1
    assert {choose(bandit, 2, Stream(seed)) for seed in range(20)} == {0, 1}


def test_page_hinkley_ignores_a_rise():
    bandit = started(aos.DynamicBandit(), 1)
    for credit in [0.0] * 20 + [1.0] * 50:
        bandit.update(0, np.full(1, credit), 1.0)
    assert bandit.resets == 0


@pytest.mark.parametrize(
    ("angle", "right_angles"),
    [
        (aos.Fixed("pi/4"), [0.5] * 5),
        (aos.AlwaysMoving(epochs=3), [0, 0, 1, 0, 0]),
        (aos.AlwaysMoving(epochs=3, start="pi/2"), [1, 1, 0, 1, 1]),
        (aos.AngleIncrease(epochs=3), [0, 0, 0.5, 1, 1]),
        (aos.AngleDecrease(epochs=3), [1, 1, 0.5, 0, 0]),
        (aos.LinearIncrease(), [0, 0.33, 0.34, 0.67, 1]),
        (aos.LinearDecrease(), [1, 0.67, 0.66, 0.33, 0]),
    ],
)
def test_schedules(angle, right_angles):
    assert [angle(p, math.nan) / (math.pi / 2) for p in (0, 0.33, 0.34, 0.67, 1)] == approx(right_angles)


@pytest.mark.parametrize(
    ("given_as", "theta"),
    [(1.5708, math.pi / 2), ("pi/2", math.pi / 2), ("3*pi/8", 3 * math.pi / 8), (0, 0), (0.5, 0.5)],
)
def test_an_angle_is_radians_or_a_part_of_pi(given_as, theta):
    assert aos.Fixed(given_as).theta == theta


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: aos.Fixed(45), "degrees"),
        (lambda: aos.Fixed(-0.1), "radians"),
        (lambda: aos.Fixed("pi/0"), "radians"),
        (lambda: aos.AlwaysMoving(start=1), "start"),
        (lambda: aos.AngleIncrease(epochs=1), "epochs"),
        (lambda: aos.MeanImpact(window=0), "window"),
        (lambda: aos.MaxImpact(window=2.5), "whole"),
        (lambda: aos.NormalisedCredit(aggregate="median"), "mean or max"),
        (lambda: aos.ProbabilityMatching(exploration=2), "exploration"),
        (lambda: aos.DynamicBandit(gamma=0), "gamma"),
        (lambda: aos.DynamicBandit(c="high"), "number"),
    ],
)
def test_parts_check_their_parameters(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize("kind", [aos.Compass, aos.ParetoDominance, aos.ParetoRank])
@pytest.mark.parametrize("shape", [(1, 2), (3, 1), (4, 2)])
def test_impacts_of_the_wrong_shape_are_refused(kind, shape):
    with pytest.raises(ValueError, match="a row .* for each operator"):
        started(kind(), 3).score(0, np.ones(shape), 0.5)


@pytest.mark.parametrize("index", [-1, 3])
@pytest.mark.parametrize(
    "act",
    [
        lambda index: started(aos.MeanImpact(), 3).update(index, 1.0, 1.0),
        lambda index: started(aos.NormalisedCredit(), 3).assign(index, np.ones(3), 1.0),
        *(
            lambda index, kind=kind: started(kind(), 3).update(index, np.ones(9), 1.0)
            for kind in (aos.Payoff, aos.DynamicBandit, aos.Pursuit, aos.Frrmab, aos.Thompson)
        ),
    ],
)
def test_a_part_refuses_an_index_outside_its_pool(act, index):
    with pytest.raises(ValueError, match="within the pool"):
        act(index)


@pytest.mark.parametrize(
    ("kind", "allowed", "pending"),
    [
        *((kind, 9, 3) for kind in (aos.ProbabilityMatching, aos.Pursuit, aos.Payoff)),
        *((kind, 3, 1) for kind in (aos.Payoff, aos.DynamicBandit, aos.Frrmab, aos.Thompson)),
    ],
)
def test_a_selector_refuses_arrays_of_another_pools_size(kind, allowed, pending):
    with pytest.raises(ValueError, match="one entry for each operator"):
        started(kind(), 3).choose(np.ones(allowed, bool), np.zeros(pending), Stream(0))


@pytest.mark.parametrize("size", [0, 3])
def test_uniform_choice_refuses_to_wait_for_an_operator_that_is_never_allowed(size):
    with pytest.raises(ValueError, match="allowed is empty"):
        aos.Uniform().choose(np.zeros(size, bool), np.zeros(size), Stream(0))


def test_a_whole_number_beyond_any_float_is_refused_like_infinity():
    with pytest.raises(ValueError, match="impact.window must be a finite number"):
        aos.MeanImpact(10**400)


def test_optimism_is_one_more_gain_among_those_that_an_operator_remembers():
    impact = FadingImpact(1e12, optimism=2)
    impact.reset(3)
    impact.update_batch(np.array([0, 0, 0, 1]), np.array([3.0, 0, 0, 0]), np.zeros(4))
    assert impact.update(0, 1.0, 4.0) == pytest.approx(np.array([[6 / 4, 1], [2, 0], [2, 0]]))
