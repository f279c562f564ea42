"""A continuous intensity, such as the share of a solution to destroy, that adapts to its outcomes."""

import math

from aos.checks import positive
from aos.randomness import Draws, Seed

_RISE = 0.1
_FALL = 0.02
"""The changes to the level's logarithm."""
_SPREAD = 0.4
"""The logarithm of a drawn intensity lies within this of the level's."""
_LOWEST = math.log(1e-6)


class Intensity:
    """Adapts a number from 0 to 1 that says how large a step to take, such as the share to destroy.

    The level rises by about 10% when a step comes back unchanged, and falls by 2% when one is rejected. So it
    settles at the smallest steps that usually change something. A move on real numbers never comes back
    unchanged. Until a step has, the level also rises at each improvement, as in the one-fifth success rule.

    Parameters
    ----------
    start
        The first level, above 0 and at most 1.
    seed
        Makes the draws repeat.

    Examples
    --------
    Steps below 0.5 change nothing here, and larger ones are rejected.

    >>> intensity = Intensity(seed=1)
    >>> for _ in range(200):
    ...     intensity.tell(0.0, accepted=False, unchanged=intensity.ask() < 0.5)
    >>> 0.5 < intensity.level < 0.8
    True
    """

    def __init__(self, start: float = 0.15, seed: Seed = None) -> None:
        self._log_level = math.log(positive("start", start, 1))
        self._has_seed = seed is not None
        self._draws = Draws(seed)
        self._is_discrete = False

    @property
    def level(self) -> float:
        """The middle of the present draws."""
        return min(math.exp(self._log_level), 1.0)

    def ask(self) -> float:
        """An intensity from 0 to 1, drawn around the level."""
        drawn = self._log_level + _SPREAD * (2 * self._draws.next() - 1)
        return math.exp(drawn) if drawn < 0 else 1.0

    def tell(self, quality_gain: float, *, accepted: bool, unchanged: bool = False) -> None:
        """Report what became of a candidate. The parameters are those of `Controller.tell`."""
        if unchanged or (quality_gain > 0 and not self._is_discrete):
            self._log_level += _RISE if self._log_level < 0 else 0.0
            self._is_discrete = self._is_discrete or unchanged
        elif not accepted:
            self._log_level -= _FALL if self._log_level > _LOWEST else 0.0

    def adopt_seed(self, seed: Seed) -> None:
        """Take a run's random stream, unless this has a seed of its own."""
        if not self._has_seed:
            self._draws = Draws(seed)
