"""What the operators of `minimize` share: each is a whole search, which pauses after every brood."""

from typing import ClassVar

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.parts import Brood
from ea.population import Population
from ea.real.box import BoxProblem, require_box

MAX_DIMENSION = 10_000  # the matrices of a larger search would take gigabytes
_ROUNDING = 4e-16  # two last places of a float


class Space:
    """The coordinates of a problem that can vary. Searches work on these alone."""

    def __init__(self, problem: BoxProblem) -> None:
        lower, upper = require_box(problem).span
        self.free = np.flatnonzero(upper > lower)
        self.free = self.free if self.free.size else np.arange(1)
        self.n = len(self.free)
        if self.n > MAX_DIMENSION:
            raise ValueError(f"these operators take at most {MAX_DIMENSION:,} coordinates, not {self.n:,}")
        self.lower, upper = lower[self.free], upper[self.free]
        self.width = np.where(upper > self.lower, upper - self.lower, 1.0)
        self.integer = problem.integrality[self.free]
        self.limits = np.array([self.lower, upper])
        """What no child passes: the bounds, or infinities where the box is only a place to start."""
        if not problem.bounded:
            self.limits[0], self.limits[1] = -np.inf, np.inf
        self.workers = problem.workers
        self._fixed = None if self.n == problem.dimension else lower

    def rows(self, points: Floats) -> Floats:
        if self._fixed is None:
            return points
        rows = np.tile(self._fixed, (len(points), 1))
        rows[:, self.free] = points
        return rows

    def sample(self, count: int, rng: Stream, margin: float = 0.0) -> Floats:
        return self.lower + self.width * (margin + (1 - 2 * margin) * rng.random((count, self.n)))

    def filled(self, size: int) -> int:
        """The least brood size from `size` on that leaves no worker idle."""
        return size + -size % self.workers


class RestartingSearch:
    """An operator with a state of its own, which starts afresh when it has nothing more to find.

    Of the population it reads only the best individual. It is not `ready` until it has its last costs.
    """

    label: ClassVar[str]
    first_charge = 1.0
    """What the controller is charged for an evaluation, until the first restart."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.ready = True
        self.starts = 0
        self._running = False

    def __call__(self, population: Population, rng: Stream) -> Brood:
        if not self._running:
            if not self.starts:
                self.space = Space(population.problem)
            self.population = population
            self.start(rng)
            self.starts += 1
            self._running = True
        points = self.propose(rng)
        self.ready, self._size = False, len(points)
        return Brood(
            self.space.rows(points), None, self.first_charge * self._size if self.starts == 1 else None
        )

    def learn(self, brood: Brood) -> None:
        if self.ready or len(brood.costs) != self._size:
            raise ValueError(f"{self.label} can learn only from the brood that it made last")
        self._running = self.update(brood.costs)
        self.ready = True

    def best_point(self) -> Floats:
        return self.population.best_row[self.space.free]

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def start(self, rng: Stream) -> None:
        raise NotImplementedError

    def propose(self, rng: Stream) -> Floats:
        """The next points to evaluate, a row each."""
        raise NotImplementedError

    def update(self, costs: Floats) -> bool:
        """Take the costs of those points. False asks for a new start."""
        raise NotImplementedError


def is_spent(low: float, high: float, best: float, reach: float) -> bool:
    """Whether a search whose costs have settled between `low` and `high` should end.

    It should if they are equal but for rounding, or if `reach` times their range would not take it to the
    `best` cost of all. Neither test depends on the objective's scale, and the second not on its offset.
    """
    spread = high - low
    return low == high or spread <= _ROUNDING * abs(low) or reach * spread < low - best
