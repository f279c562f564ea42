"""The pool of `minimize`: three searches that share only the best point."""

from typing import Any

from aos import Payoff
from aos.compiled import kernel
from aos.parts import Floats
from ea.milestones import Milestones
from ea.parts import Brood, Operator
from ea.population import Population
from ea.real.portfolio.cma import CMAES
from ea.real.portfolio.differential import DifferentialEvolution
from ea.real.portfolio.quasi_newton import BFGS
from ea.recipe import Recipe
from ea.replacement import ReplaceWorst


def default_operators() -> list[Operator]:
    """The pool of `minimize`: `CMAES`, `DifferentialEvolution` and `BFGS`.

    They suit rotated and rugged functions, separable ones, and smooth ones. Each is a whole search with its
    own restarts, and they share only the best point. Under constraints, `SQP` takes the place of `BFGS`.
    """
    return [CMAES(), DifferentialEvolution(), BFGS()]


def portfolio_options() -> dict[str, Any]:
    """The keywords that `default_operators()` needs under `evolve` or `Search`."""
    return {name: value for name, value in PORTFOLIO.options().items() if name != "offspring"}


class KeepBestChild:
    """A brood's best child takes the place of the worst individual, unless it is worse still."""

    def __call__(self, population: Population, brood: Brood) -> None:
        if brood.batch is not None:  # each child of a batch is all that its operator made
            return ReplaceWorst()(population, brood)
        child, worst = _exchange(brood.costs, population.costs)
        if child >= 0:
            population.replace(worst, brood.rows[child], brood.costs.item(child))


@kernel
def _exchange(new_costs: Floats, costs: Floats) -> tuple[int, int]:
    """The best child, or −1 if it is not good enough, and the worst individual."""
    child = worst = 0
    for k in range(len(new_costs)):
        child = k if new_costs[k] < new_costs[child] else child
    for k in range(len(costs)):
        worst = k if costs[k] > costs[worst] else worst
    return child if len(new_costs) and new_costs[child] <= costs[worst] else -1, worst


PORTFOLIO = Recipe(default_operators, Payoff(), Milestones(), KeepBestChild(), population_size=20)
"""The search that `minimize` and `operators=portfolio` run."""
