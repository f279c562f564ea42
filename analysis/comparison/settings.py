"""Which setting is better, and how sure that is. Costs of different problems are never pooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from analysis.comparison import statistics
from analysis.comparison.friedman import Friedman, friedman
from aos.notebook import view

MOST_FOR_ALL_PAIRS = 12
_TEST_COLUMNS = ["better", "worse", "a12", "p", "least_p"]


@dataclass(frozen=True)
class Comparison:
    """The tables that `compare` returns. `analysis.verdict.verdict` puts them into words.

    Attributes
    ----------
    summary : pandas.DataFrame
        A row for each `problem` and `setting`, the best first within a problem. It has the number of `runs`;
        their `median` cost, with its 95% bootstrap interval from `low` to `high` (NaN for under five runs);
        their `mean` and standard `deviation`; the `best` and `worst` cost; the share of runs that
        `solved` the problem; and the setting's `rank`. Given times to target, it also has the `success` rate
        and the expected running time, `ert`.
    pairs : pandas.DataFrame
        A row for each pair of settings that was tested on a `problem`. `a12` is the chance that a run of
        the `better` setting beats one of the `worse`, ties counting half. `p` is the test's own p-value,
        `corrected_p` allows for the other tests, and `clear` says whether that is at most 0.05. Where the
        runs are too few for the test to succeed, `runs_needed` says how many would do. Elsewhere it is 0.
    ranks : pandas.DataFrame
        The rank of each setting (a row) on each problem that every setting ran (a column). 1 is the best,
        and the rows are in order of mean rank.
    overall : pandas.DataFrame
        The tests over those problems together, with the columns of `pairs` other than `problem`.
    control : str or None
        The setting against which each of the others was tested, if there is one.
    """

    summary: pd.DataFrame
    pairs: pd.DataFrame
    ranks: pd.DataFrame
    overall: pd.DataFrame
    control: str | None = None

    @property
    def settings(self) -> list[str]:
        """The names of the settings, in order of mean rank, the best first."""
        return list(self.ranks.index)

    @property
    def problems(self) -> list[str]:
        """The names of all the problems, including those that not every setting ran."""
        return list(self.summary["problem"].unique())

    @cached_property
    def friedman(self) -> Friedman | None:
        """Friedman's test on `ranks`. It is None unless three or more settings share several problems."""
        settings, problems = self.ranks.shape
        return friedman(self.ranks, self.control is not None) if settings > 2 and problems > 1 else None

    def _repr_html_(self) -> str:
        from analysis.verdict import verdict

        if len(self.ranks.columns) > 1:
            return view(verdict(self), self.ranks.mean(axis="columns").to_frame("mean rank"))
        table = self.summary.set_index(["problem", "setting"])
        return view(verdict(self), table[["runs", "median", "mean", "deviation", "best", "worst"]])


