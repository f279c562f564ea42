"""The base of every problem over real vectors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aos.compiled import kernel
from aos.parts import Floats
from aos.randomness import Stream
from ea.real.diversity import Dispersion

_FLOAT = np.dtype(np.float64)


class BoxProblem:
    """Real vectors in a box. A subclass adds `evaluate(rows) -> costs`.

    `bounds` is a (lower, upper) pair for each coordinate, or a `scipy.optimize.Bounds`. A problem that is not
    `bounded` only starts in the box. Coordinates marked in `integrality` take whole values.
    """

    optimum: float | None = None
    workers = 1
    """How many rows are evaluated at once. An operator that can choose makes broods of a multiple of it."""

    def __init__(self, bounds: Any, bounded: bool = True, integrality: ArrayLike | None = None) -> None:
        self.lower, self.upper = _read_bounds(bounds)
        self.dimension = len(self.lower)
        self.bounded = bounded
        self.integrality = whole = _read_integrality(integrality, self.dimension)
        box = np.array([self.lower, self.upper])
        box[:, whole] = np.ceil(self.lower[whole]), np.floor(self.upper[whole])
        if (empty := np.flatnonzero(box[0] > box[1])).size:
            raise ValueError(f"the bounds of integer coordinate {empty[0]} hold no whole number")
        self.limits = box if bounded else np.outer([-np.inf, np.inf], np.ones(self.dimension))
        """The lower and the upper end of what a point may be."""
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


def _read_bounds(bounds: Any) -> tuple[Floats, Floats]:
    try:
        given = np.column_stack((bounds.lb, bounds.ub)) if hasattr(bounds, "lb") else list(bounds)
        pairs = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        pairs = np.empty(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise ValueError("bounds must hold a (lower, upper) pair of numbers for each coordinate")
    for coordinate, (lower, upper) in enumerate(pairs.tolist()):
        if not 0 <= upper - lower < np.inf:
            fault = "reversed" if lower > upper else "not finite"
            raise ValueError(f"the bounds of coordinate {coordinate} are {fault}: ({lower}, {upper})")
    return pairs[:, 0].copy(), pairs[:, 1].copy()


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
