"""What a told gain is worth: three steps that make gains from any loop fit to learn from.

Each step keeps its memory in a small array, which its `new_…` function creates.
"""

import math
import sys

import numpy as np

from aos.compiled import kernel
from aos.parts import Floats

LOSSES_KEPT = 48
_LOWEST = -sys.float_info.max
_FLOOR, _TOP = range(2)


def new_range() -> Floats:
    """A floor below every gain so far, and the highest one, until some gain is positive."""
    return np.array([math.inf, -math.inf])


@kernel
def has_improved(span: Floats) -> bool:
    return span[_TOP] > 0


@kernel
def widen(span: Floats, gain: float) -> bool:
    """Take `gain` into the range. True if the floor had to move, which it does with room to spare."""
    span[_TOP] = max(span[_TOP], gain)
    if gain >= span[_FLOOR]:
        return False
    span[_FLOOR] = max(gain - (span[_TOP] - gain) / 4, _LOWEST)
    return True


@kernel
def above_floor(span: Floats, gain: float) -> float:
    return gain - span[_FLOOR]


@kernel
def doubt(span: Floats) -> float:
    """From 0 to 1: how far the gains look like losses that wait for a first success, not like rewards.

    Losses reach almost up to 0, and rewards that lie far below it do not.
    """
    return (1 - span[_TOP] / span[_FLOOR]) ** 4 if span[_FLOOR] < span[_TOP] <= 0 else 0.0


@kernel
def undoes_a_loss(losses: Floats, index: int, gain: float) -> bool:
    """Whether `gain` is exactly one of the operator's recent losses, a row of `losses`.

    A loop that accepts uphill moves lets a timid operator step up and down for ever, and tell each step
    down as a success. A gain near the smallest loss of all proves nothing: small whole numbers coincide.
    """
    matches = 0
    for k in range(losses.shape[1]):
        matches += abs(losses[index, k] - gain) < 1e-7 * gain
    if matches:
        for operator in range(len(losses)):
            for loss in losses[operator]:
                if 1e-5 * gain < loss < gain / 3.01:  # a still smaller loss is a rounded 0
                    return True
    return False


def new_unit() -> Floats:
    """The logarithm of the size of an ordinary success."""
    return np.array([math.nan])


@kernel
def in_units(log_unit: Floats, gain: float) -> float:
    """A positive gain over the size of an ordinary one, at most 30.

    The unit follows gains that are more than e times off. So it keeps up with gains that shrink as a run
    goes on, and stays put while they only vary.
    """
    log_gain = math.log(gain)
    if math.isnan(log_unit[0]):
        log_unit[0] = log_gain
    gap = log_gain - log_unit[0]
    log_unit[0] += 0.05 * (gap - min(max(gap, -1.0), 1.0))
    return min(math.exp(log_gain - log_unit[0]), 30.0)
