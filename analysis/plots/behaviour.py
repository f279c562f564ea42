"""The observer's measures over a run, and places in the (fd, gd) plane."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.comparison.landscape import loess
from analysis.plots.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    MARKERS,
    PALE,
    WIDTH,
    count_axis,
    legend_above,
    styled,
)

FD, GD = "fd, dependency on fitness", "gd, dependency on genes"
CURVE_POINTS, PATH_POINTS = 60, 18
GRID = 60


def _averaged(snapshots: pd.DataFrame, points: int) -> pd.DataFrame:
    """Means over consecutive snapshots, leaving out undefined values."""
    measures = snapshots[["evaluation", "fd", "gd", "fd_chance", "gd_chance", "pull"]]
    return measures.groupby(np.arange(len(measures)) * points // len(measures)).mean()


@styled
def dependencies(snapshots: pd.DataFrame) -> Figure:
    """fd and gd against their chance levels, pull, and the run's path through the (fd, gd) plane."""
    figure = Figure(figsize=(WIDTH, 3.9))
    axes = figure.subplot_mosaic([[name, "path"] for name in ("fd", "gd", "pull")], width_ratios=[1.35, 1])
    curves = _averaged(snapshots, CURVE_POINTS)
    x = curves["evaluation"]
    for name in ("fd", "gd", "pull"):
        level = curves.get(f"{name}_chance", 0 * x)
        (chance,) = axes[name].plot(x, level, color=GREY, linestyle="--", linewidth=1)
        (measured,) = axes[name].plot(x, curves[name], ".-", color=BLUE, linewidth=1.1, markersize=2)
        axes[name].fill_between(x, level, curves[name], color=BLUE, alpha=0.13, linewidth=0)
        axes[name].set(ylabel=name, xlim=(0, snapshots["evaluation"].iloc[-1]))
        count_axis(axes[name].xaxis, "evaluations" if name == "pull" else "")
        axes[name].tick_params(labelbottom=name == "pull")
        if name != "pull":
            axes[name].set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    legend_above(axes["fd"], {"measured": measured, "by chance": chance})
    _draw_path(axes["path"], _averaged(snapshots, PATH_POINTS).dropna(subset=["fd", "gd"]))
    figure.align_ylabels()
    return figure


def _draw_path(axes: Axes, path: pd.DataFrame) -> None:
    axes.set(xlabel=FD, ylabel=GD, title="The path, from light to dark")
    if path.empty:
        axes.text(0.5, 0.5, "undefined throughout", ha="center", color=GREY)
        return
    axes.scatter(path["fd_chance"], path["gd_chance"], 14, GREY, marker="x", linewidths=0.7, alpha=0.7)
    axes.plot(path["fd"], path["gd"], color=PALE, linewidth=1, zorder=1)
    axes.scatter(path["fd"], path["gd"], 30, path["evaluation"], cmap="cividis_r", edgecolors="white", lw=0.5)
    for name, row in ("first", path.iloc[0]), ("last", path.iloc[-1]):
        axes.annotate(name, (row["fd"], row["gd"]), (5, 4), textcoords="offset points", color=INK, size=8)
    axes.margins(0.14)


def draw_places(axes: Axes, groups: Mapping[str, pd.DataFrame], joined: bool = False) -> dict[str, Artist]:
    """Up to eight groups of points in the (fd, gd) plane, each with its own colour and marker."""
    key: dict[str, Artist] = {}
    for (name, points), colour, marker in zip(groups.items(), COLOURS, MARKERS, strict=False):
        style: dict = {"color": colour, "marker": marker, "markeredgecolor": "white", "markeredgewidth": 0.5}
        (key[name],) = axes.plot(points["fd"], points["gd"], linewidth=0.8 if joined else 0, **style)
    axes.set(xlabel=FD, ylabel=GD)
    axes.grid()
    return key


def draw_landscape(axes: Axes, points: pd.DataFrame, values: pd.Series, reach: float, **look: Any) -> Any:
    """The values as LOESS fits them to the points' fd and gd. Returns the filled contours.

    They are drawn only within `reach` of a point, as a part of each axis.
    """
    places = points[["fd", "gd"]].to_numpy()
    low, size = places.min(axis=0), np.ptp(places, axis=0)
    x, y = np.meshgrid(*(low + size * np.linspace(-0.03, 1.03, GRID)[:, None]).T)
    grid = np.column_stack([x.ravel(), y.ravel()])
    near = np.linalg.norm((grid[:, None] - places) / size, axis=2).min(axis=1) <= reach
    heights = np.full(len(grid), np.nan)
    heights[near] = loess(places, values, grid[near])
    return axes.contourf(x, y, heights.reshape(x.shape), cmap="viridis_r", **look)
