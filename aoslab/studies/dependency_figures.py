"""Our versions of Figures 1 to 6 of Turkey and Poli."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from analysis.plots import style
from analysis.plots.behaviour import FD, GD, draw_landscape, draw_places
from analysis.report.page import Plot, Section
from analysis.report.table import Table
from aoslab.studies.dependency_claims import (
    FOUR_FUNCTIONS,
    LANDSCAPES,
    RATES,
    Results,
    by_pressure,
    two_dozen,
)

PERFORMANCE = "mean log10 error (lower is better)"


def sections(results: Results) -> list[Section]:
    rates = {f"mutation rate {rate}": results.places(4, two_dozen(rate)) for rate in RATES}
    problems = {f"F{function}": results.places(function, two_dozen(0.05)) for function in FOUR_FUNCTIONS}
    seeds = "A run of BLX-0.5-0.025-2 on F9: the mean ± deviation of ten clusterings (the paper's Figure 1)."
    pressure = "Mutation rate 0.025. Lines join tournament sizes 2 to 8; fd = gd on the dashes (Figure 2)."
    fits = (
        "Ten-fold cross-validated R² of an algorithm's mean log error. fd and gd are measured on the very "
        "runs whose error they explain; the parameters are known beforehand."
    )
    return [
        Section("k-means seeds", [Plot("entropies", entropies(results.entropies), seeds)]),
        Section("Crossovers and selection", [Plot("pressure", selection_pressure(results), pressure)]),
        Section(
            "Mutation rates and problems",
            [
                Plot(
                    "mutation-rates", clouds(rates), "24 algorithms at each mutation rate, on F4 (Figure 3)."
                ),
                Plot("problems", clouds(problems), "The same 24 algorithms on four problems (Figure 4)."),
            ],
        ),
        Section(
            "Behavioural landscapes",
            [
                Plot(
                    "performance",
                    performance(results, smooth=False),
                    "Each algorithm's place and error (Figure 5).",
                ),
                Plot(
                    "landscapes",
                    performance(results, smooth=True),
                    "LOESS, where there are algorithms (Figure 6).",
                ),
                Table("fits", results.fits.reset_index(), fits),
                Table("algorithms", results.means.reset_index(), "Each algorithm's means", folded=True),
            ],
        ),
    ]


@style.styled
def entropies(snapshots: pd.DataFrame) -> Figure:
    figure, row = style.panels(1, 2, 2.8, sharey=True)
    for axes, column, name in zip(
        row, ("fitness_entropy", "distance_entropy"), ("H(f)", "H(d)"), strict=True
    ):
        values = snapshots.groupby("evaluation")[column]
        mean, deviation = values.mean(), values.std()
        axes.fill_between(
            mean.index, mean - deviation, mean + deviation, color=style.SKY, alpha=0.5, linewidth=0
        )
        axes.plot(mean, color=style.BLUE, linewidth=0.5)
        axes.set(title=name, ylabel="bits")
        style.count_axis(axes.xaxis)
    return figure


@style.styled
def selection_pressure(results: Results) -> Figure:
    pairs = [
        [(9, "Heur-0.2"), (9, "Heur-0.4")],
        [(18, "BLX-0.5"), (18, "Arth-0.4")],
        [(4, "BLX-0.5"), (9, "BLX-0.5")],
    ]
    figure, row = style.panels(1, 3, 3.5)
    for axes, pair in zip(row, pairs, strict=True):
        lines = {
            f"{name} on F{function}": results.places(function, by_pressure(name)) for function, name in pair
        }
        key = draw_places(axes, lines, joined=True)
        style.legend_above(axes, key, ncols=1)
        for line in lines.values():
            for size, point in ("2", line.iloc[0]), ("8", line.iloc[-1]):
                axes.annotate(size, tuple(point), (4, 4), textcoords="offset points", size=8)
        axes.margins(0.12)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        axes.plot([0, 1], [0, 1], "--", color=style.GREY, linewidth=0.8)
    return figure


@style.styled
def clouds(groups: Mapping[str, pd.DataFrame]) -> Figure:
    figure, (axes,) = style.panels(1, 1, 3.9, width=6.6)
    style.legend_beside(axes, draw_places(axes, groups))
    return figure


@style.styled
def performance(results: Results, smooth: bool) -> Figure:
    figure, row = style.panels(1, len(LANDSCAPES), 3.8)
    for axes, function in zip(row, LANDSCAPES, strict=True):
        points = results.landscape(function)
        if smooth:
            colours = draw_landscape(axes, points, points["log_error"], reach=0.07, levels=12)
            axes.scatter(points["fd"], points["gd"], 4, "white", edgecolors=style.INK, linewidths=0.3)
        else:
            colours = axes.scatter(
                points["fd"], points["gd"], 16, points["log_error"], cmap="viridis_r", lw=0
            )
        figure.colorbar(colours, label=PERFORMANCE, aspect=30).outline.set(linewidth=0)
        axes.set(title=f"F{function}", xlabel=FD, ylabel=GD)
    return figure
