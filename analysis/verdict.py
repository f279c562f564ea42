"""A comparison in a few plain sentences, of which the first can stand alone."""

import pandas as pd

from analysis.comparison import Comparison
from analysis.comparison.statistics import LEVEL
from analysis.wording import count, listing, number


def verdict(comparison: Comparison, measure: str = "cost") -> list[str]:
    """Put a comparison into a few plain sentences.

    The first says that one setting is best, that there is no single winner, that there is no clear
    difference, or that the runs are too few to tell; or else why nothing could be compared. The others give
    the leader's margin over the next setting, any problems on which it is clearly beaten, and how sure the
    result is. With a control, the sentences say how the other settings fare against that.

    Parameters
    ----------
    comparison : Comparison
        What `analysis.comparison.compare` returned.
    measure : str
        What the sentences call the cost, such as `"error"` or `"tour length"`.

    Returns
    -------
    list of str
        The sentences. The first can stand alone.

    Examples
    --------
    >>> import pandas as pd
    >>> from analysis.comparison import compare
    >>> costs = [9, 4, 8, 5, 7, 3, 9, 6, 8, 4]
    >>> runs = pd.DataFrame({"problem": "tour", "setting": ["old", "new"] * 5, "cost": costs})
    >>> verdict(compare(runs))[0]
    'new is best: it clearly beats old.'
    """
    settings, shared = comparison.settings, list(comparison.ranks.columns)
    if len(settings) == 1:
        return ["There is only one setting here, so nothing is compared."]
    if not shared:
        return [
            "No overall verdict: no problem was run with every setting.",
            "Settings are compared within each problem below.",
        ]
    where = f" over {count(len(shared), 'problem')}" if len(shared) > 1 else ""
    if len(shared) == 1 < len(comparison.problems):
        where = f" on {shared[0]}"
    sentences = [headline(settings, comparison.overall, where, comparison.control)]
    sentences.append(_margin(comparison, measure))
    if comparison.summary["solved"].any():
        sentences.append("Of two runs that solved the problem, the one that did so sooner counts as better.")
    sentences += _exceptions(comparison) + _certainty(comparison) + _too_few_on_a_problem(comparison)
    if left_out := [problem for problem in comparison.problems if problem not in shared]:
        sentences.append(f"The verdict leaves out {listing(left_out)}, which not every setting ran.")
    return sentences


def headline(ranked: list[str], tests: pd.DataFrame, where: str = "", control: str | None = None) -> str:
    if not tests["clear"].any() and tests["runs_needed"].all():
        return (
            f"Too few runs to tell the {len(ranked):,} settings apart{where}: "
            f"give each {tests['runs_needed'].max()} or more."
        )
    if control is not None:
        return _against_control(control, tests, where)
    leader, others = ranked[0], ranked[1:]
    beaten = set(tests.loc[tests["clear"] & (tests["better"] == leader), "worse"])
    close = [setting for setting in others if setting not in beaten]
    if not tests["clear"].any():
        return f"No clear difference between the {len(ranked):,} settings{where}."
    if not close:
        rest = others[0] if len(others) == 1 else f"each of the other {len(others):,} settings"
        return f"{leader} is best{where}: it clearly beats {rest}."
    if len(close) == 1:
        return f"No single winner{where}: {leader} leads, but not clearly ahead of {close[0]}."
    wins = f"only {len(beaten):,}" if beaten else "none"
    return f"No single winner{where}: {leader} leads, but clearly beats {wins} of the other {len(others):,}."


def _against_control(control: str, tests: pd.DataFrame, where: str) -> str:
    clear = tests[tests["clear"]]
    better, worse = (list(clear.loc[clear[side] != control, side]) for side in ("better", "worse"))
    if clear.empty:
        other = (
            "any other setting"
            if len(tests) > 1
            else ({*tests.iloc[0][["better", "worse"]]} - {control}).pop()
        )
        return f"No clear difference between {control} and {other}{where}."
    clauses = [f"clearly beats {listing(worse)}"] * bool(worse)
    clauses += [f"is clearly beaten by {listing(better)}"] * bool(better)
    return f"The control, {control}, {', and '.join(clauses)}{where and ',' * (len(clear) > 1) + where}."


def _margin(comparison: Comparison, measure: str) -> str:
    """The leader against the runner-up, or the control against its best rival: the first test of all."""
    ranks, control = comparison.ranks, comparison.control
    leader, second, *_ = sorted(comparison.settings, key=lambda setting: setting != control)
    role = "which comes next" if control is None else "its best rival" if len(ranks) > 2 else "its rival"
    if len(ranks.columns) == 1:
        measure, values = f"median {measure}", comparison.summary.set_index(["problem", "setting"])["median"]
        values = values[ranks.columns[0]]
    else:
        measure, values = "mean rank", ranks.mean(axis="columns").round(2)
    test = comparison.overall.iloc[0]
    a12 = test["a12"] if test["better"] == leader else 1 - test["a12"]
    return (
        f"The {measure} is {number(values[leader])} for {leader} and {number(values[second])} for {second}, "
        f"{role}. A run of the first does better than a run of the second {a12:.0%} of the time, "
        f"ties counting half (corrected p = {test['corrected_p']:.2g})."
    )


def _exceptions(comparison: Comparison) -> list[str]:
    pairs, leader = comparison.pairs, comparison.control or comparison.settings[0]
    lost = pairs.loc[pairs["clear"] & (pairs["worse"] == leader), "problem"].unique()
    if len(comparison.problems) == 1 or not len(lost):
        return []
    lead = "It depends on the problem: " if comparison.control is None else "The control, "
    return [f"{lead}{leader}{',' * bool(comparison.control)} is clearly beaten on {listing(list(lost))}."]


def _certainty(comparison: Comparison) -> list[str]:
    if comparison.overall["clear"].any():
        return [
            f"Were all settings alike, a difference would be called clear at most {LEVEL:.0%} of the time."
        ]
    if comparison.overall["runs_needed"].all():
        return ["With so few runs, no test could succeed, however large the difference."]
    return ["The settings may still differ: more runs could tell them apart."]


def _too_few_on_a_problem(comparison: Comparison) -> list[str]:
    needed = comparison.pairs["runs_needed"]
    if not needed.any() or (len(comparison.problems) == 1 and needed.all()):
        return []
    tests = "any test" if needed.all() else f"{(needed > 0).sum():,} of the {len(needed):,} tests"
    advice = ", or fewer against one control" * (comparison.control is None and len(comparison.settings) > 2)
    return [
        f"On single problems, the runs are too few for {tests} to succeed. "
        f"Each setting needs {needed.max()} or more{advice}."
    ]


def friedman_sentences(comparison: Comparison) -> list[str]:
    """What Friedman's test says, if there is one."""
    if (test := comparison.friedman) is None:
        return []
    problems = len(comparison.ranks.columns)
    if problems < test.problems_needed:
        return [
            f"{problems} problems are too few for Friedman's test and the critical difference to tell any "
            f"two settings apart: that takes {test.problems_needed} or more."
        ]
    finding = "differ clearly" if test.p <= LEVEL else "do not differ clearly"
    return [
        f"By Friedman's test, which takes each of the {problems:,} problems as one observation, the mean "
        f"ranks {finding} (χ² = {number(test.statistic)}, p = {test.p:.2g}). "
        f"The critical difference is {test.critical_difference:.2f}."
    ]
