"""Boil result folders down to what their pages show, in memory that does not grow with a run's length."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from analysis.comparison_report import Evidence
from analysis.wording import number
from aoslab.naming import Named
from aoslab.results import ResultFolder

SOLVED = 1e-8  # an error this small counts as 0, as in the CEC and BBOB competitions
CURVE_POINTS = 100
BATCH_ROWS = 2**17

Columns = dict[str, np.ndarray]


def sample_trace(file: Path, columns: list[str], points: int, target: float = -math.inf) -> Columns:
    """Evenly spaced rows of a trace, its last, and the first whose `best` has reached the target."""
    try:
        with pq.ParquetFile(file, pre_buffer=False) as trace:
            stride, seen = max(1, trace.metadata.num_rows // points), 0
            kept: dict[str, list] = {column: [np.empty(0)] for column in columns}
            for batch in trace.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
                values = {column: batch[column].to_numpy(zero_copy_only=False) for column in columns}
                reached = np.flatnonzero(values["best"] <= target)[:1]
                rows = np.unique([*range(-seen % stride, len(batch), stride), *reached, len(batch) - 1])
                seen += len(batch)
                for column in columns:
                    kept[column].append(values[column][rows])
    except (ValueError, KeyError, OSError) as error:
        raise ValueError(f"{file} is damaged: {' '.join(str(error).split())}") from error
    return {column: np.concatenate(parts) for column, parts in kept.items()}


def gather(entries: Sequence[Named], target: float | None = None) -> Evidence:
    """The evidence on one problem. `target` is an error if the optimum is known, and else a cost."""
    tables = [entry.folder.runs().assign(setting=entry.setting) for entry in entries]
    runs = pd.concat(tables, ignore_index=True)
    known = "error" in runs and runs["error"].notna().all()
    optimum = _optimum(runs) if known else 0.0
    runs["cost"] = runs["error"].mask(runs["error"].abs() <= SOLVED, 0.0) if known else runs["best"]
    measure = "error" if known else "cost"
    target, phrase = _target(runs["cost"], target, measure)
    grid = np.unique(np.linspace(0, runs["evaluations"].max(), CURVE_POINTS + 1)[1:].round())

    bands, times = [], []
    for entry, table in zip(entries, tables, strict=True):
        files = [entry.folder.file("traces", seed) for seed in table["seed"]]
        if all(file.exists() for file in files):
            band, reached = _follow(files, table, grid, optimum, max(target, SOLVED) if known else target)
            bands.append(band.assign(setting=entry.setting))
            times += reached
    if len(times) == len(runs):
        runs["time_to_target"] = times
    shares = {entry.setting: shares for entry in entries if (shares := _shares(entry.folder))}
    return Evidence(
        runs,
        measure,
        pd.concat(bands, ignore_index=True) if bands else pd.DataFrame(columns=["setting", "diversity"]),
        pd.DataFrame(list(shares.values()), index=list(shares)).fillna(0.0),
        phrase,
    )


def _optimum(runs: pd.DataFrame) -> float:
    """From the best run, whose difference loses the fewest digits."""
    best = runs.loc[runs["error"].idxmin()]
    return best["best"] - best["error"] if math.isfinite(best["error"]) else 0.0


def _target(costs: pd.Series, chosen: float | None, measure: str) -> tuple[float, str]:
    if chosen is not None:
        return chosen, f"a best {measure} of {number(chosen)} or less"
    if measure == "error" and (costs == 0).any():
        return 0.0, f"the optimum, to within {SOLVED:g}"
    median = float(np.nan_to_num(costs.quantile(0.5, interpolation="lower")))
    return (
        median,
        f"a best {measure} of {number(median)} or less, the median of all runs (--target sets another)",
    )


def _follow(
    files: list[Path], runs: pd.DataFrame, grid: np.ndarray, optimum: float, target: float
) -> tuple[pd.DataFrame, list[float]]:
    """The quartiles of one setting's best and diversity on the grid, and each run's time to the target."""
    goal = target + optimum + abs(np.spacing(optimum)) * 2  # the sum rounds
    curves = np.full((2, len(files), len(grid)), np.nan)
    times = []
    for k, (file, best, evaluations) in enumerate(zip(files, runs["best"], runs["evaluations"], strict=True)):
        trace = sample_trace(file, ["evaluation", "best", "diversity"], 10 * CURVE_POINTS, goal)
        if not len(trace["best"]):  # the first population was all that the run made
            trace = {
                "evaluation": np.array([evaluations]),
                "best": np.array([best]),
                "diversity": grid[:1] * np.nan,
            }
        times.append(next(iter(trace["evaluation"][trace["best"] <= goal]), math.nan))
        rows = np.searchsorted(trace["evaluation"], grid, "right") - 1
        curves[:, k] = np.where(rows >= 0, [trace["best"][rows] - optimum, trace["diversity"][rows]], np.nan)
    if optimum or target == SOLVED:
        curves[0][abs(curves[0]) <= SOLVED] = 0.0
    ordered = np.sort(curves, axis=1)  # NaN goes last, and order statistics cope with infinite costs
    band = {"evaluation": grid}
    for name, values in zip(("best", "diversity"), ordered, strict=True):
        last, quarter = len(files) - 1, round((len(files) - 1) / 4)
        band[name] = values[last // 2] / 2 + values[(last + 1) // 2] / 2
        band[f"{name}_low"], band[f"{name}_high"] = values[quarter], values[last - quarter]
    return pd.DataFrame(band), times


def _shares(folder: ResultFolder) -> dict[str, float]:
    """Each operator's part of the calls of all the folder's runs."""
    calls: Counter[str] = Counter()
    for seed in folder.seeds():
        if (history := folder.table("operators", seed, ["operator", "calls"])) is not None:
            last = history.drop_duplicates("operator", keep="last")
            calls.update(dict(zip(last["operator"], last["calls"], strict=True)))
    return {operator: count / calls.total() for operator, count in calls.items() if count}
