"""The reward of a search that says what became of each candidate."""

_NOT_BETTER = 0.2
"""An accepted candidate that is no better earns this, where a better one earns 1."""


def movement_reward(gain: float, accepted: bool, is_changed: bool) -> float:
    """Pay for movement that survives: nothing for a candidate that was rejected or is unchanged."""
    if not (accepted and is_changed):
        return 0.0
    return 1.0 if gain > 0 else _NOT_BETTER
