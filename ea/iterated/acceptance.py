"""Which candidate becomes the current solution, and what its step earns by that."""

import math
from dataclasses import dataclass

from aos.checks import number
from aos.outcomes.movement import movement_reward
from aos.randomness import Draws
from ea.iterated.steps import Outcome
from ea.parts import Brood
from ea.population import Population

_AFTER_DESCENT = 0.8
"""The first share of worse candidates to accept, when they are local optima and so never very bad."""
_WITHOUT_DESCENT = 0.3
_COOLING_EXPONENT = 1.5
_LEAST_SHARE = 1e-4
_FIRST_SPEED, _LEAST_SPEED = 0.3, 0.02
"""At the n-th loss, the temperature's logarithm rises by at most the first over √n, or by the least."""


@dataclass
class Annealing:
    """Simulated annealing that finds its own temperature. It is the replacement of `improve`.

    A candidate that is worse by Δ is accepted with the chance exp(−Δ/T). T is adjusted all the time, so that
    the share of worse candidates that are accepted follows `acceptance` · (1 − progress)^1.5. A candidate
    whose descent ended early does not count for that, or a shallow local search could heat the search.

    Parameters
    ----------
    acceptance
        That share at the start. By default it is 0.8 in a search with local searches, and 0.3 in one
        without. With 0, no worse candidate is ever accepted.
    """

    acceptance: float | None = None

    def __post_init__(self) -> None:
        if self.acceptance is not None:
            self.acceptance = number("replacement.acceptance", self.acceptance, 0, 0.99)
        self.reset()

    def reset(self) -> None:
        self._losses, self._scale = 0, 0.0
        """The loss that is accepted with just the intended chance. T is this over −ln of that chance."""
        self._draws: Draws

    def __call__(self, population: Population, brood: Brood) -> None:
        outcome = brood.parameters
        if outcome.gain >= 0 or (outcome.may_worsen and self._accepts(population, outcome)):
            outcome.accepted = True
            population.replace(0, brood.rows[-1], brood.costs[-1])

    def _accepts(self, population: Population, outcome: Outcome) -> bool:
        loss, first_share = -outcome.gain, self.acceptance
        if first_share is None:
            first_share = _AFTER_DESCENT if outcome.has_descended else _WITHOUT_DESCENT
        if loss == math.inf or not first_share:
            return False
        share = first_share * (1 - population.progress) ** _COOLING_EXPONENT + _LEAST_SHARE
        if not self._scale:
            if outcome.is_shallow:
                return False
            self._draws = Draws(population.rng)
            self._scale = loss / 3 or loss  # cool, since one loss says little
        chance = share ** (loss / self._scale)
        if not outcome.is_shallow:
            self._losses += 1
            speed = _FIRST_SPEED * self._losses**-0.5
            change = (1 - chance / share) * (speed if speed > _LEAST_SPEED else _LEAST_SPEED)
            self._scale *= math.exp(change if change > -1 else -1)
        return self._draws.next() < chance


@dataclass
class AcceptedMovement:
    """The gain of `improve`: 1 for a better candidate, 0.2 for another that is accepted and new, else 0."""

    def before(self, population: Population, brood: Brood) -> Outcome:
        return brood.parameters

    def after(self, population: Population, outcome: Outcome) -> tuple[float, float]:
        outcome.reward = reward = movement_reward(outcome.gain, outcome.accepted, outcome.is_changed)
        return reward, 0.0
