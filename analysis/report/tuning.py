"""The page of a tuning: its gain on the test, each key's effect, and the trials' behaviour."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.comparison import Comparison, effects, landscape
from analysis.comparison.statistics import LEVEL
from analysis.plots import tuning as plots
from analysis.report.comparison import compare_evidence, measure_of
from analysis.report.evidence import Evidence
from analysis.report.page import Page, Plot, Section
from analysis.report.significance import tests_table
from analysis.report.summary import summary_table
from analysis.report.table import Table
from analysis.wording import count, listing

_FEWEST_TO_VALIDATE = landscape.FEWEST_POINTS * landscape.FOLDS // (landscape.FOLDS - 1) + 1
_WELL, _IN_PART = 0.5, 0.2
"""The shares of the scores' variance that a prediction must explain to be called so."""


class Trials(NamedTuple):
    """Both tables have a row for each trial, and the first is the start.

    results: the number of `runs`, their mean `score`, `fd` and `gd`, and the `outcome`.
    values: a column for each searched key, which is empty where a trial's choices lack it.
    """

    results: pd.DataFrame
    values: pd.DataFrame
    logarithmic: Collection[str]


def tuning_page(
    trials: Trials,
    test: Mapping[str, Evidence],
    start: str,
    tuned: str,
    notes: Sequence[str],
    facts: Sequence[str],
) -> Page:
    """`test` has the runs of the settings `start` and `tuned`. It is empty if the start won."""
    sentences, sections = ["No gain: no trial did better than the start on the training problems."], []
    if test:
        comparison = compare_evidence(test, control=start)
        sentences = gain(comparison, tuned)
        tables = [
            summary_table(comparison, measure_of(test)),
            tests_table("overall-tests", comparison.overall, "The test over all test problems", folded=True),
        ]
        sections.append(Section("The test", tables))
    prediction, behaviour = _behaviour(trials)
    listed = pd.concat([trials.results[["outcome", "runs", "score"]], trials.values], axis="columns")
    listed = listed.join(trials.results[["fd", "gd"]]).rename_axis("trial").reset_index()
    about = (
        "A run's score is the share of all runs on its problem that did better, and a trial's is the mean "
        "over its runs. The winner was picked for its score, which therefore flatters it: only the test "
        "measures a gain."
    )
    table = Table("trials", listed.sort_values("score"), "Each trial. Trial 0 is the start", folded=True)
    sections += [Section("Each key's effect", [about, *_effects(trials), table]), *behaviour]
    return Page("Tuning", [*sentences, *notes, prediction], sections, facts)


def gain(comparison: Comparison, tuned: str) -> list[str]:
    """What the one test of the tuned setting against the start says."""
    test, pairs = comparison.overall.iloc[0], comparison.pairs
    where = f"on {count(len(comparison.problems), 'test problem')}"
    if test["runs_needed"]:
        return [f"Too few test runs to tell whether tuning gained: give {test['runs_needed']} or more."]
    is_ahead = test["better"] == tuned
    if not test["clear"]:
        headline = f"No clear gain: the tuned setting does not clearly differ from the start {where}."
    elif is_ahead:
        headline = f"Tuning gained: the tuned setting clearly beats the start {where}."
    else:
        headline = f"Tuning lost: the start clearly beats the tuned setting {where}."
    sentences = [
        headline,
        f"With fresh seeds, a tuned run does better than a run of the start "
        f"{test['a12'] if is_ahead else 1 - test['a12']:.0%} of the time, ties counting half "
        f"(p = {test['p']:.2g}). With no true difference, one would be called clear at most "
        f"{LEVEL:.0%} of the time.",
    ]
    lost = list(pairs.loc[pairs["clear"] & (pairs["worse"] == tuned), "problem"])
    return sentences + [f"The tuned setting is clearly worse on {listing(lost)}."] * (
        len(pairs) > 1 and bool(lost)
    )


def _effects(trials: Trials) -> list[Plot | Table]:
    curves = effects.effects(trials.values, trials.results["score"].to_numpy())
    rows = [(key, np.ptp(curve), _shown(curve.idxmin())) for key, curve in curves.items()]
    table = pd.DataFrame(rows, columns=["key", "effect", "best value"]).sort_values("effect", ascending=False)
    caption = (
        "A larger dot is a trial with more runs. The blue marks show the score that a random forest expects "
        "from each value, with the other keys as they were in the trials."
    )
    figure = plots.key_effects(trials.results, trials.values, curves, trials.logarithmic)
    about = "A key's effect is the range of the expected score over its values"
    return [Plot("effects", figure, caption), Table("effects", table, about)]


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _behaviour(trials: Trials) -> tuple[str, list[Section]]:
    """Turkey and Poli propose to tune by the place in the (fd, gd) plane, so measure what that predicts."""
    is_placed = trials.results[["fd", "gd"]].notna().all(axis="columns").to_numpy()
    placed = trials.results[is_placed]
    if placed.empty:
        return "The runs have no fd and gd, so the trials have no place in that plane.", []
    is_fitted = len(placed) >= _FEWEST_TO_VALIDATE and bool(
        np.ptp(placed[["fd", "gd", "score"]], axis=0).all()
    )
    caption = "Each trial at its runs' mean fd and gd, less the differences between the problems."
    if is_fitted:
        by_place = landscape.cross_validated_r2(landscape.loess, placed[["fd", "gd"]], placed["score"])
        keys = effects.as_numbers(trials.values)[is_placed]
        by_keys = landscape.cross_validated_r2(effects.smooth_forest, keys, placed["score"])
        finding = f"predicts a trial's score {'well' if by_place >= _WELL else 'in part'}"
        finding = finding if by_place >= _IN_PART else "does not predict a trial's score"
        sentence = (
            f"The (fd, gd) plane {finding}: "
            f"it explains {max(by_place, 0):.0%} of the variance among trials that it was not fitted to, and "
            f"the keys' values explain {max(by_keys, 0):.0%}."
        )
        caption += " The colours behind them are the behavioural landscape, which LOESS fits to the scores."
    else:
        sentence = (
            "Whether the (fd, gd) plane predicts a trial's score is not measured: that takes "
            f"{_FEWEST_TO_VALIDATE} trials or more, with different places and scores."
        )
    return sentence, [Section("Behaviour", [Plot("landscape", plots.plane(placed, is_fitted), caption)])]
