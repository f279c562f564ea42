"""The best cost over the run, from traces."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from analysis.comparison import anytime
from analysis.plots import style
from analysis.plots.settings import draw_bands, featured

_POINTS, _COLUMNS, _MOST_PROBLEMS = 200, 4, 40


@style.styled
def convergence(traces: pd.DataFrame | Mapping[str, pd.DataFrame | Sequence[pd.DataFrame]]) -> Figure:
    """Draw the best cost against the evaluations: each setting's median, in a band that holds half its runs.

    Parameters
    ----------
    traces
        One run's `result.trace`; or a mapping from a name to one trace or to a list of them; or the table
        from `aoslab.load(..., table="traces")`, which gets a panel for each problem. Where that has the
        `error`, it is drawn in place of the cost.

    Examples
    --------
    >>> from ea import minimize
    >>> traces = [minimize(lambda x: x @ x, [(-5, 5)] * 3, budget=200, seed=seed).trace for seed in (1, 2, 3)]
    >>> convergence({"sphere": traces}).axes[0].get_ylabel()
    'best value so far'
    """
    table = _as_table(traces)
    problems = dict(iter(table.groupby("problem", sort=False)))
    if not problems:
        raise ValueError("the traces are empty: the runs ended with their first population")
    if len(problems) > _MOST_PROBLEMS:
        raise ValueError(f"give the traces of {_MOST_PROBLEMS} problems at most, not of {len(problems):,}")
    rows, columns = math.ceil(len(problems) / _COLUMNS), min(len(problems), _COLUMNS)
    figure, grid = style.panels(rows, columns, max(3.9, 2.1 * rows + 0.5), 6.4 if columns == 1 else 11)
    measures = {name: "error" if own["error"].notna().all() else "best" for name, own in problems.items()}
    bands = {name: _bands(own, measures[name]) for name, own in problems.items()}
    finals = pd.concat([own.groupby("setting", sort=False)["best"].last().rank() for own in bands.values()])
    named = featured(list(finals.groupby(level=0, sort=False).mean().sort_values(kind="stable").index))
    key: dict[str, Artist] = {}
    for axes, name in zip(grid, problems, strict=False):
        key |= draw_bands(axes, bands[name], named, "best")
        axes.set(title=name, ylabel=f"best {measures[name].replace('best', 'value')} so far")
        axes.locator_params(axis="x", nbins=6 if columns == 1 else 3)
    for axes in grid[len(problems) :]:
        axes.remove()
    if list(key) != [""]:
        style.legend_below(figure, key)
    return figure


def _as_table(traces: pd.DataFrame | Mapping[str, pd.DataFrame | Sequence[pd.DataFrame]]) -> pd.DataFrame:
    if isinstance(traces, Mapping):
        runs = ((name, own if isinstance(own, Sequence) else [own]) for name, own in traces.items())
        traces = pd.concat(
            _checked(trace).assign(setting=str(name), seed=seed)
            for name, own in runs
            for seed, trace in enumerate(own)
        )
    traces = _checked(traces)
    defaults = {"problem": "", "setting": "", "folder": "", "seed": 0, "error": np.nan}
    return traces.assign(**{name: value for name, value in defaults.items() if name not in traces})


def _checked(trace: object) -> pd.DataFrame:
    if not isinstance(trace, pd.DataFrame) or not {"evaluation", "best"} <= set(trace):
        raise ValueError("a trace is a table with the columns evaluation and best, such as result.trace")
    return trace


def _bands(traces: pd.DataFrame, measure: str) -> pd.DataFrame:
    grid = np.unique(np.linspace(traces["evaluation"].min(), traces["evaluation"].max(), _POINTS).round())
    bands = []
    for setting, own in traces.groupby("setting", sort=False):
        curves = [
            anytime.on_grid(run["evaluation"].to_numpy(), run[measure].to_numpy(float), grid)
            for _, run in own.groupby(["folder", "seed"])
        ]
        columns = anytime.quartiles("best", np.array(curves))
        bands.append(pd.DataFrame({"setting": setting, "evaluation": grid} | columns))
    return pd.concat(bands)
