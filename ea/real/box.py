"""The base of every problem over real vectors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aos.compiled import kernel
from aos.parts import Floats
from aos.randomness import Stream
from ea.real.diversity import Dispersion

REACH = 5.0
"""Where the bounds give no scale, a search works within so many times a point's size of that point."""
_FURTHEST = 1e100
"""A bound beyond this is as good as none, and no search goes further."""
_FLOAT = np.dtype(np.float64)


class BoxProblem:
    """Real vectors in a box. A subclass adds `evaluate(rows) -> costs`.

    `bounds` is a (lower, upper) pair for each coordinate, or a `scipy.optimize.Bounds`. A problem that is not
    `bounded` only starts in the box. Coordinates marked in `integrality` take whole values. With `x0`, a
    bound may be infinite or None, and `lower` and `upper` then lie around that point.
    """

    optimum: float | None = None
    workers = 1
    """How many rows are evaluated at once. An operator that can choose makes broods of a multiple of it."""

    def __init__(
        self,
        bounds: Any,
        bounded: bool = True,
        integrality: ArrayLike | None = None,
        x0: ArrayLike | None = None,
    ) -> None:
        self.bounds = _read_bounds(
            [(None, None)] * np.size(x0) if bounds is None and x0 is not None else bounds
        )
        self.x0 = None if x0 is None else _read_start(x0, self.bounds)
        self.sizes = _sizes(self.x0, self.bounds.shape[1])
        """How large each coordinate is taken to be, at least, where its bounds do not say."""
        self.is_endless, (self.lower, self.upper) = _finite_box(self.bounds, self.x0, self.sizes)
        self.dimension = len(self.lower)
        self.bounded = bounded
        self.integrality = whole = _read_integrality(integrality, self.dimension)
        box = np.array([self.lower, self.upper])
        box[:, whole] = np.ceil(self.lower[whole]), np.floor(self.upper[whole])
        if (empty := np.flatnonzero(box[0] > box[1])).size:
            raise ValueError(f"the bounds of integer coordinate {empty[0]} hold no whole number")
        self.limits = box.copy() if bounded else np.outer([-np.inf, np.inf], np.ones(self.dimension))
        """The lower and the upper end of what a point may be."""
        if self.is_endless.any():
            ends = np.clip(self.bounds, -_FURTHEST, _FURTHEST)
            ends[:, whole] = np.ceil(ends[0, whole]), np.floor(ends[1, whole])
            self.limits[:, self.is_endless] = ends[:, self.is_endless]
        self.takes_any_point_in_box = not whole.any() and type(self).prepare is BoxProblem.prepare
        self.span = box + np.outer([-0.5, 0.5], whole & (box[0] < box[1]))
        """The lower and the upper end of where to draw, so that rounding favours no whole number."""
        self.diversity = Dispersion(self.upper - self.lower, bounded)

    def evaluate(self, rows: Floats) -> Floats:
        raise NotImplementedError

    def __call__(self, x: ArrayLike) -> Any:
        """The cost of one point, or the costs of a batch with a point in each row."""
        x = np.asarray(x, _FLOAT)
        return self.evaluate(x[None]).item() if x.ndim == 1 else self.evaluate(x)

    def as_rows(self, rows: Floats) -> Floats:
        """The rows in the form that kernels rely on."""
        rows = np.ascontiguousarray(rows, _FLOAT)
        if rows.ndim != 2 or rows.shape[1] != self.dimension:
            raise ValueError(
                f"a point needs {self.dimension} coordinates, but the rows have shape {rows.shape}"
            )
        return rows

    def sample(self, n: int, rng: Stream) -> Floats:
        return self.prepare(rng.uniform(self.span[0], self.span[1], (n, self.dimension)))

    def prepare(self, rows: Floats) -> Floats:
        """A copy of the rows, clipped to the box, with integer coordinates rounded."""
        rows = self.as_rows(rows).copy()
        _clip(rows, self.limits, self.integrality)
        return rows


