"""The table of a comparison's tests, and the words on their method."""

import pandas as pd

from analysis.comparison import MOST_FOR_ALL_PAIRS, Comparison
from analysis.report.page import Section
from analysis.report.table import Table
from analysis.wording import abbreviated

_HEADINGS = {"a12": "A12", "corrected_p": "corrected p", "runs_needed": "runs needed"}


def tests_table(name: str, tests: pd.DataFrame, caption: str, folded: bool) -> Table:
    findings = tests["clear"].map({True: "yes", False: "no"}).mask(tests["runs_needed"] > 0, "too few runs")
    shown = tests.assign(clear=findings).drop(columns="runs_needed")
    for columns in (["better", "worse"], ["problem"] * ("problem" in shown)):
        names = list(dict.fromkeys(shown[columns].to_numpy().ravel()))
        heading, short = abbreviated(names)
        shown[columns] = shown[columns].map(dict(zip(names, short, strict=True)).get)
    shown = shown.rename(columns=_HEADINGS | {"problem": heading or "problem"})
    return Table(name, shown, caption, folded, data=tests.rename(columns=_HEADINGS))


def tests_section(comparison: Comparison) -> Section:
    pairs = comparison.pairs if len(comparison.problems) > 1 else comparison.pairs.drop(columns="problem")
    method = (
        "Pairs of settings are compared by the two-sided Mann-Whitney test, with Holm's correction for "
        f"every pair on every problem. Of more than {MOST_FOR_ALL_PAIRS} settings, only the leader's pairs "
        "are listed."
        if comparison.control is None
        else f"Each setting is compared with {comparison.control} by the two-sided Mann-Whitney test, with "
        "Holm's correction within each problem."
    )
    effect = (
        "A12 is the chance that a run of the better setting does better than a run of the worse: 0.5 is no "
        "effect, and about 0.56, 0.64 and 0.71 count as small, medium and large."
    )
    exports = (
        "Each figure is in figures/ as PDF, and each table in tables/ as CSV and LaTeX, beside this page."
    )
    if pairs.empty:
        return Section("How sure", [exports])
    tests = tests_table("tests", pairs, "Tests between pairs", folded=len(pairs) > 10)
    return Section("How sure", [f"{method} {effect}", tests, exports])
