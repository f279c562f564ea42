"""Boil result folders down to what their pages show, in memory that does not grow with a run's length."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from analysis.comparison import anytime
from analysis.report.evidence import Evidence
from analysis.wording import number
from aoslab.results.folder import ResultFolder
from aoslab.results.labels import Named, by_problem
from aoslab.results.scale import Scale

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
            if levels:
                chosen[np.minimum(_first_rows(values["best"], levels), len(batch) - 1)] = True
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
    parts = _parts(entries)
    runs = pd.concat([part.runs for part in parts], ignore_index=True)
    measure, goal = parts[0].scale.measure, _goal(parts)
    target, phrase = _target(runs["cost"], target, goal, measure)
    grid = np.unique(np.linspace(0, runs["evaluations"].max(), CURVE_POINTS + 1)[1:].round())
    levels = [target, goal, np.inf, *anytime.targets(runs["cost"], is_error=measure == "error")]

    curves, times, calls = defaultdict(list), [], defaultdict[str, Counter[str]](Counter)
    for part in parts:
        calls[part.entry.setting].update(_calls(part.entry.folder))
        files = [part.entry.folder.file("traces", seed) for seed in part.runs["seed"]]
        if all(file.exists() for file in files):
            for curve, reached in _follow(files, part, grid, levels):
                curves[part.entry.setting].append(curve)
                times.append(reached)
    hits = None
    if len(times) == len(runs):
        runs[["time_to_target", "time_to_solve", "first_traced"]], hits = np.hsplit(np.array(times), [3])
    elif all(entry.folder.config.get("target") is not None for entry in entries):  # they stop when solved
        runs["time_to_solve"] = runs["evaluations"].where(runs["cost"] <= goal)
        if target == goal:
            runs["time_to_target"] = runs["time_to_solve"]
    bands = [_band(grid, np.array(own)).assign(setting=setting) for setting, own in curves.items()]
    shares = {
        setting: {operator: count / own.total() for operator, count in own.items() if count}
        for setting, own in calls.items()
        if own.total()
    }
    return Evidence(
        runs,
        measure,
        pd.concat(bands, ignore_index=True) if bands else pd.DataFrame(columns=["setting", "diversity"]),
        pd.DataFrame(list(shares.values()), index=list(shares)).fillna(0.0),
        phrase,
        hits,
    )


def gather_by_problem(entries: Sequence[Named], target: float | None = None) -> dict[str, Evidence]:
    return {problem: gather(own, target) for problem, own in by_problem(entries).items()}


def infeasible_runs(runs: pd.DataFrame) -> list[str]:
    """A sentence on the runs that met no feasible point, if there are any."""
    if "maxcv" not in runs or not len(
        missed := runs.loc[np.isinf(runs["best"]) & (runs["maxcv"] > 0), "maxcv"]
    ):
        return []
    which = "The run" if len(runs) == 1 else f"{len(missed):,} of {len(runs):,} runs"
    return [
        f"{which} found no feasible point, which counts as an infinite cost. "
        f"The nearest missed by {number(missed.min())}."
    ]


class _Part(NamedTuple):
    entry: Named
    runs: pd.DataFrame
    scale: Scale


def _parts(entries: Sequence[Named]) -> list[_Part]:
    """Each folder's runs, with their `cost`. Every instance of a function has an optimum of its own."""
    tables, by_instance = [entry.folder.runs() for entry in entries], defaultdict(list)
    for entry, runs in zip(entries, tables, strict=True):
        by_instance[entry.instance].append(runs)
    scales = {instance: Scale.of(pd.concat(own, ignore_index=True)) for instance, own in by_instance.items()}
    parts = []
    for entry, runs in zip(entries, tables, strict=True):
        scale = scales[entry.instance]
        costs = scale.costs(runs["best"].to_numpy(dtype=float))
        runs = runs.assign(setting=entry.setting, kmeans_start=entry.folder.kmeans_start, cost=costs)
        parts.append(_Part(entry, runs, scale))
    return parts


def _goal(parts: Sequence[_Part]) -> float:
    """The cost at which a run has solved the problem: the highest that ends a run, or else the optimum."""
    ends = [
        float(part.scale.costs(np.array(end)))
        for part in parts
        if (end := part.entry.folder.config.get("target")) is not None
    ]
    return max(ends, default=0.0 if parts[0].scale.measure == "error" else -sys.float_info.max)


def _target(costs: pd.Series, chosen: float | None, goal: float, measure: str) -> tuple[float, str]:
    reason = ""
    if chosen is None and (costs <= goal).any():
        chosen = goal
    elif chosen is None:
        chosen = float(np.nan_to_num(np.sort(costs)[(len(costs) - 1) // 2]))
        reason = ", the median of all runs (aos report --target sets another)"
    return chosen, f"a best {measure} of {number(chosen)} or less{reason}"


def _follow(
    files: list[Path], part: _Part, grid: np.ndarray, levels: list[float]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each run, its best and its diversity on the grid, and its time to each level."""
    bests = list(map(part.scale.best, levels))
    for file, best, spent in zip(files, part.runs["best"], part.runs["evaluations"], strict=True):
        trace = sample_trace(file, ["evaluation", "best", "diversity"], 10 * CURVE_POINTS, bests)
        if not len(trace["best"]):  # the first population was all that the run made
            trace = dict(zip(trace, np.array([[spent], [best], [np.nan]]), strict=True))
        values = [part.scale.costs(trace["best"]), trace["diversity"]]
        times = np.append(trace["evaluation"], np.nan)[_first_rows(trace["best"], bests)]
        yield anytime.on_grid(trace["evaluation"], np.array(values), grid), times


def _first_rows(bests: np.ndarray, levels: Sequence[float]) -> np.ndarray:
    """The first row that has reached each level, or the number of rows if none has."""
    return np.searchsorted(-bests, np.negative(levels))


def _band(grid: np.ndarray, curves: np.ndarray) -> pd.DataFrame:
    columns = anytime.quartiles("best", curves[:, 0]) | anytime.quartiles("diversity", curves[:, 1])
    return pd.DataFrame({"evaluation": grid} | columns)


def _calls(folder: ResultFolder) -> Counter[str]:
    """Each operator's calls in all the folder's runs."""
    calls: Counter[str] = Counter()
    for file in filter(Path.exists, (folder.file("operators", seed) for seed in folder.seeds())):
        with _parquet(file) as history:
            table = history.read(["operator", "calls"], use_threads=False)
            most = table.group_by("operator", use_threads=False).aggregate([("calls", "max")]).to_pydict()
        calls.update(dict(zip(most["operator"], most["calls_max"], strict=True)))
    return calls
