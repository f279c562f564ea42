"""The reward of a search that says what became of each candidate: it pays for movement that survives.

Paying for improvement alone favours small steps, and an operator that changes nothing never loses.
"""

import math

NOT_BETTER = 0.2
"""An accepted candidate that is no better earns this, where a better one earns 1."""
_ROUNDING = 1e-14


def gain_beyond_rounding(cost: float, new_cost: float) -> float:
    """The fall in cost. It is 0 if both are infinite, or if they differ as sums in another order would."""
    gain = cost - new_cost
    if abs(gain) > _ROUNDING * abs(new_cost) or abs(gain) == math.inf:
        return gain
    # A float holds whole numbers exactly up to 2⁵³, so a difference between two such costs is real.
    return gain if gain and abs(cost) <= 2**53 and cost % 1 == new_cost % 1 == 0 else 0.0


def movement_reward(gain: float, accepted: bool, is_changed: bool) -> float:
    """Nothing for a candidate that was rejected or is unchanged."""
    if not (accepted and is_changed):
        return 0.0
    return 1.0 if gain > 0 else NOT_BETTER


class Movement:
    """Multiplies that reward by the step's size: the distance moved, or else the change in cost."""

    def __init__(self) -> None:
        self._size = 1.0

    def reward(self, gain: float, accepted: bool | None, unchanged: bool, moved: float | None) -> float:
        reward = movement_reward(
            gain, gain >= 0 if accepted is None else accepted, not unchanged and moved != 0
        )
        if reward:
            self._size = float(moved or abs(gain) or self._size)  # a step on a plateau counts as the last did
        return reward * self._size
