"""The default selector: improvement per unit of cost, optimistic by its own dispersion."""

import math
from dataclasses import dataclass

import numpy as np

from aos.compiled import kernel
from aos.parts import Floats, Mask, PerOperator
from aos.randomness import State, Stream
from aos.selectors.choice import highest

_GAIN, _COST, _DROP, _LAST_COST = range(4)
_VARIANCE, _MASS = range(2)


@dataclass
class Payoff(PerOperator):
    """The highest (G + √(φG) + φ) / C, for an operator's discounted gain G and cost C."""

    takes_raw_gains = True

    def __post_init__(self) -> None:
        self._arms: Floats
        self._bounds: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_arms": (4,), "_bounds": ()}

    def reset(self, n_operators: int) -> None:
        super().reset(n_operators)
        self._shared = np.zeros(2)
        self.resets = 0

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        return _choose(self._arms, self._shared, self._bounds, allowed, pending, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self.resets += _learn(self._arms, self._shared, index, credits[index], cost)


@kernel
def _choose(
    arms: Floats, shared: Floats, bounds: Floats, allowed: Mask, pending: Floats, state: State
) -> int:
    phi = shared[_VARIANCE] / shared[_MASS] if shared[_MASS] else 0.0
    for k in range(len(arms)):
        gain, cost = arms[k, _GAIN], arms[k, _COST] + pending[k] * (arms[k, _LAST_COST] or 1.0)
        if cost == 0:
            bounds[k] = math.inf
        else:
            bounds[k] = (gain + math.sqrt(phi * gain) + phi) / cost if phi else -cost
    return highest(bounds, allowed, state)


@kernel
def _learn(arms: Floats, shared: Floats, index: int, gain: float, cost: float) -> bool:
    arm, gain, dropped = arms[index], max(gain, 0.0), False
    if arm[_COST] > 0:
        phi = shared[_VARIANCE] / shared[_MASS] if shared[_MASS] else 0.0
        expected = cost * arm[_GAIN] / arm[_COST]
        if phi * expected > 0:
            spread = math.sqrt(phi * expected)
            step = min(1.0, expected / spread)
            arm[_DROP] = max(0.0, arm[_DROP] + step * ((expected - gain) / spread - step / 2))
        keep = 0.9 if gain > 0 else 1.0
        shared[_VARIANCE] = keep * shared[_VARIANCE] + (gain - expected) ** 2 * arm[_COST] / (
            arm[_COST] + cost
        )
        shared[_MASS] = keep * shared[_MASS] + gain
        dropped = arm[_DROP] > 4
    if dropped or gain > 0:
        keep = 0.0 if dropped else 0.99
        for k in range(len(arms)):
            arms[k, _GAIN] *= keep
            arms[k, _COST] *= keep
            arms[k, _DROP] *= not dropped
    arm[_GAIN] += gain
    arm[_COST] += cost
    arm[_LAST_COST] = cost
    return dropped
