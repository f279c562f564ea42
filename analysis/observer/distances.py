"""Squared distances between individuals: the one matrix from which nodes, pull and spread all come."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aos.compiled import inner_kernel, kernel

Floats = NDArray[np.float64]
Words = NDArray[np.uint64]

ROUNDING = 1e-13
"""Numbers that differ by less than this share of their size, some hundreds of last places, are equal."""

_GENES, _WORDS = 5, 4  # summed at a time, in registers


def new_ranges(genes: int) -> Floats:
    """Each gene's lowest and highest value so far. A last column has the typical range's logarithm."""
    return np.array([[math.inf] * genes + [math.nan], [-math.inf] * (genes + 1)])


def squared_distances(
    rows: NDArray[Any], size: int, ranges: Floats | None = None
) -> tuple[Floats, float, float]:
    """The squared distance from each of the first `size` rows to every row, a unit, and the typical range.

    With `ranges`, which it widens, every gene is first stretched to the typical range. The unit of length
    keeps the squares of any floats in range.
    """
    distances = _aligned(size, len(rows))
    if rows.dtype == np.uint8:
        padded = np.zeros((len(rows), _round_up(rows.shape[1], 64 * _WORDS)), np.uint8)
        padded[:, : rows.shape[1]] = rows
        words = _aligned(padded.shape[1] // 64, len(rows)).view(np.uint64)
        if _pack(padded.view(np.uint64), words):
            _count_differences(words, distances)
            return distances, 1.0, 1.0
    genes = _in_columns(rows)
    typical_range = 1.0 if ranges is None else _divide_by_ranges(genes, size, ranges)
    unit, noise = _rescale(genes)
    if math.isnan(unit):
        raise ValueError("positions must be finite numbers")
    _sum_squares(genes, noise, distances)
    return distances, unit * typical_range, typical_range


def mismatches(rows: NDArray[Any], size: int) -> Floats:
    """How many genes differ, between each of the first `size` rows and every row."""
    distances, genes = _aligned(size, len(rows)), _in_columns(rows)
    _count_unmatched(genes, genes, distances)
    return distances


def broken_links(orders: NDArray[np.intp], size: int) -> Floats:
    """How many neighbouring pairs of one permutation of 0, 1, … are not neighbours in the other.

    Swapping two items, moving one and reversing a stretch then all make small steps. The two ends count as
    items, so only equal permutations are at distance 0.
    """
    count, items = orders.shape
    chains = np.column_stack([np.full(count, items), orders, np.full(count, items + 1)])
    after, before = np.full((2, count, items + 2), -1.0)
    np.put_along_axis(after, chains[:, :-1], chains[:, 1:], axis=1)
    np.put_along_axis(before, chains[:, 1:], chains[:, :-1], axis=1)
    distances = _aligned(size, count)
    _count_unmatched(_in_columns(after), _in_columns(before), distances)
    return distances


def _in_columns(rows: NDArray[Any]) -> Floats:
    genes = _aligned(_round_up(rows.shape[1], _GENES), len(rows))
    genes[: rows.shape[1]], genes[rows.shape[1] :] = rows.T, 0.0
    return genes


def _round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def _aligned(rows: int, columns: int) -> Floats:
    """An empty array that starts on a cache line. A vector that straddles two takes twice as long to read."""
    room = np.empty(rows * columns + 7)
    return np.ndarray((rows, columns), buffer=room, offset=-room.ctypes.data % 64)


@kernel
def _pack(octets: Words, words: Words) -> bool:
    """Fold each 64 bytes of a row into a word of its column. Returns whether all the bytes were 0 or 1."""
    seen = np.uint64(0)
    for i in range(len(octets)):
        for w in range(len(words)):
            some, packed = octets[i, 8 * w :], np.uint64(0)
            for k in range(8):
                packed |= some[k] << np.uint64(k)
                seen |= some[k]
            words[w, i] = packed
    return not seen & np.uint64(0xFEFEFEFEFEFEFEFE)


@kernel
def _count_differences(words: Words, out: Floats) -> None:
    for first in range(0, len(words), _WORDS):
        some = words[first:]
        for i in range(out.shape[0]):
            for j in range(out.shape[1]):
                count = np.uint64(0)
                for w in range(_WORDS):
                    # The compiler knows this idiom, and puts the processor's own bit count in its place.
                    bits = some[w, i] ^ some[w, j]
                    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
                    pairs = np.uint64(0x3333333333333333)
                    bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
                    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
                    count += (bits * np.uint64(0x0101010101010101)) >> np.uint64(56)
                out[i, j] = (out[i, j] if first else 0.0) + np.int32(count)


@kernel
def _count_unmatched(genes: Floats, others: Floats, out: Floats) -> None:
    """The genes of individual i that equal neither the same gene of j, nor j's in `others`."""
    for first in range(0, len(genes), _GENES):
        some, rest = genes[first:], others[first:]
        for i in range(out.shape[0]):
            for j in range(out.shape[1]):
                total = out[i, j] if first else 0.0
                for g in range(_GENES):
                    total += 1.0 if (some[g, j] != some[g, i]) & (rest[g, j] != some[g, i]) else 0.0
                out[i, j] = total


