"""Behavioural landscapes: performance as a smooth function of (fd, gd) (Turkey and Poli)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

SPAN = 0.3
FOLDS = 10
FEWEST_POINTS = 30

Model = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def loess(known: ArrayLike, values: ArrayLike, wanted: ArrayLike) -> np.ndarray:
    """LOESS (Cleveland and Devlin 1988): at each point wanted, a plane through the nearest 30% of `known`.

    A neighbour at distance d weighs (1 − (d / the farthest's)³)³, with each axis in standard deviations.
    scikit-misc 0.5 has a LOESS, but with two predictors it does not even reproduce a plane.
    """
    points = np.asarray(known, dtype=float)
    if len(points) < FEWEST_POINTS:
        raise ValueError(f"a landscape needs {FEWEST_POINTS} points or more, not {len(points)}")
    units = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
    offsets = (points - np.asarray(wanted, dtype=float)[:, None]) / units
    distances = np.linalg.norm(offsets, axis=2)
    reach = np.sort(distances, axis=1)[:, int(SPAN * len(points)) - 1, None]
    weights = np.clip(1 - (distances / (reach + 1e-12)) ** 3, 0, None) ** 3
    design = np.insert(offsets, 0, 1, axis=2)
    weighted = design.transpose(0, 2, 1) * weights[:, None]
    planes = np.linalg.pinv(weighted @ design) @ (weighted @ np.asarray(values, dtype=float))[:, :, None]
    return planes[:, 0, 0]


def forest(known: np.ndarray, values: np.ndarray, wanted: np.ndarray, leaf: int = 1) -> np.ndarray:
    """A random forest, which suits inputs that are categories too. A leaf holds `leaf` points or more."""
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(50, min_samples_leaf=leaf, random_state=0).fit(known, values).predict(wanted)


def cross_validated_r2(model: Model, points: ArrayLike, values: ArrayLike) -> float:
    """1 − Σ (y − ŷ)² / Σ (y − ȳ)², where each ŷ comes from a fit to the other nine tenths of the points."""
    x, y = np.asarray(points, dtype=float), np.asarray(values, dtype=float)
    folds = np.random.default_rng(0).permutation(len(y)) % FOLDS
    predicted = np.empty_like(y)
    for fold in np.unique(folds):
        held = folds == fold
        predicted[held] = model(x[~held], y[~held], x[held])
    return float(1 - ((y - predicted) ** 2).sum() / ((y - y.mean()) ** 2).sum())
