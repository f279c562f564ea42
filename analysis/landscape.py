"""Behavioural landscapes: performance as a smooth function of (fd, gd) (Turkey and Poli)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

SPAN = 0.3
FOLDS = 10
FEWEST_POINTS = 30

Model = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def loess(known: ArrayLike, values: ArrayLike, wanted: ArrayLike) -> np.ndarray:
    """LOESS at the points `wanted`: a plane through the nearest 30% of `known`, with tricube weights."""
    from skmisc.loess import loess as Loess

    points = np.array(known, dtype=float, order="C")
    if len(points) < FEWEST_POINTS:
        raise ValueError(f"a landscape needs {FEWEST_POINTS} points or more, not {len(points)}")
    model = Loess(points, np.array(values, dtype=float), span=SPAN, degree=1, surface="direct")
    model.fit()
    return np.array(model.predict(np.array(wanted, dtype=float, order="C")).values)


def forest(known: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A random forest, which suits inputs that are categories as well as numbers."""
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(100, random_state=0).fit(known, values).predict(wanted)


def cross_validated_r2(model: Model, points: ArrayLike, values: ArrayLike) -> float:
    """1 − Σ (y − ŷ)² / Σ (y − ȳ)², where each ŷ comes from a fit to the other nine tenths of the points."""
    x, y = np.asarray(points, dtype=float), np.asarray(values, dtype=float)
    folds = np.random.default_rng(0).permutation(len(y)) % FOLDS
    predicted = np.empty_like(y)
    for fold in np.unique(folds):
        held = folds == fold
        predicted[held] = model(x[~held], y[~held], x[held])
    return float(1 - ((y - predicted) ** 2).sum() / ((y - y.mean()) ** 2).sum())
