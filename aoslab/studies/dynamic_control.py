"""The experiments of di Tollo, Lardeux, Maturana and Saubion (2011)."""

from itertools import product

import numpy as np
import pandas as pd

from analysis.epochs import means
from analysis.page import Page
from analysis.wording import count
from aoslab.results import ResultFolder
from aoslab.studies import control_claims, control_figures
from aoslab.studies.claims import summary, verdict_section
from aoslab.studies.control_claims import BINS, EPOCHS, IMPACTS, SELECTORS, Cell, Results, Runs
from aoslab.studies.plan import Plan

# The paper gives no length for its runs.
SCALES = {"quick": {"runs": 10, "budget": 6_000}, "paper": {"runs": 100, "budget": 12_000}}
SCHEDULES = {
    **{theta: ["angle=fixed", f"angle.theta={theta}"] for theta in ("0", "pi/4", "pi/2")},
    **{
        f"always_moving from {start}": ["angle=always_moving", f"angle.start={start}"]
        for start in ("0", "pi/2")
    },
    **{name: [f"angle={name}"] for name in ("angle_increase", "angle_decrease", *control_claims.LINEAR)},
}
GENERATED = {
    f"{k}-SAT {variables}x{clauses}": [
        "problem=random_sat",
        *(f"problem.k={k}", f"problem.variables={variables}", f"problem.clauses={clauses}"),
    ]
    for k, variables, clauses in [(3, 500, 2130), (3, 300, 900), (5, 100, 2110)]
}


def run(plan: Plan) -> Page:
    formulas = {file.name: ["problem=dimacs", f"problem.path={file}"] for file in plan.files} or GENERATED
    if len(formulas) < len(plan.files):
        raise ValueError("two of the files have the same name")
    settings = {}
    for cell in map(Cell._make, product(formulas, SELECTORS, IMPACTS, SCHEDULES)):
        words = [
            "preset=compass",
            *formulas[cell.formula],
            f"selector={cell.selector}",
            f"impact={cell.impact}",
        ]
        words += [*SCHEDULES[cell.schedule], "target=null", "observer=none", "keep=[traces]"]
        settings[cell] = ",".join(cell).replace("/", "_").replace(" ", "_"), words
    results = Results({cell: condense(folder) for cell, folder in plan.sweep(settings).items()})

    claims = control_claims.claims(results)
    facts = [
        *formulas,
        count(len(settings), "setting"),
        count(plan.runs, "run") + " each",
        count(plan.budget, "evaluation"),
    ]
    sections = [verdict_section(claims), *control_figures.sections(results)]
    title = (
        "From Adaptive to More Dynamic Control in Evolutionary Algorithms (di Tollo et al., 2011), repeated"
    )
    return Page(title, summary(claims), sections, facts)


def condense(folder: ResultFolder) -> Runs:
    curves, shares = [], []
    for seed in folder.seeds():
        trace = pd.read_parquet(folder.file("traces", seed))
        bins = np.arange(BINS) * len(trace) // BINS
        curves.append(means(trace[["diversity", "mean_cost", "angle"]].to_numpy(dtype=float), bins).T)
        # The angle's epochs divide the budget, of which the first population is a part.
        epoch = (trace["evaluation"] - 1) * EPOCHS // trace["evaluation"].iloc[-1]
        calls = trace.groupby([trace["operator"].astype(str), epoch]).size().unstack(fill_value=0)
        shares.append(calls / calls.sum())
    mean = pd.concat(shares).groupby(level=0).sum() / len(shares)
    entropy, cost, angle = np.stack(curves, axis=1)
    return Runs(entropy, cost, angle, dict(zip(mean.index, mean.to_numpy(), strict=True)))
