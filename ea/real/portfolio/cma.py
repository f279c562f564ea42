"""CMA-ES as an operator: a generation is a brood."""

import math
from collections import deque
from statistics import median

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.real.portfolio.cma_kernels import adapt, factorise, rank, sample, strategy
from ea.real.portfolio.restarting import RestartingSearch, is_spent

_MAX_DOUBLINGS = 9
"""The population doubles at each restart, up to 512 times its first size."""
FIRST_SIGMA = 0.2
"""The first step size, as a share of the box."""
_REACH = 100.0
"""A search starts again if this many times the range of its costs would not reach the best cost of all."""


class CMAES(RestartingSearch):
    """Active CMA-ES (Hansen, 2016) with mirrored pairs, whose population doubles at each restart.

    Children are mean + σ·width·A·z, where A is the Cholesky factor of C (Krause et al., 2016), and z is
    standard normal. It starts with σ = 0.2: first at the best point, later in the middle 80% of the box.
    It starts again when its distribution degenerates, when its costs have settled, or when its median
    cost over a window of 10 + 30n/λ generations is no better than two windows earlier.
    """

    label = "CMA-ES"
    _mirrors = True

    def start(self, rng: Stream) -> None:
        n = self.space.n
        is_fresh = self.starts and not self.space.is_block
        self.mean = self.space.sample(1, rng, margin=0.1)[0] if is_fresh else self.best_point()
        self.sigma = FIRST_SIGMA
        self.covariance, self._factor = np.eye(n), np.eye(n)
        self._paths = np.zeros((3, n))
        # An integer coordinate must keep its chance of reaching the next whole number.
        self._least_spread = self.space.integer * min(0.2, 0.15 + 1 / n) / self.space.width
        self._generation = 0
        self._factor_period = 1 + n // 50  # a factor costs n³, and a large C changes slowly
        doublings = min(self.starts, _MAX_DOUBLINGS) if is_fresh else 0
        self._set_size(self.space.filled((4 + int(3 * math.log(n))) * 2**doublings))

    def _set_size(self, size: int) -> None:
        n = self.space.n
        self._weights, self._rates = strategy(n, size)
        self._normals, self._steps, self._points = np.empty((3, size, n))
        self._excess, self._order = np.empty(size), np.arange(size)
        self._scratch = np.empty((n + 2, size))
        self._window = 10 + 30 * n // size
        self._lows: deque[float] = deque(maxlen=10)
        self._medians: deque[float] = deque(maxlen=3 * self._window)

    def propose(self, rng: Stream) -> Floats:
        drawn = (len(self._normals) + 1) // 2 if self._mirrors else len(self._normals)
        rng.standard_normal(out=self._normals[:drawn])
        space = self.space
        sample(
            self.mean, self.sigma, space.width, space.limits, self.covariance, self._factor,
            self._normals, self._steps, self._points, self._excess, drawn,
        )  # fmt: skip
        return self._points

    def update(self, costs: Floats) -> bool:
        return self._adapt(costs) and (bool(self._generation % 5) or not self._has_stalled())

    def _adapt(self, costs: Floats) -> bool:
        """False if the distribution has degenerated."""
        self._generation += 1
        low, middle = rank(costs, self._excess, self._order)
        self.sigma = adapt(
            self.mean, self.sigma, self.space.width, self.covariance, self._paths, self._normals, self._steps,
            self._order, self._weights, self._rates, self._least_spread, self._generation, self._scratch,
        )  # fmt: skip
        self._lows.append(low)
        self._medians.append(middle)
        is_due = self._generation % self._factor_period == 0
        return self.sigma > 0 and (not is_due or factorise(self.covariance, self._factor))

    def _has_stalled(self) -> bool:
        lows, medians, window = self._lows, self._medians, self._window
        high = max(*lows, medians[-1])
        if len(lows) == lows.maxlen and is_spent(min(lows), high, self.population.best_cost, _REACH):
            return True
        if len(medians) < 3 * window or self._generation % 20:
            return False
        history = list(medians)
        return median(history[-window:]) >= median(history[:window])