def require_box(problem: Any, who_needs: str = "these operators need") -> BoxProblem:
    if not isinstance(problem, BoxProblem):
        raise ValueError(f"{who_needs} a problem over real vectors, with bounds")
    return problem


def _read_bounds(bounds: Any) -> Floats:
    """A row of lower bounds, and a row of upper ones."""
    try:
        given = np.column_stack((bounds.lb, bounds.ub)) if hasattr(bounds, "lb") else list(bounds)
        pairs = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        pairs = np.empty(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise ValueError("bounds must hold a (lower, upper) pair of numbers for each coordinate")
    if np.isnan(pairs).any():
        pairs = np.where(np.equal(np.array(given, object), np.array(None)), [-np.inf, np.inf], pairs)
    for coordinate, (lower, upper) in enumerate(pairs.tolist()):
        if not upper - lower >= 0:
            fault = "reversed" if lower > upper else "not finite"
            raise ValueError(f"the bounds of coordinate {coordinate} are {fault}: ({lower}, {upper})")
    return pairs.T.copy()


def _read_start(x0: ArrayLike, bounds: Floats) -> Floats:
    try:
        start = np.atleast_1d(np.array(x0, float))
    except (TypeError, ValueError):
        start = np.empty(0)
    if start.shape != bounds[0].shape:
        raise ValueError(f"x0 must hold a number for each of the {len(bounds[0])} coordinates")
    for coordinate in np.flatnonzero(~((bounds[0] <= start) & (start <= bounds[1]) & np.isfinite(start))):
        raise ValueError(f"x0 lies outside the bounds in coordinate {coordinate}: {start[coordinate]}")
    return start


def _sizes(x0: Floats | None, dimension: int) -> Floats:
    """The size of each coordinate of x0, but at least 1, unless all of them are smaller."""
    sizes = np.zeros(dimension) if x0 is None else abs(x0)
    return np.maximum(sizes, min(sizes.max() or 1.0, 1.0))


def _finite_box(bounds: Floats, x0: Floats | None, sizes: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Which coordinates have no end, and a box that lies around x0 in those."""
    halves = bounds[1] / 2 - bounds[0] / 2
    if x0 is None:
        for coordinate in np.flatnonzero(halves > np.finfo(float).max / 2):
            lower, upper = bounds[:, coordinate]
            raise ValueError(
                f"the bounds of coordinate {coordinate} are not finite: ({lower}, {upper}). "
                "Give x0 to start from, or narrower bounds"
            )
        return np.zeros(len(sizes), bool), bounds.copy()
    is_endless = (halves >= _FURTHEST) & (sizes < _FURTHEST / REACH / 2)
    around = np.clip(x0 + np.outer([-REACH, REACH], sizes), *bounds)
    return is_endless, np.where(halves >= _FURTHEST, around, bounds)


def _read_integrality(integrality: ArrayLike | None, dimension: int) -> NDArray[np.bool_]:
    flags = np.asarray(False if integrality is None else integrality)
    if flags.shape not in ((), (1,), (dimension,)) or not np.isin(flags, (0, 1)).all():
        raise ValueError(f"integrality must be true or false, for all {dimension} coordinates or for each")
    return np.broadcast_to(flags, dimension).astype(bool)


@kernel
def _clip(rows: Floats, limits: Floats, integrality: NDArray[np.bool_]) -> None:
    for gene in range(rows.shape[1]):
        if integrality[gene]:
            for row in range(rows.shape[0]):
                rows[row, gene] = np.rint(rows[row, gene])
    for row in range(rows.shape[0]):
        for gene in range(rows.shape[1]):
            value = rows[row, gene]
            value = value if value > limits[0, gene] else limits[0, gene]  # NaN goes to the lower limit too
            rows[row, gene] = value if value < limits[1, gene] else limits[1, gene]
