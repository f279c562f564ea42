"""Turkey and Poli's observer: it sees only positions and costs, in order of creation."""

import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.observer.clustering import Clusterer, fitted_labels, k_means, node_features, spread
from analysis.observer.dependency import measure
from analysis.observer.distances import Floats
from analysis.observer.guidance import START, guidance
from analysis.observer.pull import Neighbours, neighbours, pull
from analysis.observer.regimes import MEASURES, History
from analysis.observer.snapshot import COLUMNS, WHOLE_COLUMNS, Snapshot
from analysis.observer.spaces import Own, space_for
from aos.checks import whole
from aos.notebook import view
from aos.randomness import Seed, Stream

if TYPE_CHECKING:
    import pandas as pd

MEASURE_COLUMNS = np.array([COLUMNS.index(name) for name in MEASURES])
NO_PAST = (math.nan,) * 3
MAX_PERIOD = 5_000
NARROW_WORDS = 256
MAX_STRIDE = 20


def default_stride(genes: int, bits: bool) -> int:
    """Every block up to 256 reals or 16,384 bits; then fewer as the width grows, down to one in 20."""
    words = genes / 64 if bits else genes
    return 1 if words <= NARROW_WORDS else min(MAX_STRIDE, 2 * math.ceil(words / NARROW_WORDS))


