import numpy as np
import pandas as pd
import pytest

from analysis.comparison import compare
from analysis.verdict import verdict


def runs(**problems):
    rows = [
        (p, s, cost) for p, settings in problems.items() for s, costs in settings.items() for cost in costs
    ]
    return pd.DataFrame(rows, columns=["problem", "setting", "cost"])


@pytest.mark.parametrize(("problems", "settings", "whole"), [(1, 2, False), (1, 5, True), (3, 3, False)])
def test_like_settings_are_called_different_no_more_often_than_the_level(problems, settings, whole):
    rng = np.random.default_rng(1)

    def trial():
        costs = 10 * rng.lognormal(size=(problems, settings, 12))
        costs = costs.round() if whole else costs
        table = runs(**{f"p{p}": {f"s{s}": row for s, row in enumerate(costs[p])} for p in range(problems)})
        return not verdict(compare(table))[0].startswith("No clear difference")

    assert sum(trial() for _ in range(200)) <= 10


def test_a_planted_difference_is_found_and_the_lower_cost_wins():
    rng = np.random.default_rng(2)
    table = runs(p={"a": rng.normal(0, 1, 30), "b": rng.normal(-1.5, 1, 30), "c": rng.normal(0, 1, 30)})
    assert verdict(compare(table))[0] == "b is best: it clearly beats each of the other 2 settings."


def test_a_leader_with_a_close_second_is_no_single_winner():
    base = np.arange(20.0)
    sentence = verdict(compare(runs(p={"far": base + 100, "b": base + 0.5, "a": base})))[0]
    assert sentence == "No single winner: a leads, but not clearly ahead of b."


def test_the_leader_of_many_is_corrected_for_every_pair_though_only_its_own_are_tested():
    pairs = compare(runs(p={f"s{k}": np.arange(10.0) + 20 * k for k in range(13)})).pairs
    assert set(pairs["better"]) == {"s0"}
    assert pairs["corrected_p"].min() == pytest.approx(78 * 2 / 184_756)


def test_rescaling_one_problems_costs_changes_no_rank_or_test():
    rng = np.random.default_rng(3)
    table = runs(**{p: {s: rng.normal(k / 2, 1, 10) for k, s in enumerate("abc")} for p in "pqr"})
    scaled = table.assign(cost=np.where(table["problem"] == "q", 1e9 * table["cost"] + 1e12, table["cost"]))
    pd.testing.assert_frame_equal(compare(table).ranks, compare(scaled).ranks)
    pd.testing.assert_frame_equal(compare(table).overall, compare(scaled).overall)


def test_mean_ranks_by_hand_and_the_problem_that_disagrees_is_named():
    low, high = np.arange(20.0), np.arange(20.0) + 50
    usual = {"a": low, "b": high}
    comparison = compare(runs(p=usual, q=usual, r=usual, odd={"a": high, "b": low}, partial={"b": low}))
    assert comparison.ranks.mean(axis="columns").to_dict() == {"a": 1.25, "b": 1.75}
    sentences = verdict(comparison)
    assert sentences[0] == "a is best over 4 problems: it clearly beats b."
    assert "It depends on the problem: a is clearly beaten on odd." in sentences
    assert "leaves out partial" in sentences[-1]


def test_settings_that_share_no_problem_get_no_verdict():
    assert verdict(compare(runs(p={"a": [1, 2]}, q={"b": [3, 4]})))[0].startswith("No overall verdict")


def test_too_few_runs_are_named_as_the_cause():
    sentences = verdict(compare(runs(p={"a": [1, 2, 3], "b": [7, 8, 9]})))
    assert sentences[0].startswith("No clear difference") and "4 or more" in sentences[-1]


def test_runs_without_a_finite_cost_count_as_worst():
    table = runs(p={"broken": [np.nan, np.inf] * 5, "sound": np.arange(10.0)})
    assert verdict(compare(table))[0].startswith("sound is best")
