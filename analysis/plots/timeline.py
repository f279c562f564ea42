"""One run from start to end, in panels on a shared axis."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.plots.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    cost_scale,
    count_axis,
    legend_above,
    panels,
    styled,
)

# Each regime has its own lane as well as its own colour.
LANES = {"diversifying": ORANGE, "intensifying": BLUE, "drifting": GREY, "collapsed": INK}
CAUSE_LINES = {
    "improving": (GREEN, "-"),
    "collapsed": (INK, "--"),
    "stuck": (BLUE, "-."),
    "unguided": (ORANGE, ":"),
    "reversed": (RED, (0, (6, 1))),
}
MOST_STRETCHES = 1500


def draw_costs(axes: Axes, trace: pd.DataFrame) -> None:
    x = trace["evaluation"]
    children = axes.scatter(x, trace["cost"], 3, PALE, linewidths=0, rasterized=True)
    is_single = "current" in trace
    (mean,) = axes.plot(x, trace["current" if is_single else "mean_cost"], color=BLUE, linewidth=1.1)
    (best,) = axes.plot(x, trace["best"], color=INK, drawstyle="steps-post")
    cost_scale(axes, "y", trace[["cost", "best"]])
    names = ("current solution", "candidates") if is_single else ("population's mean", "children")
    legend_above(axes, {"best so far": best, names[0]: mean, names[1]: children}, markerscale=3)


def draw_diversity(axes: Axes, trace: pd.DataFrame) -> None:
    (level,) = axes.plot(trace["evaluation"], trace["diversity"], color=GREEN, linewidth=1.2)
    if "target" in trace:
        (target,) = axes.plot(trace["evaluation"], trace["target"], "--", color=INK, linewidth=1)
        legend_above(axes, {"diversity": level, "its target": target})
    highest = trace.filter(["diversity", "target"]).max(axis=None)
    axes.set(ylabel="diversity", ylim=np.array([-0.04, 1.04]) * np.fmax(1, highest))


def draw_angle(axes: Axes, trace: pd.DataFrame) -> None:
    axes.plot(trace["evaluation"], trace["angle"], color=RED, linewidth=1.2, drawstyle="steps-post")
    axes.set_yticks([0, math.pi / 4, math.pi / 2], ["diversity, 0", "π/4", "quality, π/2"])
    axes.set(ylabel="θ", ylim=(-0.15, math.pi / 2 + 0.15))


def draw_stretches(axes: Axes, stretches: pd.DataFrame) -> None:
    if len(stretches) > MOST_STRETCHES:  # finer than the eye sees: take the regime at even times
        edges = np.linspace(0, stretches["end"].iloc[-1], MOST_STRETCHES + 1)
        found = stretches["regime"].to_numpy()[stretches["end"].searchsorted(edges[:-1])]
        stretches = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "regime": found})
    for lane, (regime, colour) in enumerate(LANES.items()):
        rows = stretches[stretches["regime"] == regime]
        spans = list(zip(rows["start"], rows["end"] - rows["start"], strict=True))
        axes.broken_barh(spans, (lane - 0.36, 0.72), color=colour, linewidth=0)
    axes.set_yticks(range(len(LANES)), list(LANES))
    axes.set_ylim(len(LANES) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


@styled
def timeline(
    trace: pd.DataFrame, stretches: pd.DataFrame | None = None, steered: bool = True, measure: str = "cost"
) -> Figure:
    """Cost, diversity with its `target` if the trace has one, the angle, and what the search did."""
    rows: list[tuple[Callable, pd.DataFrame, float]] = [(draw_costs, trace, 2.2)]
    if "diversity" in trace and trace["diversity"].notna().any():
        rows.append((draw_diversity, trace, 1.2))
    if steered:
        rows.append((draw_angle, trace, 0.8))
    if stretches is not None:
        rows.append((draw_stretches, stretches, 0.8))
    heights = [height for *_, height in rows]
    figure, column = panels(len(rows), 1, sum(heights) + 0.7, sharex=True, height_ratios=heights)
    for axes, (draw, table, _) in zip(column, rows, strict=True):
        draw(axes, table)
        axes.grid(axis="y")
    column[0].set_ylabel(measure)
    _finish(figure, column[-1], trace["evaluation"].iloc[-1])
    return figure


@styled
def observed_timeline(snapshots: pd.DataFrame, stretches: pd.DataFrame) -> Figure:
    """The same from the observer's snapshots alone: the best, the spread and the stretches."""
    figure, (best, spread, lanes) = panels(3, 1, 4.6, sharex=True, height_ratios=[1.8, 1.3, 0.8])
    rows = snapshots.iloc[np.unique(np.linspace(0, len(snapshots) - 1, MOST_STRETCHES).astype(int))]
    for axes, name, label, colour in (best, "best", "best so far", INK), (spread, "spread", "spread", GREEN):
        axes.plot(rows["evaluation"], rows[name], color=colour, marker="." if len(rows) < 30 else "")
        cost_scale(axes, "y", rows[name])
        axes.set_ylabel(label)
        axes.grid(axis="y")
    draw_stretches(lanes, stretches)
    lanes.grid(axis="y")
    _finish(figure, lanes, snapshots["evaluation"].iloc[-1])
    return figure


@styled
def runs_by_cause(runs: Sequence[tuple[str, pd.DataFrame]]) -> Figure:
    """The best so far of each run, from its cause and its snapshots."""
    figure, (axes,) = panels(1, 1, 3.4)
    entries, points = {}, max(50, 10 * MOST_STRETCHES // len(runs))
    for cause, snapshots in runs:
        colour, dashes = CAUSE_LINES.get(cause, (GREY, "-"))
        rows = snapshots.iloc[:: 1 + len(snapshots) // points]
        (entries[cause],) = axes.plot(
            rows["evaluation"], rows["best"], color=colour, ls=dashes, linewidth=1.2
        )
    cost_scale(axes, "y", np.concatenate([snapshots["best"] for _, snapshots in runs]))
    axes.set_ylabel("best so far")
    axes.grid(axis="y")
    legend_above(axes, entries, ncols=6)
    _finish(figure, axes, max(snapshots["evaluation"].max() for _, snapshots in runs if len(snapshots)))
    return figure


def _finish(figure: Figure, lowest: Axes, end: float) -> None:
    lowest.set_xlim(0, end)
    count_axis(lowest.xaxis)
    figure.align_ylabels()
