"""The pages about one run: a search's, and a user's own loop's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.diagnosis import Diagnosis
from analysis.plots import behaviour, operators, timeline
from analysis.plots.epochs import Moments
from analysis.report.page import Page, Plot, Section
from analysis.report.table import Table
from analysis.wording import count, exact

TRACE_POINTS = 1500
LANES = "The lanes at the bottom name what the search did in each stretch."


def write_controller_page(path: Path | str, history: pd.DataFrame, title: str = "Operator selection") -> None:
    """Write an HTML page on which operators a controller chose, and why.

    The page is one file that opens offline. It names the most used operator, and shows the figures `shares`
    and `credit` of `analysis.plots`, and `compass` too if any operator had an impact on diversity.

    Parameters
    ----------
    path : pathlib.Path or str
        The file to write. Missing folders are made, and a file that is already there is replaced.
    history : pandas.DataFrame
        The table that `Controller.history()` returns, after at least one `tell`.
    title : str
        The page's heading.
    """
    Page(title, [busiest_operator(history)], [operator_section(history)]).write(path)


def write_improvement_page(path: Path | str, result: Any, title: str = "Improving one solution") -> None:
    """Write an HTML page on a run of `ea.improve`: how the cost went, and what each move earned.

    Parameters
    ----------
    path : pathlib.Path or str
        The file to write. Missing folders are made, and a file that is already there is replaced.
    result : ea.Improvement
        What `improve` returned.
    title : str
        The page's heading.
    """
    moves, trace = result.operators.reset_index(), result.trace
    outcome = f"The best value is {exact(result.fun)}, after {count(result.nfev, 'evaluation')}."
    sections = [move_section(moves, result.history if len(trace) else None)]
    if len(trace):
        rows = np.unique(np.linspace(0, len(trace) - 1, TRACE_POINTS).astype(int))
        sections.insert(0, run_section(trace.iloc[rows], None, steered=False))
    Page(title, [outcome, f"It ended because {result.message}.", best_move(moves)], sections).write(path)


def busiest_operator(history: pd.DataFrame) -> str:
    moments = Moments(history)
    share = moments.shares(moments.equal_periods(1))[0, 0]
    pool = count(len(moments.operators), "operator")
    return f"Of {pool}, {moments.operators[0]} was used most, for {share:.0%} of the calls."


def best_move(moves: pd.DataFrame) -> str:
    """Local searches finish every perturbation's work, so they are not rivals for this title."""
    perturbations = moves[moves["kind"] == "perturbation"]
    if not (total := int(perturbations["new_bests"].sum())):
        return "No perturbation led to a new best."
    leader = perturbations.iloc[int(perturbations["new_bests"].argmax())]
    most = f"{leader['move']} to {leader['new_bests']:,} of them"
    return f"Perturbations led to {count(total, 'new best')}, and {most}."


def move_section(moves: pd.DataFrame, history: pd.DataFrame | None) -> Section:
    caption = (
        "What each move earned. The share is of the work, and the gain is the sum of its improvements. "
        "A perturbation is credited with what the local searches make of its result."
    )
    table = moves.assign(share=[f"{share:.0%}" for share in moves["share"]])
    blocks: list[Plot | Table] = [Table("moves", table.rename(columns={"new_bests": "new bests"}), caption)]
    if history is not None and history["operator"].nunique() > 1:
        caption = "Each perturbation's share of the steps. Darker is a larger share."
        if (moves["kind"] != "perturbation").any():
            caption += " An opening or a direct step applies any one move, with no local search after it."
        blocks.append(Plot("shares", operators.shares(history, steered=False), caption))
    return Section("Moves", blocks)


def run_section(
    trace: pd.DataFrame, diagnosis: Diagnosis | None, steered: bool, measure: str = "cost"
) -> Section:
    figure = timeline.timeline(trace, diagnosis.stretches if diagnosis else None, steered, measure)
    caption = [
        f"A long run is drawn from evenly spaced {'candidates' if 'current' in trace else 'children'}."
    ]
    if "diversity" in trace and trace["diversity"].median() == 0:
        caption.append("Where diversity is 0, the search moved one individual, or copies of it.")
    if steered:
        caption.append("θ is what the controller was asked for.")
    if diagnosis:
        caption.append(LANES)
    return Section("The run", [Plot("timeline", figure, " ".join(caption))])


def operator_section(history: pd.DataFrame, descriptions: Mapping[str, str] | None = None) -> Section:
    """`descriptions` says in words what the operators do, by their labels."""
    shares = (
        f"Up to {operators.MOST_OPERATORS} operators, the most used first. Darker is a larger share. "
        "An epoch is a stretch at one angle, or else a sixth of the run."
    )
    credit = "What the selector was told that each operator had earned. A negative credit counts as none."
    plots: list[Plot | Table] = [
        Plot("shares", operators.shares(history), shares),
        Plot("credit", operators.credit(history), credit),
    ]
    if history["diversity_impact"].any():
        caption = (
            "The compass: each operator's mean impact in an epoch, against the largest on that axis. "
            "The arrow is θ, and operators that lie far along it earn the most. A larger dot had more calls."
            " The most used are named, as room allows."
        )
        plots.append(Plot("compass", operators.compass(history), caption))
    if descriptions:
        rows = [(name, descriptions[name]) for name in Moments(history).operators if name in descriptions]
        table = pd.DataFrame(rows, columns=["operator", "what it does"])
        plots.append(Table("operators", table, "What each operator does, the most used first"))
    return Section("Operators", plots)


def behaviour_section(snapshots: pd.DataFrame, diagnosis: Diagnosis) -> Section:
    caption = (
        "fd and gd say how far the crowding of a region depends on its fitness and on its genes. Chance "
        "alone makes both large, so read the gap to the dashed line; in the plane, crosses mark chance. "
        "Pull is above 0 when new individuals gather at the fitter of the previous ones."
    )
    if undefined := snapshots["fd"].isna().mean():
        caption += f" In {undefined:.0%} of the snapshots all regions are equally full, and fd is undefined."
    plot = Plot("dependencies", behaviour.dependencies(snapshots), caption)
    stretches = Table("stretches", diagnosis.stretches, "The stretches, in evaluations", folded=True)
    return Section("Behaviour", [plot, stretches])
