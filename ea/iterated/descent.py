"""The local searches that follow a perturbation."""

from typing import Any

from aos import Controller
from aos.outcomes.movement import gain_beyond_rounding
from aos.parts import Mask, Selector
from aos.randomness import Stream
from ea.iterated.moves import Arms, Move
from ea.population import Population
from ea.state import State


class Descent:
    """Applies local searches to a perturbed solution, until one fails to improve it or until all have.

    Stopping at the first failure is quick, but a cheap search may then keep out an expensive one that is
    needed. So `styles` chooses between the two ways, and is paid like the perturbation.
    """

    def __init__(
        self, local_searches: list[Move], selector: Selector | None, time_limit: float | None
    ) -> None:
        self.arms = Arms(local_searches, selector, time_limit)
        self.styles = Controller((False, True), selector=selector)
        self.has_choice = len(local_searches) > 1
        self.state: State
        self._is_timed = time_limit is not None
        self._others = {move: ~self.arms.of([move]) for move in local_searches}

    def descend(
        self,
        population: Population,
        solution: Any,
        costs: list[float],
        rng: Stream,
        is_thorough: bool,
        total: float,
    ) -> tuple[Any, float]:
        """The solution that it ends at, and the work, which goes on from `total`.

        `costs` starts with the solution's, and gets the cost after each local search.
        """
        arms, problem, cost = self.arms, population.problem, costs[0]
        allowed: Mask | None = None
        failures = 0
        while self.state.allows(1 + (len(costs) if self._is_timed else max(len(costs), round(total)))):
            arm, best = arms.ask(allowed), problem.best_cost
            move, intensity = arms.arms[arm]
            new, new_cost, work = move.apply(solution, cost, rng, intensity)
            gain, total = gain_beyond_rounding(cost, new_cost), total + work
            arms.tell(arm, gain if gain > 0 else 0.0, work, work)
            if new_cost <= cost:
                solution, cost = new, new_cost
            costs.append(cost)
            if gain > 0:
                move.credit(gain, cost < best)
                allowed, failures = None, 0
                if problem.distance and _is_current(population, solution, cost):
                    break
            elif is_thorough and (failures := failures + 1) < len(self._others):
                allowed = self._others[move] if allowed is None else allowed & self._others[move]
            else:
                break
        return solution, total


def _is_current(population: Population, solution: Any, cost: float) -> bool:
    is_tie = not gain_beyond_rounding(population.costs.item(0), cost)
    return is_tie and population.problem.distance(population.rows[0, 0], solution) == 0
