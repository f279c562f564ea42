"""A quasi-Newton search as an operator: a brood is one gradient, or one trial along a line."""

import math
from collections import deque

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.real.portfolio.quasi_newton_kernels import along, descend, differentiate, stencil
from ea.real.portfolio.restarting import RestartingSearch
from ea.real.portfolio.sqp import SQP

# Steps of the finite differences, in units of the box.
_FORWARD_STEP, _CENTRAL_STEP, _FINEST_STEP = 1e-10, 1e-6, 1e-13
_CANDIDATE_STARTS = 4
"""A descent starts from the best of this many random points."""
_MAX_TRIALS = 8
"""The most step lengths that one line search tries."""
_REACH = 5.0
"""A search starts again if this many times its last three steps' gain would not reach the best cost."""


class BFGS(RestartingSearch):
    """BFGS (Nocedal and Wright, 2006, chapter 6) on finite differences, projected on to the box.

    It starts first at the best point, and later at the best of four random ones. When a line search fails,
    forward differences give way to central ones. It starts again when those fail too, or when five times
    the gain of its last three steps would not take it to the best cost of all.

    During its first descent it reports only a twentieth of its evaluations as its brood's `work`. That one
    descent solves many smooth functions, but it may take ten steps to show a gain.
    """

    label = "BFGS"
    first_charge = 0.05

    def under_constraints(self, problem: object) -> RestartingSearch:
        return SQP() if hasattr(problem, "records") else self

    def start(self, rng: Stream) -> None:
        space = self.space
        self._points, self._take = space.sample(space.filled(_CANDIDATE_STARTS), rng), self._take_start
        if not self.starts or space.is_block:
            self._points[0] = self.best_point()
        self._step, self._central = _FORWARD_STEP, False
        self.inverse_hessian = np.zeros((space.n, space.n))
        self.gradient, self._direction = np.zeros(space.n), np.zeros(space.n)
        self._memory = np.zeros((3, space.n))
        self._past: deque[float] = deque(maxlen=4)
        # Each worker tries another length: 1, ½, 2, ¼, …
        self._ladder = np.array([2.0 ** ((k + 1) // 2 * (-1) ** k) for k in range(space.workers)])

    def propose(self, rng: Stream) -> Floats:
        return self._points

    def update(self, costs: Floats) -> bool:
        return self._take(costs)

    def _take_start(self, costs: Floats) -> bool:
        best = costs.argmin()
        self.x, self.cost = self._points[best], costs.item(best)
        self._ask_gradient()
        return self.cost < math.inf

    def _ask_gradient(self) -> None:
        space = self.space
        size = 2 * space.n if self._central else min(space.filled(space.n), 2 * space.n)
        self._points, self._take = np.empty((size, space.n)), self._take_gradient
        stencil(self.x, self._step, space.width, space.limits, space.integer, self._points)

    def _take_gradient(self, costs: Floats) -> bool:
        width, limits, integer = self.space.width, self.space.limits, self.space.integer
        differentiate(self.x, self.cost, self._points, costs, width, integer, self.gradient)
        self._slope = descend(
            self.x, self.gradient, width, limits, integer, self.inverse_hessian, self._memory, self._direction
        )
        if not -math.inf < self._slope < 0:
            return self._refine()
        self._trials, self._found = 0, (self.cost, self.x)
        self._ask_line(1.0)
        return True

    def _ask_line(self, length: float) -> None:
        self._points, self._take = np.empty((self.space.workers, self.space.n)), self._take_line
        self._length = length
        along(self.x, self._direction, length, self._ladder, self.space.limits, self._points)

    def _take_line(self, costs: Floats) -> bool:
        best = costs.argmin() if len(costs) > 1 else 0
        cost, length = costs.item(best), self._length * self._ladder.item(best)
        if improved := cost < self._found[0]:
            self._found = cost, self._points[best]
        succeeded = self._found[0] < self.cost
        self._trials += 1
        # The parabola through this trial, with the known cost and slope at 0, is least at ratio·length.
        curvature = 1 - (cost - self.cost) / self._slope / length
        ratio = 0.5 / curvature if curvature > 0.05 else 10.0
        if self._trials < _MAX_TRIALS and (not succeeded or (improved and ratio > 1.5)):
            self._ask_line(length * max(ratio, 0.1))
            return True
        return self._move() if succeeded else self._refine()

    def _move(self) -> bool:
        self.cost, self.x = self._found
        self._past.append(self.cost)
        self._ask_gradient()
        gap = self.cost - self.population.best_cost
        return len(self._past) < 4 or _REACH * (self._past[0] - self.cost) >= gap

    def _refine(self) -> bool:
        """No step helped: take central differences, and then finer ones as long as this search leads."""
        if self._central and self.cost > self.population.best_cost:
            return False
        self._step, self._central = self._step / 100 if self._central else _CENTRAL_STEP, True
        self._ask_gradient()
        return self._step >= _FINEST_STEP
