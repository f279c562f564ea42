"""What a child earns in another library's population: if it is ahead of that, how far its operator moved it.

Paying also by the size of the improvement did no better. Among real numbers, paying for success alone favours
tiny steps. Other genes have a smallest step, and there it does as well as paying for distance.
"""

import math
from collections.abc import Iterable, Sequence
from operator import ne
from typing import Any

import numpy as np

from aos.outcomes.movement import NOT_BETTER
from aos.parts import Floats, Mask

_LEADING_SHARE = 0.2
_UNIT_KEPT = 0.7
"""The weight of the old unit, each time that a generation is told."""
_LARGEST_REWARD = 1000.0
_MOST_MEMBERS = 200
"""With several objectives, children are compared with this many members at most."""


def merits(children: Floats, members: Floats, is_constrained: bool = False) -> Floats:
    """1 for each child that is ahead of a population. A row has the costs, and then any violation.

    With one objective, a child must beat the member a fifth of the way down. With more, it must dominate some
    member, and no member may dominate it. Until a member is feasible, the violation takes the place of the
    costs. A child with the very cost of a leading member is on a plateau, or a copy, and has a fifth.
    """
    if is_constrained:
        is_feasible = members[:, -1] <= 0
        if is_feasible.any():
            children = np.where(children[:, -1:] <= 0, children[:, :-1], np.nan)
            members = members[is_feasible, :-1]
        else:
            children, members = children[:, -1:], members[:, -1:]
    if not (is_finite := np.isfinite(members)).all():
        members = members[is_finite.all(axis=1)]
        if not len(members):
            return np.asarray(np.isfinite(children).all(axis=1), float)
    if members.shape[1] > 1:
        return _dominate_a_member(children, members[:: 1 + len(members) // _MOST_MEMBERS]).astype(float)
    costs, ranked = children[:, 0], np.sort(members[:, 0])
    is_tie = ranked.take(ranked.searchsorted(costs), mode="clip") == costs
    return np.where(is_tie, NOT_BETTER, 1.0) * (costs <= ranked[int(len(ranked) * _LEADING_SHARE)])


def _dominate_a_member(children: Floats, members: Floats) -> Mask:
    no_worse = np.ones((len(children), len(members)), bool)
    no_better = no_worse.copy()
    for own, theirs in zip(children.T[:, :, None], members.T, strict=True):
        no_worse &= own <= theirs
        no_better &= own >= theirs
    return np.logical_and(no_worse.any(axis=1), ~no_better.any(axis=1))


def distance(one: Sequence[Any], other: Sequence[Any], is_real: bool) -> float:
    """Euclid's for real numbers. For any other genes, the number of places that differ."""
    if len(one) == len(other):
        return math.dist(one, other) if is_real else sum(map(ne, one, other))
    # Trees and other sequences of any length: all but their common beginning and end.
    short, long = sorted((one, other), key=len)
    same = _common_length(short, long) + _common_length(short[::-1], long[::-1])
    return len(long) - min(same, len(short))


def stride(child: Sequence[Any], inputs: Iterable[Sequence[Any]], is_real: bool) -> float:
    """How far an operator moved a child from the nearest of its inputs.

    One move can change many places of a permutation or a tree, so their number counts by its fourth root.
    """
    nearest = math.inf
    for given in inputs:
        nearest = min(nearest, distance(child, given, is_real))
    return 0.0 if nearest == math.inf else nearest if is_real else nearest**0.25


class Unit:
    """Scales rewards by a recent typical one, so that large early strides do not drown all that follow.

    That is a geometric mean, which a rare leap hardly moves. So the leap still counts for much.
    """

    def __init__(self) -> None:
        self._logarithm: float | None = None

    def scaled(self, rewards: Floats) -> Floats:
        if not len(earned := rewards[rewards > 0]):
            return rewards
        typical = float(np.log(earned).sum()) / len(earned)
        if self._logarithm is not None:
            typical += _UNIT_KEPT * (self._logarithm - typical)
        self._logarithm = typical
        return np.minimum(rewards / math.exp(typical), _LARGEST_REWARD)


def _common_length(short: Sequence[Any], long: Sequence[Any]) -> int:
    return next((place for place, differs in enumerate(map(ne, short, long)) if differs), len(short))
