"""The page that compares settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from analysis.comparison import MOST_FOR_ALL_PAIRS, Comparison, compare
from analysis.plots import settings as plots
from analysis.report.evidence import Evidence
from analysis.report.page import Page, Plot, Section
from analysis.report.significance import tests_section
from analysis.report.suite import across_problems
from analysis.report.summary import summary_table
from analysis.report.table import Table
from analysis.verdict import headline, verdict
from analysis.wording import OLDER_START, count, file_names

HEADINGS = {"low": "95% from", "high": "95% to", "success": "success rate", "ert": "ERT"}
_FINAL_COLUMNS = ["setting", "runs", "median", "low", "high", "best", "worst"]


def compare_evidence(problems: Mapping[str, Evidence], control: str | None = None) -> Comparison:
    runs = [known.runs.assign(problem=name) for name, known in problems.items()]
    return compare(pd.concat(runs, ignore_index=True), control)


def measure_of(problems: Mapping[str, Evidence]) -> str:
    return " or ".join(sorted({known.measure for known in problems.values()}))


def comparison_page(
    problems: Mapping[str, Evidence],
    notes: Sequence[str] = (),
    control: str | None = None,
    by_median: bool = False,
) -> Page:
    comparison = compare_evidence(problems, control)
    sentences = verdict(comparison, problems[(*comparison.ranks.columns, *problems)[0]].measure)
    sections = [Section("Summary", [summary_table(comparison, measure_of(problems), by_median)])]
    if len(problems) == 1:
        ((name, known),) = problems.items()
        sections += _sections(comparison, name, known)
        sentences += _why(comparison.settings, known)
    else:
        sections += [across_problems(comparison, problems)] if len(comparison.overall) else []
        stems = file_names(problems)
        sections += [_one_of_many(comparison, stems[name], name, known) for name, known in problems.items()]
    facts = [count(len(comparison.settings), "setting"), count(comparison.summary["runs"].sum(), "run")]
    facts.append(count(len(problems), "problem") if len(problems) > 1 else next(iter(problems)))
    return Page("Comparison of settings", [*sentences, *notes], [*sections, tests_section(comparison)], facts)


def setting_sections(known: Evidence) -> list[Section]:
    """The runs of one setting alone: their results, curves and times to the target."""
    alone = replace(known, runs=known.runs.drop(columns="fd"), shares=pd.DataFrame())
    return _sections(compare(known.runs.assign(problem="")), "", alone)


def _why(ranked: list[str], known: Evidence) -> list[str]:
    """What the first and the last setting did."""
    sentences = []
    for role, name in ("first", ranked[0]), ("last", ranked[-1]):
        deeds = []
        if name in known.shares.index and known.shares.shape[1] > 1:
            shares = known.shares.loc[name]
            deeds.append(f"used {shares.idxmax()} most ({shares.max():.0%} of its calls)")
        if len(diversity := known.bands.loc[known.bands["setting"] == name, "diversity"].dropna()):
            deeds.append(f"had a mean diversity of {diversity.mean():.2f}")
        if deeds:
            sentences.append(f"In {role} place, {name} {' and '.join(deeds)}.")
    return [" ".join(sentences)] if sentences and len(ranked) > 1 else []


def _one_of_many(comparison: Comparison, stem: str, problem: str, known: Evidence) -> Section:
    ranked, pairs = list(_of(comparison.summary, problem)["setting"]), _of(comparison.pairs, problem)
    lead = [headline(ranked, pairs, control=comparison.control), *_why(ranked, known)] if len(pairs) else []
    blocks = [
        block if isinstance(block, str) else replace(block, name=f"{stem}-{block.name}")
        for section in _sections(comparison, problem, known)
        for block in section.blocks
    ]
    return Section(problem, [*lead, *blocks])


def _of(table: pd.DataFrame, problem: str) -> pd.DataFrame:
    return table[table["problem"] == problem].drop(columns="problem")


def _sections(comparison: Comparison, problem: str, known: Evidence) -> list[Section]:
    summary, pairs = _of(comparison.summary, problem), _of(comparison.pairs, problem)
    ranked, runs, named = list(summary["setting"]), known.runs, plots.featured(comparison.settings)
    yardstick = comparison.control or ranked[0]
    beaten = set(pairs.loc[pairs["clear"] & (pairs["better"] == yardstick), "worse"])
    which = f"The first {plots.MOST_ROWS} settings" if len(ranked) > plots.MOST_ROWS else "Settings"
    caption = (
        f"{which}, in order of their runs' mean rank. Small dots are runs. A large dot is the median, with "
        "its 95% bootstrap interval from five runs up. It is hollow if the "
        f"{'control' if comparison.control else 'first setting'} is clearly better."
    )
    results = summary[_FINAL_COLUMNS].rename(columns=HEADINGS)
    finals: list[Plot | Table] = [
        Plot("final-results", plots.final_results(runs, summary, beaten, known.measure), caption),
        Table("final-results", results, f"Final {known.measure}", folded=len(ranked) > MOST_FOR_ALL_PAIRS),
    ]
    sections = [Section("Final results", finals)]
    if len(known.bands):
        caption = "Medians over the runs. A band holds the middle half of them."
        sections.append(
            Section(
                "Over the run", [Plot("curves", plots.curves(known.bands, named, known.measure), caption)]
            )
        )
    if "time_to_target" in runs:
        sections.append(_success(summary, known, named))
    if known.shares.shape[1] > 1:
        shares = known.shares.loc[[name for name in ranked if name in known.shares.index]]
        caption = (
            "The most used operators, over all of a setting's runs. Shares of 10% or more are written in."
        )
        sections.append(Section("Operators", [Plot("shares", plots.operator_shares(shares), caption)]))
    if "fd" in runs and runs["fd"].notna().any():
        sections.append(Section("Behaviour", _places(runs[runs["fd"].notna()], named)))
    return sections


def _places(runs: pd.DataFrame, named: list[str]) -> list[Plot]:
    """A figure for each start of k-means, because their fd and gd cannot be compared."""
    caption = "Large marks are settings, and small ones their runs. Settings that lie close searched alike."
    is_older = runs["kmeans_start"].eq("k-means++") if "kmeans_start" in runs else runs["fd"].isna()
    kinds = [
        ("behaviour", runs[~is_older], caption),
        ("behaviour-0.1.0", runs[is_older], f"{caption} {OLDER_START}"),
    ]
    return [Plot(name, plots.places(some, named), text) for name, some, text in kinds if len(some)]


def _success(summary: pd.DataFrame, known: Evidence, named: list[str]) -> Section:
    caption = f"The distribution of times to the target, which is {known.target}."
    table = summary[["setting", "runs", "success", "ert"]].rename(columns=HEADINGS)
    about = "Success rate, and expected running time (ERT): the evaluations spent for each success"
    plot = Plot("times-to-target", plots.times_to_target(known.runs, named), caption)
    return Section("Time to target", [plot, Table("success", table, about, len(table) > MOST_FOR_ALL_PAIRS)])
