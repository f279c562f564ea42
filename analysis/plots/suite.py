"""Figures on a whole suite of problems, sized for a paper's page."""

import math
from collections.abc import Sequence

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from analysis.comparison.friedman import cliques
from analysis.plots import style
from analysis.plots.settings import each_setting
from analysis.plots.style import BLUE, GREY, INK, panels, styled
from analysis.wording import abbreviated

_WIDTH = 6.4
_BAR_GAP = 0.45
"""In rows of names."""


@styled
def critical_difference(mean_ranks: pd.Series, difference: float, control: str | None = None) -> Figure:
    """Demšar's (2006) diagram of mean ranks, which are in order."""
    k, half = len(mean_ranks), math.ceil(len(mean_ranks) / 2)
    if control is None:
        bars = cliques(mean_ranks, difference)
    else:
        bars = [(max(1, mean_ranks[control] - difference), min(k, mean_ranks[control] + difference))]
    names = [style.wrapped(name, 24) for name in abbreviated(list(mean_ranks.index))[1]]
    row_inches = 0.1 + 0.14 * max(name.count("\n") + 1 for name in names)
    first_row = _BAR_GAP * len(bars) + 0.8
    figure, (axes,) = panels(1, 1, 0.65 + row_inches * (first_row + half), _WIDTH)
    for place, (name, rank) in enumerate(zip(names, mean_ranks, strict=True)):
        is_left = place < half
        row, edge = (first_row + place, 1) if is_left else (first_row + k - 1 - place, k)
        end = edge + (k - 1) * (-0.03 if is_left else 0.03)
        axes.plot([rank, rank, end], [0, row, row], color=GREY, linewidth=0.9, clip_on=False)
        axes.annotate(
            f"{name}  {rank:.2f}" if is_left else f"{rank:.2f}  {name}",
            (end, row),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            weight="bold" if mean_ranks.index[place] == control else "normal",
            annotation_clip=False,
        )
    for place, ends in enumerate(bars, 1):
        axes.plot(ends, [_BAR_GAP * place] * 2, color=BLUE, linewidth=3, clip_on=False)
    axes.set(xlim=(1, k), ylim=(first_row + half - 0.5, 0), yticks=[])
    axes.xaxis.tick_top()
    axes.xaxis.set_major_locator(MaxNLocator(min(k, 15), integer=True))
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, color=INK)
    axes.xaxis.set_label_position("top")
    axes.set_xlabel(f"mean rank (CD = {difference:.2f})")
    return figure


@styled
def anytime(shares: pd.DataFrame, named: Sequence[str]) -> Figure:
    """`shares` is what `analysis.comparison.anytime.distribution` returns."""
    figure, (axes,) = panels(1, 1, 3.9, _WIDTH)

    def draw(rows: pd.DataFrame, look: dict, _: bool) -> Artist:
        return axes.plot(rows["evaluation"], rows["reached"], **look)[0]

    style.legend_below(figure, each_setting(shares, named, draw))
    axes.set(xscale="log", xlabel="evaluations", ylabel="targets reached", xmargin=0)
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(axis="x", which="minor", labelbottom=False)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params(axis="y", steps=[1, 2, 5, 10])
    axes.grid()
    return figure
