"""The pool of `minimize`: three searches that share only the best point."""

from typing import Any

from ea.milestones import Milestones
from ea.parts import Brood, Operator
from ea.population import Population
from ea.real.cma import CMAES
from ea.real.differential import DifferentialEvolution
from ea.real.quasi_newton import BFGS


def default_operators() -> list[Operator]:
    """CMA-ES for rotated and rugged functions, DE for separable ones, and BFGS for smooth ones."""
    return [CMAES(), DifferentialEvolution(), BFGS()]


def portfolio_options() -> dict[str, Any]:
    """The keywords of `evolve` or `Search` that the pool needs."""
    return {"gain": Milestones(), "replacement": KeepBestChild(), "population_size": 20}


class KeepBestChild:
    """A brood's best child takes the place of the worst individual, unless it is worse still."""

    def __call__(self, population: Population, brood: Brood) -> None:
        child, worst = brood.costs.argmin(), population.costs.argmax()
        if (cost := brood.costs.item(child)) <= population.costs.item(worst):
            population.replace(int(worst), brood.rows[child], cost)
