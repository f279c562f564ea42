"""Turkey and Poli's observer: it sees only positions and costs, in order of creation."""

import math
from array import array
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.clustering import Clusterer, fitted_labels, k_means, node_features, spread
from analysis.dependency import measure
from analysis.distances import Floats, squared_distances
from analysis.pull import pull
from aos.checks import whole
from aos.randomness import Seed, Stream

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("evaluation", "fd", "gd", "fd_chance", "gd_chance", "fitness_entropy", "distance_entropy"),
    *("pull", "novelty", "progress", "spread", "best", "nodes", "stride"),
)
MAX_PERIOD = 5_000
NARROW_WORDS = 256
MAX_STRIDE = 20


def default_stride(genes: int, bits: bool) -> int:
    """Every block up to 256 reals or 16,384 bits; then fewer as the width grows, down to one in 20."""
    words = genes / 64 if bits else genes
    return 1 if words <= NARROW_WORDS else min(MAX_STRIDE, 2 * math.ceil(words / NARROW_WORDS))


class Observer:
    """Takes a snapshot of each block of `period` individuals. A last partial block is dropped.

    Each block is cut into at most `nodes` nodes by k-means, or by `clustering`, any scikit-learn clusterer.
    With a `stride` above 1 it looks at a pair of blocks in every `stride`, and takes a snapshot of the pair's
    second; the default depends on the number of genes.
    """

    def __init__(
        self,
        period: int = 100,
        seed: Seed = None,
        *,
        nodes: int = 25,
        clustering: Clusterer | None = None,
        stride: int | None = None,
    ) -> None:
        if clustering is not None and (isinstance(clustering, type) or not hasattr(clustering, "fit_predict")):
            raise ValueError(f"clustering must be an object with fit_predict, not {clustering!r}")
        self.period = whole("period", period, 2, MAX_PERIOD)
        self.nodes = min(whole("nodes", nodes, 2), self.period)
        self.stride = None if stride is None else whole("stride", stride)
        self.clustering = clustering
        self._seeded, self._state = seed is not None, Stream(seed).state
        # The previous block lies in the first half of each buffer, and the one being filled in the second.
        self._rows: NDArray[Any] = np.empty((0, 0))
        self._costs = np.empty(2 * self.period)
        self._end, self._limit = self.period, 2 * self.period
        self._genes, self._dtype = -1, self._rows.dtype
        self._blocks, self._looking, self._best = 0, True, math.inf
        self._table = array("d")

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        """Take a run's seed, unless the observer has one."""
        if not self._seeded:
            self._seeded, self._state = True, Stream(seed).state

    def observe(self, positions: Any, costs: Any) -> None:
        """See any number of individuals, a row each. Lower costs are better, and NaN is the worst."""
        try:
            (count,) = costs.shape
            usual = positions.shape == (count, self._genes) and positions.dtype == self._dtype
        except (AttributeError, ValueError):
            usual = False
        if usual and (end := self._end + count) < self._limit:
            if self._looking:
                self._rows[self._end : end] = positions
            self._costs[self._end : end] = costs
            self._end = end
        else:
            self._fill_blocks(*((positions, costs) if usual else self._checked(positions, costs)))

    def snapshots(self) -> "pd.DataFrame":
        """A row for each snapshot. The manual's page on the observer explains the columns."""
        import pandas as pd

        table = pd.DataFrame(self._values(), columns=list(COLUMNS))
        return table.astype(dict.fromkeys(("evaluation", "nodes", "stride"), np.int64))

    def means(self) -> dict[str, float]:
        """The run's fd, gd and pull: their means over the snapshots where they are defined, else NaN."""
        values = self._values()
        columns = {name: values[:, COLUMNS.index(name)] for name in ("fd", "gd", "pull")}
        return {name: math.nan if np.isnan(c).all() else float(np.nanmean(c)) for name, c in columns.items()}

    def _values(self) -> Floats:
        return np.array(self._table).reshape(-1, len(COLUMNS))

    def _checked(self, positions: ArrayLike, costs: ArrayLike) -> tuple[NDArray[Any], Floats]:
        try:
            rows, values = np.asarray(positions), np.asarray(costs, np.float64)
            rows = rows if rows.dtype in (np.uint8, np.bool_) else rows.astype(np.float64, copy=False)
        except (TypeError, ValueError) as error:
            raise ValueError("positions and costs must be numbers, with rows of one length") from error
        if not rows.size and not values.size:
            return rows, values.ravel()
        if rows.ndim != 2 or not rows.size or values.shape not in ((len(rows),), (len(rows), 1)):
            raise ValueError(
                "positions must have a row, and costs a number, for each individual, "
                f"not the shapes {rows.shape} and {values.shape}"
            )
        bytewise = rows.dtype != np.float64
        if self._genes < 0:
            self._genes = rows.shape[1]
            self._rows = np.zeros((self._limit, self._genes), np.uint8 if bytewise else np.float64)
            self.stride = self.stride or default_stride(self._genes, bytewise)
        if rows.shape[1] != self._genes:
            raise ValueError(f"positions had {self._genes} genes until now, and these have {rows.shape[1]}")
        if not bytewise:
            self._rows = self._rows.astype(np.float64, copy=False)
        self._dtype = rows.dtype
        return rows, values.ravel()

    def _fill_blocks(self, positions: NDArray[Any], costs: Floats) -> None:
        start = 0
        while start < len(costs):
            count = min(len(costs) - start, self._limit - self._end)
            if self._looking:
                self._rows[self._end : self._end + count] = positions[start : start + count]
            self._costs[self._end : self._end + count] = costs[start : start + count]
            start, self._end = start + count, self._end + count
            if self._end == self._limit:
                self._end = self.period
                self._close_block()

    def _close_block(self) -> None:
        period, stride, costs = self.period, self.stride or 1, self._costs[self.period :]
        np.fmin(costs, math.inf, out=costs)  # NaN becomes +inf
        self._best = min(self._best, costs[costs.argmin()])
        if self._blocks == 0 or (self._blocks - 1) % stride == 0:
            self._table.extend((*self._snapshot(), stride))
        if self._looking:
            self._rows[:period], self._costs[:period] = self._rows[period:], costs
        self._blocks += 1
        self._looking = self._blocks % stride < 2

    def _snapshot(self) -> tuple[float, ...]:
        period = self.period
        rows = self._rows if self._blocks else self._rows[period:]
        distances = np.empty((len(rows), period))
        unit = squared_distances(rows, distances)
        within = distances[-period:]
        if self.clustering is None:
            labels = k_means(within, self.nodes, self._state)
        else:
            labels = fitted_labels(self.clustering, rows[-period:], within)
        features = node_features(within, labels, self._costs[period:])
        attraction = novelty = progress = math.nan
        if self._blocks:
            earlier = np.empty((period, period))
            squared_distances(rows[:period], earlier)
            attraction, novelty, progress = pull(distances[:period], earlier, self._costs)
        return (
            (self._blocks + 1) * period,
            *measure(features, self._state),
            *(attraction, novelty * unit, progress, spread(within, np.empty(period)) * unit),
            *(self._best, features.shape[1]),
        )
