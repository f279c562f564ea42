"""Diversity of assignments."""

import numpy as np
from numpy.typing import NDArray

from aos.compiled import kernel, summing_kernel
from aos.parts import Floats
from ea.parts import Rows


class Entropy:
    """The mean binary entropy, over the population, of the first `n_variables` columns."""

    def __init__(self, n_variables: int) -> None:
        self._n_variables = n_variables
        self._ones = np.zeros(n_variables, np.uint32)
        self._bits = np.zeros(1)

    def level(self, rows: Rows) -> float:
        self._ones = np.count_nonzero(rows[:, : self._n_variables], axis=0).astype(np.uint32)
        share = np.arange(1, len(rows)) / len(rows)
        self._bits = np.pad(-share * np.log2(share) - (1 - share) * np.log2(1 - share), 1)
        return self.swap(rows[0], rows[0])

    def swap(self, old: Rows, new: Rows) -> float:
        return _swap(self._ones, self._bits, old, new)

    def distances(self, rows: Rows, row: Rows) -> Floats:
        """Hamming distances."""
        distances = np.empty(len(rows))
        _hamming(rows, row, self._n_variables, distances)
        return distances


@kernel
def _hamming(rows: Rows, row: Rows, n_variables: int, distances: Floats) -> None:
    if min(rows.shape[1], len(row)) < n_variables:
        raise ValueError("a row must hold a value for each variable")
    for other in range(len(rows)):
        differences = np.uint32(0)
        for variable in range(n_variables):
            differences = np.uint32(differences + (rows[other, variable] != row[variable]))
        distances[other] = differences


@summing_kernel
def _swap(ones: NDArray[np.uint32], bits: Floats, old: Rows, new: Rows) -> float:
    """`ones` counts each variable's true values, and `bits` holds the entropy of each count."""
    if min(len(old), len(new)) < len(ones):
        raise ValueError("a row must hold a value for each variable")
    for variable in range(len(ones)):
        count = np.uint32(ones[variable] + (new[variable] != 0) - (old[variable] != 0))
        ones[variable] = min(count, np.uint32(len(bits) - 1))
    total = 0.0
    for variable in range(len(ones)):
        total += bits[ones[variable]]
    return total / max(len(ones), 1)
