"""The page about the runs of another program's log."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.plots import timeline
from analysis.report.one_run import LANES, behaviour_section
from analysis.report.page import Page, Plot, Section
from analysis.report.table import Table
from analysis.tables.runs import LoggedRun
from analysis.wording import exact, listing

NO_CAUSE = "unknown"


def cause_table(runs: Mapping[str, LoggedRun]) -> Table:
    rows = [
        (
            name,
            run.diagnosis.cause or NO_CAUSE,
            run.rows,
            run.best,
            run.diagnosis.sentences[0],
            run.diagnosis.advice,
        )
        for name, run in runs.items()
    ]
    frame = pd.DataFrame(rows, columns=["run", "cause", "evaluations", "best", "summary", "advice"])
    return Table("diagnosis", frame.fillna({"advice": ""}), "Each run")


def log_page(runs: Mapping[str, LoggedRun], title: str, notes: Sequence[str] = ()) -> Page:
    """Of several runs, it compares all, and describes the median one of those with the commonest cause."""
    table = cause_table(runs)
    causes = table.frame
    # A known cause comes first, however rare it is.
    groups = sorted(causes.groupby("cause"), key=lambda group: (group[0] == NO_CAUSE, -len(group[1])))
    typical = groups[0][1].sort_values("best", kind="stable")["run"]
    run = runs[name := typical.iloc[(len(typical) - 1) // 2]]
    sentences, sections = run.diagnosis.sentences, []
    if len(runs) > 1:
        tally = ", ".join(f"{len(own):,} {cause}" for cause, own in groups)
        sentences = [
            f"The log holds {len(runs):,} runs: {tally}.",
            *(_comparison(cause, own) for cause, own in groups),
            f"What follows is about run {name}, the median one of the commonest cause.",
            *sentences,
        ]
        curves = [(cause, runs[name].snapshots) for name, cause in zip(runs, causes["cause"], strict=True)]
        plot = Plot("runs", timeline.runs_by_cause(curves), "Each run's best so far, by its cause.")
        shown = Table(table.name, causes[["run", "cause", "evaluations", "best"]], table.caption)
        sections.append(Section("All runs", [plot, shown]))
    if len(run.snapshots):
        figure = timeline.observed_timeline(run.snapshots, run.diagnosis.stretches)
        caption = f"Spread is the mean distance of a block of individuals to its centre. {LANES}"
        heading = "The run" if len(runs) == 1 else f"Run {name}"
        sections.append(Section(heading, [Plot("timeline", figure, caption)]))
        sections.append(behaviour_section(run.snapshots, run.diagnosis))
    return Page(title, sentences, sections, notes)


def _comparison(cause: str, own: pd.DataFrame) -> str:
    names, best = listing(own["run"].tolist(), separator=", "), own["best"]
    if len(own) == 1:
        return f"{cause.capitalize()}: run {names}, with the best {exact(best.iloc[0])}."
    span = f"from {exact(best.min())} to {exact(best.max())}"
    return f"{cause.capitalize()}: runs {names}, with the median best {exact(best.median())} ({span})."
