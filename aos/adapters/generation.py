"""Credit for a generation's children, whose costs are known only after all have been made."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from aos.controller import Controller
from aos.parts import Floats


def advances(children: Floats, reference: Floats) -> Floats:
    """How far each child lies beyond the best of `reference`. Both have a row of costs for each individual.

    With one objective it is the best cost less the child's. With more it is the widest margin by which the
    child beats a member of the reference's Pareto front in every objective, each in units of its range.
    Beating a parent, or merely joining the front, is not enough: that would reward the smallest steps.
    """
    reference = reference[np.isfinite(reference).all(axis=1)]
    if not len(reference):
        return np.where(np.isfinite(children).all(axis=1), np.inf, np.nan)
    if reference.shape[1] == 1:
        return reference.min() - children[:, 0]
    front = reference[[not _is_dominated(row, reference) for row in reference]]
    ranges = np.ptp(front, axis=0)
    ranges[ranges == 0] = 1.0
    return np.array([((front - child) / ranges).min(axis=1).max() for child in children])


def _is_dominated(row: Floats, others: Floats) -> bool:
    return bool((others[(others <= row).all(axis=1)] < row).any())


def tell_best(
    controller: Controller[Any], operators: Sequence[Any], owners: list[int], gains: Floats
) -> None:
    """Tell each application the best gain among its children; `owners` gives each child's application.

    One with no evaluated child has failed. Were it cancelled, an operator that makes nothing but
    duplicates would stay untried, and be asked for again and again.
    """
    best = np.full(len(operators), np.nan)
    np.fmax.at(best, owners, gains)
    for operator, gain in zip(operators, best.tolist(), strict=True):
        controller.tell(operator, gain)
