"""The part of a comparison's page that speaks of all its problems together."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.comparison import Comparison, anytime
from analysis.plots import settings as setting_plots
from analysis.plots import suite as plots
from analysis.report.evidence import Evidence
from analysis.report.page import Plot, Section
from analysis.report.significance import tests_table
from analysis.report.table import Table
from analysis.verdict import friedman_sentences
from analysis.wording import abbreviated

_MOST_IN_A_DIAGRAM = 30


def across_problems(comparison: Comparison, problems: Mapping[str, Evidence]) -> Section:
    ranks = comparison.ranks
    table = pd.concat([ranks.mean(axis="columns").rename("mean rank"), ranks], axis="columns").reset_index()
    heading, names = abbreviated(list(ranks.columns))
    shown = table.set_axis(["setting", "mean rank", *names], axis="columns")
    dots = "Large dots are mean ranks, small ones ranks on one problem. Problems' costs are never pooled."
    tests = (
        "Tests over all problems, with runs ranked within each. They speak of these problems, not of others."
    )
    blocks: list[Plot | Table | str] = [
        *friedman_sentences(comparison),
        *_critical_difference(comparison),
        Plot("mean-ranks", setting_plots.mean_ranks(ranks), dots),
        Table("mean-ranks", shown, f"Ranks on each {heading or 'problem'}", True, data=table),
        tests_table("overall-tests", comparison.overall, tests, folded=True),
        *_anytime({name: problems[name] for name in ranks.columns}, comparison.settings),
    ]
    return Section("Across problems", blocks)


def _critical_difference(comparison: Comparison) -> list[Plot]:
    if (test := comparison.friedman) is None or len(comparison.settings) > _MOST_IN_A_DIAGRAM:
        return []
    figure = plots.critical_difference(
        comparison.ranks.mean(axis="columns"), test.critical_difference, comparison.control
    )
    caption = (
        "A bar joins settings whose mean ranks lie within the critical difference (CD) of Nemenyi's test."
        if comparison.control is None
        else "The bar reaches one critical difference (CD) to each side of the control. By the "
        "Bonferroni-Dunn test, only a setting outside it differs clearly from the control."
    )
    return [
        Plot("critical-difference", figure, f"Mean ranks over the problems, the best at the left. {caption}")
    ]


def _anytime(problems: Mapping[str, Evidence], ranked: list[str]) -> list[Plot | Table]:
    hits = [known.hits for known in problems.values() if known.hits is not None]
    if len(hits) < len(problems):
        return []
    runs = pd.concat([known.runs.assign(problem=name) for name, known in problems.items()])
    shares = anytime.distribution(runs, np.concatenate(hits))
    kinds = {
        "error": "errors from 100 down to 1e-8, evenly spaced in their logarithm",
        "cost": "costs, evenly spaced from the worst to the best final result",
    }
    measures = {known.measure for known in problems.values()}
    targets = "; or else ".join(text for measure, text in kinds.items() if measure in measures)
    caption = (
        f"The share of all targets that the runs have reached. Each problem has {anytime.TARGETS} of them: "
        f"{targets}."
    )
    by_setting = shares.groupby("setting")["reached"]
    table = pd.DataFrame({"area": by_setting.mean(), "at the end": by_setting.last()}).loc[ranked]
    about = "The share of the targets reached: its mean over the logarithmic axis, and its last value"
    return [
        Plot("anytime", plots.anytime(shares, setting_plots.featured(ranked)), caption),
        Table("anytime", table.rename_axis("setting").reset_index(), about, folded=True),
    ]
