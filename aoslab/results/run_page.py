"""The page of one result folder."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.diagnosis import to_the_end
from analysis.report import one_run
from analysis.report.comparison import setting_sections
from analysis.report.page import Page, Section
from analysis.report.table import Table
from analysis.wording import OLDER_START, count, exact, number
from aos import Track
from aoslab.keys import Config
from aoslab.results.advice import diagnose_run
from aoslab.results.aggregate import gather, infeasible_runs, sample_trace
from aoslab.results.labels import Named, as_typed, flat_keys

TRACE_COLUMNS = ["evaluation", "angle", "cost", "best", "mean_cost", "diversity"]
FACTS = ("preset", "operators.algorithm", "budget")
CONTROLLER_FACTS = ("selector", "impact", "angle", "angle.theta", "angle.target")


def run_page(entry: Named, seed: int | None = None, target: float | None = None) -> Page:
    """One run in detail, the median one unless `seed` is given, and then all the runs together."""
    folder, runs = entry.folder, entry.folder.runs()
    which = ", the median" if seed is None else ""
    if seed is None:
        seed = int(runs.sort_values("best", kind="stable")["seed"].iloc[(len(runs) - 1) // 2])
    elif seed not in folder.seeds():
        raise ValueError(f"{folder.path} has no finished run with seed {seed}")
    history, snapshots = folder.table("operators", seed), folder.table("snapshots", seed)
    own, diagnosis = runs.set_index("seed").loc[seed], None
    optimum = float(own["best"] - own["error"]) if np.isfinite(own.get("error", np.nan)) else None
    if snapshots is not None and len(snapshots):
        best = min(float(own["best"]), snapshots["best"].iloc[-1])
        diagnosis = diagnose_run(folder, to_the_end(snapshots, int(own["evaluations"]), best), optimum)
    has_choice = history is not None and history["operator"].nunique() > 1 and history["calls"].any()
    keys = flat_keys(folder)

    sentences, sections = [_outcome(runs), *(diagnosis.sentences if diagnosis else [])], []
    sentences[1:1] = infeasible_runs(runs)
    if folder.kmeans_start == "k-means++":
        sentences.append(OLDER_START)
    if (file := folder.file("traces", seed)).exists():
        trace = pd.DataFrame(sample_trace(file, TRACE_COLUMNS, one_run.TRACE_POINTS))
        if len(trace):
            if keys.get("angle") == "track":
                trace["target"] = _tracked_levels(folder.config, trace["evaluation"], history)
            if keys.get("problem") == "improve":
                trace = trace.rename(columns={"mean_cost": "current"}).drop(columns="diversity")
            steered = keys.get("angle") != "none" and (has_choice or trace["angle"].nunique() > 1)
            if optimum:
                costs = trace.columns.intersection(["cost", "best", "mean_cost", "current"])
                trace[costs] -= optimum
            sections.append(one_run.run_section(trace, diagnosis, steered, "error" if optimum else "cost"))
    if (moves := folder.table("moves", seed)) is not None:
        sentences.append(one_run.best_move(moves))
        sections.append(one_run.move_section(moves, history if has_choice else None))
    elif has_choice:
        sentences.append(one_run.busiest_operator(history))
        sections.append(one_run.operator_section(history, _descriptions(folder.config, history)))
    if diagnosis:
        sections.append(one_run.behaviour_section(snapshots, diagnosis))
    if len(runs) > 1 or target is not None:
        if sections:
            sentences.insert(1, f"The run described here is that of seed {seed}{which}.")
        together = setting_sections(gather([entry], target))
        sections.append(Section("All runs", [block for section in together for block in section.blocks]))
    settings = pd.DataFrame({"key": list(keys), "value": list(map(str, keys.values()))}).sort_values("key")
    tables = [
        Table("runs", runs, "Each run", len(runs) > 10),
        Table("configuration", settings, "The configuration", True),
    ]
    facts = [as_typed(key, keys[key]) for key in FACTS + CONTROLLER_FACTS * bool(has_choice) if key in keys]
    return Page(entry.problem, sentences, [*sections, Section("Details", tables)], facts)


def _tracked_levels(config: Config, evaluations: pd.Series, history: pd.DataFrame | None) -> Any:
    """The diversity that `angle=track` asked for at each evaluation. NaN if that was not kept."""
    levels = np.ravel(config["angle"]["target"])
    if levels.dtype.kind not in "if":  # a function of the user's
        return np.nan
    if len(levels) == 1:
        return levels[0]
    if config["budget"] is not None:
        progress = (evaluations.to_numpy() - 1) / config["budget"]
    elif history is not None:
        progress = np.interp(evaluations, history["evaluation"], history["progress"])
    else:
        return np.nan
    return list(map(Track(levels.tolist()).target_at, progress))


def _descriptions(config: Config, history: pd.DataFrame) -> dict[str, str]:
    if config["choices"]["problem"] not in ("random_sat", "dimacs"):
        return {}
    from sat.crossovers import describe

    return {label: text for label in history["operator"].unique() if (text := describe(label))}


def _outcome(runs: pd.DataFrame) -> str:
    is_offset = "error" in runs and (runs["error"] != runs["best"]).any()
    name, values, text = ("error", runs["error"], number) if is_offset else ("best cost", runs["best"], exact)
    if len(runs) == 1:
        cost = f", at the cost {exact(runs['best'].iloc[0])}" * bool(is_offset)
        evaluations = count(int(runs["evaluations"].iloc[0]), "evaluation")
        return f"The {name} is {text(values.iloc[0])}{cost}, after {evaluations}."
    spread = f"from {text(values.min())} to {text(values.max())}"
    return f"The median {name} of {count(len(runs), 'run')} is {text(values.median())}; they range {spread}."
