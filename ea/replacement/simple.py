"""Replacements that ignore the angle."""

import math
from dataclasses import dataclass

from aos.checks import flag
from ea.parts import Brood
from ea.population import Population
from ea.selection import parents_of

_ONE_POINT = 1e-6
"""Near a smooth minimum, rounding makes all costs equal at a diversity of about 1e-8. Equal costs in a wider
population mean a plateau, which it does better to cross than to leave."""
_EQUAL_COSTS = 1e-12
"""As a share of the cost. An objective's rounding errors can keep costs from ever being exactly equal."""


@dataclass
class ReplaceOldest:
    """Each child takes the place of the oldest individual, whatever its cost."""

    def __call__(self, population: Population, brood: Brood) -> None:
        population.replace_oldest(brood.rows, brood.costs)


@dataclass
class ReplaceWorst:
    """Each child takes the place of the worst individual, unless it is worse still."""

    def __call__(self, population: Population, brood: Brood) -> None:
        for child, cost in enumerate(brood.costs.tolist()):
            worst = int(population.costs.argmax())
            if cost <= population.costs[worst]:
                population.replace(worst, brood.rows[child], cost)


@dataclass
class ReplaceParent:
    """Each child takes the place of its parent, unless it is worse, as in differential evolution.

    A child whose operator names no parent competes with the individual that is nearest to it.

    Parameters
    ----------
    restart
        If true, the search draws a new random population once the present one has shrunk to a point and its
        costs agree to twelve digits. Differential evolution cannot leave such a point. The best is kept.
    """

    restart: bool = False

    def __post_init__(self) -> None:
        self.restart = flag("replacement.restart", self.restart)

    def __call__(self, population: Population, brood: Brood) -> None:
        population.replace_unless_worse(parents_of(population, brood), brood.rows, brood.costs)

    def wants_restart(self, population: Population) -> bool:
        if not (self.restart and population.diversity < _ONE_POINT and len(population) > 1):
            return False
        lowest, highest = float(population.costs.min()), float(population.costs.max())
        return math.isclose(lowest, highest, rel_tol=_EQUAL_COSTS)


@dataclass
class ReplaceAll:
    """The brood becomes the whole population, as in a generational algorithm without elitism."""

    def __call__(self, population: Population, brood: Brood) -> None:
        if len(brood.costs) == len(population):
            population.replace_all(brood.rows, brood.costs)
        else:  # the budget has cut the last generation short
            population.replace_oldest(brood.rows, brood.costs)
