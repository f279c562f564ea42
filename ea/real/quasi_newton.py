"""A quasi-Newton search as an operator: a brood is one gradient, or one trial along a line."""

import math
from collections import deque

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.real.quasi_newton_kernels import along, descend, differentiate, stencil
from ea.real.restarting import RestartingSearch

_FORWARD_STEP = 1e-8
_CENTRAL_STEP = 1e-6
_FINEST_STEP = 1e-11
_REACH = 30.0
_STARTS = 4
_TRIALS = 8
_TOL = 2.0
_FIRST = 0.1
_POLISH = 0


class BFGS(RestartingSearch):
    """BFGS (Nocedal and Wright, 2006, chapter 6) on finite differences, projected on to the box."""

    label = "BFGS"

    def start(self, rng: Stream) -> None:
        space = self.space
        self._points = space.sample(space.filled(_STARTS), rng)
        if not self.starts or (_POLISH and self.population.best_cost < self._seen):
            self._points[0] = self.best_point()
        self._seen = self.population.best_cost
        self._take = self._take_start
        self._step, self._central = _FORWARD_STEP, False
        self._inverse_hessian = np.zeros((space.n, space.n))
        self._gradient, self._direction = np.zeros((2, space.n))
        self._memory = np.zeros((3, space.n))
        self._past: deque[float] = deque(maxlen=4)
        self._ladder = 2.0 ** np.array([(k + 1) // 2 * (-1) ** k for k in range(space.workers)])

    def propose(self, rng: Stream) -> Floats:
        return self._points

    def update(self, costs: Floats) -> bool:
        going = self._take(costs)
        if not going and self.cost <= self.population.best_cost:
            self._seen = self.population.best_cost
        return going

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
        space = self.space
        differentiate(self.x, self.cost, self._points, costs, space.width, self._gradient)
        self._slope = descend(
            self.x,
            self._gradient,
            space.width,
            space.limits,
            self._inverse_hessian,
            self._memory,
            self._direction,
            _FIRST,
        )
        if not -math.inf < self._slope < 0:
            return self._refine()
        self._trials, self._found = 0, (self.cost, self.x)
        self._ask_line(1.0)
        return True

    def _ask_line(self, length: float) -> None:
        space = self.space
        self._length, self._take = length, self._take_line
        self._points = np.empty((space.workers, space.n))
        along(self.x, self._direction, length, self._ladder, space.limits, self._points)

    def _take_line(self, costs: Floats) -> bool:
        best = costs.argmin()
        cost, length = costs.item(best), self._length * self._ladder.item(best)
        improved = cost < self._found[0]
        if improved:
            self._found = cost, self._points[best]
        self._trials += 1
        # The parabola with the known cost and slope at 0 that passes through this trial is least at `ratio`·length.
        curvature = 1 - (cost - self.cost) / self._slope / length
        ratio = 0.5 / curvature if curvature > 0.05 else 10.0
        succeeded = self._found[0] < self.cost
        if self._trials < _TRIALS and (not succeeded or (improved and ratio > _TOL)):
            self._ask_line(length * max(ratio, 0.1))
            return True
        if not succeeded:
            return self._refine()
        self.cost, self.x = self._found
        self._past.append(self.cost)
        self._ask_gradient()
        gap = self.cost - self.population.best_cost
        return len(self._past) < 4 or _REACH * (self._past[0] - self.cost) >= gap

    def _refine(self) -> bool:
        """No step helped: take more exact differences, if there are any."""
        self._step = self._step / 100 if self._central else _CENTRAL_STEP
        self._central = True
        self._ask_gradient()
        return self._step >= _FINEST_STEP and (
            self._step == _CENTRAL_STEP or self.cost <= self.population.best_cost
        )
