"""The experiments of Turkey and Poli."""

from typing import Any

import numpy as np
import pandas as pd

from analysis import Observer
from analysis.diagnosis import SOLVED
from analysis.report.page import Page
from analysis.wording import count
from aoslab.studies import dependency_claims, dependency_figures
from aoslab.studies.claims import summary, verdict_section
from aoslab.studies.dependency_claims import CROSSOVERS, RATES, Results, algorithms, by_pressure, two_dozen
from aoslab.studies.plan import Plan

SCALES = {"quick": {"runs": 3, "budget": 100_000}, "paper": {"runs": 100, "budget": 100_000}}
ALGORITHMS = {
    4: algorithms(CROSSOVERS, RATES),
    6: two_dozen(0.05),
    9: [name for crossover in ("Heur-0.2", "Heur-0.4", "BLX-0.5") for name in by_pressure(crossover)],
    15: two_dozen(0.05),
    18: algorithms(CROSSOVERS, RATES),
}
K_MEANS_SEEDS = 10


def run(plan: Plan) -> Page:
    if plan.files:
        raise ValueError(f"this study takes no files, and {plan.files[0]} is not KEY=VALUE")
    settings = {
        (function, name): (f"F{function},{name}", [*_overrides(function, name), "keep=[]"])
        for function, names in ALGORITHMS.items()
        for name in names
    }
    folders = plan.sweep(settings)
    runs = pd.concat({key: folder.runs() for key, folder in folders.items()}, names=["function", "algorithm"])
    runs["log_error"] = np.log10(runs["error"].clip(lower=SOLVED))
    means = runs.groupby(["function", "algorithm"])[["fd", "gd", "pull", "log_error"]].mean()
    results = Results(means, _entropies(plan.budget))

    claims = dependency_claims.claims(results)
    facts = [
        f"{len(ALGORITHMS[4])} algorithms",
        count(plan.runs, "run") + " each",
        count(plan.budget, "evaluation"),
    ]
    sections = [verdict_section(claims), *dependency_figures.sections(results)]
    return Page("The dependency measures of Turkey and Poli, repeated", summary(claims), sections, facts)


def _overrides(function: int, algorithm: str) -> list[str]:
    problem = ["problem=cec2005", f"problem.function={function}", "problem.dimension=10"]
    return ["preset=generational", f"algorithm={algorithm}", *problem]


def _entropies(budget: int) -> pd.DataFrame:
    """One run, watched by observers that differ in their seeds alone. Watching never changes a run."""
    from aoslab.configuration.composition import compose
    from aoslab.experiment import build

    config = compose([*_overrides(9, "BLX-0.5-0.025-2"), f"budget={budget}"])
    observers: list[Any] = [Observer(seed=seed, distance="euclidean") for seed in range(K_MEANS_SEEDS)]
    for observer in observers:
        build(config, observer=observer).evolve(1)
    return pd.concat(observer.snapshots() for observer in observers)
