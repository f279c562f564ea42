"""The costs of the points that have been evaluated, so that none is paid for twice."""

from array import array

import numpy as np
from numpy.typing import NDArray

from aos.compiled import inner_kernel, kernel
from aos.parts import Floats, Indices

_FIRST_SLOTS = 2**12
MOST_POINTS = _FIRST_SLOTS // 2 * 4**4
"""It forgets them all when its table is full after growing four times: at 524,288 points, or 20 MB."""


class Memory:
    """A hash table from a 64-bit digest of a point to its place in `costs`."""

    def __init__(self) -> None:
        self._clear()
        self._places = np.empty(64, np.intp)

    def _clear(self) -> None:
        self.costs = array("d")
        """The caller adds the cost of each point that `places` finds to be new."""
        self._table = np.zeros((_FIRST_SLOTS, 2), np.uint64)
        self._room = _FIRST_SLOTS // 2

    def places(self, rows: Floats) -> Indices | None:
        """Each row's place in `costs`, where new points take the next ones. None if all the rows are new."""
        size, known = len(rows), len(self.costs)
        if known + size > self._room or size > len(self._places):
            self._make_room(size)
            known = len(self.costs)
        return None if _enter(rows, self._table, known, self._places) == size else self._places[:size]

    def _make_room(self, size: int) -> None:
        self._places = np.empty(max(size, len(self._places)), np.intp)
        if len(self.costs) + size > MOST_POINTS:
            self._clear()
        while len(self.costs) + size > self._room:
            old, self._room = self._table, 4 * self._room
            self._table = np.zeros((2 * self._room, 2), np.uint64)
            _move(old, self._table)


@kernel
def _enter(rows: Floats, table: NDArray[np.uint64], known: int, places: Indices) -> int:
    """Returns how many of the rows are new."""
    count = 0
    for row in range(len(rows)):
        digest = np.uint64(0)
        for gene in range(rows.shape[1]):
            bits = np.float64(rows[row, gene] + 0.0).view(np.uint64)  # adding 0 makes −0 the same as 0
            digest = (digest ^ bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
            digest ^= digest >> np.uint64(29)
        digest |= np.uint64(1)  # 0 marks an empty slot
        slot = _slot(table, digest)
        if not table[slot, 0]:
            table[slot, 0], table[slot, 1], count = digest, known + count, count + 1
        places[row] = table[slot, 1]
    return count


@kernel
def _move(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
    for entry in range(len(old)):
        if old[entry, 0]:
            slot = _slot(new, old[entry, 0])
            new[slot, 0], new[slot, 1] = old[entry, 0], old[entry, 1]


@inner_kernel
def _slot(table: NDArray[np.uint64], digest: np.uint64) -> np.int64:
    slot = np.int64(digest >> np.uint64(20)) & (len(table) - 1)
    while table[slot, 0] and table[slot, 0] != digest:
        slot = (slot + 1) & (len(table) - 1)
    return slot
