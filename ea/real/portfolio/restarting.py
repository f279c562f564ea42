"""What the operators of `minimize` share: each is a whole search, which pauses after every brood."""

from typing import ClassVar

from aos.parts import Floats
from aos.randomness import Stream
from ea.parts import Brood
from ea.population import Population
from ea.real.portfolio.space import BLOCK, Space

_ROUNDING = 4e-16  # two last places of a float
_EVALUATIONS_IN_A_BLOCK = 10 * BLOCK


class RestartingSearch:
    """An operator with a state of its own, which starts afresh when it has nothing more to find.

    Of the population it reads only the best individual. It is not `ready` until it has its last costs.
    """

    label: ClassVar[str]
    first_charge = later_charge = 1.0
    """What the controller is charged for an evaluation, before and after the first restart."""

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
            self.space.focus(population.best_row, self.starts, rng)
            self._left = _EVALUATIONS_IN_A_BLOCK
            self.start(rng)
            self.starts += 1
            self._running = True
        points = self.propose(rng)
        self.ready, self._size = False, len(points)
        charge = self.first_charge if self.starts == 1 else self.later_charge
        return Brood(self.space.rows(points), None, charge * self._size)

    def learn(self, brood: Brood) -> None:
        if self.ready or len(brood.costs) != self._size:
            raise ValueError(f"{self.label} can learn only from the brood that it made last")
        self._running = self.update(brood.costs)
        self.ready = True
        if self.space.is_block:
            self._left -= self._size
            self._running &= self._left > 0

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