class Observer:
    """Measure what a search does, from the positions and costs of the individuals that it creates.

    The observer collects individuals in blocks of `period`, in order of creation, and takes a *snapshot* of
    each full block. It groups the block into clusters, called *nodes*, and measures how far the crowding of
    a node depends on its members' cost (fd) and on how closely they lie together (gd), as Turkey and Poli
    do. It also measures the block's spread, and how the block relates to the one before it. `diagnose`
    turns the snapshots into an account of the run.

    It works for any algorithm, and never changes the run. Pass it to `evolve` or `minimize` as
    `observer=`, or call `observe` from a loop of your own. Give each run a new one.

    Parameters
    ----------
    period : int
        The number of individuals in a block, from 2 to 5,000. Give at least the population's size.
    seed : int or numpy.random.SeedSequence, optional
        The seed of k-means, and of the shuffles behind the chance levels. Without one, the observer takes
        its seed from the search that it is passed to.
    nodes : int
        The most nodes that k-means cuts a block into.
    clustering : object, optional
        A scikit-learn clusterer, or anything else with `fit_predict`, to use in place of k-means.
    stride : int, optional
        Take a snapshot of only one block in this many, to save time. The default is 1 up to 256 real genes
        or 16,384 bits, and rises with the number of genes to 20.
    distance : str or callable, optional
        `"scaled"` is Euclid's distance once every gene is stretched to the same range, so units do not
        matter. `"euclidean"` takes the genes as they are. `"permutation"` counts the neighbouring pairs that
        two orders do not share, and `"categories"` the genes that differ. By default it is `"permutation"` if
        the first block holds permutations, and otherwise `"scaled"`. A function of two individuals, which
        may then be any objects, is called about twice `period` times for each individual.
    categories : sequence of int
        The places of any genes whose numbers stand for categories. Genes that are text need no mention.

    References
    ----------
    Turkey and Poli (2014), section 2.

    Examples
    --------
    Random search, watched from a loop:

    >>> import numpy as np
    >>> rng, observer = np.random.default_rng(1), Observer(seed=1)
    >>> for generation in range(20):
    ...     positions = rng.uniform(-5, 5, size=(100, 10))
    ...     observer.observe(positions, (positions**2).sum(axis=1))
    >>> observer.snapshot["evaluation"], observer.regime
    (2000, 'diversifying')
    """

    # Each is made when it is first read.
    _latest: Snapshot | None = None
    _regime: str | None = None
    _history: History | None = None

    def __init__(
        self,
        period: int = 100,
        seed: Seed = None,
        *,
        nodes: int = 25,
        clustering: Clusterer | None = None,
        stride: int | None = None,
        distance: str | Callable[[Any, Any], float] | None = None,
        categories: Sequence[int] = (),
    ) -> None:
        if clustering is not None and (
            isinstance(clustering, type) or not hasattr(clustering, "fit_predict")
        ):
            raise ValueError(f"clustering must be an object with fit_predict, not {clustering!r}")
        if clustering is not None and callable(distance):
            raise ValueError("a clustering of your own sees the genes, and cannot take a distance function")
        self._space = space_for(distance, categories)
        self.period = whole("period", period, 2, MAX_PERIOD)
        self.nodes = min(whole("nodes", nodes, 2), self.period)
        self.stride = None if stride is None else whole("stride", stride)
        self.clustering = clustering
        self._seeded, self._state = seed is not None, Stream(seed).state
        # The rows hold the block that is filling, then the previous block, and last the best individual.
        self._rows: NDArray[Any] = np.empty((0, 0))
        self._costs = np.empty(self.period)
        self._previous: Neighbours | None = None
        self._end = 0
        self._genes, self._dtype = -1, self._rows.dtype  # of positions that need no check
        self._start, self._cost_of_best_row = np.empty(0), math.inf
        self._blocks, self._looking, self._best = 0, True, math.inf
        self._table = array("d")

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        """Take a run's seed, unless the observer already has one.

        A search calls this before it starts, so that the run's one seed also fixes its snapshots.

        Parameters
        ----------
        seed : numpy.random.SeedSequence
            The seed that the search has set aside for its observer.
        """
        if not self._seeded:
            self._seeded, self._state = True, Stream(seed).state

    def adopt_distances(self, distances: Callable[[Any, Any], ArrayLike]) -> bool:
        """Take a problem's own distance, unless the observer was given one. Returns whether it did.

        Parameters
        ----------
        distances : callable
            A function `(rows, row)` that gives the distance from one individual to each of several.
        """
        if is_free := self._space.kind is None and self.clustering is None and not self._rows.size:
            self._space = Own(distances, takes_array=True)
        return is_free

    @property
    def distance(self) -> str | None:
        """The name of the distance in use: one of the parameter's, or `"own"`. None until that is decided."""
        return self._space.kind

    def observe(self, positions: Any, costs: Any) -> None:
        """Show the observer some new individuals, in the order in which they were created.

        They may come one at a time or in batches of any size: the snapshots are the same. Those that do not
        yet fill a block wait for the next call.

        Parameters
        ----------
        positions : array_like
            A row of genes for each individual: finite numbers, or text for categories. Bits are quickest
            as `numpy.uint8` or `bool`.
        costs : array_like
            A cost for each individual. Lower is better, and NaN counts as the worst.

        Raises
        ------
        ValueError
            If the shapes do not fit each other or earlier calls, or a block has a gene that is not finite.
        """
        try:
            (count,) = costs.shape
            usual = positions.shape == (count, self._genes) and positions.dtype == self._dtype
        except (AttributeError, ValueError):
            usual = False
        if not usual:
            self._fill_blocks(*self._checked(positions, costs))
        elif (end := self._end + count) >= self.period:
            self._fill_blocks(positions, costs)
        elif count > 1:
            self._store(positions, costs, end)
        elif count:  # a steady state's every step, for which an index is quicker than a slice
            if self._looking:
                self._rows[self._end] = positions
            self._costs[self._end] = costs.item()
            self._end = end

    @property
    def snapshot(self) -> Mapping[str, float] | None:
        """The latest row of `snapshots()` as a read-only mapping, or None before the first snapshot.

        It is the same object until the next snapshot is taken, so `is` tells whether there is a new one.
        It is cheap enough to read at every step of a search.
        """
        if self._latest is None and self._table:
            self._latest = Snapshot(self._values(first=-1)[0])
        return self._latest

    @property
    def regime(self) -> str | None:
        """What the search is doing now, or None before the first snapshot.

        It is `"diversifying"`, `"intensifying"`, `"drifting"` or `"collapsed"`: the label that `diagnose`
        would give to the latest snapshot if the run ended here. The diagnosis of the whole run also sees
        what came next, and may label that snapshot otherwise.

        It is worked out when it is first read after a snapshot, in a time that does not grow with the run.
        It is cheap enough to read at every step of a search.
        """
        if self._regime is None and self._table:
            history = self._history = self._history or History()
            history.extend(self._values(first=history.seen).T[MEASURE_COLUMNS])
            self._regime = history.latest_regime()
        return self._regime

    def snapshots(self) -> "pd.DataFrame":
        """Return all the snapshots so far, as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each snapshot, with these columns. The first row has no block before it, so its pull,
            novelty and progress are NaN.

            - `evaluation`: the number of individuals seen by the end of the block.
            - `fd`, `gd`: the fitness and genetic dependencies, as `dependencies` defines them.
            - `fd_chance`, `gd_chance`: what chance alone makes of them. Read fd and gd against these.
            - `fitness_entropy`, `distance_entropy`: the entropies of the nodes' two features, in bits.
            - `pull`: how strongly new individuals gather at the better ones of the previous block. It is 0
              without selection.
            - `novelty`: the mean distance to the nearest individual of the previous block, over the mean
              distance between nearest neighbours within that block. It is 1 for random search.
            - `progress`: the chance that a new individual beats one of the previous block, less the chance
              of the reverse.
            - `spread`: the mean distance to the block's centroid.
            - `copies`: the share of the block that has an exact twin in it.
            - `best`: the lowest cost so far.
            - `nodes`: the number of nodes that have members.
            - `stride`: one block in this many has a snapshot.
            - `standing`: as `progress`, but against the run's first 20 individuals.
            - `excess`: how far the block's median cost lies above `best`.
            - `locality`: the slope of the rank of an individual's nearest neighbour against its own rank. It
              is 0 if cost does not depend on position, and NaN if all costs are equal.
            - `attraction`: above 0 if, of two individuals in a row, the next ones lie nearer to the better.
            - `remoteness`: the distance from the block's centroid to the best individual so far, over the
              block's radius.
        """
        import pandas as pd

        table = pd.DataFrame(self._values(), columns=list(COLUMNS))
        return table.astype(dict.fromkeys(WHOLE_COLUMNS, np.int64))

    def means(self) -> dict[str, float]:
        """Sum up the run in three numbers, by which algorithms can be compared.

        Returns
        -------
        dict
            The means of `fd`, `gd` and `pull`, each over the snapshots in which it is defined. A measure
            that is defined in none is NaN.
        """
        values = self._values()
        columns = {name: values[:, COLUMNS.index(name)] for name in ("fd", "gd", "pull")}
        return {name: math.nan if np.isnan(c).all() else float(np.nanmean(c)) for name, c in columns.items()}

    def _repr_html_(self) -> str:
        from analysis.diagnosis import diagnose

        if not len(snapshots := self.snapshots()):
            return view(
                [f"An observer with no snapshot yet. It takes one for every {self.period} individuals."]
            )
        latest = snapshots.set_index("evaluation")[["best", "fd", "gd", "pull", "spread"]].tail(5)
        return view(diagnose(snapshots).sentences, latest)

    def _values(self, first: int = 0) -> Floats:
        return np.frombuffer(self._table[first * len(COLUMNS) :]).reshape(-1, len(COLUMNS))

    def _checked(self, positions: ArrayLike, costs: ArrayLike) -> tuple[NDArray[Any], Floats]:
        try:
            rows, values = self._space.rows(positions), np.asarray(costs, np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError("positions and costs must be numbers, with rows of one length") from error
        if not rows.size and not values.size:
            return rows, values.ravel()
        if rows.shape[1:] == (0,):  # as for a formula in which no variable occurs: all are one point
            rows = np.zeros((len(rows), 1), np.uint8)
        if rows.ndim != 2 or not rows.size or values.shape not in ((len(rows),), (len(rows), 1)):
            raise ValueError(
                "positions must have a row, and costs a number, for each individual, "
                f"not the shapes {rows.shape} and {values.shape}"
            )
        bytewise, genes = rows.dtype.itemsize == 1, rows.shape[1]
        if not self._rows.size:
            self._rows = np.zeros((2 * self.period + 1, genes), np.uint8 if bytewise else rows.dtype)
            self.stride = self.stride or default_stride(genes, bytewise)
        if genes != self._rows.shape[1]:
            raise ValueError(f"positions had {self._rows.shape[1]} genes until now, and these have {genes}")
        if rows.dtype == np.float64:
            self._rows = self._rows.astype(np.float64, copy=False)
        if rows.dtype != object:
            self._genes, self._dtype = genes, rows.dtype
        return rows, values.ravel()

    def _fill_blocks(self, positions: NDArray[Any], costs: Floats) -> None:
        while (end := self._end + len(costs)) >= self.period:
            room = self.period - self._end
            self._store(positions[:room], costs[:room], self.period)
            self._end = 0
            self._close_block()
            positions, costs = positions[room:], costs[room:]
        if len(costs):
            self._store(positions, costs, end)

    def _store(self, positions: NDArray[Any], costs: Floats, end: int) -> None:
        if self._looking:
            self._rows[self._end : end] = positions
        self._costs[self._end : end] = costs
        self._end = end

    def _close_block(self) -> None:
        period, stride, costs = self.period, self.stride or 1, self._costs
        np.fmin(costs, math.inf, out=costs)  # NaN becomes +inf
        lowest = costs.item(leader := period - 1 - costs[::-1].argmin())  # of equals, the latest
        self._best = min(self._best, lowest)
        if self._looking:
            rows = self._rows
            if lowest <= self._cost_of_best_row:
                rows[-1], self._cost_of_best_row = rows[leader], lowest
            if self._blocks == 0:
                rows[period:-1], self._start = rows[:period], costs[costs < math.inf][:START]
            has_snapshot = self._previous or self._blocks == 0
            distances, unit = self._space.distances(rows if has_snapshot else rows[:period], period)
            block = neighbours(distances, unit, costs)
            if has_snapshot:
                self._table.extend(self._measure(block, distances, unit))
                self._latest = self._regime = None
            rows[period:-1] = rows[:period]
            self._previous = block if self._blocks % stride == 0 else None
        self._blocks += 1
        self._looking = self._blocks % stride < 2

    def _measure(self, block: Neighbours, distances: Floats, unit: float) -> tuple[float, ...]:
        period = self.period
        if self.clustering is None:
            labels = k_means(distances, self.nodes, self._state)
        else:
            labels = fitted_labels(self.clustering, self._rows[:period], distances)
        features = node_features(distances, labels, block.costs)
        return (
            (self._blocks + 1) * period,
            *measure(features, self._state),
            *(pull(self._previous, distances, unit, block.costs) if self._previous else NO_PAST),
            *(spread(distances, np.empty(period)) * unit, block.copies, self._best, features.shape[1]),
            self.stride or 1,
            *guidance(block, distances, self._start, self._best),
        )
