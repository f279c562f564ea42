"""Which distance fits the individuals: that of numbers, of orders, of categories, or the user's own."""

import copy
import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.observer.distances import Floats, broken_links, mismatches, new_ranges, squared_distances
from aos.checks import whole

KINDS = ("scaled", "euclidean", "permutation", "categories")
Rows = NDArray[Any]


def category_code(name: str) -> float:
    """A number for a category. Only equality matters, so a checksum serves, and needs no table."""
    return float(zlib.crc32(name.encode(errors="replace")))


class Genes:
    """Individuals that are rows of genes. Without a `kind`, the first block decides it."""

    def __init__(self, kind: str | None, categories: Sequence[int]) -> None:
        self.kind = kind
        self._categories = {whole("categories", place, low=0) for place in np.ravel(categories).tolist()}
        self._ranges: Floats | None = None
        self._items = np.empty(0)

    def rows(self, positions: Any) -> Rows:
        """The positions as bytes or as floats, with a code in place of any text."""
        rows = np.asarray(positions)
        if rows.dtype in (np.uint8, np.bool_):
            return rows
        if rows.dtype.kind in "OU" and rows.ndim == 2:
            rows = np.array(positions, object)
            for row, gene in np.argwhere(np.frompyfunc(_is_text, 1, 1)(rows)).tolist():
                rows[row, gene] = category_code(rows[row, gene])
                if gene not in self._categories:
                    self._categories.add(gene)
                    self._ranges = None
        return rows.astype(np.float64, copy=False)

    def distances(self, rows: Rows, size: int) -> tuple[Floats, float]:
        """The squared distance from each of the first `size` rows to every row, and the unit of length."""
        if self._ranges is None:
            self._begin(rows[:size])
        if self.kind == "permutation":
            return broken_links(self._items.searchsorted(rows).clip(max=len(self._items) - 1), size), 1.0
        if self.kind == "categories":
            return mismatches(rows, size), 1.0
        ranges = self._ranges if self.kind == "scaled" else None
        if not self._categories:
            return squared_distances(rows, size, ranges)[:2]
        places = sorted(self._categories)
        distances, unit, typical_range = squared_distances(np.delete(rows, places, axis=1), size, ranges)
        # Another category is as far away as the other end of a number's range.
        return distances * (unit / typical_range) ** 2 + mismatches(rows[:, places], size), typical_range

    def _begin(self, block: Rows) -> None:
        genes = block.shape[1]
        if max(self._categories, default=0) >= genes:
            raise ValueError(f"categories names gene {max(self._categories)}, but there are only {genes}")
        self._ranges = new_ranges(genes - len(self._categories))
        if self.kind in (None, "permutation"):
            self._items = items = np.unique(block[0])
            is_order = len(items) == genes and bool((np.sort(block) == items).all())
            if self.kind and not is_order:
                raise ValueError(
                    "a permutation's distance needs rows that all hold the same items, once each"
                )
            # Copies of one real vector also hold the same items.
            self.kind = self.kind or ("permutation" if is_order and (block != block[0]).any() else "scaled")
        if self.kind == "scaled" and len(self._categories) == genes:
            self.kind = "categories"


class Own:
    """Individuals of any type, with a function `(individuals, one)` that gives a distance to each."""

    kind = "own"

    def __init__(self, distances_to: Callable[[Any, Any], Any], takes_array: bool) -> None:
        self._distances_to, self._takes_array = distances_to, takes_array

    def rows(self, positions: Any) -> Rows:
        """A row holds a copy of its individual, which the search may go on to change."""
        return np.fromiter(map(copy.copy, positions), object)[:, None]

    def distances(self, rows: Rows, size: int) -> tuple[Floats, float]:
        individuals = np.stack(list(rows[:, 0])) if self._takes_array else rows[:, 0]
        distances = np.array([self._distances_to(individuals, one) for one in individuals[:size]], np.float64)
        if distances.shape != (size, len(rows)) or not 0 <= distances.min() <= distances.max() < math.inf:
            raise ValueError("a distance must be one finite number, 0 or more, for each two individuals")
        unit = float(distances.max()) or 1.0
        return (distances / unit) ** 2, unit


class _EachPair:
    def __init__(self, distance: Callable[[Any, Any], float]) -> None:
        self._distance = distance

    def __call__(self, individuals: Any, one: Any) -> list[float]:
        return [self._distance(one, other) for other in individuals]


def space_for(distance: Any, categories: Sequence[int]) -> Genes | Own:
    if callable(distance):
        return Own(_EachPair(distance), takes_array=False)
    if distance not in (None, *KINDS):
        raise ValueError(f"distance must be a function or one of {', '.join(KINDS)}, not {distance!r}")
    return Genes(distance, categories)


def _is_text(gene: Any) -> bool:
    return isinstance(gene, str)
