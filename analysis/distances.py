"""Squared distances between individuals: the one matrix from which nodes, pull and spread all come."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aos.compiled import kernel

Floats = NDArray[np.float64]

ROUNDING = 1e-13
"""Numbers that differ by less than this share of their size, some hundreds of last places, are equal."""


def squared_distances(rows: NDArray[Any], out: Floats) -> float:
    """Fill `out[i, j]` with the squared distance from row i to the j-th of the last rows.

    Returns the unit of length, a power of two that keeps the squares of any floats in range.
    """
    if rows.dtype == np.uint8 and rows.max() <= 1:
        packed = np.zeros((len(rows), -(-rows.shape[1] // 64) * 8), np.uint8)
        packed[:, : -(-rows.shape[1] // 8)] = np.packbits(rows, axis=1)
        _count_differences(packed.view(np.uint64).T.copy(), out, np.empty(out.shape[1], np.uint64))
        return 1.0
    genes = np.zeros((-(-rows.shape[1] // 4) * 4, len(rows)))  # summed four at a time
    genes[: rows.shape[1]] = rows.T
    unit, noise = _rescale(genes)
    if math.isnan(unit):
        raise ValueError("positions must be finite numbers")
    _sum_squares(genes, noise, out)
    return unit


@kernel
def _count_differences(words: NDArray[np.uint64], out: Floats, counts: NDArray[np.uint64]) -> None:
    first = out.shape[0] - out.shape[1]
    for i in range(out.shape[0]):
        for j in range(len(counts)):
            counts[j] = 0
        for w in range(len(words)):
            own, others = words[w, i], words[w, first:]
            for j in range(len(counts)):
                # The compiler knows this idiom, and puts the processor's own bit count in its place.
                bits = own ^ others[j]
                bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
                pairs = np.uint64(0x3333333333333333)
                bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
                bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
                counts[j] += (bits * np.uint64(0x0101010101010101)) >> np.uint64(56)
        for j in range(len(counts)):
            out[i, j] = np.int64(counts[j])


@kernel
def _rescale(genes: Floats) -> tuple[float, float]:
    """Zero the genes that vary by rounding alone, and bring the others near 1.

    Returns the unit, NaN if a value is not finite, and the squared distance that rounding may leave.
    """
    largest = 0.0
    for g in range(genes.shape[0]):
        size, reach, finite = 0.0, 0.0, True
        for i in range(genes.shape[1]):
            size = max(size, abs(genes[g, i]))
            reach = max(reach, abs(genes[g, i] - genes[g, 0]))
            finite &= abs(genes[g, i]) < math.inf
        if not finite:
            return math.nan, 0.0
        if reach > ROUNDING * size:
            largest = max(largest, size)
        else:
            for i in range(genes.shape[1]):
                genes[g, i] = 0.0
    unit = 2.0 ** np.floor(math.log2(max(largest, 1e-300)) - 1.0)
    for g in range(genes.shape[0]):
        for i in range(genes.shape[1]):
            genes[g, i] *= 1.0 / unit
    return unit, (ROUNDING * (largest / unit)) ** 2


@kernel
def _sum_squares(genes: Floats, noise: float, out: Floats) -> None:
    # Differences, not inner products: these lose all their digits in a population far from the origin.
    first = out.shape[0] - out.shape[1]
    for i in range(out.shape[0]):
        sums = out[i]
        for j in range(len(sums)):
            sums[j] = 0.0
        for g in range(0, len(genes), 4):
            a, b, c, d = genes[g, i], genes[g + 1, i], genes[g + 2, i], genes[g + 3, i]
            for j in range(len(sums)):
                other = np.uint64(first + j)  # unsigned, or each read would test for a negative index
                da, db = a - genes[g, other], b - genes[g + 1, other]
                dc, dd = c - genes[g + 2, other], d - genes[g + 3, other]
                sums[j] += da * da + db * db + dc * dc + dd * dd
        for j in range(len(sums)):
            sums[j] = sums[j] if sums[j] > noise else 0.0