def compare(runs: pd.DataFrame, control: str | None = None) -> Comparison:
    """Rank several settings by the results of their runs, and test which differences are more than chance.

    A *setting* is whatever is being compared, such as an algorithm or a choice of parameters. Runs are
    ranked within each problem, so costs of different problems are never pooled. Two settings are compared
    on one problem by the two-sided Mann-Whitney test, and over several by van Elteren's test. Holm's
    correction allows for the number of pairs. Of more than 12 settings, only the leader is tested against
    each of the others. Runs are taken to be independent.

    Parameters
    ----------
    runs : pandas.DataFrame
        A row for each run, with the columns `problem`, `setting` and `cost`. A lower cost is better, and
        NaN is the worst. More columns may be given:

        - `time_to_target`, with `evaluations`: when the run reached a target (NaN if it never did), and
          how long it ran. The summary then has success rates and expected running times.
        - `time_to_solve`: when the run solved its problem (NaN if it never did). Runs that did so rank
          ahead of all others, the soonest first.
    control : str, optional
        The name of one setting. Each of the others is then tested against it alone, and the correction is
        made within each problem.

    Returns
    -------
    Comparison
        The summary of each setting, the ranks and the tests.

    Examples
    --------
    >>> import pandas as pd
    >>> costs = [9, 4, 8, 5, 7, 3, 9, 6, 8, 4]
    >>> comparison = compare(pd.DataFrame({"problem": "tour", "setting": ["old", "new"] * 5, "cost": costs}))
    >>> comparison.overall[["better", "worse", "a12", "clear"]]
      better worse  a12  clear
    0    new   old  1.0   True
    """
    if control is not None and not runs["setting"].eq(control).any():
        raise ValueError(f"the control {control!r} is none of the settings")
    runs = runs.assign(cost=runs["cost"].fillna(np.inf))
    runs["merit"] = merits(runs)
    runs["place"] = runs.groupby("problem")["merit"].rank()
    cells = dict(iter(runs.groupby(["problem", "setting"], sort=False)))
    places = {cell: rows["place"].to_numpy() for cell, rows in cells.items()}
    summary = pd.DataFrame([_summarise(rows) for rows in cells.values()])
    summary["rank"] = summary.groupby("problem")["place"].rank()
    problems = [rows.sort_values("rank", kind="stable") for _, rows in summary.groupby("problem", sort=False)]
    summary = pd.concat(problems, ignore_index=True).drop(columns="place")

    def tested(ranked: Sequence[str], over: Sequence[str]) -> list[tuple]:
        return [
            _test(a, b, [(places[problem, a], places[problem, b]) for problem in over])
            for a, b in (_pairs_to_test(ranked, control) if len(over) else [])
        ]

    within = [
        (problem, *test)
        for problem, rows in summary.groupby("problem", sort=False)
        for test in tested(list(rows["setting"]), [problem])
    ]
    pairs = pd.DataFrame(within, columns=["problem", *_TEST_COLUMNS])
    if control is None or pairs.empty:
        pairs = _corrected(pairs, sum(comb(len(rows), 2) for rows in problems))
    else:
        pairs = pd.concat([_corrected(own, len(own)) for _, own in pairs.groupby("problem", sort=False)])

    ranks = summary.pivot(index="setting", columns="problem", values="rank")
    ranks = ranks[list(summary["problem"].unique())].dropna(axis="columns")
    ranks = ranks.loc[ranks.mean(axis="columns").sort_values(kind="stable").index]
    overall = pd.DataFrame(tested(list(ranks.index), list(ranks.columns)), columns=_TEST_COLUMNS)
    family = comb(len(ranks), 2) if control is None else len(overall)
    return Comparison(summary, pairs, ranks, _corrected(overall, family, len(ranks.columns)), control)


def merits(runs: pd.DataFrame) -> pd.Series:
    """What orders the runs on a problem: below 0 for a solved run, and 1 or more for any other."""
    times = runs.get("time_to_solve", np.nan * runs["cost"])
    return (-1 / times).fillna(runs["cost"].groupby(runs["problem"]).rank())


def _summarise(runs: pd.DataFrame) -> dict:
    costs = runs["cost"].to_numpy(dtype=float)
    low, high = statistics.median_interval(costs)
    row = {"problem": runs["problem"].iat[0], "setting": runs["setting"].iat[0], "runs": len(costs)}
    row |= {"median": np.median(costs), "low": low, "high": high, "best": costs.min(), "worst": costs.max()}
    with np.errstate(invalid="ignore", over="ignore"):  # a cost may be infinite
        row |= {"mean": costs.mean(), "deviation": costs.std(ddof=1) if len(costs) > 1 else np.nan}
    row["place"] = runs["place"].mean()
    row["solved"] = runs["merit"].lt(0).mean()
    if "time_to_target" in runs:
        times = runs["time_to_target"].to_numpy(dtype=float)
        row["success"] = np.isfinite(times).mean()
        row["ert"] = statistics.expected_running_time(times, runs["evaluations"])
    return row


def _pairs_to_test(ranked: Sequence[str], control: str | None) -> list[tuple[str, str]]:
    """Every pair of a few settings. Of many, only the leader's, so that time grows with their number.

    The correction then still counts every pair, because the data chose the leader.
    """
    if control is not None:
        return [(other, control) for other in ranked if other != control and control in ranked]
    if len(ranked) <= MOST_FOR_ALL_PAIRS:
        return list(combinations(ranked, 2))
    return [(ranked[0], other) for other in ranked[1:]]


def _test(first: str, second: str, samples: list[tuple[np.ndarray, np.ndarray]]) -> tuple:
    a12, p = statistics.test(samples)
    least_p = statistics.least_p(tuple((len(ours), len(theirs)) for ours, theirs in samples))
    return (first, second, a12, p, least_p) if a12 >= 0.5 else (second, first, 1 - a12, p, least_p)


def _corrected(tests: pd.DataFrame, family: int, problems: int = 1) -> pd.DataFrame:
    corrected = statistics.holm(tests["p"], family)
    clear = corrected <= statistics.LEVEL
    # Each success eases Holm's correction for the tests after it.
    is_hopeless = ~clear & (tests["least_p"].to_numpy(float) * (family - clear.sum()) > statistics.LEVEL)
    needed = statistics.runs_needed(family, problems) if is_hopeless.any() else 0
    return tests.drop(columns="least_p").assign(
        corrected_p=corrected, clear=clear, runs_needed=needed * is_hopeless
    )
