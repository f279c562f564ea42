"""The default selector: improvement per unit of cost, optimistic by its own dispersion."""

import math
from dataclasses import dataclass

import numpy as np

from aos.bounds import check_index, check_length
from aos.compiled import kernel
from aos.parts import Floats, Mask, PerOperator
from aos.randomness import State, Stream
from aos.selectors import worth
from aos.selectors.choice import highest
from aos.selectors.worth import above_floor, doubt, has_improved, in_units, undoes_a_loss, widen

_DROP, _GAIN, _UNDONE, _COST, _LAST_COST, _NEXT_LOSS, _BOUND, _LOSSES = range(8)
_VARIANCE, _MASS, _ANY_COST, _UNIT, _RANGE = range(5)

_MEMORY = 0.99  # of G and C, at each success
_DISPERSION_MEMORY = 0.9
_ALARM = 4.0
_DISTRUST = 16.0


@dataclass
class Payoff(PerOperator):
    """The highest (G + √(φG) + φ) / C. The rule is ours, and has nothing to tune.

    G is the sum of an operator's improvements and C of its costs; losses add to C alone. Both fade by 1% at
    each success of any operator. φ is the improvements' variance over their mean, so √(φG) is the standard
    error of G, and φ is about one more success. A pending ask is charged its operator's last cost.

    A one-sided cumulative sum (Page, 1954) watches each operator. When one has paid far less than G/C
    promised, every G and C starts again from 0. `resets` counts those times.

    Improvements are measured in a unit that follows their size. One that only undoes a recent loss of the
    same operator adds to U instead, and G counts as G²/(G + 16U). Until some gain is positive, gains are
    measured from a floor below them all.
    """

    takes_raw_gains = True

    def __post_init__(self) -> None:
        self._arms: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_arms": (_LOSSES + worth.LOSSES_KEPT,)}

    def reset(self, n_operators: int) -> None:
        super().reset(n_operators)
        # One array for each operator's memory and one for the rest: each argument of a kernel takes time.
        self._shared = np.concatenate([np.ones(_UNIT), worth.new_unit(), worth.new_range()])
        self.resets = 0

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        return _choose(self._arms, self._shared, allowed, pending, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        if _learn(self._arms, self._shared, index, credits.item(index), cost):
            self.resets += 1


@kernel
def _dispersion(shared: Floats) -> float:
    """φ. Were it 0, as gains that never vary would make it, one failure would shut an operator out."""
    return max(shared[_VARIANCE] / shared[_MASS], 1e-12)


@kernel
def _charged(arm: Floats, shared: Floats, pending: float) -> float:
    return arm[_COST] + pending * (arm[_LAST_COST] or shared[_ANY_COST])


@kernel
def _choose(arms: Floats, shared: Floats, allowed: Mask, pending: Floats, state: State) -> int:
    check_length(pending, arms)
    # Among losses the timid operator looks best, and may never succeed: each keeps a share of the cost.
    least, share = 0.0, doubt(shared[_RANGE:]) / 2
    if share:
        for k in range(len(arms)):
            least += share * _charged(arms[k], shared, pending[k]) / len(arms)
    phi = _dispersion(shared)
    for k in range(len(arms)):
        gain, cost = arms[k, _GAIN], _charged(arms[k], shared, pending[k])
        if arms[k, _UNDONE]:
            gain *= gain / (gain + _DISTRUST * arms[k, _UNDONE])
        arms[k, _BOUND] = (gain + math.sqrt(phi * gain) + phi) / cost if cost > least else math.inf
    return highest(arms[:, _BOUND], allowed, state)


@kernel
def _learn(arms: Floats, shared: Floats, index: int, gain: float, cost: float) -> bool:
    """True if the operator's payoff has dropped, and all were reset."""
    check_index(index, arms)
    arm, undone = arms[index], 0.0
    if not has_improved(shared[_RANGE:]):
        gain = _before_any_improvement(arms, shared, gain)
    if gain > 0:
        undoes = undoes_a_loss(arms[:, _LOSSES:], index, gain)
        gain = in_units(shared[_UNIT:], gain)
        if undoes:
            gain, undone = 0.0, gain
    elif gain < 0:
        arm[_LOSSES + int(arm[_NEXT_LOSS]) % worth.LOSSES_KEPT] = -gain
        arm[_NEXT_LOSS] += 1
        gain = 0.0

    dropped = arm[_COST] > 0 and _watch(arm, shared, gain, cost)
    if dropped:
        _clear(arms, _COST)
    elif gain > 0:
        for k in range(len(arms)):
            for column in range(_GAIN, _COST + 1):
                arms[k, column] *= _MEMORY
    arm[_GAIN] += gain
    arm[_UNDONE] += undone
    arm[_COST] += cost
    arm[_LAST_COST] = shared[_ANY_COST] = cost
    return dropped


@kernel
def _watch(arm: Floats, shared: Floats, gain: float, cost: float) -> bool:
    """Update φ and the cumulative sum by how far a gain is from what was expected. True on an alarm."""
    expected = min(cost / arm[_COST], 1e100) * arm[_GAIN]  # C fades to nothing while not allowed
    if expected > 1e-100:
        deviation = math.sqrt(_dispersion(shared) * expected)
        # The log-likelihood ratio for a fall of two deviations, or to nothing if that is less.
        fall = min(2.0, expected / deviation)
        arm[_DROP] = max(0.0, arm[_DROP] + fall * ((expected - gain) / deviation - fall / 2))
    if gain > 0:
        shared[_VARIANCE] *= _DISPERSION_MEMORY
        shared[_MASS] = _DISPERSION_MEMORY * shared[_MASS] + gain
    shared[_VARIANCE] += (gain - expected) ** 2 * arm[_COST] / (arm[_COST] + cost)
    return arm[_DROP] > _ALARM


@kernel
def _before_any_improvement(arms: Floats, shared: Floats, gain: float) -> float:
    """The gain from the floor, or the first positive one as it is. An older floor's lessons are dropped."""
    if widen(shared[_RANGE:], gain) or gain > 0:
        # Cost that brought no improvement still says so.
        _clear(arms, _UNDONE if gain > 0 else _COST)
        shared[_VARIANCE], shared[_MASS], shared[_UNIT] = 1.0, 1.0, math.nan
    return gain if gain > 0 else above_floor(shared[_RANGE:], gain)


@kernel
def _clear(arms: Floats, last_column: int) -> None:
    for k in range(len(arms)):
        for column in range(last_column + 1):
            arms[k, column] = 0.0
