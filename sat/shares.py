"""How local searches share the work: what earns more of it, and the part that each is sure of."""

from dataclasses import dataclass, field

import numpy as np

from aos import Payoff
from aos.checks import has_methods, number
from aos.parts import Floats, Mask, Selector
from aos.randomness import Stream
from ea import Brood, Population


@dataclass
class MatchedRecord:
    """1 if the brood is at least as good as the best so far, and otherwise 0.

    New records dry up long before a solution. Which method keeps coming back to the record is still news.
    """

    def before(self, population: Population, brood: Brood) -> bool:
        return brood.costs.min() <= population.best_cost

    def after(self, population: Population, noted: bool) -> tuple[float, float]:
        return float(noted), 0.0


@dataclass
class Guaranteed:
    """Split the part `share` of all cost equally among the operators, and let `selector` place the rest.

    A search for a solution is paid only at its end: the method that will find one may show no gain till then.
    """

    share: float = 0.5
    selector: Selector = field(default_factory=Payoff)

    def __post_init__(self) -> None:
        self.share = number("selector.share", self.share, 0, 1)
        has_methods("selector.selector", self.selector, "reset", "choose", "update")
        self.takes_raw_gains = getattr(self.selector, "takes_raw_gains", False)

    def reset(self, n_operators: int) -> None:
        self.selector.reset(n_operators)
        self._spent = np.zeros(n_operators)

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        behind = allowed & (self._spent < self.share * self._spent.mean()) & (pending == 0)
        return self.selector.choose(behind if behind.any() else allowed, pending, rng)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self._spent[index] += cost
        self.selector.update(index, credits, cost)
