"""Name the points of a scatter plot so that no name covers another, a point, or a line."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from analysis.plots.style import GREY

FONT_SIZE = 7.5
# In the units of the compass, whose axes are some 110 points to the unit.
_CHARACTER_WIDTH, _LINE_HEIGHT = 0.046, 0.095
_GAPS = (0.02, 0.09, 0.18, 0.3, 0.45, 0.6)
_DIRECTIONS = [math.radians(degrees) for degrees in (0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200)]


def name_points(
    axes: Axes, names: Sequence[str], points: ArrayLike, radii: ArrayLike, keep_clear: ArrayLike
) -> None:
    """Name the first points in turn, each at the nearest free place. A name that is not beside its point is
    joined to it by a line, and one that finds no place is left out. `keep_clear` holds further points.
    """
    points, radii = np.asarray(points, float), np.asarray(radii, float)
    others = np.asarray(keep_clear, float)
    # Boxes, as centres and half sizes.
    centres = np.vstack([points, others])
    halves = np.vstack([np.column_stack([radii, radii]), np.full(others.shape, 0.02)])
    corner = np.array([axes.get_xlim()[1], axes.get_ylim()[1]])
    ways = np.array([(math.cos(turn), math.sin(turn)) for turn in _DIRECTIONS] * len(_GAPS))
    gaps = np.repeat(_GAPS, len(_DIRECTIONS))[:, None]
    written: list[int] = []
    for name, point, radius in zip(names, points, radii, strict=False):
        half = np.array([_CHARACTER_WIDTH * len(name), _LINE_HEIGHT]) / 2
        anchors = point + ways * (radius + gaps)
        places = anchors + np.sign(ways.round(1)) * half
        covers = (abs(places[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        leaders = np.linspace(point, anchors, 12, axis=1)
        covers |= (abs(leaders[:, :, None] - centres[written]) < halves[written]).all(axis=3).any(axis=(1, 2))
        if not (free := np.flatnonzero(~covers & (abs(places) + half < corner).all(axis=1))).size:
            continue
        place, anchor = places[free[0]], anchors[free[0]]
        side = int(np.sign(ways[free[0], 0].round(1)))
        written.append(len(centres))
        axes.text(
            anchor[0],
            place[1],
            name,
            ha=("center", "left", "right")[side],
            va="center_baseline",
            size=FONT_SIZE,
            in_layout=False,
        )
        centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
        if gaps[free[0]] > _GAPS[0]:
            axes.plot(*zip(point, anchor, strict=True), color=GREY, linewidth=0.5, zorder=0)
            centres = np.vstack([centres, leaders[free[0]]])
            halves = np.vstack([halves, np.zeros((12, 2))])
