"""The operators of the search: a perturbation with its descent, or one move that may only improve."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aos import Intensity
from aos.outcomes.movement import gain_beyond_rounding
from aos.randomness import Stream, child_seed
from ea.iterated.descent import Descent
from ea.iterated.moves import Arms, Move
from ea.parts import Brood
from ea.population import Population
from ea.state import State

_STALL = 6
"""The opening ends after so many failures in a row, for each move and level."""


@dataclass(slots=True)
class Outcome:
    """A step's `Brood.parameters`. The replacement sets `accepted`, and the gain sets `reward`.

    `is_shallow` is true if a descent ended before every local search had failed.
    """

    gain: float
    is_changed: bool
    may_worsen: bool
    has_descended: bool
    is_shallow: bool = False
    accepted: bool = False
    reward: float = 0.0


class Rebuild:
    """A perturbation in a search that has no local searches. Its intensity adapts continuously."""

    def __init__(self, move: Move) -> None:
        self.label, self._move = move.label, move
        self._intensity = Intensity() if move.takes_intensity else None
        self.learn = self._adapt_intensity if move.takes_intensity else None

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        if self._intensity:
            self._intensity.adopt_seed(seed)

    def __call__(self, population: Population, rng: Stream) -> Brood:
        intensity = self._intensity.ask() if self._intensity else None
        current = population.costs.item(0)
        new, cost, work = self._move.apply(population.rows[0, 0], current, rng, intensity)
        return _brood(population, current, self._move, new, [cost], work, True)

    def _adapt_intensity(self, brood: Brood) -> None:
        assert self._intensity
        outcome = brood.parameters
        self._intensity.tell(outcome.gain, accepted=outcome.accepted, unchanged=not outcome.is_changed)


class Kick:
    """A perturbation, and a descent from where it lands."""

    def __init__(self, move: Move, levels: Arms, descent: Descent) -> None:
        self.label, self._move, self._descent = move.label, move, descent
        self._levels = levels
        self.ready = False

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        self._levels.controller.adopt_seed(child_seed(seed, 0))
        self._descent.arms.controller.adopt_seed(child_seed(seed, 1))
        self._descent.styles.adopt_seed(child_seed(seed, 2))

    def watch(self, state: State) -> None:
        self._descent.state = state

    def __call__(self, population: Population, rng: Stream) -> Brood:
        arm, is_thorough = self._levels.ask(), self._descent.styles.ask()
        intensity = self._levels.arms[arm][1]
        new, cost, work = self._move.apply(population.rows[0, 0], population.costs.item(0), rng, intensity)
        self._asked, costs = (arm, is_thorough, work), [cost]
        new, work = self._descent.descend(population, new, costs, rng, is_thorough, work)
        brood = _brood(population, population.costs.item(0), self._move, new, costs, work, True, True)
        brood.parameters.is_shallow = not is_thorough and self._descent.has_choice
        return brood

    def learn(self, brood: Brood) -> None:
        (arm, is_thorough, own_work), reward = self._asked, brood.parameters.reward
        assert brood.work
        self._levels.tell(arm, reward, brood.work, own_work)
        self._descent.styles.tell(is_thorough, reward, cost=brood.work)


class Direct:
    """Applies any one move to the current solution, and keeps the result unless it is worse.

    Far from an optimum this is quicker than perturbing and descending.
    """

    label = "direct step"

    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self.ready = False

    def __call__(self, population: Population, rng: Stream) -> Brood:
        return self._step(population, rng, self._arms.ask())

    def _step(self, population: Population, rng: Stream, arm: int) -> Brood:
        move, intensity = self._arms.arms[arm]
        new, cost, work = move.apply(population.rows[0, 0], population.costs.item(0), rng, intensity)
        brood = _brood(population, population.costs.item(0), move, new, [cost], work, may_worsen=False)
        self._arms.tell(arm, max(brood.parameters.gain, 0.0), work, work)
        return brood


class Opening(Direct):
    """The first direct steps, which try every move once and go on until they stall. The `others` wait.

    The perturbations come first, since a greedy rebuild may save a long descent.
    """

    label = "opening"

    def __init__(self, arms: Arms, perturbations: list[Move], others: list[Any]) -> None:
        super().__init__(arms)
        self._others, self._is_perturbation = others, arms.of(perturbations)
        self._untried = np.ones(len(arms.arms), bool)
        self._failures = 0
        self.ready = True

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        self._arms.controller.adopt_seed(seed)

    def __call__(self, population: Population, rng: Stream) -> Brood:
        untried = self._untried & self._arms.is_open
        perturbations = untried & self._is_perturbation
        arm = self._arms.ask(perturbations if perturbations.any() else untried if untried.any() else None)
        self._untried[arm] = False
        brood = self._step(population, rng, arm)
        self._failures = 0 if brood.parameters.gain > 0 or untried.any() else self._failures + 1
        if self._failures >= _STALL * len(self._untried):
            self.ready = False
            for other in self._others:
                other.ready = True
        return brood


def _brood(
    population: Population,
    current: float,
    move: Move,
    solution: Any,
    costs: list[float],
    work: float,
    may_worsen: bool,
    has_descended: bool = False,
) -> Brood:
    """A row for each evaluation. Only the last is a candidate, so the earlier solutions are not kept."""
    problem, cost = population.problem, costs[-1]
    if not (gain := gain_beyond_rounding(current, cost)):
        # Among local optima, paying for a step on a plateau would favour perturbations that barely move.
        distance = problem.distance if may_worsen and not has_descended else None
        is_changed = distance is not None and distance(population.rows[0, 0], solution) != 0
    else:
        is_changed = True
        if gain > 0:
            move.credit(gain, cost < population.best_cost)
    outcome = Outcome(gain, is_changed, may_worsen, has_descended)
    if (size := len(costs)) == 1:
        rows = problem.spare_row
        rows[0, 0] = solution
    else:
        rows = np.empty((size, 1), object)
        rows.fill(solution)
    brood = Brood(rows, 0, work, costs, True, outcome)
    if work > size and not move.stopwatch:
        brood.charge = round(work)
    return brood
