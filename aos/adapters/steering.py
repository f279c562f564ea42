"""What an angle needs of a run that another library drives."""

import copy
import math
import time
from typing import Any

from aos.checks import whole

_MOBILITY_MEMORY = 50
_MOMENTS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


def follows_progress(angle: Any) -> bool:
    """Whether θ depends on the run's progress. An angle that needs more than an adapter knows is refused."""
    if not callable(angle):
        return False
    if hasattr(angle, "watch"):
        raise ValueError(
            f"{type(angle).__name__} reads the state of aoslab's own search, so it cannot steer an adapter"
        )
    try:
        return len({copy.deepcopy(angle)(progress, 0.5) for progress in (math.nan, *_MOMENTS)}) > 1
    except ValueError:
        return True


class SolutionSteering:
    """The progress and the diversity for an angle, in a search with one solution.

    One solution has no spread, so diversity is the recent share of iterations in which the search moved.
    """

    def __init__(self, angle: Any, horizon: Any) -> None:
        if follows_progress(angle) and horizon is None:
            raise ValueError("this angle follows the run's progress: give horizon=, the number of iterations")
        self._seconds = getattr(horizon, "max_runtime", None)
        if horizon is not None and self._seconds is None:
            horizon = whole("horizon", getattr(horizon, "max_iterations", horizon))
        self._horizon, self._iterations, self._started, self._mobility = horizon, 0, 0.0, 0.0

    def state(self) -> tuple[float | None, float]:
        if self._horizon is None:
            return None, self._mobility
        if self._seconds is None:
            return min(self._iterations / self._horizon, 1.0), self._mobility
        self._started = self._started or time.perf_counter()
        return min((time.perf_counter() - self._started) / (self._seconds or 1e-9), 1.0), self._mobility

    def note(self, has_moved: bool) -> None:
        self._iterations += 1
        self._mobility += (has_moved - self._mobility) / min(self._iterations, _MOBILITY_MEMORY)
