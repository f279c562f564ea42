"""CMA-ES for an objective that gives another value each time."""

import math
from statistics import median

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.real.portfolio.cma import CMAES, FIRST_SIGMA

_LARGER = 5
"""Its population starts at so many times the usual one."""
_MOST_MEMBERS = 5_000
_PINPOINTED = 1e-3
"""If noise stops a search only at this share of the region, another valley matters more than precision."""
_LATEST = 4
"""A search that still moves is best judged by so many of its last means."""

Guess = tuple[float, Floats]
"""A row, after the recent cost around it."""


class NoisyCMAES(CMAES):
    """CMA-ES that doubles its population and its step size whenever noise hides its progress.

    It trusts no single value: its estimate is the average of its latest means. It starts afresh only when it
    has pinpointed an optimum.
    """

    label = "CMA-ES under noise"
    _mirrors = False  # when noise picks both of a pair, their steps cancel, and the step size shrinks

    def reset(self) -> None:
        super().reset()
        self._finished: list[Guess] = []
        self._history: list[Guess] = []

    def start(self, rng: Stream) -> None:
        super().start(rng)
        self._grow(_LARGER)

    def update(self, costs: Floats) -> bool:
        is_sound = self._adapt(costs)
        self._history = [*self._history[1 - self._window :], (self._medians[-1], self.mean.copy())]
        if is_sound and not self._is_lost_in_noise():
            return True
        widest = math.sqrt(self.covariance.diagonal().max())
        if not is_sound or self.sigma * widest < _PINPOINTED or self._medians[-1] == self._lows[-1]:
            self._finished, self._history = self._ranked(self._window)[:1], []
            return False
        self.sigma = min(2 * self.sigma, FIRST_SIGMA / widest)
        self._grow(2)
        return True

    def estimates(self) -> list[Guess]:
        """The rows that may be best, with the likeliest first."""
        return [*self._ranked(self._window), self._average(_LATEST)] if self._history else self._finished

    def latest(self) -> Guess | None:
        """The best guess while the run goes on."""
        return min(self.estimates(), key=lambda guess: guess[0], default=None)

    def _ranked(self, count: int) -> list[Guess]:
        return sorted([self._average(count), *self._finished], key=lambda guess: guess[0])

    def _average(self, count: int) -> Guess:
        costs, means = zip(*self._history[-count:], strict=True)
        return median(costs), self.space.rows(np.mean(means, axis=0)[None])[0]

    def _grow(self, factor: int) -> None:
        self._set_size(size := self.space.filled(min(factor * len(self._points), _MOST_MEMBERS)))
        self._window = 8 + 30 * self.space.n // size

    def _is_lost_in_noise(self) -> bool:
        """Whether the median costs of the last window of generations are no lower than those before."""
        medians, window = list(self._medians), self._window
        return len(medians) >= 2 * window and median(medians[-window:]) >= median(
            medians[-2 * window : -window]
        )
