"""Sequential quadratic programming as an operator: a brood is one gradient, or one trial along a line."""

import math

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.parts import Brood
from ea.real.portfolio.quadratic import constrained_step
from ea.real.portfolio.quasi_newton_kernels import stencil
from ea.real.portfolio.restarting import RestartingSearch

# Steps of the finite differences, in units of the region.
_FORWARD_STEP, _CENTRAL_STEP, _NOISY_STEP = 1e-8, 1e-4, 2e-2
_MARGIN = 1e-14
"""It aims this far inside an inequality, since it approaches a curved one from outside."""
_SMALLEST_STEP = 1e-11
_MAX_TRIALS, _MOST_STEPS = 8, 100
_NEAR_THE_BEST = 0.1
"""Every other start lies about this share of the region from the best point."""


class SQP(RestartingSearch):
    """Sequential quadratic programming on finite differences, for a problem with `constraints`.

    It follows Powell (1978) and Kraft (1988): a damped BFGS update of the Lagrangian's Hessian, and a line
    search on the objective plus the weighted violations. Each function is scaled by its first gradient. When
    a line search fails, forward differences give way to wider central ones, which suit a rounded objective.

    It starts first at the best point, and then in turn near that and at a random one. Whole-number
    coordinates keep their starting values. It reports a twentieth of its evaluations as work, since its
    restarts are the likeliest way to a better feasible region.

    Parameters
    ----------
    noisy
        Take far wider differences, as a noisy objective needs.
    """

    label = "SQP"
    first_charge = later_charge = 0.05

    def __init__(self, noisy: bool = False) -> None:
        super().__init__()
        self.noisy = noisy

    def start(self, rng: Stream) -> None:
        space, problem = self.space, self.population.problem
        if not (hasattr(problem, "records") and problem.is_constrained):
            raise ValueError("SQP needs an Objective with constraints: without any, use BFGS")
        x = self.best_point()
        if self.starts % 2 and not space.is_block:
            x = space.sample(1, rng)[0]
        elif self.starts and not space.is_block:
            x = x + _NEAR_THE_BEST * space.width * rng.standard_normal(space.n)
        self._moving = np.flatnonzero(~space.integer)
        self._points, self._take = np.clip(x, *space.limits)[None], self._take_start
        self._is_central, self._is_restoring, self._steps = self.noisy, False, 0
        self._scales: Floats | None = None

    def propose(self, rng: Stream) -> Floats:
        return self._points

    def learn(self, brood: Brood) -> None:
        self._points = brood.rows[:, self.space.free]  # as they were rounded
        self._records = np.array([self.population.problem.records.of(row) for row in brood.rows])
        with np.errstate(all="ignore"):
            super().learn(brood)

    def update(self, costs: Floats) -> bool:
        return self._take()

    def _take_start(self) -> bool:
        self.x, self._record = self._points[0], self._records[0]
        self._ask_gradient()
        return bool(np.isfinite(self._record).all()) and len(self._moving) > 0

    def _ask_gradient(self) -> None:
        space, step = self.space, _CENTRAL_STEP if self._is_central else _FORWARD_STEP
        step = _NOISY_STEP if self.noisy and not self._is_restoring else step
        points = np.empty((2, space.n, space.n))
        stencil(self.x, step, space.width, space.limits, space.integer, points.reshape(-1, space.n))
        self._points = points[: 1 + self._is_central, self._moving].reshape(-1, space.n)
        self._take = self._take_gradient

    def _take_gradient(self) -> bool:
        moving, width = self._moving, self.space.width[self._moving]
        n = len(moving)
        offsets = (self._points[:, moving].reshape(-1, n, n).diagonal(0, 1, 2) - self.x[moving]) / width
        changes = self._records.reshape(len(offsets), n, -1) - self._record
        usable = np.isfinite(changes).all(axis=2)  # x stands in for an end with no value
        offsets, changes = offsets * usable, np.where(usable[..., None], changes, 0.0)
        if self._is_central:
            offsets, changes = offsets[:1] - offsets[1], changes[:1] - changes[1]
        jacobian = np.nan_to_num(changes[0] / offsets[0, :, None]).T
        if self._scales is None:
            norms = np.linalg.norm(jacobian, axis=1)
            self._scales = np.where(norms > 0, norms, 1.0)
            if self._is_restoring:
                self._scales[0] = math.inf
            self._hessian, self._penalties = np.eye(n), np.zeros(len(norms) - 1)
            self._jacobian = jacobian / self._scales[:, None]
        else:
            self._update_hessian(jacobian / self._scales[:, None])
        return self._plan_step()

    def _update_hessian(self, jacobian: Floats) -> None:
        change, self._jacobian = jacobian - self._jacobian, jacobian
        s, y = self._length * self._direction, change[0] + self._multipliers @ change[1:]
        hs = self._hessian @ s
        if not (curvature := s @ hs) > 0:
            return
        if 0 < s @ y < curvature:  # the update alone is slow to correct a curvature that is too high
            shrink = max(math.sqrt(s @ y / curvature), 0.2)
            self._hessian, hs, curvature = shrink * self._hessian, shrink * hs, shrink * curvature
        if s @ y < 0.2 * curvature:  # Powell's damping keeps the matrix positive definite
            y = hs + 0.8 * curvature / (curvature - s @ y) * (y - hs)
        self._hessian += np.outer(y, y) / (s @ y) - np.outer(hs, hs) / curvature

    def _plan_step(self) -> bool:
        moving, width = self._moving, self.space.width[self._moving]
        room = (self.space.limits[:, moving] - self.x[moving]) / width
        excesses = self._excesses(self._record)
        step = constrained_step(self._hessian, self._jacobian[0], self._jacobian[1:], excesses, room)
        if step is None:
            return self._refine()
        self._direction, self._multipliers, share_mended = step
        self._penalties = np.maximum(self._multipliers, (self._penalties + self._multipliers) / 2)
        self._slope = self._jacobian[0] @ self._direction - share_mended * self._penalty(self._record)
        if abs(self._direction).max() < _SMALLEST_STEP and self._is_feasible(self._record):
            return self._refine()
        self._trials = 0
        self._ask_line(1.0)
        return True

    def _ask_line(self, length: float) -> None:
        x = self.x.copy()
        x[self._moving] += length * self._direction * self.space.width[self._moving]
        self._points, self._take = np.clip(x, *self.space.limits)[None], self._take_line
        self._length = length

    def _take_line(self) -> bool:
        assert self._scales is not None
        record, expected = self._records[0], self._length * self._slope
        change = (
            (record[0] - self._record[0]) / self._scales[0]
            + self._penalty(record)
            - self._penalty(self._record)
        )
        self._trials += 1
        is_mended = self._trials == 1 and self._is_feasible(record) and not self._is_feasible(self._record)
        if change < min(0.1 * expected, 0) or (is_mended and math.isfinite(change)):
            self.x, self._record, self._steps = self._points[0], record, self._steps + 1
            self._ask_gradient()
            if self._is_restoring and self._is_feasible(record):
                return False
            return self._steps < _MOST_STEPS + 2 * len(self._moving)
        if self._trials == _MAX_TRIALS or not expected < 0:
            return self._refine()
        # The least point of the parabola with the known value and slope at 0.
        self._ask_line(self._length * float(np.fmax(0.1, 0.5 / (1 - change / expected))))
        return True

    def _refine(self) -> bool:
        """No step helped: go on with central differences, and after those only towards a feasible point."""
        if self._is_central:
            if self._is_restoring or self._is_feasible(self._record):
                return False
            self._is_restoring = True
        self._is_central, self._scales = True, None
        self._ask_gradient()
        return True

    def _excesses(self, record: Floats) -> Floats:
        """Scaled, and above 0 short of what it aims for: half an equality's tolerance, or the margin."""
        assert self._scales is not None
        slack = self.population.problem.records.slack
        return (record[1:] - slack / 2) / self._scales[1:] + _MARGIN * (slack == 0)

    def _penalty(self, record: Floats) -> float:
        return float(self._penalties @ np.maximum(self._excesses(record), 0))

    def _is_feasible(self, record: Floats) -> bool:
        return bool((record[1:] <= self.population.problem.records.slack).all())
