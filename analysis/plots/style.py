"""The look that all figures share."""

import functools
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PINK, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY, PALE = "#22272E", "#7A828C", "#C2C8D0"
COLOURS = [BLUE, ORANGE, GREEN, RED, SKY, PINK, "#332288", INK]  # with Tol's indigo
# Colour is never the only cue.
DASHES = ["-", "--", ":", "-."] * 2
MARKERS = "os^DvPX<"
WIDTH = 9.6

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a user's name may hold $
    "text.usetex": False,
    "text.hinting": "no_hinting",  # a layout then measures text as wide as a browser draws it
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "aoslab",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.axisbelow": True,
    "axes.formatter.use_mathtext": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": "#E9ECEF",
    "lines.linewidth": 1.5,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handlelength": 2.4,
    "figure.constrained_layout.use": True,
}

P = ParamSpec("P")
T = TypeVar("T")


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    """Run in our style, and leave the user's own matplotlib settings as they were."""

    @functools.wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        with matplotlib.rc_context(STYLE):
            return draw(*args, **kwargs)

    return wrapper


def panels(
    rows: int, columns: int, height: float, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """A figure, and its axes in reading order."""
    figure = Figure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def wrapped(name: str, width: int = 44) -> str:
    return "\n".join(textwrap.wrap(name, width, break_on_hyphens=False))


def legend(holder: Axes | Figure, entries: Mapping[str, Artist], **options: Any) -> None:
    """A legend that shows every name: matplotlib's own drops one that starts with an underscore."""
    box = holder.legend(list(entries.values()), ["-"] * len(entries), **options)
    for text, name in zip(box.get_texts(), entries, strict=True):
        text.set_text(wrapped(name, 56))


def legend_beside(axes: Axes, entries: Mapping[str, Artist]) -> None:
    legend(axes, entries, loc="upper left", bbox_to_anchor=(1.005, 1), borderaxespad=0)


def legend_above(axes: Axes, entries: Mapping[str, Artist], **options: Any) -> None:
    legend(axes, entries, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, **{"ncols": 3} | options)


def legend_below(figure: Figure, entries: Mapping[str, Artist]) -> None:
    longest = min(56, max(map(len, entries)))
    columns = max(1, int(figure.get_figwidth() * 14 / (longest + 9)))
    legend(figure, entries, loc="outside lower center", ncols=columns)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label rows 0, 1, … from the top."""
    axes.set_yticks(range(len(names)), [wrapped(name, 60) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def row_height(names: Sequence[str]) -> float:
    """Inches for rows with these labels."""
    return len(names) * (0.09 + 0.14 * max(wrapped(name, 60).count("\n") + 1 for name in names))


def count_axis(axis: Axis, label: str = "evaluations") -> None:
    axis.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    axis.set_label_text(label)


def cost_scale(axes: Axes, direction: str, costs: ArrayLike) -> None:
    """A logarithmic scale for costs that are not negative and span two decades. Zero stays in sight."""
    values = np.asarray(costs, dtype=float)
    values = values[np.isfinite(values)]
    positive = values[values > 0]
    if not len(positive) or values.min() < 0 or positive.max() / 100 < positive.min():
        return
    set_scale, axis = getattr(axes, f"set_{direction}scale"), getattr(axes, f"{direction}axis")
    if values.min() > 0:
        set_scale("log")
    else:
        floor = 10 ** np.floor(np.log10(max(positive.min(), positive.max() * 1e-30)))
        set_scale("symlog", linthresh=floor, linscale=max(0.5, np.log10(positive.max() / floor) / 6))
        axes.autoscale(axis="x" if direction == "x" else "y")  # a linear margin would reach far below 0
    axis.get_major_locator().set_params(numticks=7)
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}"))
    axis.set_minor_locator(ticker.NullLocator())
