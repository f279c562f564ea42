"""Differential evolution as an operator: a generation is a brood."""

import math

import numpy as np

from aos.compiled import kernel
from aos.parts import Floats
from aos.randomness import State, Stream, below, uniform
from ea.real.restarting import RestartingSearch, is_spent

_MEMBERS = 16
_GENES = 1.0
_SHARE = 1


class DifferentialEvolution(RestartingSearch):
    """DE/rand/1/bin (Storn and Price, 1997), set to change few coordinates at a time."""

    label = "DE"

    def start(self, rng: Stream) -> None:
        self.members = self.space.sample(self.space.filled(_MEMBERS), rng)
        self.costs = np.full(len(self.members), math.inf)
        self._trials = self.members.copy()
        self._rate = min(0.1, _GENES / self.space.n)
        self._low = math.nan
        self._known = self.population.best_cost if self.starts and _SHARE == 2 else math.inf

    def propose(self, rng: Stream) -> Floats:
        if self._low == self._low:
            if _SHARE and self.population.best_cost < min(self._low, self._known):
                best = self.costs.argmin()
                self.members[best], self.costs[best] = self.best_point(), self.population.best_cost
            _vary(self.members, self.space.limits, self._rate, rng.state, self._trials)
        return self._trials

    def update(self, costs: Floats) -> bool:
        self._low, high = _select(self.members, self.costs, self._trials, costs)
        return not is_spent(self._low, high, self.population.best_cost, 100.0)


@kernel
def _vary(members: Floats, limits: Floats, rate: float, state: State, trials: Floats) -> None:
    size, n = members.shape
    for parent in range(size):
        a = b = c = parent
        while a == parent:
            a = below(state, size)
        while b in (parent, a):
            b = below(state, size)
        while c in (parent, a, b):
            c = below(state, size)
        weight = 1.0 if uniform(state) < 0.5 else 0.3 + 0.6 * uniform(state)
        certain = below(state, n)
        for gene in range(n):
            trials[parent, gene] = members[parent, gene]
            if uniform(state) < rate or gene == certain:
                value = members[a, gene] + weight * (members[b, gene] - members[c, gene])
                inside = min(max(value, limits[0, gene]), limits[1, gene])
                trials[parent, gene] = value if value == inside else inside / 2 + members[parent, gene] / 2


@kernel
def _select(members: Floats, costs: Floats, trials: Floats, new_costs: Floats) -> tuple[float, float]:
    """Each trial replaces its parent, unless it is worse. Returns the lowest and the highest cost."""
    low, high = math.inf, -math.inf
    for parent in range(len(members)):
        if new_costs[parent] <= costs[parent]:
            costs[parent] = new_costs[parent]
            for gene in range(members.shape[1]):
                members[parent, gene] = trials[parent, gene]
        low, high = min(low, costs[parent]), max(high, costs[parent])
    return low, high
