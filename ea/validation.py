"""Checks of what a user's problem, operators and angle hand to the search."""

import math
from typing import Any

import numpy as np

from aos.compiled import kernel
from aos.parts import Floats
from ea.parts import Brood, Rows


def check_diversity_target(angle: Any, measure: Any, population_size: int) -> None:
    """Refuse an angle that would wait for ever for a level of diversity."""
    if not hasattr(angle, "highest_level"):
        return
    if measure is None:
        raise ValueError("this angle follows diversity: give the problem a diversity measure")
    limit = measure.highest(population_size) if hasattr(measure, "highest") else math.inf
    if (level := angle.highest_level()) > limit:
        raise ValueError(
            f"the angle asks for a diversity of {level:g}, which {population_size:,} individuals "
            f"of this problem cannot reach: their diversity runs from 0 to {limit:.3g}"
        )


def count_children(brood: Any) -> int:
    if not isinstance(brood, Brood):
        raise ValueError(f"an operator must return Brood(rows), not {type(brood).__name__}")
    if type(rows := brood.rows) is not np.ndarray:
        brood.rows = rows = np.asarray(rows)
    if rows.ndim < 2 or not (children := len(rows)):
        raise ValueError(f"a brood needs a row for each child, not an array of shape {rows.shape}")
    return children


def rows_like(sampled: Rows, rows: Rows, name: str) -> Rows:
    """A copy of `rows`, which may be the population's own, as it will hold them.

    NumPy would broadcast or truncate them without a word.
    """
    if rows.shape[1:] != sampled.shape[1:]:
        raise ValueError(
            f"{name} needs rows of shape {sampled.shape[1:]}, not an array of shape {rows.shape}"
        )
    held = rows.astype(sampled.dtype)
    if rows.dtype != held.dtype and held.dtype.kind != "f" and not np.array_equal(held, rows):
        raise ValueError(
            f"{name} has {rows.dtype} values that the problem's rows of {held.dtype} cannot hold"
        )
    return held


@kernel
def count_failures(costs: Floats) -> int:
    """Also turns NaN into +inf, which every comparison then puts last."""
    failures = 0
    for child in range(len(costs)):
        if not costs[child] < math.inf:
            costs[child] = math.inf
            failures += 1
    return failures
