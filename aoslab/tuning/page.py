"""From a finished tuning to the tables of its page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.report.page import Page
from analysis.report.tuning import Trials, tuning_page
from analysis.wording import count
from aoslab.results import ResultFolder
from aoslab.results.aggregate import gather_by_problem
from aoslab.results.labels import name
from aoslab.sweep.plan import Experiment
from aoslab.tuning.race import Race, Trial
from aoslab.tuning.ranges import Choices, Numbers
from aoslab.tuning.request import Request, as_overrides
from aoslab.tuning.runner import START, TUNED


def page_of(
    request: Request, race: Race, training: Sequence[Experiment], tests: Sequence[Experiment]
) -> Page:
    folders = [ResultFolder(test.folder) for test in tests]
    for test, folder in zip(tests, folders, strict=True):
        if not folder.seeds():
            raise ValueError(f"every run in {test.folder} has failed, so there is no test of the winner")
    evidence = gather_by_problem(name(folders))
    runs, winner = race.runs(), race.winner
    found = " ".join(as_overrides(winner.values))
    notes = [f"The tuned setting is {found}."] if tests else []
    trained = list(map(_problem, training))
    if seen := len({str(test.folder.name) for test in tests if _problem(test) in trained}):
        notes.append(
            f"The test has {count(seen, 'problem')} that training used too, with other seeds, so the gain "
            "may be smaller on new problems. Name others after --test."
        )
    if lost := int(np.isinf(runs["cost"]).sum()):
        notes.append(
            f"{lost:,} of {len(runs):,} training runs failed, or found no feasible point with a "
            "finite cost. They count as the worst."
        )
    facts = [count(request.trials, "trial"), count(len(training), "training problem")]
    facts += [count(len(runs), "training run")]
    return tuning_page(_trials(request, race, runs, winner), evidence, START, TUNED, notes, facts)


def _problem(experiment: Experiment) -> object:
    """A file is known by its content."""
    return experiment.config["problem"] | {"path": experiment.header["inputs"].get("problem")}


def _trials(request: Request, race: Race, runs: pd.DataFrame, winner: Trial) -> Trials:
    # Trials that were dropped met only some problems, and problems lie at different places in the plane.
    places = runs[["fd", "gd"]]
    runs[["fd", "gd"]] = places - places.groupby(runs["problem"]).transform("mean") + places.mean()
    table = runs.groupby("trial").agg(
        runs=("score", "size"), score=("score", "mean"), fd=("fd", "mean"), gd=("gd", "mean")
    )
    outcomes = [
        "winner" if trial is winner else "finished" if race.is_complete(trial) else "dropped"
        for trial in race.trials
    ]
    values = pd.DataFrame(
        [trial.values for trial in race.trials], columns=[one.key for one in request.ranges]
    )
    for one in request.ranges:
        column = values[one.key]
        values[one.key] = (
            column.astype(object) if isinstance(one, Choices) else pd.to_numeric(column, "coerce")
        )
    logarithmic = [one.key for one in request.ranges if isinstance(one, Numbers) and one.is_log]
    return Trials(table.assign(outcome=outcomes), values, logarithmic)
