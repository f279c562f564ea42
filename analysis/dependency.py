"""Turkey and Poli's fitness and genetic dependencies, and what chance alone would make of them."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.distances import ROUNDING, Floats
from aos.compiled import kernel
from aos.randomness import State, below

Bins = NDArray[np.int64]

BINS = 10
SHUFFLES = 16


def dependencies(hits: ArrayLike, mean_fitness: ArrayLike, hit_distance: ArrayLike) -> tuple[float, float]:
    """fd = U(hits | mean fitness) and gd = U(hits | hit distance), from one value of each for every node.

    U(Y|X) = I(X;Y) / H(Y), with each feature's range cut into ten equal bins and each node weighed by its
    hits (Turkey and Poli, equations 2 to 6). Nodes without hits are dropped. Both are NaN where H(Y) = 0.
    """
    try:
        features = np.array([hits, mean_fitness, hit_distance], np.float64)
    except (TypeError, ValueError):
        features = np.empty(0)
    if features.ndim != 2:
        raise ValueError("hits, mean_fitness and hit_distance must each hold one number for every node")
    features = np.ascontiguousarray(features[:, features[0] != 0])
    if not features.size or not np.isfinite(features).all() or features[0].min() < 0:
        raise ValueError("every node's features must be finite, with no hits below 0 and some above")
    return measure(features, np.zeros(1, np.uint64))[:2]


def measure(features: Floats, state: State) -> tuple[float, ...]:
    """fd, gd, their chance levels, H(f) and H(d) in bits, from the rows hits, mean cost and hit distance.

    A chance level is the mean over shuffles of the feature among the nodes.
    """
    bins, weights = np.zeros((4, features.shape[1]), np.int64), np.empty(features.shape[1])
    return _measure(features, state, bins, weights, np.zeros(BINS * BINS))


@kernel
def _cut(values: Floats, bins: Bins) -> None:
    """The maximum falls in the last bin. A feature that varies by rounding alone has one bin."""
    low, high = math.inf, -math.inf
    for value in values:
        low, high = min(low, value / 32), max(high, value / 32)  # exact, and leaves room for the product
    varies = high - low > ROUNDING * max(high, -low)
    for node in range(len(values)):
        bins[node] = min(BINS - 1, int(BINS * (values[node] / 32 - low) / (high - low))) if varies else 0


@kernel
def _entropy(weights: Floats, first: Bins, second: Bins, cells: Floats) -> float:
    """The joint entropy of two binned features. It leaves `cells` at zero, as it found them."""
    for node in range(len(weights)):
        cells[first[node] * BINS + second[node]] += weights[node]
    entropy, filled = 0.0, 0
    for node in range(len(weights)):
        cell = first[node] * BINS + second[node]
        if cells[cell] > 0.0:
            entropy -= cells[cell] * math.log2(cells[cell])
            cells[cell] = 0.0
            filled += 1
    return entropy if filled > 1 else 0.0


@kernel
def _measure(features: Floats, state: State, bins: Bins, weights: Floats, cells: Floats) -> tuple[float, ...]:
    total = 0.0
    for hits in features[0]:
        total += hits
    for node in range(len(weights)):
        weights[node] = features[0, node] / total
    for feature in range(3):
        _cut(features[feature], bins[feature])
    fd, fd_chance, fitness_entropy = _dependency(weights, bins[0], bins[1], bins[3], state, cells)
    gd, gd_chance, distance_entropy = _dependency(weights, bins[0], bins[2], bins[3], state, cells)
    return fd, gd, fd_chance, gd_chance, fitness_entropy, distance_entropy


@kernel
def _dependency(
    weights: Floats, activity: Bins, feature: Bins, one_bin: Bins, state: State, cells: Floats
) -> tuple[float, float, float]:
    activity_entropy = _entropy(weights, activity, one_bin, cells)
    entropy = _entropy(weights, feature, one_bin, cells)
    if activity_entropy == 0.0:
        return math.nan, math.nan, entropy
    observed = activity_entropy + entropy - _entropy(weights, activity, feature, cells)
    by_chance = 0.0
    for _ in range(SHUFFLES):
        for node in range(1, len(feature)):
            other = below(state, node + 1)
            feature[node], feature[other] = feature[other], feature[node]
        alone = _entropy(weights, feature, one_bin, cells)
        by_chance += (activity_entropy + alone - _entropy(weights, activity, feature, cells)) / SHUFFLES
    return (
        min(1.0, max(0.0, observed / activity_entropy)),
        min(1.0, max(0.0, by_chance / activity_entropy)),
        entropy,
    )
