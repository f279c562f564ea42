"""How much each key of a tuning matters, by a random forest's partial dependence (Friedman 2001)."""

from collections.abc import Collection
from functools import partial

import numpy as np
import pandas as pd

from analysis.comparison.landscape import forest

_POINTS = 25

smooth_forest = partial(forest, leaf=4)
"""Most trials have few runs, so a forest that followed each would learn their noise."""


def as_numbers(values: pd.DataFrame) -> np.ndarray:
    """What a forest is fitted to: the place of each value among those of its key.

    A trial that lacks a key gets a random place, or the key would take the credit for the choice that has it.
    """
    rng, columns = np.random.default_rng(0), []
    for key in values:
        places = pd.factorize(values[key], sort=True)[0]
        columns.append(np.where(places < 0, rng.integers(max(places.max(), 0) + 1, size=len(places)), places))
    return np.column_stack(columns).astype(float)


def effects(values: pd.DataFrame, scores: np.ndarray) -> dict[str, pd.Series]:
    """For each key, the mean score that the forest expects if all trials that have it took one value.

    Unlike a mean over the trials with that value, this allows for the other keys that changed with it.
    """
    known, grids, blocks = as_numbers(values), {}, []
    for place, key in enumerate(values):
        levels = pd.factorize(values[key], sort=True)[1]
        grids[key] = levels[_spread(levels)]
        for code in _spread(levels):
            block = known[values[key].notna().to_numpy()]
            block[:, place] = code
            blocks.append(block)
    if not blocks:
        return {}
    predicted = smooth_forest(known, scores, np.concatenate(blocks))
    means = iter(
        part.mean() for part in np.split(predicted, np.cumsum([len(block) for block in blocks])[:-1])
    )
    return {key: pd.Series([next(means) for _ in grid], grid) for key, grid in grids.items() if len(grid)}


def _spread(levels: Collection[object]) -> np.ndarray:
    return np.unique(np.linspace(0, len(levels) - 1, min(len(levels), _POINTS)).round().astype(int))
