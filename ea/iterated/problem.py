"""A user's solution and objective, as a problem whose rows each hold one Python object."""

import copy
import math
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from aos.checks import flag
from aos.outcomes.movement import gain_beyond_rounding
from aos.randomness import Stream
from ea.parts import Rows


class SolutionProblem:
    """Evaluates solutions, and keeps the best where no move can change it. The parameters are `improve`'s."""

    def __init__(
        self,
        start: Any,
        objective: Callable[[Any], Any],
        maximize: bool = False,
        distance: Callable[[Any, Any], float] | None = None,
    ) -> None:
        if not callable(objective):
            raise ValueError(f"objective must be a function of a solution, not {objective!r}")
        if not (distance is None or callable(distance)):
            raise ValueError(f"distance must be a function of two solutions, not {distance!r}")
        self.start, self.objective, self.distance = start, objective, distance
        self.sign = -1.0 if flag("maximize", maximize) else 1.0
        self.evaluations = self.failures = 0
        self.best_cost = math.inf
        self.spare_row = np.empty((1, 1), object)
        """For a brood of one. Only one step is under way at a time, and a new array is slow to make."""
        self._best = Snapshot(start)

    def sample(self, n: int, rng: Stream) -> Rows:
        rows = np.empty((n, 1), object)
        rows.fill(self.start)  # an assignment would unpack a solution that is a sequence
        return rows

    def evaluate(self, rows: Rows) -> list[float]:
        return [self.cost(solution) for solution in rows[:, 0]]

    def cost(self, solution: Any) -> float:
        """The cost to minimise. It is +inf if the objective's value is not finite."""
        value = self.objective(solution)
        self.evaluations += 1
        cost = self.sign * (value if type(value) is float else _as_float(value))
        if not -math.inf < cost < math.inf:
            self.failures += 1
            return math.inf
        if cost < self.best_cost:
            self._best, self.best_cost = Snapshot(solution), cost
        return cost

    def has_other_cost(self, solution: Any, cost: float) -> bool:
        """Whether a solution has lost the `cost` that it had. This check is not counted as an evaluation."""
        now = self.sign * _as_float(self.objective(solution))
        return gain_beyond_rounding(cost, now if math.isfinite(now) else math.inf) != 0

    def best(self) -> Any:
        return self._best.restored()


class Snapshot:
    """A solution, with a record of what it held. Pickling is some twenty times quicker than `deepcopy`."""

    def __init__(self, solution: Any) -> None:
        self._solution, self._pickled = solution, _pickled(solution)
        self._copy = _copied(solution) if self._pickled is None else None

    def is_intact(self) -> bool:
        """False if the solution has changed, or if that cannot be told."""
        return self._pickled is not None and self._pickled == _pickled(self._solution)

    def restored(self) -> Any:
        """The solution itself if it is intact, since a copy's members would not be the user's own objects."""
        if self._pickled is None:
            return self._copy
        return self._solution if self.is_intact() else pickle.loads(self._pickled)


def _pickled(solution: Any) -> bytes | None:
    try:
        return pickle.dumps(solution, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError):  # it holds a lambda or a local class, say
        return None


def _copied(solution: Any) -> Any:
    try:
        return copy.deepcopy(solution)
    except (pickle.PicklingError, TypeError):  # it holds a lock, or a handle of another language
        return solution


def _as_float(value: Any) -> float:
    try:
        if not isinstance(value, str):
            return float(value.item() if isinstance(value, np.ndarray) else value)
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        pass
    raise ValueError(f"the objective must return one number, not {value!r:.60}")
