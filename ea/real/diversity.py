"""Diversity of real vectors."""

import math

import numpy as np

from aos.compiled import summing_kernel
from aos.parts import Floats


class Dispersion:
    """The root-mean-square distance to the centroid, in units of the box, over that of a uniform sample.

    Coordinates whose bounds are equal are left out.
    """

    is_by_genes = True

    def __init__(self, widths: Floats, bounded: bool = True) -> None:
        self._bounded = bounded
        free = widths > 0
        # A uniform variable on a unit range has a variance of 1/12.
        self._scales = math.sqrt(12 / max(free.sum(), 1)) * free / np.where(free, widths, 1)

    def level(self, rows: Floats) -> float:
        return _dispersion(rows, self._scales)

    def highest(self, n_rows: int) -> float:
        """That of a population which is split between two opposite corners of the box."""
        if not self._bounded:
            return math.inf
        half = n_rows // 2
        return math.sqrt(12 * half * (n_rows - half) / (n_rows * max(n_rows - 1, 1)))

    def coordinate_scales(self) -> Floats:
        """What each coordinate is multiplied by in a distance."""
        return self._scales

    def distances(self, rows: Floats, row: Floats) -> Floats:
        """Euclidean distances, in units of the box."""
        distances = np.empty(len(rows))
        _euclidean(rows, row, self._scales, distances)
        return distances


@summing_kernel
def _euclidean(rows: Floats, row: Floats, scales: Floats, distances: Floats) -> None:
    if not rows.shape[1] == len(row) == len(scales):
        raise ValueError("a row must hold a value for each coordinate")
    for other in range(len(rows)):
        squares = 0.0
        for gene in range(len(row)):
            squares += ((rows[other, gene] - row[gene]) * scales[gene]) ** 2
        distances[other] = math.sqrt(squares)


@summing_kernel
def _dispersion(rows: Floats, scales: Floats) -> float:
    n = len(rows)
    if rows.shape[1] != len(scales):
        raise ValueError("a row must hold a value for each coordinate")
    if n < 2:
        return 0.0
    squares = 0.0
    for gene in range(len(scales)):
        # Offsets from one member keep a tight population exact, wherever it lies.
        total = total_square = 0.0
        for row in range(n):
            offset = (rows[row, gene] - rows[0, gene]) * scales[gene]
            total += offset
            total_square += offset * offset
        squares += total_square - total * total / n
    return math.sqrt(max(squares, 0.0) / (n - 1))
