"""A tuning's trials: against each key, and in the (fd, gd) plane."""

import math
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from analysis.plots import style
from analysis.plots.behaviour import FD, GD, draw_landscape
from analysis.plots.style import BLUE, GREY, INK, ORANGE, panels, styled

SCORE = "score (lower is better)"
_COLUMNS = 3


@styled
def key_effects(
    trials: pd.DataFrame, values: pd.DataFrame, curves: Mapping[str, pd.Series], logarithmic: Collection[str]
) -> Figure:
    rows, columns = math.ceil(len(curves) / _COLUMNS), min(len(curves), _COLUMNS)
    figure, grid = panels(rows, columns, 2.8 * rows + 0.5, max(6.4, 3.2 * columns), sharey=True)
    key: dict[str, Artist] = {}
    for place, (axes, (name, curve)) in enumerate(zip(grid, curves.items(), strict=False)):
        x, along, look = values[name], curve.index, {"color": BLUE, "linewidth": 2}
        if x.dtype.kind not in "if":
            x, along = (
                x.map({choice: k for k, choice in enumerate(along)}).astype(float),
                np.arange(len(along)),
            )
            x += np.random.default_rng(0).uniform(-0.18, 0.18, len(x))
            axes.set_xticks(
                along, [style.wrapped(text, 16) for text in curve.index], rotation=90 * (len(along) > 4)
            )
            look |= {"linestyle": "", "marker": "_", "markersize": 26, "markeredgewidth": 2}
        elif name in logarithmic:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if x.max() < 200 * x.min() else (1,)))
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        key["trial"] = axes.scatter(x, trials["score"], 4 + 22 * _completeness(trials), GREY, alpha=0.6, lw=0)
        (key["expected"],) = axes.plot(along, curve.to_numpy(), **look)
        key |= _mark_ends(axes, trials, x, trials["score"])
        axes.set(xlabel=name, ylabel=SCORE if place % _COLUMNS == 0 else "")
        axes.grid(axis="y")
    for axes in grid[len(curves) :]:
        axes.remove()
    style.legend_below(figure, key)
    return figure


@styled
def plane(trials: pd.DataFrame, has_landscape: bool) -> Figure:
    figure, (axes,) = panels(1, 1, 4.4, 6.4)
    look: dict = {"cmap": "viridis_r", "vmin": 0, "vmax": 1}
    if has_landscape:
        draw_landscape(axes, trials, trials["score"], reach=0.15, levels=np.linspace(0, 1, 21), extend="both")
    sizes = 14 + 30 * _completeness(trials)
    dots = axes.scatter(
        trials["fd"], trials["gd"], sizes, trials["score"], edgecolors="white", lw=0.6, **look
    )
    figure.colorbar(dots, label=SCORE, aspect=30).outline.set(linewidth=0)
    if key := _mark_ends(axes, trials, trials["fd"], trials["gd"]):
        style.legend_above(axes, key)
    axes.set(xlabel=FD, ylabel=GD)
    return figure


def _completeness(trials: pd.DataFrame) -> pd.Series:
    return trials["runs"] / trials["runs"].max()


def _mark_ends(axes: Axes, trials: pd.DataFrame, x: pd.Series, y: pd.Series) -> dict[str, Artist]:
    marks = {"start": (trials.index == 0, "s", INK), "winner": (trials["outcome"] == "winner", "o", ORANGE)}
    return {
        name: axes.scatter(
            x[rows], y[rows], 110, "none", marker=marker, edgecolors=colour, linewidths=1.6, zorder=5
        )
        for name, (rows, marker, colour) in marks.items()
        if x[rows].notna().any()
    }
