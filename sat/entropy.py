"""Diversity of assignments."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aos.compiled import kernel, summing_kernel
from aos.parts import Floats
from ea.parts import Rows


class Entropy:
    """The mean binary entropy, over the population, of the first `n_variables` columns."""

    is_by_genes = True

    def __init__(self, n_variables: int) -> None:
        self._n_variables = n_variables
        self._ones = np.zeros(n_variables, np.uint32)
        self._bits = np.zeros(1)

    def level(self, rows: Rows) -> float:
        self._ones = np.zeros(self._n_variables, np.uint32)  # a new array: copies of this measure share none
        self._bits = _entropy_of_counts(len(rows))
        return _count_ones(self._ones, self._bits, rows)

    def highest(self, n_rows: int) -> float:
        return float(_entropy_of_counts(n_rows).max())

    def swap(self, old: Rows, new: Rows) -> float:
        return _swap(self._ones, self._bits, old, new)

    def distances(self, rows: Rows, row: Rows) -> Floats:
        """Hamming distances."""
        distances = np.empty(len(rows))
        _hamming(rows, row, self._n_variables, distances)
        return distances


@lru_cache(maxsize=8)
def _entropy_of_counts(n_rows: int) -> Floats:
    share = np.arange(1, n_rows) / n_rows
    return np.pad(-share * np.log2(share) - (1 - share) * np.log2(1 - share), 1)


@kernel
def _count_ones(ones: NDArray[np.uint32], bits: Floats, rows: Rows) -> float:
    if rows.shape[1] < len(ones):
        raise ValueError("a row must hold a value for each variable")
    for row in range(len(rows)):
        for variable in range(len(ones)):
            ones[variable] += np.uint32(rows[row, variable] != 0)
    return _mean_entropy(ones, bits)


@summing_kernel
def _mean_entropy(ones: NDArray[np.uint32], bits: Floats) -> float:
    total = 0.0
    for variable in range(len(ones)):
        total += bits[ones[variable]]
    return total / max(len(ones), 1)


@kernel
def _hamming(rows: Rows, row: Rows, n_variables: int, distances: Floats) -> None:
    if min(rows.shape[1], len(row)) < n_variables:
        raise ValueError("a row must hold a value for each variable")
    for other in range(len(rows)):
        differences = np.uint32(0)
        for variable in range(n_variables):
            differences = np.uint32(differences + (rows[other, variable] != row[variable]))
        distances[other] = differences


@kernel
def _swap(ones: NDArray[np.uint32], bits: Floats, old: Rows, new: Rows) -> float:
    """`ones` counts each variable's true values, and `bits` holds the entropy of each count."""
    if min(len(old), len(new)) < len(ones):
        raise ValueError("a row must hold a value for each variable")
    for variable in range(len(ones)):
        count = np.uint32(ones[variable] + (new[variable] != 0) - (old[variable] != 0))
        ones[variable] = min(count, np.uint32(len(bits) - 1))
    return _mean_entropy(ones, bits)
