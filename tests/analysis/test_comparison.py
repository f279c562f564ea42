import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.comparison import anytime, compare
from analysis.comparison.friedman import cliques, friedman
from analysis.verdict import friedman_sentences, headline, verdict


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
    assert sentences[0] == "Too few runs to tell the 2 settings apart: give each 4 or more."
    assert "No clear" not in " ".join(sentences)


def test_runs_without_a_finite_cost_count_as_worst():
    table = runs(p={"broken": [np.nan, np.inf] * 5, "sound": np.arange(10.0)})
    assert verdict(compare(table))[0].startswith("sound is best")


def apart(problems, settings, count):
    return runs(
        **{f"p{p}": {f"s{s}": np.arange(count) + 100.0 * s for s in range(settings)} for p in range(problems)}
    )


@pytest.mark.parametrize(("control", "needed"), [(None, 8), ("s3", 6)])
def test_the_runs_that_are_asked_for_are_just_enough(control, needed):
    """2/C(2n, n) is the least p. It is multiplied by 140 pairs, or by 7 against a control."""
    short, enough = (compare(apart(5, 8, count), control) for count in (needed - 1, needed))
    assert set(short.pairs["runs_needed"]) == {needed} and not short.pairs["clear"].any()
    assert f"Each setting needs {needed} or more" in " ".join(verdict(short))
    one_problem = short.pairs.query("problem == 'p0'")
    assert headline(short.settings, one_problem, control=control).startswith("Too few runs")
    assert enough.pairs["clear"].all() and not enough.pairs["runs_needed"].any()


def test_too_few_runs_over_several_problems_are_named_too():
    assert verdict(compare(apart(2, 2, 1)))[0].endswith("apart over 2 problems: give each 2 or more.")
    assert verdict(compare(apart(2, 2, 2)))[0].startswith("s0 is best")


def test_against_a_control_each_problem_is_corrected_on_its_own():
    rng = np.random.default_rng(4)
    costs = {p: {s: rng.normal(k / 2, 1, 12) for k, s in enumerate("abcd")} for p in "pq"}
    pairs = compare(runs(**costs), control="b").pairs
    for problem, own in costs.items():
        p = np.sort([stats.mannwhitneyu(own[s], own["b"], method="exact").pvalue for s in "acd"])
        expected = np.minimum(np.maximum.accumulate(p * [3, 2, 1]), 1)
        assert np.sort(pairs.loc[pairs["problem"] == problem, "corrected_p"]) == pytest.approx(expected)
    with pytest.raises(ValueError, match="none of the settings"):
        compare(runs(**costs), control="e")


def test_a_verdict_says_who_beats_the_control_and_whom_it_beats():
    assert verdict(compare(apart(1, 3, 9), "s1"))[0] == (
        "The control, s1, clearly beats s2, and is clearly beaten by s0."
    )
    alike = runs(p={"a": np.arange(9.0), "b": np.arange(9.0) + 0.5})
    assert verdict(compare(alike, "a"))[0] == "No clear difference between a and b."


def test_a_control_is_called_different_from_its_like_no_more_often_than_the_level():
    rng = np.random.default_rng(5)
    tables = (runs(p={s: rng.lognormal(size=10) for s in "abcd"}) for _ in range(200))
    assert 1 <= sum(compare(table, "a").pairs["clear"].any() for table in tables) <= 10


def test_friedmans_statistic_by_hand_and_demsars_critical_differences():
    """The critical differences are those in Demšar (2006) for 4 settings and 14 problems."""
    ranks = pd.DataFrame(
        [
            [4, 1, 4, 4, 4, 1, 3, 2.5, 4, 4, 4, 2.5, 3, 3],
            [3, 2, 1, 3, 3, 2.5, 1, 2.5, 3, 1, 1, 2.5, 1, 1.5],
            [2, 3, 2, 1, 2, 4, 4, 2.5, 2, 2.5, 3, 4, 4, 4],
            [1, 4, 3, 2, 1, 2.5, 2, 2.5, 1, 2.5, 2, 1, 2, 1.5],
        ]
    )
    plain = 12 * 14 / 20 * ((ranks.mean(axis="columns") ** 2).sum() - 25)
    test = friedman(ranks)
    assert test.statistic == pytest.approx(plain / (1 - (4 * 6 + 60) / (14 * 60)))
    assert test.p == pytest.approx(stats.chi2.sf(test.statistic, 3))
    assert test.critical_difference == pytest.approx(1.25, abs=0.005)
    assert friedman(ranks, has_control=True).critical_difference == pytest.approx(1.16, abs=0.01)


@pytest.mark.parametrize("control", [None, "s0"])
@pytest.mark.parametrize("settings", [3, 8])
def test_the_problems_that_friedmans_test_asks_for_are_just_enough(settings, control):
    needed = compare(apart(2, settings, 1), control).friedman.problems_needed
    for problems in range(max(2, needed - 1), needed + 1):
        comparison = compare(apart(problems, settings, 1), control)
        test = comparison.friedman
        can_tell = test.p <= 0.05 and test.critical_difference < settings - 1
        assert can_tell == (problems == needed) == ("too few" not in friedman_sentences(comparison)[0])


def test_settings_that_tie_everywhere_pass_friedmans_test():
    assert compare(runs(**dict.fromkeys("pqrs", dict.fromkeys("abc", [0.0, 0.0])))).friedman.p == 1


def test_a_bar_joins_each_longest_run_of_close_settings():
    assert cliques(pd.Series([1.0, 1.5, 2.1, 2.4, 5.0]), 1.0) == [(1.0, 1.5), (1.5, 2.4)]


def test_the_anytime_distribution_by_hand_weighs_each_problem_alike():
    table = pd.DataFrame(
        {"problem": ["p", "p", "q"], "setting": "a", "evaluations": 1000, "first_traced": [5, 10, 7]}
    )
    hits = np.array([[10, 100], [10, np.nan], [1000, np.nan]])
    reached = anytime.distribution(table, hits).set_index("evaluation")["reached"]
    assert [reached[10], reached.loc[:99].iloc[-1], reached.loc[101:].iloc[0]] == [0.25, 0.25, 0.375]
    assert reached[1000] == 0.625
    assert anytime.targets([], is_error=True)[::25] == pytest.approx([100, 1e-3, 1e-8])
    assert anytime.targets([7, np.inf, 3], is_error=False)[::25] == [7, 5, 3]
