"""What a controller chose and believed, from `Controller.history()`."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis import wording
from analysis.plots.epochs import Moments, means, relative
from analysis.plots.labels import name_points
from analysis.plots.style import BLUE, INK, PALE, RED, count_axis, name_rows, panels, row_height, styled

MOST_OPERATORS = 40
MOST_NAMED = 20  # in the compass
PERIODS = 60
SHADES = LinearSegmentedColormap.from_list("shades", ["#F7F9FB", "#8FC3E3", BLUE, "#04304F"])


def shade(axes: Axes, edges: np.ndarray, values: np.ndarray, power: float = 0.7) -> QuadMesh:
    """Values from 0 to 1, a row of the picture for each row. A power under 1 keeps small ones in sight."""
    rows = np.arange(len(values) + 1) - 0.5
    mesh = axes.pcolormesh(edges, rows, values, cmap=SHADES, norm=PowerNorm(power, 0, 1), rasterized=True)
    axes.hlines(rows, edges[0], edges[-1], color="white", linewidth=1)
    return mesh


def share_grid(axes: Axes, parts: np.ndarray, columns: Sequence[str], least: float = 0.045) -> None:
    """A cell for each share, with its percentage if that is not small."""
    shade(axes, np.arange(len(columns) + 1) - 0.5, parts)
    for row, column in np.argwhere(parts >= least):
        part = parts[row, column]
        colour = "white" if part > 0.4 else INK
        text = axes.text(
            column, row, f"{100 * part:.0f}", ha="center", va="center_baseline", color=colour, size=7.5
        )
        text.set_in_layout(False)
    axes.set_xticks(range(len(columns)), columns, size=7.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@styled
def shares(history: pd.DataFrame, steered: bool = True) -> Figure:
    """Draw how often a controller chose each operator, as the run went on.

    Each of the 40 most used operators has a row, and darker means a larger share of the calls. The left
    panel follows the whole run, with a tick wherever the selector reset itself. The right panel gives the
    percentages in each *epoch*: a stretch at one angle θ, or a sixth of the run if θ never changed or
    changed often.

    Parameters
    ----------
    history : pandas.DataFrame
        The table that `Controller.history()` returns, after at least one `tell`.
    steered : bool
        False for a run that has no angle. The epochs are then numbered.

    Returns
    -------
    matplotlib.figure.Figure
        The two panels. Save it with `savefig`; pyplot does not know of it.
    """
    moments = Moments(history)
    names = moments.operators[:MOST_OPERATORS]
    periods, epochs = moments.equal_periods(PERIODS), moments.epochs()
    figure, (run, by_epoch) = panels(1, 2, row_height(names) + 0.9, width_ratios=[15, len(epochs)])
    shade(run, moments.edges(periods), moments.shares(periods).T[: len(names)])
    name_rows(run, names)
    count_axis(run.xaxis, f"{moments.clock}s")
    resets = moments.common("resets")
    times = moments.common(moments.clock)[np.diff(resets, prepend=0) > 0]
    run.vlines(times, -0.95, -0.6, color=RED, linewidth=1, clip_on=False, in_layout=False)
    marks = f"; ticks mark the selector's {wording.count(int(resets[-1]), 'reset')}" if len(times) else ""
    run.set_title(f"Share of calls{marks}", pad=11)

    angles = [wording.angle(theta) for theta in means(moments.common("angle"), epochs)]
    columns = angles if steered else [str(k + 1) for k in range(len(angles))]
    share_grid(by_epoch, moments.shares(epochs).T[: len(names)], columns)
    by_epoch.set(ylim=run.get_ylim(), yticks=[], xlabel="θ in the epoch" if steered else "part of the run")
    by_epoch.set_title("By epoch, %", pad=11)
    return figure


@styled
def credit(history: pd.DataFrame) -> Figure:
    """Draw the credit that each operator had, as the run went on.

    Credit is what the controller tells its selector that an operator has earned. Each of the 40 most used
    operators has a row, shaded by its mean credit as a share of the highest at that time. A negative credit
    counts as none. Set it beside `shares` to see whether the selector followed the credit.

    Parameters
    ----------
    history : pandas.DataFrame
        The table that `Controller.history()` returns, after at least one `tell`.

    Returns
    -------
    matplotlib.figure.Figure
        One panel, with a colour bar. Save it with `savefig`; pyplot does not know of it.
    """
    moments = Moments(history)
    names, periods = moments.operators[:MOST_OPERATORS], moments.equal_periods(PERIODS)
    figure, (axes,) = panels(1, 1, max(1.6, 0.8 * row_height(names) + 0.7))
    credits = relative(means(np.maximum(moments.each("credit"), 0), periods))
    mesh = shade(axes, moments.edges(periods), credits.T[: len(names)], power=3)
    name_rows(axes, names)
    count_axis(axes.xaxis, f"{moments.clock}s")
    axes.set_title("Credit, against the highest at the time")
    figure.colorbar(
        mesh, ticks=[0, 0.5, 0.75, 0.9, 1], format=PercentFormatter(1), pad=0.02, aspect=25
    ).outline.set(lw=0)
    return figure


@styled
def compass(history: pd.DataFrame) -> Figure:
    """Draw each operator's effect on diversity and on quality, beside the direction that was asked for.

    An operator is a dot at its mean impact on the population's diversity (ΔD) and quality (ΔQ), each over
    the largest on that axis. A larger dot had more calls. The arrow is the angle θ, from 0 for diversity to
    π/2 for quality, and operators that lie far along it get the most reward. The two panels show the epochs
    of the lowest and the highest θ, as `shares` cuts them.

    Parameters
    ----------
    history : pandas.DataFrame
        The table that `Controller.history()` returns, after at least one `tell`.

    Returns
    -------
    matplotlib.figure.Figure
        The two panels, the earlier epoch first. Save it with `savefig`; pyplot does not know of it.

    References
    ----------
    di Tollo, Lardeux, Maturana and Saubion (2011).
    """
    moments = Moments(history)
    epochs, names = moments.epochs(), moments.operators
    edges, parts = moments.edges(epochs), moments.shares(epochs)
    thetas = means(moments.common("angle"), epochs).round(9)
    diversity, quality = (
        relative(means(moments.each(f"{x}_impact"), epochs)) for x in ("diversity", "quality")
    )
    order = np.argsort(thetas, kind="stable")
    figure, both = panels(1, 2, 4.2)
    for axes, k in zip(both, sorted(order[[0, -1]]), strict=True):
        axes.axhline(0, color=PALE, linewidth=0.8, zorder=0)
        axes.axvline(0, color=PALE, linewidth=0.8, zorder=0)
        tip = 0.8 * math.cos(thetas[k]), 0.8 * math.sin(thetas[k])
        axes.annotate(
            "", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "color": RED, "lw": 1.6, "shrinkA": 0}
        )
        areas = 14 + 420 * parts[k]
        axes.scatter(diversity[k], quality[k], areas, BLUE, alpha=0.55, linewidths=0)
        axes.set(xlim=(-1.3, 1.3), ylim=(-1.2, 1.2), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        busiest = np.argsort(-parts[k], kind="stable")
        points, radii = np.column_stack([diversity[k], quality[k]])[busiest], np.sqrt(areas[busiest]) / 220
        name_points(
            axes, [names[i] for i in busiest[:MOST_NAMED]], points, radii, np.linspace((0, 0), tip, 20)
        )
        axes.set(xlabel="ΔD, impact on diversity", ylabel="ΔQ, impact on quality")
        when = f"{moments.clock}s {edges[k]:,.0f} to {edges[k + 1]:,.0f}"
        axes.set_title(f"θ = {wording.angle(thetas[k])}, {when}")
    return figure
