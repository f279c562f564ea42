"""What the four problems share: a solution is a sequence, from which items are removed and put back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit


class Solution:
    """A state as ALNS wants it. A destroyed one has `removed` items, and no cost."""

    __slots__ = ("cost", "order", "removed")

    def __init__(self, order: np.ndarray, cost: float = np.nan, removed: Any = None) -> None:
        self.order, self.cost, self.removed = order, cost, removed

    def objective(self) -> float:
        return self.cost


@dataclass
class Problem:
    """A removal is `(order, count) -> items`, and a repair is `(order, items) -> (order, cost)`."""

    start: Solution
    best_known: float
    removals: dict[str, Callable[[np.ndarray, int], np.ndarray]]
    repairs: dict[str, Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, float]]]
    sizes: tuple[int, ...]

    def destroy(self, removal: str, solution: Solution, count: int) -> Solution:
        items = self.removals[removal](solution.order, count)
        return Solution(_without(solution.order, items), removed=items)

    def repair(self, name: str, solution: Solution) -> Solution:
        return Solution(*self.repairs[name](solution.order, solution.removed))

    def size_at(self, intensity: float) -> int:
        """From the pool's smallest size at 0 to its largest at 1."""
        return round(self.sizes[0] + intensity * (self.sizes[-1] - self.sizes[0]))

    def gap(self, cost: float) -> float:
        return 100 * (cost / self.best_known - 1)


@njit(cache=True)
def seed_kernels(seed):
    np.random.seed(seed)  # noqa: NPY002 (this generator is Numba's own)


@njit(cache=True)
def chance():
    return np.random.random()  # noqa: NPY002


@njit(cache=True)
def below(n):
    return int(chance() * n)


@njit(cache=True)
def shuffled(items):
    items = items.copy()
    for k in range(len(items) - 1, 0, -1):
        other = below(k + 1)
        items[k], items[other] = items[other], items[k]
    return items


@njit(cache=True)
def insert(order, length, place, item):
    for k in range(length, place, -1):
        order[k] = order[k - 1]
    order[place] = item


@njit(cache=True)
def with_room(order, extra):
    longer = np.zeros(len(order) + extra, np.int64)
    for k in range(len(order)):
        longer[k] = order[k]
    return longer


@njit(cache=True)
def random_items(order, count):
    """Item 0 is a depot or a dummy, and is never removed."""
    return shuffled(order[order > 0])[:count]


@njit(cache=True)
def adjacent_items(order, count):
    items = order[order > 0]
    first = below(len(items) - count + 1)
    return items[first : first + count].copy()


@njit(cache=True)
def highest_items(order, scores, count):
    """The items with the highest scores, each score times a noise from 0.5 to 1."""
    noisy = np.empty(len(order))
    for k in range(len(order)):
        noisy[k] = -scores[k] * (0.5 + chance() / 2) if order[k] else np.inf
    return order[np.argsort(noisy)[:count]]


@njit(cache=True)
def _without(order, items):
    kept = np.ones(max(order.max(), 0) + 1, np.bool_)
    for item in items:
        kept[item] = False
    return order[kept[order]]