@kernel
def _divide_by_ranges(genes: Floats, size: int, ranges: Floats) -> float:
    """Widen the ranges by the first `size` individuals, and divide each gene by its own.

    Returns the typical range: their geometric mean, in the genes' units. A gene that starts to vary late
    leaves it alone, or the spread would jump by a factor that depends on that gene's unit.
    """
    last = ranges.shape[1] - 1
    is_first, growth, varying = math.isnan(ranges[0, last]), 0.0, 0
    for g in range(last):
        low, high = ranges[0, g], ranges[1, g]
        old = _half_range(low, high)
        for i in range(size):
            low, high = min(low, genes[g, i]), max(high, genes[g, i])
        ranges[0, g], ranges[1, g], new = low, high, _half_range(low, high)
        if new:
            factor = 0.5 / new
            for i in range(genes.shape[1]):
                genes[g, i] *= factor
            if old or is_first:
                growth, varying = growth + math.log(new) - math.log(old if old else 0.5), varying + 1
    if varying:
        ranges[0, last] = (0.0 if is_first else ranges[0, last]) + growth / varying
    return 1.0 if math.isnan(ranges[0, last]) else math.exp(min(ranges[0, last], 700.0))


@inner_kernel
def _half_range(low: float, high: float) -> float:
    """Half cannot overflow. It is 0 for a gene that varies by rounding alone."""
    half = high / 2 - low / 2
    return half if half > ROUNDING * max(high, -low, 1e-290) else 0.0


@kernel
def _rescale(genes: Floats) -> tuple[float, float]:
    """Zero the genes that vary by rounding alone, and bring the others near 1.

    Returns the unit, NaN if a value is not finite, and the squared distance that rounding may leave.
    """
    largest = 0.0
    for g in range(genes.shape[0]):
        size, reach = 0, 0
        for i in range(genes.shape[1]):
            size = max(size, ordinal(abs(genes[g, i])))
            reach = max(reach, ordinal(abs(genes[g, i] - genes[g, 0])))
        if size >= ordinal(math.inf):
            return math.nan, 0.0
        if number_at(reach) > ROUNDING * number_at(size):
            largest = max(largest, number_at(size))
        else:
            for i in range(genes.shape[1]):
                genes[g, i] = 0.0
    unit = 2.0 ** np.floor(math.log2(max(largest, 1e-300)) - 1.0)
    for g in range(genes.shape[0]):
        for i in range(genes.shape[1]):
            genes[g, i] *= 1.0 / unit
    return unit, (ROUNDING * (largest / unit)) ** 2


@inner_kernel
def ordinal(value: float) -> int:
    """Floats from 0 up are in the order of their bits, and only integers find an extreme in vectors."""
    return np.float64(value).view(np.int64)  # type: ignore[return-value]


@inner_kernel
def number_at(place: int) -> float:
    """The float with that `ordinal`."""
    return np.int64(place).view(np.float64)


@kernel
def _sum_squares(genes: Floats, noise: float, out: Floats) -> None:
    # Differences, not inner products: these lose all their digits in a population far from the origin.
    for first in range(0, len(genes), _GENES):
        some, floor = genes[first:], noise if first + _GENES == len(genes) else 0.0
        for i in range(out.shape[0]):
            for j in range(out.shape[1]):
                total = out[i, j] if first else 0.0
                for g in range(_GENES):
                    total += (some[g, j] - some[g, i]) * (some[g, j] - some[g, i])
                out[i, j] = total if total > floor else 0.0
