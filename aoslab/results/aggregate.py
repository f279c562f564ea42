"""Boil result folders down to what their pages show, in memory that does not grow with a run's length."""

import math
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from analysis.diagnosis import SOLVED
from analysis.report.comparison import Evidence
from analysis.wording import number
from aoslab.results.folder import ResultFolder
from aoslab.results.labels import Named

CURVE_POINTS = 100
BATCH_ROWS = 2**17

Columns = dict[str, np.ndarray]


def sample_trace(file: Path, columns: list[str], points: int, levels: Sequence[float] = ()) -> Columns:
    """Evenly spaced rows of a trace, its last, and the first whose `best` has reached each level."""
    kept: dict[str, list] = {column: [np.empty(0)] for column in columns}
    with _parquet(file) as trace:
        stride, seen = max(1, trace.metadata.num_rows // points), 0
        for batch in trace.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
            values = {column: batch[column].to_numpy(zero_copy_only=False) for column in columns}
            chosen = np.zeros(len(batch), dtype=bool)
            chosen[-seen % stride :: stride] = chosen[-1] = True
            for level in levels:
                chosen[np.flatnonzero(values["best"] <= level)[:1]] = True
            seen += len(batch)
            for column in columns:
                kept[column].append(values[column][chosen])
    return {column: np.concatenate(parts) for column, parts in kept.items()}


@contextmanager
def _parquet(file: Path) -> Iterator[pq.ParquetFile]:
    with file.open("rb") as stream:
        try:
            yield pq.ParquetFile(stream, pre_buffer=False)
        except (ValueError, KeyError, OSError) as error:
            raise ValueError(f"{file} is damaged: {' '.join(str(error).split())}") from error


def gather(entries: Sequence[Named], target: float | None = None) -> Evidence:
    """The evidence on one problem. `target` is an error if the optimum is known, and else a cost."""
    tables = [
        entry.folder.runs().assign(setting=entry.setting, kmeans_start=entry.folder.kmeans_start)
        for entry in entries
    ]
    runs = pd.concat(tables, ignore_index=True)
    scale = _Scale.of(runs)
    runs["cost"] = scale.costs(runs["best"].to_numpy(dtype=float))
    goal = _goal(entries, scale)
    target, phrase = _target(runs["cost"], target, goal, scale.measure)
    grid = np.unique(np.linspace(0, runs["evaluations"].max(), CURVE_POINTS + 1)[1:].round())

    bands, times = [], []
    for entry, table in zip(entries, tables, strict=True):
        files = [entry.folder.file("traces", seed) for seed in table["seed"]]
        if all(file.exists() for file in files):
            band, reached = _follow(files, table, grid, scale, [scale.best(target), scale.best(goal)])
            bands.append(band.assign(setting=entry.setting))
            times += reached
    if len(times) == len(runs):
        runs[["time_to_target", "time_to_solve"]] = times
    elif all(entry.folder.config.get("target") is not None for entry in entries):  # they stop when solved
        runs["time_to_solve"] = runs["evaluations"].where(runs["cost"] <= goal)
        if target == goal:
            runs["time_to_target"] = runs["time_to_solve"]
    shares = {entry.setting: shares for entry in entries if (shares := _shares(entry.folder))}
    return Evidence(
        runs,
        scale.measure,
        pd.concat(bands, ignore_index=True) if bands else pd.DataFrame(columns=["setting", "diversity"]),
        pd.DataFrame(list(shares.values()), index=list(shares)).fillna(0.0),
        phrase,
    )


@dataclass(frozen=True)
class _Scale:
    """What is compared: the error where the optimum is known, and else the cost as it is."""

    measure: str = "cost"
    optimum: float = 0.0
    tolerance: float = 0.0

    @classmethod
    def of(cls, runs: pd.DataFrame) -> "_Scale":
        if "error" not in runs or not np.isfinite(runs["error"]).any():
            return cls()
        best = runs.loc[runs["error"].abs().idxmin()]  # its difference loses the fewest digits
        return cls("error", best["best"] - best["error"], SOLVED)

    def costs(self, bests: np.ndarray) -> np.ndarray:
        return np.where(abs(bests - self.optimum) <= self.tolerance, 0.0, bests - self.optimum)

    def best(self, cost: float) -> float:
        """The highest `best` that has this cost or less, allowing for the rounding of the sum."""
        return (
            (cost or self.tolerance) + self.optimum + (math.ulp(cost + self.optimum) if self.optimum else 0)
        )


def _goal(entries: Sequence[Named], scale: _Scale) -> float:
    """The cost at which a run has solved the problem: the highest that ends a run, or else the optimum."""
    ends = [end for entry in entries if (end := entry.folder.config.get("target")) is not None]
    if ends:
        return float(scale.costs(np.array(max(ends))))
    return 0.0 if scale.measure == "error" else -sys.float_info.max


def _target(costs: pd.Series, chosen: float | None, goal: float, measure: str) -> tuple[float, str]:
    reason = ""
    if chosen is None and (costs <= goal).any():
        chosen = goal
    elif chosen is None:
        chosen = float(np.nan_to_num(np.sort(costs)[(len(costs) - 1) // 2]))
        reason = ", the median of all runs (aos report --target sets another)"
    return chosen, f"a best {measure} of {number(chosen)} or less{reason}"


def _follow(
    files: list[Path], runs: pd.DataFrame, grid: np.ndarray, scale: _Scale, levels: list[float]
) -> tuple[pd.DataFrame, list[list[float]]]:
    """The quartiles of one setting's best and diversity on the grid, and each run's time to each level."""
    curves, times = np.empty((2, len(files), len(grid))), []
    for k, (file, best, spent) in enumerate(zip(files, runs["best"], runs["evaluations"], strict=True)):
        trace = sample_trace(file, ["evaluation", "best", "diversity"], 10 * CURVE_POINTS, levels)
        if not len(trace["best"]):  # the first population was all that the run made
            trace = dict(zip(trace, np.array([[spent], [best], [np.nan]]), strict=True))
        times.append([next(iter(trace["evaluation"][trace["best"] <= level]), np.nan) for level in levels])
        rows = np.searchsorted(trace["evaluation"], grid, "right") - 1
        values = [scale.costs(trace["best"][rows]), trace["diversity"][rows]]
        curves[:, k] = np.where(rows >= 0, values, np.nan)
    band, last = {"evaluation": grid}, len(files) - 1
    # Order statistics, because interpolating between infinite costs gives NaN.
    for name, ordered in zip(("best", "diversity"), np.sort(curves, axis=1), strict=True):
        band[name] = ordered[last // 2] / 2 + ordered[(last + 1) // 2] / 2
        band[f"{name}_low"], band[f"{name}_high"] = ordered[round(last / 4)], ordered[last - round(last / 4)]
    return pd.DataFrame(band), times


def _shares(folder: ResultFolder) -> dict[str, float]:
    """Each operator's part of the calls of all the folder's runs."""
    calls: Counter[str] = Counter()
    for file in filter(Path.exists, (folder.file("operators", seed) for seed in folder.seeds())):
        with _parquet(file) as history:
            table = history.read(["operator", "calls"], use_threads=False)
            most = table.group_by("operator", use_threads=False).aggregate([("calls", "max")]).to_pydict()
        calls.update(dict(zip(most["operator"], most["calls_max"], strict=True)))
    return {operator: count / calls.total() for operator, count in calls.items() if count}
