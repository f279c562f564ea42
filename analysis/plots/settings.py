"""Figures that set settings side by side. All but `mean_ranks` take the tables of one problem."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.plots import style
from analysis.plots.behaviour import FD, GD
from analysis.plots.operators import share_grid
from analysis.plots.style import BLUE, GREY, INK, PALE, cost_scale, count_axis, panels, styled

MOST_ROWS = 60
MOST_DOTS = 200
MOST_COLUMNS = 20


def featured(ranked: Sequence[str]) -> list[str]:
    """The settings that get a colour: all of a few, or the four best and the last."""
    return list(ranked) if len(ranked) <= len(style.COLOURS) else [*ranked[:4], ranked[-1]]


def each_setting(
    table: pd.DataFrame, named: Sequence[str], draw: Callable[[pd.DataFrame, dict[str, Any], bool], Artist]
) -> dict[str, Artist]:
    """Draw the named settings in their own styles over the others in grey, and return the legend."""
    groups, key = dict(iter(table.groupby("setting", sort=False))), {}
    for k, name in enumerate(named):
        if name in groups:
            look = {"color": style.COLOURS[k], "linestyle": style.DASHES[k], "zorder": 9 - k}
            key[name] = draw(groups.pop(name), look, True)
    for rows in groups.values():
        key["the other settings"] = draw(rows, {"color": PALE, "linewidth": 0.7, "zorder": 1}, False)
    return key


def _rows(names: Sequence[str]) -> tuple[Figure, Axes]:
    figure, (axes,) = panels(1, 1, max(style.row_height(names), 0.36 * min(len(names), 8)) + 0.8)
    style.name_rows(axes, names)
    axes.grid(axis="x")
    return figure, axes


@styled
def final_results(runs: pd.DataFrame, summary: pd.DataFrame, beaten: set[str], measure: str) -> Figure:
    """Each run's result, and each setting's median with its interval: hollow if it is clearly beaten."""
    summary = summary.iloc[:MOST_ROWS]
    figure, axes = _rows(list(summary["setting"]))
    rows = np.arange(len(summary))
    shown = runs[runs["setting"].isin(summary["setting"])].groupby("setting").head(MOST_DOTS)
    heights = shown["setting"].map(dict(zip(summary["setting"], rows, strict=True)))
    jitter = np.random.default_rng(0).uniform(-0.24, 0.24, len(shown))
    axes.scatter(
        shown["cost"], heights + jitter, 10, GREY, alpha=0.5, linewidths=0, rasterized=len(shown) > 500
    )
    behind = summary["setting"].isin(beaten).to_numpy()
    inks = np.where(behind, INK, BLUE).tolist()
    axes.hlines(rows, summary["low"], summary["high"], inks, linewidth=1.8)
    axes.scatter(summary["median"], rows, 38, np.where(behind, "white", BLUE), edgecolors=inks, zorder=3)
    cost_scale(axes, "x", shown["cost"])
    axes.set_xlabel(f"final {measure} (lower is better)")
    return figure


@styled
def mean_ranks(ranks: pd.DataFrame) -> Figure:
    """Each setting's rank on each problem, and the mean."""
    shown = ranks.iloc[:MOST_ROWS]
    figure, axes = _rows(list(shown.index))
    heights = np.arange(len(shown))[:, None] + np.linspace(-0.22, 0.22, shown.shape[1])
    axes.scatter(shown.to_numpy(), heights, 12, GREY, alpha=0.5, linewidths=0)
    axes.scatter(shown.mean(axis="columns"), range(len(shown)), 42, BLUE, zorder=3)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("rank (1 is best)")
    return figure


@styled
def curves(bands: pd.DataFrame, named: Sequence[str], measure: str) -> Figure:
    """The median best and diversity over the run, with the quartiles of the named settings."""
    quantities = [name for name in ("best", "diversity") if bands[name].notna().any()] or ["best"]
    figure, row = panels(1, len(quantities), 4.1)
    for axes, quantity in zip(row, quantities, strict=True):
        key = draw_bands(axes, bands, named, quantity)
        axes.set(ylabel=f"best {measure} so far" if quantity == "best" else quantity)
    style.legend_below(figure, key)
    return figure


def draw_bands(axes: Axes, bands: pd.DataFrame, named: Sequence[str], quantity: str) -> dict[str, Artist]:
    """Returns the legend."""

    def draw(rows: pd.DataFrame, look: dict, is_named: bool) -> Artist:
        if is_named:
            low, high = rows[f"{quantity}_low"], rows[f"{quantity}_high"]
            axes.fill_between(rows["evaluation"], low, high, color=look["color"], alpha=0.13, linewidth=0)
        return axes.plot(rows["evaluation"], rows[quantity], **look)[0]

    key = each_setting(bands, named, draw)
    axes.set_xlim(left=0)
    count_axis(axes.xaxis)
    axes.grid(axis="y")
    if quantity == "best":
        cost_scale(axes, "y", bands[["best", "best_low"]])
    return key


@styled
def times_to_target(runs: pd.DataFrame, named: Sequence[str]) -> Figure:
    """The part of each setting's runs that had reached the target by each evaluation."""
    figure, (axes,) = panels(1, 1, 3.4)
    end = runs["evaluations"].max()

    def draw(rows: pd.DataFrame, look: dict, _: bool) -> Artist:
        times = np.sort(rows["time_to_target"].dropna())
        reached = np.append(np.arange(len(times) + 1), len(times)) / len(rows)
        return axes.plot([0, *times, end], reached, drawstyle="steps-post", **look)[0]

    style.legend_below(figure, each_setting(runs, named, draw))
    axes.set(ylabel="runs on target", ylim=(-0.03, 1.03), xlim=(0, end))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    count_axis(axes.xaxis)
    axes.grid(axis="y")
    return figure


@styled
def operator_shares(shares: pd.DataFrame) -> Figure:
    """A row for each setting, and a column for each of the most used operators."""
    shares = shares.iloc[:MOST_ROWS]
    shares = shares[shares.sum().nlargest(MOST_COLUMNS).index]
    longest = max(map(len, shares.columns))
    turned = longest * len(shares.columns) > 70
    height = style.row_height(list(shares.index)) + 0.55 + 0.07 * min(longest, 44) * turned
    figure, (axes,) = panels(1, 1, height)
    share_grid(axes, shares.to_numpy(), [style.wrapped(name) for name in shares.columns], least=0.095)
    style.name_rows(axes, list(shares.index))
    axes.tick_params(axis="x", rotation=90 * turned)
    axes.set_title("Share of calls, %")
    return figure


@styled
def places(runs: pd.DataFrame, named: Sequence[str]) -> Figure:
    """Each setting's mean place in the (fd, gd) plane, over the runs of the named ones."""
    figure, (axes,) = panels(1, 1, 3.9)

    def draw(rows: pd.DataFrame, look: dict, is_named: bool) -> Artist:
        marker = style.MARKERS[named.index(rows["setting"].iat[0])] if is_named else "o"
        look |= {"linestyle": "", "marker": marker, "markeredgewidth": 0}
        if is_named:
            axes.plot(
                rows["fd"][:MOST_DOTS], rows["gd"][:MOST_DOTS], **look | {"zorder": 2}, ms=3.5, alpha=0.35
            )
        look |= {"markeredgecolor": "white", "markeredgewidth": 0.7, "markersize": 10 if is_named else 7}
        return axes.plot(rows["fd"].mean(), rows["gd"].mean(), **look)[0]

    style.legend_beside(axes, each_setting(runs, named, draw))
    axes.set(xlabel=FD, ylabel=GD)
    axes.grid()
    return figure
