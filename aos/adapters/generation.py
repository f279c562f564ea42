"""Credit for a generation's children, whose costs are known only after all have been made."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from aos.controller import Controller
from aos.parts import Floats


def advances(children: Floats, reference: Floats) -> Floats:
    """How far each child lies beyond the best of `reference`. Both have a row of costs for each individual.

    With one objective it is the best cost less the child's. With more it is the additive ε-indicator
    (Zitzler et al., 2003), in units of each objective's range: positive if no row of `reference` is as good
    in every objective. Beating a parent is not enough: that would reward the smallest steps.
    """
    reference = reference[np.isfinite(reference).all(axis=1)]
    if not len(reference):
        return np.where(np.isfinite(children).all(axis=1), np.inf, np.nan)
    if reference.shape[1] == 1:
        return reference.min() - children[:, 0]
    ranges = np.ptp(reference, axis=0)
    ranges[ranges == 0] = 1.0
    children = np.where(np.isposinf(children), np.nan, children)
    return np.array([((reference - child) / ranges).max(axis=1).min() for child in children])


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
