"""What an angle needs of a run that another library drives."""

import copy
import math
from typing import Any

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
