"""Where one start of a search works: its coordinates, and the region that gives it its scale."""

import numpy as np

from aos.parts import Floats
from aos.randomness import Stream
from ea.real.box import REACH, BoxProblem, require_box

MAX_DIMENSION = 10_000
MOST_AT_ONCE, BLOCK = 1_000, 200
"""The searches keep matrices. So beyond 1,000 coordinates, each start works on a block of them."""
_WIDE = 1_000
"""Bounds that lie this many times further apart than a coordinate's size say nothing of its scale."""
_FURTHEST_LOOK = 1e6
"""Where there is no bound, a region is at most this many times as wide as the near one."""


class Space:
    """The coordinates of a problem that can vary. Searches work on these alone.

    `lower` and `width` give the region in which a start samples, and in whose units it steps. That is the
    box, unless the box is wide or has no end. Then two starts in three keep near the best point, within five
    times its size, and the third looks further, on any scale up to the box's.
    """

    def __init__(self, problem: BoxProblem) -> None:
        self._problem = require_box(problem)
        self._variable = np.flatnonzero(problem.span[1] > problem.span[0])
        if len(self._variable) > MAX_DIMENSION:
            raise ValueError(
                f"these operators take at most {MAX_DIMENSION:,} coordinates, not {len(self._variable):,}"
            )
        self.is_block = len(self._variable) > MOST_AT_ONCE
        self.workers = problem.workers
        self._select(self._variable if len(self._variable) else np.arange(1), problem.span[0])

    def focus(self, best: Floats, starts: int, rng: Stream) -> None:
        """Lay out the region of a search that has made so many starts."""
        if self.is_block:
            self._select(self._variable.take(np.arange(BLOCK) + starts * BLOCK, mode="wrap"), best.copy())
        if self._may_be_wide:
            centre = best[self.free]
            size = np.maximum(abs(centre), self._problem.sizes[self.free])
            low, high = self._ends
            radius = REACH * size
            if starts % 3 == 2:
                radius *= np.where(self._is_endless, _FURTHEST_LOOK, (high - low) / radius) ** min(
                    1, 2 * rng.random()
                )
            radius[high - low <= _WIDE * size] = np.inf
            self._set_region(np.maximum(centre - radius, low), np.minimum(centre + radius, high))

    def rows(self, points: Floats) -> Floats:
        if self._others is None:
            return points
        rows = np.tile(self._others, (len(points), 1))
        rows[:, self.free] = points
        return rows

    def sample(self, count: int, rng: Stream, margin: float = 0.0) -> Floats:
        return self.lower + self.width * (margin + (1 - 2 * margin) * rng.random((count, self.n)))

    def filled(self, size: int) -> int:
        """The least brood size from `size` on that leaves no worker idle."""
        return size + -size % self.workers

    def _select(self, free: np.ndarray, others: Floats) -> None:
        problem = self._problem
        self.free, self.n, self.integer = free, len(free), problem.integrality[free]
        self._others = None if self.n == problem.dimension else others
        self._is_endless = problem.is_endless[free]
        self._ends = np.where(self._is_endless, problem.limits[:, free], problem.span[:, free])
        self.limits = np.ascontiguousarray(self._ends if problem.bounded else problem.limits[:, free])
        """What no child passes: the bounds, or infinities where the box is only a place to start."""
        self._may_be_wide = bool((np.ptp(self._ends, axis=0) > _WIDE * problem.sizes[free]).any())
        self._set_region(*problem.span[:, free])

    def _set_region(self, lower: Floats, upper: Floats) -> None:
        self.lower, self.width = np.array(lower), np.where(upper > lower, upper - lower, 1.0)
